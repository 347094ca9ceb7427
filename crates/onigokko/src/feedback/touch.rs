//! What the hands feel.

use std::time::Duration;

use onigokko_sim::Event;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pulse {
    /// Whether the other hand and the main hand feel it.
    pub hands: [bool; 2],
    /// From 0 to 1.
    pub strength: f32,
    pub length: Duration,
}

const OTHER: [bool; 2] = [true, false];
const MAIN: [bool; 2] = [false, true];
const BOTH: [bool; 2] = [true, true];

impl Pulse {
    pub const CLICK: Self = Self::new(MAIN, 0.2, 15);

    const fn new(hands: [bool; 2], strength: f32, milliseconds: u64) -> Self {
        Self { hands, strength, length: Duration::from_millis(milliseconds) }
    }

    pub fn of(event: &Event) -> Option<Self> {
        Some(match event {
            Event::Pressed { .. } | Event::Empty { .. } => Self::CLICK,
            Event::Thrown { .. } => Self::new(MAIN, 0.25, 30),
            Event::Blocked { .. } => Self::new(MAIN, 0.3, 20),
            Event::Hit { .. } => Self::new(MAIN, 0.4, 50),
            Event::Defeated { .. } | Event::Shattered { .. } => Self::new(MAIN, 0.6, 90),
            Event::Attack { .. } => Self::new(OTHER, 0.4, 80),
            Event::Caught { .. } | Event::Lent { .. } => Self::new(OTHER, 0.3, 40),
            Event::Spilled { .. } => Self::new(OTHER, 0.5, 150),
            Event::Smashed { .. } | Event::Stomped { .. } => Self::new(BOTH, 0.3, 90),
            Event::Delivered { .. } | Event::Began { .. } => Self::new(BOTH, 0.45, 160),
            Event::Blast { .. } | Event::LanternOut { .. } => Self::new(BOTH, 0.65, 140),
            Event::Hurt { .. } => Self::new(BOTH, 0.8, 180),
            _ => return None,
        })
    }

    /// A motor plays one pulse at a time, so of several the strongest is felt.
    pub fn join(self, other: Self) -> Self {
        let strongest = if other.strength > self.strength { other } else { self };
        Self { hands: [0, 1].map(|role| self.hands[role] || other.hands[role]), ..strongest }
    }
}
