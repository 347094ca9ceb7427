//! The keyboard and the mouse. In a window, the mouse turns the head.

use std::collections::HashSet;
use std::time::Duration;

use glam::{Vec2, Vec3};
use onigokko_world::control::{Controls, axis};
use onigokko_world::{Input, Pose};
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::device::{DeviceInput, MenuButtons, Sticks};
use super::prompts::Device;
use crate::settings::{ARROW_KEYS, Bindings, Control, Job, Settings, held_controls};

const RADIANS_PER_MOUSE_COUNT: f32 = 0.0022;
const STICK_RADIANS_PER_SECOND: f32 = 2.5;
/// A longer frame turns the camera only as far as a frame of this length would.
const MAX_TURN_SECONDS: f32 = 0.25;
const MAX_PITCH_RADIANS: f32 = 1.5;

#[derive(Default)]
pub struct Keyboard {
    held: HashSet<Control>,
    /// The controls pressed since the last read, so that a tap between two frames is not lost.
    tapped: HashSet<Control>,
    yaw: f32,
    pitch: f32,
    /// The head's position, if it is not that of a player who stands in the middle of the play space.
    position: Option<Vec3>,
}

impl Keyboard {
    /// Records that a key or a mouse button has gone down or up.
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

    /// Turns the head by a raw mouse movement, whose y axis points down.
    pub fn look(&mut self, counts: Vec2, settings: &Settings) {
        let counts = counts * look_directions(settings) * settings.mouse_sensitivity;
        self.turn(counts * Vec2::new(1.0, -1.0) * RADIANS_PER_MOUSE_COUNT);
    }

    /// Turns the head with a gamepad's look stick, for a frame of length `elapsed`. The deflection is
    /// squared, so that a light push aims finely.
    pub fn look_with_stick(&mut self, stick: Vec2, elapsed: Duration, settings: &Settings) {
        let seconds = elapsed.as_secs_f32().min(MAX_TURN_SECONDS);
        self.turn(
            stick * stick.length() * look_directions(settings) * STICK_RADIANS_PER_SECOND * seconds,
        );
    }

    /// Turns the head to the right by `radians.x`, and up by `radians.y`.
    fn turn(&mut self, radians: Vec2) {
        self.yaw = (self.yaw - radians.x) % std::f32::consts::TAU;
        self.pitch = (self.pitch + radians.y).clamp(-MAX_PITCH_RADIANS, MAX_PITCH_RADIANS);
    }

    /// The pose of a standing player's head, turned as the mouse has turned it.
    pub fn head(&self) -> Pose {
        Pose::new(self.position.unwrap_or(Input::STANDING_HEAD.pos), self.yaw, self.pitch)
    }

    /// Carries on from where a recorded `head` was. The player stands up if they were crouching.
    pub fn continue_from(&mut self, head: Pose) {
        self.yaw = head.yaw();
        self.pitch = head.forward().y.clamp(-1.0, 1.0).asin();
        self.position = Some(head.pos.with_y(head.pos.y.max(Input::STANDING_HEAD.pos.y)));
    }

    /// Returns this frame's input. In a scene that has no walking, the walk keys also push the
    /// game's stick.
    pub fn read(&mut self, sticks: Sticks, bindings: &Bindings) -> DeviceInput {
        let down = |control| self.held.contains(&control) || self.tapped.contains(&control);
        let key = |key| down(Control::Key(key));
        let direction = |keys: [Control; 4]| {
            let [left, right, back, forward] = keys.map(down);
            Vec2::new(axis(left, right), axis(back, forward))
        };

        let keys = &bindings.keyboard;
        let mut walk = keys.direction_keys(Job::Walk).map_or(Vec2::ZERO, direction);
        // `Job::PushStick` is the four keys of the game's own stick, which might steer a vehicle.
        // If the game has none, the arrow keys fill it in, because it also moves through menus.
        let mut game_stick = direction(keys.direction_keys(Job::PushStick).unwrap_or(ARROW_KEYS));
        if sticks.can_walk {
            walk = sticks.scale_walk(walk);
        } else {
            game_stick = (walk + game_stick).clamp(Vec2::NEG_ONE, Vec2::ONE);
            walk = Vec2::ZERO;
        }

        let controls = Controls { walk, game_stick, turn: 0.0, buttons: keys.buttons(down) };
        let menu = MenuButtons {
            toggle: key(KeyCode::Escape),
            confirm: key(KeyCode::Enter) || key(KeyCode::Space),
            back: key(KeyCode::Backspace),
            click: down(Control::Mouse(MouseButton::Left)),
        };
        let held_controls = held_controls(down);
        self.tapped.clear();
        DeviceInput { controls, menu, held_controls, look: Vec2::ZERO, device: Device::Keyboard }
    }
}

/// The sign of each axis of the mouse and the look stick.
fn look_directions(settings: &Settings) -> Vec2 {
    Vec2::new(1.0, if settings.invert_y { -1.0 } else { 1.0 })
}
