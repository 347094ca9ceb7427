//! A controller's grip: where the fist is, and whether it is closed.

use onigokko_world::Pose;
use onigokko_world::player::hands::typical_grip;
use onigokko_xr::Controller;

use super::device::{Latch, pose_from_xr};

/// A grip with a force sensor is pressed at this fraction of its range.
const FORCE_PRESS: f32 = 0.4;
/// A grip with a force sensor is released below this fraction of its range.
const FORCE_RELEASE: f32 = 0.1;
/// The fingers count as open below this reading of the handle's touch sensor, as in SteamVR.
const FINGERS_OPEN: f32 = 0.65;
/// Two poses count as the same if no coordinate, in metres, and no part of their quaternions differs
/// by more than this.
const SAME_POSE_TOLERANCE: f32 = 2e-4;

/// The state of one controller's grip that lasts from frame to frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Grip {
    squeeze: Latch,
    is_closed: bool,
    aim_from_grip: Option<Pose>,
}

impl Grip {
    /// Whether the grip is being squeezed, which is what counts when it acts as a button.
    pub fn is_squeezed(&self) -> bool {
        self.squeeze.is_down()
    }

    /// Whether the hand is closed, so that it takes or holds an object.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The grip pose relative to the aim pose, for [`Input::grips`](onigokko_world::Input::grips).
    pub fn aim_from_grip(&self) -> Option<Pose> {
        self.aim_from_grip
    }

    /// Reads this frame's `controller`.
    ///
    /// A squeeze closes the hand. Squeezing a force sensor for long is tiring, so such a hand then
    /// stays closed until the fingers open, unless `opens_when_relaxed` is set.
    pub fn update(&mut self, controller: &Controller, opens_when_relaxed: bool) {
        // A grip with a force sensor has lower thresholds than one that measures travel.
        if controller.squeezes_by_force {
            self.squeeze.update_between(controller.squeeze, FORCE_RELEASE, FORCE_PRESS);
        } else {
            self.squeeze.update(controller.squeeze);
        }
        let stays_closed =
            self.is_closed && controller.fingers_closed >= FINGERS_OPEN && !opens_when_relaxed;
        self.is_closed = self.is_squeezed() || stays_closed;

        // A controller is rigid, so its grip changes only by rounding error. Ignoring that keeps the
        // grip out of all but a few ticks of a recording.
        let measured = aim_from_grip(controller);
        let is_unchanged =
            measured.zip(self.aim_from_grip).is_some_and(|(new, old)| are_same(new, old));
        if !is_unchanged {
            self.aim_from_grip = measured;
        }
    }
}

/// Returns a controller's grip pose relative to its aim pose.
///
/// Returns `None` if the controller is not tracked, or if its driver has no real grip pose and
/// reports the aim pose for both.
pub fn aim_from_grip(controller: &Controller) -> Option<Pose> {
    let grip = pose_from_xr(controller.aim?).inverse() * pose_from_xr(controller.grip?);
    if are_same(grip, Pose::IDENTITY) {
        return None;
    }

    // Some drivers give the grip its own position but the aim's rotation. The hand would then be
    // drawn bent down at the wrist, so a typical controller's rotation is used instead.
    let is_unturned = are_same(grip, Pose { pos: grip.pos, ..Pose::IDENTITY });
    let rot = if is_unturned { typical_grip().rot } else { grip.rot.normalize() };
    Some(Pose { rot, ..grip })
}

fn are_same(a: Pose, b: Pose) -> bool {
    // A quaternion and its negative are the same rotation.
    let has_same_rotation =
        [b.rot, -b.rot].iter().any(|&rot| a.rot.abs_diff_eq(rot, SAME_POSE_TOLERANCE));
    a.pos.abs_diff_eq(b.pos, SAME_POSE_TOLERANCE) && has_same_rotation
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;

    fn controller_at(aim: Pose, aim_from_grip: Pose) -> Controller {
        let tracked =
            |pose: Pose| Some(onigokko_xr::Pose { position: pose.pos, rotation: pose.rot });
        Controller {
            aim: tracked(aim),
            grip: tracked(aim * aim_from_grip),
            ..Controller::default()
        }
    }

    #[test]
    fn a_rigid_controller_has_exactly_the_same_grip_however_it_moves() {
        let real = Pose::new(vec3(0.0, -0.03, 0.095), 0.0, 1.05);
        let mut grip = Grip::default();
        let seen = [0.0, 0.7, 1.9, 3.3].map(|angle| {
            let aim = Pose::new(Vec3::splat(angle), angle, -angle);
            grip.update(&controller_at(aim, real), false);
            grip.aim_from_grip().unwrap()
        });
        assert!(are_same(seen[0], real));
        assert_eq!(seen, [seen[0]; 4]);
    }

    #[test]
    fn a_grip_that_only_repeats_the_aim_is_no_grip() {
        let aim = Pose::new(Vec3::ONE, 1.0, 0.5);
        assert_eq!(aim_from_grip(&controller_at(aim, Pose::IDENTITY)), None);
    }
}
