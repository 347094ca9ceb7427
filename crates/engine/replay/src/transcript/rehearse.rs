//! Runs a generated test, and mends it until it passes.

use onigokko_world::Sim;

use super::draft::{Entry, Role};
use crate::checker::first_failure;
use crate::{Failure, Script, Subject};

/// The ticks that the rehearsals may simulate in all. Counting ticks instead of measuring time gives
/// every machine the same result.
const BUDGET_TICKS: u64 = 600_000;

/// A test that was made from a run.
pub struct GeneratedTest {
    /// The script.
    pub text: String,
    /// The steps and expectations of the run that the test leaves out, because they failed.
    pub omitted: Vec<String>,
    /// How the test fails, if no test was found that passes.
    pub failure: Option<Failure>,
    /// Whether the test has neither a step nor an expectation.
    pub is_empty: bool,
}

/// A test's text, with the line on which each of its entries starts.
struct Rendering {
    text: String,
    /// The line of each entry, or `None` for one that is left out.
    lines: Vec<Option<usize>>,
}

fn render(entries: &[Entry], heading: &str) -> Rendering {
    let mut text = heading.to_owned();
    let mut lines = vec![None; entries.len()];
    for (key, is_final) in [("step", false), ("expect", true)] {
        let is_listed = |(_, entry): &(usize, &Entry)| {
            (entry.role == Role::Final) == is_final && !entry.text.is_empty()
        };
        let listed = Vec::from_iter(entries.iter().enumerate().filter(is_listed));
        if listed.is_empty() {
            continue;
        }
        text += &format!("{key} = [\n");
        let mut line = text.lines().count() + 1;
        for (index, entry) in listed {
            lines[index] = Some(line);
            line += entry.text.lines().count();
            text += &format!("    {{ {} }},\n", entry.text);
        }
        text += "]\n";
    }
    Rendering { text, lines }
}

/// Runs the test in `text`. Returns its first failure, if it has one, and the ticks that it took.
fn run(text: &str, start: &Sim, keep_going: &mut dyn FnMut() -> bool) -> (Option<Failure>, u64) {
    let invalid = |line, cause| Failure {
        subject: Subject::Condition,
        line,
        tick: start.tick(),
        expected: "a valid test".into(),
        actual: cause,
    };
    let no_other_scene = &mut |_: &_| Err("a generated test has one scene".into());
    let mut script = match Script::parse_with(
        "the test",
        text.as_bytes(),
        no_other_scene,
        &start.scene().registry,
    ) {
        Ok(script) => script,
        Err(error) => return (Some(invalid(error.line().unwrap_or(1), error.to_string())), 0),
    };
    script.begin_with(start, script.difficulty, script.stage);
    script.perform_steps(start, keep_going);

    let ticks = script.last_tick(start.tick()) - start.tick();
    let failure = first_failure(&script, start)
        .unwrap_or_else(|error| Some(invalid(error.line, error.cause)));
    (failure, ticks)
}

/// Tries the other forms of each entry that fails, until the test passes or nothing is left to try.
pub fn mend(
    mut entries: Vec<Entry>,
    heading: &str,
    start: &Sim,
    keep_going: &mut dyn FnMut() -> bool,
) -> GeneratedTest {
    // The first form of each entry that has been changed because it failed.
    let mut first_forms: Vec<Option<String>> = vec![None; entries.len()];
    // The furthest that a test has got without leaving out anything that its failure could be due to.
    let mut best_failure: Option<GeneratedTest> = None;
    let mut has_omitted_an_action = false;
    let mut budget_ticks = BUDGET_TICKS;
    let mut furthest = 0;

    loop {
        let Rendering { text, lines } = render(&entries, heading);
        let (failure, ticks) = run(&text, start, keep_going);
        let omitted = entries.iter().zip(&first_forms).filter(|(entry, _)| entry.text.is_empty());
        let omitted =
            omitted.filter_map(|(_, first)| Some(format!("{{ {} }}", first.as_ref()?))).collect();
        let test =
            GeneratedTest { text, omitted, failure, is_empty: lines.iter().all(Option::is_none) };
        let Some(failed_line) = test.failure.as_ref().map(|failure| failure.line) else {
            return test;
        };

        let culprit = lines.iter().rposition(|line| line.is_some_and(|line| line <= failed_line));
        let progress = culprit.map_or(0, |index| entries[index].tick + 1);
        if best_failure.is_none() || (progress > furthest && !has_omitted_an_action) {
            furthest = progress;
            best_failure = Some(test);
        }

        budget_ticks = budget_ticks.saturating_sub(ticks.max(1));
        let can_go_on = budget_ticks > 0 && keep_going();
        let is_mended =
            can_go_on && culprit.is_some_and(|index| change(&mut entries, &mut first_forms, index));
        if !is_mended {
            return best_failure.expect("the first failure is always kept");
        }
        has_omitted_an_action =
            entries.iter().any(|entry| entry.role.acts() && entry.text.is_empty());
    }
}

/// Changes the test so that the entry at `index`, which has failed, may pass. Returns `false` if there
/// is nothing left to try.
fn change(entries: &mut Vec<Entry>, first_forms: &mut Vec<Option<String>>, index: usize) -> bool {
    // A guard that fails has come after the deed that really causes its outcome.
    if entries[index].role == Role::Guard
        && let Some(earlier) = entries[..index].iter().rposition(|entry| entry.role.acts())
    {
        entries[earlier..=index].rotate_right(1);
        first_forms[earlier..=index].rotate_right(1);
        return true;
    }

    let previous_action = entries[..index].iter_mut().rfind(|entry| entry.role.acts());
    if let Some(previous) = previous_action
        && !previous.variations.is_empty()
    {
        previous.text = previous.variations.remove(0);
        return true;
    }

    let entry = &mut entries[index];
    if !entry.fallbacks.is_empty() {
        let first_form = std::mem::replace(&mut entry.text, entry.fallbacks.remove(0));
        first_forms[index].get_or_insert(first_form);
        return true;
    }
    if entry.is_optional {
        first_forms[index].get_or_insert(std::mem::take(&mut entry.text));
        entry.text.clear();
        return true;
    }

    // The entry is needed, so something before it must be missing. Try the latest preparation first.
    let Some(place) = entries[..=index].iter().rposition(|entry| !entry.preparations.is_empty())
    else {
        return false;
    };
    let preparation = entries[place].preparations.remove(0);
    // A wait that had only lacked its preparation does not need a longer timeout.
    if let Some(first_form) = first_forms[index].take() {
        let last_form = std::mem::replace(&mut entries[index].text, first_form);
        entries[index].fallbacks.push(last_form);
    }
    entries.insert(place, Entry::optional(entries[place].tick, Role::Act, preparation));
    first_forms.insert(place, None);
    true
}
