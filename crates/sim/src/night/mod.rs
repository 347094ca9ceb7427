//! The game: gatherings and watches, until sunrise or the last lantern.

mod fortune;
mod lesson;
mod muster;
mod rules;

use std::collections::VecDeque;

pub use fortune::Fortune;
pub use lesson::{Lesson, Showing};
pub use muster::Sent;
pub(crate) use muster::Yard;
pub use rules::{Difficulty, Odds, Rules, Tuning, Watch};
use serde::{Deserialize, Serialize};

use crate::behaviour::ball::Nature;
use crate::behaviour::blows::Blows;
use crate::behaviour::flame;
use crate::behaviour::spirit::Spirit;
use crate::player::quiver::Quiver;
use crate::{DT, Event, Id, ticks};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Gathering,
    Watch,
    Won,
    Lost,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Night {
    pub difficulty: Difficulty,
    pub stage: Stage,
    /// Ticks since the stage began.
    pub age: u32,
    /// Into [`Rules::watches`], and past their end in the endless night.
    pub watch: usize,
    pub score: u32,
    pub lanterns_lost: u32,
    pub retries: u32,
    gather_ticks: u32,
    /// How many of each wave have come.
    sent: Vec<u32>,
    ticks_of_grace: u32,
    /// The score and the charged balls as the watch began, for a retry.
    checkpoint: (u32, VecDeque<Nature>),
    lessons: lesson::Lessons,
}

impl Stage {
    pub const NAMED: [(&str, Self); 4] = [
        ("gathering", Self::Gathering),
        ("watch", Self::Watch),
        ("won", Self::Won),
        ("lost", Self::Lost),
    ];

    /// For this long the fortune slip takes no press, so that a last frantic throw does not dismiss
    /// it, and a sunrise is seen.
    pub fn slip_seconds(self) -> f32 {
        if self == Self::Won { 6.0 } else { 2.0 }
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::Won | Self::Lost)
    }
}

impl Night {
    pub(crate) fn new(rules: &Rules, difficulty: Difficulty, endless: bool) -> Self {
        let watch = if endless { rules.watches.len() } else { 0 };
        Self {
            difficulty,
            stage: Stage::Gathering,
            age: 0,
            watch,
            score: 0,
            lanterns_lost: 0,
            retries: 0,
            gather_ticks: ticks(rules.watch(watch).gather),
            sent: Vec::new(),
            ticks_of_grace: 0,
            checkpoint: Default::default(),
            lessons: lesson::Lessons::new(endless),
        }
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

    /// Runs after every other system, and answers their events.
    pub(crate) fn step(&mut self, rules: &Rules, yard: &mut Yard<'_>, pressed: bool) {
        self.age = self.age.saturating_add(1);
        self.ticks_of_grace = self.ticks_of_grace.saturating_sub(1);
        // An answer can add events, which are answered in their turn.
        let mut answered = 0;
        while let Some(&event) = yard.events.get(answered) {
            self.answer(event, rules, yard);
            answered += 1;
        }
        match self.stage {
            Stage::Gathering => self.gather(rules, yard),
            Stage::Watch => self.keep_watch(rules, yard),
            _ if pressed && self.age >= ticks(self.stage.slip_seconds()) => {
                self.go_again(rules, yard)
            }
            Stage::Won | Stage::Lost => {}
        }
        let armed = self.stage == Stage::Watch;
        yard.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.armed = armed);
        let is_later = self.watch_number(rules) > 1;
        self.lessons.step(yard.world, self.stage, is_later, yard.events);
    }

    fn answer(&mut self, event: Event, rules: &Rules, yard: &mut Yard<'_>) {
        let at_stake = self.stage == Stage::Watch && rules.watch(self.watch).practice.is_none();
        match event {
            _ if self.stage.is_over() => {}
            Event::Defeated { id } => {
                self.earn(yard.world.get::<Blows>(id).map_or(0.0, |it| it.worth))
            }
            Event::Delivered { spirits, .. } => {
                self.earn(spirits as f32 * rules.tuning.spirit_worth)
            }
            Event::LanternOut { .. } if at_stake => self.lanterns_lost += 1,
            Event::Hurt { id, by } if yard.world.get::<Spirit>(by).is_some() => {
                let mut balls = 0;
                yard.world.update(id, |quiver: &mut Quiver| {
                    balls = quiver.charged.len().min(rules.tuning.theft as usize);
                    quiver.charged.drain(..balls);
                });
                yard.events.push(Event::Stolen { id, by, balls: balls as u32 });
                yard.burst(by);
            }
            Event::Hurt { .. } if at_stake && self.ticks_of_grace == 0 => {
                self.ticks_of_grace = ticks(rules.tuning.grace);
                if let Some(last) = flame::that_are(yard.world, true).next_back() {
                    flame::set(yard.world, last, false, yard.events);
                }
            }
            _ => {}
        }
    }

    fn gather(&mut self, rules: &Rules, yard: &mut Yard<'_>) {
        if self.age < self.gather_ticks {
            return self.summon_spirits(rules, yard);
        }
        let charged = yard.world.get::<Quiver>(Id::PLAYER).unwrap_or_default().charged;
        self.checkpoint = (self.score, charged);
        self.sent = vec![0; rules.watch(self.watch).waves.len()];
        self.begin(Stage::Watch, yard);
    }

    fn keep_watch(&mut self, rules: &Rules, yard: &mut Yard<'_>) {
        self.send_waves(rules, yard);
        let (practice, lit) =
            (rules.watch(self.watch).practice, flame::that_are(yard.world, true).count());
        if practice.is_none() && lit == 0 {
            return self.begin(Stage::Lost, yard);
        }
        if self.foes_left(rules, yard.world) > 0
            && practice.is_none_or(|lasts| self.age < ticks(lasts))
        {
            return;
        }
        if practice.is_some() {
            relight(yard, usize::MAX);
        } else {
            self.earn(lit as f32 * rules.tuning.lantern_worth);
            relight(yard, rules.tuning.relit as usize);
        }
        if self.watch + 1 == rules.watches.len() {
            return self.begin(Stage::Won, yard);
        }
        self.watch += 1;
        self.gather_ticks = ticks(rules.watch(self.watch).gather);
        self.begin(Stage::Gathering, yard);
    }

    /// A lost watch is tried again. A won night, or a lost endless one, leads to a new endless one.
    fn go_again(&mut self, rules: &Rules, yard: &mut Yard<'_>) {
        if self.stage == Stage::Won || self.is_endless(rules) {
            *self = Self::new(rules, self.difficulty, true);
        } else {
            self.retries += 1;
            self.gather_ticks =
                ticks(rules.watch(self.watch).gather.min(rules.tuning.retry_gather));
        }
        self.score = self.checkpoint.0;
        yard.world
            .update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = self.checkpoint.1.clone());
        relight(yard, usize::MAX);
        self.begin(Stage::Gathering, yard);
    }

    fn begin(&mut self, stage: Stage, yard: &mut Yard<'_>) {
        (self.stage, self.age) = (stage, 0);
        yard.dismiss();
        yard.events.push(Event::Began { stage });
    }

    fn earn(&mut self, points: f32) {
        self.score = self.score.saturating_add(points as u32);
    }
}

fn relight(yard: &mut Yard<'_>, most: usize) {
    flame::that_are(yard.world, false)
        .take(most)
        .for_each(|id| flame::set(yard.world, id, true, yard.events));
}
