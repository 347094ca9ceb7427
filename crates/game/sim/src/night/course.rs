//! The course of a night: from stage to stage, with points won and lanterns lost.

use serde::{Deserialize, Serialize};

use super::bonus::Source;
use super::charm::Charm;
use super::choosing;
use super::lesson::Situation;
use super::progress::Night;
use super::rules::Rules;
use super::stage::{Began, Stage};
use super::waves::dismiss;
use crate::behaviour::ball::{Hit, Throw};
use crate::behaviour::burst::burst;
use crate::behaviour::flame::{self, LanternOut};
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
            self.keep_score(answered, rules, tick);
            self.answer(answered, rules, tick);
            answered += 1;
        }
        match self.stage {
            Stage::Gathering => self.gather(rules, tick),
            Stage::Watch => self.keep_watch(rules, tick),
            Stage::Won | Stage::Lost => self.await_the_player(rules, tick),
        }
        let armed = self.stage == Stage::Watch;
        tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.armed = armed);
        let is_later = self.watch_number(rules) > 1;
        let situation = Situation {
            stage: self.stage,
            is_later,
            has_offers: !self.offers.is_empty(),
            comes_first: rules.lessons_first,
        };
        self.lessons.step(tick.world, situation, tick.events);
    }

    fn answer(&mut self, index: usize, rules: &Rules, tick: &mut Tick<'_>) {
        let at_stake = self.stage == Stage::Watch && rules.watch(self.watch).practice.is_none();
        let Some(event) = tick.events.get(index) else { return };
        if let Some(Hit { head: true, nature: Some(nature), throw, .. }) = event.get() {
            let is_given_back = self.charms.contains(&Charm::Thrift) && throw != Throw::Returned;
            tick.world.update(Id::PLAYER, |quiver: &mut Quiver| {
                quiver.fill(nature, is_given_back.into())
            });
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
                if let Some(last) = flame::lit_lanterns(tick.world).next_back() {
                    flame::set(tick.world, last, false, tick.events);
                }
            }
        }
    }

    fn gather(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.age < self.gather_ticks {
            self.choose_a_charm(tick);
            self.end_gathering_on_gong(tick);
            return self.summon_spirits(rules, tick);
        }
        // One who has not chosen is not left without.
        self.take_charm(0, tick);
        let charged = tick.world.get::<Quiver>(Id::PLAYER).unwrap_or_default().charged;
        (self.checkpoint, self.tally_at_checkpoint) = ((self.score, charged), self.tally);
        self.draw_waves(rules, tick.random);
        self.begin(Stage::Watch, tick);
    }

    fn keep_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.send_waves(rules, tick);
        self.lead_the_chief(rules, tick);
        let (practice, lit) =
            (rules.watch(self.watch).practice, flame::lit_lanterns(tick.world).count());
        if practice.is_none() && lit == 0 {
            return self.begin(Stage::Lost, tick);
        }
        let is_held = match self.chief {
            Some(_) => !self.has_beaten_the_chief(rules, tick.world),
            None => self.foes_left(rules, tick.world) > 0,
        };
        if is_held && practice.is_none_or(|lasts| self.age < ticks(lasts)) {
            return;
        }
        if practice.is_some() {
            relight(tick, usize::MAX);
        } else {
            self.earn(Source::Lanterns, (lit as f32 * rules.tuning.lantern_worth).floor());
            relight(
                tick,
                rules.tuning.relit as usize + usize::from(self.charms.contains(&Charm::Ember)),
            );
        }
        if self.watch + 1 == rules.watches.len() {
            return self.begin(Stage::Won, tick);
        }
        self.watch += 1;
        self.offer_charms(tick);
        self.gather_ticks = ticks(rules.watch(self.watch).gather);
        self.begin(Stage::Gathering, tick);
    }

    fn await_the_player(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let starts = tick.intent.throw_pressed && self.age >= ticks(self.stage.slip_seconds());
        let goes_on = self.held > 0 && tick.input.controls.buttons.throw;
        self.held = if starts || goes_on { self.held + 1 } else { 0 };
        if self.held > ticks(rules.tuning.retry_hold) {
            self.go_again(rules, tick);
        }
    }

    /// A lost watch is tried again. A won night, or a lost endless one, leads to a new endless one.
    fn go_again(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.stage == Stage::Won || self.is_endless(rules) {
            *self = Self::new(rules, self.difficulty, true);
            choosing::undo_all(tick.world, tick.scene);
        } else {
            self.retries += 1;
            self.gather_ticks =
                ticks(rules.watch(self.watch).gather.min(rules.tuning.retry_gather));
        }
        (self.score, self.tally, self.streak) = (self.checkpoint.0, self.tally_at_checkpoint, 0);
        tick.world
            .update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = self.checkpoint.1.clone());
        relight(tick, usize::MAX);
        self.begin(Stage::Gathering, tick);
    }

    pub(super) fn begin(&mut self, stage: Stage, tick: &mut Tick<'_>) {
        (self.stage, self.age, self.chief, self.held) = (stage, 0, None, 0);
        dismiss(tick);
        tick.events.push(Began { stage });
    }
}

fn relight(tick: &mut Tick<'_>, most: usize) {
    flame::unlit_lanterns(tick.world)
        .take(most)
        .for_each(|id| flame::set(tick.world, id, true, tick.events));
}
