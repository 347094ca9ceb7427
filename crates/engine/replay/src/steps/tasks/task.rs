//! The interface of a task, and the choosing of a task's target.

use onigokko_world::{Id, Sim, StepStatus, StepTarget};

use crate::steps::actor::Actor;
use crate::steps::body::feet;
use crate::steps::step::Target;
use crate::steps::targets::{candidates, locate};

/// One performance of a step.
pub trait Task {
    /// Looks at the world, and tells the actor's body what to do in the next tick.
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus;

    /// For a step with a condition that does not hold, what was expected and what was found.
    fn mismatch(&self, _sim: &Sim) -> Option<(String, String)> {
        None
    }
}

/// Like a [`Task`], for a step that has a target. [`Targeted`] finds that target.
pub trait TargetedTask {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus;

    /// Whether the task has got far enough to go on if its target is removed, as a coin is when it
    /// is picked up. It is then given the target as it last was.
    fn outlives_its_target(&self) -> bool {
        false
    }

    /// Whether the task could be done with `target`, among several that have the same name.
    fn suits(&self, _sim: &Sim, _target: &StepTarget) -> bool {
        true
    }
}

/// Makes a [`Task`] that finds `target`, and then runs the task that `new_task` creates.
pub fn targeted<T: TargetedTask + 'static>(
    target: Target,
    new_task: impl Fn() -> T + 'static,
) -> Box<dyn Task> {
    let task = new_task();
    Box::new(Targeted {
        target,
        task,
        new_task: Box::new(new_task),
        chosen: None,
        passed_over: Vec::new(),
        next_choice_tick: 0,
    })
}

/// Waits for a step's target to exist, and chooses among the entities that its name could mean.
struct Targeted<T> {
    target: Target,
    task: T,
    /// Creates the task afresh, for another entity.
    new_task: Box<dyn Fn() -> T>,
    /// The chosen target, as it was when it was last seen.
    chosen: Option<StepTarget>,
    /// The entities for which the task was blocked, the earliest first.
    passed_over: Vec<Id>,
    /// The earliest tick at which a blocked task may be given another entity.
    next_choice_tick: u64,
}

impl<T: TargetedTask> Task for Targeted<T> {
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus {
        /// A blocked task tries another entity of the same name at most this often.
        const CHOICE_TICKS: u64 = onigokko_world::ticks(0.25) as u64;

        let target = match self.current_target(actor, sim) {
            Ok(target) => target,
            Err(status) => return status,
        };
        let status = self.task.act(actor, sim, &target);

        if matches!(status, StepStatus::Blocked(_))
            && sim.tick() >= self.next_choice_tick
            && !self.task.outlives_its_target()
            && candidates(&self.target, sim).is_ok_and(|all| all.len() > 1)
        {
            self.next_choice_tick = sim.tick() + CHOICE_TICKS;
            self.passed_over.retain(|&id| Some(id) != target.id);
            self.passed_over.extend(target.id);
            self.chosen = None;
        }
        status
    }
}

impl<T: TargetedTask> Targeted<T> {
    /// The target as it is now. If there is none yet, or it has gone, this chooses one.
    fn current_target(&mut self, actor: &Actor, sim: &Sim) -> Result<StepTarget, StepStatus> {
        if let Some(last_seen) = self.chosen {
            let current = last_seen.id.map_or(Some(last_seen), |id| locate(sim, id));
            self.chosen = current.or(self.task.outlives_its_target().then_some(last_seen));
        }
        if let Some(chosen) = self.chosen {
            return Ok(chosen);
        }

        let here = feet(sim.world());
        // Lower ranks are better. The distance is in whole millimetres, so that it can be ordered.
        let rank = |target: &StepTarget| {
            let is_unsuitable = !self.task.suits(sim, target);
            let passed_over = self.passed_over.iter().position(|&id| Some(id) == target.id);
            let was_handled = target.id.is_some_and(|id| actor.handled.contains(&id));
            (is_unsuitable, was_handled, passed_over, (target.distance_to(here) * 1000.0) as u64)
        };
        self.chosen = candidates(&self.target, sim)?.into_iter().min_by_key(rank);
        self.task = (self.new_task)();
        self.chosen.ok_or(StepStatus::Working)
    }
}
