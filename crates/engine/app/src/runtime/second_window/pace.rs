//! Chooses how often the second window draws. It shares the GPU with the headset, and gives way first.

use std::time::Duration;

/// The window never draws less often than this.
const LONGEST_INTERVAL: Duration = Duration::from_millis(125);
/// The interval shrinks by this factor with each frame during which the headset was on time.
const RECOVERY: f32 = 0.97;

/// The time from the start of one of the window's frames to the next. It doubles whenever the headset
/// `was_late`, and otherwise returns slowly to the `monitor_period`.
pub fn next_interval(interval: Duration, monitor_period: Duration, was_late: bool) -> Duration {
    let wanted =
        if was_late { interval.max(monitor_period) * 2 } else { interval.mul_f32(RECOVERY) };
    wanted.min(LONGEST_INTERVAL).max(monitor_period)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_halves_its_rate_for_a_late_headset_and_then_recovers() {
        let monitor = Duration::from_millis(16);
        let after = |frames, from, was_late| {
            (0..frames).fold(from, |interval, _| next_interval(interval, monitor, was_late))
        };
        assert_eq!(after(1, monitor, true), monitor * 2);
        assert_eq!(after(9, monitor, true), LONGEST_INTERVAL);
        assert!(after(5, LONGEST_INTERVAL, false) > monitor * 4);
        assert_eq!(after(100, LONGEST_INTERVAL, false), monitor);
    }
}
