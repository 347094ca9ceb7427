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
        /// At this time, in seconds
        at: u64 = Time,
        /// At some tick of this span
        between: Raw = Raw(span),
        /// At every tick of this span, or of the run
        throughout: Raw = Raw(|| span().or(Schema::Flag)),
    }

    /// The keys that say what must hold. An event's fields and a component's name are keys too.
    pub(super) const CONDITION: ConditionKeys = "condition" {
        /// A name, a kind or `head`. Every match must pass
        entity: Raw = Raw::NAME,
        /// How far off a position, an angle or a field may be
        within: f32 = Number(0.0..=FARTHEST),
        /// Its position
        pos: Vec3 = POSITION,
        /// Its heading, in degrees
        yaw: f32 = ANGLE,
        /// Its tilt, in degrees
        pitch: f32 = ANGLE,
        /// Its tilt, in degrees
        roll: f32 = ANGLE,
        /// Its whole rotation
        quat: Quat = Rotation,
        /// Of its body
        mass: Raw = BOUNDS,
        /// Of its body
        friction: Raw = BOUNDS,
        /// Of its body
        bounce: Raw = BOUNDS,
        /// Metres along the floor to the nearest `to`
        distance: Raw = BOUNDS,
        /// What the distance is to; `head` by default
        to: Raw = Raw::NAME,
        /// A zone that it is in
        inside: Raw = Raw::NAME,
        /// What it is doing
        state: Raw = Raw(|| Schema::Named("state")),
        /// How many entities, or how many events
        count: Raw = BOUNDS,
        /// Events of this type: `count` of them, or at least one
        event: Raw = Raw(|| Schema::Named("event")),
        /// Fields of the trace's `game`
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
