//! The steps that last for a stated time: `wait` with a number, and `trigger`.

use onigokko_world::player::hands::Side;
use onigokko_world::{Sim, StepStatus};

use super::task::Task;
use crate::steps::actor::Actor;

pub struct Wait {
    pub ticks_left: u64,
}

impl Task for Wait {
    fn act(&mut self, _: &mut Actor, _: &Sim) -> StepStatus {
        let Some(ticks_left) = self.ticks_left.checked_sub(1) else { return StepStatus::Done };
        self.ticks_left = ticks_left;
        StepStatus::Working
    }
}

pub struct Trigger {
    pub side: Side,
    /// The ticks for which the trigger stays down, or `None` once it has been up for a tick.
    pub ticks_left: Option<u64>,
}

impl Task for Trigger {
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus {
        let Some(ticks_left) = self.ticks_left else { return StepStatus::Done };
        // Holding the trigger after the game has ended would start another game.
        self.ticks_left = ticks_left.checked_sub(1).filter(|_| !sim.has_just_ended());
        let is_down = self.ticks_left.is_some();
        let buttons = &mut actor.body.controls.buttons;
        match self.side {
            Side::Right => buttons.select = is_down,
            Side::Left => {
                buttons.actions.set(sim.scene().registry.controls().off_hand_select.action, is_down)
            }
        }
        StepStatus::Working
    }
}
