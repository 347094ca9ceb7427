//! Plays a scene in many ways, to find one that breaks an invariant or an expectation.
//!
//! The `Archive` keeps a snapshot of each state that was new in some way. In each round it chooses a
//! batch of `Move`s, each of which is a few steps from one of those states. Some moves have a purpose,
//! such as putting a key in a lock, and come from `purposes`. The others are random, and come from
//! `antics`. A `Playthrough` performs a move, and a `Watch` checks each of its ticks.
//!
//! The moves of a round are chosen before any is played, and their results are taken in order. So the
//! result does not depend on the number of threads.

mod antics;
mod archive;
mod attempt;
mod coverage;
mod finding;
mod playthrough;
mod purposes;
mod situation;
mod task;
mod watch;

use std::sync::Mutex;

use archive::{Archive, Move, Path};
use attempt::Attempt;
pub use coverage::{Coverage, Tally};
pub use finding::Finding;
use onigokko_world::{Random, Sim, ticks};
use playthrough::{Outcome, Playthrough};
use purposes::Hints;
use task::Task;
use watch::{Breach, Watch};

use crate::Script;

/// The number of moves in a round, which is also the most threads that can be kept busy.
pub const MOVES_IN_A_ROUND: usize = 32;
/// Each move costs this much of the budget besides its own ticks, since planning it takes time too.
const TICKS_FOR_PLANNING: u64 = ticks(1.0) as u64;
/// The most findings that are kept. One fault in a scene can have very many symptoms.
const MOST_FINDINGS: usize = 20;

/// Runs a function on each of the caller's threads at once, and returns when all have finished.
pub type Threads<'a> = &'a (dyn Fn(&(dyn Fn() + Sync)) + Sync);

/// A search of one scene.
pub struct Explorer<'a> {
    task: Task<'a>,
    archive: Archive,
    random: Random,
    threads: Threads<'a>,
    /// The distinct breaches so far, each with the shortest list of steps that is known to cause it.
    breaches: Vec<(Breach, Vec<Attempt>)>,
    /// What the search has and has not reached so far.
    pub coverage: Coverage,
    /// The part of the budget that has been used, in ticks.
    pub ticks_spent: u64,
}

impl<'a> Explorer<'a> {
    /// Prepares to search from `start` for a way to break the expectations of `script`, which may have
    /// none. The error says why the script cannot be explored.
    pub fn new(
        script: &'a Script,
        start: &'a Sim,
        seed: u64,
        threads: Threads<'a>,
    ) -> Result<Self, &'static str> {
        let plays_by_itself = script.bot.is_some()
            || !script.steps.is_empty()
            || script.inputs.has_controls()
            || script.inputs.last_change() > Some(start.tick() + 1);
        if plays_by_itself || script.start.is_some() {
            return Err("it says how to play, with `input`, `step`, `bot` or `start`");
        }

        let watch = Watch::new(script, start.scene());
        let task = Task { script, start, hints: Hints::new(start, &watch), watch };
        let opening = Playthrough::begin(&task).finish(&task.hints);
        let mut explorer = Self {
            task,
            archive: Archive::default(),
            random: Random::new(seed),
            threads,
            breaches: Vec::new(),
            coverage: Coverage::of_scene(start),
            ticks_spent: 0,
        };
        explorer.take(Path::default(), opening);
        // Doing nothing breaks an expectation that something will happen.
        explorer
            .breaches
            .extend(explorer.task.breaches_of_idling().map(|breach| (breach, Vec::new())));
        Ok(explorer)
    }

    /// Plays one round of moves. Returns `false` if no state is left to go on from.
    pub fn play_a_round(&mut self) -> bool {
        let moves = Vec::from_iter(
            (0..MOVES_IN_A_ROUND).filter_map(|_| self.archive.choose(&mut self.random)),
        );
        let outcomes = in_parallel(&moves, self.threads, |chosen: &Move| {
            let mut playthrough =
                Playthrough::resume(&self.task, self.archive.position(chosen.from));
            playthrough.make(&chosen.deed);
            playthrough.finish(&self.task.hints)
        });

        let paths = Vec::from_iter(moves.iter().map(|chosen| self.archive.path(chosen.from)));
        for (path, outcome) in paths.into_iter().zip(outcomes) {
            self.take(path, outcome);
        }
        !moves.is_empty()
    }

    /// Takes in the outcome of a move that was made after the steps of `path`.
    fn take(&mut self, mut path: Path, outcome: Outcome) {
        path.extend(outcome.steps, outcome.end.as_ref().map(|(_, situation)| situation.progress));
        self.ticks_spent += outcome.ticks + TICKS_FOR_PLANNING;
        self.coverage.add(outcome.coverage, &path.steps);

        for breach in outcome.breaches {
            let is_full = self.breaches.len() >= MOST_FINDINGS;
            match self.breaches.iter_mut().find(|(known, _)| known.is_like(&breach)) {
                Some(known) if path.steps.len() < known.1.len() => {
                    *known = (breach, path.steps.clone())
                }
                None if !is_full => self.breaches.push((breach, path.steps.clone())),
                _ => {}
            }
        }
        if let Some((position, situation)) = outcome.end {
            self.archive.offer(position, situation, path, &mut self.random);
        }
    }

    /// The number of distinct states that have been kept to go on from.
    pub fn state_count(&self) -> usize {
        self.archive.len()
    }

    /// The number of distinct findings so far.
    pub fn finding_count(&self) -> usize {
        self.breaches.len()
    }

    /// Shrinks each finding to a short test. `keep_going` returns `false` to stop shrinking.
    pub fn findings(&self, keep_going: &(dyn Fn() -> bool + Sync)) -> Vec<Finding> {
        let shrink = |(breach, steps): &(Breach, Vec<Attempt>)| {
            Finding::shrink(&self.task, breach, steps.clone(), keep_going)
        };
        in_parallel(&self.breaches, self.threads, shrink)
    }
}

/// Maps `items` on several threads, and returns the results in the order of the items.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: Threads<'_>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::from_iter(items.iter().map(|_| None));
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    threads(&|| {
        while let Some((item, result)) = next() {
            *result = Some(work(item));
        }
    });
    results.into_iter().flatten().collect()
}
