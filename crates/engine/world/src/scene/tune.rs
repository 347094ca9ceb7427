//! Reads a component's settings from a scene file.

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};

use super::limits::FARTHEST;
use crate::Pose;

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
    pub fn read(self, value: Value<'_>) -> Result<f32, Fault> {
        let number = value.number(0.0..=self.max_value())?;
        Ok(if self == Self::Degrees { number.to_radians() } else { number })
    }

    /// Returns the largest value that a file may give.
    pub fn max_value(self) -> f32 {
        match self {
            Self::Speed | Self::Factor => 100.0,
            Self::Degrees => 36_000.0,
            Self::Range | Self::Seconds | Self::Plain => 10_000.0,
        }
    }
}

/// A numeric setting: its key in the scene file, its unit, and the field that it sets.
pub type Knob<'a> = (&'static str, Unit, &'a mut f32);

/// A component that a scene file can enable, disable and configure.
pub trait Tune: Default {
    /// Lists the numeric settings.
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Vec::new()
    }

    /// Reads the settings that are not single numbers. It runs before the knobs are read.
    fn read_non_numeric(&mut self, _table: &mut Table<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// Reads all of the component's settings.
    fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.read_non_numeric(table)?;
        for (key, unit, field) in self.knobs() {
            table.update(key, field, |value| unit.read(value))?;
        }
        Ok(())
    }

    /// Builds the component from the value of its key: `true`, `false` or a table of settings.
    /// `preset` is the component that the entity's kind provides, if any. Returns `None` to disable
    /// the component.
    ///
    /// Override this for a key that takes a word or a number.
    fn from_value(preset: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        let mut component = preset.unwrap_or_default();
        if let Some(is_enabled) = value.as_flag() {
            return Ok(is_enabled.then_some(component));
        }
        value.table(|table| component.read(table))?;
        Ok(Some(component))
    }

    /// Transforms any positions in the component into world space. `frame` is the pose of the
    /// entity's parent, or of the included file that defines the entity.
    fn move_into(&mut self, _frame: Pose) {}

    /// Multiplies every [`Unit::Range`] setting by the entity's `scale`.
    fn scale(&mut self, scale: f32) {
        for (_, unit, field) in self.knobs() {
            if unit == Unit::Range {
                *field *= scale;
            }
        }
    }
}

/// Applies the entity's `key` to the preset component in `slot`, and scales the result.
pub(crate) fn read_component<T: Tune + Clone>(
    key: &'static str,
    slot: &mut Option<T>,
    scale: f32,
    table: &mut Table<'_>,
) -> Result<(), Fault> {
    let preset = slot.clone();
    table.update(key, slot, |value| T::from_value(preset, value))?;
    if let Some(component) = slot {
        component.scale(scale);
    }
    Ok(())
}

/// Reads `pos`, `yaw`, `pitch` and `roll`.
pub fn read_pose(table: &mut Table<'_>, default_pos: Vec3) -> Result<Pose, Fault> {
    let pos = table.optional("pos", |value| value.vec3(-FARTHEST..=FARTHEST))?;
    let mut read_angle =
        |key| table.optional(key, |value| value.number(-3600.0..=3600.0).map(f32::to_radians));
    let yaw = read_angle("yaw")?;
    let pitch = read_angle("pitch")?;
    let roll = read_angle("roll")?;

    let pose = Pose::new(pos.unwrap_or(default_pos), yaw.unwrap_or(0.0), pitch.unwrap_or(0.0));
    Ok(roll.map_or(pose, |roll| pose.rolled(roll)))
}

/// Reads a quaternion, written as `[x, y, z, w]`.
pub fn read_rotation(value: Value<'_>) -> Result<Quat, Fault> {
    match Quat::from_array(value.numbers(-2.0..=2.0)?) {
        // A unit quaternion is not renormalised, so a script can repeat a recorded pose bit for
        // bit.
        rot if (rot.length() - 1.0).abs() < 1e-4 => Ok(rot),
        rot if rot.length() > 0.1 => Ok(rot.normalize()),
        _ => Err(value
            .fault("`quat` is not a rotation")
            .help("write [x, y, z, w]; no rotation is [0, 0, 0, 1]")),
    }
}
