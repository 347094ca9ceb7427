//! A recording with all its inputs in memory, for a game's own tests.

use std::io::Cursor;
use std::sync::Arc;

use onigokko_world::{Registry, Scene, Sim};

use super::reader::{Hashes, RecordingReader};
use super::start::Start;
use crate::Inputs;

/// A recording file, read and checked. [`RecordingReader`] suits one that may be long.
pub struct Recording {
    /// Of the game that it starts in.
    pub seed: u64,
    /// What it starts in.
    pub scene: Arc<Scene>,
    /// What each tick was given.
    pub inputs: Inputs,
    /// The tick of [`Recording::start`].
    pub first_tick: u64,
    /// The tick that the run ends at.
    pub last_tick: u64,
    /// What the user should be told of it.
    pub notes: Vec<String>,
    damage: Option<String>,
    start: Start,
    /// After each step.
    hashes: Vec<Option<Hashes>>,
}

impl Recording {
    /// Reads a recording of a game. One that ends early, as a kill leaves it, gives a shorter run and
    /// a note. Damage is an error, and so is another game's recording.
    pub fn parse_with(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        let recording = Self::parse_up_to_damage(bytes, registry)?;
        recording.check_up_to(u64::MAX)?;
        Ok(recording)
    }

    /// Gives the run up to any damage, which [`Self::check_up_to`] then reports.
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

    /// An error if damage has taken some of the run before `tick`.
    pub fn check_up_to(&self, tick: u64) -> Result<(), String> {
        match &self.damage {
            Some(cause) if tick > self.last_tick => Err(cause.clone()),
            _ => Ok(()),
        }
    }

    /// The simulation at its first tick.
    pub fn start(&self) -> Sim {
        self.start.sim()
    }

    /// Whether this build can be expected to give its hashes.
    pub fn is_comparable(&self) -> bool {
        self.start.why_inexact.is_none()
    }

    /// Whether `sim`, just stepped, has other hashes than it had when this was recorded.
    pub fn disagrees_with(&self, sim: &Sim) -> bool {
        let step = sim.tick().checked_sub(self.first_tick + 1);
        let hashes = step.and_then(|step| *self.hashes.get(step as usize)?);
        self.is_comparable() && hashes.is_some_and(|hashes| !hashes.agree_with(sim))
    }
}
