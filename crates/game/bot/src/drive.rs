//! Driving the car during a gathering: catching spirits, picking up a nature, and delivering.

use glam::Vec2;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::cargo::{Cargo, Offering};
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::controls::RECALL;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::{Id, Sim, World, night, ticks};

use crate::plan::Plan;
use crate::sight::{Seen, nearest};
use crate::steer::avoid_obstacles;
use crate::style::Style;

/// The bot walks to within this many metres of the car's starting position before it drives.
const WATCHING_DISTANCE: f32 = 1.8;
/// The bot stops walking there this long after the gathering begins, in case its way is blocked.
const WALKING_TICKS: u32 = ticks(5.0);
/// How far ahead the bot looks for obstacles on that walk, in metres.
const WALK_LOOK_AHEAD: f32 = 0.6;
/// How far ahead of the car the bot looks for obstacles, in metres.
const DRIVE_LOOK_AHEAD: f32 = 0.35;
/// The bot makes a detour to bump a lender that is within this many metres of the car.
const DETOUR_DISTANCE: f32 = 0.5;
/// The time that the bot allows for the last delivery, on top of a straight drive to the box.
const DELIVERY_MARGIN_SECONDS: f32 = 4.0;
/// The offering box is itself an obstacle, so the car aims this many metres short of its centre.
const DELIVERY_OFFSET: f32 = 0.25;
/// A car that has moved less than this many metres between two checks is stuck.
const LEAST_PROGRESS: f32 = 0.05;
const CHECK_SECONDS: f32 = 2.5;
/// How long a stuck car reverses for.
const REVERSING_SECONDS: f32 = 0.7;
/// After this many failed checks in a row, the bot recalls the car to its start.
const FAILED_CHECKS_TO_RECALL: u32 = 3;
/// The throttle before it is reduced for a turn and clamped to 1. It is above 1, so that a gentle
/// turn is taken at full speed.
const STRAIGHT_THROTTLE: f32 = 1.6;
/// The throttle that is given up for each radian that the car still has to turn.
const THROTTLE_LOSS_PER_RADIAN: f32 = 1.5;
/// The stick's sideways deflection for each radian that the car still has to turn.
const STEERING_PER_RADIAN: f32 = 3.0;

/// Plans the driving. Its state is only for noticing that the car is stuck.
#[derive(Default)]
pub struct Driver {
    last_checked_at: Vec2,
    ticks_since_check: u32,
    failed_checks: u32,
}

impl Driver {
    /// Plans one tick of driving the remote-controlled car, which catches spirits and delivers them
    /// to the offering box in exchange for ammunition. The bot first walks near the car, and then
    /// steers it towards a goal.
    ///
    /// `seconds_left` is the time until the next fight begins.
    pub fn plan(&mut self, sim: &Sim, seen: &Seen, seconds_left: f32, style: Style) -> Plan {
        let world = sim.world();
        let Some(&(id, cargo)) = world.all::<Cargo>().first() else { return Plan::default() };
        let Some(car) = world.get::<Car>(id) else { return Plan::default() };
        let Some(prefab) = sim.prefab(id) else { return Plan::default() };
        if seen.shy_spirits.is_empty() && cargo.spirits == 0 {
            // There is nothing to catch, and nothing to deliver.
            return Plan::default();
        }

        let pose = world.pose(id);
        let mut plan = Plan { look_at: Some(pose.pos), ..Plan::default() };
        if let Some(walk) = walk_to_car(sim, prefab.pose.spot(), style) {
            plan.walk = walk;
            return plan;
        }
        let Some(goal) = choose_goal(world, seen, pose.spot(), car, cargo, seconds_left) else {
            return plan;
        };

        let to_goal = goal - pose.spot();
        let look_ahead = to_goal.length().min(DRIVE_LOOK_AHEAD);
        let direction = avoid_obstacles(world, id, to_goal, look_ahead);
        let turn = turn_between(pose.yaw(), yaw_of(direction));

        self.check_progress(pose.spot());
        // The car slows down for a sharp turn, and turns on the spot for a very sharp one.
        let throttle = if self.is_reversing() {
            -1.0
        } else {
            (STRAIGHT_THROTTLE - turn.abs() * THROTTLE_LOSS_PER_RADIAN).clamp(0.0, 1.0)
        };
        // A positive turn is to the left, but positive steering is to the right.
        let steer = (-turn * STEERING_PER_RADIAN).clamp(-1.0, 1.0);
        plan.controls.game_stick = Vec2::new(steer, throttle);
        // A car that stays stuck is recalled to its starting position.
        plan.controls.buttons.actions.set(RECALL, self.failed_checks >= FAILED_CHECKS_TO_RECALL);
        plan
    }

    /// Counts a tick of driving. Every `CHECK_SECONDS`, it checks whether the car, now at `spot`,
    /// has moved since the last check. `failed_checks` counts the checks in a row at which it had
    /// not.
    fn check_progress(&mut self, spot: Vec2) {
        self.ticks_since_check += 1;
        if self.ticks_since_check > ticks(CHECK_SECONDS) {
            let is_stuck = spot.distance(self.last_checked_at) < LEAST_PROGRESS;
            let failed_checks = if is_stuck { self.failed_checks + 1 } else { 0 };
            *self = Self { last_checked_at: spot, ticks_since_check: 0, failed_checks };
        }
    }

    /// Whether the car was stuck at the last check, and is still backing away.
    fn is_reversing(&self) -> bool {
        self.failed_checks > 0 && self.ticks_since_check < ticks(REVERSING_SECONDS)
    }
}

/// The direction in which the bot should walk to get near the car's starting position.
///
/// Returns `None` if the bot should drive from where it stands: it is near enough already, it
/// cannot walk, or the time allowed for walking has run out.
fn walk_to_car(sim: &Sim, car_start: Vec2, style: Style) -> Option<Vec2> {
    let here = sim.world().pose(Id::PLAYER).spot();
    let has_time = night::progress_and_rules(sim)
        .is_some_and(|(night, _)| night.ticks_in_stage < WALKING_TICKS);
    let should_walk = style.walks() && has_time && car_start.distance(here) > WATCHING_DISTANCE;
    should_walk.then(|| {
        let direction = (car_start - here).normalize_or_zero();
        avoid_obstacles(sim.world(), Id::PLAYER, direction, WALK_LOOK_AHEAD)
    })
}

/// The point on the floor to drive to. It is the first of these that applies:
///
/// 1. The offering box, if the car is full, or if there is only just time to deliver its spirits.
///
/// 2. A nearby creature that would turn a load of plain spirits into a special type of ball.
///
/// 3. The nearest spirit that the car can catch.
fn choose_goal(
    world: &World,
    seen: &Seen,
    car_spot: Vec2,
    car: Car,
    cargo: Cargo,
    seconds_left: f32,
) -> Option<Vec2> {
    let has_a_load = cargo.spirits > 0;
    if let Some(&(offering_box, _)) = world.all::<Offering>().first() {
        let box_spot = world.pose(offering_box).spot();
        let seconds_needed = box_spot.distance(car_spot) / car.speed + DELIVERY_MARGIN_SECONDS;
        if cargo.is_full() || (has_a_load && seconds_left < seconds_needed) {
            return Some(box_spot.move_towards(car_spot, DELIVERY_OFFSET));
        }
    }

    // A "lender" is a creature that gives its type of ball (its `Nature`) to the car's load.
    if has_a_load
        && cargo.nature == Nature::Plain
        && let Some(lender) = nearest(&seen.lenders, car_spot)
        && lender.spot().distance(car_spot) < DETOUR_DISTANCE
    {
        return Some(lender.spot());
    }
    nearest(&seen.shy_spirits, car_spot).map(|spirit| spirit.spot())
}
