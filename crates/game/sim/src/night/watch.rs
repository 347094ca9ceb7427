//! Reads a scene's `[[watch]]` tables. A watch is one round of fighting, made of waves of foes.

use onigokko_document::suggest;
use serde::{Deserialize, Serialize};

use crate::PrefabId;
use crate::behaviour::health::Health;
use crate::scene::{Fault, Prefab, Table, Unit, Value};

const MAX_WAVE_SIZE: u64 = 10_000;
/// The most foes that one of the chief's phases can call in.
const MAX_CALLED_FOES: u64 = 100;
const MAX_SPIRITS: u64 = 100;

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
    pub(super) fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        let gather = table.optional("gather", seconds)?.unwrap_or(0.0);
        let spirits = table.optional("spirits", |value| value.whole(0..=MAX_SPIRITS))?.unwrap_or(4);
        let practice = table.optional("practice", seconds)?;
        let waves = read_waves(table.require("waves")?, prefabs)?;
        Ok(Self { gather, spirits: spirits as u32, practice, waves })
    }
}

fn read_waves(list: Value<'_>, prefabs: &[Prefab]) -> Result<Vec<Wave>, Fault> {
    let mut waves = Vec::new();
    let mut has_a_chief = false;
    for value in list.items() {
        let wave = value.table(|table| Wave::read(table, prefabs))?;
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
    fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        let gate = table.get("gate");
        let aboard = table.get("aboard");
        if let Some(aboard) = gate.and(aboard) {
            return Err(aboard
                .fault("`gate` and `aboard` both give the place")
                .help("keep one of them"));
        }

        let wave = Self {
            at: table.optional("at", seconds)?.unwrap_or(0.0),
            send: read_prefab_list(table.require("send")?, prefabs, spawnable_prefab)?,
            gates: match gate.or(aboard) {
                Some(names) => read_prefab_list(names, prefabs, named_prefab)?,
                None => Vec::new(),
            },
            is_aboard: aboard.is_some(),
            width: table.optional("width", |value| Unit::Range.read(value))?.unwrap_or(1.0),
            count: table.optional("count", |value| value.whole(1..=MAX_WAVE_SIZE))?.unwrap_or(1)
                as u32,
            every: table.optional("every", seconds)?.unwrap_or(2.0),
            only_when_endless: table.optional("endless", Value::flag)?.unwrap_or(false),
            growth: table.optional("growth", |value| Unit::Factor.read(value))?,
            phases: table.optional("phases", |list| read_phases(list, prefabs))?,
        };

        let can_be_a_chief =
            wave.count == 1 && wave.send.iter().all(|prefab| prefabs[prefab.0].has::<Health>());
        if let Some(phases) = table.peek("phases")
            && !can_be_a_chief
        {
            return Err(phases
                .fault("this wave cannot be a chief")
                .help("send just one, which has `health`"));
        }
        Ok(wave)
    }
}

/// Reads a chief's phases, and sorts them into the order in which they begin.
fn read_phases(list: Value<'_>, prefabs: &[Prefab]) -> Result<Vec<Phase>, Fault> {
    let phases = list.items().map(|value| value.table(|table| Phase::read(table, prefabs)));
    let mut phases = phases.collect::<Result<Vec<_>, _>>()?;
    phases.sort_by(|a, b| b.below.total_cmp(&a.below));
    Ok(phases)
}

impl Phase {
    fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        Ok(Self {
            below: table.require("below")?.number(0.0..=1.0)?,
            becomes: table.optional("becomes", |name| spawnable_prefab(name, prefabs))?,
            calls: table.optional("calls", |name| spawnable_prefab(name, prefabs))?,
            count: table.optional("count", |value| value.whole(1..=MAX_CALLED_FOES))?.unwrap_or(1)
                as u32,
        })
    }
}

fn seconds(value: Value<'_>) -> Result<f32, Fault> {
    Unit::Seconds.read(value)
}

/// Reads one or more entity names, and looks each up with `find`.
fn read_prefab_list(
    list: Value<'_>,
    prefabs: &[Prefab],
    find: fn(Value<'_>, &[Prefab]) -> Result<PrefabId, Fault>,
) -> Result<Vec<PrefabId>, Fault> {
    if list.items().len() == 0 {
        return Err(list.fault("this list is empty").help("name an entity"));
    }
    list.items().map(|name| find(name, prefabs)).collect()
}

/// Looks up the prefab that `value` names.
fn named_prefab(value: Value<'_>, prefabs: &[Prefab]) -> Result<PrefabId, Fault> {
    let name = value.text()?;
    if let Some(index) = prefabs.iter().position(|prefab| prefab.name == name) {
        return Ok(PrefabId(index));
    }

    let mut names: Vec<_> = prefabs.iter().map(|prefab| prefab.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    Err(value.fault(format!("no entity is named `{name}`")).help(suggest(name, &names)))
}

/// Looks up the prefab that `value` names, and checks that the night can spawn it.
pub(super) fn spawnable_prefab(value: Value<'_>, prefabs: &[Prefab]) -> Result<PrefabId, Fault> {
    let id = named_prefab(value, prefabs)?;
    if matches!(&*prefabs[id.0].kind, "player" | "ball" | "fireball") {
        return Err(value.fault("the night cannot send this").help("name an oni or a spirit"));
    }
    Ok(id)
}
