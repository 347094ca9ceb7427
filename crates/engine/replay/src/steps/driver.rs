//! Performs steps one after another, and enforces their timeouts.

use onigokko_world::{Input, Sim, StepStatus, seconds_at, ticks};

use super::actor::Actor;
use super::step::Step;
use super::tasks::{self, Task};
use crate::failure::{Failure, Subject};

/// A step with no `timeout` fails after this long, not counting the time that it spends travelling.
const DEFAULT_TIMEOUT_TICKS: u64 = ticks(30.0) as u64;
/// Such a step also fails if it travels for this long.
const LONGEST_TRAVEL_TICKS: u64 = ticks(300.0) as u64;

/// Turns steps into the input of each tick.
pub struct Driver {
    actor: Actor,
    current: Option<Performance>,
    /// How and when the game ended, if it has.
    ending: Option<String>,
}

/// What the driver has to say in one tick.
pub enum Turn {
    /// Run a tick with this input, and ask again.
    Play(Box<Input>),
    /// The step is finished. No tick needs to be run before the next one begins.
    Done,
    /// The step has run out of `patience`. The next one begins as if it were done.
    GivenUp,
    /// The step cannot be done.
    Failed(Failure),
}

/// A step that is under way.
struct Performance {
    task: Box<dyn Task>,
    first_tick: u64,
    ticks_travelled: u64,
    ticks_blocked: u64,
    /// The last reason that the step gave for being blocked.
    blockage: Option<String>,
}

impl Driver {
    /// Creates a driver whose head and hands start as they are in `input`.
    pub fn new(input: &Input) -> Self {
        Self { actor: Actor::new(input), current: None, ending: None }
    }

    /// Creates the driver of a script that begins at `start`, with the input of the script's first
    /// tick. That tick comes before any step, and puts everything in its zones.
    pub(crate) fn opening(start: &Sim) -> (Self, Input) {
        let standing = Input { head: start.world().player().play_from_head, ..Input::default() };
        let mut driver = Self::new(&standing);
        let input = driver.rest(start);
        (driver, input)
    }

    /// Creates a driver that goes on from where [`Self::actor`] was taken, between two steps.
    pub(crate) fn resume(actor: Actor) -> Self {
        Self { actor, current: None, ending: None }
    }

    pub(crate) fn actor(&self) -> &Actor {
        &self.actor
    }

    /// Carries on from `input`, after something other than the driver has played.
    pub fn take_over(&mut self, input: &Input) {
        self.actor.body = super::body::Body::new(input);
    }

    /// Notes the events of the tick that has just run. Call this after every tick.
    pub fn observe(&mut self, sim: &Sim) {
        self.actor.history.observe(sim);
        if sim.has_just_ended() {
            let phase = sim.phase().unwrap_or_else(|| "over".into());
            self.ending = Some(format!("the game was {phase} at {:.1} s", seconds_at(sim.tick())));
        } else if sim.age() <= 1 {
            self.ending = None;
        }
    }

    /// Works on `step` for one tick. Pass the same step until the result is not [`Turn::Play`].
    pub fn perform(&mut self, step: &Step, sim: &Sim) -> Turn {
        let mut performance = self.current.take().unwrap_or_else(|| Performance {
            task: tasks::start(step),
            first_tick: sim.tick(),
            ticks_travelled: 0,
            ticks_blocked: 0,
            blockage: None,
        });

        self.actor.legs.explains_itself = step.patience.is_none();
        let mut cause_of_failure = None;
        match performance.task.act(&mut self.actor, sim) {
            StepStatus::Done => return self.finish_step(Turn::Done),
            StepStatus::Failed(cause) => cause_of_failure = Some(cause),
            StepStatus::Blocked(cause) => {
                performance.blockage = Some(cause);
                performance.ticks_blocked += 1;
            }
            StepStatus::Travelling => performance.ticks_travelled += 1,
            StepStatus::Working => {}
        }

        if cause_of_failure.is_none() && performance.is_out_of_time(step, sim) {
            let seconds = seconds_at(sim.tick() - performance.first_tick);
            let too_slow = || format!("it was not finished after {seconds:.1} s");
            cause_of_failure = Some(performance.blockage.take().unwrap_or_else(too_slow));
        }
        if let Some(cause) = cause_of_failure {
            if step.patience.is_some() {
                return self.finish_step(Turn::GivenUp);
            }
            let mut failure = performance.failure(step, sim, cause);
            failure.actual.extend(self.ending.as_ref().map(|ending| format!("; {ending}")));
            return self.finish_step(Turn::Failed(failure));
        }
        self.current = Some(performance);
        Turn::Play(self.rest(sim).into())
    }

    /// Clears what the step has left behind, and returns `turn`.
    fn finish_step(&mut self, turn: Turn) -> Turn {
        self.actor.body.cancel_walk_and_controls();
        self.actor.legs.finish_step();
        turn
    }

    /// The input for a tick in which no step is being performed. The hands keep what they hold.
    pub fn rest(&mut self, sim: &Sim) -> Input {
        self.actor.body.input(sim.world())
    }

    /// Gives up on `step` because the run is over, and returns its failure.
    pub(crate) fn abandon(&mut self, step: &Step, sim: &Sim) -> Failure {
        let blockage = self.current.take().and_then(|performance| performance.blockage);
        let cause = blockage.unwrap_or_else(|| "the script's `seconds` ended the run first".into());
        Failure::of_step(step.line, sim.tick(), &step.text, cause)
    }
}

impl Performance {
    fn is_out_of_time(&self, step: &Step, sim: &Sim) -> bool {
        let elapsed = sim.tick() - self.first_tick;
        if step.patience.is_some_and(|patience| self.ticks_blocked > patience) {
            return true;
        }
        if let Some(timeout) = step.timeout {
            return elapsed >= timeout;
        }
        let allowed = DEFAULT_TIMEOUT_TICKS + step.action.stated_ticks();
        elapsed >= allowed + self.ticks_travelled.min(LONGEST_TRAVEL_TICKS)
    }

    /// Describes the failure of `step`. A step that checks a condition gives what it found, in
    /// place of `cause`.
    fn failure(&self, step: &Step, sim: &Sim, cause: String) -> Failure {
        match self.task.mismatch(sim) {
            Some((expected, actual)) => Failure {
                subject: Subject::Condition,
                line: step.line,
                tick: sim.tick(),
                expected,
                actual,
            },
            None => Failure::of_step(step.line, sim.tick(), &step.text, cause),
        }
    }
}
