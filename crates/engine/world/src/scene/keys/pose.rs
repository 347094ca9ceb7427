//! The keys that give a position and a rotation, which many tables share.

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};

use super::key::Key;
use super::schema::{KeySchema, Schema};
use super::types::{Number, Numbers, ValueType};
use crate::scene::limits::FARTHEST;
use crate::{Pose, key_table};

/// A position or an offset, in metres.
pub const POSITION: Numbers = Numbers(-FARTHEST..=FARTHEST);
/// An angle in degrees, which may be negative. It is not converted to radians.
pub(crate) const ANGLE: Number = Number(-3600.0..=3600.0);

key_table! {
    /// The keys that rotate a pose.
    pub const ANGLE_KEYS: AngleKeys = "angles" {
        /// The turn to the left, in degrees. A yaw of 0 faces -Z
        yaw: f32 = ANGLE,
        /// The tilt that lifts the front, in degrees
        pitch: f32 = ANGLE,
        /// The tilt that lifts the right side, in degrees
        roll: f32 = ANGLE,
    }
}

/// Describes `yaw`, `pitch` and `roll`, for a table that is read with [`read_pose`].
pub fn angle_keys() -> Vec<KeySchema> {
    ANGLE_KEYS.schema().keys
}

/// Reads a pose from `table`: a position, and the optional angles `yaw`, `pitch` and `roll` in
/// degrees.
///
/// `pos` is the key that holds the position in this type of table. `default_pos` is used if that
/// key is absent.
pub fn read_pose(table: &mut Table<'_>, pos: Key<Vec3>, default_pos: Vec3) -> Result<Pose, Fault> {
    let pos = pos.read(table)?.unwrap_or(default_pos);
    let yaw = ANGLE_KEYS.yaw.read(table)?.map_or(0.0, f32::to_radians);
    let pitch = ANGLE_KEYS.pitch.read(table)?.map_or(0.0, f32::to_radians);
    let roll = ANGLE_KEYS.roll.read(table)?.map(f32::to_radians);

    let pose = Pose::new(pos, yaw, pitch);
    Ok(roll.map_or(pose, |roll| pose.rolled(roll)))
}

/// A quaternion, written as `[x, y, z, w]`.
pub struct Rotation;

impl Rotation {
    /// The limit on each of the four numbers. It is above 1, since the quaternion is normalised.
    const LARGEST: f32 = 2.0;
}

impl ValueType<Quat> for Rotation {
    fn read(&self, value: Value<'_>) -> Result<Quat, Fault> {
        match Quat::from_array(value.numbers(-Self::LARGEST..=Self::LARGEST)?) {
            // A unit quaternion is not renormalised, so a script can repeat a recorded pose bit for
            // bit.
            rot if (rot.length() - 1.0).abs() < 1e-4 => Ok(rot),
            // Any other is normalised, unless it is too near zero to give a clear rotation.
            rot if rot.length() > 0.1 => Ok(rot.normalize()),
            _ => Err(value
                .fault("`quat` is not a rotation")
                .help("write [x, y, z, w]; no rotation is [0, 0, 0, 1]")),
        }
    }

    fn schema(&self) -> Schema {
        Schema::Numbers(4, -Self::LARGEST..=Self::LARGEST)
    }
}
