//! The night's state machine: moves from stage to stage, and reacts to the events of each tick.

use serde::{Deserialize, Serialize};

use super::bonus::Source;
use super::charm::Charm;
use super::choosing;
use super::lesson::Situation;
use super::progress::Night;
use super::rules::Rules;
use super::stage::{Began, Stage};
use super::waves::dismiss_spawned;
use crate::behaviour::ball::{Hit, Throw};
use crate::behaviour::burst::burst;
use crate::behaviour::flame::{self, LanternOut};
use crate::behaviour::quiver::Quiver;
use crate::behaviour::spirit::Spirit;
use crate::player::Hurt;
use crate::{Id, Tick, ticks};

/// Event: the spirit `by` stole `balls` charged balls from the player `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stolen {
    pub id: Id,
    pub by: Id,
    pub balls: u32,
}

impl Night {
    /// Advances the night by one tick.
    pub(super) fn step(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.ticks_in_stage = self.ticks_in_stage.saturating_add(1);
        self.ticks_of_grace = self.ticks_of_grace.saturating_sub(1);

        // Handling an event can push more events, which this loop then handles too.
        let mut index = 0;
        while tick.events.get(index).is_some() && !self.stage.is_over() {
            self.score_event(index, rules, tick);
            self.handle_event(index, rules, tick);
            index += 1;
        }

        match self.stage {
            Stage::Gathering => self.step_gathering(rules, tick),
            Stage::Watch => self.step_watch(rules, tick),
            Stage::Won | Stage::Lost => self.step_result_screen(rules, tick),
        }

        // Charged balls are thrown only during a watch, so that none is wasted.
        let is_watch = self.stage == Stage::Watch;
        tick.world
            .update(Id::PLAYER, |quiver: &mut Quiver| quiver.allows_charged_throws = is_watch);

        let situation = Situation {
            stage: self.stage,
            is_past_first_watch: self.watch_number(rules) > 1,
            has_offers: !self.offers.is_empty(),
            lessons_first: rules.lessons_first,
        };
        self.lessons.step(tick.world, situation, tick.events);
    }

    /// Applies the consequences of the event at `index`, other than its points.
    fn handle_event(&mut self, index: usize, rules: &Rules, tick: &mut Tick<'_>) {
        let are_lanterns_at_stake =
            self.stage == Stage::Watch && rules.watch(self.watch).practice.is_none();
        let Some(event) = tick.events.get(index) else { return };

        if let Some(Hit { head: true, nature: Some(nature), throw, .. }) = event.get() {
            // The thrift charm refunds a charged ball that hits a head.
            if self.charms.contains(&Charm::Thrift) && throw != Throw::Returned {
                tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(nature, 1));
            }
        } else if let Some(LanternOut { .. }) = event.get() {
            if are_lanterns_at_stake {
                self.lanterns_lost += 1;
            }
        } else if let Some(Hurt { id, by }) = event.get() {
            if tick.world.get::<Spirit>(by).is_some() {
                steal_balls(id, by, rules, tick);
            } else if are_lanterns_at_stake && self.ticks_of_grace == 0 {
                self.ticks_of_grace = ticks(rules.tuning.grace);
                if let Some(last_lantern) = flame::lit_lanterns(tick.world).next_back() {
                    flame::set(tick.world, last_lantern, false, tick.events);
                }
            }
        }
    }

    fn step_gathering(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.ticks_in_stage < self.gather_ticks {
            self.take_pointed_charm(tick);
            self.end_gathering_on_gong(tick);
            self.spawn_spirits(rules, tick);
        } else {
            self.begin_watch(rules, tick);
        }
    }

    /// Saves the checkpoint that a retry restores, and starts the watch.
    fn begin_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        // A player who has not chosen a charm gets the first one on offer.
        self.take_charm(0, tick);

        let charged_balls = tick.world.get::<Quiver>(Id::PLAYER).unwrap_or_default().charged;
        self.checkpoint = (self.score, charged_balls);
        self.tally_at_checkpoint = self.tally;

        self.draw_waves(rules, tick.random);
        self.begin_stage(Stage::Watch, tick);
    }

    /// Spawns the foes that are due, and ends the watch if it has been lost or cleared.
    fn step_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.spawn_due_foes(rules, tick);
        self.step_chief(rules, tick);

        let practice_seconds = rules.watch(self.watch).practice;
        let lit_count = flame::lit_lanterns(tick.world).count();
        if practice_seconds.is_none() && lit_count == 0 {
            self.begin_stage(Stage::Lost, tick);
            return;
        }

        let is_cleared = match self.chief {
            Some(_) => self.has_beaten_the_chief(rules, tick.world),
            None => self.foes_left(rules, tick.world) == 0,
        };
        let is_practice_over =
            practice_seconds.is_some_and(|seconds| self.ticks_in_stage >= ticks(seconds));
        if is_cleared || is_practice_over {
            self.finish_watch(lit_count, rules, tick);
        }
    }

    /// Rewards the player, and moves on to the next gathering or to the win.
    fn finish_watch(&mut self, lit_count: usize, rules: &Rules, tick: &mut Tick<'_>) {
        if rules.watch(self.watch).practice.is_some() {
            relight_lanterns(tick, usize::MAX);
        } else {
            self.earn(Source::Lanterns, (lit_count as f32 * rules.tuning.lantern_worth).floor());
            let mut relit_count = rules.tuning.relit as usize;
            if self.charms.contains(&Charm::Ember) {
                relit_count += 1;
            }
            relight_lanterns(tick, relit_count);
        }

        // An endless night starts past the last watch, so it is never won.
        let was_last_watch = self.watch + 1 == rules.watches.len();
        if was_last_watch {
            self.begin_stage(Stage::Won, tick);
            return;
        }

        self.watch += 1;
        self.offer_charms(tick);
        self.gather_ticks = ticks(rules.watch(self.watch).gather);
        self.begin_stage(Stage::Gathering, tick);
    }

    /// Waits on the result screen until the player has held `throw` for long enough.
    fn step_result_screen(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        // A hold must begin with a fresh press after the lockout.
        let is_locked_out = self.ticks_in_stage < ticks(self.stage.input_lockout_seconds());
        let starts_holding = tick.intent.throw_pressed && !is_locked_out;
        let keeps_holding = self.retry_held_ticks > 0 && tick.input.controls.buttons.throw;
        self.retry_held_ticks =
            if starts_holding || keeps_holding { self.retry_held_ticks + 1 } else { 0 };

        if self.retry_held_ticks > ticks(rules.tuning.retry_hold) {
            self.play_again(rules, tick);
        }
    }

    /// Retries a lost watch. After a win, or a loss in an endless night, starts a new endless
    /// night.
    fn play_again(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.stage == Stage::Won || self.is_endless(rules) {
            *self = Self::new(rules, self.difficulty, true);
            choosing::undo_charm_effects(tick.world, tick.scene);
        } else {
            self.retries += 1;
            let gather_seconds = rules.watch(self.watch).gather.min(rules.tuning.retry_gather);
            self.gather_ticks = ticks(gather_seconds);
        }

        let (score, charged_balls) = &self.checkpoint;
        self.score = *score;
        self.tally = self.tally_at_checkpoint;
        self.streak = 0;
        tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.charged = charged_balls.clone());

        relight_lanterns(tick, usize::MAX);
        self.begin_stage(Stage::Gathering, tick);
    }

    /// Enters `stage`, and removes everything that the previous stage spawned.
    pub(super) fn begin_stage(&mut self, stage: Stage, tick: &mut Tick<'_>) {
        self.stage = stage;
        self.ticks_in_stage = 0;
        self.chief = None;
        self.retry_held_ticks = 0;

        dismiss_spawned(tick);
        tick.events.push(Began { stage });
    }
}

/// A spirit that has hurt the player takes some of their charged balls, and vanishes.
fn steal_balls(player: Id, spirit: Id, rules: &Rules, tick: &mut Tick<'_>) {
    let mut stolen_count = 0;
    tick.world.update(player, |quiver: &mut Quiver| {
        stolen_count = quiver.charged.len().min(rules.tuning.theft as usize);
        quiver.charged.drain(..stolen_count);
    });
    tick.events.push(Stolen { id: player, by: spirit, balls: stolen_count as u32 });
    burst(tick, spirit);
}

/// Lights up to `max_count` of the unlit lanterns, in id order.
fn relight_lanterns(tick: &mut Tick<'_>, max_count: usize) {
    for lantern in flame::unlit_lanterns(tick.world).take(max_count) {
        flame::set(tick.world, lantern, true, tick.events);
    }
}
