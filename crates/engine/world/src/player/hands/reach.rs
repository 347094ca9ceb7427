//! Finds the object that a hand would grab: the nearest one within reach, or the one that it points
//! at.

use glam::Vec3;

use super::grab::Grab;
use super::state::Target;
use crate::math::lift;
use crate::space::{Body, Mask};
use crate::{Id, Pose, Scratch, World, joint};

/// A hand can grab an object within this many metres of the object's surface.
pub(crate) const REACH: f32 = 0.1;
/// A hand that reaches from its fist can also grab an object within this many metres of its
/// fingertip. Otherwise the fingertip would push an object away before the fist came within reach.
const FINGERTIP_REACH: f32 = 0.05;
/// The range of a distance grab, in metres.
const REMOTE_REACH: f32 = 5.0;
/// A ray may miss an object by this many metres at the ray's origin.
const RAY_TOLERANCE: f32 = 0.02;
/// The tolerance grows by this much for each metre along the ray, which makes a cone of 4°.
const RAY_TOLERANCE_PER_METRE: f32 = 0.07;
/// How far a hand can bend down over a rim, in metres.
const WRIST_DROP: f32 = 0.2;

/// A grabbable object that is worth a precise test.
#[derive(Clone, Copy)]
struct Candidate {
    id: Id,
    body: Body,
    pose: Pose,
}

/// Returns whether no scenery lies between two points. Loose objects do not count.
pub(super) fn is_clear(world: &World, from: Vec3, to: Vec3, ignored: Option<Id>) -> bool {
    let is_ignored = |id| Some(id) == ignored || is_loose(world, id);
    world.space.physics.first_on_ray(from, to, Mask::SCENERY, is_ignored).is_none()
}

/// Returns whether a hand could brush an object aside: it has no joint, and it is small or can be
/// grabbed.
pub(super) fn is_loose(world: &World, id: Id) -> bool {
    let is_light = world.read::<Grab>(id).is_some()
        || world.read::<Body>(id).is_some_and(|body| body.is_small());
    is_light && !joint::is_jointed(world, id)
}

/// Returns whether the player's arm has a clear path to `point`: straight from the head,
/// horizontally from the body, or down over the rim of a drawer or a box.
pub(crate) fn arm_can_reach(world: &World, head: Vec3, point: Vec3, ignored: Option<Id>) -> bool {
    let body = world.player_body();
    // The point on the body's vertical axis that is most nearly level with `point`.
    let spine = lift(body.outline.centre, point.y.min(body.top).max(body.bottom + REACH));
    let wrist = point + Vec3::Y * WRIST_DROP;

    let is_clear = |from, to| is_clear(world, from, to, ignored);
    is_clear(head, point)
        || is_clear(spine, point)
        || (is_clear(head, wrist) && is_clear(wrist, point))
}

/// Returns the grabbable objects whose bounding sphere passes `test`, which gets its centre and
/// radius.
fn candidates(world: &World, test: impl Fn(Vec3, f32) -> bool) -> Scratch<Candidate> {
    let ids = world.ids_where::<(&Grab, &Body, &Pose)>(|(_, body, pose)| {
        test(pose.transform(Vec3::Y * body.size.y / 2.0), body.size.length() / 2.0)
    });
    let candidate = |id| Some(Candidate { id, body: world.get(id)?, pose: world.pose(id) });
    ids.into_iter().filter_map(candidate).collect()
}

/// Returns the target with the lowest cost, given `(cost, target)` pairs.
fn lowest_cost(targets: impl Iterator<Item = (f32, Target)>) -> Option<Target> {
    targets.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, target)| target)
}

/// Returns the nearest object that a hand can grab directly. `fist` is the position of the hand's
/// grip, if it has one. All positions are in world space.
pub(super) fn within_reach(
    world: &World,
    head: Vec3,
    fingertip: Vec3,
    fist: Option<Vec3>,
) -> Option<Target> {
    let Some(fist) = fist else { return nearest_within(world, head, fingertip, REACH) };
    nearest_within(world, head, fist, REACH)
        .or_else(|| nearest_within(world, head, fingertip, FINGERTIP_REACH))
}

/// Returns the nearest object that the arm can get to, within `reach` metres of the point `hand`.
fn nearest_within(world: &World, head: Vec3, hand: Vec3, reach: f32) -> Option<Target> {
    let nearby = candidates(world, |centre, radius| centre.distance(hand) <= radius + reach);

    lowest_cost(nearby.into_iter().filter_map(|Candidate { id, body, pose }| {
        let point = world.space.physics.nearest_point(body, pose, hand);
        let distance = point.distance(hand);
        // The arm must have a clear path to the object, either directly or by way of the hand.
        let is_accessible = || {
            arm_can_reach(world, head, point, Some(id))
                || (arm_can_reach(world, head, hand, Some(id))
                    && is_clear(world, hand, point, Some(id)))
        };

        // Prefer loose objects, so that the hand takes a key and not the drawer that it lies in.
        let joint_penalty = if joint::is_jointed(world, id) { REACH / 2.0 } else { 0.0 };
        let target = Target { id, point: hand, is_remote: false, by_head: false };
        // The 1e-5 allows for rounding at exactly `reach`.
        (distance <= reach + 1e-5 && is_accessible()).then_some((distance + joint_penalty, target))
    }))
}

/// Chooses the object for a distance grab: the one that `ray` points at most closely, among those
/// that `can_be_pulled` accepts. The ray may miss by a little, within a narrow cone.
///
/// `by_head` says whether the ray comes from the head, and is only copied into the result. The
/// caller must make sure that no scenery lies between the player and the ray's origin.
pub(super) fn pointed_at(
    world: &World,
    ray: Pose,
    by_head: bool,
    can_be_pulled: impl Fn(Id) -> bool,
) -> Option<Target> {
    let distance_along =
        |point: Vec3| (point - ray.pos).dot(ray.forward()).clamp(0.0, REMOTE_REACH);
    let nearest_on_ray = |point| ray.pos + ray.forward() * distance_along(point);
    let tolerance_at = |point| RAY_TOLERANCE + RAY_TOLERANCE_PER_METRE * distance_along(point);

    let near_ray = candidates(world, |centre, radius| {
        centre.distance(nearest_on_ray(centre)) <= radius + tolerance_at(centre)
    });
    if near_ray.is_empty() {
        return None;
    }
    let ray_end = ray.transform(Vec3::NEG_Z * REMOTE_REACH);
    let direct_hit = world.cast_ray(ray.pos, ray_end, Mask::SCENERY.past_held());

    let pullable = near_ray.into_iter().filter(|candidate| can_be_pulled(candidate.id));
    lowest_cost(pullable.filter_map(|Candidate { id, body, pose }| {
        // The object's point that the ray hits, or else its point that is nearest to the ray.
        let point = if let Some(hit) = direct_hit.filter(|hit| hit.id == id) {
            ray.pos + ray.forward() * hit.distance
        } else {
            // Project onto the ray and back onto the object twice, to approach their closest
            // points.
            let refine =
                |point| world.space.physics.nearest_point(body, pose, nearest_on_ray(point));
            refine(refine(pose.transform(Vec3::Y * body.size.y / 2.0)))
        };
        // This is 0 on the ray, and 1 at the edge of the cone of tolerance.
        let relative_miss = point.distance(nearest_on_ray(point)) / tolerance_at(point);

        // Prefer loose objects: a small one is hard to point at exactly, but the door behind it is
        // not.
        let joint_penalty = if joint::is_jointed(world, id) { 0.5 } else { 0.0 };
        // The small term for distance makes the nearer of two objects in line win.
        let cost = relative_miss + joint_penalty + distance_along(point) * 0.01;

        // Stop just short of the point, which may be on an underside that rests on scenery.
        let is_in_sight = || is_clear(world, ray.pos, point.move_towards(ray.pos, 0.01), Some(id));
        let target = Target { id, point, is_remote: true, by_head };
        (relative_miss <= 1.0 && is_in_sight()).then_some((cost, target))
    }))
}
