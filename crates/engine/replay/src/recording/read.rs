//! Opens a recording of any version, made under any rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use onigokko_world::{ENGINE_RULES, Registry, Sandbox, Scene, Sim};

use super::wire::{Chunk, Header, KnownGeometry, MAGIC, MAX_BYTES, PreviousInput, VERSION};
use crate::{Difference, Inputs, differences};

/// A recording file, read and checked.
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
    is_damaged: bool,
    start: Start,
    is_comparable: bool,
    outcomes: Vec<(Option<u32>, Option<u64>)>,
    /// By tick.
    samples: BTreeMap<u64, Vec<u8>>,
}

enum Start {
    OfTheScene,
    /// Bit for bit.
    Snapshot(Vec<u8>),
    /// With everything in its place, but not bit for bit.
    Description(String),
}

impl Recording {
    /// As [`Self::parse_with`], for a run of the engine's [`Sandbox`].
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        Self::parse_with(bytes, &Registry::of::<Sandbox>())
    }

    /// Reads a recording of a game. One that ends early, as a kill leaves it, gives a shorter run and
    /// a note. Damage is an error, and so is another game's recording.
    pub fn parse_with(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        let recording = Self::parse_up_to_damage(bytes, registry)?;
        recording.check_up_to(u64::MAX).map(|()| recording)
    }

    /// Gives the run up to any damage, which [`Self::check_up_to`] then reports.
    pub fn parse_up_to_damage(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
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
                "it is of version {version}; update the game, which reads up to version {VERSION}"
            ));
        }
        const DAMAGED: &str = "its beginning is damaged";
        let (first, mut rest) = Chunk::decode(bytes).ok_or(DAMAGED)?;
        let mut known = KnownGeometry::default();
        let mut recording = Self::beginning_with(first, &mut known, registry)?;

        while let Some((chunk, after)) = Chunk::decode(rest) {
            let ticks = match chunk {
                Chunk::Ticks(ticks) => ticks,
                Chunk::Sample(tick, bytes) => {
                    recording.samples.insert(tick, bytes);
                    Vec::new()
                }
                Chunk::Start { .. } | Chunk::Header(_) => break,
            };
            let mut before = PreviousInput::default();
            for tick in ticks {
                let number = recording.last_tick;
                recording.outcomes.push((tick.quick_hash, tick.hash));
                let input = tick.input(&mut before, &mut known, registry);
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

    fn beginning_with(
        chunk: Chunk,
        known: &mut KnownGeometry,
        registry: &Registry,
    ) -> Result<Self, String> {
        const BAD_SNAPSHOT: &str = "its snapshot is damaged";
        let Header {
            game,
            rules,
            engine_rules,
            seed,
            scene,
            geometry,
            tick,
            description,
            snapshot,
        } = match chunk {
            Chunk::Header(header) => header,
            // Version 1 names no game.
            Chunk::Start { rules, seed, scene, tick, snapshot } => {
                let upgrade =
                    |it: Vec<u8>| registry.upgrade_snapshot(rules, &it).ok_or(BAD_SNAPSHOT);
                let (game, description) =
                    (registry.game.into(), snapshot.map(upgrade).transpose()?);
                Header {
                    geometry: Vec::new(),
                    game,
                    rules,
                    engine_rules: 0,
                    seed,
                    scene,
                    tick,
                    description,
                    snapshot: None,
                }
            }
            Chunk::Ticks(_) | Chunk::Sample(..) => return Err("its beginning is missing".into()),
        };
        if game != registry.game {
            let game = onigokko_document::plain(format_args!("{game:.100}"));
            return Err(format!(
                "it is a recording of the game `{game}`, and this is `{}`",
                registry.game
            ));
        }
        geometry.into_iter().try_for_each(|it| known.read(it))?;
        let scene = scene.build(registry, known)?;
        let mut difference =
            [("game", rules, registry.rules), ("engine", engine_rules, ENGINE_RULES)]
                .into_iter()
                .find(|(_, then, now)| then != now)
                .map(|(of, then, now)| {
                    format!("it was made under {of} rules {then} and these are rules {now}")
                });
        let snapshot = snapshot
            .filter(|it| difference.is_none() && Sim::restore(Arc::clone(&scene), it).is_ok());
        let start = snapshot.map(Start::Snapshot).or(description.map(Start::Description));
        if matches!(start, Some(Start::Description(_))) {
            difference.get_or_insert("its snapshot is from another build".into());
        }
        let note = |why| format!("{why}, so its inputs are played but its hashes are not compared");
        let recording = Self {
            seed,
            scene,
            inputs: Inputs::default(),
            first_tick: tick,
            last_tick: tick,
            is_comparable: difference.is_none(),
            notes: difference.into_iter().map(note).collect(),
            is_damaged: false,
            start: start.unwrap_or(Start::OfTheScene),
            outcomes: Vec::new(),
            samples: BTreeMap::new(),
        };
        let starts_at = match recording.start {
            Start::OfTheScene => Some(0),
            _ => recording.try_start().map(|sim| sim.tick()),
        };
        if starts_at != Some(tick) || tick > u64::from(u32::MAX) {
            return Err(BAD_SNAPSHOT.into());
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

    /// The simulation at its first tick.
    pub fn start(&self) -> Sim {
        self.try_start().expect("parsing has tried the start")
    }

    fn try_start(&self) -> Option<Sim> {
        let scene = Arc::clone(&self.scene);
        match &self.start {
            Start::OfTheScene => Some(Sim::new(scene, self.seed)),
            Start::Snapshot(bytes) => Sim::restore(scene, bytes).ok(),
            Start::Description(text) => Sim::resume(scene, text).ok(),
        }
    }

    /// Whether this build can be expected to give its hashes.
    pub fn is_comparable(&self) -> bool {
        self.is_comparable
    }

    /// How `sim`, just stepped, differs from what was recorded, if part of this tick's state was.
    pub fn differences_from(&self, sim: &Sim) -> Option<Vec<Difference>> {
        let (recorded, mut now) = (sim.read_sample(self.samples.get(&sim.tick())?)?, Vec::new());
        sim.write_sample(&mut now);
        Some(differences([&recorded, &sim.read_sample(&now)?], false))
    }

    /// Whether `sim`, just stepped, is not as it was when this was recorded.
    pub fn disagrees_with(&self, sim: &Sim) -> bool {
        let outcome = sim
            .tick()
            .checked_sub(self.first_tick + 1)
            .and_then(|index| self.outcomes.get(index as usize));
        outcome.filter(|_| self.is_comparable()).is_some_and(|&(quick_hash, hash)| {
            quick_hash.is_some_and(|quick_hash| quick_hash != sim.quick_hash())
                || hash.is_some_and(|hash| hash != sim.physics_hash())
        })
    }
}
