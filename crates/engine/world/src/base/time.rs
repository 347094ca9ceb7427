//! The tick rate, and conversions between ticks and seconds.

use onigokko_document::{Fault, Value};

/// The simulation's fixed tick rate, which is independent of the display's refresh rate.
pub const TICKS_PER_SECOND: u32 = 90;
/// The length of a tick in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// Converts a duration in seconds to the nearest whole number of ticks.
#[inline]
pub const fn ticks(seconds: f32) -> u32 {
    // Adding 0.5 and truncating avoids `round`, which would call libm for each entity in each tick.
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as u32
}

/// Returns the tick that is nearest to a time, given in seconds since the run began.
pub fn tick_at(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// Returns the time of a tick, in seconds since the run began.
pub fn seconds_at(tick: u64) -> f64 {
    tick as f64 / f64::from(TICKS_PER_SECOND)
}

/// The maximum length of a run: 24 hours.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;

/// Reads a time in seconds from a TOML value, and returns the nearest tick. The time must be from 0
/// to [`LONGEST_RUN_SECONDS`].
pub fn read_tick(value: Value<'_>) -> Result<u64, Fault> {
    value.precise(0.0..=LONGEST_RUN_SECONDS).map(tick_at)
}
