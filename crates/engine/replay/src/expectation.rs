//! Reads a script's `[[expect]]` tables, and the conditions of its steps.

use onigokko_document::{Fault, Value, same_word};
use onigokko_world::rules::condition::{Condition, When};
use onigokko_world::scene::keys::Text;
use onigokko_world::{Registry, key_table};

key_table! {
    /// An `[[expect]]`, apart from its condition.
    pub const EXPECT: ExpectKeys = "expect" {
        /// A PNG file that the player's view must match
        picture: String = Text,
    }
}

/// One `[[expect]]`.
#[derive(Debug, Clone)]
pub struct Expectation {
    /// The line of the script on which the table starts.
    pub line: usize,
    pub when: When,
    pub condition: Condition,
    pub picture: Option<Picture>,
    /// The table's keys and values as TOML, except for the keys that give its time.
    pub untimed_toml: String,
    /// Set if an earlier release generated the expectation, so it is accepted even if it cannot fail.
    pub may_be_vacuous: bool,
}

/// A reference image that the rendered view must match.
#[derive(Debug, Clone)]
pub struct Picture {
    pub file: String,
    /// The fraction of pixels that may visibly differ, if the script gives one.
    pub tolerance: Option<f32>,
}

/// Reads and validates the `[[expect]]` that starts on `line`. `run_ticks` is the tick at which the
/// run ends, if the script gives one.
pub fn read(
    value: Value<'_>,
    line: usize,
    run_ticks: Option<u64>,
    registry: &Registry,
) -> Result<Expectation, Fault> {
    // Keep the table's text without its time, so that the script shrinker can write the same
    // expectation for another time.
    let is_time_key = |key: &str| When::KEYS.iter().any(|time_key| same_word(key, time_key));
    let untimed_toml = value.inline_entries(|key| !is_time_key(key));
    let expectation = value.table(|table| {
        let when = When::read(table)?;
        let condition = Condition::read(table, registry)?;
        // For a picture, `within` is the fraction of pixels that may differ.
        let tolerance = table.optional("within", |within| within.number(0.0..=f32::MAX))?;
        let file = EXPECT.picture.read(table)?;
        let picture = file.map(|file| Picture { file, tolerance });
        Ok(Expectation { line, when, condition, picture, untimed_toml, may_be_vacuous: false })
    })?;

    let Expectation { when, condition, picture, .. } = &expectation;
    let fault = |message: &str, help: &str| Err(value.fault(message).help(help));
    if condition.is_empty() && picture.is_none() {
        fault(
            "this expectation checks nothing",
            "add `pos`, `yaw`, `distance`, `inside`, `state`, `count`, `event`, `game`, `picture` or a component",
        )
    } else if condition.has_unused_entity() {
        fault("`entity` does nothing here", "remove it, or add a check of it")
    } else if picture.is_some() && !matches!(when, When::At(_) | When::End) {
        fault("a picture is of one moment", "use `at`")
    } else if run_ticks.is_some_and(|last| *when.ticks(0..=last).end() > last) {
        fault("this is after the end of the run", "raise `seconds`")
    } else {
        Ok(expectation)
    }
}
