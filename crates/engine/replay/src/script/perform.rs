//! Turns a script's steps into its inputs, by playing them.

use onigokko_world::{Input, LONGEST_RUN_SECONDS, Sim, TICKS_PER_SECOND, tick_at};

use super::Script;
use crate::steps::{Driver, Step, Turn};
use crate::{Failure, Inputs};

/// The ticks between which one step was performed.
#[derive(Debug, Clone, Copy)]
pub struct StepSpan {
    /// The tick at which the step began.
    pub first_tick: u64,
    /// The tick at which it was done, or failed. A step that only checks something takes no time.
    pub last_tick: u64,
}

/// A trial run in which a driver plays, and whose inputs are kept.
struct Rehearsal<'a> {
    sim: Sim,
    driver: Driver,
    /// The script's own inputs, whose commands still apply.
    commands: &'a Inputs,
    inputs: Inputs,
}

impl Rehearsal<'_> {
    fn step(&mut self, played: Input) {
        let commands = [self.commands.at(self.sim.tick()).commands, played.commands].concat();
        let input = Input { commands, ..played };
        self.sim.step(&input);
        self.inputs.push(self.sim.tick() - 1, input);
        self.driver.observe(&self.sim);
    }

    /// Runs ticks in which the player does nothing, up to `tick`.
    fn rest_until(&mut self, tick: u64, keep_going: &mut dyn FnMut() -> bool) {
        while self.sim.tick() < tick && keep_going() {
            let input = self.driver.rest(&self.sim);
            self.step(input);
        }
    }

    /// Performs one step, which must be done by `last_tick`.
    fn perform(
        &mut self,
        step: &Step,
        last_tick: u64,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Failure> {
        loop {
            match self.driver.perform(step, &self.sim) {
                Turn::Done | Turn::GivenUp => return Ok(()),
                Turn::Failed(failure) => return Err(failure),
                Turn::Play(input) if self.sim.tick() < last_tick && keep_going() => {
                    self.step(*input)
                }
                Turn::Play(_) => return Err(self.driver.abandon(step, &self.sim)),
            }
        }
    }
}

impl Script {
    /// Replaces the script's inputs with those that perform its steps in a trial run from `start`.
    /// It does nothing if the script has no steps. `keep_going` returns `false` to stop early.
    ///
    /// The script then ends at its `seconds`, or else a second after its last step. If a step fails,
    /// the script ends there, and [`Self::step_failure`] says why.
    pub fn perform_steps(&mut self, start: &Sim, keep_going: &mut dyn FnMut() -> bool) {
        if self.steps.is_empty() {
            return;
        }
        let (driver, first_input) = Driver::opening(start);
        let mut rehearsal = Rehearsal {
            sim: start.fork(),
            driver,
            commands: &self.inputs,
            inputs: Inputs::default(),
        };
        rehearsal.step(first_input);

        let last_tick = self.end_tick.unwrap_or(tick_at(LONGEST_RUN_SECONDS));
        for step in &self.steps {
            let first_tick = rehearsal.sim.tick();
            self.step_failure = rehearsal.perform(step, last_tick, keep_going).err();
            self.step_spans.push(StepSpan { first_tick, last_tick: rehearsal.sim.tick() });
            if self.step_failure.is_some() {
                break;
            }
        }

        if self.step_failure.is_none() {
            let after_steps = rehearsal.sim.tick() + u64::from(TICKS_PER_SECOND);
            let end = self.end_tick.unwrap_or(after_steps.max(self.last_expected_tick()));
            rehearsal.rest_until(end, keep_going);
        }
        self.end_tick = Some(rehearsal.sim.tick());
        self.inputs = rehearsal.inputs;
    }

    /// The last step that did something, as opposed to checking, and that had begun by the time of
    /// `failure`. It is the likeliest cause of an unmet condition.
    pub fn action_before(&self, failure: &Failure) -> Option<&Step> {
        let performed = self.steps.iter().zip(&self.step_spans);
        let mut actions =
            performed.filter(|(step, span)| span.first_tick < failure.tick && step.acts());
        actions.next_back().map(|(step, _)| step)
    }
}
