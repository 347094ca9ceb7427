//! The bot's jump off the ramp, which makes a load worth more balls.

use glam::{Vec2, Vec3Swizzles};
use onigokko_sim::autopilot::wheel;
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::behaviour::cargo::Cargo;
use onigokko_sim::behaviour::stunt::Trick;
use onigokko_sim::player::steering::avoid_obstacles;
use onigokko_sim::space::{Body, Shape};
use onigokko_sim::{Id, Pose, World, ticks};

/// The bot gives up on the jump after this long.
const PATIENCE_TICKS: u32 = ticks(9.0);
/// The bot uses a ramp that is within this many metres of the car.
const RAMP_RANGE: f32 = 4.0;
/// The run-up starts this many metres before the middle of the ramp.
const RUN_UP: f32 = 0.7;
/// The run-up begins once the car is within this many metres of its start.
const RUN_UP_TOLERANCE: f32 = 0.22;
/// During the run-up, the bot steers for the point on the ramp's axis this many metres ahead.
const PURSUIT_DISTANCE: f32 = 0.22;
/// The attempt is over once the car is this many metres past the middle of the ramp.
const LANDING_DISTANCE: f32 = 0.6;
const LOOK_AHEAD: f32 = 0.35;

/// The bot's progress with the jump of the car's present load.
#[derive(Default)]
pub struct Jump {
    ticks_tried: u32,
    is_running_up: bool,
    has_tried_the_ramp: bool,
}

impl Jump {
    /// The `drive` control for the jump, or `None` if it is time to deliver.
    pub fn drive(&mut self, world: &World, id: Id, car: Car, cargo: Cargo) -> Option<Vec2> {
        self.ticks_tried += 1;
        let has_jumped = cargo.tricks[Trick::Jump as usize];
        if has_jumped || self.has_tried_the_ramp || self.ticks_tried > PATIENCE_TICKS {
            return None;
        }
        let pose = world.pose(id);
        let ramp = nearest_ramp(world, pose)?;
        let direction = self.direction_to_jump(world, id, ramp);
        Some(wheel::towards(world, id, car, direction))
    }

    /// The way to the start of the run-up, and from there along the axis of `ramp`.
    fn direction_to_jump(&mut self, world: &World, id: Id, ramp: Pose) -> Vec2 {
        let here = world.pose(id).spot();
        let axis = ramp.forward().xz();
        let to_start = ramp.spot() - axis * RUN_UP - here;
        self.is_running_up |= to_start.length() < RUN_UP_TOLERANCE;
        if !self.is_running_up {
            return avoid_obstacles(world, id, to_start, to_start.length().min(LOOK_AHEAD));
        }

        let along = (here - ramp.spot()).dot(axis);
        self.has_tried_the_ramp = along > LANDING_DISTANCE;
        ramp.spot() + axis * (along + PURSUIT_DISTANCE) - here
    }
}

/// The pose of the nearest ramp on the surface that `car` is on.
fn nearest_ramp(world: &World, car: Pose) -> Option<Pose> {
    let ramps = world.ids_where::<(&Body, &Pose)>(|(body, pose)| {
        body.shape == Shape::Ramp
            && (pose.pos.y - car.pos.y).abs() < 2.0 * body.size.y
            && pose.pos.distance(car.pos) < RAMP_RANGE
    });
    let distance = |ramp: &Pose| ramp.pos.distance(car.pos);
    ramps.into_iter().map(|id| world.pose(id)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
