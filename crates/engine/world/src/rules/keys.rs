//! The keys of a scene's `[[rule]]` tables.

use glam::Vec3;

use super::condition::{condition_keys, status_table};
use crate::scene::keys::{
    Flag, Number, POSITION, Raw, Schema, TableSchema, Text, Time, Unit, Variant, Whole,
};
use crate::scene::{LOUDNESS, SOUND_NAME};
use crate::{Outcome, Registry, key_table};

const MAX_SPAWN_COUNT: u32 = 1000;
const MAX_POINTS: f32 = 1e6;

key_table! {
    /// A `[[rule]]`.
    pub(super) const RULE: RuleKeys = "rule" {
        /// What other rules and scripts call it
        name: String = Text,
        /// Conditions that must all hold
        when: Raw = Raw(|| Schema::list(CLAUSE.schema().with(condition_keys()))),
        /// Rules that must have fired first. Its times count from the last of them
        waits_for: Raw = Raw::NAMES,
        /// It fires each time, and not only once
        repeat: bool = Flag,
        /// What it does, in order
        then: Raw = Raw(|| Schema::list(ACTION.schema().with(LOUDNESS.schema().keys))),
    }

    /// One table of a rule's `when`, apart from its condition.
    pub(super) const CLAUSE: ClauseKeys = "when" {
        /// Not before so many seconds
        after: u64 = Time,
    }

    /// One table of a rule's `then`, apart from a sound's loudness.
    pub(super) const ACTION: ActionKeys = "action" {
        /// Takes entities out of the world
        remove: Raw = Raw::NAMES,
        /// Makes a copy of the entity of this name
        spawn: Raw = Raw::NAMES,
        /// Sets a `patrol` going
        start: Raw = Raw::NAMES,
        /// Stops a `patrol`
        stop: Raw = Raw::NAMES,
        /// Locks a hinge or a slider
        lock: Raw = Raw::NAMES,
        /// Frees a hinge or a slider
        unlock: Raw = Raw::NAMES,
        /// Plays a `clip` of this entity's model
        play: Raw = Raw::NAMES,
        /// Plays a WAV or Ogg file, or a built-in sound
        sound: Raw = SOUND_NAME,
        /// Ends a sound that a rule set looping
        silence: Raw = SOUND_NAME,
        /// Shows words. Beside `end`, they go on the result
        say: String = Text,
        /// Adds to the score
        score: f32 = Number(-MAX_POINTS..=MAX_POINTS),
        /// Ends the run, with a result and a retry
        end: Outcome = Variant,
        /// Acts on all of that name, and not only on the one in the rule's event
        all: bool = Flag,
        /// The entity at which it spawns or sounds
        at: Raw = Raw::NAME,
        /// Where it spawns
        pos: Vec3 = POSITION,
        /// How many it spawns
        count: u32 = Whole(1..=MAX_SPAWN_COUNT),
        /// The name of the clip
        clip: Raw = Raw::NAME,
        /// The clip or the sound goes on
        r#loop: bool = Flag,
        /// How long the words stay
        seconds: f32 = Unit::Seconds,
    }
}

/// Describes a `[[rule]]`, and the `game` table of its conditions.
pub fn tables(game: &Registry) -> [TableSchema; 2] {
    [RULE.schema(), status_table(game)]
}
