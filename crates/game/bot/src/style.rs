//! The players that the bot can stand for.

/// One way of playing. The handicaps show what a part of the game is worth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Style {
    /// It stands, with two controllers.
    #[default]
    Usual,
    NeverDrives,
    /// It neither walks nor jumps.
    NeverMoves,
    /// It presses throw six times a second and the bell twice, whatever is happening.
    Mashing,
    Seated,
    /// It points with one controller, and so cannot walk.
    OneHanded,
    /// Its head aims, and stays at one height.
    Gamepad,
    /// It aims and times worse, and tries nothing clever.
    Careless,
    /// It aims and times better.
    Expert,
}

impl Style {
    /// What its errors of aim and of timing are multiplied by.
    pub(crate) fn clumsiness(self) -> f32 {
        match self {
            Self::Careless => 1.7,
            Self::Expert => 0.5,
            _ => 1.0,
        }
    }

    pub(crate) fn has_hands(self) -> bool {
        self != Self::Gamepad
    }

    pub(crate) fn walks(self) -> bool {
        !matches!(self, Self::NeverMoves | Self::OneHanded)
    }

    /// Whether it goes for heads, parries, catches and picks its balls.
    pub(crate) fn is_artful(self) -> bool {
        !matches!(self, Self::Careless | Self::Mashing)
    }

    pub(crate) fn eye_height(self) -> f32 {
        if self == Self::Seated { 1.15 } else { 1.6 }
    }
}
