//! The step `release`, and letting go gently at the end of other steps.

use onigokko_world::player::hands::Side;
use onigokko_world::{Sim, StepStatus, World, ticks};

use super::task::Task;
use crate::steps::actor::{Actor, nothing_is_held};
use crate::steps::body::{Body, HandGoal};

/// A hand keeps still for this long before it opens, so that it throws nothing.
const STILL_TICKS: u32 = ticks(0.1);

/// Keeps a hand still for a moment, and then opens it.
#[derive(Default)]
pub struct LettingGo {
    ticks: u32,
}

impl LettingGo {
    /// Acts for one tick, and returns whether the hand has been open for a tick.
    pub fn advance(&mut self, body: &mut Body, world: &World, side: Side) -> bool {
        if self.ticks > STILL_TICKS {
            return true;
        }
        body.move_hand(side, HandGoal::posed(body.hand(world, side)));
        if self.ticks == STILL_TICKS {
            body.set_closed(side, false);
        }
        self.ticks += 1;
        false
    }
}

pub struct Release {
    hand: Option<Side>,
    letting_go: Option<(Side, LettingGo)>,
}

impl Release {
    pub fn new(hand: Option<Side>) -> Self {
        Self { hand, letting_go: None }
    }
}

impl Task for Release {
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus {
        let world = sim.world();
        if self.letting_go.is_none() {
            let is_meant = |side: &Side| self.hand.is_none_or(|hand| hand == *side);
            let mut hands = [Side::Right, Side::Left].into_iter().filter(is_meant);
            let busy = hands.find(|&side| actor.body.is_busy(world, side));
            self.letting_go = busy.map(|side| (side, LettingGo::default()));
        }
        match &mut self.letting_go {
            Some((side, letting_go)) => {
                if letting_go.advance(&mut actor.body, world, *side) {
                    StepStatus::Done
                } else {
                    StepStatus::Working
                }
            }
            None => nothing_is_held(self.hand),
        }
    }
}
