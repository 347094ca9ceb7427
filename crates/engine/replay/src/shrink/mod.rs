//! Cuts a failing script down to the few inputs that still fail it, by delta debugging.
//!
//! A shorter run must fail for the same reason. So it must fail while the same run with no inputs
//! passes; or, where that fails too, it must find the very same value.

mod trial;

use onigokko_world::{Sim, TICKS_PER_SECOND};
use trial::Trial;

use crate::script::{Expectation, Setting};
use crate::{Checker, Failure, Script};

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// Ticks that each search may simulate, beyond so many whole runs. A count, and not a time, gives
/// every machine the same result.
const BUDGET: u64 = 600_000;
const WHOLE_RUNS: u64 = 12;
/// With more entries than this left, a start from a snapshot is tried.
const FEW: usize = 12;
const LONGEST_LEAD_IN: u64 = 32 * SECOND;

/// A script that fails as the original did.
pub struct Shrunk {
    /// All its keys but those of what it starts from.
    pub text: String,
    /// The moment that it starts from, if that is not the original's start.
    pub start: Option<Sim>,
    /// How many entries its `input` has, and how many the original's needed.
    pub entries: [usize; 2],
    /// How many ticks it runs, and how many the original ran until it failed.
    pub ticks: [u64; 2],
}

/// Hears of the ticks and the entries that are left after each try, and gives false to stop there.
pub type Progress<'a> = &'a mut dyn FnMut(u64, usize) -> bool;

struct Search<'a, 'p> {
    start: &'a Sim,
    expectation: &'a Expectation,
    /// What must be found, for an expectation that fails with no inputs too.
    actual: Option<&'a str>,
    best: Trial,
    budget: u64,
    progress: &'a mut (dyn FnMut(u64, usize) -> bool + 'p),
}

/// `failure` is one that the run of `script` from `start` has given. An error says why it cannot be shrunk.
pub fn shrink(
    script: &Script,
    start: &Sim,
    failure: &Failure,
    progress: Progress<'_>,
) -> Result<Shrunk, &'static str> {
    let (expectation, registry) = (&script.expectations[failure.index], &start.scene().registry);
    if expectation.picture.is_some() {
        return Err("any change to its inputs changes a picture");
    }
    let whole = Trial::new(&script.inputs, start.tick()..failure.tick, &expectation.when, registry);
    let (found, _) = run(start, &whole, expectation);
    let found = found.ok_or("it does not fail when it is cut off where it failed")?;
    let (idle, _) = run(start, &whole.keeping(|_, _| false), expectation);
    let before = (whole.entries(), whole.last - start.tick());
    let shrunk = |best: &Trial, first: u64, start| Shrunk {
        text: best.text(expectation, registry),
        start,
        entries: [best.entries(), before.0],
        ticks: [best.last - first, before.1],
    };
    if idle.as_ref().is_some_and(|it| *it == found) {
        return Err("it fails in just this way with no inputs at all, so no input is the cause");
    }

    let (actual, budget) = (idle.is_some().then_some(&*found), BUDGET + WHOLE_RUNS * before.1);
    let mut search = Search { start, expectation, actual, best: whole.clone(), budget, progress };
    search.run();
    let best = search.best;
    if best.entries() > FEW && progress(best.last - start.tick(), best.entries()) {
        for later in lead_ins(start, &whole.script(expectation), whole.last) {
            let from_there = whole.from(later.tick());
            let mut search = Search {
                start: &later,
                expectation,
                actual,
                best: from_there.clone(),
                budget: BUDGET,
                progress,
            };
            if search.offer(from_there) {
                search.run();
                let (short, first) = (search.best, later.tick());
                if short.entries() < best.entries() {
                    return Ok(shrunk(&short, first, Some(later)));
                }
                break;
            }
        }
    }
    Ok(shrunk(&best, start.tick(), None))
}

/// The run at a half, 1, 2, 4… seconds before its `last` tick, in that order.
fn lead_ins(start: &Sim, script: &Script, last: u64) -> Vec<Sim> {
    let is_one = |ticks: u64| {
        ticks <= LONGEST_LEAD_IN
            && ticks.is_multiple_of(SECOND / 2)
            && (ticks * 2 / SECOND).is_power_of_two()
    };
    let (mut sim, mut moments) = (start.fork(), Vec::new());
    while sim.tick() < last {
        sim.step(&script.inputs.at(sim.tick()));
        moments.extend(is_one(last - sim.tick()).then(|| sim.fork()));
    }
    moments.reverse();
    moments
}

/// What was found if it fails, and the ticks that it took.
fn run(start: &Sim, trial: &Trial, expectation: &Expectation) -> (Option<String>, u64) {
    let (script, mut sim) = (trial.script(expectation), start.fork());
    let Ok(mut checker) = Checker::new(&script, &sim) else { return (None, 0) };
    checker.observe(&sim, &mut |_, _| Ok(()));
    while sim.tick() < trial.last && checker.failures.is_empty() {
        sim.step(&script.inputs.at(sim.tick()));
        checker.observe(&sim, &mut |_, _| Ok(()));
    }
    // Starting takes about as long as this.
    (checker.failures.pop().map(|it| it.actual), sim.tick() - start.tick() + 20)
}

impl Search<'_, '_> {
    fn run(&mut self) {
        loop {
            let before = (self.best.changes.len(), self.best.last);
            self.keep_only_the_end();
            self.drop_keys();
            self.cut_time();
            self.drop_changes();
            if before == (self.best.changes.len(), self.best.last) {
                break;
            }
        }
        // Plain numbers are worth a little more.
        self.budget += if self.best.changes.len() <= 4 * FEW { BUDGET / 4 } else { 0 };
        self.round();
        self.drop_changes();
    }

    /// Takes `trial` as the best if it fails for the same reason.
    fn offer(&mut self, trial: Trial) -> bool {
        let first = self.start.tick();
        if self.budget == 0
            || trial.last <= first
            || !(self.progress)(self.best.last - first, self.best.entries())
        {
            return false;
        }
        let mut fails = |trial: &Trial| {
            let (found, ticks) = run(self.start, trial, self.expectation);
            self.budget = self.budget.saturating_sub(ticks);
            found.is_some_and(|found| self.actual.is_none_or(|actual| actual == found))
        };
        let is_better = fails(&trial) && !fails(&trial.keeping(|_, _| false));
        if is_better {
            self.best = trial;
        }
        is_better
    }

    /// Most of a long run has nothing to do with its failure, and short tries cost little.
    fn keep_only_the_end(&mut self) {
        let (first, last) = (self.start.tick(), self.best.last);
        let mut lengths = (0..).map(|it| SECOND << it).take_while(|it| first + 2 * it < last);
        lengths.any(|length| self.offer(self.best.without(first..last - length)));
    }

    fn drop_keys(&mut self) {
        let mut keys = Vec::from_iter(self.best.changes.iter().map(|it| it.1.key()));
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().for_each(|key| _ = self.offer(self.best.keeping(|_, it| it.key() != key)));
    }

    fn cut_time(&mut self) {
        let first = self.start.tick();
        // Finer cuts would cost many tries, and save little.
        let finest = ((self.best.last - first) / 64).max(SECOND / 10);
        let mut length = (self.best.last - first) / 2;
        while length >= finest && self.budget > 0 {
            let mut end = self.best.last;
            while end >= first + length {
                self.offer(self.best.without(end - length..end));
                end -= length;
            }
            length /= 2;
        }
    }

    fn drop_changes(&mut self) {
        let mut length = self.best.changes.len().next_power_of_two() / 2;
        while length > 0 && self.budget > 0 {
            for first in (0..self.best.changes.len()).step_by(length).rev() {
                if self.budget > 0 {
                    self.offer(
                        self.best.keeping(|index, _| !(first..first + length).contains(&index)),
                    );
                }
            }
            length /= 2;
        }
    }

    fn round(&mut self) {
        for index in 0..self.best.changes.len() {
            let simpler: Vec<Setting> =
                if self.budget > 0 { self.best.changes[index].1.simpler() } else { break };
            simpler.into_iter().any(|setting| {
                let mut trial = self.best.clone();
                trial.changes[index].1 = setting;
                self.offer(trial)
            });
        }
    }
}
