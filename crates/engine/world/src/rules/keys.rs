//! The keys of a scene's `[[rule]]` tables.

use glam::Vec3;

use super::condition::{condition_keys, status_table};
use crate::scene::keys::{
    Flag, Number, Numbers, POSITION, Raw, Schema, TableSchema, Text, Time, Unit, Variant, Whole,
};
use crate::scene::{LOUDNESS, SOUND_NAME};
use crate::{Outcome, Registry, key_table};

const MAX_SPAWN_COUNT: u32 = 1000;
/// In m/s along each axis.
const FASTEST_SPAWN: f32 = 200.0;
const MAX_POINTS: f32 = 1e6;

key_table! {
    /// A `[[rule]]`.
    pub(super) const RULE: RuleKeys = "rule" {
        /// The name by which other rules and scripts refer to this rule
        name: String = Text,
        /// The conditions that must all hold for the rule to fire
        when: Raw = Raw(|| Schema::list(CLAUSE.schema().with(condition_keys()))),
        /// The names of rules that must all have fired first. This rule's times count from when the
        /// last of them fired
        waits_for: Raw = Raw::NAMES,
        /// Whether the rule fires each time that its conditions are met, instead of only once
        repeat: bool = Flag,
        /// The rule fires on a timer with this period in seconds, for as long as its conditions hold
        every: u64 = Time,
        /// The rule stops once a rule with one of these names has fired
        until: Raw = Raw::NAMES,
        /// The actions that the rule runs, in order
        then: Raw = Raw(|| Schema::list(ACTION.schema().with(LOUDNESS.schema().keys))),
    }

    /// One table of a rule's `when`, apart from its condition.
    pub(super) const CLAUSE: ClauseKeys = "when" {
        /// The condition is not met until this many seconds after the rule became active
        after: u64 = Time,
    }

    /// One table of a rule's `then`, apart from a sound's loudness.
    pub(super) const ACTION: ActionKeys = "action" {
        /// Removes the named entities from the world
        remove: Raw = Raw::NAMES,
        /// Spawns a copy of the named entity
        spawn: Raw = Raw::NAMES,
        /// Starts the `patrol` of the named entities
        start: Raw = Raw::NAMES,
        /// Stops the `patrol` of the named entities
        stop: Raw = Raw::NAMES,
        /// Locks the hinge or the slider of the named entities
        lock: Raw = Raw::NAMES,
        /// Unlocks the hinge or the slider of the named entities
        unlock: Raw = Raw::NAMES,
        /// Plays an animation on the named entity's model. `clip` says which animation
        play: Raw = Raw::NAMES,
        /// Plays a WAV or Ogg file, or a built-in sound
        sound: Raw = SOUND_NAME,
        /// Stops a sound that a rule has set looping
        silence: Raw = SOUND_NAME,
        /// Shows this text as a caption. In the same action as `end`, the text goes on the result
        /// screen instead
        say: String = Text,
        /// Replaces the text of the entity that `on` names. `{score}` and `{time}` are kept up to date
        write: String = Text,
        /// Adds this many points to the score
        score: f32 = Number(-MAX_POINTS..=MAX_POINTS),
        /// Ends the run with this outcome, shows the result and offers a retry
        end: Outcome = Variant,
        /// Whether the action applies to every entity of the given name, instead of only the one in
        /// the event that fired the rule
        all: bool = Flag,
        /// The name of the entity at whose position `spawn` or `sound` takes place
        at: Raw = Raw::NAME,
        /// The position at which `spawn` puts the new entity, in metres
        pos: Vec3 = POSITION,
        /// The velocity that `spawn` gives the new entity, in m/s, in the frame of its `at`
        velocity: Vec3 = Numbers(-FASTEST_SPAWN..=FASTEST_SPAWN),
        /// The name of the entity whose text `write` replaces
        on: Raw = Raw::NAME,
        /// The heading of the result screen, for `end`
        title: String = Text,
        /// The number of copies that `spawn` makes
        count: u32 = Whole(1..=MAX_SPAWN_COUNT),
        /// The name of the animation clip that `play` plays
        clip: Raw = Raw::NAME,
        /// Whether the clip or the sound repeats
        r#loop: bool = Flag,
        /// The number of seconds for which the caption of `say` is shown, or the copies of `spawn` last
        seconds: f32 = Unit::Seconds,
    }
}

/// Describes a `[[rule]]`, and the `game` table of its conditions.
pub fn tables(game: &Registry) -> [TableSchema; 2] {
    [RULE.schema(), status_table(game)]
}
