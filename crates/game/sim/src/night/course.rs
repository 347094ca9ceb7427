//! The course of a night: from stage to stage, with points won and lanterns lost.

use serde::{Deserialize, Serialize};

use super::progress::Night;
use super::rules::Rules;
use super::stage::{Began, Stage};
use super::waves::dismiss;
use crate::behaviour::blows::Blows;
use crate::behaviour::burst::burst;
use crate::behaviour::cargo::Delivered;
use crate::behaviour::flame::{self, LanternOut};
use crate::behaviour::health::Defeated;
use crate::behaviour::quiver::Quiver;
use crate::behaviour::spirit::Spirit;
use crate::player::Hurt;
use crate::{Id, Tick, ticks};

/// The spirit `by` made off with charged balls of the player `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stolen {
    pub id: Id,
    pub by: Id,
    pub balls: u32,
}

impl Night {
    /// Runs after every other system, and answers their events.
    pub(super) fn step(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.age = self.age.saturating_add(1);
        self.ticks_of_grace = self.ticks_of_grace.saturating_sub(1);
        // An answer can add events, which are answered in their turn.
        let mut answered = 0;
        while tick.events.get(answered).is_some() && !self.stage.is_over() {
            self.answer(answered, rules, tick);
            answered += 1;
        }
        match self.stage {
            Stage::Gathering => self.gather(rules, tick),
            Stage::Watch => self.keep_watch(rules, tick),
            _ if tick.intent.throw_pressed && self.age >= ticks(self.stage.slip_seconds()) => {
                self.go_again(rules, tick)
            }
            Stage::Won | Stage::Lost => {}
        }
        let armed = self.stage == Stage::Watch;
        tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.armed = armed);
        let is_later = self.watch_number(rules) > 1;
        self.lessons.step(tick.world, self.stage, is_later, tick.events);
    }

    fn answer(&mut self, index: usize, rules: &Rules, tick: &mut Tick<'_>) {
        let at_stake = self.stage == Stage::Watch && rules.watch(self.watch).practice.is_none();
        let Some(event) = tick.events.get(index) else { return };
        if let Some(Defeated { id }) = event.get() {
            self.earn(tick.world.get::<Blows>(id).map_or(0.0, |it| it.worth));
        } else if let Some(Delivered { spirits, .. }) = event.get() {
            self.earn(spirits as f32 * rules.tuning.spirit_worth);
        } else if let Some(LanternOut { .. }) = event.get() {
            self.lanterns_lost += u32::from(at_stake);
        } else if let Some(Hurt { id, by }) = event.get() {
            if tick.world.get::<Spirit>(by).is_some() {
                let mut balls = 0;
                tick.world.update(id, |quiver: &mut Quiver| {
                    balls = quiver.charged.len().min(rules.tuning.theft as usize);
                    quiver.charged.drain(..balls);
                });
                tick.events.push(Stolen { id, by, balls: balls as u32 });
                burst(tick, by);
            } else if at_stake && self.ticks_of_grace == 0 {
                self.ticks_of_grace = ticks(rules.tuning.grace);
                if let Some(last) = flame::that_are(tick.world, true).next_back() {
                    flame::set(tick.world, last, false, tick.events);
                }
            }
        }
    }

    fn gather(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.age < self.gather_ticks {
            return self.summon_spirits(rules, tick);
        }
        let charged = tick.world.get::<Quiver>(Id::PLAYER).unwrap_or_default().charged;
        self.checkpoint = (self.score, charged);
        self.sent = vec![0; rules.watch(self.watch).waves.len()];
        self.begin(Stage::Watch, tick);
    }

    fn keep_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.send_waves(rules, tick);
        let (practice, lit) =
            (rules.watch(self.watch).practice, flame::that_are(tick.world, true).count());
        if practice.is_none() && lit == 0 {
            return self.begin(Stage::Lost, tick);
        }
        if self.foes_left(rules, tick.world) > 0
            && practice.is_none_or(|lasts| self.age < ticks(lasts))
        {
            return;
        }
        if practice.is_some() {
            relight(tick, usize::MAX);
        } else {
            self.earn(lit as f32 * rules.tuning.lantern_worth);
            relight(tick, rules.tuning.relit as usize);
        }
        if self.watch + 1 == rules.watches.len() {
            return self.begin(Stage::Won, tick);
        }
        self.watch += 1;
        self.gather_ticks = ticks(rules.watch(self.watch).gather);
        self.begin(Stage::Gathering, tick);
    }

    /// A lost watch is tried again. A won night, or a lost endless one, leads to a new endless one.
    fn go_again(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.stage == Stage::Won || self.is_endless(rules) {
            *self = Self::new(rules, self.difficulty, true);
        } else {
            self.retries += 1;
            self.gather_ticks =
                ticks(rules.watch(self.watch).gather.min(rules.tuning.retry_gather));
        }
        self.score = self.checkpoint.0;
        tick.world
            .update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = self.checkpoint.1.clone());
        relight(tick, usize::MAX);
        self.begin(Stage::Gathering, tick);
    }

    pub(super) fn begin(&mut self, stage: Stage, tick: &mut Tick<'_>) {
        (self.stage, self.age) = (stage, 0);
        dismiss(tick);
        tick.events.push(Began { stage });
    }

    fn earn(&mut self, points: f32) {
        self.score = self.score.saturating_add(points as u32);
    }
}

fn relight(tick: &mut Tick<'_>, most: usize) {
    flame::that_are(tick.world, false)
        .take(most)
        .for_each(|id| flame::set(tick.world, id, true, tick.events));
}
