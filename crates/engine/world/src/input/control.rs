//! The device-independent control model. Controllers, gamepads, the keyboard and panels of keys are
//! all mapped to [`Controls`].
//!
//! The *main hand* is the player's dominant hand, and the *off hand* is the other one. Bindings
//! call them `main` and `other`.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Actions;

/// The deflection at which an axis counts as pushed. Digital sticks, snap turns and teleporting use
/// this threshold.
#[doc(hidden)]
pub const PUSHED: f32 = 0.6;

/// The state of the sticks and buttons. Axes run from −1 to 1, with right and forward positive.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Controls {
    /// The game's own [stick](crate::Stick). Its two axes are independent.
    pub game_stick: Vec2,
    /// The direction to walk in, relative to the head's heading.
    pub walk: Vec2,
    /// Turns the play space about the head.
    pub turn: f32,
    /// The buttons that are held down.
    pub buttons: Buttons,
}

impl Controls {
    /// Merges the controls of several devices.
    ///
    /// Each axis becomes its largest positive value plus its largest negative value. An idle device
    /// therefore has no effect, a device that is reported twice counts once, and opposite
    /// directions cancel. A button is down if it is down on any device.
    #[doc(hidden)]
    pub fn merge(sources: impl IntoIterator<Item = Self>) -> Self {
        let mut highest = Self::default();
        let mut lowest = Self::default();
        for source in sources {
            highest = highest.combine(source, f32::max);
            lowest = lowest.combine(source, f32::min);
        }
        highest.combine(lowest, |positive, negative| positive + negative)
    }

    /// Applies `combine_axis` to each pair of axes, and takes the union of the buttons.
    fn combine(self, other: Self, combine_axis: fn(f32, f32) -> f32) -> Self {
        let combine_stick =
            |a: Vec2, b: Vec2| Vec2::new(combine_axis(a.x, b.x), combine_axis(a.y, b.y));
        Self {
            game_stick: combine_stick(self.game_stick, other.game_stick),
            walk: combine_stick(self.walk, other.walk),
            turn: combine_axis(self.turn, other.turn),
            buttons: self.buttons.combine(other.buttons, |a, b| a || b),
        }
    }
}

/// The engine's standard buttons, plus the game's custom actions. `true` means held down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Buttons {
    /// Makes every entity that is on foot jump.
    pub jump: bool,
    /// Acts on whatever the aiming ray points at: it presses a panel's key, picks a place to teleport
    /// to, or tosses an object that is held without hands. A game can give it further uses.
    pub select: bool,
    /// The grip buttons: the off hand first, then the main hand.
    pub grab: [bool; 2],
    /// The game's custom actions that are held down.
    pub actions: Actions,
}

impl Buttons {
    /// Applies a boolean operator to each pair of buttons. `operator(false, false)` must be
    /// `false`, because custom actions that are up in both sets are never visited.
    #[doc(hidden)]
    pub fn combine(self, other: Self, operator: fn(bool, bool) -> bool) -> Self {
        Self {
            jump: operator(self.jump, other.jump),
            select: operator(self.select, other.select),
            grab: [0, 1].map(|hand| operator(self.grab[hand], other.grab[hand])),
            actions: self.actions.combine(other.actions, operator),
        }
    }

    /// Returns the buttons that are down in `self` and were up in `before`.
    #[doc(hidden)]
    pub fn pressed_since(self, before: Self) -> Self {
        self.combine(before, |is_down, was_down| is_down && !was_down)
    }
}

/// The response curve that maps a physical stick's position to two axes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct StickResponse {
    /// The radius within which the stick counts as centred. It must be less than 1.
    pub dead_zone: f32,
    /// Snaps each axis to −1, 0 or 1, with [`PUSHED`] as the threshold.
    pub digital: bool,
}

impl Default for StickResponse {
    fn default() -> Self {
        Self { dead_zone: 0.15, digital: false }
    }
}

impl StickResponse {
    /// Maps the stick's raw position to axis values. A position that is not finite counts as
    /// centred.
    pub fn apply(self, raw: Vec2) -> Vec2 {
        let length = raw.length();
        if !length.is_finite() || length <= self.dead_zone {
            return Vec2::ZERO;
        }
        if self.digital {
            return raw.map(|axis| if axis.abs() >= PUSHED { axis.signum() } else { 0.0 });
        }

        // Rescale the distance from the centre, so that it runs from 0 at the dead zone's edge to 1
        // at full deflection. Some sticks move within a square, and so pass 1 towards its corners.
        // Those positions are not rescaled.
        let output_length =
            if length < 1.0 { (length - self.dead_zone) / (1.0 - self.dead_zone) } else { length };
        (raw * (output_length / length)).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }
}

/// Converts two opposing keys to an axis value. Holding both gives 0.
#[doc(hidden)]
pub fn axis(negative: bool, positive: bool) -> f32 {
    match (negative, positive) {
        (true, false) => -1.0,
        (false, true) => 1.0,
        _ => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn merged(sticks: &[[f32; 2]]) -> [f32; 2] {
        let source = |&stick| Controls { game_stick: Vec2::from(stick), ..Controls::default() };
        Controls::merge(sticks.iter().map(source)).game_stick.into()
    }

    #[test]
    fn a_resting_source_cancels_nothing() {
        assert_eq!(merged(&[[-1.0, 1.0], [0.0, 0.0]]), [-1.0, 1.0]);
        let jump = Controls {
            buttons: Buttons { jump: true, ..Buttons::default() },
            ..Controls::default()
        };
        assert_eq!(Controls::merge([jump, Controls::default()]), jump);
    }

    #[test]
    fn a_source_seen_twice_counts_once() {
        assert_eq!(merged(&[[0.4, -0.3], [0.4, -0.3]]), [0.4, -0.3]);
    }

    #[test]
    fn opposite_directions_cancel() {
        assert_eq!(merged(&[[1.0, 1.0], [-1.0, 1.0], [1.0, 0.0]]), [0.0, 1.0]);
        assert_eq!(axis(true, true), 0.0);
    }

    #[test]
    fn the_dead_zone_is_round_and_the_rest_is_analogue() {
        let stick = StickResponse::default();
        assert_eq!(stick.apply(vec2(0.1, -0.1)), Vec2::ZERO);
        assert_eq!(stick.apply(vec2(f32::NAN, 1.0)), Vec2::ZERO);
        assert!(stick.apply(vec2(0.12, 0.12)).cmpgt(Vec2::ZERO).all());
        assert!(stick.apply(vec2(0.0, 0.575)).abs_diff_eq(vec2(0.0, 0.5), 1e-6));
        assert_eq!(stick.apply(vec2(0.0, -1.0)), vec2(0.0, -1.0));
        assert_eq!(stick.apply(vec2(-1.0, 1.0)), vec2(-1.0, 1.0));
    }

    #[test]
    fn digital_axes_switch_at_six_tenths() {
        let stick = StickResponse { digital: true, ..StickResponse::default() };
        assert_eq!(stick.apply(vec2(0.59, -0.6)), vec2(0.0, -1.0));
    }
}
