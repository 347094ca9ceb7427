//! A scene's `[[watch]]` tables.

use onigokko_document::suggest;
use serde::{Deserialize, Serialize};

use crate::PrefabId;
use crate::behaviour::health::Health;
use crate::scene::{Fault, Prefab, Table, Unit, Value};

const MOST_IN_A_WAVE: u64 = 10_000;
const MOST_CALLED: u64 = 100;
const MOST_SPIRITS: u64 = 100;

#[derive(Debug, Clone, Serialize)]
pub struct Watch {
    /// Seconds of gathering before it.
    pub gather: f32,
    pub spirits: u32,
    /// For a practice, in which no lantern is lost: the seconds after which it ends by itself.
    pub practice: Option<f32>,
    pub(super) waves: Vec<Wave>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Wave {
    pub at: f32,
    /// Each that comes is any one of these. Never none.
    pub send: Vec<PrefabId>,
    /// They all come by any one of these.
    pub gates: Vec<PrefabId>,
    /// They appear on top of it, wherever it then is, and not behind it.
    pub is_aboard: bool,
    /// Of the line along which they appear.
    pub width: f32,
    pub count: u32,
    pub every: f32,
    pub only_when_endless: bool,
    /// In place of the night's own.
    pub growth: Option<f32>,
    /// With these, it is the chief.
    pub phases: Option<Vec<Phase>>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Phase {
    /// The share of its health at which it begins.
    pub below: f32,
    pub becomes: Option<PrefabId>,
    pub calls: Option<PrefabId>,
    pub count: u32,
}

/// How one wave comes in this watch.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Draw {
    /// Seconds by which it is late.
    pub delay: f32,
    /// Into its gates.
    pub gate: usize,
}

impl Watch {
    pub(super) fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        let mut has_a_chief = false;
        let wave = |value: Value<'_>| {
            let wave = value.table(|table| Wave::read(table, prefabs))?;
            match wave.phases.is_some() && std::mem::replace(&mut has_a_chief, true) {
                true => Err(value
                    .fault("this watch already has a chief")
                    .help("give `phases` to one wave")),
                false => Ok(wave),
            }
        };
        Ok(Self {
            gather: table.optional("gather", seconds)?.unwrap_or(0.0),
            spirits: table.optional("spirits", |value| value.whole(0..=MOST_SPIRITS))?.unwrap_or(4)
                as u32,
            practice: table.optional("practice", seconds)?,
            waves: table.require("waves")?.items().map(wave).collect::<Result<_, _>>()?,
        })
    }
}

impl Wave {
    fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        let any_of = |list: Value<'_>, find: Finder| match list.items().len() {
            0 => Err(list.fault("this list is empty").help("name an entity")),
            _ => list.items().map(|name| find(name, prefabs)).collect::<Result<Vec<_>, _>>(),
        };
        let (gate, aboard) = (table.get("gate"), table.get("aboard"));
        if let Some(aboard) = gate.and(aboard) {
            return Err(aboard
                .fault("`gate` and `aboard` both give the place")
                .help("keep one of them"));
        }
        let phases = |list: Value<'_>| {
            let phases = list.items().map(|it| it.table(|table| Phase::read(table, prefabs)));
            let mut phases = phases.collect::<Result<Vec<_>, _>>()?;
            phases.sort_by(|a, b| b.below.total_cmp(&a.below));
            Ok(phases)
        };
        let wave = Self {
            at: table.optional("at", seconds)?.unwrap_or(0.0),
            send: any_of(table.require("send")?, template)?,
            gates: gate.or(aboard).map_or(Ok(Vec::new()), |it| any_of(it, named))?,
            is_aboard: aboard.is_some(),
            width: table.optional("width", |value| Unit::Range.read(value))?.unwrap_or(1.0),
            count: table.optional("count", |value| value.whole(1..=MOST_IN_A_WAVE))?.unwrap_or(1)
                as u32,
            every: table.optional("every", seconds)?.unwrap_or(2.0),
            only_when_endless: table.optional("endless", Value::flag)?.unwrap_or(false),
            growth: table.optional("growth", |value| Unit::Factor.read(value))?,
            phases: table.optional("phases", phases)?,
        };
        let is_a_chief =
            wave.count == 1 && wave.send.iter().all(|it| prefabs[it.0].has::<Health>());
        match table.peek("phases").filter(|_| !is_a_chief) {
            Some(phases) => Err(phases
                .fault("this wave cannot be a chief")
                .help("send just one, which has `health`")),
            None => Ok(wave),
        }
    }
}

impl Phase {
    fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        Ok(Self {
            below: table.require("below")?.number(0.0..=1.0)?,
            becomes: table.optional("becomes", |name| template(name, prefabs))?,
            calls: table.optional("calls", |name| template(name, prefabs))?,
            count: table.optional("count", |value| value.whole(1..=MOST_CALLED))?.unwrap_or(1)
                as u32,
        })
    }
}

type Finder = fn(Value<'_>, &[Prefab]) -> Result<PrefabId, Fault>;

fn seconds(value: Value<'_>) -> Result<f32, Fault> {
    Unit::Seconds.read(value)
}

fn named(value: Value<'_>, prefabs: &[Prefab]) -> Result<PrefabId, Fault> {
    let name = value.text()?;
    prefabs.iter().position(|it| it.name == name).map(PrefabId).ok_or_else(|| {
        let mut names: Vec<_> = prefabs.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        value.fault(format!("no entity is named `{name}`")).help(suggest(name, &names))
    })
}

pub(super) fn template(value: Value<'_>, prefabs: &[Prefab]) -> Result<PrefabId, Fault> {
    let id = named(value, prefabs)?;
    match matches!(&*prefabs[id.0].kind, "player" | "ball" | "fireball") {
        true => Err(value.fault("the night cannot send this").help("name an oni or a spirit")),
        false => Ok(id),
    }
}
