//! Bare hands, through XR_EXT_hand_tracking: each stands in for a controller with a trigger and a grip.

use glam::{Quat, Vec3};
use openxr::{self as xr, HandJointEXT as Name};

use crate::pose::vector;
use crate::profiles::HAND;
use crate::{Controller, Pose, Result, Side, locate};
use crate::{Joint, Skeleton};

/// Metres between the tips of the thumb and the index finger that are a full pinch, and none.
const PINCHED: f32 = 0.015;
const OPEN: f32 = 0.05;
/// The share of a finger's length that lies between its knuckle and its tip.
const STRAIGHT: f32 = 0.95;
const CURLED: f32 = 0.7;
/// The right shoulder, from the head. A ray from there is not jolted by a pinch, as the finger's own is.
const SHOULDER: Vec3 = Vec3::new(0.15, -0.2, 0.05);

impl Skeleton {
    /// The two ends of each bone.
    pub fn bones(&self) -> impl Iterator<Item = [Joint; 2]> {
        let fingers = [2..6, 6..11, 11..16, 16..21, 21..26].map(|finger| &self.0[finger]);
        let wrist = self.joint(Name::WRIST);
        let from_the_wrist = fingers.map(|finger| [wrist, finger[0]]);
        from_the_wrist.into_iter().chain(
            fingers.into_iter().flat_map(|finger| finger.windows(2).map(|pair| [pair[0], pair[1]])),
        )
    }

    fn joint(&self, name: Name) -> Joint {
        self.0[name.into_raw() as usize]
    }

    /// From 0 for a flat hand to 1 for a fist. The straightest finger counts, so pointing is no fist.
    fn grasp(&self) -> f32 {
        let curl = |knuckle: usize| {
            let finger = &self.0[knuckle..knuckle + 4];
            let length: f32 =
                finger.windows(2).map(|it| it[0].position.distance(it[1].position)).sum();
            let span = finger[0].position.distance(finger[3].position) / length.max(1e-6);
            ((STRAIGHT - span) / (STRAIGHT - CURLED)).clamp(0.0, 1.0)
        };
        [7, 12, 17].map(curl).into_iter().fold(1.0, f32::min)
    }

    fn pinch(&self) -> f32 {
        let gap =
            self.joint(Name::THUMB_TIP).position.distance(self.joint(Name::INDEX_TIP).position);
        ((OPEN - gap) / (OPEN - PINCHED)).clamp(0.0, 1.0)
    }
}

pub(crate) struct Hands([xr::HandTracker; 2]);

impl Hands {
    pub fn track(session: &xr::Session<xr::Vulkan>) -> xr::Result<Self> {
        Ok(Self([
            session.create_hand_tracker(xr::Hand::LEFT)?,
            session.create_hand_tracker(xr::Hand::RIGHT)?,
        ]))
    }

    /// `profiled` is what the runtime's own hand profile says, which knows better where it points.
    pub fn read(
        &self,
        side: Side,
        profiled: Option<Controller>,
        head: Pose,
        space: &xr::Space,
        time: xr::Time,
    ) -> Result<Option<Controller>> {
        let Some((joints, velocity)) = locate::joints(&self.0[side as usize], space, time)? else {
            return Ok(profiled);
        };
        let skeleton =
            Skeleton(joints.map(|joint| Joint {
                position: vector(joint.pose.position),
                radius: joint.radius,
            }));
        let ahead = (head.rotation * Vec3::NEG_Z).with_y(0.0).normalize_or(Vec3::NEG_Z);
        let outward = if side == Side::Left { -SHOULDER.x } else { SHOULDER.x };
        let shoulder = head.position + ahead.cross(Vec3::Y) * outward + Vec3::Y * SHOULDER.y
            - ahead * SHOULDER.z;
        let ray = (skeleton.joint(Name::INDEX_PROXIMAL).position - shoulder).normalize_or(ahead);
        let level = Quat::from_rotation_y((-ray.x).atan2(-ray.z))
            * Quat::from_rotation_x(ray.y.clamp(-1.0, 1.0).asin());
        let own = Controller {
            velocity,
            trigger: skeleton.pinch(),
            squeeze: skeleton.grasp(),
            labels: HAND.labels(side),
            is_bare: true,
            ..Controller::default()
        };
        let controller = profiled.unwrap_or(own);
        // It is at the fingertip, so that the finger pokes panels.
        let aim = Pose {
            position: skeleton.joint(Name::INDEX_TIP).position,
            rotation: controller.aim.map_or(level, |aim| aim.rotation),
        };
        let palm = joints[Name::PALM.into_raw() as usize].pose;
        let palm = Pose {
            position: vector(palm.position),
            rotation: Quat::from_xyzw(
                palm.orientation.x,
                palm.orientation.y,
                palm.orientation.z,
                palm.orientation.w,
            )
            .normalize(),
        };
        Ok(Some(Controller {
            aim: Some(aim),
            grip: Some(palm),
            squeeze: controller.squeeze.max(own.squeeze),
            skeleton: Some(skeleton),
            ..controller
        }))
    }
}
