//! The keyboard, and the mouse as the head.

use std::collections::HashSet;

use glam::Vec2;
use onigokko_sim::control::{Buttons, Controls, axis};
use onigokko_sim::{Input, Pose};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::Wishes;

const RADIANS_A_COUNT: f32 = 0.0022;
const STEEPEST_PITCH: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
}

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
        self.yaw = (self.yaw - counts.x * RADIANS_A_COUNT) % std::f32::consts::TAU;
        self.pitch =
            (self.pitch - counts.y * RADIANS_A_COUNT).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    pub fn head(&self) -> Pose {
        Pose::new(Input::STANDING_HEAD.pos, self.yaw, self.pitch)
    }

    /// Where nobody is `walking`, WASD drives as the arrows do.
    pub fn read(&mut self, walking: bool) -> Wishes {
        use KeyCode::*;
        let down = |control| self.held.contains(&control) || self.tapped.contains(&control);
        let key = |key| down(Control::Key(key));
        let cross = |[left, right, back, forward]: [KeyCode; 4]| {
            Vec2::new(axis(key(left), key(right)), axis(key(back), key(forward)))
        };
        let (letters, arrows) =
            (cross([KeyA, KeyD, KeyS, KeyW]), cross([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]));
        let buttons = Buttons {
            jump: key(Space),
            attack: down(Control::Mouse(MouseButton::Right)),
            throw: down(Control::Mouse(MouseButton::Left)),
            recall: key(KeyR),
        };
        let (walk, drive) = if walking {
            (letters, arrows)
        } else {
            (Vec2::ZERO, (letters + arrows).clamp(Vec2::NEG_ONE, Vec2::ONE))
        };
        self.tapped.clear();
        Wishes {
            controls: Controls { walk, drive, turn: 0.0, buttons },
            menu: false,
            aims_with_head: true,
        }
    }
}
