//! Keeps the states that were new, and chooses which move to try from which of them.
//!
//! The states are grouped in *stages*, by what has been achieved for good. Purposeful moves go mostly
//! to the furthest stage, and within it to the move that has been tried least. Antics go to the states
//! that have had the fewest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use onigokko_world::{Random, seconds_at};

use super::antics::pick;
use super::attempt::Attempt;
use super::playthrough::{Deed, Position};
use super::purposes::Purpose;
use super::situation::{Places, Situation};

/// The most states that are kept, which bounds the memory of a long search.
const CAPACITY: usize = 2000;
/// The index of the state from which every path begins.
const START: usize = 0;
/// The search suspects a dead end after this many moves without progress.
const MOVES_BEFORE_RETRACING: u32 = 250;
/// The fraction of moves that have a purpose, while any such move is untried.
const PURPOSEFUL_SHARE: f32 = 0.6;
/// A stage loses appeal as moves are tried in it. Each time that their number grows by this factor,
/// the stage counts as having one achievement fewer.
const MOVES_PER_ACHIEVEMENT: f32 = 2.5;
/// A new stage gets about this many moves before an older one has a turn.
const FIRST_MOVES: f32 = 8.0;
/// Each second that a state took to reach adds this much to the cost of its moves, because many games
/// have a time limit.
const COST_PER_SECOND: f32 = 0.01;
/// The most antics in one move.
const MOST_ANTICS: f32 = 4.0;
/// Antics start from the least used of this many states, which are drawn at random.
const CONTESTANTS: usize = 4;

/// A few steps to try from one of the archive's states.
pub struct Move {
    pub from: usize,
    pub deed: Deed,
}

/// The steps that lead from the start to a state.
#[derive(Clone, Default)]
pub struct Path {
    pub steps: Vec<Attempt>,
    /// The steps of each move that achieved something.
    milestones: Vec<Range<usize>>,
    progress: usize,
}

impl Path {
    /// Adds the steps of a move, after which the run has made `progress`, if that is known.
    pub fn extend(&mut self, steps: Vec<Attempt>, progress: Option<usize>) {
        let first = self.steps.len();
        self.steps.extend(steps);
        if let Some(progress) = progress.filter(|&progress| progress > self.progress) {
            self.progress = progress;
            self.milestones.push(first..self.steps.len());
        }
    }
}

struct State {
    position: Position,
    path: Path,
    stage: u64,
    promise: f32,
    /// The purposeful moves that have not been tried from here.
    untried: Vec<Purpose>,
    antics_tried: u32,
}

#[derive(Default)]
struct Stage {
    progress: usize,
    moves_tried: u32,
    /// How often each purposeful move has been tried from any state of the stage.
    tries: HashMap<Arc<[Attempt]>, u32>,
}

#[derive(Default)]
pub struct Archive {
    states: Vec<State>,
    stages: BTreeMap<u64, Stage>,
    /// The earliest tick at which each arrangement and each place has been reached.
    arrangements: HashMap<u64, u64>,
    places: HashMap<Places, u64>,
    /// The moves that have been chosen since a stage with more progress than any other was reached.
    moves_without_progress: u32,
    /// Moves that are to be made before any other is chosen.
    queue: Vec<Move>,
}

impl Archive {
    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn position(&self, state: usize) -> &Position {
        &self.states[state].position
    }

    pub fn path(&self, state: usize) -> Path {
        self.states[state].path.clone()
    }

    /// Keeps a state if its arrangement or its place is new, or was reached in half the time.
    pub fn offer(
        &mut self,
        position: Position,
        situation: Situation,
        path: Path,
        random: &mut Random,
    ) {
        let Situation { stage, progress, arrangement, promise, place, purposes } = situation;
        let improves = |earliest: &mut u64| {
            let is_better = position.tick < *earliest / 2;
            if is_better {
                *earliest = position.tick;
            }
            is_better
        };
        let is_a_new_arrangement =
            improves(self.arrangements.entry(arrangement).or_insert(u64::MAX));
        let is_a_new_place = improves(self.places.entry(place).or_insert(u64::MAX));
        if !is_a_new_arrangement && !is_a_new_place {
            return;
        }

        if self.stages.values().all(|known| known.progress < progress) {
            self.moves_without_progress = 0;
        }
        self.stages.entry(stage).or_default().progress = progress;
        // The driver walks to whatever it uses, so a purpose need not be tried from every place.
        let untried = if is_a_new_arrangement { purposes } else { Vec::new() };
        let state = State { position, path, stage, promise, untried, antics_tried: 0 };
        if self.states.len() < CAPACITY {
            self.states.push(state);
        } else {
            let spent =
                self.contestants(random).filter(|&index| index != START).max_by_key(|&index| {
                    let state = &self.states[index];
                    (state.untried.is_empty(), state.antics_tried)
                });
            self.states[spent.unwrap_or(CAPACITY - 1)] = state;
        }
    }

    fn contestants(&self, random: &mut Random) -> impl Iterator<Item = usize> + use<> {
        let indices = Vec::from_iter(0..self.states.len());
        let drawn =
            Vec::from_iter((0..CONTESTANTS).filter_map(|_| pick(&indices, random).copied()));
        drawn.into_iter()
    }

    /// Chooses the next move, or returns `None` if the archive is empty.
    pub fn choose(&mut self, random: &mut Random) -> Option<Move> {
        self.moves_without_progress += 1;
        if self.moves_without_progress.is_multiple_of(MOVES_BEFORE_RETRACING) {
            self.queue = self.retracings();
        }
        if let Some(queued) = self.queue.pop() {
            return Some(queued);
        }

        let wants_a_purpose = random.range(0.0..1.0) < PURPOSEFUL_SHARE;
        let purposeful = wants_a_purpose.then(|| self.choose_a_purpose(random)).flatten();
        purposeful.or_else(|| self.choose_antics(random))
    }

    /// Moves that repeat the way to the furthest state, each without one of its achievements. One of
    /// those may have been a mistake, such as sending away a lift that never comes back.
    fn retracings(&self) -> Vec<Move> {
        let rank = |state: &&State| {
            (state.path.progress, state.path.milestones.len(), Reverse(state.position.tick))
        };
        let Some(State { path, .. }) = self.states.iter().max_by_key(rank) else {
            return Vec::new();
        };
        let without = |milestone: &Range<usize>| {
            let steps = [&path.steps[..milestone.start], &path.steps[milestone.end..]].concat();
            Move { from: START, deed: Deed::Retrace(steps) }
        };
        path.milestones.iter().map(without).collect()
    }

    fn choose_antics(&mut self, random: &mut Random) -> Option<Move> {
        let from = self.contestants(random).min_by_key(|&index| self.states[index].antics_tried)?;
        self.states[from].antics_tried += 1;
        let seed = random.range(0.0..1.0).to_bits().into();
        let count = random.range(1.0..MOST_ANTICS + 1.0) as u32;
        Some(Move { from, deed: Deed::Antics { seed, count } })
    }

    fn choose_a_purpose(&mut self, random: &mut Random) -> Option<Move> {
        let unfinished =
            || self.states.iter().enumerate().filter(|(_, state)| !state.untried.is_empty());
        let appeal = |key: &u64| {
            let stage = &self.stages[key];
            let weariness = libm::logf(1.0 + stage.moves_tried as f32 / FIRST_MOVES);
            stage.progress as f32 - weariness / libm::logf(MOVES_PER_ACHIEVEMENT)
        };
        let key = unfinished()
            .map(|(_, state)| state.stage)
            .max_by(|a, b| appeal(a).total_cmp(&appeal(b)))?;

        let tries = &self.stages[&key].tries;
        let mut cheapest = None;
        for (from, state) in unfinished().filter(|(_, state)| state.stage == key) {
            let seconds = seconds_at(state.position.tick) as f32;
            for (index, purpose) in state.untried.iter().enumerate() {
                let times_tried = tries.get(&purpose.steps).copied().unwrap_or(0) as f32;
                let cost = purpose.cost + times_tried - state.promise
                    + seconds * COST_PER_SECOND
                    + random.range(0.0..0.5);
                if cheapest.is_none_or(|(lowest, _, _)| cost < lowest) {
                    cheapest = Some((cost, from, index));
                }
            }
        }

        let (_, from, index) = cheapest?;
        let Purpose { steps, .. } = self.states[from].untried.swap_remove(index);
        let stage = self.stages.get_mut(&key)?;
        stage.moves_tried += 1;
        *stage.tries.entry(Arc::clone(&steps)).or_default() += 1;
        Some(Move { from, deed: Deed::Purpose(steps) })
    }
}
