//! The "3, 2, 1" that lets a returning player get ready before a scored game resumes.

use std::time::Duration;

const LENGTH: Duration = Duration::from_secs(3);

/// No ticks run until the countdown reaches zero.
#[derive(Default)]
pub struct Countdown {
    remaining: Duration,
}

impl Countdown {
    pub fn restart(&mut self) {
        self.remaining = LENGTH;
    }

    pub fn cancel(&mut self) {
        self.remaining = Duration::ZERO;
    }

    /// Subtracts a frame's length from the time that remains, stopping at zero.
    pub fn run_down(&mut self, elapsed: Duration) {
        self.remaining = self.remaining.saturating_sub(elapsed);
    }

    pub fn is_running(&self) -> bool {
        !self.remaining.is_zero()
    }

    /// Logs that the countdown has started, if this is the first frame in which it runs down.
    /// `elapsed` is the frame's length.
    pub fn log_start(&self, elapsed: Duration) {
        if self.remaining == LENGTH && !elapsed.is_zero() {
            tracing::debug!("counting in: {}", LENGTH.as_secs());
        }
    }

    /// The number to show to the player, while the countdown runs.
    pub fn digit(&self) -> Option<&'static str> {
        // Each digit shows for one second. At the start a full 3 s remain, which must also show
        // "3".
        let whole_seconds = self.remaining.as_secs().min(2) as usize;
        self.is_running().then_some(["1", "2", "3"][whole_seconds])
    }
}
