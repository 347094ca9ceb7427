//! Notices that the car is stuck, and backs it away.

use glam::Vec2;

use crate::ticks;

/// A car that has moved less than this many metres between two checks is stuck.
const LEAST_PROGRESS: f32 = 0.15;
const CHECK_SECONDS: f32 = 1.2;
/// How long a stuck car reverses for.
const REVERSING_SECONDS: f32 = 0.5;
/// After this many failed checks in a row, reversing has not helped.
const MOST_FAILED_CHECKS: u32 = 3;

/// Watches the progress of a car that is being driven.
#[derive(Default)]
pub struct Recovery {
    last_checked_at: Vec2,
    ticks_since_check: u32,
    /// The checks in a row at which the car had not moved.
    failed_checks: u32,
}

impl Recovery {
    /// Counts a tick of driving, and returns the `drive` control to use. That is `stick`, unless the
    /// car at `spot` is stuck and must reverse.
    pub fn correct(&mut self, stick: Vec2, spot: Vec2) -> Vec2 {
        self.ticks_since_check += 1;
        if self.ticks_since_check > ticks(CHECK_SECONDS) {
            let is_stuck = spot.distance(self.last_checked_at) < LEAST_PROGRESS;
            self.failed_checks = if is_stuck { self.failed_checks + 1 } else { 0 };
            self.last_checked_at = spot;
            self.ticks_since_check = 0;
        }

        let is_reversing =
            self.failed_checks > 0 && self.ticks_since_check < ticks(REVERSING_SECONDS);
        // In reverse, the opposite lock goes on turning the car the way that it needs.
        if is_reversing { Vec2::new(-stick.x, -1.0) } else { stick }
    }

    /// Whether the car is still stuck after it has reversed several times.
    pub fn has_failed(&self) -> bool {
        self.failed_checks >= MOST_FAILED_CHECKS
    }
}
