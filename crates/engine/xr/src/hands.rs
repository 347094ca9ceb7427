//! Hand tracking with `XR_EXT_hand_tracking`. A bare hand is reported as a controller whose trigger
//! is a pinch and whose grip is a fist.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};
use openxr::{self as xr, HandJointEXT as JointName};

use crate::pose::{quaternion, vector};
use crate::profiles::HAND;
use crate::{Controller, Joint, Pose, Result, Side, Skeleton, locate};

/// The gap in metres between the tips of the thumb and the index finger in a full pinch.
const PINCHED_GAP: f32 = 0.015;
/// At this gap in metres, or a wider one, there is no pinch at all.
const OPEN_GAP: f32 = 0.05;
/// A straight finger's distance from knuckle to tip, as a fraction of the length of its bones.
const STRAIGHT_SPAN: f32 = 0.95;
/// The same fraction for a fully curled finger.
const CURLED_SPAN: f32 = 0.7;
/// The right shoulder's offset from the head, in metres.
const SHOULDER: Vec3 = Vec3::new(0.15, -0.2, 0.05);
/// The centre of a fist in metres, in the frame of the palm's joint: in front of the palm, and a
/// little toward the fingers.
const FIST: Vec3 = Vec3::new(0.0, -0.03, -0.015);

/// The joints of each finger in a [`Skeleton`], from the thumb to the little finger.
const FINGERS: [Range<usize>; 5] = [2..6, 6..11, 11..16, 16..21, 21..26];
/// The knuckles of the index, middle and ring fingers. Each finger has three more joints after it.
const GRASPING_KNUCKLES: [usize; 3] = [7, 12, 17];

impl Skeleton {
    /// The two end joints of each bone: first from the wrist to the base of each finger, and then
    /// along each finger.
    pub fn bones(&self) -> impl Iterator<Item = [Joint; 2]> {
        let fingers = FINGERS.map(|finger| &self.0[finger]);
        let wrist = self.joint(JointName::WRIST);
        let wrist_bones = fingers.map(|finger| [wrist, finger[0]]);
        let finger_bones =
            fingers.into_iter().flat_map(|finger| finger.windows(2).map(|pair| [pair[0], pair[1]]));
        wrist_bones.into_iter().chain(finger_bones)
    }

    /// The joint called `name`. OpenXR's number for a joint is its index in the skeleton.
    fn joint(&self, name: JointName) -> Joint {
        self.0[name.into_raw() as usize]
    }

    /// How closed the hand is, from 0 for a flat hand to 1 for a fist. The straightest finger
    /// decides, so that a pointing hand is not a fist.
    fn grasp(&self) -> f32 {
        // The more a finger curls, the closer its tip is to its knuckle, relative to the length of
        // its bones.
        let curl = |knuckle: usize| {
            // A finger is its knuckle and the three joints after it, of which the last is the tip.
            let finger = &self.0[knuckle..knuckle + 4];
            let length: f32 =
                finger.windows(2).map(|bone| bone[0].position.distance(bone[1].position)).sum();
            let knuckle_to_tip = finger[0].position.distance(finger[3].position);
            let span = knuckle_to_tip / length.max(1e-6);
            ((STRAIGHT_SPAN - span) / (STRAIGHT_SPAN - CURLED_SPAN)).clamp(0.0, 1.0)
        };
        GRASPING_KNUCKLES.map(curl).into_iter().fold(1.0, f32::min)
    }

    /// How close the tips of the thumb and the index finger are, from 0 for an open hand to 1 for a
    /// full pinch.
    fn pinch(&self) -> f32 {
        let thumb_tip = self.joint(JointName::THUMB_TIP).position;
        let gap = thumb_tip.distance(self.joint(JointName::INDEX_TIP).position);
        ((OPEN_GAP - gap) / (OPEN_GAP - PINCHED_GAP)).clamp(0.0, 1.0)
    }

    /// The rotation of a bare hand's pointing ray, with no roll. The ray runs from an estimated
    /// shoulder through the index finger's knuckle. Unlike the finger's own direction, it does not
    /// jerk during a pinch.
    fn aim_from_shoulder(&self, side: Side, head: Pose) -> Quat {
        let ahead = (head.rotation * Vec3::NEG_Z).with_y(0.0).normalize_or(Vec3::NEG_Z);
        let outward = if side == Side::Left { -SHOULDER.x } else { SHOULDER.x };
        let right = ahead.cross(Vec3::Y);
        // The shoulder is not tracked, so it is placed beside, below and behind the head.
        let shoulder = head.position + right * outward + Vec3::Y * SHOULDER.y - ahead * SHOULDER.z;

        let ray = (self.joint(JointName::INDEX_PROXIMAL).position - shoulder).normalize_or(ahead);
        // A yaw of zero faces −Z, and a positive yaw turns toward −X.
        let yaw = (-ray.x).atan2(-ray.z);
        let pitch = ray.y.clamp(-1.0, 1.0).asin();
        Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch)
    }
}

/// Returns a bare hand's grip pose, with the axes that a controller's has.
///
/// The palm's joint has −Z along the fingers, and +Y out of the back of the hand. A grip has −Y along
/// the open fingers, and −Z toward the thumb.
fn grip_from_palm(palm: Pose, side: Side) -> Pose {
    let toward_thumb = if side == Side::Left { Vec3::X } else { Vec3::NEG_X };
    let y_axis = Vec3::Z;
    let z_axis = -toward_thumb;
    let palm_from_grip = Quat::from_mat3(&Mat3::from_cols(y_axis.cross(z_axis), y_axis, z_axis));
    Pose {
        position: palm.position + palm.rotation * FIST,
        rotation: palm.rotation * palm_from_grip,
    }
}

/// The left and right hand trackers.
pub(crate) struct Hands([xr::HandTracker; 2]);

impl Hands {
    /// Creates a tracker for each hand.
    pub fn track(session: &xr::Session<xr::Vulkan>) -> xr::Result<Self> {
        Ok(Self([
            session.create_hand_tracker(xr::Hand::LEFT)?,
            session.create_hand_tracker(xr::Hand::RIGHT)?,
        ]))
    }

    /// Reads one bare hand's joints, and describes the hand as a controller: a pinch is its
    /// trigger, and a fist is its squeeze.
    ///
    /// `from_profile` is the same hand as read through the runtime's hand interaction profile, if
    /// there is one. Its aim direction and pinch are preferred to the ones estimated from the
    /// joints. It is returned unchanged if the joints are not tracked.
    pub fn read(
        &self,
        side: Side,
        from_profile: Option<Controller>,
        head: Pose,
        space: &xr::Space,
        time: xr::Time,
    ) -> Result<Option<Controller>> {
        let Some((joints, palm_velocities)) = locate::joints(&self.0[side as usize], space, time)?
        else {
            return Ok(from_profile);
        };
        let skeleton =
            Skeleton(joints.map(|joint| Joint {
                position: vector(joint.pose.position),
                radius: joint.radius,
            }));

        let from_joints = Controller {
            trigger: skeleton.pinch(),
            squeeze: skeleton.grasp(),
            labels: HAND.labels(side),
            is_bare: true,
            ..Controller::default()
        };
        let controller = from_profile.unwrap_or(from_joints);

        // The ray starts at the fingertip, so that the finger can poke panels.
        let aim = Pose {
            position: skeleton.joint(JointName::INDEX_TIP).position,
            rotation: match controller.aim {
                Some(aim) => aim.rotation,
                None => skeleton.aim_from_shoulder(side, head),
            },
        };
        let palm = joints[JointName::PALM.into_raw() as usize].pose;
        let palm = Pose {
            position: vector(palm.position),
            rotation: quaternion(palm.orientation).normalize(),
        };
        let grip = grip_from_palm(palm, side);
        Ok(Some(Controller {
            aim: Some(aim),
            grip: Some(grip),
            velocity: palm_velocities.at(grip.position - palm.position),
            squeeze: controller.squeeze.max(from_joints.squeeze),
            skeleton: Some(skeleton),
            ..controller
        }))
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_hand_held_out_for_a_handshake_has_its_grip_inside_with_the_thumb_up() {
        for (side, roll, inward) in [(Side::Left, FRAC_PI_2, 1.0), (Side::Right, -FRAC_PI_2, -1.0)]
        {
            let palm = Pose { position: Vec3::ZERO, rotation: Quat::from_rotation_z(roll) };
            let grip = grip_from_palm(palm, side);
            assert!(grip.position.x * inward > 0.02);
            assert!((grip.rotation * Vec3::NEG_Z).abs_diff_eq(Vec3::Y, 1e-5));
            // OpenXR's +X is then to the right in both hands.
            assert!((grip.rotation * Vec3::X).abs_diff_eq(Vec3::X, 1e-5));
        }
    }
}
