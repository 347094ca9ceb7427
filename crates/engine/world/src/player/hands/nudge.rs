//! Lets an empty hand push dynamic bodies. The hand has no physics body of its own, so it passes
//! through any object that it is already inside.

use glam::Vec3;

use super::press::{FINGERTIP_RADIUS, MAX_FORCE, Press};
use super::reach::arm_can_reach;
use super::state::{Grip, Hands};
use crate::activity::State;
use crate::player::on_foot::OnFoot;
use crate::space::{Body, Category, Mask, Motion};
use crate::{DT, Id, World, joint};

/// A hand that is faster than this, in metres per second, is striking an object. A slower one is
/// reaching for it.
const STRIKING_SPEED: f32 = 2.0;
/// A gently pushed object is braked while it is within this many metres of the hand, so that it
/// does not slide away from a hand that is reaching for it.
const BRAKING_DISTANCE: f32 = 0.08;
/// An object that is slower than this, in metres per second, has stopped sliding.
const RESTING_SPEED: f32 = 0.01;

/// Where a moving fingertip meets a dynamic body.
struct Poke {
    id: Id,
    body: Body,
    /// The point on the body, in world space.
    point: Vec3,
    /// The unit direction from the fingertip into the body.
    direction: Vec3,
    /// How far the fingertip has sunk into the body, in metres.
    depth: f32,
}

/// Pushes whatever the fingertip hits as it moves between two world positions.
///
/// `touched` is the object that the hand pushed gently in the last tick, with the direction of that
/// push.
pub(super) fn nudge(
    world: &mut World,
    grip: &mut Grip,
    head: Vec3,
    [from, to]: [Vec3; 2],
    touched: Option<(Id, Vec3)>,
) {
    let mut pushed = None;
    if let Some(Poke { id, body, point, direction, depth }) = first_poke(world, head, from, to) {
        // A jointed body, such as a button, is held in by a `Press` instead of being knocked away.
        if joint::is_jointed(world, id) {
            grip.press.get_or_insert(Press::new(id, world.pose(id), point, direction, from));
            return;
        }
        // Push the body as fast as the fingertip moves into it. Also undo a quarter of the depth to
        // which the fingertip has sunk, or the hand would soon pass through an object that friction
        // holds back.
        let speed = ((to - from).dot(direction) + depth / 4.0) / DT;
        world.space.physics.nudge(body, point, direction, speed, MAX_FORCE);
        pushed = Some((id, direction));
    }
    grip.touched = brake(world, [from, to], pushed, touched);
}

/// Brakes an object that the hand has pushed gently, so that it does not slide away from a hand
/// that is reaching for it. The fingertip has moved from `from` to `to`.
///
/// `pushed` is the object that the hand pushed in this tick, and `touched` is the one that it
/// pushed or braked in the last tick. Each comes with the direction of the push. Returns the object
/// and direction to keep braking in the next tick, if any.
fn brake(
    world: &mut World,
    [from, to]: [Vec3; 2],
    pushed: Option<(Id, Vec3)>,
    touched: Option<(Id, Vec3)>,
) -> Option<(Id, Vec3)> {
    let is_gentle = from.distance(to) < STRIKING_SPEED * DT;
    let (id, direction) = pushed.or(touched).filter(|_| is_gentle)?;
    if world.activity(id).state == State::HELD {
        return None;
    }

    let body = world.get::<Body>(id)?;
    let pose = world.pose(id);
    let physics = &mut world.space.physics;

    // If the fingertip did not push in this tick, the object has slid ahead of it. Push backward on
    // the object until it goes forward no faster than the hand. The speed is given along
    // `-direction`, so the hand's forward speed is negated.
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

/// Sweeps the fingertip, and returns where it first hits a body, if the hand can push that body.
fn first_poke(world: &World, head: Vec3, from: Vec3, to: Vec3) -> Option<Poke> {
    if from == to {
        return None;
    }
    let all_but_player = Mask::ALL.without(&[Category::PLAYER]).past_held();
    let hit = world.cast_ball(from, to, FINGERTIP_RADIUS, all_but_player, false)?;
    let body = world.get::<Body>(hit.id)?;

    // Pushing the player's own ground would move the hand, which would push the ground again.
    let ground = world.get::<OnFoot>(Id::PLAYER).and_then(|on_foot| on_foot.ground);
    if body.motion != Motion::Dynamic || ground == Some(hit.id) {
        return None;
    }

    let fingertip = from.move_towards(to, hit.distance);
    let point = world.space.physics.nearest_point(body, world.pose(hit.id), fingertip);
    let (direction, gap) = (point - fingertip).normalize_and_length();
    // A fingertip that is inside the body is its own nearest point, and pushes nothing.
    let is_outside = gap > 1e-4;
    let can_push = is_outside && arm_can_reach(world, head, fingertip, Some(hit.id));
    let depth = (FINGERTIP_RADIUS - gap).max(0.0);
    can_push.then_some(Poke { id: hit.id, body, point, direction, depth })
}

/// Lets each fingertip that is pressing a jointed body push it for one tick. A press that has ended
/// is removed from its hand.
pub(super) fn advance_presses(world: &mut World) {
    let world_from_play = world.player().world_from_play;
    for side in 0..2 {
        let pressing = world.read::<Hands>(Id::PLAYER).and_then(|hands| {
            let grip = &hands.0[side];
            Some((grip.press?, world_from_play.transform(grip.pose.pos)))
        });
        if let Some((press, fingertip)) = pressing {
            let next = press.advance(world, fingertip);
            world.update(Id::PLAYER, |hands: &mut Hands| hands.0[side].press = next);
        }
    }
}
