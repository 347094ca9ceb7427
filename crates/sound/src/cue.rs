//! The sounds that play once, and the part that each has in the mix.

use kira::Decibels;

/// Who keeps a voice when there are too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Comes in numbers, and is not missed.
    Texture,
    /// Answers something that happened.
    Answer,
    /// Warns the player, or marks the course of the game.
    Signal,
}

#[derive(Clone, Copy)]
pub struct Part {
    pub file: &'static str,
    pub level: Decibels,
    /// The distance in metres at which it has lost 3 dB. Beyond it, twice as far is half as loud.
    pub reach: f32,
    pub rank: Rank,
}

macro_rules! cues {
    ($($(#[$doc:meta])* $cue:ident: $file:literal, $level:literal, $reach:literal, $rank:ident;)*) => {
        /// A sound that plays once.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Cue {
            $($(#[$doc])* $cue,)*
        }

        impl Cue {
            pub const ALL: &[Self] = &[$(Self::$cue),*];

            pub(crate) fn part(self) -> Part {
                match self {
                    $(Self::$cue => Part {
                        file: $file,
                        level: Decibels($level),
                        reach: $reach,
                        rank: Rank::$rank,
                    },)*
                }
            }
        }
    };
}

// The file, the level in decibels, the reach and the rank.
cues! {
    /// An oni's foot on gravel.
    Footstep: "footstep", -4.0, 3.0, Texture;
    /// Announces a blow.
    Growl: "growl", -6.0, 5.0, Signal;
    /// The chief.
    Roar: "roar", -3.0, 14.0, Signal;
    /// A club lands.
    Smash: "smash", -3.0, 5.0, Answer;
    /// A shockwave sets out.
    Stomp: "stomp", -3.0, 9.0, Signal;
    Throw: "throw", -13.0, 2.0, Answer;
    ThrowCharged: "throw-charged", -9.0, 2.0, Answer;
    /// A throw with no ball.
    Empty: "empty", -7.0, 2.0, Answer;
    /// A ball on an oni.
    Hit: "hit", -3.0, 9.0, Answer;
    /// A ball on a shield.
    Clang: "clang", -7.0, 9.0, Answer;
    /// A shield breaks.
    Shatter: "shatter", -6.0, 9.0, Answer;
    /// An oni falls.
    Defeat: "defeat", -7.0, 8.0, Answer;
    /// A spirit pops.
    Burst: "burst", -6.0, 5.0, Answer;
    /// A rung spirit explodes.
    Blast: "blast", -4.0, 8.0, Answer;
    /// The player's hand bell.
    Bell: "bell", -10.0, 3.0, Signal;
    Hurt: "hurt", -3.0, 4.0, Signal;
    LanternOut: "lantern-out", -6.0, 14.0, Signal;
    LanternLit: "lantern-lit", -10.0, 10.0, Answer;
    /// A red spirit takes charge.
    Steal: "steal", -13.0, 4.0, Signal;
    /// The car catches a spirit.
    Catch: "catch", -9.0, 5.0, Answer;
    /// A wanderer lends its nature.
    Lend: "lend", -9.0, 5.0, Answer;
    /// A load reaches the offering box.
    Deliver: "deliver", -8.0, 6.0, Signal;
    /// A load escapes.
    Spill: "spill", -11.0, 5.0, Answer;
    /// Two small things meet.
    Bump: "bump", -15.0, 2.0, Texture;
    Jump: "jump", -18.0, 2.0, Answer;
    Teleport: "teleport", -17.0, 2.0, Answer;
    /// A button. It alone sounds during a pause.
    Click: "click", -9.0, 3.0, Signal;
    Lesson: "lesson", -16.0, 8.0, Signal;
    /// A watch begins.
    Gong: "gong", -4.0, 25.0, Signal;
    /// A watch is won.
    Cleared: "cleared", -6.0, 25.0, Signal;
    Sunrise: "sunrise", -6.0, 25.0, Signal;
    Lost: "lost", -5.0, 25.0, Signal;
}
