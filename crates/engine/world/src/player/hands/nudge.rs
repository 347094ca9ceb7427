//! Lets an empty hand push dynamic bodies. The hand has no physics body of its own, so it passes
//! through any object that it is already inside.

use glam::Vec3;

use super::reach::arm_can_reach;
use crate::activity::State;
use crate::player::on_foot::OnFoot;
use crate::space::{Body, Category, Mask, Motion};
use crate::{DT, Id, World};

/// The fingertip's radius, in metres.
const FINGERTIP_RADIUS: f32 = 0.025;
/// The greatest force that a fingertip applies, in newtons.
const MAX_FORCE: f32 = 120.0;
/// A hand that is faster than this, in metres per second, is striking an object. A slower one is
/// reaching for it.
const STRIKING_SPEED: f32 = 2.0;
/// A gently pushed object is braked while it is within this many metres of the hand, so that it
/// does not slide away from a hand that is reaching for it.
const BRAKING_DISTANCE: f32 = 0.08;
/// An object that is slower than this, in metres per second, has stopped sliding.
const RESTING_SPEED: f32 = 0.01;

/// Pushes whatever the fingertip hits as it moves between two world positions.
///
/// `touched` is the object that the hand last pushed gently, with the direction of that push.
/// Returns its value for the next tick.
pub(super) fn nudge(
    world: &mut World,
    head: Vec3,
    from: Vec3,
    to: Vec3,
    touched: Option<(Id, Vec3)>,
) -> Option<(Id, Vec3)> {
    let pushed = if from == to { None } else { push(world, head, from, to) };
    let is_gentle = from.distance(to) < STRIKING_SPEED * DT;
    let (id, direction) = pushed.or(touched).filter(|_| is_gentle)?;
    if world.activity(id).state == State::HELD || world.is_jointed(id) {
        return None;
    }

    let body = world.get::<Body>(id)?;
    let pose = world.pose(id);
    let physics = &mut world.space.physics;

    // The object has moved ahead of the fingertip, so brake it to the hand's own speed.
    if pushed.is_none() {
        let centre = pose.transform(physics.centre_of_mass(body));
        let hand_step = (to - from).dot(direction).max(0.0);
        physics.nudge(body, centre, -direction, -hand_step / DT, MAX_FORCE);
    }

    let is_moving = pushed.is_some() || physics.velocity(body)[0].dot(direction) > RESTING_SPEED;
    // Only horizontal movement is braked, so that the object can still fall.
    let horizontal = direction.with_y(0.0).try_normalize()?;
    let keeps_braking =
        is_moving && physics.nearest_point(body, pose, to).distance(to) < BRAKING_DISTANCE;
    keeps_braking.then_some((id, horizontal))
}

/// Sweeps the fingertip, and pushes the first body that it hits if that body is dynamic. Returns
/// the body's entity and the direction of the push.
fn push(world: &mut World, head: Vec3, from: Vec3, to: Vec3) -> Option<(Id, Vec3)> {
    let all_but_player = Mask::ALL.without(&[Category::PLAYER]);
    let hit = world.cast_ball(from, to, FINGERTIP_RADIUS, all_but_player, false)?;
    let body = world.get::<Body>(hit.id)?;

    // Pushing the player's own ground would move the hand, which would push the ground again.
    let ground = world.get::<OnFoot>(Id::PLAYER).and_then(|on_foot| on_foot.ground);
    if body.motion != Motion::Dynamic || ground == Some(hit.id) {
        return None;
    }

    let fingertip = from.move_towards(to, hit.distance);
    let contact = world.space.physics.nearest_point(body, world.pose(hit.id), fingertip);
    let (direction, gap) = (contact - fingertip).normalize_and_length();
    let can_push = gap > 1e-4 && arm_can_reach(world, head, fingertip, Some(hit.id));
    if !can_push {
        return None;
    }

    // Also correct part of the penetration, or the hand would soon pass through an object that
    // drags.
    let penetration = (FINGERTIP_RADIUS - gap).max(0.0);
    let speed = ((to - from).dot(direction) + penetration / 4.0) / DT;
    world.space.physics.nudge(body, contact, direction, speed, MAX_FORCE);
    Some((hit.id, direction))
}
