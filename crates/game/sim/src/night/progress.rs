//! The [`Night`] resource: the state of a night in progress.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::bonus::Tally;
use super::charm::Charm;
use super::chief::Chief;
use super::lesson::{Lessons, Showing};
use super::rules::Rules;
use super::stage::Stage;
use super::watch::Draw;
use crate::behaviour::nature::Nature;
use crate::{DT, Difficulty, Scene, World, ticks};

/// The state of a night in progress. Its fixed settings are in [`Rules`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Night {
    pub difficulty: Difficulty,
    pub stage: Stage,
    /// Ticks since the stage began.
    #[serde(rename = "age")]
    pub ticks_in_stage: u32,
    /// The current or upcoming watch, as an index into [`Rules::watches`]. In an endless night it
    /// is past the end of that list.
    pub watch: usize,
    pub score: u32,
    /// The points that each source has earned.
    pub tally: Tally,
    /// The number of balls in a row that have hit a foe. A miss or a hit on the player resets it.
    pub streak: u32,
    /// The charms that the player has taken.
    pub charms: Vec<Charm>,
    /// The charms that hang on the rack for the player to choose from.
    pub offers: Vec<Charm>,
    /// The boss of the current watch, once it has spawned.
    pub chief: Option<Chief>,
    /// Ticks for which `throw` has been held on the result screen.
    #[serde(rename = "held")]
    pub retry_held_ticks: u32,
    pub lanterns_lost: u32,
    pub retries: u32,
    /// The length of the current gathering.
    pub(super) gather_ticks: u32,
    /// The number of foes that each wave of this watch has spawned so far.
    #[serde(rename = "sent")]
    pub(super) spawned_per_wave: Vec<u32>,
    /// The random choices for each wave of this watch.
    pub(super) draws: Vec<Draw>,
    /// Ticks until a hit on the player can put out a lantern again.
    pub(super) ticks_of_grace: u32,
    /// The score and the charged balls at the start of the watch, which a retry restores.
    pub(super) checkpoint: (u32, VecDeque<Nature>),
    pub(super) tally_at_checkpoint: Tally,
    pub(super) lessons: Lessons,
}

impl Night {
    /// The night and its rules, or `None` in a scene with no watches.
    pub fn of<'a>(world: &'a World, scene: &'a Scene) -> Option<(&'a Self, &'a Rules)> {
        world.resource::<Option<Self>>().as_ref().zip(scene.section())
    }

    pub(crate) fn new(rules: &Rules, difficulty: Difficulty, endless: bool) -> Self {
        let watch = if endless { rules.watches.len() } else { 0 };
        Self {
            difficulty,
            stage: Stage::Gathering,
            ticks_in_stage: 0,
            watch,
            score: 0,
            tally: Tally::default(),
            tally_at_checkpoint: Tally::default(),
            streak: 0,
            charms: Vec::new(),
            offers: Vec::new(),
            chief: None,
            retry_held_ticks: 0,
            draws: Vec::new(),
            lanterns_lost: 0,
            retries: 0,
            gather_ticks: ticks(rules.watch(watch).gather),
            spawned_per_wave: Vec::new(),
            ticks_of_grace: 0,
            checkpoint: Default::default(),
            lessons: Lessons::new(endless),
        }
    }

    /// Skips ahead to the gathering before the watch at this index.
    pub(super) fn skip_to(&mut self, rules: &Rules, watch: usize) {
        self.watch = watch;
        self.gather_ticks = ticks(rules.watch(watch).gather);
    }

    /// Whether this is an endless night, which repeats the last watch with ever larger waves.
    pub fn is_endless(&self, rules: &Rules) -> bool {
        self.watch >= rules.watches.len()
    }

    /// The watch number that the player sees. It counts from 1 and leaves out practices, so an
    /// opening practice is 0. An endless night counts from 1 again.
    pub fn watch_number(&self, rules: &Rules) -> usize {
        match self.watch.checked_sub(rules.watches.len()) {
            Some(endless_index) => endless_index + 1,
            None => {
                rules.watches[..=self.watch].iter().filter(|watch| watch.practice.is_none()).count()
            }
        }
    }

    /// The seconds left in the gathering, or `None` in any other stage.
    pub fn gathering_seconds_left(&self) -> Option<f32> {
        (self.stage == Stage::Gathering)
            .then(|| self.gather_ticks.saturating_sub(self.ticks_in_stage) as f32 * DT)
    }

    /// The lesson that is being shown, if any.
    pub fn lesson(&self) -> Option<Showing> {
        self.lessons.showing
    }
}
