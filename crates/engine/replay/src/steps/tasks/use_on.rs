//! The step `use_on`, which aims a held tool at a target and holds its trigger down.

use glam::Vec3;
use onigokko_world::player::hands::Side;
use onigokko_world::{Sim, StepStatus, StepTarget};

use super::grab::point_at;
use super::task::{TargetedTask, Task};
use super::timed::Trigger;
use super::walk;
use crate::steps::actor::{Actor, carrying_hand, nothing_is_held};
use crate::steps::journey::{Journey, with_prefix};
use crate::steps::legs::Legs;
use crate::steps::targets::describe;

/// The player walks to within this many metres of the target.
const RANGE: f32 = 1.0;
/// The height above the feet from which the target must be in sight, in metres.
const TOOL_HEIGHT: f32 = 1.3;

pub struct UseOn {
    wanted_hand: Option<Side>,
    ticks: u64,
    journey: Journey<()>,
    /// The press of the trigger, once the tool has been aimed.
    press: Option<Trigger>,
}

impl UseOn {
    pub fn new(wanted_hand: Option<Side>, ticks: u64) -> Self {
        Self { wanted_hand, ticks, journey: Journey::default(), press: None }
    }
}

impl TargetedTask for UseOn {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        let world = sim.world();
        if let Some(press) = &mut self.press {
            point_at(actor, world, press.side, target.centre());
            return press.act(actor, sim);
        }

        let Some((side, _)) = carrying_hand(world, self.wanted_hand) else {
            return nothing_is_held(self.wanted_hand);
        };
        let marks = [target.centre(), target.centre() + Vec3::Y * target.size.y / 2.0];
        let planner = |legs: &Legs| walk::vantage(sim, legs, target, marks, RANGE, TOOL_HEIGHT);
        if let Err(status) = self.journey.advance(actor, sim, target, &planner) {
            return with_prefix(status, || format!("cannot aim at {}", describe(sim, target)));
        }
        if point_at(actor, world, side, target.centre()) {
            self.press = Some(Trigger { side, ticks_left: Some(self.ticks) });
        }
        StepStatus::Working
    }

    /// A tool may well remove what it is used on.
    fn outlives_its_target(&self) -> bool {
        self.press.is_some()
    }
}
