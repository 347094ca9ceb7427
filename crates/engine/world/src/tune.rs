//! The numbers of a component that a scene can set.

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};

use crate::Pose;
use crate::limits::FARTHEST;

/// How a number is checked, converted and scaled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Metres, multiplied by the entity's `scale`.
    Range,
    /// Metres a second.
    Speed,
    /// A length of time.
    Seconds,
    /// Degrees, or degrees a second, in the file; radians in the component.
    Degrees,
    /// What something is multiplied by.
    Factor,
    /// Any other number from 0 up.
    Plain,
}

impl Unit {
    /// Checks a number of this unit, and converts it.
    pub fn read(self, value: Value<'_>) -> Result<f32, Fault> {
        let number = value.number(0.0..=self.most())?;
        Ok(if self == Self::Degrees { number.to_radians() } else { number })
    }

    /// The greatest number that a file can give.
    pub fn most(self) -> f32 {
        match self {
            Self::Speed | Self::Factor => 100.0,
            Self::Degrees => 36_000.0,
            Self::Range | Self::Seconds | Self::Plain => 10_000.0,
        }
    }
}

/// A key, its unit, and the field that it sets.
pub type Knob<'a> = (&'static str, Unit, &'a mut f32);

/// A component that a scene can switch on, switch off and tune.
pub trait Tune: Default {
    /// The numbers that a scene can set.
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Vec::new()
    }

    /// Reads the keys that are not single numbers. It runs before the knobs are set.
    fn read_words(&mut self, _table: &mut Table<'_>) -> Result<(), Fault> {
        Ok(())
    }

    /// Reads all its keys.
    fn read(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.read_words(table)?;
        let mut knobs = self.knobs().into_iter();
        knobs.try_for_each(|(key, unit, field)| table.update(key, field, |value| unit.read(value)))
    }

    /// Applies its key's value to what the entity's kind gave it: `true`, `false` or a table of
    /// changes. Override it for a key that takes a word or a number.
    fn from_value(preset: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        let mut component = preset.unwrap_or_default();
        if let Some(on) = value.as_flag() {
            return Ok(on.then_some(component));
        }
        value.table(|table| component.read(table))?;
        Ok(Some(component))
    }

    /// Moves the places that it names from `frame`, that of its entity's parent or file, into the world.
    fn move_into(&mut self, _frame: Pose) {}

    /// Multiplies its ranges by the entity's `scale`.
    fn scale(&mut self, scale: f32) {
        for (_, _, field) in self.knobs().into_iter().filter(|&(_, unit, _)| unit == Unit::Range) {
            *field *= scale;
        }
    }
}

/// Reads the entity's `key` over what is in `slot`, and scales the outcome.
pub(crate) fn read_component<T: Tune + Clone>(
    key: &'static str,
    slot: &mut Option<T>,
    scale: f32,
    table: &mut Table<'_>,
) -> Result<(), Fault> {
    let preset = slot.clone();
    table.update(key, slot, |value| T::from_value(preset, value))?;
    slot.iter_mut().for_each(|component| component.scale(scale));
    Ok(())
}

/// Reads `pos`, `yaw`, `pitch` and `roll`.
pub fn read_pose(table: &mut Table<'_>, default_pos: Vec3) -> Result<Pose, Fault> {
    let pos = table.optional("pos", |value| value.vec3(-FARTHEST..=FARTHEST))?;
    let mut angle =
        |key| table.optional(key, |it| it.number(-3600.0..=3600.0).map(f32::to_radians));
    let [yaw, pitch, roll] = [angle("yaw")?, angle("pitch")?, angle("roll")?];
    let pose = Pose::new(pos.unwrap_or(default_pos), yaw.unwrap_or(0.0), pitch.unwrap_or(0.0));
    Ok(roll.map_or(pose, |roll| pose.rolled(roll)))
}

/// Reads `[x, y, z, w]`.
pub fn read_rotation(value: Value<'_>) -> Result<Quat, Fault> {
    match Quat::from_array(value.numbers(-2.0..=2.0)?) {
        // A unit quaternion keeps its exact bits, so that a script can repeat a recorded pose.
        rot if (rot.length() - 1.0).abs() < 1e-4 => Ok(rot),
        rot if rot.length() > 0.1 => Ok(rot.normalize()),
        _ => Err(value
            .fault("`quat` is not a rotation")
            .help("write [x, y, z, w]; no rotation is [0, 0, 0, 1]")),
    }
}
