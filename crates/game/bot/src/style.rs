//! The types of player that the bot can imitate.

/// One way of playing. The styles with a handicap measure how much a part of the game matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Style {
    /// Plays standing, with two controllers.
    #[default]
    Usual,
    /// Never drives the car, and so earns no charged balls.
    NeverDrives,
    /// Neither walks nor jumps.
    NeverMoves,
    /// Presses throw six times a second and the bell twice a second, whatever is happening. In a game
    /// of tag, it throws at every oni that it sees.
    Mashing,
    /// Throws every ball with a limp flick of the wrist.
    Flicking,
    /// Plays with its head at a seated height.
    Seated,
    /// Points with one controller, and so cannot walk.
    OneHanded,
    /// Has no tracked hands. It aims with its head, which stays at one height.
    Gamepad,
    /// Has worse aim and timing, and uses no advanced moves.
    Careless,
    /// Has better aim and timing.
    Expert,
    /// Plays as usual, while a guest drives the car.
    Together,
    /// Plays as usual, while the guest in a game of tag runs straight at the player.
    Rushing,
}

impl Style {
    /// The multiplier on the bot's errors of aim and timing.
    pub(crate) fn clumsiness(self) -> f32 {
        match self {
            Self::Careless => 1.7,
            Self::Expert => 0.5,
            _ => 1.0,
        }
    }

    /// Whether this style of player has tracked hands.
    pub(crate) fn has_hands(self) -> bool {
        self != Self::Gamepad
    }

    /// Whether this style of player walks with the stick.
    pub(crate) fn walks(self) -> bool {
        !matches!(self, Self::NeverMoves | Self::OneHanded)
    }

    /// Whether the bot aims for heads, parries, catches fireballs and picks balls from its belt.
    pub(crate) fn is_skilled(self) -> bool {
        !matches!(self, Self::Careless | Self::Mashing)
    }

    /// The speed of the hand in a swing, in m/s.
    pub(crate) fn swing_speed(self) -> f32 {
        if self == Self::Flicking { 2.0 } else { 6.5 }
    }

    /// The height of the bot's eyes above the floor, in metres.
    pub(crate) fn eye_height(self) -> f32 {
        if self == Self::Seated { 1.15 } else { 1.6 }
    }
}
