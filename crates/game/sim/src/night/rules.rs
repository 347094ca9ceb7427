//! A scene's `[night]` and `[[watch]]` tables.

use onigokko_document::suggest;
use serde::Serialize;
use strum::VariantArray;

use super::captions::Captions;
use crate::behaviour::flame::Flame;
use crate::scene::{Fault, Knob, Prefab, Table, Tune, Unit, Value};
use crate::{Difficulty, PrefabId};

const MOST_IN_A_WAVE: u64 = 10_000;
const MOST_SPIRITS: u64 = 100;

#[derive(Debug, Clone, Serialize)]
pub struct Rules {
    pub tuning: Tuning,
    /// By [`Difficulty`].
    pub(super) odds: [DifficultyFactors; 3],
    /// What is gathered.
    pub spirit: Option<PrefabId>,
    #[serde(skip)]
    pub captions: Captions,
    /// Never none.
    pub watches: Vec<Watch>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Tuning {
    pub(super) grace: f32,
    pub(super) theft: f32,
    pub(super) relit: f32,
    pub(super) spirit_every: f32,
    pub(super) retry_gather: f32,
    pub(super) growth: f32,
    pub(super) spirit_worth: f32,
    pub(super) lantern_worth: f32,
}

/// What a difficulty multiplies the size of waves, their speed and their wind-ups by.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct DifficultyFactors {
    pub(super) crowd: f32,
    pub(super) pace: f32,
    pub(super) warning: f32,
}

#[derive(Debug, Clone, Serialize)]
pub struct Watch {
    /// Seconds of gathering before it.
    pub gather: f32,
    pub spirits: u32,
    /// For a practice, in which no lantern is lost: the seconds after which it ends by itself.
    pub practice: Option<f32>,
    pub(super) waves: Vec<Wave>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Wave {
    pub at: f32,
    pub send: PrefabId,
    pub gate: Option<Gate>,
    pub count: u32,
    pub every: f32,
    pub only_when_endless: bool,
    /// In place of the night's own.
    pub growth: Option<f32>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Gate {
    pub prefab: usize,
    /// Of the line behind it along which a wave appears.
    pub width: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            grace: 2.5,
            theft: 3.0,
            relit: 1.0,
            spirit_every: 2.0,
            retry_gather: 30.0,
            growth: 0.35,
            spirit_worth: 50.0,
            lantern_worth: 200.0,
        }
    }
}

impl Tune for Tuning {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("grace", Unit::Seconds, &mut self.grace),
            ("theft", Unit::Plain, &mut self.theft),
            ("relit", Unit::Plain, &mut self.relit),
            ("spirit_every", Unit::Seconds, &mut self.spirit_every),
            ("retry_gather", Unit::Seconds, &mut self.retry_gather),
            ("growth", Unit::Factor, &mut self.growth),
            ("spirit_worth", Unit::Plain, &mut self.spirit_worth),
            ("lantern_worth", Unit::Plain, &mut self.lantern_worth),
        ]
    }
}

impl Default for DifficultyFactors {
    fn default() -> Self {
        Self { crowd: 1.0, pace: 1.0, warning: 1.0 }
    }
}

impl Tune for DifficultyFactors {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("crowd", Unit::Factor, &mut self.crowd),
            ("pace", Unit::Factor, &mut self.pace),
            ("warning", Unit::Factor, &mut self.warning),
        ]
    }
}

impl Rules {
    /// The endless night repeats the last watch.
    pub fn watch(&self, index: usize) -> &Watch {
        &self.watches[index.min(self.watches.len() - 1)]
    }

    /// The index of each that is not a practice.
    pub(super) fn real_watches(&self) -> impl Iterator<Item = usize> {
        (0..self.watches.len()).filter(|&it| self.watches[it].practice.is_none())
    }

    /// `None` for a scene with no watch.
    pub(crate) fn read(scene: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Option<Self>, Fault> {
        let (night, list) = (scene.get("night"), scene.get("watch"));
        let watch = |value: Value<'_>| value.table(|table| Watch::read(table, prefabs));
        let watches =
            list.into_iter().flat_map(Value::items).map(watch).collect::<Result<Vec<_>, _>>()?;
        let Some(first) = list.and_then(|list| list.items().next()) else {
            return night.map_or(Ok(None), |night| {
                Err(night.fault("this night has no watch").help("add a `[[watch]]`"))
            });
        };
        if !prefabs.iter().any(|it| it.has::<Flame>() && it.count > 0) {
            return Err(first
                .fault("there is no lantern to keep in this watch")
                .help("add an entity with `kind = \"lantern\"`"));
        }

        let easy = DifficultyFactors { crowd: 0.6, pace: 0.85, warning: 1.4 };
        let hard = DifficultyFactors { crowd: 1.35, pace: 1.15, warning: 0.85 };
        let mut rules = Self {
            tuning: Tuning::default(),
            odds: [easy, DifficultyFactors::default(), hard],
            spirit: None,
            captions: Captions::default(),
            watches,
        };
        if let Some(night) = night {
            night.table(|table| {
                rules.spirit = table.optional("spirit", |name| template(name, prefabs))?;
                for (difficulty, odds) in Difficulty::VARIANTS.iter().zip(&mut rules.odds) {
                    let preset = *odds;
                    table.update(difficulty.name(), odds, |value| {
                        Ok(DifficultyFactors::from_value(Some(preset), value)?.unwrap_or_default())
                    })?;
                }
                table
                    .update("captions", &mut rules.captions, |value| value.table(Captions::read))?;
                rules.tuning.read(table)
            })?;
        }
        Ok(Some(rules))
    }
}

impl Watch {
    fn read(table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Self, Fault> {
        let seconds = |value: Value<'_>| Unit::Seconds.read(value);
        let wave = |table: &mut Table<'_>| {
            let width = table.optional("width", |value| Unit::Range.read(value))?.unwrap_or(1.0);
            Ok(Wave {
                at: table.optional("at", seconds)?.unwrap_or(0.0),
                send: template(table.require("send")?, prefabs)?,
                gate: table
                    .optional("gate", |name| named(name, prefabs))?
                    .map(|prefab| Gate { prefab, width }),
                count: table
                    .optional("count", |value| value.whole(1..=MOST_IN_A_WAVE))?
                    .unwrap_or(1) as u32,
                every: table.optional("every", seconds)?.unwrap_or(2.0),
                only_when_endless: table.optional("endless", Value::flag)?.unwrap_or(false),
                growth: table.optional("growth", |value| Unit::Factor.read(value))?,
            })
        };
        Ok(Self {
            gather: table.optional("gather", seconds)?.unwrap_or(0.0),
            spirits: table.optional("spirits", |value| value.whole(0..=MOST_SPIRITS))?.unwrap_or(4)
                as u32,
            practice: table.optional("practice", seconds)?,
            waves: table
                .require("waves")?
                .items()
                .map(|value| value.table(wave))
                .collect::<Result<_, _>>()?,
        })
    }
}

fn named(value: Value<'_>, prefabs: &[Prefab]) -> Result<usize, Fault> {
    let name = value.text()?;
    prefabs.iter().position(|it| it.name == name).ok_or_else(|| {
        let mut names: Vec<_> = prefabs.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        value.fault(format!("no entity is named `{name}`")).help(suggest(name, &names))
    })
}

fn template(value: Value<'_>, prefabs: &[Prefab]) -> Result<PrefabId, Fault> {
    let index = named(value, prefabs)?;
    match prefabs[index].kind.as_str() {
        "player" | "ball" => {
            Err(value.fault("the night cannot send this").help("name an oni or a spirit"))
        }
        _ => Ok(PrefabId(index)),
    }
}
