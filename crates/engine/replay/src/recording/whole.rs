//! A recording with all its inputs in memory, for a game's own tests.

use std::io::Cursor;
use std::sync::Arc;

use onigokko_world::{Registry, Scene, Sim};

use super::reader::{Hashes, RecordingReader};
use super::start::Start;
use crate::Inputs;

/// A fully decoded and verified recording. Use [`RecordingReader`] for recordings that may be long.
pub struct Recording {
    /// The simulation's random seed.
    pub seed: u64,
    /// The starting scene.
    pub scene: Arc<Scene>,
    /// The input of each tick.
    pub inputs: Inputs,
    /// The tick of [`Recording::start`].
    pub first_tick: u64,
    /// The tick that the run ends at.
    pub last_tick: u64,
    /// Warnings to show to the user, from [`RecordingReader::notes`].
    pub notes: Vec<String>,
    /// The error that describes the file's damage, if it has any.
    damage: Option<String>,
    start: Start,
    /// The hashes of the state after each step.
    hashes: Vec<Option<Hashes>>,
}

impl Recording {
    /// Reads a recording of the game that `registry` describes.
    ///
    /// A truncated file, as left by a killed process, gives a shorter run and a note. A damaged file
    /// is an error, and so is another game's recording.
    pub fn parse_with(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        let recording = Self::parse_up_to_damage(bytes, registry)?;
        recording.check_up_to(u64::MAX)?;
        Ok(recording)
    }

    /// Like [`Self::parse_with`], but keeps the part of the run that precedes any damage.
    /// [`Self::check_up_to`] then reports the damage.
    pub fn parse_up_to_damage(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        let mut reader = RecordingReader::open(Cursor::new(bytes), registry, u64::MAX)?;
        let mut inputs = Inputs::default();
        let mut hashes = Vec::new();
        for number in reader.start.tick..reader.last_tick() {
            let tick = reader.tick(number)?;
            inputs.push(number, tick.input.clone());
            hashes.push(tick.hashes);
        }
        Ok(Self {
            seed: reader.start.seed,
            scene: Arc::clone(&reader.start.scene),
            inputs,
            first_tick: reader.start.tick,
            last_tick: reader.last_tick(),
            notes: reader.notes(),
            damage: reader.check_up_to(u64::MAX).err(),
            start: reader.start,
            hashes,
        })
    }

    /// Returns an error if part of the run before `tick` was lost to damage.
    pub fn check_up_to(&self, tick: u64) -> Result<(), String> {
        match &self.damage {
            Some(cause) if tick > self.last_tick => Err(cause.clone()),
            _ => Ok(()),
        }
    }

    /// Creates the simulation at the recording's first tick.
    pub fn start(&self) -> Sim {
        self.start.sim()
    }

    /// Whether this build should reproduce the recorded hashes.
    pub fn is_comparable(&self) -> bool {
        self.start.why_inexact.is_none()
    }

    /// Whether the hashes of `sim` differ from those recorded for its tick. Call this after a step.
    pub fn disagrees_with(&self, sim: &Sim) -> bool {
        // `hashes[0]` describes the state after the first step, whose tick is one past
        // `first_tick`.
        let step = sim.tick().checked_sub(self.first_tick + 1);
        let hashes = step.and_then(|step| *self.hashes.get(step as usize)?);
        self.is_comparable() && hashes.is_some_and(|hashes| !hashes.agree_with(sim))
    }
}
