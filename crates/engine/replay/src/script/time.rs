//! Times in a script.

use onigokko_document::{Fault, Value};

/// A day.
pub const LONGEST_RUN_SECONDS: f64 = 86_400.0;

pub fn tick_of(value: Value<'_>) -> Result<u64, Fault> {
    value.precise(0.0..=LONGEST_RUN_SECONDS).map(onigokko_world::tick_at)
}
