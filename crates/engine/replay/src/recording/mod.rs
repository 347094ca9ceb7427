//! Recordings: all that went into a run, and enough of what came out to check it by.

mod index;
mod reader;
mod samples;
mod start;
#[cfg(test)]
mod tests;
mod verdict;
mod whole;
mod wire;

use onigokko_world::{ENGINE_RULES, Input, Sim, TICKS_PER_SECOND};
pub use reader::{Hashes, RecordedTick, RecordingReader};
pub use samples::{SAMPLE_TOLERANCE, sample_differences, sample_differences_from_trace, sample_of};
pub use start::{RulesVersion, Start};
pub use verdict::Verdict;
pub use whole::Recording;
pub use wire::MAX_BYTES;
use wire::{Chunk, Geometry, Header, KnownGeometry, MAGIC, PreviousInput, Tick, VERSION};

/// Turns a run into bytes: first [`beginning`], then each [`Recorder::drain_into`] in turn.
#[derive(Default)]
pub struct Recorder {
    ticks: Vec<Tick>,
    before: PreviousInput,
    /// `None` until the first tick has shown what the beginning has.
    geometry: Option<KnownGeometry>,
    /// The tick of a sample that has not been drained.
    sampled: Option<u64>,
    sample: Vec<u8>,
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
        geometry: KnownGeometry::default().note(&scene.origin).map(Geometry::new).collect(),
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
        let nothing = &mut KnownGeometry::default();
        self.ticks.push(Tick::new(
            input,
            &mut self.before,
            self.geometry.as_mut().unwrap_or(nothing),
        ));
    }

    /// Call it after the step.
    pub fn outcome(&mut self, sim: &Sim) {
        self.geometry.get_or_insert_with(|| {
            let mut known = KnownGeometry::default();
            known.note(&sim.scene().origin).for_each(drop);
            known
        });
        if let Some(tick) = self.ticks.last_mut() {
            tick.quick_hash = Some(sim.quick_hash());
            tick.hash =
                sim.tick().is_multiple_of(TICKS_PER_SECOND.into()).then(|| sim.physics_hash());
            if tick.hash.is_some() {
                self.sample(sim);
            }
        }
    }

    /// Keeps part of the state, to say what differs if a replay diverges. It does so each second by
    /// itself, so call it only after the last tick.
    pub fn sample(&mut self, sim: &Sim) {
        self.sample.clear();
        sim.write_sample(&mut self.sample);
        self.sampled = Some(sim.tick());
    }

    /// How many have not been drained.
    pub fn waiting_ticks(&self) -> usize {
        self.ticks.len()
    }

    /// Appends the ticks so far, as one chunk, and any sample.
    pub fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        // Before the ticks, so that a file which lacks only a chunk's end lacks ticks too.
        if let Some(tick) = self.sampled.take() {
            let chunk = Chunk::Sample(tick, std::mem::take(&mut self.sample));
            chunk.append_to(bytes);
            if let Chunk::Sample(_, spent) = chunk {
                self.sample = spent;
            }
        }
        if self.ticks.is_empty() {
            return;
        }
        self.before = PreviousInput::default();
        let chunk = Chunk::Ticks(std::mem::take(&mut self.ticks));
        chunk.append_to(bytes);
        if let Chunk::Ticks(mut spent) = chunk {
            spent.clear();
            self.ticks = spent;
        }
    }
}
