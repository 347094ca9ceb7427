//! The game's sounds and music, and the part that each has in the mix.

use glam::vec3;
use onigokko_engine::audio::Rank::{Answer, Signal, Texture};
use onigokko_engine::audio::{Call, Cue, Drummer, Music, Wind};

// The file, the level in decibels, the reach and the rank.
/// An oni's foot on gravel.
pub const FOOTSTEP: Cue = Cue::new("footstep", -4.0, 3.0, Texture);
/// Announces a blow.
pub const GROWL: Cue = Cue::new("growl", -6.0, 5.0, Signal);
/// The chief.
pub const ROAR: Cue = Cue::new("roar", -3.0, 14.0, Signal);
/// A club lands.
pub const SMASH: Cue = Cue::new("smash", -3.0, 5.0, Answer);
/// A shockwave sets out.
pub const STOMP: Cue = Cue::new("stomp", -3.0, 9.0, Signal);
pub const THROW: Cue = Cue::new("throw", -13.0, 2.0, Answer);
pub const THROW_CHARGED: Cue = Cue::new("throw-charged", -9.0, 2.0, Answer);
/// A throw with no ball.
pub const EMPTY: Cue = Cue::new("empty", -7.0, 2.0, Answer);
/// A ball on an oni.
pub const HIT: Cue = Cue::new("hit", -3.0, 9.0, Answer);
/// A ball on a shield.
pub const CLANG: Cue = Cue::new("clang", -7.0, 9.0, Answer);
/// A shield breaks.
pub const SHATTER: Cue = Cue::new("shatter", -6.0, 9.0, Answer);
/// An oni falls.
pub const DEFEAT: Cue = Cue::new("defeat", -7.0, 8.0, Answer);
/// A spirit pops.
pub const BURST: Cue = Cue::new("burst", -6.0, 5.0, Answer);
/// A rung spirit explodes.
pub const BLAST: Cue = Cue::new("blast", -4.0, 8.0, Answer);
/// The player's hand bell.
pub const BELL: Cue = Cue::new("bell", -10.0, 3.0, Signal);
pub const LANTERN_OUT: Cue = Cue::new("lantern-out", -6.0, 14.0, Signal);
pub const LANTERN_LIT: Cue = Cue::new("lantern-lit", -10.0, 10.0, Answer);
/// A red spirit takes charge.
pub const STEAL: Cue = Cue::new("steal", -13.0, 4.0, Signal);
/// The car catches a spirit.
pub const CATCH: Cue = Cue::new("catch", -9.0, 5.0, Answer);
/// A wanderer lends its nature.
pub const LEND: Cue = Cue::new("lend", -9.0, 5.0, Answer);
/// A load reaches the offering box.
pub const DELIVER: Cue = Cue::new("deliver", -8.0, 6.0, Signal);
/// A load escapes.
pub const SPILL: Cue = Cue::new("spill", -11.0, 5.0, Answer);
pub const LESSON: Cue = Cue::new("lesson", -16.0, 8.0, Signal);
/// A watch begins.
pub const GONG: Cue = Cue::new("gong", -4.0, 25.0, Signal);
/// A watch is won.
pub const CLEARED: Cue = Cue::new("cleared", -6.0, 25.0, Signal);
pub const SUNRISE: Cue = Cue::new("sunrise", -6.0, 25.0, Signal);
pub const LOST: Cue = Cue::new("lost", -5.0, 25.0, Signal);
/// A wind-up toy car, looped.
pub const MOTOR: Cue = Cue::new("motor", -13.0, 2.0, Answer);
/// A red spirit, looped.
pub const WAIL: Cue = Cue::new("wail", -17.0, 2.0, Answer);

/// Wind in the pines, an owl, a bamboo pipe by the pond, and a taiko ensemble.
pub const MUSIC: Music = Music {
    winds: &[
        Wind {
            sound: "wind",
            level: -29.0,
            pitch: 0.87,
            bearing: vec3(-0.8, 0.6, 0.0),
            gusts: [7.3, 17.9],
        },
        Wind {
            sound: "wind",
            level: -29.0,
            pitch: 1.07,
            bearing: vec3(0.8, 0.6, 0.0),
            gusts: [9.7, 23.3],
        },
    ],
    calls: &[
        Call {
            sound: "owl",
            level: -31.0,
            bearing: vec3(-0.64, 0.48, -0.6),
            first: 6.0,
            every: 31.0,
        },
        Call {
            sound: "deer-scarer",
            level: -28.0,
            bearing: vec3(0.8, 0.0, -0.6),
            first: 13.0,
            every: 19.0,
        },
    ],
    drummers: &DRUMMERS,
    tempo: [92.0, 126.0],
};

/// Even all together they stay below a growl from behind, which the player must not miss.
const DRUMMERS: [Drummer; 6] = [
    Drummer {
        sound: "odaiko",
        joins: 0.0,
        level: -12.0,
        pitch: 1.0,
        side: 0.0,
        pattern: "X.......x.......X.......x.....-.X.......x.......X.....x.X...x...",
    },
    Drummer {
        sound: "nagado",
        joins: 0.2,
        level: -12.0,
        pitch: 1.0,
        side: -0.25,
        pattern: "X...x.-.X...x...X...x.-.X.x.X...X...x.-.X...x...X.-.x.-.X.x.X...",
    },
    Drummer {
        sound: "rim",
        joins: 0.38,
        level: -20.0,
        pitch: 1.0,
        side: 0.35,
        pattern: "..x...........X...x...........Xx",
    },
    Drummer {
        sound: "shime",
        joins: 0.52,
        level: -18.0,
        pitch: 1.0,
        side: 0.2,
        pattern: "X.--x.--x.--x.--",
    },
    Drummer {
        sound: "kane",
        joins: 0.7,
        level: -24.0,
        pitch: 1.0,
        side: -0.4,
        pattern: "X.-xX.-xX...X.-x",
    },
    Drummer {
        sound: "nagado",
        joins: 0.85,
        level: -13.0,
        pitch: 1.26,
        side: 0.3,
        pattern: "...x..X....x..X....x..X..x.x..X....x..X....x..X.--xx--xxXxXxXXXX",
    },
];
