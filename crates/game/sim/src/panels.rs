//! The keys of the car's panel and of the wrist panel.

use glam::{Vec2, vec2};

use crate::controls::{ATTACK, RECALL};
use crate::player::panel::{Key, KeyArea, KeyEffect, KeyLabel, PanelKeys};
use crate::{Action, Registry, put_away};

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
    game.panel_keys(PanelKeys { scene: &CAR_KEYS, wrist: &WRIST_KEYS });
}

/// A panel key with an arrow on it, which holds the driving stick in `direction` while it is
/// pressed.
const fn driving_key(name: &'static str, area: KeyArea, direction: Vec2) -> Key {
    Key::new(name, area, KeyLabel::Arrow(direction)).with_effect(KeyEffect::Stick(direction))
}

/// A panel key that presses `action`, and is labelled with the message `message_id`.
const fn action_key(action: Action, area: KeyArea, message_id: &'static str) -> Key {
    Key::new(action.name, area, KeyLabel::Message(message_id))
        .with_effect(KeyEffect::Action(action))
}
