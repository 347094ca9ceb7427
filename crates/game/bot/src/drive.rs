//! Driving the car during a gathering: catching spirits, picking up a nature, and delivering.

use glam::Vec2;
use onigokko_sim::autopilot::{Recovery, wheel};
use onigokko_sim::behaviour::altar::Altar;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::cargo::{Cargo, Offering};
use onigokko_sim::behaviour::momentum::Momentum;
use onigokko_sim::behaviour::nature::Nature;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::controls::RECALL;
use onigokko_sim::player::steering::avoid_obstacles;
use onigokko_sim::{Id, Sim, World, night, ticks};

use crate::jump::Jump;
use crate::plan::Plan;
use crate::sight::{Seen, SeenEntity, nearest};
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
/// With this many charged balls, an expert takes further loads to the altar.
const ENOUGH_BALLS: usize = 55;
/// The bot goes for the ramp only if it has this many seconds more than a delivery needs.
const JUMP_SECONDS: f32 = 4.0;
/// During a watch, the bot turns to the car only while no foe is after a lantern, or within
/// this many metres.
const SAFE_DISTANCE: f32 = 3.5;

/// Plans the driving. It remembers enough to notice that the car is stuck.
#[derive(Default)]
pub struct Driver {
    recovery: Recovery,
    jump: Jump,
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

        if cargo.spirits == 0 {
            self.jump = Jump::default();
        }
        let wants_to_jump = cargo.is_full()
            && seconds_left > DELIVERY_MARGIN_SECONDS + JUMP_SECONDS
            && world.read::<Momentum>(id).is_some();
        let jumping = if wants_to_jump { self.jump.drive(world, id, car, cargo) } else { None };
        let to_goal = || {
            let goal = altar_goal(world, pose.spot(), cargo, style)
                .or_else(|| choose_goal(world, seen, pose.spot(), car, cargo, seconds_left))?;
            Some(drive_to(world, id, car, goal))
        };
        if let Some(stick) = jumping.or_else(to_goal) {
            self.push_stick(stick, pose.spot(), &mut plan);
        }
        plan
    }

    /// Plans one tick of catching a spirit during a watch, which refills an empty quiver. Returns
    /// `None` if the bot has charged balls, or must attend to the fight.
    pub fn plan_refill(&mut self, world: &World, seen: &Seen) -> Option<Plan> {
        let here = world.pose(Id::PLAYER).spot();
        let is_dry = world.read::<Quiver>(Id::PLAYER)?.charged.is_empty();
        let can_wait = |foe: &SeenEntity| {
            foe.spot().distance(here) > SAFE_DISTANCE && foe.target_lantern.is_none()
        };
        let is_safe =
            seen.foes.iter().all(can_wait) && seen.fireballs.is_empty() && seen.blows.is_empty();
        if !is_dry || !is_safe {
            return None;
        }

        let &(id, _) = world.all::<Cargo>().first()?;
        let pose = world.pose(id);
        let spirit = nearest(&seen.shy_spirits, pose.spot())?;
        let mut plan = Plan { look_at: Some(pose.pos), ..Plan::default() };
        self.push_stick(drive_to(world, id, world.get(id)?, spirit.spot()), pose.spot(), &mut plan);
        Some(plan)
    }

    /// Puts `stick` into `plan`, unless the car at `spot` is stuck. It then reverses, and is recalled
    /// to its start if that does not free it.
    fn push_stick(&mut self, stick: Vec2, spot: Vec2, plan: &mut Plan) {
        plan.controls.game_stick = self.recovery.correct(stick, spot);
        plan.controls.buttons.actions.set(RECALL, self.recovery.has_failed());
    }
}

/// The `drive` control that takes the car `id` to `goal`, round any obstacles.
fn drive_to(world: &World, id: Id, car: Car, goal: Vec2) -> Vec2 {
    let to_goal = goal - world.pose(id).spot();
    let direction = avoid_obstacles(world, id, to_goal, to_goal.length().min(DRIVE_LOOK_AHEAD));
    wheel::towards(world, id, car, direction)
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

/// The point to drive to if the load is for the altar. Only an expert gives up balls for points, and
/// only with a well-stocked quiver.
fn altar_goal(world: &World, car_spot: Vec2, cargo: Cargo, style: Style) -> Option<Vec2> {
    let has_enough = world.read::<Quiver>(Id::PLAYER)?.charged.len() >= ENOUGH_BALLS;
    let &(altar, _) = world.all::<Altar>().first()?;
    (style == Style::Expert && has_enough && cargo.is_full())
        .then(|| world.pose(altar).spot().move_towards(car_spot, DELIVERY_OFFSET))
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
