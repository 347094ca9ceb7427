//! Works the car's throttle and steering, to take it in a chosen direction without leaving the table.

use glam::{Vec2, Vec3};

use crate::behaviour::car::Car;
use crate::behaviour::momentum::Momentum;
use crate::math::{turn_between, yaw_of};
use crate::space::Mask;
use crate::{Id, World};

/// The throttle before it is reduced for a turn and clamped to 1. It is above 1, so that a gentle
/// turn is taken at full speed.
const STRAIGHT_THROTTLE: f32 = 1.6;
/// The throttle that is given up for each radian that the car still has to turn.
const THROTTLE_LOSS_PER_RADIAN: f32 = 1.5;
/// The stick's sideways deflection for each radian that the car still has to turn.
const STEERING_PER_RADIAN: f32 = 3.0;
/// A car with momentum steers only as it rolls, so it keeps this much throttle in any turn.
const TURNING_THROTTLE: f32 = 0.35;
/// The driver brakes if the car is faster than it wants by this fraction of the top speed.
const BRAKING_MARGIN: f32 = 0.2;
/// The driver looks for the table's edge where the car will be in this time, and this many metres more.
const EDGE_SECONDS: f32 = 0.3;
const EDGE_MARGIN: f32 = 0.06;
/// Ground that is within this many metres below the car is not an edge.
const SAFE_DROP: f32 = 0.2;

/// The `drive` control that takes the car `id` along `direction`.
pub fn towards(world: &World, id: Id, car: Car, direction: Vec2) -> Vec2 {
    let pose = world.pose(id);
    let turn = turn_between(pose.yaw(), yaw_of(direction));
    // A positive turn is to the left, but positive steering is to the right.
    let steer = (-turn * STEERING_PER_RADIAN).clamp(-1.0, 1.0);
    let throttle = (STRAIGHT_THROTTLE - turn.abs() * THROTTLE_LOSS_PER_RADIAN).clamp(0.0, 1.0);
    if world.read::<Momentum>(id).is_none() {
        // This car turns on the spot for a very sharp turn.
        return Vec2::new(steer, throttle);
    }

    let throttle = throttle.max(TURNING_THROTTLE);
    let speed = world.velocity(id).dot(pose.forward());
    let is_too_fast = speed > (throttle + BRAKING_MARGIN) * car.speed;
    if is_too_fast || is_heading_off_the_edge(world, id) {
        // The wheels swing the car the other way once it is rolling backwards.
        return Vec2::new(steer * speed.signum(), -1.0);
    }
    Vec2::new(steer, throttle)
}

/// Whether the car `id` will soon have no ground under it, if it goes on as it is.
fn is_heading_off_the_edge(world: &World, id: Id) -> bool {
    let pose = world.pose(id);
    let ahead =
        pose.pos + world.velocity(id).with_y(0.0) * EDGE_SECONDS + pose.forward() * EDGE_MARGIN;
    let [above, below] = [1.0, -1.0].map(|sign| ahead + Vec3::Y * SAFE_DROP * sign);
    world.cast_ray(above, below, Mask::SCENERY).is_none()
}
