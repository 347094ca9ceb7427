//! Performs steps from a saved position, just as a script of all the steps so far would.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use onigokko_world::rules::Fired;
use onigokko_world::{Checkpoint, Id, Input, Random, Sim, TICKS_PER_SECOND};

use super::antics;
use super::attempt::Attempt;
use super::coverage::Coverage;
use super::purposes::Hints;
use super::situation::Situation;
use super::task::Task;
use super::watch::{Breach, EventCounts};
use crate::invariants::Invariants;
use crate::steps::{Actor, Driver, Step, Turn};
use crate::{Script, panic_message};

/// A moment between two steps, from which a playthrough can go on.
pub struct Position {
    checkpoint: Checkpoint,
    actor: Actor,
    memory: Memory,
    pub tick: u64,
}

/// What a run has to remember of its past.
#[derive(Clone, Default)]
struct Memory {
    event_counts: EventCounts,
    /// The names of the rules that have fired.
    fired: BTreeSet<String>,
}

/// What the player does in one move.
pub enum Deed {
    /// These steps, until one is given up.
    Purpose(Arc<[Attempt]>),
    /// All of these steps.
    Retrace(Vec<Attempt>),
    /// This many random steps.
    Antics { seed: u64, count: u32 },
}

/// What came of one move.
pub struct Outcome {
    /// The steps that were performed.
    pub steps: Vec<Attempt>,
    pub ticks: u64,
    /// Where the move ended, unless nothing can follow from there.
    pub end: Option<(Position, Situation)>,
    pub breaches: Vec<Breach>,
    pub coverage: Coverage,
}

pub struct Playthrough<'a> {
    task: &'a Task<'a>,
    sim: Sim,
    driver: Driver,
    memory: Memory,
    invariants: Invariants,
    first_tick: u64,
    /// Whether nothing can follow, because the game is over, the time is up, or the engine is at fault.
    is_over: bool,
    /// Whether a step has failed. A script would end there.
    pub has_failed_a_step: bool,
    /// The steps so far, as a script would have them.
    pub steps: Vec<Attempt>,
    /// The distinct breaches so far.
    pub breaches: Vec<Breach>,
    coverage: Coverage,
}

impl<'a> Playthrough<'a> {
    /// Begins at the task's start, and plays the tick that comes before a script's first step.
    pub fn begin(task: &'a Task<'a>) -> Self {
        let (driver, first_input) = Driver::opening(task.start);
        let input =
            Input { commands: task.script.inputs.at(task.start.tick()).commands, ..first_input };
        let mut playthrough = Self::new(task, task.start.fork(), driver, Memory::default());
        playthrough.guarded(|playthrough| playthrough.tick(&input, false));
        playthrough
    }

    pub fn resume(task: &'a Task<'a>, position: &Position) -> Self {
        let driver = Driver::resume(position.actor.clone());
        Self::new(task, position.checkpoint.resume(), driver, position.memory.clone())
    }

    fn new(task: &'a Task<'a>, sim: Sim, driver: Driver, memory: Memory) -> Self {
        Self {
            task,
            first_tick: sim.tick(),
            sim,
            driver,
            memory,
            invariants: Invariants::default(),
            is_over: false,
            has_failed_a_step: false,
            steps: Vec::new(),
            breaches: Vec::new(),
            coverage: Coverage::default(),
        }
    }

    pub fn ticks_played(&self) -> u64 {
        self.sim.tick() - self.first_tick
    }

    /// Makes one move of the search.
    pub fn make(&mut self, deed: &Deed) {
        match deed {
            Deed::Purpose(steps) => {
                for step in steps.iter() {
                    if !self.attempt(step) {
                        break;
                    }
                }
            }
            Deed::Retrace(steps) => {
                for step in steps {
                    self.attempt(step);
                }
            }
            &Deed::Antics { seed, count } => {
                let mut random = Random::new(seed);
                for _ in 0..count {
                    if !self.is_over {
                        self.attempt(&antics::invent(&self.sim, &mut random));
                    }
                }
            }
        }
    }

    /// Tries a step, and returns whether it was done.
    ///
    /// The step is noted with only those limits that it ran into, so that a finding reads well.
    pub fn attempt(&mut self, attempt: &Attempt) -> bool {
        if self.is_over {
            return false;
        }
        let Some(step) = self.parse(&attempt.with_timeout(true)) else { return false };

        let began_at = self.sim.tick();
        let turn = self.guarded(|playthrough| playthrough.perform(&step));
        let is_done = matches!(turn, Some(Some(Turn::Done)));
        let has_timed_out =
            step.timeout.is_some_and(|timeout| self.sim.tick() - began_at >= timeout);
        self.steps.push(if is_done {
            attempt.without_limits()
        } else {
            attempt.with_timeout(has_timed_out)
        });
        self.has_failed_a_step = matches!(turn, Some(Some(Turn::Failed(_))));
        self.is_over |= self.has_failed_a_step;
        is_done
    }

    fn parse(&self, attempt: &Attempt) -> Option<Step> {
        let script = format!("step = [{{ {attempt} }}]");
        let no_scene = &mut |_: &_| Err(String::new());
        let registry = &self.sim.scene().registry;
        Script::parse_with("a step", script.as_bytes(), no_scene, registry).ok()?.steps.pop()
    }

    /// Performs `step`, and returns how it ended, or `None` if the run was over first.
    fn perform(&mut self, step: &Step) -> Option<Turn> {
        while !self.is_over {
            match self.driver.perform(step, &self.sim) {
                Turn::Play(input) => self.tick(&input, false),
                turn => return Some(turn),
            }
        }
        None
    }

    /// Plays the second with which a script ends, and checks what is expected at its end.
    pub fn play_the_end(&mut self) {
        let last_tick = self
            .task
            .script
            .stated_end_tick
            .unwrap_or(self.sim.tick() + u64::from(TICKS_PER_SECOND));
        self.guarded(|playthrough| {
            while playthrough.sim.tick() < last_tick {
                let input = playthrough.driver.rest(&playthrough.sim);
                playthrough.tick(&input, playthrough.sim.tick() + 1 == last_tick);
            }
        });
    }

    /// Runs `work`, and turns a panic into a breach.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let result = catch_unwind(AssertUnwindSafe(|| work(self)));
        if let Err(payload) = &result {
            self.note(Breach::new(
                None,
                format!("it panicked: {}", panic_message(payload)),
                &self.sim,
            ));
            self.is_over = true;
        }
        result.ok()
    }

    fn tick(&mut self, input: &Input, is_the_last: bool) {
        let age_before = self.sim.age();
        // A player who falls out of the world is back at the start by the end of the tick.
        let place = self.sim.world().pose(Id::PLAYER).pos;
        self.sim.step(input);
        self.coverage.observe(&self.sim);
        self.memory.fired.extend(self.sim.events().of().map(|Fired { rule }| rule.to_string()));

        if let Err(description) = self.invariants.check(&self.sim, input) {
            self.note(Breach { expectation: None, description, place });
            self.is_over = true;
        }
        for breach in self.task.watch.check(&self.sim, &mut self.memory.event_counts, is_the_last) {
            self.note(breach);
        }

        let has_restarted = self.sim.age() <= age_before && age_before > 0;
        self.is_over |= self.sim.has_just_ended()
            || has_restarted
            || !Arc::ptr_eq(self.sim.scene(), self.task.start.scene())
            || Some(self.sim.tick()) == self.task.script.stated_end_tick;
    }

    fn note(&mut self, breach: Breach) {
        if !self.breaches.iter().any(|known| known.is_like(&breach)) {
            self.breaches.push(breach);
        }
    }

    /// Ends the move, and saves its last position if the search can go on from there.
    pub fn finish(mut self, hints: &Hints) -> Outcome {
        let end = (!self.is_over).then(|| {
            let position = Position {
                checkpoint: self.sim.checkpoint(),
                actor: self.driver.actor().clone(),
                memory: self.memory.clone(),
                tick: self.sim.tick(),
            };
            (position, Situation::of(&self.sim, &self.memory.fired, hints))
        });

        // The end is played only if it looks as if it would break something, since that takes time.
        let is_sound = !self.has_failed_a_step
            && self.breaches.iter().all(|breach| breach.expectation.is_some());
        if is_sound
            && !self
                .task
                .watch
                .check(&self.sim, &mut self.memory.event_counts.clone(), true)
                .is_empty()
        {
            self.play_the_end();
        }
        Outcome {
            ticks: self.ticks_played(),
            steps: self.steps,
            end,
            breaches: self.breaches,
            coverage: self.coverage,
        }
    }
}
