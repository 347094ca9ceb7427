//! The keys of a condition, which a rule's `when` and a script's `[[expect]]` share.

use glam::{Quat, Vec3};

use super::bounds::Bounds;
use crate::scene::FARTHEST;
use crate::scene::keys::{
    ANGLE, KeySchema, Number, POSITION, Raw, Rotation, Schema, TableSchema, Time,
};
use crate::{LONGEST_RUN_SECONDS, Registry, StatusValues, key_table};

const BOUNDS: Raw = Raw(Bounds::schema);

key_table! {
    /// The keys that say when a condition must hold.
    pub(super) const TIMES: TimeKeys = "times" {
        /// The condition must hold at this time, in seconds
        at: u64 = Time,
        /// The condition must hold at some tick of this span, which is `[from, to]` in seconds
        between: Raw = Raw(span),
        /// The condition must hold at every tick of this span, which is `[from, to]` in seconds. In
        /// a script, `true` means the whole run
        throughout: Raw = Raw(|| span().or(Schema::Flag)),
    }

    /// The keys that say what must hold. An event's fields and a component's name are keys too.
    pub(super) const CONDITION: ConditionKeys = "condition" {
        /// Selects the entities to check, by name, by kind or as `head`. Every selected entity must
        /// pass
        entity: Raw = Raw::NAME,
        /// The tolerance: how far a position, an angle or a field may be from the expected value
        within: f32 = Number(0.0..=FARTHEST),
        /// The entity must be at this position, in metres
        pos: Vec3 = POSITION,
        /// The entity must have this heading, in degrees to the left
        yaw: f32 = ANGLE,
        /// The entity's front must be tilted up by this many degrees
        pitch: f32 = ANGLE,
        /// The entity's right side must be tilted up by this many degrees
        roll: f32 = ANGLE,
        /// The entity must have this rotation, written as a quaternion `[x, y, z, w]`
        quat: Quat = Rotation,
        /// The entity's body must have this mass, in kilograms
        mass: Raw = BOUNDS,
        /// The entity's body must have this friction
        friction: Raw = BOUNDS,
        /// The entity's body must have this bounce
        bounce: Raw = BOUNDS,
        /// The entity must be this many metres, along the floor, from the nearest entity that `to`
        /// selects
        distance: Raw = BOUNDS,
        /// Selects the entities that `distance` is measured to. The default is `head`
        to: Raw = Raw::NAME,
        /// The entity must be inside the zone of this name
        inside: Raw = Raw::NAME,
        /// The entity must be in this state, such as `idle` or `walk`
        state: Raw = Raw(|| Schema::Named("state")),
        /// The number of entities that must exist. With `event`, it is the number of events instead
        count: Raw = BOUNDS,
        /// Events of this type must occur: as many as `count` says, or else at least one
        event: Raw = Raw(|| Schema::Named("event")),
        /// Checks the game's status fields, which a trace lists under `game`
        game: Raw = Raw(|| Schema::Named("game")),
    }
}

/// `[from, to]`, in seconds.
fn span() -> Schema {
    Schema::Numbers(2, 0.0..=LONGEST_RUN_SECONDS as f32)
}

/// Describes the keys that [`When::read`](super::When::read) and
/// [`Condition::read`](super::Condition::read) take, apart from those of events and components.
pub fn condition_keys() -> Vec<KeySchema> {
    TIMES.schema().with(CONDITION.schema().keys).keys
}

/// Describes a condition's `game` table, whose keys are the game's status fields.
pub(crate) fn status_table(game: &Registry) -> TableSchema {
    let keys = game.statuses().map(|status| {
        let values = match status.values {
            StatusValues::Count => Bounds::schema(),
            StatusValues::Number => Bounds::signed_schema(),
            StatusValues::Flag => Schema::Flag,
            StatusValues::Text => Schema::Text.or(Schema::Flag),
            StatusValues::Words(words) => Schema::Words(words.to_vec()).or(Schema::False),
        };
        KeySchema::new(status.name, values, format!("The trace's `game.{}`", status.name))
    });
    TableSchema { name: "game", keys: keys.collect() }
}
