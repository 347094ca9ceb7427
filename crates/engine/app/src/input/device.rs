//! What every device gives, and how its sticks and triggers are read.

use glam::Vec2;
use onigokko_world::Pose;
use onigokko_world::control::{Controls, StickResponse};
use onigokko_world::player::hands::{Hands, Side};
use onigokko_world::{Id, World};

use super::prompts::Device;
use crate::settings::Settings;

/// How sticks are read, for every device.
#[derive(Clone, Copy)]
pub struct Sticks {
    pub(super) response: StickResponse,
    /// The share of the scene's walking speed that a full push gives.
    pace: f32,
    /// False in a scene where nobody walks.
    pub(super) walking: bool,
    pub hands: HandsInUse,
}

/// What the last tick says of each hand, by [`Role`](crate::settings::Role).
#[derive(Clone, Copy, Default)]
pub struct HandsInUse {
    pub holding: [bool; 2],
    /// Something that it could take is within its reach.
    pub near: [bool; 2],
}

impl HandsInUse {
    pub fn of(world: &World) -> Self {
        let hands = world.read::<Hands>(Id::PLAYER);
        let target = |side: Side| hands.as_ref().and_then(|it| it.0[side as usize].target);
        Self {
            holding: [Side::Left, Side::Right].map(|side| world.hold(side).is_some()),
            near: [Side::Left, Side::Right]
                .map(|side| target(side).is_some_and(|it| !it.is_remote)),
        }
    }
}

impl Sticks {
    pub fn new(settings: &Settings, walking: bool) -> Self {
        // A teleport is aimed by a firm push, whatever the speed.
        let pace = if settings.teleport { 1.0 } else { settings.speed };
        Self {
            response: StickResponse { dead_zone: settings.dead_zone, digital: settings.digital },
            pace,
            walking,
            hands: HandsInUse::default(),
        }
    }

    pub(super) fn paced(self, walk: Vec2) -> Vec2 {
        if self.pace < 1.0 { walk.clamp_length_max(1.0) * self.pace } else { walk }
    }

    /// The left stick walks, unless it is needed to drive.
    pub(super) fn controls(self, left: Vec2, right: Vec2, drive_held: bool) -> Controls {
        let (left, turn) = (self.response.apply(left), self.response.apply(right).x);
        match self.walking && !drive_held {
            true => Controls { walk: self.paced(left), turn, ..Controls::default() },
            false => Controls { drive: left, turn, ..Controls::default() },
        }
    }
}

/// What one source wants.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DeviceInput {
    pub controls: Controls,
    /// Both axes of the stick that turns, for menus and for looking about in a window.
    pub look: Vec2,
    pub menu: MenuButtons,
    /// Its [controls that are down](crate::settings::held_controls), whatever they are bound to.
    pub held: u64,
    pub device: Device,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MenuButtons {
    /// Opens and closes the pause menu.
    pub toggle: bool,
    /// Picks the row that has the focus.
    pub confirm: bool,
    pub back: bool,
    /// Picks the row that the ray is on.
    pub click: bool,
}

/// An analogue control as a button. The two thresholds keep a resting finger from chattering.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Latch(pub bool);

impl Latch {
    pub const PRESS: f32 = 0.7;
    pub const RELEASE: f32 = 0.45;

    pub fn update(&mut self, value: f32) -> bool {
        self.update_between(value, [Self::RELEASE, Self::PRESS])
    }

    pub fn update_between(&mut self, value: f32, [release, press]: [f32; 2]) -> bool {
        self.0 = value >= if self.0 { release } else { press };
        self.0
    }
}

pub fn pose(tracked: onigokko_xr::Pose) -> Pose {
    Pose { pos: tracked.position, rot: tracked.rotation }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grip_needs_a_squeeze_to_press_and_a_real_release_to_let_go() {
        let mut latch = Latch::default();
        assert_eq!(
            [0.6, 0.8, 0.6, 0.3].map(|value| latch.update(value)),
            [false, true, true, false]
        );
    }

    #[test]
    fn the_left_stick_drives_while_the_grip_is_held_or_nobody_walks() {
        let controls = |walking, held| {
            Sticks::new(&Settings::default(), walking).controls(Vec2::Y, Vec2::ZERO, held)
        };
        assert_eq!(
            (controls(true, false).walk, controls(true, false).drive),
            (Vec2::Y, Vec2::ZERO)
        );
        for driving in [controls(true, true), controls(false, false)] {
            assert_eq!((driving.walk, driving.drive), (Vec2::ZERO, Vec2::Y));
        }
    }
}
