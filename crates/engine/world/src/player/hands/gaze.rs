//! Lets a player with no tracked hand work joints with their gaze: poke a button, and turn a wheel.

use glam::{Quat, Vec3};

use super::grab::Grab;
use super::press::MAX_FORCE;
use super::state::{Grip, Hold, Side};
use crate::joint::{self, Hinge};
use crate::space::{Body, Mask};
use crate::{Pose, Tick, World};

/// The gaze pokes a button within this many metres, at this speed in m/s.
const POKING_RANGE: f32 = 2.0;
const POKING_SPEED: f32 = 0.5;
/// A hinge is turned like a wheel if the cosine between its axis and the gaze is at least this.
const LEAST_WHEEL_ALIGNMENT: f32 = 0.7;
/// The gaze has left a wheel once it is this many metres from the point that is held.
const LONGEST_SLIP: f32 = 1.0;
/// A point within this many metres of a wheel's axis has no clear direction from it.
const HUB_RADIUS: f32 = 0.01;

/// Runs one tick for a hand that the head stands in for.
pub(super) fn step(tick: &mut Tick<'_>, grip: &mut Grip) {
    let gaze = tick.intent.head;
    let buttons = tick.intent.controls.buttons;
    match &mut grip.hold {
        Some(hold) => {
            let hand = tick.world.player().world_from_play * grip.pose;
            if let Some(wanted) = wheel_pose(tick.world, hold, gaze) {
                hold.hand_from_thing = hand.inverse() * wanted;
            }
        }
        None if buttons.select || buttons.grab[Side::Right as usize] => poke(tick.world, gaze),
        None => {}
    }
}

/// Pushes the jointed body that `gaze` points at, unless a hand could take it instead.
fn poke(world: &mut World, gaze: Pose) {
    let end = gaze.transform(Vec3::NEG_Z * POKING_RANGE);
    if let Some(hit) = world.cast_ray(gaze.pos, end, Mask::SCENERY.past_held())
        && joint::is_jointed(world, hit.id)
        && world.read::<Grab>(hit.id).is_none()
        && let Some(body) = world.get::<Body>(hit.id)
    {
        let point = gaze.pos.move_towards(end, hit.distance);
        world.space.physics.nudge(body, point, -hit.normal, POKING_SPEED, MAX_FORCE);
    }
}

/// The pose of a held wheel, turned so that the held point is towards where `gaze` meets the wheel.
/// Returns `None` if the object is not a hinge that faces the player, or the gaze has left it.
fn wheel_pose(world: &World, hold: &Hold, gaze: Pose) -> Option<Pose> {
    let hinge = world.get::<Hinge>(hold.id)?;
    let pose = world.pose(hold.id);
    let axis = pose.rot * hinge.axis();
    let hub = pose.transform(hinge.anchor());
    let held_point = pose.transform(hold.point);
    let alignment = axis.dot(gaze.forward());
    let faces_the_player =
        axis.dot((hub - gaze.pos).normalize_or_zero()).abs() >= LEAST_WHEEL_ALIGNMENT;
    if !faces_the_player || alignment == 0.0 {
        return None;
    }

    let looked_at = gaze.pos + gaze.forward() * (held_point - gaze.pos).dot(axis) / alignment;
    if looked_at.distance(held_point) > LONGEST_SLIP {
        return None;
    }
    let [from, to] = [held_point, looked_at].map(|point| (point - hub).reject_from(axis));
    if from.length().min(to.length()) < HUB_RADIUS {
        return Some(pose);
    }
    let angle = libm::atan2f(from.cross(to).dot(axis), from.dot(to));
    let turn = Quat::from_axis_angle(axis, angle);
    Some(Pose { pos: hub + turn * (pose.pos - hub), rot: (turn * pose.rot).normalize() })
}
