//! The keys of each panel: where they lie and what they do.

use glam::{Vec2, vec2};
use onigokko_document::suggest;
use serde::{Deserialize, Deserializer, Serialize, de};

/// What a key does while it is held.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyAction {
    /// Steering and throttle.
    Drive(Vec2),
    /// The turn axis.
    Turn(f32),
    /// The `jump` button.
    Jump,
    /// The `attack` button.
    Attack,
    /// The `recall` button.
    Recall,
    /// Puts the scene away, or brings it back.
    Switch,
    /// Only its event is used: menus are outside the simulation.
    Menu,
}

/// One key of a panel.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// What its event calls it.
    pub name: &'static str,
    /// What it does.
    pub action: KeyAction,
    /// Its top left corner on the face, which runs from (0, 0) at the top left to (1, 1).
    pub min: Vec2,
    /// Its bottom right corner.
    pub max: Vec2,
}

/// Which keys a panel has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Six arrows and a switch.
    Drive,
    /// All that a controller with too few buttons lacks.
    Wrist,
}

impl Layout {
    /// Its keys.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Drive => &DRIVE,
            Self::Wrist => &WRIST,
        }
    }
}

/// Under this name, serde does not try to borrow it.
pub type KeyName = &'static str;

pub(super) fn known_name<'de, D: Deserializer<'de>>(from: D) -> Result<KeyName, D::Error> {
    let (name, names) = (String::deserialize(from)?, DRIVE.iter().chain(&WRIST).map(|it| it.name));
    let unknown = || de::Error::custom(suggest(&name, &Vec::from_iter(names.clone())));
    names.clone().find(|it| *it == name).ok_or_else(unknown)
}

const DRIVE: [Key; 7] = [
    key("forward_left", KeyAction::Drive(vec2(-1.0, 1.0)), 0, 0),
    key("forward", KeyAction::Drive(vec2(0.0, 1.0)), 1, 0),
    key("forward_right", KeyAction::Drive(vec2(1.0, 1.0)), 2, 0),
    key("back_left", KeyAction::Drive(vec2(-1.0, -1.0)), 0, 1),
    key("back", KeyAction::Drive(vec2(0.0, -1.0)), 1, 1),
    key("back_right", KeyAction::Drive(vec2(1.0, -1.0)), 2, 1),
    Key { name: "switch", action: KeyAction::Switch, min: vec2(0.05, 0.76), max: vec2(0.95, 0.95) },
];

const WRIST: [Key; 10] = [
    key("turn_left", KeyAction::Turn(-1.0), 0, 0),
    key("forward", KeyAction::Drive(vec2(0.0, 1.0)), 1, 0),
    key("turn_right", KeyAction::Turn(1.0), 2, 0),
    key("forward_left", KeyAction::Drive(vec2(-1.0, 1.0)), 0, 1),
    key("back", KeyAction::Drive(vec2(0.0, -1.0)), 1, 1),
    key("forward_right", KeyAction::Drive(vec2(1.0, 1.0)), 2, 1),
    low_key("jump", KeyAction::Jump, 0),
    low_key("attack", KeyAction::Attack, 1),
    low_key("recall", KeyAction::Recall, 2),
    low_key(MENU_KEY, KeyAction::Menu, 3),
];

/// The name of the key that opens the pause menu.
pub const MENU_KEY: &str = "menu";

/// A key in a grid of three columns and two rows.
const fn key(name: &'static str, action: KeyAction, column: u8, row: u8) -> Key {
    let (left, top) = (0.05 + 0.31 * column as f32, 0.05 + 0.355 * row as f32);
    Key { name, action, min: vec2(left, top), max: vec2(left + 0.28, top + 0.32) }
}

/// One of four under that grid.
const fn low_key(name: &'static str, action: KeyAction, column: u8) -> Key {
    let left = 0.05 + 0.23 * column as f32;
    Key { name, action, min: vec2(left, 0.76), max: vec2(left + 0.21, 0.95) }
}
