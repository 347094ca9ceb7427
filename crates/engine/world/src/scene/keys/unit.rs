//! The units of a component's numbers.

use onigokko_document::{Fault, Value};

use super::schema::Schema;
use super::types::ValueType;

/// The unit of a number in a scene file, which decides how it is validated, converted and scaled.
///
/// The ranges below are inclusive, and apply to the number as it is written in the file. `scale` is
/// the entity's key of that name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A distance in metres, from 0 to 10,000. `scale` multiplies it.
    Range,
    /// A speed in metres per second, from 0 to 100. `scale` does not multiply it.
    Speed,
    /// A duration in seconds, from 0 to 10,000. `scale` does not multiply it.
    Seconds,
    /// An angle in degrees, or a turn rate in degrees per second, from 0 to 36,000. The component
    /// gets it in radians. `scale` does not multiply it.
    Degrees,
    /// A unitless multiplier, or a rate such as damping in 1/s, from 0 to 100. `scale` does not
    /// multiply it.
    Factor,
    /// Any other number, such as a count or a score, from 0 to 10,000. Its unit, if it has one, is
    /// up to the component. `scale` does not multiply it.
    Plain,
}

impl Unit {
    /// Checks that a number is in range for this unit, and converts degrees to radians.
    pub(crate) fn read(self, value: Value<'_>) -> Result<f32, Fault> {
        let number = value.number(0.0..=self.max_value())?;
        Ok(if self == Self::Degrees { number.to_radians() } else { number })
    }

    /// Returns the largest value that a file may give.
    pub(crate) fn max_value(self) -> f32 {
        match self {
            Self::Speed | Self::Factor => 100.0,
            Self::Degrees => 36_000.0,
            Self::Range | Self::Seconds | Self::Plain => 10_000.0,
        }
    }
}

impl ValueType<f32> for Unit {
    fn read(&self, value: Value<'_>) -> Result<f32, Fault> {
        Self::read(*self, value)
    }

    fn schema(&self) -> Schema {
        Schema::Number(0.0..=self.max_value())
    }

    fn as_written(&self, &default: &f32) -> Option<f32> {
        Some(if *self == Self::Degrees { default.to_degrees() } else { default })
    }

    fn unit_help(&self) -> Option<&'static str> {
        match self {
            Self::Range => Some("In metres, times the entity's `scale`"),
            Self::Speed => Some("In metres a second"),
            Self::Seconds => Some("In seconds"),
            Self::Degrees => Some("In degrees, or degrees a second"),
            Self::Factor | Self::Plain => None,
        }
    }

    fn scale(&self, field: &mut f32, scale: f32) {
        if *self == Self::Range {
            *field *= scale;
        }
    }
}
