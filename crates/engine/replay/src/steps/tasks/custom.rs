//! Performs a step that the game has registered.

use onigokko_world::{ScriptStep, Sim, StepPlan, StepStatus, StepTarget};

use super::task::TargetedTask;
use crate::steps::actor::Actor;

pub struct Custom(pub Box<dyn ScriptStep>);

impl TargetedTask for Custom {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        /// How often the routes are brought up to date while the step walks.
        const SURVEY_TICKS: u64 = onigokko_world::ticks(0.25) as u64;

        let Self(step) = self;
        let mut plan = StepPlan::default();
        let mut status = step.act(sim.world(), *target, &mut plan);

        if let Some(goal) = plan.walk_to {
            if !actor.legs.can_walk() || sim.tick().is_multiple_of(SURVEY_TICKS) {
                actor.legs.survey(sim.world(), target.id);
            }
            let walking = actor.legs.walk_to(&mut actor.body, sim, goal);
            if matches!(
                (&status, &walking),
                (StepStatus::Working | StepStatus::Travelling, StepStatus::Blocked(_))
            ) {
                status = walking;
            }
        }
        actor.body.controls = plan.controls;
        actor.body.look_at = plan.look_at.or(actor.body.look_at);
        status
    }
}
