//! Turns a run into a test of steps, for `replay --to-test`.
//!
//! A [`Transcript`] watches the run. Each of its watchers recognises one sort of deed, and adds it to
//! a `Draft`. At the end, `rehearse` performs the draft, and mends it until it passes.

mod carrying;
mod draft;
mod joints;
mod motions;
pub(crate) mod names;
pub(crate) mod outcomes;
mod rehearse;
mod travel;

use draft::Draft;
use onigokko_world::{Id, Input, Sim};
pub use rehearse::GeneratedTest;

/// Builds a test of steps from a run, one tick at a time. It describes one game: the first that ends,
/// or else the last that begins.
pub struct Transcript {
    /// The state from which the described game begins.
    start: Sim,
    draft: Draft,
    carrying: carrying::Carrying,
    joints: joints::Joints,
    motions: motions::Motions,
    travel: travel::Travel,
    outcomes: outcomes::Outcomes,
    /// The age of the game in the last tick. It falls when another game begins.
    game_age: u64,
    is_complete: bool,
}

impl Transcript {
    /// Creates a transcript of a run that continues from `start`.
    pub fn new(start: &Sim) -> Self {
        Self {
            start: start.fork(),
            draft: Draft::new(start.tick()),
            carrying: Default::default(),
            joints: Default::default(),
            motions: Default::default(),
            travel: Default::default(),
            outcomes: Default::default(),
            game_age: start.age(),
            is_complete: false,
        }
    }

    /// Notes what happened in the tick that `sim` has just run with `input`.
    pub fn tick(&mut self, input: &Input, sim: &Sim) {
        if self.is_complete {
            return;
        }
        let is_a_new_game = sim.age() <= self.game_age || sim.new_game() != self.start.new_game();
        let is_a_new_scene = !std::sync::Arc::ptr_eq(sim.scene(), self.start.scene());
        if is_a_new_game || is_a_new_scene {
            *self = Self::new(sim);
        }
        self.game_age = sim.age();

        self.carrying.observe(input, sim, &mut self.draft);
        self.joints.observe(input, sim, &mut self.draft);
        self.motions.observe(input, sim, &mut self.draft);
        self.travel.observe(sim, &mut self.draft);
        self.outcomes.observe(sim, &mut self.draft);
        if sim.has_just_ended() {
            self.complete(sim);
        }
    }

    /// Writes down whatever is still going on at `end`, and the final expectations.
    fn complete(&mut self, end: &Sim) {
        self.carrying.finish(end, &mut self.draft);
        self.joints.finish(end, &mut self.draft);
        self.motions.finish(end, &mut self.draft);
        self.travel.finish(self.start.world().pose(Id::PLAYER).pos, end, &mut self.draft);
        self.outcomes.finish(end, &mut self.draft);
        self.is_complete = true;
    }

    /// The state from which the described game begins. Its tick is later than the run's first if
    /// another game or scene began during the run.
    pub fn start(&self) -> &Sim {
        &self.start
    }

    /// Writes the test for a run that has ended at `end`, and runs it from `start`.
    ///
    /// `heading` has the lines that give the test's scene and starting state, and `start` must be the
    /// state that they stand for. `keep_going` returns `false` to stop early.
    pub fn finish(
        mut self,
        end: &Sim,
        heading: &str,
        start: &Sim,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> GeneratedTest {
        if !self.is_complete {
            self.complete(end);
        }
        rehearse::mend(self.draft.into_entries(), heading, start, keep_going)
    }
}
