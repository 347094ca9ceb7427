//! The [`Night`] resource, a state machine that moves from stage to stage and passes each tick's
//! events to its parts.

use serde::{Deserialize, Serialize};

use super::bonus::Source;
use super::charm::Charm;
use super::chief::Chief;
use super::choosing::{self, Charms};
use super::fortune::{Fortune, Setbacks};
use super::gathering::{self, Deadline};
use super::lesson::{Lessons, Showing, Situation};
use super::refill;
use super::retry::{Checkpoint, RETRY_HOLD_TICKS};
use super::rules::Rules;
use super::score::{Score, Scorer};
use super::spawner::{Spawner, dismiss_spawned};
use super::stage::{Began, Stage};
use super::waves::Waves;
use crate::behaviour::ball::{Hit, Throw};
use crate::behaviour::burst::burst;
use crate::behaviour::cargo::has_a_driving_guest;
use crate::behaviour::flame::{self, LanternOut};
use crate::behaviour::quiver::Quiver;
use crate::behaviour::spirit::Spirit;
use crate::player::Hurt;
use crate::player::SelectHold;
use crate::{Difficulty, Id, Scene, Tick, World, ticks};

/// Event: the spirit `by` stole `balls` charged balls from the player `id`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stolen {
    pub id: Id,
    pub by: Id,
    pub balls: u32,
}

/// The state of a night in progress. Its fixed settings are in [`Rules`].
#[derive(Debug, Clone)]
pub struct Night {
    pub difficulty: Difficulty,
    pub stage: Stage,
    /// Ticks since the stage began.
    pub ticks_in_stage: u32,
    /// The current or upcoming watch, as an index into [`Rules::watches`]. In an endless night it
    /// is past the end of that list.
    pub watch: usize,
    pub score: Score,
    pub charms: Charms,
    pub setbacks: Setbacks,
    pub retry_hold: SelectHold,
    /// The end of the current gathering.
    pub(super) deadline: Deadline,
    pub(super) waves: Waves,
    /// Ticks until a hit on the player can put out a lantern again.
    pub(super) ticks_of_grace: u32,
    pub(super) checkpoint: Checkpoint,
    /// This is the gathering before a retry. It earns no points, since the first attempt's
    /// gathering has already been paid for.
    pub(super) is_before_a_retry: bool,
    /// A guest was driving when this watch began, so its waves are larger.
    pub(super) is_together: bool,
    pub(super) lessons: Lessons,
}

impl Night {
    /// The night and its rules, or `None` in a scene with no watches.
    pub fn of<'a>(world: &'a World, scene: &'a Scene) -> Option<(&'a Self, &'a Rules)> {
        world.resource::<Option<Self>>().as_ref().zip(scene.section())
    }

    /// A night (one level) at its start. An endless night starts just past the last listed watch,
    /// with the tutorial turned off.
    pub(crate) fn new(rules: &Rules, difficulty: Difficulty, endless: bool) -> Self {
        let watch = if endless { rules.watches.len() } else { 0 };
        Self {
            difficulty,
            stage: Stage::Gathering,
            ticks_in_stage: 0,
            watch,
            score: Score::default(),
            charms: Charms::default(),
            setbacks: Setbacks::default(),
            retry_hold: SelectHold::default(),
            deadline: Deadline::after(rules.watch(watch).gather),
            waves: Waves::default(),
            ticks_of_grace: 0,
            checkpoint: Checkpoint::default(),
            is_before_a_retry: false,
            is_together: false,
            lessons: Lessons::new(endless),
        }
    }

    /// Skips ahead to the pause before the watch (a round of fighting) at this index, and sets the
    /// time at which that pause ends.
    pub(super) fn skip_to(&mut self, rules: &Rules, watch: usize) {
        self.watch = watch;
        self.deadline = Deadline::after(rules.watch(watch).gather);
    }

    /// Whether this is an endless night, which repeats the last watch (round of fighting) with ever
    /// larger waves.
    pub fn is_endless(&self, rules: &Rules) -> bool {
        self.watch >= rules.watches.len()
    }

    /// The number of the current watch (round of fighting), as the player sees it.
    ///
    /// It counts from 1. Practice rounds are not counted, so an opening practice is number 0. An
    /// endless night counts from 1 again.
    pub fn watch_number(&self, rules: &Rules) -> usize {
        // An index past the end of the listed watches means that the night is endless.
        match self.watch.checked_sub(rules.watches.len()) {
            Some(endless_index) => endless_index + 1,
            None => {
                rules.watches[..=self.watch].iter().filter(|watch| watch.practice.is_none()).count()
            }
        }
    }

    /// The seconds left in the gathering (the pause before a fight), or `None` in any other stage.
    pub fn gathering_seconds_left(&self) -> Option<f32> {
        (self.stage == Stage::Gathering).then(|| self.deadline.seconds_left(self.ticks_in_stage))
    }

    /// The lesson that is being shown, if any.
    pub fn lesson(&self) -> Option<Showing> {
        self.lessons.showing
    }

    /// The player's rank, or `None` until the night is won or lost.
    pub fn fortune(&self) -> Option<Fortune> {
        self.setbacks.fortune(self.stage)
    }

    /// The boss of the current watch, once it has spawned.
    pub fn chief(&self) -> Option<Chief> {
        self.waves.chief
    }

    /// Whether the chief has been defeated, and the fight has stopped for its fall.
    pub fn is_chief_falling(&self, rules: &Rules, world: &World) -> bool {
        self.waves.is_chief_falling(&self.spawner(rules), world)
    }

    /// The fractions of the chief's health at which its later phases begin.
    pub fn phase_thresholds<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = f32> + use<'a> {
        let phases = self.chief().map(|chief| chief.phases(&rules.watch(self.watch).waves));
        phases.unwrap_or_default().iter().map(|phase| phase.below)
    }

    /// The number of foes still to be defeated in this watch, including those yet to spawn.
    pub fn foes_left(&self, rules: &Rules, world: &World) -> u32 {
        if self.stage == Stage::Watch {
            self.waves.foes_left(&self.spawner(rules), world)
        } else {
            0
        }
    }

    /// Whether the night is in the opening seconds in which nothing can be lost.
    fn is_safe(&self, rules: &Rules) -> bool {
        self.watch == 0
            && self.stage == Stage::Watch
            && self.ticks_in_stage < ticks(rules.tuning.safe_for)
    }

    /// The spawner of the current or upcoming watch.
    pub(super) fn spawner<'a>(&self, rules: &'a Rules) -> Spawner<'a> {
        let spawner = Spawner::new(rules, self.watch, self.difficulty, &self.charms);
        if self.is_together { spawner.with_crowd_scaled(rules.tuning.together) } else { spawner }
    }

    fn scorer(&mut self) -> Scorer<'_> {
        Scorer { score: &mut self.score, charms: &self.charms }
    }

    /// Advances the night by one tick.
    pub(super) fn step(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        self.ticks_in_stage = self.ticks_in_stage.saturating_add(1);
        self.ticks_of_grace = self.ticks_of_grace.saturating_sub(1);

        // Handling an event can push more events, which this loop then handles too.
        let mut index = 0;
        while tick.events.get(index).is_some() && !self.stage.is_over() {
            let stage = self.stage;
            if !self.is_before_a_retry {
                self.scorer().score_event(index, stage, rules, tick);
            }
            self.handle_event(index, rules, tick);
            index += 1;
        }

        match self.stage {
            Stage::Gathering => self.step_gathering(rules, tick),
            Stage::Watch => self.step_watch(rules, tick),
            Stage::Won | Stage::Lost => self.step_result_screen(rules, tick),
        }

        flame::shelter_all(tick.world, self.is_safe(rules));

        // Charged balls are thrown only during a watch, so that none is wasted.
        let is_watch = self.stage == Stage::Watch;
        tick.world
            .update(Id::PLAYER, |quiver: &mut Quiver| quiver.allows_charged_throws = is_watch);

        // Run the tutorial last, so that it sees this tick's final stage and events.
        let situation = Situation {
            stage: self.stage,
            is_past_first_watch: self.watch_number(rules) > 1,
            has_offers: !self.charms.offers.is_empty(),
            rewritten: rules.captions.rewritten_lessons(),
        };
        self.lessons.step(tick.world, situation, tick.events);
    }

    /// Applies the consequences of this tick's event at `index`, other than its points.
    ///
    /// A head shot may refund its ball. A lantern that goes out counts against the player's rank. A
    /// spirit that hurts the player steals balls, and any other attacker puts out a lantern.
    fn handle_event(&mut self, index: usize, rules: &Rules, tick: &mut Tick<'_>) {
        // Lanterns are lost only during a fight that is not a practice.
        let are_lanterns_at_stake =
            self.stage == Stage::Watch && rules.watch(self.watch).practice.is_none();
        let Some(event) = tick.events.get(index) else { return };

        if let Some(Hit { head: true, nature: Some(nature), throw, .. }) = event.get() {
            // The thrift upgrade refunds a charged ball that hits a head. A returned fireball never
            // came from the player's stock, so it earns no refund.
            if self.charms.has(Charm::Thrift) && throw != Throw::Returned {
                tick.world.update(Id::PLAYER, |quiver: &mut Quiver| quiver.fill(nature, 1));
            }
        } else if let Some(LanternOut { .. }) = event.get() {
            if are_lanterns_at_stake {
                self.setbacks.lanterns_lost += 1;
            }
        } else if let Some(Hurt { id, by }) = event.get() {
            if tick.world.get::<Spirit>(by).is_some() {
                let theft = if self.is_safe(rules) { 0 } else { rules.tuning.theft as usize };
                steal_balls(id, by, theft, tick);
            } else if are_lanterns_at_stake && self.ticks_of_grace == 0 {
                // A hit on the player costs a lantern, and starts a grace period.
                self.ticks_of_grace = ticks(rules.tuning.grace);
                if let Some(last_lantern) = flame::lit_lanterns(tick.world).next_back() {
                    flame::set(tick.world, last_lantern, false, tick.events);
                }
            }
        }
    }

    /// Runs one tick of the gathering, which is the pause before a fight. The player can pick an
    /// upgrade, catch spirits, or strike the gong to start early.
    fn step_gathering(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.deadline.has_passed(self.ticks_in_stage) {
            self.begin_watch(rules, tick);
            return;
        }
        self.charms.take_pointed(self.ticks_in_stage, tick);
        self.deadline.shorten_on_gong(self.ticks_in_stage, tick);
        gathering::replace_spirits(
            rules.watch(self.watch).spirits,
            self.ticks_in_stage,
            rules,
            tick,
        );
    }

    /// Starts a watch (a round of fighting). Saves the checkpoint that a retry restores, and makes
    /// the random choices for the round's waves.
    fn begin_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        // A player who has not chosen an upgrade gets the first on offer. If they have, none is on
        // offer, and this does nothing.
        self.charms.take(0, tick);

        // A scene's rules can award points too, and those must not add up over retries either.
        if std::mem::take(&mut self.is_before_a_retry) {
            self.score = self.checkpoint.score();
        }
        self.is_together = has_a_driving_guest(tick.world);
        self.checkpoint = Checkpoint::capture(&self.score, tick.world);
        self.waves = Waves::draw(&rules.watch(self.watch).waves, rules.tuning.jitter, tick.random);
        self.begin_stage(Stage::Watch, tick);
    }

    /// Runs one tick of a watch (a round of fighting). Spawns the foes that are due, and ends the
    /// round if every lantern is out or the foes are beaten. A practice round cannot be lost, and
    /// also ends when its time is up.
    fn step_watch(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let spawner = self.spawner(rules);
        if self.is_safe(rules) {
            self.waves.pause_for_waiting_foe(tick.world);
        }
        self.waves.step(self.ticks_in_stage, &spawner, tick);
        if !self.waves.is_chief_falling(&spawner, tick.world) {
            if has_a_driving_guest(tick.world) {
                gathering::replace_spirits(rules.most_spirits(), self.ticks_in_stage, rules, tick);
            } else {
                refill::step(rules, tick);
            }
        }

        let practice_seconds = rules.watch(self.watch).practice;
        let lit_count = flame::lit_lanterns(tick.world).count();
        if practice_seconds.is_none() && lit_count == 0 {
            self.begin_stage(Stage::Lost, tick);
            return;
        }

        let is_cleared = self.waves.are_cleared(&spawner, tick.world);
        let is_practice_over =
            practice_seconds.is_some_and(|seconds| self.ticks_in_stage >= ticks(seconds));
        if is_cleared || is_practice_over {
            self.finish_watch(lit_count, rules, tick);
        }
    }

    /// Ends a round of fighting that the player has survived. Awards points for the `lit_count`
    /// lanterns that are still lit, relights some, and moves on to the next pause or to the win.
    fn finish_watch(&mut self, lit_count: usize, rules: &Rules, tick: &mut Tick<'_>) {
        if rules.watch(self.watch).practice.is_some() {
            relight_all_lanterns(tick);
        } else {
            let points = (lit_count as f32 * rules.tuning.lantern_worth).floor();
            self.scorer().earn(Source::Lanterns, points);

            let mut relit_count = rules.tuning.relit as usize;
            if self.charms.has(Charm::Ember) {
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
        self.charms.offer(tick);
        self.deadline = Deadline::after(rules.watch(self.watch).gather);
        self.begin_stage(Stage::Gathering, tick);
    }

    /// Waits on the result screen until the player has held `throw` for long enough.
    fn step_result_screen(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        let is_locked_out = self.ticks_in_stage < ticks(self.stage.input_lockout_seconds());
        self.retry_hold.step(tick, !is_locked_out);
        if self.retry_hold.ticks() > RETRY_HOLD_TICKS {
            self.play_again(rules, tick);
        }
    }

    /// Leaves the result screen. After a loss in an ordinary level, the player retries the round
    /// that they lost. After a win, or a loss in the endless mode, a new endless game begins.
    fn play_again(&mut self, rules: &Rules, tick: &mut Tick<'_>) {
        if self.stage == Stage::Won || self.is_endless(rules) {
            *self = Self::new(rules, self.difficulty, true);
            choosing::undo_charm_effects(tick.world, tick.scene);
        } else {
            self.setbacks.retries += 1;
            self.is_before_a_retry = true;
            let gather_seconds = rules.watch(self.watch).gather.min(rules.tuning.retry_gather);
            self.deadline = Deadline::after(gather_seconds);
        }

        // A retry gets back the points and balls from the start of the round. A new game has an
        // empty checkpoint, so restoring it clears the points and balls.
        self.checkpoint.restore(&mut self.score, tick.world);
        relight_all_lanterns(tick);
        self.begin_stage(Stage::Gathering, tick);
    }

    /// Enters `stage`, and removes everything that the previous stage spawned.
    pub(super) fn begin_stage(&mut self, stage: Stage, tick: &mut Tick<'_>) {
        self.stage = stage;
        self.ticks_in_stage = 0;
        self.waves.chief = None;
        self.retry_hold = SelectHold::default();

        dismiss_spawned(tick);
        tick.events.push(Began { stage });
    }
}

/// A spirit that has hurt the player takes up to `theft` of their charged balls, and vanishes.
fn steal_balls(player: Id, spirit: Id, theft: usize, tick: &mut Tick<'_>) {
    let mut stolen_count = 0;
    tick.world.update(player, |quiver: &mut Quiver| {
        stolen_count = quiver.charged.len().min(theft);
        quiver.charged.drain(..stolen_count);
    });
    tick.events.push(Stolen { id: player, by: spirit, balls: stolen_count as u32 });
    burst(tick, spirit);
}

fn relight_all_lanterns(tick: &mut Tick<'_>) {
    relight_lanterns(tick, usize::MAX);
}

/// Lights up to `max_count` of the unlit lanterns, in id order.
fn relight_lanterns(tick: &mut Tick<'_>, max_count: usize) {
    for lantern in flame::unlit_lanterns(tick.world).take(max_count) {
        flame::set(tick.world, lantern, true, tick.events);
    }
}
