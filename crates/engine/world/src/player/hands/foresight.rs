//! Questions about what a hand could do, for a program that plans a hand's movements.

use glam::Vec3;

use super::cargo;
use super::reach::within_reach;
use super::state::Hold;
use crate::space::{Body, Cast, Mask};
use crate::{Id, Pose, Scratch, World};

/// The object that a hand with no grip pose would take if it closed with its fingertip at `point`.
/// It assumes that the arm can get to that point.
pub fn grabbable_at(world: &World, point: Vec3) -> Option<Id> {
    within_reach(world, point, point, None).map(|target| target.id)
}

/// The point of an entity's body that is nearest to `point`, or `point` itself if it is inside.
/// Returns `None` for an entity that has no rigid body.
pub fn nearest_point(world: &World, id: Id, point: Vec3) -> Option<Vec3> {
    let body = world.get::<Body>(id).filter(|body| !body.is_in_the_crowd())?;
    Some(world.space.physics.nearest_point(body, world.pose(id), point))
}

/// The first solid thing that a ball of `radius` metres meets between two points. Held objects do
/// not count, and nor do the entities for which `is_ignored` is true.
pub fn first_obstacle(
    world: &World,
    [from, to]: [Vec3; 2],
    radius: f32,
    is_ignored: &dyn Fn(Id) -> bool,
) -> Option<Id> {
    let cast = Cast { from, to, radius, overlap_counts: true };
    world.space.physics.first_on_sweep(cast, Mask::SCENERY.past_held(), is_ignored)
}

/// How many metres the held object `id` could be lowered from the pose `from`, up to `depth`.
/// Returns `None` if it does not fit at `from`.
pub fn room_below(world: &World, id: Id, from: Pose, depth: f32) -> Option<f32> {
    let body = world.get::<Body>(id)?;
    let physics = &world.space.physics;
    let cargo = cargo::of(world, id);
    if physics.would_overlap(body, from, &cargo) {
        return None;
    }
    Some(depth * physics.free_fraction(body, from, from.pos - Vec3::Y * depth, &cargo))
}

/// The entities that the body `id` touched in the last tick, in id order.
pub fn touching(world: &World, id: Id) -> Scratch<Id> {
    let Some(body) = world.get::<Body>(id) else { return Scratch::default() };
    world.space.physics.contacts(id, body).iter().map(|contact| contact.other).collect()
}

/// The pose in which a hand holds its object, relative to the hand's fingertip.
pub fn pose_in_hand(hold: &Hold) -> Pose {
    hold.hand_from_thing
}
