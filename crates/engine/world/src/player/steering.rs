//! Aiming and walking for programs that play in a person's place, such as a bot or the driver of a
//! script's steps.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{heading, turn_between, yaw_of};
use crate::space::{Motion, Shape, Solid};
use crate::{DT, Id, Pose, World};

/// The turns away from the wanted direction that are tried, in radians, the smallest first.
const TURNS: [f32; 9] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.7, -1.7];
/// The points that are tested along each direction, as fractions of the look-ahead distance.
const PROBES: [f32; 3] = [0.3, 0.6, 1.0];
/// The clearance to keep between a body's centre and an obstacle, as a fraction of its width.
const CLEARANCE_FRACTION: f32 = 0.7;
/// Anything lower than this fraction of a body's height is stepped over instead of avoided.
const STEP_FRACTION: f32 = 0.15;
/// The head's top turning speed, in radians per second.
const FASTEST_TURN: f32 = 200_f32.to_radians();
/// The head turns at this multiple of the remaining angle per second, so it eases onto a target.
const TURN_EASING: f32 = 8.0;

/// The yaw (x) and pitch (y) of `direction`, in radians.
pub fn yaw_and_pitch(direction: Vec3) -> Vec2 {
    Vec2::new(yaw_of(direction.xz()), libm::atan2f(direction.y, direction.xz().length()))
}

/// Turns a head by one tick towards `wanted`, no faster than a neck can, and returns its new angles.
/// Each pair of angles is a yaw (x) and a pitch (y), in radians.
pub fn turn_head(angles: Vec2, wanted: Vec2) -> Vec2 {
    let remaining = Vec2::new(turn_between(angles.x, wanted.x), wanted.y - angles.y);
    angles + (remaining * TURN_EASING).clamp_length_max(FASTEST_TURN) * DT
}

/// The position of the walk stick that moves the player along `direction`, which is in world space.
/// The stick's axes are the head's right and forward.
pub fn walk_stick(world_from_head: Pose, direction: Vec2) -> Vec2 {
    let forward = heading(world_from_head.yaw());
    Vec2::new(direction.dot(forward.perp()), direction.dot(forward))
}

/// Turns `wanted` as little as possible so that the entity `id` has `look_ahead` metres of clear
/// space in front. The length is kept. If no direction is clear, returns `wanted`.
///
/// Only scenery and loose bodies are avoided, and not kinematic bodies such as walking enemies.
pub fn avoid_obstacles(world: &World, id: Id, wanted: Vec2, look_ahead: f32) -> Vec2 {
    let Some(own) = world.solid(id) else { return wanted };
    avoid(world, id, wanted, look_ahead, |solid| {
        solid.body.motion != Motion::Kinematic
            && solid.top > own.bottom + own.body.size.y * STEP_FRACTION
    })
}

/// Like [`avoid_obstacles`], but `is_avoided` chooses the solids to keep clear of.
pub fn avoid(
    world: &World,
    id: Id,
    wanted: Vec2,
    look_ahead: f32,
    is_avoided: impl Fn(&Solid) -> bool,
) -> Vec2 {
    let Some(own) = world.solid(id) else { return wanted };
    let Some(direction) = wanted.try_normalize() else { return wanted };
    let from = own.outline.centre;
    let clearance = own.body.size.x * CLEARANCE_FRACTION;
    let range = look_ahead + clearance;

    // Walkable slopes and anything overhead do not block the way. The player also walks
    // over ramps, but a vehicle could meet one from the wrong side.
    let is_an_obstacle = |solid: &Solid| {
        is_avoided(solid)
            && solid.id != id
            && (solid.body.shape != Shape::Ramp || id != Id::PLAYER)
            && solid.triangle.is_none_or(|triangle| !triangle.is_walkable())
            && solid.bottom < own.top
            && solid.outline.distance_to(from) < range
    };
    let nearby = world.solids_near(from, range, [own.bottom, own.top], own.body.blocked_by);

    // Each obstacle rules out the directions that it blocks, which become `None`.
    let mut candidates =
        TURNS.map(|angle| Some(Vec2::new(libm::cosf(angle), libm::sinf(angle)).rotate(direction)));
    for obstacle in nearby.into_iter().filter(is_an_obstacle) {
        // A body that is already too close to the obstacle only has to get no closer.
        let min_distance = clearance.min(obstacle.outline.distance_to(from));
        let stays_clear = |candidate: &Vec2| {
            PROBES.into_iter().all(|fraction| {
                let probe = from + *candidate * look_ahead * fraction;
                obstacle.outline.distance_to(probe) >= min_distance
            })
        };
        candidates = candidates.map(|candidate| candidate.filter(stays_clear));
    }

    // The candidates are ordered by the size of their turn, so the first one left is the best.
    let best = candidates.into_iter().flatten().next();
    best.map_or(wanted, |direction| direction * wanted.length())
}
