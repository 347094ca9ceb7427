//! How far a night has come.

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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Night {
    pub difficulty: Difficulty,
    pub stage: Stage,
    /// Ticks since the stage began.
    pub age: u32,
    /// Into [`Rules::watches`], and past their end in the endless night.
    pub watch: usize,
    pub score: u32,
    pub tally: Tally,
    /// Balls in a row that have struck a foe, with the player unhurt.
    pub streak: u32,
    pub charms: Vec<Charm>,
    /// What hangs on the rack.
    pub offers: Vec<Charm>,
    pub chief: Option<Chief>,
    /// Ticks for which `throw` has been held at the result.
    pub held: u32,
    pub lanterns_lost: u32,
    pub retries: u32,
    pub(super) gather_ticks: u32,
    /// How many of each wave have come.
    pub(super) sent: Vec<u32>,
    pub(super) draws: Vec<Draw>,
    pub(super) ticks_of_grace: u32,
    /// The score and the charged balls as the watch began, for a retry.
    pub(super) checkpoint: (u32, VecDeque<Nature>),
    pub(super) tally_at_checkpoint: Tally,
    pub(super) lessons: Lessons,
}

impl Night {
    /// The night and its rules, in a scene that has watches.
    pub fn of<'a>(world: &'a World, scene: &'a Scene) -> Option<(&'a Self, &'a Rules)> {
        world.resource::<Option<Self>>().as_ref().zip(scene.section())
    }

    pub(crate) fn new(rules: &Rules, difficulty: Difficulty, endless: bool) -> Self {
        let watch = if endless { rules.watches.len() } else { 0 };
        Self {
            difficulty,
            stage: Stage::Gathering,
            age: 0,
            watch,
            score: 0,
            tally: Tally::default(),
            tally_at_checkpoint: Tally::default(),
            streak: 0,
            charms: Vec::new(),
            offers: Vec::new(),
            chief: None,
            held: 0,
            draws: Vec::new(),
            lanterns_lost: 0,
            retries: 0,
            gather_ticks: ticks(rules.watch(watch).gather),
            sent: Vec::new(),
            ticks_of_grace: 0,
            checkpoint: Default::default(),
            lessons: Lessons::new(endless),
        }
    }

    /// To the gathering before a watch.
    pub(super) fn skip_to(&mut self, rules: &Rules, watch: usize) {
        (self.watch, self.gather_ticks) = (watch, ticks(rules.watch(watch).gather));
    }

    pub fn is_endless(&self, rules: &Rules) -> bool {
        self.watch >= rules.watches.len()
    }

    /// The number that the player knows the watch by: 0 for a practice, and from 1 again when endless.
    pub fn watch_number(&self, rules: &Rules) -> usize {
        match self.watch.checked_sub(rules.watches.len()) {
            Some(extra) => extra + 1,
            None => rules.watches[..=self.watch].iter().filter(|it| it.practice.is_none()).count(),
        }
    }

    pub fn seconds_to_watch(&self) -> Option<f32> {
        (self.stage == Stage::Gathering)
            .then(|| self.gather_ticks.saturating_sub(self.age) as f32 * DT)
    }

    pub fn lesson(&self) -> Option<Showing> {
        self.lessons.showing
    }
}
