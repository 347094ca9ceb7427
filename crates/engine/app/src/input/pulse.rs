//! Haptic pulses.

use std::time::Duration;

/// A vibration of the controllers or the gamepad.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// Which hands vibrate: the other hand, then the main hand.
    pub hands: [bool; 2],
    /// The amplitude, from 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub length: Duration,
}

impl Pulse {
    /// Only the other hand, which is the left one for a right-handed player.
    pub const OTHER: [bool; 2] = [true, false];
    /// Only the main hand, which points and throws.
    pub const MAIN: [bool; 2] = [false, true];
    /// Both hands.
    pub const BOTH: [bool; 2] = [true, true];
    /// The light tap of a key or a menu row.
    pub const CLICK: Self = Self::new(Self::MAIN, 0.2, 15);

    /// A pulse that lasts for `milliseconds`.
    pub const fn new(hands: [bool; 2], strength: f32, milliseconds: u64) -> Self {
        Self { hands, strength, length: Duration::from_millis(milliseconds) }
    }

    /// This pulse with its strength multiplied by `factor`, or `None` if that leaves nothing.
    pub(crate) fn scaled(self, factor: f32) -> Option<Self> {
        let strength = (self.strength * factor).min(1.0);
        (strength > 0.0).then_some(Self { strength, ..self })
    }

    /// Combines two pulses, because a motor can play only one at a time. The result is the stronger
    /// pulse, on the hands of both.
    pub fn join(self, other: Self) -> Self {
        let strongest = if other.strength > self.strength { other } else { self };
        Self { hands: [0, 1].map(|role| self.hands[role] || other.hands[role]), ..strongest }
    }
}
