//! Ticks and seconds.

use onigokko_document::{Fault, Value};

/// The simulation's fixed rate, whatever the display's is.
pub const TICKS_PER_SECOND: u32 = 90;
/// The length of a tick in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The nearest whole number of ticks.
#[inline]
pub const fn ticks(seconds: f32) -> u32 {
    // The cast rounds down. `round` would be a call into libm, for each entity in each tick.
    (seconds * TICKS_PER_SECOND as f32 + 0.5) as u32
}

/// The tick that is nearest to a moment of a run.
pub fn tick_at(seconds: f64) -> u64 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u64
}

/// The moment of a tick, in seconds.
pub fn seconds_at(tick: u64) -> f64 {
    tick as f64 / f64::from(TICKS_PER_SECOND)
}

/// A day.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;

/// Reads seconds as a number of ticks.
pub fn read_tick(value: Value<'_>) -> Result<u64, Fault> {
    value.precise(0.0..=LONGEST_RUN_SECONDS).map(tick_at)
}
