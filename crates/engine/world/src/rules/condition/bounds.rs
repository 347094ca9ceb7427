//! The range of numbers that a condition allows.

use std::fmt;

use onigokko_document::{Fault, Value};
use serde::Serialize;

use crate::key_table;
use crate::scene::keys::{Number, Schema};

/// An inclusive range of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bounds {
    /// The lower bound.
    pub(crate) min: f32,
    /// The upper bound, which may be infinite.
    pub max: f32,
}

/// The largest magnitude that a bound can be written with.
pub(super) const LARGEST: f32 = 1e9;

key_table! {
    /// The table form of [`Bounds`]. Most conditions also refuse a negative bound.
    const BOUNDS: BoundsKeys = "bounds" {
        /// The smallest value that is allowed
        min: f32 = Number(-LARGEST..=LARGEST),
        /// The largest value that is allowed
        max: f32 = Number(-LARGEST..=LARGEST),
    }
}

impl Bounds {
    pub(super) const AT_LEAST_ONE: Self = Self { min: 1.0, max: f32::INFINITY };

    /// Whether `value` is within the bounds.
    pub fn contains(self, value: f32) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// Reads a range of non-negative numbers, in either of two forms.
    ///
    /// A plain number means that number plus or minus the tolerance `within`. A `{ min, max }`
    /// table gives the limits directly, and may leave out one of them.
    pub(super) fn read(value: Value<'_>, within: f32) -> Result<Self, Fault> {
        Self::read_from(0.0, value, within)
    }

    /// Like [`Self::read`], but negative numbers are allowed.
    pub(super) fn read_signed(value: Value<'_>, within: f32) -> Result<Self, Fault> {
        Self::read_from(-LARGEST, value, within)
    }

    /// Describes the values that [`Self::read`] accepts.
    pub(super) fn schema() -> Schema {
        Schema::Number(0.0..=LARGEST).or(BOUNDS.schema())
    }

    /// Describes the values that [`Self::read_signed`] accepts.
    pub(super) fn signed_schema() -> Schema {
        Schema::Number(-LARGEST..=LARGEST).or(BOUNDS.schema())
    }

    /// Like [`Self::read`], but `least` is the smallest number that may be written.
    fn read_from(least: f32, value: Value<'_>, within: f32) -> Result<Self, Fault> {
        let number = |value: Value<'_>| value.number(least..=LARGEST);
        if !value.is_table() {
            return number(value).map(|middle| Self { min: middle - within, max: middle + within });
        }

        let (min, max) = value.table(|table| {
            Ok((table.optional(BOUNDS.min.name, number)?, table.optional(BOUNDS.max.name, number)?))
        })?;
        let min = min.unwrap_or(least);
        let max = max.unwrap_or(f32::INFINITY);
        let allows_anything = min == least && max == f32::INFINITY;
        if allows_anything {
            return Err(value
                .fault("this range allows anything")
                .help(format!("give a `max`, or a `min` above {least}")));
        }
        if min > max {
            return Err(value.fault("this range allows nothing").help("swap `min` and `max`"));
        }
        Ok(Self { min, max })
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Round to four decimal places, to hide the error from adding a tolerance.
        let [min, max] = [self.min, self.max].map(|bound| (bound * 1e4).round() / 1e4);
        if min == max {
            write!(formatter, "{min}")
        } else if max.is_infinite() {
            write!(formatter, "at least {min}")
        } else if self.min == -LARGEST {
            // `-LARGEST` is the `min` of a signed range that was written without one.
            write!(formatter, "at most {max}")
        } else {
            write!(formatter, "{min} to {max}")
        }
    }
}
