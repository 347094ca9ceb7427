//! Shrinks a failing script of steps, by removing the steps that its failure does not need.

use onigokko_world::rules::condition::When;
use onigokko_world::{Sim, seconds_at};

use super::result::{Progress, ScriptSize, Shrunk};
use super::trial::{Trial, expect_list};
use crate::checker::first_failure;
use crate::expectation::Expectation;
use crate::failure::differ_only_in_digits;
use crate::steps::Step;
use crate::{Failure, Script, Subject};

/// The ticks that one search may simulate. Counting ticks instead of measuring time gives every
/// machine the same result.
const BUDGET_TICKS: u64 = 2_000_000;

/// Runs scripts that have some of the original's steps.
struct Trials<'a> {
    /// The original script, with no steps but the one that failed, and no other expectation.
    base: Script,
    start: &'a Sim,
    failure: &'a Failure,
    /// Whether a failure counts only if it found just what the original did.
    needs_same_actual: bool,
    budget_ticks: u64,
}

impl Trials<'_> {
    /// Performs `steps` before the failing step or expectation. Returns the failure and the length
    /// of the run, if that same step or expectation fails.
    fn run(&mut self, steps: &[Step]) -> Option<(Failure, u64)> {
        let mut script = self.base.clone();
        script.steps.splice(..0, steps.iter().cloned());
        script.perform_steps(self.start, &mut || true);
        let ticks = script.last_tick(self.start.tick()) - self.start.tick();
        self.budget_ticks = self.budget_ticks.saturating_sub(ticks);

        let failure = first_failure(&script, self.start).ok()??;
        let is_last_step = script.step_spans.len() == script.steps.len();
        let is_same_subject = match self.failure.subject {
            Subject::Expectation(_) => script.step_failure.is_none(),
            Subject::Invariant => failure.subject == Subject::Invariant,
            subject => subject == failure.subject && is_last_step,
        };
        let is_same_cause = !self.needs_same_actual || has_same_cause(&failure, self.failure);
        (is_same_subject && is_same_cause).then_some((failure, ticks))
    }
}

/// Whether two failures of one step or expectation found the same thing. A step's cause may differ
/// in its numbers, because a shorter run puts the player and the joints in slightly other places.
fn has_same_cause(a: &Failure, b: &Failure) -> bool {
    let may_vary = matches!(a.subject, Subject::Action | Subject::Invariant);
    if may_vary { differ_only_in_digits(&a.actual, &b.actual) } else { a.actual == b.actual }
}

/// Finds the fewest of the steps of `script` that still give `failure`. `expectation` is the
/// `[[expect]]` that failed, or `None` if a step did.
pub fn shrink(
    script: &Script,
    start: &Sim,
    failure: &Failure,
    expectation: Option<&Expectation>,
    progress: Progress<'_>,
) -> Result<Shrunk, &'static str> {
    let mut steps = script.steps[..script.step_spans.len()].to_vec();
    let failed_step = script.step_failure.as_ref().and_then(|_| steps.pop());
    let base = Script {
        inputs: script.inputs.only_commands(),
        steps: Vec::from_iter(failed_step.filter(|_| failure.subject.is_a_step())),
        invariants_line: script.invariants_line.filter(|_| failure.subject == Subject::Invariant),
        expectations: Vec::from_iter(expectation.cloned()),
        end_tick: script.stated_end_tick,
        ..Script::default()
    };
    let mut trials =
        Trials { base, start, failure, needs_same_actual: false, budget_ticks: BUDGET_TICKS };

    // As with inputs, a failure that needs no step at all proves nothing unless it is the same one.
    let without_steps = trials.run(&[]).map(|(failure, _)| failure);
    let is_an_action = failure.subject == Subject::Action;
    if without_steps.as_ref().is_some_and(|other| has_same_cause(other, failure)) {
        return Err("it fails in just this way with no steps before it, so no step is the cause");
    }
    trials.needs_same_actual =
        is_an_action || failure.subject == Subject::Invariant || without_steps.is_some();

    let original_ticks = script.last_tick(start.tick()) - start.tick();
    let mut ticks = original_ticks;
    remove_steps(&mut steps, |remaining, count| {
        let may_go_on = trials.budget_ticks > 0 && progress(ticks, count);
        let result = may_go_on.then(|| trials.run(remaining))?;
        ticks = result.as_ref().map_or(ticks, |&(_, shorter)| shorter);
        Some(result.is_some())
    });
    steps.extend(trials.base.steps.iter().cloned());
    Ok(Shrunk {
        text: text(&trials.base, &steps, start, expectation),
        start: None,
        size: ScriptSize { entries: steps.len(), ticks },
        original_size: ScriptSize { entries: script.steps.len(), ticks: original_ticks },
    })
}

/// Removes every run of consecutive steps without which the failure stays.
///
/// `still_fails` is given the steps that would remain, and the number that there are so far. It returns
/// `None` to end the search.
pub fn remove_steps<T: Clone>(
    steps: &mut Vec<T>,
    mut still_fails: impl FnMut(&[T], usize) -> Option<bool>,
) {
    // Steps come in pairs such as `grab` and `place`, which can only be removed together. So each
    // length of run is tried at every position.
    let mut length = steps.len();
    while length > 0 {
        let count_before = steps.len();
        let mut end = steps.len();
        while end >= length {
            let remaining = [&steps[..end - length], &steps[end..]].concat();
            let Some(can_remove) = still_fails(&remaining, steps.len()) else { return };
            if can_remove {
                *steps = remaining;
                end -= length;
            } else {
                end -= if length > 2 { length / 2 } else { 1 };
            }
        }
        let can_repeat = length == 1 && steps.len() < count_before;
        length = if can_repeat {
            2.min(steps.len())
        } else if length == 3 {
            2
        } else {
            length / 2
        };
    }
}

/// Formats the shrunk script, without the keys that give its scene and starting state.
fn text(base: &Script, steps: &[Step], start: &Sim, expectation: Option<&Expectation>) -> String {
    let mut text = base
        .end_tick
        .map(|tick| format!("seconds = {:.3}\n", seconds_at(tick)))
        .unwrap_or_default();

    text.extend(base.invariants_line.map(|_| "invariants = true\n"));

    let registry = &start.scene().registry;
    let with_commands = start.tick()..base.inputs.last_change().map_or(0, |tick| tick + 1);
    text += &Trial::new(&base.inputs, with_commands, &When::End, registry).input_list(registry);

    let lines = String::from_iter(steps.iter().map(|step| format!("    {},\n", step.text)));
    text += &format!("step = [\n{lines}]\n");
    text.extend(expectation.map(|expectation| expect_list(expectation, &expectation.when)));
    text
}
