//! The keyboard, and the mouse as the head.

use std::collections::HashSet;

use glam::Vec2;
use onigokko_world::control::{Controls, axis};
use onigokko_world::{Input, Pose};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::device::{DeviceInput, MenuButtons, Sticks};
use super::prompts::Device;
use crate::settings::{Bindings, Control, held_controls};

const RADIANS_A_COUNT: f32 = 0.0022;
const STEEPEST_PITCH: f32 = 1.5;

#[derive(Default)]
pub struct Keyboard {
    held: HashSet<Control>,
    /// Pressed since the last read, so that a tap between two frames is not lost.
    tapped: HashSet<Control>,
    yaw: f32,
    pitch: f32,
}

impl Keyboard {
    pub fn set(&mut self, control: Control, down: bool) {
        if down {
            self.held.insert(control);
            self.tapped.insert(control);
        } else {
            self.held.remove(&control);
        }
    }

    pub fn release_all(&mut self) {
        self.held.clear();
        self.tapped.clear();
    }

    pub fn look(&mut self, counts: Vec2) {
        self.turn(counts * Vec2::new(1.0, -1.0) * RADIANS_A_COUNT);
    }

    /// To the right and up.
    pub fn turn(&mut self, radians: Vec2) {
        self.yaw = (self.yaw - radians.x) % std::f32::consts::TAU;
        self.pitch = (self.pitch + radians.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    pub fn head(&self) -> Pose {
        Pose::new(Input::STANDING_HEAD.pos, self.yaw, self.pitch)
    }

    /// Where nobody walks, the keys for walking drive too.
    pub fn read(&mut self, sticks: Sticks, bindings: &Bindings) -> DeviceInput {
        let down = |control| self.held.contains(&control) || self.tapped.contains(&control);
        let key = |key| down(Control::Key(key));
        let cross = |keys: [Control; 4]| {
            let [left, right, back, forward] = keys.map(down);
            Vec2::new(axis(left, right), axis(back, forward))
        };
        let (letters, arrows) = (cross(bindings.walk_keys), cross(bindings.drive_keys));
        let (walk, drive) = match sticks.walking {
            true => (sticks.paced(letters), arrows),
            false => (Vec2::ZERO, (letters + arrows).clamp(Vec2::NEG_ONE, Vec2::ONE)),
        };
        let controls =
            Controls { walk, drive, turn: 0.0, buttons: bindings.keyboard.buttons(down) };
        let menu = MenuButtons {
            toggle: key(KeyCode::Escape),
            confirm: key(KeyCode::Enter) || key(KeyCode::Space),
            back: key(KeyCode::Backspace),
            click: down(Control::Mouse(MouseButton::Left)),
        };
        let held = held_controls(down);
        self.tapped.clear();
        DeviceInput { controls, menu, held, look: Vec2::ZERO, device: Device::Keyboard }
    }
}
