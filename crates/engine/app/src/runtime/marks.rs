//! What a replay's timeline shows, which is found by playing the whole run on another thread.

use onigokko_replay::Narrator;
use onigokko_world::{Input, Sim, TICKS_PER_SECOND};

use super::checkpoints::Checkpoints;
use crate::failure::Result;

/// The initial spacing of a replay's checkpoints. It bounds the work of each move along the timeline.
pub const CHECKPOINT_TICKS: u64 = 2 * TICKS_PER_SECOND as u64;

/// Something that happens in a replay.
pub struct Mark {
    pub tick: u64,
    pub kind: MarkKind,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Event,
    /// The start of a script's step.
    Step,
    /// An unmet expectation, a step that could not be done, or a recording's divergence.
    Failure,
}

/// The result of playing a whole replay.
pub struct Survey {
    pub marks: Vec<Mark>,
    pub(super) checkpoints: Checkpoints,
}

impl Survey {
    /// Plays `sim` up to `last_tick`, and marks its events. `next_input` is given the simulation before
    /// each tick.
    pub fn play(
        sim: &mut Sim,
        last_tick: u64,
        mut next_input: impl FnMut(&Sim) -> Result<Input>,
    ) -> Result<Self> {
        let mut checkpoints = Checkpoints::new(sim, CHECKPOINT_TICKS);
        let mut narrator = Narrator::default();
        while sim.tick() < last_tick {
            let input = next_input(sim)?;
            sim.step(&input);
            narrator.observe(sim);
            checkpoints.save_if_due(sim);
        }

        let marks = narrator.events.iter().map(|event| Mark {
            tick: event.tick,
            kind: MarkKind::Event,
            text: event.to_string(),
        });
        Ok(Self { marks: marks.collect(), checkpoints })
    }
}
