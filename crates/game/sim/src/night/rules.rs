//! A scene's `[night]` and `[[watch]]` tables.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::bonus::Bonuses;
use super::captions::Captions;
use super::watch::{Watch, template};
use crate::behaviour::flame::Flame;
use crate::scene::{Fault, Knob, Prefab, Table, Tune, Unit, Value};
use crate::{Difficulty, PrefabId};

#[derive(Debug, Clone, Serialize)]
pub struct Rules {
    pub tuning: Tuning,
    /// By [`Difficulty`].
    pub(super) odds: [DifficultyScale; 3],
    /// What is gathered.
    pub spirit: Option<PrefabId>,
    #[serde(skip)]
    pub captions: Captions,
    #[serde(skip)]
    /// With none it has the shrine's music, and no weather.
    pub theme: Option<Theme>,
    pub bonuses: Option<Bonuses>,
    /// An attack waits until its lesson has been shown.
    pub lessons_first: bool,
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
    pub(super) jitter: f32,
    pub retry_hold: f32,
}

/// What a difficulty multiplies the size of waves, their speed and their wind-ups by.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct DifficultyScale {
    pub(super) crowd: f32,
    pub(super) pace: f32,
    pub(super) warning: f32,
}

/// The music and the weather.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Theme {
    Shrine,
    Terraces,
    Bridge,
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
            jitter: 0.0,
            retry_hold: 0.0,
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
            ("jitter", Unit::Seconds, &mut self.jitter),
            ("retry_hold", Unit::Seconds, &mut self.retry_hold),
        ]
    }
}

impl Default for DifficultyScale {
    fn default() -> Self {
        Self { crowd: 1.0, pace: 1.0, warning: 1.0 }
    }
}

impl Tune for DifficultyScale {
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

        let easy = DifficultyScale { crowd: 0.6, pace: 0.85, warning: 1.4 };
        let hard = DifficultyScale { crowd: 1.35, pace: 1.15, warning: 0.85 };
        let mut rules = Self {
            tuning: Tuning::default(),
            odds: [easy, DifficultyScale::default(), hard],
            spirit: None,
            captions: Captions::default(),
            theme: None,
            bonuses: None,
            lessons_first: false,
            watches,
        };
        if let Some(night) = night {
            night.table(|table| {
                rules.spirit = table.optional("spirit", |name| template(name, prefabs))?;
                for (difficulty, odds) in Difficulty::VARIANTS.iter().zip(&mut rules.odds) {
                    let preset = *odds;
                    table.update(difficulty.name(), odds, |value| {
                        Ok(DifficultyScale::from_value(Some(preset), value)?.unwrap_or_default())
                    })?;
                }
                table
                    .update("captions", &mut rules.captions, |value| value.table(Captions::read))?;
                table.update("theme", &mut rules.theme, |it| it.variant().map(Some))?;
                table.update("bonuses", &mut rules.bonuses, |it| Bonuses::from_value(None, it))?;
                table.update("lessons_first", &mut rules.lessons_first, Value::flag)?;
                rules.tuning.read(table)
            })?;
        }
        Ok(Some(rules))
    }
}
