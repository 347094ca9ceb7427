//! Decides when a hand releases its object, and how fast the object leaves.

use glam::{Vec3, Vec3Swizzles};

use super::grab::Grab;
use super::state::{Grip, Hands, Hold, Released, Side, Target};
use super::{fist, grab, socket, take};
use crate::activity::{Activity, State};
use crate::math::lift;
use crate::player::on_foot::OnFoot;
use crate::space::{Body, Mask, Motion};
use crate::{DT, GRAVITY, Id, Pose, Tick, World, joint, ticks};

/// A hand that loses tracking keeps its hold for this long.
const LONGEST_TRACKING_GAP: u32 = ticks(1.0);
/// After a release, the hand pushes nothing for this long.
const FOLLOW_THROUGH_TICKS: u32 = ticks(0.4);
/// An object is stuck, and is dropped, if it lags at least this many metres behind the hand and
/// comes no nearer for [`STUCK_TICKS`].
const STUCK_DISTANCE: f32 = 0.35;
const STUCK_TICKS: u32 = ticks(0.3);
/// A lagging object must close the gap by this many metres to count as coming nearer.
const MIN_PROGRESS: f32 = 0.01;
/// An object that lags more than this many metres behind the hand does not get the hand's velocity.
const MAX_THROW_LAG: f32 = 0.15;
/// The range in metres of a toss that is aimed with the head.
const LONGEST_TOSS: f32 = 8.0;
/// The ground counts as being lifted above this upward speed, in metres per second.
const LIFTING_SPEED: f32 = 0.1;

/// Runs one tick for a hand that holds an object, and lets the object go if the hold has ended.
///
/// There are three ways to let go. If the hand opens, the object leaves with the hand's velocity. A
/// player with no tracked hand can press select to toss it at what they look at. Finally, the
/// object is dropped if it is stuck, if the hand has been untracked for too long, or if it is
/// lifting the player.
pub(super) fn keep_or_release(
    tick: &mut Tick<'_>,
    hands: &mut Hands,
    side: Side,
    is_tracked: bool,
) {
    let world = &*tick.world;
    let grip = &mut hands.0[side as usize];
    let Some(hold) = &mut grip.hold else { return };
    let id = hold.id;

    // Another system may have despawned the object, or taken it out of the hand.
    let Some(body) = world.get::<Body>(id).filter(|_| grab::is_held(world, id)) else {
        grip.hold = None;
        end_held_state(tick.world, id);
        tick.events.push(Released { id, hand: side });
        return;
    };

    let is_stuck = update_lag(hold, world.pose(id));
    let hold = *hold;

    let buttons = tick.intent.controls.buttons;
    let is_open = is_tracked && !buttons.grab[side as usize];
    let can_be_tossed =
        world.get::<Grab>(id).is_some_and(|grab| grab.toss) && !joint::is_jointed(world, id);
    let is_tossed = hold.by_head && buttons.select && can_be_tossed;
    let is_dropped = is_stuck
        || grip.ticks_since_tracked.is_some_and(|ticks| ticks > LONGEST_TRACKING_GAP)
        || lifts_the_player(world, id, body);
    if !(is_open || is_tossed || is_dropped) {
        return;
    }

    let centre_of_mass = world.pose(id).transform(world.space.physics.centre_of_mass(body));
    let [linear, angular] = if is_dropped {
        [Vec3::ZERO; 2]
    } else if is_tossed {
        [toss_velocity(world, tick.intent.aim, centre_of_mass), Vec3::ZERO]
    } else {
        throw_velocity(world, grip, side, &hold, body, centre_of_mass)
    };

    let velocity = [linear + ground_velocity(world), angular];

    grip.hold = None;
    grip.follow_through_ticks_left = FOLLOW_THROUGH_TICKS;
    tick.events.push(Released { id, hand: side });

    // If the other hand holds the object too, the object stays in that hand and is not thrown.
    let other_side = if side == Side::Left { Side::Right } else { Side::Left };
    let other_hold = hands.0[other_side as usize].hold.as_mut();
    if let Some(other_hold) = other_hold.filter(|hold| hold.id == id) {
        become_sole_hold(world, other_hold, other_side);
        return;
    }

    if !joint::is_jointed(tick.world, id) {
        tick.world.space.physics.set_velocity(body, velocity);
    }
    end_held_state(tick.world, id);
    if !is_tossed {
        socket::try_snap(tick, id);
    }
}

/// Makes an object idle, unless another system has already given it a state of its own.
fn end_held_state(world: &mut World, id: Id) {
    world.update(id, |activity: &mut Activity| {
        if activity.state == State::HELD {
            activity.enter(State::IDLE);
        }
    });
}

/// Measures how far an object at `pose` lags behind the hand, and updates `hold.lag`. Returns
/// whether the object is stuck: it is far behind, and has come no nearer for [`STUCK_TICKS`].
fn update_lag(hold: &mut Hold, pose: Pose) -> bool {
    let hand = hold.last_tick.hand;
    let wanted_point = (hand * hold.hand_from_thing).transform(hold.point);
    let lag = wanted_point.distance(pose.transform(hold.point));
    // A door or a lever can be held from a distance. The allowance grows by half of that distance.
    let allowed_lag = STUCK_DISTANCE + wanted_point.distance(hand.pos) / 2.0;

    // Count the ticks since the lag last shrank. The count restarts when the object catches up or
    // comes nearer.
    let (smallest_lag, ticks_without_progress) = hold.lag;
    hold.lag = if lag < allowed_lag {
        Hold::NO_LAG
    } else if lag < smallest_lag - MIN_PROGRESS {
        (lag, 0)
    } else {
        (smallest_lag, ticks_without_progress + 1)
    };

    let (_, ticks_without_progress) = hold.lag;
    ticks_without_progress > STUCK_TICKS
}

/// The velocity of whatever the player is riding, which a released object shares.
fn ground_velocity(world: &World) -> Vec3 {
    world.read::<OnFoot>(Id::PLAYER).map_or(Vec3::ZERO, |on_foot| on_foot.inherited_velocity())
}

/// Returns the linear and angular velocity of an object as the hand opens, relative to the ground.
fn throw_velocity(
    world: &World,
    grip: &Grip,
    side: Side,
    hold: &Hold,
    body: Body,
    centre_of_mass: Vec3,
) -> [Vec3; 2] {
    let world_from_play = world.player().world_from_play;
    let [linear, angular] =
        grip.swing.velocities_at_release().map(|velocity| world_from_play.rot * velocity);

    let wanted_point = hold.last_tick.wanted.transform(hold.point);
    let actual_point = world.pose(hold.id).transform(hold.point);
    if wanted_point.distance(actual_point) > MAX_THROW_LAG {
        // The object is obstructed, or has not reached the hand yet. It keeps its own velocity, but
        // goes no faster than the hand.
        let [own_velocity, _] = world.space.physics.velocity(body);
        let own_velocity = own_velocity - ground_velocity(world);
        [own_velocity.clamp_length_max(linear.length()), Vec3::ZERO]
    } else {
        // `linear` is the velocity of the fist, or of the fingertip if the hand has no grip. The
        // hand's rotation adds to the velocity of a centre of mass that is away from that point.
        let hand = hold.last_tick.hand;
        let pivot = fist::hand_from_fist(world, side).map_or(hand, |fist| hand * fist).pos;
        [linear + angular.cross(centre_of_mass - pivot), angular]
    }
}

/// Returns the velocity of a lob from `from` onto whatever `aim` points at.
fn toss_velocity(world: &World, aim: Pose, from: Vec3) -> Vec3 {
    let ray_end = aim.transform(Vec3::NEG_Z * LONGEST_TOSS);
    let hit = world.cast_ray(aim.pos, ray_end, Mask::SCENERY.past_held());
    let target = hit.map_or(ray_end, |hit| aim.pos.move_towards(ray_end, hit.distance));
    let offset = target - from;

    // This is the flight time of the slowest throw that reaches the target.
    let seconds = (2.0 * offset.length() / GRAVITY).sqrt().max(DT);

    // Aim above the target by the distance that the object falls in that time.
    let fall = GRAVITY * seconds * seconds / 2.0;
    lift(offset.xz(), offset.y + fall) / seconds
}

/// Attaches an object afresh to the hand that still holds it, after the other hand has let go.
fn become_sole_hold(world: &World, hold: &mut Hold, side: Side) {
    let target = Target {
        id: hold.id,
        point: world.pose(hold.id).transform(hold.point),
        is_remote: false,
        by_head: hold.by_head,
    };
    let is_in_other_hand = false;
    let hand_from_fist = fist::hand_from_fist(world, side);
    let attachment =
        take::attachment(world, target, hold.last_tick.hand, hand_from_fist, is_in_other_hand);
    hold.hand_from_thing = attachment.hand_from_thing;
    hold.point = attachment.point;
    hold.last_tick.wanted = hold.last_tick.hand * hold.hand_from_thing;
}

/// Returns whether the held object is lifting the body that the player stands on.
///
/// The player puts no weight on the ground. They could therefore lift it, which would raise their
/// hand and lift the ground further.
fn lifts_the_player(world: &World, id: Id, body: Body) -> bool {
    let Some(ground) = world.get::<OnFoot>(Id::PLAYER).and_then(|on_foot| on_foot.ground) else {
        return false;
    };
    let physics = &world.space.physics;
    let is_rising = |ground: Body| {
        ground.motion == Motion::Dynamic && physics.velocity(ground)[0].y > LIFTING_SPEED
    };
    world.get(ground).is_some_and(is_rising) && (ground == id || physics.is_touching(id, body))
}
