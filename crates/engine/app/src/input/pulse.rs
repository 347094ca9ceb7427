//! What the hands feel.

use std::time::Duration;

/// A vibration of the controllers or the gamepad.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// Whether the other hand and the main hand feel it.
    pub hands: [bool; 2],
    /// From 0 to 1.
    pub strength: f32,
    /// How long it lasts.
    pub length: Duration,
}

impl Pulse {
    /// The hand that does not point.
    pub const OTHER: [bool; 2] = [true, false];
    /// The hand that points.
    pub const MAIN: [bool; 2] = [false, true];
    /// Both hands.
    pub const BOTH: [bool; 2] = [true, true];
    /// What a key feels like.
    pub const CLICK: Self = Self::new(Self::MAIN, 0.2, 15);

    /// From its fields, in order.
    pub const fn new(hands: [bool; 2], strength: f32, milliseconds: u64) -> Self {
        Self { hands, strength, length: Duration::from_millis(milliseconds) }
    }

    /// A motor plays one pulse at a time, so of several the strongest is felt.
    pub fn join(self, other: Self) -> Self {
        let strongest = if other.strength > self.strength { other } else { self };
        Self { hands: [0, 1].map(|role| self.hands[role] || other.hands[role]), ..strongest }
    }
}
