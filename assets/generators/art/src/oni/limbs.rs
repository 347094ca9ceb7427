//! Placing the oni's arms and legs.

use super::skeleton::{LEFT_LEG, Limb, RIGHT_LEG, side};
use crate::kit::{Pose, Quat, Vec3, pitch, roll, vec3};

/// How far the hips sit below their rest when standing, which keeps the knees soft.
pub const CROUCH: f32 = 0.012;

/// Swings an arm `forward` and `outward` at the shoulder, and bends the elbow further by `bend`.
pub fn swing(pose: Pose, arm: Limb, forward: f32, outward: f32, bend: f32) -> Pose {
    pose.turn(arm[0], roll(outward * side(arm)) * pitch(-forward)).turn(arm[1], pitch(-bend))
}

pub fn stand(pose: Pose) -> Pose {
    [LEFT_LEG, RIGHT_LEG]
        .into_iter()
        .fold(pose, |pose, leg| plant(pose, leg, Vec3::ZERO, Quat::IDENTITY))
}

pub fn plant(pose: Pose, leg: Limb, offset: Vec3, attitude: Quat) -> Pose {
    pose.reach(leg, leg[2].origin + offset, attitude, knee_direction(leg))
}

pub fn knee_direction(leg: Limb) -> Vec3 {
    vec3(0.3 * side(leg), 0.0, 1.0)
}
