//! Recordings: all that went into a run, and enough of what came out to check it by.

mod read;
#[cfg(test)]
mod tests;
mod wire;

use onigokko_sim::{Input, RULES, Sim, TICKS_PER_SECOND};
pub use read::Recording;
use wire::{Chunk, Groups, MAGIC, Tick, VERSION};

/// The largest that is read: three days of a head and two hands that never rest.
pub const MAX_BYTES: u64 = 4 << 30;

/// Turns a run into bytes: first [`beginning`], then each [`Recorder::drain_into`] in turn.
#[derive(Default)]
pub struct Recorder {
    ticks: Vec<Tick>,
    before: Groups,
}

/// The start of a file whose run goes on from `sim`. Past tick 0 that takes a snapshot.
pub fn beginning(sim: &Sim) -> Vec<u8> {
    let (rules, seed, scene) = (RULES, sim.seed(), wire::Scene::new(&sim.scene().origin));
    let start = match sim.tick() {
        0 => Chunk::Start { rules, seed, scene, tick: 0, snapshot: None },
        tick => {
            let (description, snapshot) = (sim.describe(), Some(sim.save()));
            Chunk::Midway { rules, seed, scene, tick, description, snapshot }
        }
    };
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    start.append_to(&mut bytes);
    bytes
}

pub fn is_recording(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Recorder {
    /// Call it before the step, so that an input which crashes the game is kept.
    pub fn input(&mut self, input: &Input) {
        self.ticks.push(Tick::new(input, &mut self.before));
    }

    /// Call it after the step.
    pub fn outcome(&mut self, sim: &Sim) {
        if let Some(tick) = self.ticks.last_mut() {
            tick.glance = Some(sim.glance());
            tick.hash = sim.tick().is_multiple_of(TICKS_PER_SECOND.into()).then(|| sim.hash());
        }
    }

    pub fn waiting_ticks(&self) -> usize {
        self.ticks.len()
    }

    /// Appends the ticks so far, as a chunk that needs no earlier one.
    pub fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        let chunk = Chunk::Ticks(std::mem::take(self).ticks);
        chunk.append_to(bytes);
        if let Chunk::Ticks(mut spent) = chunk {
            spent.clear();
            self.ticks = spent;
        }
    }
}
