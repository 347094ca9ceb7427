//! Keeps scripts that were written for earlier releases valid.

use onigokko_document::{Fault, Table, Value};
use onigokko_world::ControlScheme;

use crate::expectation::Expectation;

/// Every test that release 2822715 generated counts each of these events, whatever its scene contains.
const ALWAYS_COUNTED: [&str; 4] = ["contact", "fired", "sounded", "spawned"];

/// Stops the checker from refusing the tests that release 2822715 generated from recordings.
///
/// Those tests expect zero `contact` events even if nothing in their scene reports contacts. Such
/// an expectation cannot fail, and is normally refused, so this marks it as exempt. A script is
/// taken to be one of those tests if it counts every event in [`ALWAYS_COUNTED`].
pub(super) fn allow_generated_contact_counts(expectations: &mut [Expectation]) {
    let is_counted = |name| expectations.iter().any(|expectation| counts_every(expectation, name));
    let is_generated = ALWAYS_COUNTED.into_iter().all(is_counted);
    if is_generated {
        for expectation in expectations {
            expectation.may_be_vacuous = counts_every(expectation, "contact");
        }
    }
}

/// Whether `expectation` counts every event that has this name, with no further filter.
fn counts_every(expectation: &Expectation, event_name: &str) -> bool {
    expectation.condition.events.as_ref().is_some_and(|events| {
        let filter = &events.filter;
        filter.name == event_name && filter.parties.is_empty() && filter.fields.is_empty()
    })
}

/// The select buttons, as an `[[input]]` table for release 2822715 sets them.
pub(super) struct FixedButtons {
    pub select: Option<bool>,
    pub off_hand_select: Option<bool>,
}

/// Reads the input keys that every game had in release 2822715, so that old scripts stay valid.
///
/// The key `throw` sets the main hand's select button, and `attack` sets the off hand's. The keys
/// `recall` and `drive` are validated and then ignored, because the engine itself did nothing with
/// them.
///
/// If the game has a control of its own under one of these four keys, that key is skipped here, and
/// is read with the game's controls.
pub(super) fn read_fixed_buttons(
    table: &mut Table<'_>,
    controls: &ControlScheme,
) -> Result<FixedButtons, Fault> {
    // Returns the value of an old key, unless the game now uses that key for a control.
    let mut take = |key: &'static str| {
        let is_registered = || {
            key == controls.select_key
                || controls.stick.is_some_and(|stick| stick.name == key)
                || controls.all_actions().any(|options| options.action.name == key)
        };
        // `peek` has no side effect. `get` registers the key as valid, even if it is absent, and
        // error messages would then suggest this old key as a fix for typos.
        if table.peek(key).is_none() || is_registered() { None } else { table.get(key) }
    };
    take("recall").map(Value::flag).transpose()?;
    take("drive").map(|value| value.vec2(-1.0..=1.0)).transpose()?;
    Ok(FixedButtons {
        select: take("throw").map(Value::flag).transpose()?,
        off_hand_select: take("attack").map(Value::flag).transpose()?,
    })
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Registry, Sandbox};

    use crate::Script;

    fn parse(text: &str) -> Result<Script, onigokko_document::Error> {
        let game = Registry::of::<Sandbox>();
        Script::parse_with("a.toml", text.as_bytes(), &mut |_| Err("no scenes".into()), &game)
    }

    #[test]
    fn any_game_reads_the_fixed_buttons_but_does_not_suggest_them() {
        let old = parse("input = [{ throw = true, attack = true, recall = true, drive = [0, 1] }]");
        let new = parse("input = [{ select = true, other_select = true }]");
        assert_eq!(old.unwrap().inputs.at(0), new.unwrap().inputs.at(0));

        let error = parse("input = [{ trow = true }]").unwrap_err().to_string();
        assert!(!error.contains("throw"), "{error}");
    }
}
