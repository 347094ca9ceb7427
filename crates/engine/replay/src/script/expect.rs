//! What a script expects of its run.

use onigokko_document::{Fault, Value, same_word};
use onigokko_world::Registry;
use onigokko_world::condition::{Condition, When};

/// One `[[expect]]`.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub line: usize,
    pub when: When,
    pub condition: Condition,
    /// A file, and the share of pixels that may plainly differ if the script says.
    pub picture: Option<(String, Option<f32>)>,
    /// All its keys but its time, as TOML.
    pub written: String,
    /// An earlier release generated it, so it is not refused for being unable to fail.
    pub may_be_vacuous: bool,
}

pub(super) fn read(
    value: Value<'_>,
    line: usize,
    run_ticks: Option<u64>,
    registry: &Registry,
) -> Result<Expectation, Fault> {
    let written = value.pairs(|key| !When::KEYS.iter().any(|it| same_word(key, it)));
    let it = value.table(|table| {
        let (when, condition) = (When::read(table)?, Condition::read(table, registry)?);
        let within = table.optional("within", |it| it.number(0.0..=f32::MAX))?;
        let picture = table.optional("picture", Value::text)?.map(|file| (file.to_owned(), within));
        Ok(Expectation { line, when, condition, picture, written, may_be_vacuous: false })
    })?;
    let fault = |message: &str, help: &str| Err(value.fault(message).help(help));
    if it.condition.is_empty() && it.picture.is_none() {
        fault(
            "this expectation checks nothing",
            "add `pos`, `yaw`, `distance`, `inside`, `state`, `count`, `event`, `game`, `picture` or a component",
        )
    } else if it.condition.has_an_idle_entity() {
        fault("`entity` does nothing here", "remove it, or add a check of it")
    } else if it.picture.is_some() && !matches!(it.when, When::At(_) | When::End) {
        fault("a picture is of one moment", "use `at`")
    } else if run_ticks.is_some_and(|last| *it.when.ticks(0..=last).end() > last) {
        fault("this is after the end of the run", "raise `seconds`")
    } else {
        Ok(it)
    }
}
