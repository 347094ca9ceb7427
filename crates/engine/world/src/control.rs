//! The control model: what the player wants, whichever device said it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Actions;

/// Where an axis counts as pushed: in digital mode, for snap turns and for teleporting.
pub const PUSHED: f32 = 0.6;

/// What the player wants. Axes run from −1 to 1, with right and forward positive.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Controls {
    /// Steering and throttle, which are independent.
    pub drive: Vec2,
    /// Along the floor, from the way that the head faces.
    pub walk: Vec2,
    /// Turns the play space.
    pub turn: f32,
    /// The buttons that are down.
    pub buttons: Buttons,
}

impl Controls {
    /// Combines sources so that a resting one cancels nothing, a doubled one adds nothing, and
    /// opposite directions cancel.
    pub fn merge(sources: impl IntoIterator<Item = Self>) -> Self {
        let (mut most, mut least) = (Self::default(), Self::default());
        for source in sources {
            most = most.combine(source, f32::max);
            least = least.combine(source, f32::min);
        }
        most.combine(least, |positive, negative| positive + negative)
    }

    fn combine(self, other: Self, axis: fn(f32, f32) -> f32) -> Self {
        let stick = |a: Vec2, b: Vec2| Vec2::new(axis(a.x, b.x), axis(a.y, b.y));
        Self {
            drive: stick(self.drive, other.drive),
            walk: stick(self.walk, other.walk),
            turn: axis(self.turn, other.turn),
            buttons: self.buttons.combine(other.buttons, |a, b| a || b),
        }
    }
}

/// The buttons that every game has, and those of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Buttons {
    /// Jumps, for whatever is on foot.
    pub jump: bool,
    /// The other hand's trigger or a shake of that hand. It also presses the key that the hand points at.
    pub attack: bool,
    /// The main hand's trigger. It also selects what the ray points at.
    pub throw: bool,
    /// Asks for something to be brought back.
    pub recall: bool,
    /// The grips of the other hand and of the main hand.
    #[serde(default)]
    pub grab: [bool; 2],
    /// The game's own.
    #[serde(default)]
    pub actions: Actions,
}

impl Buttons {
    /// Applies `button` to each button's two states. It must give `false` for two that are up.
    pub fn combine(self, other: Self, button: fn(bool, bool) -> bool) -> Self {
        Self {
            jump: button(self.jump, other.jump),
            attack: button(self.attack, other.attack),
            throw: button(self.throw, other.throw),
            recall: button(self.recall, other.recall),
            grab: [0, 1].map(|hand| button(self.grab[hand], other.grab[hand])),
            actions: self.actions.combine(other.actions, button),
        }
    }

    /// The buttons that are down now and were up `before`.
    pub fn pressed_since(self, before: Self) -> Self {
        self.combine(before, |now, before| now && !before)
    }
}

/// How a physical stick becomes two axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StickResponse {
    /// The radius, below 1, inside which the stick is at rest.
    pub dead_zone: f32,
    /// Makes each axis on or off at [`PUSHED`].
    pub digital: bool,
}

impl Default for StickResponse {
    fn default() -> Self {
        Self { dead_zone: 0.15, digital: false }
    }
}

impl StickResponse {
    /// The axes that a stick at `raw` stands for.
    pub fn apply(self, raw: Vec2) -> Vec2 {
        let length = raw.length();
        if !length.is_finite() || length <= self.dead_zone {
            Vec2::ZERO
        } else if self.digital {
            raw.map(|axis| if axis.abs() >= PUSHED { axis.signum() } else { 0.0 })
        } else {
            // A square gate reaches past the unit circle, where each axis stands for itself.
            let live = if length < 1.0 {
                (length - self.dead_zone) / (1.0 - self.dead_zone)
            } else {
                length
            };
            (raw * (live / length)).clamp(Vec2::NEG_ONE, Vec2::ONE)
        }
    }
}

/// Two opposite keys as one axis.
pub fn axis(negative: bool, positive: bool) -> f32 {
    f32::from(positive) - f32::from(negative)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn merged(drives: &[[f32; 2]]) -> [f32; 2] {
        let source = |&drive| Controls { drive: Vec2::from(drive), ..Controls::default() };
        Controls::merge(drives.iter().map(source)).drive.into()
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
