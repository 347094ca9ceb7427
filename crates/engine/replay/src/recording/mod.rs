//! Recordings hold every input of a run, plus hashes and samples of its state to verify a replay.
//!
//! A file is a magic word and a version, followed by checksummed chunks. The first chunk is the header,
//! which holds the scene and the starting state. Each later chunk holds either a batch of ticks or a
//! sample, which is a partial copy of the state that shows what differs when a replay diverges.

mod flagged;
mod geometry;
mod index;
mod reader;
mod samples;
mod start;
#[cfg(test)]
mod tests;
mod tick_codec;
mod verdict;
mod whole;
mod wire;

use flagged::FlaggedActions;
use geometry::{Geometry, KnownGeometry};
use onigokko_world::{ENGINE_RULES, Input, Sim, TICKS_PER_SECOND};
pub use reader::{Hashes, RecordedTick, RecordingReader};
pub use samples::{SAMPLE_TOLERANCE, sample_differences, sample_differences_from_trace, sample_of};
pub use start::{RulesVersion, Start};
use tick_codec::PreviousInput;
pub use verdict::Verdict;
pub use whole::Recording;
pub use wire::MAX_BYTES;
use wire::{Chunk, Header, MAGIC, Tick, VERSION};

/// Encodes the ticks of a run. A complete file is the result of [`beginning`], followed by the output
/// of each call to [`Recorder::drain_into`].
#[derive(Default)]
pub struct Recorder {
    /// The ticks that have not been drained.
    ticks: Vec<Tick>,
    previous_input: PreviousInput,
    /// The level geometry that the file already holds. It is `None` until the first
    /// [`Self::outcome`], which shows the recorder the scene that the header holds.
    geometry: Option<KnownGeometry>,
    /// Like `geometry`, these are learnt from the first outcome. Until then, no action has a flag.
    flagged_actions: FlaggedActions,
    /// The tick of `sample`, or `None` if the sample has been drained.
    sample_tick: Option<u64>,
    sample: Vec<u8>,
}

/// Encodes the start of a recording file, for a run that continues from `sim`: the magic word, the
/// version and the header chunk.
///
/// If `sim` is past tick 0, the header also holds its state in two forms. The snapshot is exact.
/// The description is approximate, but can be read by other versions of the simulation.
pub fn beginning(sim: &Sim) -> Vec<u8> {
    let scene = sim.scene();
    let is_midway = sim.tick() > 0;
    let mut known_geometry = KnownGeometry::default();
    let header = Chunk::Header(Header {
        game: scene.registry.game.into(),
        rules: scene.registry.rules,
        engine_rules: ENGINE_RULES,
        seed: sim.seed(),
        scene: wire::Scene::new(&scene.origin),
        geometry: known_geometry.add_scene(&scene.origin).iter().map(Geometry::new).collect(),
        tick: sim.tick(),
        description: is_midway.then(|| sim.describe()),
        snapshot: is_midway.then(|| sim.save()),
    });

    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    header.append_to(&mut bytes);
    bytes
}

/// Whether `bytes` starts with a recording's magic word.
pub fn is_recording(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Recorder {
    /// Records a step's input. Call this before the step, so that an input that crashes the game is kept.
    pub fn input(&mut self, input: &Input) {
        // `self.geometry` is `None` until the first call to `outcome`. Until then, no collision
        // triangles count as already stored.
        let mut no_geometry = KnownGeometry::default();
        let known_geometry = self.geometry.as_mut().unwrap_or(&mut no_geometry);
        self.ticks.push(Tick::encode(
            input,
            self.flagged_actions,
            &mut self.previous_input,
            known_geometry,
        ));
    }

    /// Records the result of the step whose input was last passed to [`Self::input`]. Call this
    /// after the step.
    ///
    /// Every tick gets a quick hash of the state. Once a second, it also gets a hash of the
    /// physics, and a sample, which is a partial copy of the state.
    pub fn outcome(&mut self, sim: &Sim) {
        // The first call sets the recorder up. The file's header already holds the scene's
        // collision triangles, so they are marked as stored. The game also decides which two
        // buttons are stored as flag bits.
        if self.geometry.is_none() {
            self.geometry.insert(KnownGeometry::default()).add_scene(&sim.scene().origin);
            self.flagged_actions = FlaggedActions::of(&sim.scene().registry);
        }

        let Some(tick) = self.ticks.last_mut() else { return };
        let is_whole_second = sim.tick().is_multiple_of(TICKS_PER_SECOND.into());
        tick.quick_hash = Some(sim.quick_hash());
        tick.physics_hash = is_whole_second.then(|| sim.physics_hash());
        if is_whole_second {
            self.sample(sim);
        }
    }

    /// Records part of the state, to show what differs if a replay diverges. [`Self::outcome`] does
    /// this once a second, so call it directly only after the last tick.
    pub fn sample(&mut self, sim: &Sim) {
        self.sample.clear();
        sim.write_sample(&mut self.sample);
        self.sample_tick = Some(sim.tick());
    }

    /// The number of ticks that have been recorded but not drained.
    pub fn waiting_ticks(&self) -> usize {
        self.ticks.len()
    }

    /// Encodes everything that was recorded since the last call, and appends it to `bytes`. That is
    /// the latest sample of the state, if there is one, and then the ticks as one chunk.
    pub fn drain_into(&mut self, bytes: &mut Vec<u8>) {
        // The sample goes first, so that the file ends with ticks. If the file's last chunk is cut
        // short, the loss is then visible as a shorter run.
        self.drain_sample_into(bytes);
        self.drain_ticks_into(bytes);
    }

    /// Appends the waiting sample of the state, if there is one, to `bytes` as a chunk.
    fn drain_sample_into(&mut self, bytes: &mut Vec<u8>) {
        let Some(tick) = self.sample_tick.take() else { return };
        let chunk = Chunk::Sample(tick, std::mem::take(&mut self.sample));
        chunk.append_to(bytes);

        // Take the buffer back to reuse its allocation.
        if let Chunk::Sample(_, buffer) = chunk {
            self.sample = buffer;
        }
    }

    /// Appends the waiting ticks, if there are any, to `bytes` as one chunk.
    fn drain_ticks_into(&mut self, bytes: &mut Vec<u8>) {
        if self.ticks.is_empty() {
            return;
        }
        // Delta encoding restarts with each chunk, so that a reader can seek to any chunk.
        self.previous_input = PreviousInput::default();
        let chunk = Chunk::Ticks(std::mem::take(&mut self.ticks));
        chunk.append_to(bytes);

        // Take the buffer back to reuse its allocation.
        if let Chunk::Ticks(mut buffer) = chunk {
            buffer.clear();
            self.ticks = buffer;
        }
    }
}
