//! Moves held objects after the hands. A held object stays a dynamic body and is only given a
//! velocity, so it still collides with everything.

use glam::Vec3;

use super::cargo;
use super::reach::{arm_can_reach, is_clear};
use super::state::Hands;
use crate::math::{approach, lift, rotation_between};
use crate::space::{Body, Motion};
use crate::{DT, GRAVITY, Id, Pose, Previous, World, joint};

/// The force in newtons that the arm applies to even the lightest object.
const MIN_ARM_FORCE: f32 = 200.0;
/// The greatest force that the arm can apply, in newtons.
const MAX_ARM_FORCE: f32 = 500.0;
/// The acceleration in m/s² with which the arm swings an object that is not too heavy for it.
const SWING_ACCELERATION: f32 = 150.0;
/// A held object presses on an obstacle with twice its own weight, plus this many newtons.
const CONTACT_FORCE: f32 = 30.0;
/// The force in newtons that a dynamic body can bear for each kilogram of its mass. A held object
/// that pressed harder would sink into it.
const MAX_FORCE_PER_KILOGRAM: f32 = 100.0;
/// The acceleration in m/s² with which the arm moves a door or a drawer that is not too heavy for
/// it.
const JOINT_ACCELERATION: f32 = 60.0;

/// The top speed, in metres per second, at which a pulled or obstructed object returns to the hand.
const MAX_CATCH_UP_SPEED: f32 = 8.0;
/// The speed, in metres per second, at which a returning object meets an obstacle.
const MIN_CATCH_UP_SPEED: f32 = 0.35;
/// An object that lags more than this many metres behind checks its path for obstacles.
const OBSTACLE_CHECK_LAG: f32 = 0.05;
/// The deceleration in m/s² that limits a returning object's speed as it nears an obstacle.
const BRAKING: f32 = 30.0;

/// If the play space moves more than this many metres between ticks, it has teleported.
const TELEPORT_DISTANCE: f32 = 0.15;
/// An object follows the hand freely while it is within this many metres of its intended position.
const FREE_DISTANCE: f32 = 0.01;
/// It must also be within this many radians of its intended rotation.
const FREE_ANGLE: f32 = 0.05;
/// How much a hold's `freedom` rises in a tick in which the object follows the hand freely.
const FREEDOM_GAIN_PER_TICK: f32 = 0.2;
/// How much a hold's `freedom` falls in any other tick.
const FREEDOM_LOSS_PER_TICK: f32 = 0.5;

/// Where the hands wanted an object to be in the previous tick, and where they want it in this one.
#[derive(Clone, Copy)]
struct WantedPoses {
    previous: Pose,
    current: Pose,
}

/// Drives each held object toward the pose at which the hands want it, and updates each hand's
/// record of its hold.
pub(super) fn move_held_objects(world: &mut World, hands: &mut Hands) {
    let player = world.player();
    let hand_poses = [0, 1].map(|side| player.world_from_play * hands.0[side].pose);
    let mut last_moved = None;

    for (side, hand) in hand_poses.into_iter().enumerate() {
        let Some(mut hold) = hands.0[side].hold else { continue };
        let id = hold.id;
        let Some(body) = world.get::<Body>(id) else { continue };
        let Some(current) = hands.wanted_pose(id, hand_poses) else { continue };
        let mut wanted = WantedPoses { previous: hold.last_tick.wanted, current };

        // An object that both hands hold must only be moved once.
        let is_first_hand = last_moved != Some(id);
        last_moved = Some(id);

        // After a snap turn or a teleport, the object jumps with the player instead of flying after
        // them.
        if let Some(jump) =
            play_space_jump(hold.last_tick.play_space, player.previous_world_from_play)
        {
            wanted.previous = jump * wanted.previous;
            if is_first_hand && !joint::is_jointed(world, id) {
                teleport_with_player(world, id, body, player.world_from_head().pos, jump);
            }
        }

        // `freedom` eases to 1 while the object keeps up with the hand, and to 0 while it does not.
        hold.freedom = if follows_freely(world, id, body, wanted.previous) {
            approach(hold.freedom, 1.0, FREEDOM_GAIN_PER_TICK)
        } else {
            approach(hold.freedom, 0.0, FREEDOM_LOSS_PER_TICK)
        };
        hold.last_tick.wanted = wanted.current;
        hold.last_tick.hand = hand;
        hold.last_tick.play_space = player.world_from_play;
        hands.0[side].hold = Some(hold);

        if is_first_hand {
            drive(world, id, body, hold.point, wanted);
        }
    }
}

/// Returns the transform from `old` to `new` if the play space has snap-turned or teleported. When
/// the player walks or rides, the play space instead starts each tick about where it ended the last
/// one.
fn play_space_jump(old: Pose, new: Pose) -> Option<Pose> {
    let has_jumped = old.rot != new.rot || old.pos.distance(new.pos) > TELEPORT_DISTANCE;
    has_jumped.then(|| new * old.inverse())
}

/// Returns whether an object has reached the pose `wanted`, with no contact or joint restraining
/// it.
fn follows_freely(world: &World, id: Id, body: Body, wanted: Pose) -> bool {
    let pose = world.pose(id);
    pose.pos.distance(wanted.pos) < FREE_DISTANCE
        && rotation_between(pose.rot, wanted.rot).length() < FREE_ANGLE
        && !world.space.physics.is_touching(id, body)
        && !joint::is_jointed(world, id)
}

/// Sets an object's velocity so that it follows the hands, as far as the arm's strength allows.
/// `grip_point` is in the object's local space.
fn drive(world: &mut World, id: Id, body: Body, grip_point: Vec3, wanted: WantedPoses) {
    let mass = world.space.physics.mass(body);
    if joint::is_jointed(world, id) {
        let acceleration = JOINT_ACCELERATION.min(MAX_ARM_FORCE / mass);
        joint::drive_toward(world, id, body, grip_point, wanted.current, acceleration);
        return;
    }

    let pose = world.pose(id);
    let physics = &world.space.physics;
    let acceleration = arm_force(mass, physics.is_touching(id, body)) / mass;
    // The limits on rotation are the linear limits, applied at the object's bounding sphere.
    let radius = (body.size.length() / 2.0).max(0.05);
    let angular_acceleration = acceleration / radius;

    // Find the velocities that the object should have. `step` is how far the hand moved the wanted
    // pose in this tick, and `lag` is how far the object was already behind.
    let centre_of_mass = physics.centre_of_mass(body);
    let previous_centre = wanted.previous.transform(centre_of_mass);
    let step = wanted.current.transform(centre_of_mass) - previous_centre;
    let lag = previous_centre - pose.transform(centre_of_mass);
    let max_speed = catch_up_speed(world, id, body, lag);
    let target_linear = tracking_velocity(step, lag, acceleration, max_speed);

    let angular_step = rotation_between(wanted.previous.rot, wanted.current.rot);
    let angular_lag = rotation_between(pose.rot, wanted.previous.rot);
    let max_spin = MAX_CATCH_UP_SPEED / radius;
    let target_angular =
        tracking_velocity(angular_step, angular_lag, angular_acceleration, max_spin);

    // Rapier applies no gravity to a held object. Applying it here instead lets an arm that is
    // strong enough cancel it exactly.
    let [old_linear, old_angular] = physics.velocity(body);
    let falling = old_linear - Vec3::Y * GRAVITY * DT;
    let linear = falling.move_towards(target_linear, acceleration * DT);
    let angular = old_angular.move_towards(target_angular, angular_acceleration * DT);

    let linear = limit_pressure(world, id, body, old_linear, linear);
    world.space.physics.set_velocity(body, [linear, angular]);
}

/// Stops a held object from pressing on a light dynamic body so hard that it sinks in. The hand
/// wants to change the object's velocity from `old_linear` to `linear`. Returns `linear`, with that
/// change limited along the normal of each contact with a dynamic body.
fn limit_pressure(world: &World, id: Id, body: Body, old_linear: Vec3, mut linear: Vec3) -> Vec3 {
    let physics = &world.space.physics;
    let mass = physics.mass(body);
    for contact in physics.contacts(id, body) {
        let other =
            world.get::<Body>(contact.other).filter(|other| other.motion == Motion::Dynamic);
        if let Some(other) = other.filter(|_| contact.impulse > 0.0) {
            // `allowed_change` is how much the greatest force that `other` can bear changes the
            // held object's velocity in a tick. `excess` is how far the hand's push into `other`
            // goes beyond that. The normal points away from `other`, so adding along it cancels the
            // excess.
            let allowed_change = MAX_FORCE_PER_KILOGRAM * physics.mass(other) / mass * DT;
            let excess = ((old_linear - linear).dot(contact.normal) - allowed_change).max(0.0);
            linear += contact.normal * excess;
        }
    }
    linear
}

/// Returns the force in newtons that the arm can apply to an object of `mass` kilograms. While the
/// object touches something, the force is lower, so that the object presses gently.
fn arm_force(mass: f32, is_in_contact: bool) -> f32 {
    let force = (MIN_ARM_FORCE + mass * SWING_ACCELERATION).min(MAX_ARM_FORCE);
    if is_in_contact { force.min(CONTACT_FORCE + 2.0 * mass * GRAVITY) } else { force }
}

/// Returns the velocity with which an object follows the hand. It works for both linear and angular
/// motion.
///
/// `step` is how far the hand moved in this tick, which the object matches. `lag` is how far behind
/// the object already was. That gap closes as fast as it can without overshooting, up to
/// `max_speed`.
fn tracking_velocity(step: Vec3, lag: Vec3, acceleration: f32, max_speed: f32) -> Vec3 {
    // From this speed, braking at half of `acceleration` stops the object within `lag`.
    let closing_speed = (acceleration * lag.length()).sqrt().min(max_speed);
    step / DT + (lag / DT).clamp_length_max(closing_speed)
}

/// Returns the top speed, in metres per second, at which a held object may return to the hand.
/// `lag` is the offset from the object to where it should be.
///
/// A turn or a teleport can leave an object far behind. If an obstacle is in its way back, the
/// speed is lowered so that the object meets it gently.
fn catch_up_speed(world: &World, id: Id, body: Body, lag: Vec3) -> f32 {
    if lag.length() > OBSTACLE_CHECK_LAG {
        let pose = world.pose(id);
        let cargo = cargo::of(world, id);
        let clear_fraction = world.space.physics.free_fraction(body, pose, pose.pos + lag, &cargo);
        if clear_fraction < 1.0 {
            // The speed falls with the square root of the clear distance, as it does in steady
            // braking.
            let speed = (lag.length() * clear_fraction * BRAKING).sqrt();
            return speed.clamp(MIN_CATCH_UP_SPEED, MAX_CATCH_UP_SPEED);
        }
    }
    MAX_CATCH_UP_SPEED
}

/// Moves a held object and its cargo along with a snap turn or a teleport, ignoring any obstacles on
/// the way.
///
/// If the object would arrive inside or behind something, it is instead swept outward from the
/// player's body until it touches.
fn teleport_with_player(world: &mut World, id: Id, body: Body, head: Vec3, jump: Pose) {
    let physics = &world.space.physics;
    let cargo = cargo::of(world, id);
    let mut pose = jump * world.pose(id);
    pose.rot = pose.rot.normalize();
    let centre = pose.transform(Vec3::Y * body.size.y / 2.0);

    if physics.would_overlap(body, pose, &cargo) || !arm_can_reach(world, head, centre, Some(id)) {
        // Find a place for the object's centre to start the sweep from. The first of these at which
        // the object fits is used: the vertical axis of the player's body (`spine`), the object's
        // place mirrored to behind that axis, and the head.
        let spine = lift(world.player_body().outline.centre, centre.y.min(head.y));
        let behind_spine = spine - (centre - spine).with_y(0.0);
        let free_start = [spine, behind_spine, head]
            .into_iter()
            .map(|start| Pose { pos: pose.pos + start - centre, ..pose })
            .find(|&start| !physics.would_overlap(body, start, &cargo));

        // With no room anywhere, the object is left behind. It is then dropped for being stuck.
        let Some(start) = free_start else { return };
        pose.pos = start.pos.lerp(pose.pos, physics.free_fraction(body, start, pose.pos, &cargo));
    }

    let new_from_old = pose * world.pose(id).inverse();
    let carrier_centre = pose.transform(Vec3::Y * body.size.y / 2.0);
    displace(world, id, new_from_old);
    for thing in cargo {
        // Something that sticks far out of its carrier could arrive on the other side of a wall.
        let height = world.get::<Body>(thing).map_or(0.0, |body| body.size.y);
        let centre = (new_from_old * world.pose(thing)).transform(Vec3::Y * height / 2.0);
        if is_clear(world, carrier_centre, centre, Some(thing)) {
            displace(world, thing, new_from_old);
        }
    }
}

/// Moves and turns a body at once, along with its velocity. It is not interpolated across the jump.
fn displace(world: &mut World, id: Id, new_from_old: Pose) {
    let Some(body) = world.get::<Body>(id) else { return };
    let mut pose = new_from_old * world.pose(id);
    pose.rot = pose.rot.normalize();
    world.space.physics.rotate_velocity(body, new_from_old.rot);
    world.set(id, pose);
    world.set(id, Previous(pose));
}
