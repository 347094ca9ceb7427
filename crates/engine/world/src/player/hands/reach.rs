//! What a hand would take: the nearest thing, or else the one that it points at.

use glam::Vec3;

use super::grab::Grab;
use super::state::Target;
use crate::math::lift;
use crate::space::{Body, Mask};
use crate::{Id, Pose, Scratch, World};

/// Metres from a thing's surface.
const REACH: f32 = 0.1;
/// Metres from which a thing can be pulled.
const PULLING_REACH: f32 = 5.0;
/// How far a ray may miss: so many metres, and so many more for each that it has gone (4°).
const MISS: [f32; 2] = [0.02, 0.07];

/// Metres that a hand can bend down over a rim.
const WRIST: f32 = 0.2;

/// Whether only loose things lie between two points.
fn is_clear(world: &World, from: Vec3, to: Vec3, ignored: Option<Id>) -> bool {
    let is_loose = |id| world.read::<Grab>(id).is_some() && !world.is_jointed(id);
    world
        .space
        .physics
        .first_on_ray(from, to, Mask::SCENERY, |id| Some(id) == ignored || is_loose(id))
        .is_none()
}

/// Whether the player's arm can get to `point`: from their head, level from their body, or down over
/// the rim of a drawer or a box.
pub(super) fn is_on_this_side(world: &World, head: Vec3, point: Vec3, ignored: Option<Id>) -> bool {
    let body = world.player_body();
    let spine = lift(body.outline.centre, point.y.min(body.top).max(body.bottom + REACH));
    let (is_clear, wrist) =
        (|from, to| is_clear(world, from, to, ignored), point + Vec3::Y * WRIST);
    is_clear(head, point)
        || is_clear(spine, point)
        || is_clear(head, wrist) && is_clear(wrist, point)
}

/// Each thing whose bounding ball `may_suit`, given its middle and its radius.
fn things(world: &World, may_suit: impl Fn(Vec3, f32) -> bool) -> Scratch<(Id, Body, Pose)> {
    let ids = world.those::<(&Grab, &Body, &Pose)>(|(_, body, pose)| {
        may_suit(pose.transform(Vec3::Y * body.size.y / 2.0), body.size.length() / 2.0)
    });
    ids.into_iter().filter_map(|id| Some((id, world.get(id)?, world.pose(id)))).collect()
}

fn best(found: impl Iterator<Item = (f32, Target)>) -> Option<Target> {
    found.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

pub(super) fn within_reach(world: &World, head: Vec3, hand: Vec3) -> Option<Target> {
    let near = things(world, |middle, radius| middle.distance(hand) <= radius + REACH);
    best(near.into_iter().filter_map(|(id, body, pose)| {
        let point = world.space.physics.nearest_point(body, pose, hand);
        let can_be_had = || {
            is_on_this_side(world, head, point, Some(id))
                || is_on_this_side(world, head, hand, Some(id))
                    && is_clear(world, hand, point, Some(id))
        };
        // A key is wanted before the drawer that it lies in.
        let rank = point.distance(hand) + if world.is_jointed(id) { REACH / 2.0 } else { 0.0 };
        (point.distance(hand) <= REACH + 1e-5 && can_be_had())
            .then_some((rank, Target { id, point: hand, is_remote: false, by_head: false }))
    }))
}

/// `ray` must start on the player's side of all scenery.
pub(super) fn pointed_at(
    world: &World,
    ray: Pose,
    by_head: bool,
    can_be_pulled: impl Fn(Id) -> bool,
) -> Option<Target> {
    let along = |point: Vec3| (point - ray.pos).dot(ray.forward()).clamp(0.0, PULLING_REACH);
    let on_the_ray = |point| ray.pos + ray.forward() * along(point);
    let allowed = |point| MISS[0] + MISS[1] * along(point);
    let ahead = things(world, |middle, radius| {
        middle.distance(on_the_ray(middle)) <= radius + allowed(middle)
    });
    let struck = (!ahead.is_empty()).then(|| {
        world.cast_ray(ray.pos, ray.transform(Vec3::NEG_Z * PULLING_REACH), Mask::SCENERY)
    })?;
    best(ahead.into_iter().filter(|it| can_be_pulled(it.0)).filter_map(|(id, body, pose)| {
        let nearest = |point| world.space.physics.nearest_point(body, pose, on_the_ray(point));
        let point = match struck.filter(|hit| hit.id == id) {
            Some(hit) => ray.pos + ray.forward() * hit.distance,
            None => nearest(nearest(pose.transform(Vec3::Y * body.size.y / 2.0))),
        };
        let miss = point.distance(on_the_ray(point)) / allowed(point);
        // A small thing is hard to point at exactly, and the door behind it is not.
        let rank = miss + f32::from(world.is_jointed(id)) * 0.5 + along(point) * 0.01;
        // Its underside may lie on scenery.
        let in_sight = || is_clear(world, ray.pos, point.move_towards(ray.pos, 0.01), Some(id));
        (miss <= 1.0 && in_sight())
            .then_some((rank, Target { id, point, is_remote: true, by_head }))
    }))
}
