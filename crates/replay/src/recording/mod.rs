//! Recordings: all that went into a run, and enough of what came out to check it by.

mod wire;

use std::sync::Arc;

use onigokko_sim::{Behaviours, Input, RULES, Scene, Sim, TICKS_PER_SECOND};
use wire::{Chunk, Groups, MAGIC, Tick, VERSION};

use crate::Inputs;

/// Turns a run into bytes: first [`beginning`], then each [`Recorder::drain_into`] in turn.
#[derive(Default)]
pub struct Recorder {
    ticks: Vec<Tick>,
    before: Groups,
}

/// The start of a file whose run goes on from `sim`. Past tick 0 that takes a snapshot.
pub fn beginning(sim: &Sim) -> Vec<u8> {
    let (scene, snapshot) =
        (wire::Scene::new(&sim.scene().origin), (sim.tick() > 0).then(|| sim.save()));
    let start = Chunk::Start { rules: RULES, seed: sim.seed(), scene, tick: sim.tick(), snapshot };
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
    snapshot: Option<Vec<u8>>,
    behaviours: Behaviours,
    outcomes: Vec<(Option<u32>, Option<u64>)>,
}

impl Recording {
    /// Damage after the beginning gives a shorter run and a note.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        Self::parse_with(bytes, &Behaviours::default())
    }

    /// As [`Self::parse`], for a run whose scenes have behaviours of your own.
    pub fn parse_with(bytes: &[u8], behaviours: &Behaviours) -> Result<Self, String> {
        let (&version, bytes) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or("it is not a recording")?;
        let version = u16::from_le_bytes(version);
        if version != VERSION {
            return Err(format!(
                "it is of version {version}; update Onigokko, which reads version {VERSION}"
            ));
        }
        let Some((Chunk::Start { rules, seed, scene, tick, snapshot }, mut rest)) =
            Chunk::decode(bytes)
        else {
            return Err("its beginning is damaged".into());
        };

        let mut notes = Vec::new();
        if rules != RULES {
            notes.push(format!("it was made under game rules {rules} and these are rules {RULES}, so its inputs are played but its hashes are not compared"));
            notes.extend(snapshot.is_some().then(|| {
                "its snapshot is of those rules too, so it starts from the scene's beginning"
                    .to_owned()
            }));
        }
        let snapshot = snapshot.filter(|_| rules == RULES);
        let first_tick = match &snapshot {
            Some(snapshot) => Sim::restore_with(snapshot, behaviours)
                .ok()
                .map(|sim| sim.tick())
                .filter(|&saved| saved == tick)
                .ok_or("its snapshot is damaged")?,
            None => 0,
        };

        let (mut inputs, mut outcomes) = (Inputs::default(), Vec::new());
        while let Some((Chunk::Ticks(ticks), after)) = Chunk::decode(rest) {
            let mut before = Groups::default();
            for tick in ticks {
                let number = first_tick + outcomes.len() as u64;
                outcomes.push((tick.glance, tick.hash));
                inputs.push(
                    number,
                    tick.input(&mut before, behaviours)
                        .map_err(|cause| format!("at tick {number}: {cause}"))?,
                );
            }
            rest = after;
        }
        let last_tick = first_tick + outcomes.len() as u64;
        if !rest.is_empty() {
            notes
                .push(format!("it is cut short or damaged after tick {last_tick}, and ends there"));
        }
        Ok(Self {
            rules,
            seed,
            scene: scene.build(behaviours)?,
            inputs,
            first_tick,
            last_tick,
            notes,
            snapshot,
            behaviours: behaviours.clone(),
            outcomes,
        })
    }

    pub fn start(&self) -> Sim {
        let restored = self
            .snapshot
            .as_deref()
            .and_then(|snapshot| Sim::restore_with(snapshot, &self.behaviours).ok());
        restored.unwrap_or_else(|| Sim::new(Arc::clone(&self.scene), self.seed))
    }

    pub fn is_comparable(&self) -> bool {
        self.rules == RULES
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

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use onigokko_sim::{Hand, Pose};

    use super::*;

    /// Records a head and two hands that never rest. The simulation sees `lie` at its tick.
    fn record(ticks: u64, lie: Option<u64>) -> Vec<u8> {
        let scene = Scene::parse(
            "it",
            b"entity = [{ kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] }]",
            &mut |_| Ok(None),
        );
        let (mut sim, mut recorder) = (Sim::new(Arc::new(scene.unwrap()), 7), Recorder::default());
        let mut bytes = beginning(&sim);
        for tick in 0..ticks {
            let wobble = (tick as f32 * 0.1).sin();
            let pose = Pose::new(Vec3::new(wobble, 1.5, wobble), wobble, wobble);
            let hand = Some(Hand { pose, velocity: Vec3::splat(wobble) });
            let mut input = Input { head: pose, left: hand, right: hand, ..Input::default() };
            input.controls.walk.x = wobble;
            recorder.input(&input);
            input.head.pos.y += if lie == Some(tick) { 1e-6 } else { 0.0 };
            sim.step(&input);
            recorder.outcome(&sim);
            if recorder.waiting_ticks() == 45 {
                recorder.drain_into(&mut bytes);
            }
        }
        bytes
    }

    fn divergence(recording: &Recording) -> Option<u64> {
        let mut sim = recording.start();
        (recording.first_tick + 1..=recording.last_tick).find(|tick| {
            sim.step(&recording.inputs.at(tick - 1));
            recording.disagrees_with(&sim)
        })
    }

    #[test]
    fn a_minute_of_moving_head_and_hands_is_under_a_megabyte_and_verifies() {
        let bytes = record(5400, None);
        let recording = Recording::parse(&bytes).unwrap();
        assert!(bytes.len() < 1_000_000, "{}", bytes.len());
        assert_eq!(
            (recording.last_tick, divergence(&recording), recording.notes.len()),
            (5400, None, 0)
        );
    }

    #[test]
    fn one_altered_input_is_caught_at_its_own_tick() {
        assert_eq!(divergence(&Recording::parse(&record(180, Some(100))).unwrap()), Some(101));
    }

    #[test]
    fn any_cut_or_changed_byte_gives_an_error_or_a_shorter_true_run() {
        let whole = record(135, None);
        for place in (0..whole.len()).step_by(53) {
            let mut changed = whole.clone();
            changed[place] ^= 0x10;
            for recording in [&whole[..place], &changed]
                .into_iter()
                .filter_map(|bytes| Recording::parse(bytes).ok())
            {
                assert!(recording.last_tick < 135 && divergence(&recording).is_none());
            }
        }
    }

    #[test]
    fn under_other_rules_it_plays_and_says_why_it_is_not_compared() {
        let bytes = record(90, Some(3));
        let Some((Chunk::Start { seed, scene, tick, snapshot, .. }, rest)) =
            Chunk::decode(&bytes[8..])
        else {
            unreachable!()
        };
        let mut start = Vec::new();
        Chunk::Start { rules: RULES + 1, seed, scene, tick, snapshot }.append_to(&mut start);
        let recording = Recording::parse(&[&bytes[..8], &start, rest].concat()).unwrap();
        assert_eq!((recording.last_tick, divergence(&recording)), (90, None));
        assert!(recording.notes[0].contains("hashes are not compared"));
    }
}
