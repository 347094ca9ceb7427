//! Moves a joint toward the hand that holds it.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Hinge, Joint, Slider};
use crate::math::{approach, rotation_between, turn_between};
use crate::space::Body;
use crate::{DT, Id, Pose, World};

/// A hand within this many metres of a hinge's axis twists the body like a knob, instead of
/// swinging it.
const KNOB_RADIUS: f32 = 0.06;
/// The fastest that a hand can move a slider, in metres per second.
const MAX_SLIDE_SPEED: f32 = 3.0;
/// The fastest that a hand can turn a hinge, in radians per second.
const MAX_TURN_SPEED: f32 = 12.0;

/// Drives a joint as a hand does. `point` is where the hand holds the body, in the body's own
/// frame. It is moved as near as the joint allows to where it would be with the body at `target`,
/// and accelerates at no more than `acceleration`, in m/s².
pub(crate) fn drive_toward(
    world: &mut World,
    id: Id,
    body: Body,
    point: Vec3,
    target: Pose,
    acceleration: f32,
) {
    if let Some(hinge) = world.get::<Hinge>(id) {
        hinge.drive_toward(world, id, body, point, target, acceleration);
    } else if let Some(slider) = world.get::<Slider>(id) {
        slider.drive_toward(world, id, body, point, target, acceleration);
    }
}

/// The difference between where a joint is and where a hand wants it.
struct JointError {
    /// How far the joint must move, in radians or metres.
    error: f32,
    /// The metres that the held point moves for each radian or metre of the joint.
    lever: f32,
}

impl<const TURNS: bool> Joint<TURNS> {
    /// Changes the joint's speed so that `point`, in the body's own frame, moves toward where it
    /// would be with the body at `target`. The point accelerates at no more than `acceleration`, in
    /// m/s².
    fn drive_toward(
        mut self,
        world: &mut World,
        id: Id,
        body: Body,
        point: Vec3,
        target: Pose,
        acceleration: f32,
    ) {
        let JointError { error, lever } = self.error_and_lever(world.pose(id), point, target);

        // A hinge's `error` wraps at half a turn. Unwrap it, and store the result for the next
        // tick.
        let wanted_move = if TURNS {
            self.hand_lead = unwrap_lead(self.hand_lead, error);
            world.set(id, self);
            self.hand_lead
        } else {
            error
        };

        // Do not aim past the joint's limits.
        let allowed_move = match self.limits {
            Some(limits) => {
                let [to_min, to_max] = limits.map(|limit| (limit - self.position) * Self::TO_SI);
                wanted_move.clamp(to_min, to_max)
            }
            None => wanted_move,
        };

        // Convert the point's acceleration to the joint's, which is in rad/s² for a hinge.
        let acceleration = acceleration / lever;

        // Take the highest speed that neither overshoots the target nor exceeds the joint's top
        // speed.
        let speed_to_arrive_this_tick = allowed_move.abs() / DT;
        let speed_to_stop_in_time = (acceleration * allowed_move.abs()).sqrt();
        let max_speed = if TURNS { MAX_TURN_SPEED } else { MAX_SLIDE_SPEED };
        let speed = speed_to_arrive_this_tick.min(speed_to_stop_in_time).min(max_speed);

        self.change_speed(world, id, body, |current| {
            approach(current, speed * allowed_move.signum(), acceleration * DT)
        });
    }

    /// Measures how far the joint must move for a hand that holds the body at `point`, in the
    /// body's own frame. The body is at `pose`, and the hand wants it at `target`. The result also
    /// has the lever arm with which the hand acts.
    fn error_and_lever(&self, pose: Pose, point: Vec3, target: Pose) -> JointError {
        let axis = pose.rot * self.axis;
        let from = pose.transform(point);
        let to = target.transform(point);
        if !TURNS {
            return JointError { error: (to - from).dot(axis), lever: 1.0 };
        }

        let anchor = pose.transform(self.anchor);
        let from_arm = (from - anchor).reject_from_normalized(axis);
        let to_arm = (to - anchor).reject_from_normalized(axis);
        // A hand near the axis twists the body like a knob. Farther out, it swings the body through
        // the angle between the two arms.
        if from_arm.length() < KNOB_RADIUS {
            let twist = rotation_between(pose.rot, target.rot).dot(axis);
            JointError { error: twist, lever: KNOB_RADIUS }
        } else {
            let angle = libm::atan2f(from_arm.cross(to_arm).dot(axis), from_arm.dot(to_arm));
            JointError { error: angle, lever: from_arm.length() }
        }
    }
}

/// Returns how far a hand has turned ahead of the hinged body that it holds, in radians. Unlike
/// `angle`, the result can exceed half a turn, so a wheel that is cranked past its stop does not
/// spin back.
///
/// `angle` is that lead as measured in this tick, which is wrapped to half a turn either way.
/// `last_lead` is the last tick's result. The hand moves little in a tick, so the true lead is
/// `angle` plus the whole turns that bring it nearest to `last_lead`.
///
/// The lead restarts from zero after a whole turn, when the hand is back at its grip.
fn unwrap_lead(last_lead: f32, angle: f32) -> f32 {
    (last_lead + turn_between(last_lead, angle)) % TAU
}
