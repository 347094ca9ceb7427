//! The game's buttons and stick.
//!
//! The engine's select button throws, so files and menus call it `throw`.

use crate::{Action, ActionOptions, Registry, Stick};

/// Rings the bell, or presses the panel key that the off hand points at.
pub const ATTACK: Action =
    Action { name: "attack", controllers: "other_trigger", gamepad: "X", keyboard: "Right_click" };
/// Returns every car to its start.
pub const RECALL: Action =
    Action { name: "recall", controllers: "main_b", gamepad: "Y", keyboard: "R" };
/// Selects the next nature on the belt, without reaching for it.
pub const SWAP: Action =
    Action { name: "swap", controllers: "other_a", gamepad: "B", keyboard: "Q" };

/// Every car's steering (x) and throttle (y).
const DRIVE: Stick = Stick {
    name: "drive",
    label: "Drive",
    direction_labels: ["Steer left", "Steer right", "Reverse", "Accelerate"],
    controllers: "other_grip",
    gamepad: "LB",
    keyboard: ["Left", "Right", "Down", "Up"],
};

/// Registers the game's buttons and its driving stick, and names the engine's select button
/// `throw`.
pub(crate) fn register(game: &mut Registry) {
    let bell = ActionOptions::new(ATTACK).labelled("Bell").in_settings_as("bell");
    game.name_select("throw", "Throw");
    // The bell's button is also the off hand's button for pressing panel keys.
    game.off_hand_select(bell.pressed_by_shaking());
    game.action(RECALL).action(SWAP).stick(DRIVE);
    // Recordings have one spare bit per tick for a game's button. This choice is part of the file
    // format.
    game.record_as_flag(RECALL);
}
