//! A night's settings, as read from a scene's `[night]` and `[[watch]]` tables.

use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::bonus::Bonuses;
use super::captions::Captions;
use super::watch::{Entities, WATCH, Watch};
use crate::behaviour::flame::Flame;
use crate::migrations::retired_keys;
use crate::scene::keys::{Field, Raw, Schema, TableSchema, Variant};
use crate::scene::{Fault, Prefab, Table, Tune, Unit, Value};
use crate::{PrefabId, key_table};

const DIFFICULTY_SCALE: Raw = Raw(|| DifficultyScale::schema("odds"));

key_table! {
    /// The keys that a night adds to a scene's top level.
    const SECTION: SectionKeys = "scene" {
        /// The night's settings and captions
        night: Raw = Raw(|| NIGHT.schema().with(Tuning::key_schemas()).into()),
        /// The watches of a night, in order
        watch: Raw = Raw(|| Schema::list(WATCH.schema())),
    }

    /// The `[night]` table, apart from its [`Tuning`].
    const NIGHT: NightKeys = "night" {
        /// The name of the spirit that the player catches between watches
        spirit: Raw = Raw::NAME,
        /// The multipliers that the easy difficulty applies to foes
        easy: Raw = DIFFICULTY_SCALE,
        /// The multipliers that the normal difficulty applies to foes
        normal: Raw = DIFFICULTY_SCALE,
        /// The multipliers that the hard difficulty applies to foes
        hard: Raw = DIFFICULTY_SCALE,
        /// Replacements for the text that the night shows
        captions: Raw = Raw(|| Captions::schema().into()),
        /// Selects the night's music and weather
        theme: Theme = Variant,
        /// The bonus points for skilful play
        bonuses: Raw = Raw(|| Bonuses::schema("bonuses")),
    }
}

/// Everything that a scene says about its night. It does not change during play.
#[derive(Debug, Clone, Serialize)]
pub struct Rules {
    pub tuning: Tuning,
    /// The multipliers of each difficulty, indexed by [`Difficulty`](crate::Difficulty).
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
    /// Nothing can be lost for this many seconds at the start of the first watch.
    pub(super) safe_for: f32,
    /// The charged balls that a spirit gives at once, if it is caught during a watch.
    pub(super) refill: f32,
    /// The multiplier on the size of each wave while a guest drives the car.
    pub(super) together: f32,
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
            safe_for: 0.0,
            refill: 0.0,
            together: 1.3,
        }
    }
}

impl Tune for Tuning {
    /// Declares the numeric keys of a scene's `[night]` table, each with its help text.
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            // These two keys are obsolete. `by_hand` lists them without binding them to fields, so
            // scenes that still set them load.
            Field::by_hand(retired_keys::LESSONS_FIRST),
            Field::by_hand(retired_keys::RETRY_HOLD),
            Field::new("grace", Unit::Seconds, &mut self.grace).help(
                "After a hit on the player puts a lantern out, no other hit does for this long",
            ),
            Field::new("together", Unit::Factor, &mut self.together)
                .help("The multiplier on the size of each wave while a guest drives the car"),
            Field::new("theft", Unit::Plain, &mut self.theft)
                .help("The number of charged balls that a spirit steals"),
            Field::new("relit", Unit::Plain, &mut self.relit)
                .help("The number of lanterns that are lit again when a watch is cleared"),
            Field::new("spirit_every", Unit::Seconds, &mut self.spirit_every)
                .help("The time between replacements of caught spirits"),
            Field::new("retry_gather", Unit::Seconds, &mut self.retry_gather)
                .help("The longest gathering before a retry"),
            Field::new("growth", Unit::Factor, &mut self.growth)
                .help("The fraction by which each endless watch is larger than the one before"),
            Field::new("spirit_worth", Unit::Plain, &mut self.spirit_worth)
                .help("Points for a spirit delivered"),
            Field::new("lantern_worth", Unit::Plain, &mut self.lantern_worth)
                .help("Points for each lantern lit as a watch is cleared"),
            Field::new("jitter", Unit::Seconds, &mut self.jitter)
                .help("By how much each wave may come early or late"),
            Field::new("safe_for", Unit::Seconds, &mut self.safe_for)
                .help("The time at the start of the first watch in which nothing can be lost"),
            Field::new("refill", Unit::Plain, &mut self.refill).help(
                "The balls from each spirit that appears when the player runs out in a watch",
            ),
        ]
    }
}

impl Default for DifficultyScale {
    fn default() -> Self {
        Self { crowd: 1.0, pace: 1.0, warning: 1.0 }
    }
}

impl Tune for DifficultyScale {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("crowd", Unit::Factor, &mut self.crowd)
                .help("Multiplies the size of each wave"),
            Field::new("pace", Unit::Factor, &mut self.pace)
                .help("Multiplies the walking speed of foes"),
            Field::new("warning", Unit::Factor, &mut self.warning)
                .help("Multiplies the wind-up time of each attack"),
        ]
    }
}

impl Rules {
    /// The watch (round of fighting) at `index`. Any index past the end gives the last watch, which
    /// an endless night repeats.
    pub fn watch(&self, index: usize) -> &Watch {
        &self.watches[index.min(self.watches.len() - 1)]
    }

    /// The most spirits that any gathering has.
    pub(super) fn most_spirits(&self) -> u32 {
        self.watches.iter().map(|watch| watch.spirits).max().unwrap_or(0)
    }

    /// The indices of the watches that are not practices.
    pub(super) fn non_practice_watches(&self) -> impl Iterator<Item = usize> {
        (0..self.watches.len()).filter(|&index| self.watches[index].practice.is_none())
    }

    /// Describes the top-level keys that [`Self::read`] takes.
    pub(crate) fn keys() -> TableSchema {
        SECTION.schema()
    }

    /// Reads a level's rules from the scene's `[[watch]]` tables (its rounds of fighting) and its
    /// optional `[night]` table (its tuning).
    ///
    /// Returns `None` for a scene with neither. It is an error to have `[night]` with no watch, or
    /// watches with no lantern.
    pub(crate) fn read(scene: &mut Table<'_>, prefabs: &[Prefab]) -> Result<Option<Self>, Fault> {
        let night = SECTION.night.get(scene);
        let watch_list = SECTION.watch.get(scene);

        let Some(first_watch) = watch_list.and_then(|list| list.items().next()) else {
            // With no watch, the scene is not a night, so a `[night]` table is a mistake.
            return night.map_or(Ok(None), |night| {
                Err(night.fault("this night has no watch").help("add a `[[watch]]`"))
            });
        };

        let entities = Entities::new(prefabs);
        let read_watch = |value: Value<'_>| value.table(|table| Watch::read(table, &entities));
        let watch_tables = watch_list.into_iter().flat_map(Value::items);
        let watches = watch_tables.map(read_watch).collect::<Result<Vec<_>, _>>()?;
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
            night.table(|table| rules.read_night_table(table, &entities))?;
        }
        Ok(Some(rules))
    }

    /// Overrides the defaults with the keys of the `[night]` table.
    fn read_night_table(
        &mut self,
        table: &mut Table<'_>,
        entities: &Entities<'_>,
    ) -> Result<(), Fault> {
        self.spirit = table.optional(NIGHT.spirit.name, |name| entities.spawnable(name))?;
        let difficulties = [NIGHT.easy, NIGHT.normal, NIGHT.hard];
        for (difficulty, scale) in difficulties.iter().zip(&mut self.difficulty_scales) {
            // A difficulty's table overrides only the multipliers that it names. Setting the
            // difficulty to `false` makes every multiplier 1.
            let preset = *scale;
            table.update(difficulty.name, scale, |value| {
                Ok(DifficultyScale::from_value(Some(preset), value)?.unwrap_or_default())
            })?;
        }
        table
            .update(NIGHT.captions.name, &mut self.captions, |value| value.table(Captions::read))?;
        self.theme = NIGHT.theme.read(table)?;
        table.update(NIGHT.bonuses.name, &mut self.bonuses, |value| {
            Bonuses::from_value(None, value)
        })?;
        self.tuning.read(table)
    }
}
