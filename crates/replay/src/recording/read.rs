//! Opens a recording of any version, made under any rules.

use std::sync::Arc;

use onigokko_sim::{Behaviours, RULES, Scene, Sim, describe_rules_3};

use super::MAX_BYTES;
use super::wire::{Chunk, Groups, MAGIC, VERSION};
use crate::Inputs;

pub struct Recording {
    /// The [`RULES`] that it was made under.
    pub rules: u32,
    pub seed: u64,
    pub scene: Arc<Scene>,
    pub inputs: Inputs,
    /// The tick of [`Recording::start`], and the tick that the run ends at.
    pub first_tick: u64,
    pub last_tick: u64,
    /// What the user should be told of it.
    pub notes: Vec<String>,
    is_damaged: bool,
    start: Start,
    behaviours: Behaviours,
    outcomes: Vec<(Option<u32>, Option<u64>)>,
}

enum Start {
    OfTheScene,
    /// Bit for bit.
    Snapshot(Vec<u8>),
    /// With everything in its place, but not bit for bit.
    Description(String),
}

impl Recording {
    /// One that ends early, as a kill leaves it, gives a shorter run and a note. Damage is an error.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        Self::parse_with(bytes, &Behaviours::default())
    }

    /// As [`Self::parse`], for a run whose scenes have behaviours of your own.
    pub fn parse_with(bytes: &[u8], behaviours: &Behaviours) -> Result<Self, String> {
        let recording = Self::parse_up_to_damage(bytes, behaviours)?;
        recording.check_up_to(u64::MAX).map(|()| recording)
    }

    /// Gives the run up to any damage, which [`Self::check_up_to`] then reports.
    pub fn parse_up_to_damage(bytes: &[u8], behaviours: &Behaviours) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("it is larger than the limit of {} GiB", MAX_BYTES >> 30));
        }
        let (&version, bytes) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or("it is not a recording")?;
        let version = u16::from_le_bytes(version);
        if !(1..=VERSION).contains(&version) {
            return Err(format!(
                "it is of version {version}; update Onigokko, which reads up to version {VERSION}"
            ));
        }
        const DAMAGED: &str = "its beginning is damaged";
        let (first, mut rest) = Chunk::decode(bytes).ok_or(DAMAGED)?;
        let mut recording = Self::beginning_with(first, behaviours)?;

        while let Some((Chunk::Ticks(ticks), after)) = Chunk::decode(rest) {
            let mut before = Groups::default();
            for tick in ticks {
                let number = recording.last_tick;
                recording.outcomes.push((tick.glance, tick.hash));
                let input = tick.input(&mut before, behaviours);
                recording
                    .inputs
                    .push(number, input.map_err(|cause| format!("at tick {number}: {cause}"))?);
                recording.last_tick += 1;
            }
            rest = after;
        }
        recording.is_damaged = !Chunk::is_cut_short(rest);
        if !rest.is_empty() && !recording.is_damaged {
            recording
                .notes
                .push(format!("it is cut short, and ends at tick {}", recording.last_tick));
        }
        Ok(recording)
    }

    fn beginning_with(chunk: Chunk, behaviours: &Behaviours) -> Result<Self, String> {
        const BAD_SNAPSHOT: &str = "its snapshot is damaged";
        let (rules, seed, scene, tick, description, snapshot) = match chunk {
            Chunk::Start { rules, seed, scene, tick, snapshot: None } => {
                (rules, seed, scene, tick, None, None)
            }
            Chunk::Start { rules: 3, seed, scene, tick, snapshot: Some(snapshot) } => {
                let description = describe_rules_3(&snapshot).map_err(|_| BAD_SNAPSHOT)?;
                (3, seed, scene, tick, Some(description), None)
            }
            Chunk::Start { rules, .. } => {
                return Err(format!("its snapshot is of game rules {rules}, which no release had"));
            }
            Chunk::Midway { rules, seed, scene, tick, description, snapshot } => {
                (rules, seed, scene, tick, Some(description), snapshot)
            }
            Chunk::Ticks(_) => return Err("its beginning is missing".into()),
        };
        let snapshot =
            snapshot.filter(|it| rules == RULES && Sim::restore_with(it, behaviours).is_ok());
        let start = snapshot.map(Start::Snapshot).or(description.map(Start::Description));
        let mut recording = Self {
            rules,
            seed,
            scene: scene.build(behaviours)?,
            inputs: Inputs::default(),
            first_tick: tick,
            last_tick: tick,
            notes: Vec::new(),
            is_damaged: false,
            start: start.unwrap_or(Start::OfTheScene),
            behaviours: behaviours.clone(),
            outcomes: Vec::new(),
        };
        let starts_at = match recording.start {
            Start::OfTheScene => Some(0),
            _ => recording.try_start().map(|sim| sim.tick()),
        };
        if starts_at != Some(tick) || tick > u64::from(u32::MAX) {
            return Err(BAD_SNAPSHOT.into());
        }
        if !recording.is_comparable() {
            let why = match rules == RULES {
                true => "its snapshot is from another build".into(),
                false => {
                    format!("it was made under game rules {rules} and these are rules {RULES}")
                }
            };
            recording
                .notes
                .push(format!("{why}, so its inputs are played but its hashes are not compared"));
        }
        Ok(recording)
    }

    /// An error if damage has taken some of the run before `tick`.
    pub fn check_up_to(&self, tick: u64) -> Result<(), String> {
        match self.is_damaged && tick > self.last_tick {
            true => Err(format!("it is damaged after tick {}", self.last_tick)),
            false => Ok(()),
        }
    }

    pub fn start(&self) -> Sim {
        self.try_start().expect("parsing has tried the start")
    }

    fn try_start(&self) -> Option<Sim> {
        let scene = Arc::clone(&self.scene);
        match &self.start {
            Start::OfTheScene => Some(Sim::new(scene, self.seed)),
            Start::Snapshot(bytes) => Sim::restore_with(bytes, &self.behaviours).ok(),
            Start::Description(text) => Sim::resume(scene, text).ok(),
        }
    }

    /// Whether this build can be expected to give its hashes.
    pub fn is_comparable(&self) -> bool {
        self.rules == RULES && !matches!(self.start, Start::Description(_))
    }

    /// Whether `sim`, just stepped, is not as it was when this was recorded.
    pub fn disagrees_with(&self, sim: &Sim) -> bool {
        let outcome = sim
            .tick()
            .checked_sub(self.first_tick + 1)
            .and_then(|index| self.outcomes.get(index as usize));
        outcome.filter(|_| self.is_comparable()).is_some_and(|&(glance, hash)| {
            glance.is_some_and(|glance| glance != sim.glance())
                || hash.is_some_and(|hash| hash != sim.hash())
        })
    }
}
