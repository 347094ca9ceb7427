//! Cues: sounds, with their level, range and priority in the mix.

/// A cue's priority, from lowest to highest. When voices run out, higher ranks take them from lower
/// ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Background detail that plays in large numbers, so that a dropped one goes unnoticed.
    Texture,
    /// Feedback on something that happened.
    Answer,
    /// A warning to the player, or a milestone in the game.
    Signal,
    /// A menu sound. Only this rank plays during a pause.
    Menu,
}

/// A sound in the [`Bank`](crate::Bank), and how to play it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    /// The sound's name in the bank. Variations called `name-1`, `name-2` and so on are played in
    /// turn.
    pub name: &'static str,
    /// The level in decibels. 0 is the clip's original level.
    pub level: f32,
    /// The distance in metres at which the sound is 3 dB quieter. Beyond that, doubling the
    /// distance roughly halves the amplitude.
    pub reach: f32,
    /// The cue's priority.
    pub rank: Rank,
    /// An index into the [mixer's own clips](crate::Mixer::set_clips). If it is set, `name` is not
    /// looked up.
    pub clip: Option<u16>,
}

impl Cue {
    /// Creates a cue for a sound in the bank.
    pub const fn new(name: &'static str, level: f32, reach: f32, rank: Rank) -> Self {
        Self { name, level, reach, rank, clip: None }
    }

    /// Whether both cues play the same sound, whatever their level, reach and rank.
    pub(crate) fn is_same_sound(self, other: Self) -> bool {
        self.name == other.name && self.clip == other.clip
    }

    /// Returns the cue's level as a factor on the amplitude.
    pub(crate) fn gain(self) -> f32 {
        kira::Decibels(self.level).as_amplitude()
    }
}
