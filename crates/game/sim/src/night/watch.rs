//! Reads a scene's `[[watch]]` tables. A watch is one round of fighting, made of waves of foes.

use serde::{Deserialize, Serialize};

use crate::behaviour::health::Health;
use crate::scene::keys::{Flag, Number, Raw, Required, Schema, Whole};
use crate::scene::{Fault, NameIndex, Prefab, Table, Unit, Value};
use crate::{PrefabId, key_table};

const MAX_WAVE_SIZE: u32 = 10_000;
/// The most foes that one of the chief's phases can call in.
const MAX_CALLED_FOES: u32 = 100;
const MAX_SPIRITS: u32 = 100;

key_table! {
    /// A `[[watch]]`.
    pub(super) const WATCH: WatchKeys = "watch" {
        /// The length of the gathering (the pause) before this watch, in seconds
        gather: f32 = Unit::Seconds,
        /// The number of spirits that are kept in the world during that gathering
        spirits: u32 = Whole(0..=MAX_SPIRITS),
        /// Makes this watch a practice, which costs no lantern and ends after this many seconds
        practice: f32 = Unit::Seconds,
        /// The groups of foes that arrive during this watch
        waves: Raw = Required(Raw(|| Schema::list(WAVE.schema()))),
    }

    /// One table of a watch's `waves`.
    const WAVE: WaveKeys = "wave" {
        /// The name of the entity to spawn, or a list of names to pick from at random
        send: Raw = Required(Raw::NAMES),
        /// The name of the entity that foes spawn behind, or a list to pick from at random
        gate: Raw = Raw::NAMES,
        /// The name of the entity that foes spawn on top of, or a list to pick from at random
        aboard: Raw = Raw::NAMES,
        /// Makes this wave the chief (the boss), and lists the changes in its behaviour
        phases: Raw = Raw(|| Schema::list(PHASE.schema())),
        /// The length of the line along which foes spawn, in metres
        width: f32 = Unit::Range,
        /// The time from the start of the watch until the first foe spawns, in seconds
        at: f32 = Unit::Seconds,
        /// The number of foes, before difficulty and growth scale it
        count: u32 = Whole(1..=MAX_WAVE_SIZE),
        /// The time between one foe and the next, in seconds
        every: f32 = Unit::Seconds,
        /// The wave comes only in the endless night
        endless: bool = Flag,
        /// The fraction by which the wave grows with each endless watch
        growth: f32 = Unit::Factor,
    }

    /// One table of a wave's `phases`.
    const PHASE: PhaseKeys = "phase" {
        /// The fraction of the chief's health at which this phase begins
        below: f32 = Required(Number(0.0..=1.0)),
        /// The name of an entity whose attacks, shield and speed the chief takes on
        becomes: Raw = Raw::NAME,
        /// The name of an entity that spawns to help the chief
        calls: Raw = Raw::NAME,
        /// The number of helpers that spawn
        count: u32 = Whole(1..=MAX_CALLED_FOES),
    }
}

/// One round of fighting, and the gathering before it.
#[derive(Debug, Clone, Serialize)]
pub struct Watch {
    /// The length of the gathering before this watch, in seconds.
    pub gather: f32,
    /// The number of spirits that are kept in the world during that gathering.
    pub spirits: u32,
    /// If set, this watch is a practice: no lantern is lost, and it ends by itself after this many
    /// seconds.
    pub practice: Option<f32>,
    pub(super) waves: Vec<Wave>,
}

/// A group of foes that spawn one after another.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Wave {
    /// Seconds from the start of the watch until the first foe spawns.
    pub at: f32,
    /// Each foe is a random one of these prefabs. Never empty.
    pub send: Vec<PrefabId>,
    /// The whole wave enters by a random one of these. If empty, foes spawn at their own position.
    pub gates: Vec<PrefabId>,
    /// Foes spawn on top of the gate, wherever it has moved to, instead of behind it.
    pub is_aboard: bool,
    /// The length of the line along which foes spawn, in metres.
    pub width: f32,
    /// The number of foes, before difficulty and growth scale it.
    pub count: u32,
    /// Seconds between foes, when the wave has its unscaled size.
    pub every: f32,
    pub only_when_endless: bool,
    /// Overrides the night's `growth` for this wave.
    pub growth: Option<f32>,
    /// If set, this wave is the chief, and these are its phases after the first.
    pub phases: Option<Vec<Phase>>,
}

/// A change in the chief's behaviour.
#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Phase {
    /// The fraction of the chief's health at which the phase begins.
    pub below: f32,
    /// The prefab whose speed, attacks and shield the chief takes on.
    pub becomes: Option<PrefabId>,
    /// The prefab of the foes that the chief calls in.
    pub calls: Option<PrefabId>,
    /// The number of foes that it calls in, before difficulty and growth scale it.
    pub count: u32,
}

/// The random choices for one wave, made when the watch begins.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Draw {
    /// Seconds added to the wave's start time. It can be negative.
    pub delay: f32,
    /// An index into [`Wave::gates`].
    pub gate: usize,
}

impl Watch {
    /// Reads one `[[watch]]` table, which describes one round of fighting.
    pub(super) fn read(table: &mut Table<'_>, entities: &Entities<'_>) -> Result<Self, Fault> {
        let gather = WATCH.gather.read(table)?.unwrap_or(0.0);
        let spirits = WATCH.spirits.read(table)?.unwrap_or(4);
        let practice = WATCH.practice.read(table)?;
        let waves = read_waves(WATCH.waves.require(table)?, entities)?;
        Ok(Self { gather, spirits, practice, waves })
    }
}

/// Reads a watch's `waves` list. At most one wave may be the chief (the boss), which `phases`
/// marks.
fn read_waves(list: Value<'_>, entities: &Entities<'_>) -> Result<Vec<Wave>, Fault> {
    let mut waves = Vec::new();
    let mut has_a_chief = false;
    for value in list.items() {
        let wave = value.table(|table| Wave::read(table, entities))?;
        if wave.phases.is_some() {
            if has_a_chief {
                return Err(value
                    .fault("this watch already has a chief")
                    .help("give `phases` to one wave"));
            }
            has_a_chief = true;
        }
        waves.push(wave);
    }
    Ok(waves)
}

impl Wave {
    /// Reads one wave's table. A wave with `phases` is the chief (the boss), so it must send
    /// exactly one foe, which must have health.
    fn read(table: &mut Table<'_>, entities: &Entities<'_>) -> Result<Self, Fault> {
        // Foes spawn behind the entity that `gate` names, or on top of the one that `aboard` names.
        // A wave may give only one of the two.
        let gate = WAVE.gate.get(table);
        let aboard = WAVE.aboard.get(table);
        if gate.is_some()
            && let Some(aboard) = aboard
        {
            return Err(aboard
                .fault("`gate` and `aboard` both give the place")
                .help("keep one of them"));
        }

        let wave = Self {
            at: WAVE.at.read(table)?.unwrap_or(0.0),
            send: read_prefab_list(WAVE.send.require(table)?, |name| entities.spawnable(name))?,
            gates: match gate.or(aboard) {
                Some(names) => read_prefab_list(names, |name| entities.names.read(name))?,
                None => Vec::new(),
            },
            is_aboard: aboard.is_some(),
            width: WAVE.width.read(table)?.unwrap_or(1.0),
            count: WAVE.count.read(table)?.unwrap_or(1),
            every: WAVE.every.read(table)?.unwrap_or(2.0),
            only_when_endless: WAVE.endless.read(table)?.unwrap_or(false),
            growth: WAVE.growth.read(table)?,
            phases: table.optional(WAVE.phases.name, |list| read_phases(list, entities))?,
        };

        let can_be_a_chief = wave.count == 1
            && wave.send.iter().all(|prefab| entities.prefabs[prefab.0].has::<Health>());
        if let Some(phases) = WAVE.phases.peek(table)
            && !can_be_a_chief
        {
            return Err(phases
                .fault("this wave cannot be a chief")
                .help("send just one, which has `health`"));
        }
        Ok(wave)
    }
}

/// Reads a boss's phases, and sorts them into the order in which they begin. A phase begins when
/// the boss's health falls to its `below` fraction, so the highest fraction comes first.
fn read_phases(list: Value<'_>, entities: &Entities<'_>) -> Result<Vec<Phase>, Fault> {
    let phases = list.items().map(|value| value.table(|table| Phase::read(table, entities)));
    let mut phases = phases.collect::<Result<Vec<_>, _>>()?;
    phases.sort_by(|a, b| b.below.total_cmp(&a.below));
    Ok(phases)
}

impl Phase {
    /// Reads one table of a boss's `phases` list.
    fn read(table: &mut Table<'_>, entities: &Entities<'_>) -> Result<Self, Fault> {
        Ok(Self {
            below: PHASE.below.read_required(table)?,
            becomes: table.optional(PHASE.becomes.name, |name| entities.spawnable(name))?,
            calls: table.optional(PHASE.calls.name, |name| entities.spawnable(name))?,
            count: PHASE.count.read(table)?.unwrap_or(1),
        })
    }
}

/// Reads one or more entity names, and looks each up with `find`.
fn read_prefab_list(
    list: Value<'_>,
    find: impl Fn(Value<'_>) -> Result<PrefabId, Fault>,
) -> Result<Vec<PrefabId>, Fault> {
    if list.items().len() == 0 {
        return Err(list.fault("this list is empty").help("name an entity"));
    }
    list.items().map(find).collect()
}

/// The prefabs that a night can name.
pub(super) struct Entities<'a> {
    prefabs: &'a [Prefab],
    names: NameIndex,
}

impl<'a> Entities<'a> {
    pub fn new(prefabs: &'a [Prefab]) -> Self {
        Self { prefabs, names: NameIndex::new(prefabs) }
    }

    /// Looks up the prefab that `value` names, and checks that the night can spawn it.
    pub fn spawnable(&self, value: Value<'_>) -> Result<PrefabId, Fault> {
        let id = self.names.read(value)?;
        if matches!(&*self.prefabs[id.0].kind, "player" | "ball" | "fireball") {
            return Err(value.fault("the night cannot send this").help("name an oni or a spirit"));
        }
        Ok(id)
    }
}
