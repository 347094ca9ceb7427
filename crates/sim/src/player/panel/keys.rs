//! The keys of each panel: where they lie and what they do.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Action {
    /// Steering and throttle.
    Drive(Vec2),
    Turn(f32),
    Jump,
    Attack,
    Recall,
    /// Puts the scene away, or brings it back.
    Switch,
    /// Only its event is used: menus are outside the simulation.
    Menu,
}

#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub action: Action,
    /// Corners on the face, which runs from (0, 0) at the top left to (1, 1).
    pub min: Vec2,
    pub max: Vec2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    Car,
    Wrist,
}

impl Layout {
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Car => &CAR,
            Self::Wrist => &WRIST,
        }
    }
}

const CAR: [Key; 7] = [
    key("forward_left", Action::Drive(vec2(-1.0, 1.0)), 0, 0),
    key("forward", Action::Drive(vec2(0.0, 1.0)), 1, 0),
    key("forward_right", Action::Drive(vec2(1.0, 1.0)), 2, 0),
    key("back_left", Action::Drive(vec2(-1.0, -1.0)), 0, 1),
    key("back", Action::Drive(vec2(0.0, -1.0)), 1, 1),
    key("back_right", Action::Drive(vec2(1.0, -1.0)), 2, 1),
    Key { name: "switch", action: Action::Switch, min: vec2(0.05, 0.76), max: vec2(0.95, 0.95) },
];

const WRIST: [Key; 10] = [
    key("turn_left", Action::Turn(-1.0), 0, 0),
    key("forward", Action::Drive(vec2(0.0, 1.0)), 1, 0),
    key("turn_right", Action::Turn(1.0), 2, 0),
    key("forward_left", Action::Drive(vec2(-1.0, 1.0)), 0, 1),
    key("back", Action::Drive(vec2(0.0, -1.0)), 1, 1),
    key("forward_right", Action::Drive(vec2(1.0, 1.0)), 2, 1),
    low_key("jump", Action::Jump, 0),
    low_key("attack", Action::Attack, 1),
    low_key("recall", Action::Recall, 2),
    low_key(MENU_KEY, Action::Menu, 3),
];

pub const MENU_KEY: &str = "menu";

/// A key in a grid of three columns and two rows.
const fn key(name: &'static str, action: Action, column: u8, row: u8) -> Key {
    let (left, top) = (0.05 + 0.31 * column as f32, 0.05 + 0.355 * row as f32);
    Key { name, action, min: vec2(left, top), max: vec2(left + 0.28, top + 0.32) }
}

/// One of four under that grid.
const fn low_key(name: &'static str, action: Action, column: u8) -> Key {
    let left = 0.05 + 0.23 * column as f32;
    Key { name, action, min: vec2(left, 0.76), max: vec2(left + 0.21, 0.95) }
}
