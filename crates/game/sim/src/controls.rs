//! The game's buttons and stick, and the keys of its panels.
//!
//! The engine's select button throws, so files and menus call it `throw`.

use glam::{Vec2, vec2};

use crate::player::panel::{Key, KeyArea, KeyEffect, KeyLabel, PanelKeys};
use crate::{Action, ActionOptions, Registry, Stick, put_away};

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

/// The panel beside the car.
const CAR_KEYS: [Key; 7] = [
    driving_key("forward_left", KeyArea::grid(0, 0), vec2(-1.0, 1.0)),
    driving_key("forward", KeyArea::grid(1, 0), vec2(0.0, 1.0)),
    driving_key("forward_right", KeyArea::grid(2, 0), vec2(1.0, 1.0)),
    driving_key("back_left", KeyArea::grid(0, 1), vec2(-1.0, -1.0)),
    driving_key("back", KeyArea::grid(1, 1), vec2(0.0, -1.0)),
    driving_key("back_right", KeyArea::grid(2, 1), vec2(1.0, -1.0)),
    put_away::SWITCH,
];

const WRIST_KEYS: [Key; 10] = [
    Key::TURN_LEFT,
    driving_key("forward", KeyArea::grid(1, 0), vec2(0.0, 1.0)),
    Key::TURN_RIGHT,
    driving_key("forward_left", KeyArea::grid(0, 1), vec2(-1.0, 1.0)),
    driving_key("back", KeyArea::grid(1, 1), vec2(0.0, -1.0)),
    driving_key("forward_right", KeyArea::grid(2, 1), vec2(1.0, 1.0)),
    Key::JUMP,
    action_key(ATTACK, KeyArea::bottom_cell(1), "bell"),
    action_key(RECALL, KeyArea::bottom_cell(2), "recall"),
    Key::MENU,
];

pub(crate) fn register(game: &mut Registry) {
    let bell = ActionOptions::new(ATTACK).labelled("Bell").in_settings_as("bell");
    game.name_select("throw", "Throw");
    game.off_hand_select(bell.pressed_by_shaking());
    game.action(RECALL).action(SWAP).stick(DRIVE);
    game.record_as_flag(RECALL);
    game.panel_keys(PanelKeys { scene: &CAR_KEYS, wrist: &WRIST_KEYS });
}

const fn driving_key(name: &'static str, area: KeyArea, direction: Vec2) -> Key {
    Key::new(name, area, KeyLabel::Arrow(direction)).with_effect(KeyEffect::Stick(direction))
}

const fn action_key(action: Action, area: KeyArea, message_id: &'static str) -> Key {
    Key::new(action.name, area, KeyLabel::Message(message_id))
        .with_effect(KeyEffect::Action(action))
}
