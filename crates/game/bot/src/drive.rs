//! Gathering: catching spirits with the car, borrowing a nature, and delivering.

use glam::Vec2;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::cargo::{Cargo, Offering};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::{Id, Sim, night, ticks};

use crate::plan::Plan;
use crate::sight::{Seen, nearest};
use crate::steer::veer;
use crate::style::Style;

/// It drives from this near to where the car starts.
const WATCHING_DISTANCE: f32 = 1.8;
/// It goes out of its way for a wanderer that is this near to the car.
const DETOUR: f32 = 0.5;
/// Seconds that it allows itself, beyond the straight drive, to make a last delivery.
const MARGIN: f32 = 4.0;
/// A car that has moved less than this between two checks is stuck.
const HEADWAY: f32 = 0.05;
const CHECK_SECONDS: f32 = 2.5;
const REVERSING_SECONDS: f32 = 0.7;

#[derive(Default)]
pub struct Driver {
    last_checked_at: Vec2,
    ticks_since_check: u32,
    failed_checks: u32,
}

impl Driver {
    pub fn plan(&mut self, sim: &Sim, seen: &Seen, seconds_left: f32, style: Style) -> Plan {
        let world = sim.world();
        let Some(&(id, cargo)) = world.all::<Cargo>().first() else { return Plan::default() };
        let (Some(car), Some(prefab)) = (world.get::<Car>(id), sim.prefab(id)) else {
            return Plan::default();
        };
        if seen.wisps.is_empty() && cargo.spirits == 0 {
            return Plan::default();
        }
        let (pose, here) = (world.pose(id), world.pose(Id::PLAYER).spot());
        let mut plan = Plan { look_at: Some(pose.pos), ..Plan::default() };
        // Its way may be barred, or its handicap may hold it back, and then it drives from afar.
        let has_time_to_walk =
            night::of(sim).is_some_and(|(night, _)| style.walks() && night.age < ticks(5.0));
        if has_time_to_walk && prefab.pose.spot().distance(here) > WATCHING_DISTANCE {
            plan.go = veer(world, Id::PLAYER, (prefab.pose.spot() - here).normalize_or_zero(), 0.6);
            return plan;
        }

        let offering = world.all::<Offering>().first().map(|&(id, _)| world.pose(id).spot());
        let must_deliver = |&place: &Vec2| {
            cargo.is_full()
                || cargo.spirits > 0
                    && seconds_left < place.distance(pose.spot()) / car.speed + MARGIN
        };
        let lender = nearest(&seen.lenders, pose.spot()).filter(|it| {
            cargo.spirits > 0
                && cargo.nature == Nature::Plain
                && it.spot().distance(pose.spot()) < DETOUR
        });
        let goal = match offering.filter(must_deliver) {
            // The box itself is in the way, so it aims just short.
            Some(place) => Some(place.move_towards(pose.spot(), 0.25)),
            None => lender.or(nearest(&seen.wisps, pose.spot())).map(|it| it.spot()),
        };
        let Some(goal) = goal else { return plan };

        let wanted = goal - pose.spot();
        let turn =
            turn_between(pose.yaw(), yaw_of(veer(world, id, wanted, wanted.length().min(0.35))));
        let is_reversing = self.is_backing_out(pose.spot());
        let throttle = if is_reversing { -1.0 } else { (1.6 - turn.abs() * 1.5).clamp(0.0, 1.0) };
        plan.controls.drive = Vec2::new((-turn * 3.0).clamp(-1.0, 1.0), throttle);
        plan.controls.buttons.recall = self.failed_checks > 2;
        plan
    }

    fn is_backing_out(&mut self, spot: Vec2) -> bool {
        self.ticks_since_check += 1;
        if self.ticks_since_check > ticks(CHECK_SECONDS) {
            let is_stuck = spot.distance(self.last_checked_at) < HEADWAY;
            let failed_checks = if is_stuck { self.failed_checks + 1 } else { 0 };
            *self = Self { last_checked_at: spot, ticks_since_check: 0, failed_checks };
        }
        self.failed_checks > 0 && self.ticks_since_check < ticks(REVERSING_SECONDS)
    }
}
