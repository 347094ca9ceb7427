//! Recordings: all that went into a run, and enough of what came out to check it by.

mod read;
#[cfg(test)]
mod tests;
mod wire;

use onigokko_world::{ENGINE_RULES, Input, Sim, TICKS_PER_SECOND};
pub use read::Recording;
pub use wire::MAX_BYTES;
use wire::{Chunk, Header, MAGIC, PreviousInput, Tick, VERSION};

/// Turns a run into bytes: first [`beginning`], then each [`Recorder::drain_into`] in turn.
#[derive(Default)]
pub struct Recorder {
    ticks: Vec<Tick>,
    before: PreviousInput,
}

/// The start of a file whose run goes on from `sim`. Past tick 0 that takes a snapshot.
pub fn beginning(sim: &Sim) -> Vec<u8> {
    let (scene, is_midway) = (sim.scene(), sim.tick() > 0);
    let start = Chunk::Header(Header {
        game: scene.registry.game.into(),
        rules: scene.registry.rules,
        engine_rules: ENGINE_RULES,
        seed: sim.seed(),
        scene: wire::Scene::new(&scene.origin),
        tick: sim.tick(),
        description: is_midway.then(|| sim.describe()),
        snapshot: is_midway.then(|| sim.save()),
    });
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    start.append_to(&mut bytes);
    bytes
}

/// Whether a file begins as a recording does.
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
            tick.quick_hash = Some(sim.quick_hash());
            tick.hash = sim.tick().is_multiple_of(TICKS_PER_SECOND.into()).then(|| sim.hash());
        }
    }

    /// How many have not been drained.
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
