//! The input that every kind of device produces, and shared handling of sticks and triggers.

use glam::Vec2;
use onigokko_world::Pose;
use onigokko_world::control::{Controls, StickResponse};
use onigokko_world::player::climb;
use onigokko_world::player::hands::{Hands, Hold, Side};
use onigokko_world::{Id, World};

use super::prompts::Device;
use crate::settings::Settings;

/// The settings and game state that a device needs in order to interpret its sticks.
#[derive(Clone, Copy)]
pub struct Sticks {
    pub(super) response: StickResponse,
    /// The fraction of the scene's walking speed that a full push gives.
    speed_scale: f32,
    /// False in a scene that has no walking, where the walk stick is always the game's stick.
    pub(super) can_walk: bool,
    /// The `toggle_stick` setting.
    pub(super) toggles: bool,
    pub hands: HandsInUse,
}

/// The state of each hand in the last tick, indexed by [`Role`](crate::settings::Role).
#[derive(Clone, Copy, Default)]
pub struct HandsInUse {
    pub holding: [bool; 2],
    /// Whether the hand is within reach of something that it could pick up.
    pub near: [bool; 2],
}

impl HandsInUse {
    /// Reads which of the player's hands hold something, and which are within reach of something.
    pub fn of(world: &World) -> Self {
        let hands = world.read::<Hands>(Id::PLAYER);
        // The object that this hand would grab now. A remote target is out of reach, and only
        // pointed at.
        let target = |side: Side| hands.as_ref().and_then(|hands| hands.0[side as usize].target);
        Self {
            holding: [Side::Left, Side::Right].map(|side| {
                Hold::of(world, side).is_some() || climb::held_by(world, side).is_some()
            }),
            near: [Side::Left, Side::Right]
                .map(|side| target(side).is_some_and(|target| !target.is_remote)),
        }
    }
}

impl Sticks {
    /// Takes the stick settings from `settings`. `can_walk` is false in a scene that has no
    /// walking.
    pub fn new(settings: &Settings, can_walk: bool) -> Self {
        // Aiming a teleport takes a firm push, so the speed setting must not weaken the stick.
        let speed_scale = if settings.teleport { 1.0 } else { settings.speed };
        Self {
            response: StickResponse { dead_zone: settings.dead_zone, digital: settings.digital },
            speed_scale,
            can_walk,
            toggles: settings.toggle_stick,
            hands: HandsInUse::default(),
        }
    }

    /// The sticks of a guest, to whom the player's comfort settings and hands do not apply.
    pub fn for_guest(settings: &Settings) -> Self {
        Self { speed_scale: 1.0, toggles: false, ..Self::new(settings, true) }
    }

    /// Applies the walking speed setting. The length is clamped first, so that a diagonal is no
    /// faster than a straight push.
    pub(super) fn scale_walk(self, walk: Vec2) -> Vec2 {
        if self.speed_scale < 1.0 { walk.clamp_length_max(1.0) * self.speed_scale } else { walk }
    }

    /// Converts the raw positions of two sticks into controls. The right stick turns, and the left
    /// stick walks.
    ///
    /// A game can have a stick of its own, for example to steer a vehicle. The left stick acts as
    /// that stick in a scene that has no walking, and while `is_borrowed` says that the player
    /// holds the button for it.
    pub(super) fn controls(self, left: Vec2, right: Vec2, is_borrowed: bool) -> Controls {
        let left = self.response.apply(left);
        let turn = self.response.apply(right).x;
        if self.can_walk && !is_borrowed {
            Controls { walk: self.scale_walk(left), turn, ..Controls::default() }
        } else {
            Controls { game_stick: left, turn, ..Controls::default() }
        }
    }
}

/// One frame's input from one source: a controller, the gamepad, or the keyboard and mouse.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct DeviceInput {
    /// The game's stick is filled in even if the game has none, because it also moves through menus.
    pub controls: Controls,
    /// Both axes of the turning stick, for menus and for looking around in a window.
    pub look: Vec2,
    pub menu: MenuButtons,
    /// A [bit for each physical control](crate::settings::held_controls) that is down, whatever it
    /// is bound to.
    pub held_controls: u64,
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

/// Turns an analogue control into a button, with hysteresis so that a resting finger does not make
/// it flicker.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Latch {
    is_down: bool,
}

impl Latch {
    pub const PRESS: f32 = 0.7;
    pub const RELEASE: f32 = 0.45;

    pub fn is_down(self) -> bool {
        self.is_down
    }

    /// Takes the control's latest value, and returns whether the button is down.
    pub fn update(&mut self, value: f32) -> bool {
        self.update_between(value, Self::RELEASE, Self::PRESS)
    }

    /// Like [`Self::update`], with other thresholds.
    pub fn update_between(&mut self, value: f32, release: f32, press: f32) -> bool {
        let threshold = if self.is_down { release } else { press };
        self.is_down = value >= threshold;
        self.is_down
    }
}

/// Decides whether the game has borrowed the walk stick as its own, from the control that lends it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct StickLoan {
    /// With the `toggle_stick` setting, whether a press has lent the stick until the next one.
    is_toggled_on: bool,
    /// The control is down, and has done nothing else since it went down.
    is_pressing: bool,
    was_down: bool,
}

impl StickLoan {
    /// Takes the control's latest state, and returns whether the stick is lent. `is_busy` is true
    /// while the control is doing another job, as a grip is while it holds an object.
    ///
    /// A toggle changes when the control is released, because only then is it known that the press
    /// grabbed nothing.
    pub fn update(&mut self, is_down: bool, is_busy: bool, sticks: Sticks) -> bool {
        if self.is_pressing && !is_down {
            self.is_toggled_on = !self.is_toggled_on;
        }
        self.is_toggled_on &= sticks.toggles && sticks.can_walk;
        self.is_pressing = is_down && !is_busy && (self.is_pressing || !self.was_down);
        self.was_down = is_down;
        self.is_toggled_on || (is_down && !is_busy)
    }
}

pub fn pose_from_xr(tracked: onigokko_xr::Pose) -> Pose {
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
    fn the_left_stick_is_the_games_while_it_is_borrowed_or_nobody_walks() {
        let controls = |can_walk, held| {
            Sticks::new(&Settings::default(), can_walk).controls(Vec2::Y, Vec2::ZERO, held)
        };
        assert_eq!(
            (controls(true, false).walk, controls(true, false).game_stick),
            (Vec2::Y, Vec2::ZERO)
        );
        for borrowed in [controls(true, true), controls(false, false)] {
            assert_eq!((borrowed.walk, borrowed.game_stick), (Vec2::ZERO, Vec2::Y));
        }
    }
}

#[cfg(test)]
mod stick_loan_tests {
    use super::*;

    fn lent(toggle_stick: bool, frames: &[(bool, bool)]) -> Vec<bool> {
        let sticks = Sticks::new(&Settings { toggle_stick, ..Settings::default() }, true);
        let mut loan = StickLoan::default();
        frames.iter().map(|&(is_down, is_busy)| loan.update(is_down, is_busy, sticks)).collect()
    }

    #[test]
    fn a_toggle_outlasts_its_press_but_not_a_press_that_grabs() {
        let [up, down, holding] = [(false, false), (true, false), (true, true)];
        assert_eq!(lent(false, &[down, up, down, up]), [true, false, true, false]);
        assert_eq!(lent(true, &[down, up, down, up]), [true, true, true, false]);
        assert_eq!(lent(true, &[down, holding, up]), [true, false, false]);
    }
}
