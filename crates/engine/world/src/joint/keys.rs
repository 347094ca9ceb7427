//! The scene keys of a hinge or a slider.

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};

use super::Joint;
use crate::scene::keys::{Field, Flag, Key, Number, POSITION, Schema, ValueType};
use crate::scene::{FARTHEST, Tune, Unit};

/// The value of a joint's `min` or `max`.
const LIMIT: Number = Number(-FARTHEST..=FARTHEST);

/// A direction, which is written as a vector of any length.
struct Direction;

impl ValueType<Vec3> for Direction {
    fn read(&self, value: Value<'_>) -> Result<Vec3, Fault> {
        let vector: Vec3 = POSITION.read(value)?;
        vector.try_normalize().ok_or_else(|| {
            value.fault("`axis` has no direction").help("write one such as [0, 1, 0]")
        })
    }

    fn schema(&self) -> Schema {
        ValueType::<Vec3>::schema(&POSITION)
    }
}

impl<const TURNS: bool> Tune for Joint<TURNS> {
    const HELP: &str = if TURNS { "It turns about a line" } else { "It slides along a line" };

    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![
            Field::new("axis", Direction, &mut self.axis).help("In its own frame"),
            Field::new("locked", Flag, &mut self.locked).help("Nothing moves it"),
            Field::new("weightless", Flag, &mut self.weightless).help("Gravity does not move it"),
            // `by_hand` only declares a key. `read_limits` reads these two together.
            Field::by_hand(Self::MIN),
            Field::by_hand(Self::MAX),
            Field::new("damping", Unit::Factor, &mut self.damping)
                .help("How fast its motion dies away, 1/s"),
            Field::new("spring", Unit::Factor, &mut self.spring)
                .help("How hard it is pulled back to 0, 1/s²"),
        ];
        if TURNS {
            let anchor = Field::new("anchor", POSITION, &mut self.anchor)
                .help("A point of the axis, from its base");
            fields.push(anchor);
        }
        fields
    }

    /// Reads `min` and `max`, which have no field of their own and must be checked together.
    fn read_by_hand(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.read_limits(table)
    }

    fn scale(&mut self, scale: f32) {
        self.anchor *= scale;
        if !TURNS {
            self.limits = self.limits.map(|limits| limits.map(|limit| limit * scale));
        }
    }
}

impl<const TURNS: bool> Joint<TURNS> {
    /// The scene keys of the two limits.
    const MIN: Key<f32> =
        Key::new("min", &LIMIT, if TURNS { "Degrees; at most 0" } else { "Metres; at most 0" });
    const MAX: Key<f32> =
        Key::new("max", &LIMIT, if TURNS { "Degrees; at least 0" } else { "Metres; at least 0" });

    /// Reads the `min` and `max` keys. If only one is given, the other is 0.
    fn read_limits(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        let min_value = Self::MIN.get(table);
        let max_value = Self::MAX.get(table);
        let Some(value_to_blame) = max_value.or(min_value) else { return Ok(()) };

        let read_limit = |value: Option<Value<'_>>, sign: f32| {
            let Some(value) = value else { return Ok(0.0) };
            let limit = LIMIT.read(value)?;
            // `sign` is −1 for `min` and 1 for `max`, since the range must include 0.
            if limit * sign >= 0.0 {
                Ok(limit)
            } else {
                Err(value
                    .fault("it would start outside its limits")
                    .help("it starts at 0, so `min` is at most 0 and `max` at least 0"))
            }
        };
        let min = read_limit(min_value, -1.0)?;
        let max = read_limit(max_value, 1.0)?;

        if min == max {
            return Err(value_to_blame
                .fault("these limits leave it no room")
                .help("widen them, or write `locked = true`"));
        }
        self.limits = Some([min, max]);
        Ok(())
    }
}
