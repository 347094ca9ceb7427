//! The key layouts of panels: where each key is, and what it does.

use glam::{Vec2, vec2};
use onigokko_document::suggest;
use serde::{Deserialize, Deserializer, Serialize, de};

/// What a key does while it is held.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KeyAction {
    /// Sets the steering and throttle.
    Drive(Vec2),
    /// Sets the turn axis.
    Turn(f32),
    /// Holds the `jump` button.
    Jump,
    /// Holds the `attack` button.
    Attack,
    /// Holds the `recall` button.
    Recall,
    /// Puts the scene away, or brings it back.
    Switch,
    /// Only sends the key's event, because menus are outside the simulation.
    Menu,
}

/// One key of a panel.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// The key's name in [`Pressed`](super::Pressed) events.
    pub name: &'static str,
    /// What the key does.
    pub action: KeyAction,
    /// The key's top left corner. Face coordinates run from (0, 0) at the top left of the panel to
    /// (1, 1) at the bottom right.
    pub min: Vec2,
    /// The key's bottom right corner.
    pub max: Vec2,
}

/// Which keys a panel has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Six driving arrows, and a switch that puts the scene away.
    Drive,
    /// The controls that a device with too few buttons lacks.
    Wrist,
}

impl Layout {
    /// Returns the keys of this layout.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Drive => &DRIVE,
            Self::Wrist => &WRIST,
        }
    }
}

/// A key's name. The alias hides the `&str` from serde's derive, which would otherwise try to
/// borrow it from the input.
pub type KeyName = &'static str;

/// Deserialises a key's name. An unknown name is an error that suggests a similar one.
pub(super) fn known_name<'de, D: Deserializer<'de>>(from: D) -> Result<KeyName, D::Error> {
    let name = String::deserialize(from)?;
    let known_names = || DRIVE.iter().chain(&WRIST).map(|key| key.name);
    known_names()
        .find(|known| *known == name)
        .ok_or_else(|| de::Error::custom(suggest(&name, &Vec::from_iter(known_names()))))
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
    bottom_row_key("jump", KeyAction::Jump, 0),
    bottom_row_key("attack", KeyAction::Attack, 1),
    bottom_row_key("recall", KeyAction::Recall, 2),
    bottom_row_key(MENU_KEY, KeyAction::Menu, 3),
];

/// The name of the key that opens the pause menu.
pub const MENU_KEY: &str = "menu";

/// Places a key in the main grid, which has three columns and two rows.
const fn key(name: &'static str, action: KeyAction, column: u8, row: u8) -> Key {
    let left = 0.05 + 0.31 * column as f32;
    let top = 0.05 + 0.355 * row as f32;
    Key { name, action, min: vec2(left, top), max: vec2(left + 0.28, top + 0.32) }
}

/// Places a key in the row of four below the main grid.
const fn bottom_row_key(name: &'static str, action: KeyAction, column: u8) -> Key {
    let left = 0.05 + 0.23 * column as f32;
    Key { name, action, min: vec2(left, 0.76), max: vec2(left + 0.21, 0.95) }
}
