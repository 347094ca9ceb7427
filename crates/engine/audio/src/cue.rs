//! A sound, and the part that it has in the mix.

/// Who keeps a voice when there are too few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Comes in numbers, and is not missed.
    Texture,
    /// Answers something that happened.
    Answer,
    /// Warns the player, or marks the course of the game.
    Signal,
    /// A menu's. It alone sounds during a pause.
    Menu,
}

/// A sound of the [`Bank`](crate::Bank), and how it is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    /// Its name in the bank. Takes called `name-1`, `name-2` and so on are played in turn.
    pub name: &'static str,
    /// In decibels; 0 is as it was made.
    pub level: f32,
    /// The distance in metres at which it has lost 3 dB. Beyond it, twice as far is half as loud.
    pub reach: f32,
    /// How much it matters.
    pub rank: Rank,
    /// In place of its name, its place among the [mixer's own clips](crate::Mixer::set_clips).
    pub clip: Option<u16>,
}

impl Cue {
    /// One of the bank, from its fields in order.
    pub const fn new(name: &'static str, level: f32, reach: f32, rank: Rank) -> Self {
        Self { name, level, reach, rank, clip: None }
    }

    pub(crate) fn is_of_the_sound(self, other: Self) -> bool {
        (self.name, self.clip) == (other.name, other.clip)
    }

    pub(crate) fn gain(self) -> f32 {
        kira::Decibels(self.level).as_amplitude()
    }
}
