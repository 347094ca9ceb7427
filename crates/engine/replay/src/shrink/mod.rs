//! Shrinks a failing script to the few inputs that still make it fail, by delta debugging.
//!
//! A shorter run must fail for the same reason as the original. It counts as doing so if it fails while
//! the same run without inputs passes. If the original also fails without inputs, the shorter run
//! must instead report exactly the same actual value as the original.

mod result;
pub(crate) mod steps;
pub(crate) mod trial;

use onigokko_world::{Sim, TICKS_PER_SECOND};
pub use result::{Progress, ScriptSize, Shrunk};
use trial::Trial;

use crate::expectation::Expectation;
use crate::{Checker, Failure, Script, Subject};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// The ticks that one search may simulate. Counting ticks instead of measuring time gives every
/// machine the same result.
const BUDGET_TICKS: u64 = 600_000;
/// The first search also gets enough ticks to repeat the original run this many times.
const EXTRA_WHOLE_RUNS: u64 = 12;
/// Starting a run costs about as much as simulating this many ticks.
const STARTUP_COST_TICKS: u64 = 20;
/// If more entries than this remain after the first search, a start from a snapshot is tried.
const FEW_ENTRIES: usize = 12;
/// The longest time between such a snapshot and the failure.
const MAX_SNAPSHOT_LEAD_TICKS: u64 = 32 * SECOND;

/// A search for the smallest failing trial from one starting state.
struct Search<'a, 'p> {
    start: &'a Sim,
    expectation: &'a Expectation,
    /// The actual value that a failure must report. It is set if the original fails without inputs too.
    required_actual: Option<&'a str>,
    best: Trial,
    budget_ticks: u64,
    progress: &'a mut (dyn FnMut(u64, usize) -> bool + 'p),
}

/// The result of simulating one trial.
struct TrialResult {
    /// The failure's actual value, or `None` if the trial did not fail.
    actual: Option<String>,
    cost_ticks: u64,
}

/// Reduces a failing script to a shorter one with fewer inputs, which fails in the same way.
/// `failure` is what the run of `script` from `start` gave. An error says why the script cannot be
/// shrunk.
pub fn shrink(
    script: &Script,
    start: &Sim,
    failure: &Failure,
    progress: Progress<'_>,
) -> Result<Shrunk, &'static str> {
    let expectation = match failure.subject {
        Subject::Expectation(index) => Some(&script.expectations[index]),
        Subject::Invariant if script.steps.is_empty() => {
            return Err("a broken invariant can be shrunk only in a script of steps");
        }
        Subject::Condition | Subject::Action | Subject::Invariant => None,
    };
    if expectation.is_some_and(|expectation| expectation.picture.is_some()) {
        return Err("any change to its inputs changes a picture");
    }
    let Some(expectation) = expectation.filter(|_| script.steps.is_empty()) else {
        return steps::shrink(script, start, failure, expectation, progress);
    };
    let registry = &start.scene().registry;

    // A trial is a candidate script. The first is the original, cut off where it failed.
    let original =
        Trial::new(&script.inputs, start.tick()..failure.tick, &expectation.when, registry);
    let original_ticks = original.last_tick - start.tick();
    // `actual` is the value that the failed expectation found, or `None` if it passed.
    let Some(actual) = run_trial(start, &original, expectation).actual else {
        return Err("it does not fail when it is cut off where it failed");
    };
    let actual_without_inputs = run_trial(start, &original.without_inputs(), expectation).actual;
    if actual_without_inputs.as_ref() == Some(&actual) {
        return Err("it fails in just this way with no inputs at all, so no input is the cause");
    }

    let mut search = Search {
        start,
        expectation,
        // If the run fails even with no inputs, failing proves nothing. A shorter run must then
        // report the same actual value as the original.
        required_actual: actual_without_inputs.is_some().then_some(actual.as_str()),
        best: original.clone(),
        budget_ticks: BUDGET_TICKS + EXTRA_WHOLE_RUNS * original_ticks,
        progress,
    };
    search.minimise();

    let (best, snapshot) = match search.retry_from_snapshot(&original) {
        Some((trial, snapshot)) => (trial, Some(snapshot)),
        None => (search.best, None),
    };
    let first_tick = snapshot.as_ref().unwrap_or(start).tick();
    Ok(Shrunk {
        text: best.text(expectation, registry),
        start: snapshot,
        size: ScriptSize { entries: best.entry_count(), ticks: best.last_tick - first_tick },
        original_size: ScriptSize { entries: original.entry_count(), ticks: original_ticks },
    })
}

/// Plays `script` from `start`, and returns copies of the simulation at 0.5, 1, 2, 4… seconds
/// before `last_tick`. The latest copy comes first.
fn snapshots_before(last_tick: u64, start: &Sim, script: &Script) -> Vec<Sim> {
    let mut sim = start.fork();
    let mut snapshots = Vec::new();
    while sim.tick() < last_tick {
        sim.step(&script.inputs.at(sim.tick()));
        let ticks_left = last_tick - sim.tick();
        let half_seconds_left = ticks_left * 2 / SECOND;
        // The time left must be a whole number of half seconds, and that number a power of two.
        let is_snapshot_time =
            ticks_left.is_multiple_of(SECOND / 2) && half_seconds_left.is_power_of_two();
        if is_snapshot_time && ticks_left <= MAX_SNAPSHOT_LEAD_TICKS {
            snapshots.push(sim.fork());
        }
    }
    snapshots.reverse();
    snapshots
}

/// Simulates `trial`, a candidate for the shrunk script, until it ends or `expectation` fails.
/// Returns the value that the failed expectation found, if it failed, and the cost of the run in
/// ticks.
fn run_trial(start: &Sim, trial: &Trial, expectation: &Expectation) -> TrialResult {
    let script = trial.script(expectation);
    let mut sim = start.fork();
    // Cutting the run may have made the expectation invalid. Such a trial does not count as
    // failing.
    let Ok(mut checker) = Checker::new(&script, &sim) else {
        return TrialResult { actual: None, cost_ticks: 0 };
    };

    // Picture expectations are never shrunk, so the callback that compares pictures does nothing.
    checker.observe(&sim, &mut |_, _| Ok(()));
    while sim.tick() < trial.last_tick && checker.failures.is_empty() {
        sim.step(&script.inputs.at(sim.tick()));
        checker.observe(&sim, &mut |_, _| Ok(()));
    }
    TrialResult {
        actual: checker.failures.pop().map(|failure| failure.actual),
        cost_ticks: sim.tick() - start.tick() + STARTUP_COST_TICKS,
    }
}

impl Search<'_, '_> {
    /// Shrinks `self.best`, the smallest failing script so far. It repeats four ways of removing
    /// inputs until none makes the script smaller, and then rounds the script's numbers.
    fn minimise(&mut self) {
        loop {
            let size_before = (self.best.changes.len(), self.best.last_tick);
            self.keep_only_the_end();
            self.drop_keys();
            self.drop_time_spans();
            self.drop_changes();
            if size_before == (self.best.changes.len(), self.best.last_tick) {
                break;
            }
        }

        // Round numbers make a script much easier to read, but only if it is short enough to be
        // read at all. A short script therefore gets extra simulation ticks for the rounding.
        if self.best.changes.len() <= 4 * FEW_ENTRIES {
            self.budget_ticks += BUDGET_TICKS / 4;
        }
        self.round_numbers();
        self.drop_changes();
    }

    /// Searches again, starting from a saved state shortly before the failure instead of from the
    /// start of the run. This is done only if the best trial still has many `[[input]]` entries.
    ///
    /// It uses the latest state of `original` from which the failure still occurs. Returns the new
    /// trial and that state, if the trial has fewer entries than the best one.
    fn retry_from_snapshot(&mut self, original: &Trial) -> Option<(Trial, Sim)> {
        if self.best.entry_count() <= FEW_ENTRIES || !self.report_progress() {
            return None;
        }

        let script = original.script(self.expectation);
        for snapshot in snapshots_before(original.last_tick, self.start, &script) {
            let remainder = original.starting_at(snapshot.tick());
            let mut search = Search {
                start: &snapshot,
                expectation: self.expectation,
                required_actual: self.required_actual,
                best: remainder.clone(),
                budget_ticks: BUDGET_TICKS,
                progress: &mut *self.progress,
            };
            if search.try_trial(remainder) {
                search.minimise();
                let trial = search.best;
                return (trial.entry_count() < self.best.entry_count())
                    .then_some((trial, snapshot));
            }
        }
        None
    }

    /// Reports the size of the best trial, and returns whether the search should continue.
    fn report_progress(&mut self) -> bool {
        (self.progress)(self.best.last_tick - self.start.tick(), self.best.entry_count())
    }

    /// Runs `trial`, which is a smaller version of the failing run. If it still fails because of
    /// its inputs, it becomes `self.best`. Returns whether it did.
    fn try_trial(&mut self, trial: Trial) -> bool {
        let is_empty = trial.last_tick <= self.start.tick();
        if self.budget_ticks == 0 || is_empty || !self.report_progress() {
            return false;
        }
        // The trial must fail with its inputs and pass without them. Otherwise the failure has
        // another cause, such as the run being too short.
        let is_accepted = self.fails(&trial) && !self.fails(&trial.without_inputs());
        if is_accepted {
            self.best = trial;
        }
        is_accepted
    }

    /// Simulates `trial`, a candidate script, and deducts its ticks from the search's budget.
    /// Returns whether the expectation fails.
    ///
    /// If `required_actual` is set, a failure counts only if the value that it found equals that
    /// one.
    fn fails(&mut self, trial: &Trial) -> bool {
        let TrialResult { actual, cost_ticks } = run_trial(self.start, trial, self.expectation);
        self.budget_ticks = self.budget_ticks.saturating_sub(cost_ticks);
        actual.is_some_and(|actual| self.required_actual.is_none_or(|required| required == actual))
    }

    /// Tries cutting the best failing run down to its last 1, 2, 4… seconds, and stops at the first
    /// that still fails. Most of a long run is unrelated to its failure, and short trials are
    /// cheap.
    fn keep_only_the_end(&mut self) {
        let first_tick = self.start.tick();
        let last_tick = self.best.last_tick;
        let mut length = SECOND;
        // Stop once the kept part would be half of the run or more.
        while first_tick + 2 * length < last_tick {
            if self.try_trial(self.best.without_ticks(first_tick..last_tick - length)) {
                break;
            }
            length *= 2;
        }
    }

    /// For each input key in turn, such as `head` or `jump`, tries the run without any change to
    /// that key. Commands and interruptions have no key, so they are all removed in one trial.
    fn drop_keys(&mut self) {
        let mut keys = Vec::from_iter(self.best.changes.iter().map(|change| change.setting.key()));
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            self.try_trial(self.best.filtered(|_, setting| setting.key() != key));
        }
    }

    /// Tries cutting spans of time out of the best failing run: halves, then quarters, and so on.
    /// Each cut is kept if the run still fails.
    fn drop_time_spans(&mut self) {
        let first_tick = self.start.tick();
        let run_length = self.best.last_tick - first_tick;
        // Shorter spans would take many trials and save little.
        let min_length = (run_length / 64).max(SECOND / 10);

        let mut length = run_length / 2;
        while length >= min_length && self.budget_ticks > 0 {
            // Go from last to first, so that cutting a span does not shift the spans still to be
            // tried.
            let mut end = self.best.last_tick;
            while end >= first_tick + length {
                self.try_trial(self.best.without_ticks(end - length..end));
                end -= length;
            }
            length /= 2;
        }
    }

    /// Tries removing blocks of consecutive input changes from the best failing run, and keeps each
    /// removal after which the run still fails. The block size halves in each round, down to a
    /// single change.
    fn drop_changes(&mut self) {
        let mut length = self.best.changes.len().next_power_of_two() / 2;
        while length > 0 {
            // Go from last to first, so that removing a block does not shift the blocks still to be
            // tried.
            for first in (0..self.best.changes.len()).step_by(length).rev() {
                if self.budget_ticks == 0 {
                    return;
                }
                let block = first..first + length;
                self.try_trial(self.best.filtered(|index, _| !block.contains(&index)));
            }
            length /= 2;
        }
    }

    /// Rounds the numbers in each input change of the best failing run, such as a hand's position.
    /// Each change gets the roundest version with which the run still fails.
    fn round_numbers(&mut self) {
        for index in 0..self.best.changes.len() {
            if self.budget_ticks == 0 {
                return;
            }
            for setting in self.best.changes[index].setting.simplifications() {
                let mut trial = self.best.clone();
                trial.changes[index].setting = setting;
                if self.try_trial(trial) {
                    break;
                }
            }
        }
    }
}
