//! The numbers that a condition allows.

use std::fmt;

use onigokko_document::{Fault, Value};
use serde::Serialize;

/// A range of numbers, with both its ends.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bounds {
    /// The least.
    pub min: f32,
    /// The greatest, which may be infinite.
    pub max: f32,
}

pub(super) const LARGEST: f32 = 1e9;

impl Bounds {
    pub(super) const SOME: Self = Self { min: 1.0, max: f32::INFINITY };

    /// Whether `value` is within them.
    pub fn hold(self, value: f32) -> bool {
        (self.min..=self.max).contains(&value)
    }

    /// A number from 0 up, give or take `within`, or `{ min, max }` with either left out.
    pub(super) fn read(value: Value<'_>, within: f32) -> Result<Self, Fault> {
        Self::read_from(0.0, value, within)
    }

    pub(super) fn read_signed(value: Value<'_>, within: f32) -> Result<Self, Fault> {
        Self::read_from(-LARGEST, value, within)
    }

    fn read_from(least: f32, value: Value<'_>, within: f32) -> Result<Self, Fault> {
        let number = |value: Value<'_>| value.number(least..=LARGEST);
        if !value.is_table() {
            return number(value).map(|middle| Self { min: middle - within, max: middle + within });
        }
        let (min, max) = value
            .table(|table| Ok((table.optional("min", number)?, table.optional("max", number)?)))?;
        match (min.unwrap_or(least), max.unwrap_or(f32::INFINITY)) {
            (min, f32::INFINITY) if min == least => Err(value
                .fault("this range allows anything")
                .help(format!("give a `max`, or a `min` above {least}"))),
            (min, max) if min > max => {
                Err(value.fault("this range allows nothing").help("swap `min` and `max`"))
            }
            (min, max) => Ok(Self { min, max }),
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [min, max] = [self.min, self.max].map(|bound| (bound * 1e4).round() / 1e4);
        match () {
            () if min == max => write!(formatter, "{min}"),
            () if max.is_infinite() => write!(formatter, "at least {min}"),
            () if self.min == -LARGEST => write!(formatter, "at most {max}"),
            () => write!(formatter, "{min} to {max}"),
        }
    }
}
