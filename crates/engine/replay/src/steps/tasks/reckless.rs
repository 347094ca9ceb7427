//! The steps that pay no heed to what is in the way: `run_at`, `teleport_at`, `reach_at`, `shake` and
//! `hold`. They only act for a while, so they cannot fail.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use onigokko_world::control::Controls;
use onigokko_world::player::guest::Seat;
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::{Comfort, Command, DT, Movement, Pose, Sim, StepStatus, StepTarget, ticks};

use super::grab::point_at;
use super::task::{TargetedTask, Task};
use crate::steps::actor::{Actor, carrying_hand};
use crate::steps::body::{HandGoal, feet};

/// Counts the ticks for which a step has acted.
#[derive(Default)]
pub struct Clock(u64);

impl Clock {
    /// Returns the number of ticks before this one.
    fn tick(&mut self) -> u64 {
        self.0 += 1;
        self.0 - 1
    }
}

pub struct RunAt {
    pub ticks: u64,
    pub jumps: bool,
    pub crouches: bool,
    pub clock: Clock,
}

impl TargetedTask for RunAt {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        /// The jump button is pressed afresh this often.
        const JUMP_TICKS: u64 = ticks(0.25) as u64;

        let tick = self.clock.tick();
        if tick >= self.ticks {
            return StepStatus::Done;
        }
        let body = &mut actor.body;
        body.walk = (target.centre() - feet(sim.world())).xz().normalize_or_zero();
        body.look_at = Some(target.centre().with_y(sim.world().player().world_from_head().pos.y));
        body.controls.buttons.jump = self.jumps && tick % JUMP_TICKS == JUMP_TICKS - 1;
        body.crouches = self.crouches;
        StepStatus::Working
    }

    fn outlives_its_target(&self) -> bool {
        true
    }
}

#[derive(Default)]
pub struct TeleportAt(Clock);

impl TargetedTask for TeleportAt {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        const RELEASE_TICK: u64 = ticks(0.6) as u64;
        /// The view has faded out and in by then.
        const LANDED_TICK: u64 = ticks(1.0) as u64;

        let moving_by = |movement| Command::Comfort(Comfort { movement, ..Comfort::default() });
        let tick = self.0.tick();
        match tick {
            0 => actor.body.commands.push(moving_by(Movement::Teleport)),
            LANDED_TICK => actor.body.commands.push(moving_by(Movement::Walk)),
            _ if tick > LANDED_TICK => return StepStatus::Done,
            _ => {}
        }
        if tick <= RELEASE_TICK {
            point_at(actor, sim.world(), Side::Right, target.centre());
        }
        if tick < RELEASE_TICK {
            actor.body.controls.walk = Vec2::Y;
        }
        StepStatus::Working
    }

    fn outlives_its_target(&self) -> bool {
        true
    }
}

/// The hand that a step names, or else one that holds something, or else the right.
fn busy_hand(sim: &Sim, wanted: Option<Side>) -> Side {
    wanted.or(carrying_hand(sim.world(), None).map(|(side, _)| side)).unwrap_or(Side::Right)
}

pub struct ReachAt {
    pub wanted_hand: Option<Side>,
    pub clock: Clock,
}

impl TargetedTask for ReachAt {
    fn act(&mut self, actor: &mut Actor, sim: &Sim, target: &StepTarget) -> StepStatus {
        const GRASPING_TICK: u64 = ticks(0.5) as u64;
        const WITHDRAWING_TICK: u64 = ticks(0.6) as u64;
        const LAST_TICK: u64 = ticks(1.2) as u64;

        let side = busy_hand(sim, self.wanted_hand);
        let tick = self.clock.tick();
        if tick < WITHDRAWING_TICK {
            actor.body.look_at = Some(target.centre());
            actor.body.move_hand(side, HandGoal::thrust(target.centre()));
        }
        if tick == GRASPING_TICK {
            actor.body.set_closed(side, true);
        }
        if tick < LAST_TICK {
            return StepStatus::Working;
        }
        actor.body.set_closed(side, Hold::of(sim.world(), side).is_some());
        StepStatus::Done
    }

    fn outlives_its_target(&self) -> bool {
        true
    }
}

pub struct Shake {
    pub wanted_hand: Option<Side>,
    pub ticks: u64,
    pub clock: Clock,
}

impl Task for Shake {
    fn act(&mut self, actor: &mut Actor, sim: &Sim) -> StepStatus {
        /// The middle of the motion, relative to the head, and how far it goes each way, in metres.
        const MIDDLE: Vec3 = Vec3::new(0.0, -0.45, -0.4);
        const AMPLITUDE: f32 = 0.3;
        /// The axes have different frequencies, so that the hand goes in every direction.
        const HERTZ: [f32; 3] = [2.3, 3.1, 1.7];

        let tick = self.clock.tick();
        if tick >= self.ticks {
            return StepStatus::Done;
        }
        let wave = HERTZ.map(|hertz| libm::sinf(TAU * hertz * tick as f32 * DT));
        let head = sim.world().player().world_from_head();
        let level_head = Pose::new(head.pos, head.yaw(), 0.0);
        let point = level_head.transform(MIDDLE + Vec3::from(wave) * AMPLITUDE);
        actor.body.move_hand(busy_hand(sim, self.wanted_hand), HandGoal::thrust(point));
        StepStatus::Working
    }
}

pub struct HoldControls {
    pub controls: Controls,
    pub seat: Seat,
    pub ticks: u64,
    pub clock: Clock,
}

impl Task for HoldControls {
    fn act(&mut self, actor: &mut Actor, _: &Sim) -> StepStatus {
        let tick = self.clock.tick();
        if tick < self.ticks {
            match self.seat {
                Seat::Player => actor.body.controls = self.controls,
                Seat::Guest => actor.body.guest_controls = Some(self.controls),
            }
        }
        // The controls are let go for one tick, so that the next step can press them again.
        if tick <= self.ticks { StepStatus::Working } else { StepStatus::Done }
    }
}
