//! The names that scenes from release 2822715 use for the player's buttons, in any game.

/// The name of the main hand's select button.
pub const OLD_SELECT_NAME: &str = "throw";
/// The name of the off hand's.
pub const OLD_OFF_HAND_SELECT_NAME: &str = "attack";
