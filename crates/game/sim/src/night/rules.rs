//! A night's settings, as read from a scene's `[night]` and `[[watch]]` tables.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::bonus::Bonuses;
use super::captions::Captions;
use super::watch::{Watch, spawnable_prefab};
use crate::behaviour::flame::Flame;
use crate::migrations::retired_keys;
use crate::scene::{Fault, Knob, Prefab, Table, Tune, Unit, Value};
use crate::{Difficulty, PrefabId};

/// Everything that a scene says about its night. It does not change during play.
#[derive(Debug, Clone, Serialize)]
pub struct Rules {
    pub tuning: Tuning,
    /// The multipliers of each difficulty, indexed by [`Difficulty`].
    #[serde(rename = "odds")]
    pub(super) difficulty_scales: [DifficultyScale; 3],
    /// The prefab of the spirits that the player catches during a gathering.
    pub spirit: Option<PrefabId>,
    #[serde(skip)]
    pub captions: Captions,
    /// With no theme, the night has the shrine's music and no weather.
    #[serde(skip)]
    pub theme: Option<Theme>,
    /// The points for skilful play, or `None` if the night gives none.
    pub bonuses: Option<Bonuses>,
    /// The night's watches, in order. Never empty.
    pub watches: Vec<Watch>,
}

/// The numbers in the `[night]` table.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Tuning {
    /// After a hit on the player puts out a lantern, the seconds in which further hits do not.
    pub(super) grace: f32,
    /// The number of charged balls that a spirit steals.
    pub(super) theft: f32,
    /// The number of lanterns that are lit again when a watch is cleared.
    pub(super) relit: f32,
    /// Seconds between replacements of caught spirits.
    pub(super) spirit_every: f32,
    /// The longest gathering before a retry, in seconds.
    pub(super) retry_gather: f32,
    /// The fraction by which each endless watch is larger than the one before.
    pub(super) growth: f32,
    /// Points for each spirit delivered.
    pub(super) spirit_worth: f32,
    /// Points for each lantern that is still lit when a watch is cleared.
    pub(super) lantern_worth: f32,
    /// Each wave comes early or late by a random time of up to this many seconds.
    pub(super) jitter: f32,
}

/// The multipliers that a difficulty applies to foes.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct DifficultyScale {
    /// Multiplies the size of each wave, and the chief's health.
    pub(super) crowd: f32,
    /// Multiplies walking speed.
    pub(super) pace: f32,
    /// Multiplies the wind-up time of each attack.
    pub(super) warning: f32,
}

/// Selects the music and the weather.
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
    /// The watch at `index`. Any index past the end gives the last, which an endless night repeats.
    pub fn watch(&self, index: usize) -> &Watch {
        &self.watches[index.min(self.watches.len() - 1)]
    }

    /// The indices of the watches that are not practices.
    pub(super) fn non_practice_watches(&self) -> impl Iterator<Item = usize> {
        (0..self.watches.len()).filter(|&index| self.watches[index].practice.is_none())
    }

    /// Reads the rules from a scene's top-level table. Returns `None` for a scene with no watch.
    pub(crate) fn read(scene: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Option<Self>, Fault> {
        let night = scene.get("night");
        let watch_list = scene.get("watch");

        let read_watch = |value: Value<'_>| value.table(|table| Watch::read(table, prefabs));
        let watch_tables = watch_list.into_iter().flat_map(Value::items);
        let watches = watch_tables.map(read_watch).collect::<Result<Vec<_>, _>>()?;

        let Some(first_watch) = watch_list.and_then(|list| list.items().next()) else {
            return night.map_or(Ok(None), |night| {
                Err(night.fault("this night has no watch").help("add a `[[watch]]`"))
            });
        };
        if !prefabs.iter().any(|prefab| prefab.has::<Flame>() && prefab.count > 0) {
            return Err(first_watch
                .fault("there is no lantern to keep in this watch")
                .help("add an entity with `kind = \"lantern\"`"));
        }

        let easy = DifficultyScale { crowd: 0.6, pace: 0.85, warning: 1.4 };
        let hard = DifficultyScale { crowd: 1.35, pace: 1.15, warning: 0.85 };
        let mut rules = Self {
            tuning: Tuning::default(),
            difficulty_scales: [easy, DifficultyScale::default(), hard],
            spirit: None,
            captions: Captions::default(),
            theme: None,
            bonuses: None,
            watches,
        };
        if let Some(night) = night {
            night.table(|table| rules.read_night_table(table, prefabs))?;
        }
        Ok(Some(rules))
    }

    /// Overrides the defaults with the keys of the `[night]` table.
    fn read_night_table(&mut self, table: &mut Table<'_>, prefabs: &[Prefab]) -> Result<(), Fault> {
        self.spirit = table.optional("spirit", |name| spawnable_prefab(name, prefabs))?;
        for (difficulty, scale) in Difficulty::VARIANTS.iter().zip(&mut self.difficulty_scales) {
            let preset = *scale;
            table.update(difficulty.name(), scale, |value| {
                Ok(DifficultyScale::from_value(Some(preset), value)?.unwrap_or_default())
            })?;
        }
        table.update("captions", &mut self.captions, |value| value.table(Captions::read))?;
        table.update("theme", &mut self.theme, |value| value.variant().map(Some))?;
        table.update("bonuses", &mut self.bonuses, |value| Bonuses::from_value(None, value))?;
        retired_keys::skip_in_night(table);
        self.tuning.read(table)
    }
}
