//! Placing the oni's arms and legs.

use super::skeleton::{ANKLE, ELBOW, LEFT_LEG, Limb, RIGHT_LEG, SHOULDER, side};
use crate::kit::{Pose, Quat, Vec3, pitch, roll, vec3};

/// How far the hips sit below their rest when standing, which keeps the knees soft.
pub const CROUCH: f32 = 0.012;

/// Swings an arm `forward` and `outward` at the shoulder, and adds `bend` at the elbow. All three
/// are in degrees.
pub fn swing_arm(pose: Pose, arm: Limb, forward: f32, outward: f32, bend: f32) -> Pose {
    pose.turn(arm[SHOULDER], roll(outward * side(arm)) * pitch(-forward))
        .turn(arm[ELBOW], pitch(-bend))
}

/// Bends the legs so that both feet stay flat at their rest positions, wherever the hips are.
pub fn stand(pose: Pose) -> Pose {
    let pose = plant_foot(pose, LEFT_LEG, Vec3::ZERO, Quat::IDENTITY);
    plant_foot(pose, RIGHT_LEG, Vec3::ZERO, Quat::IDENTITY)
}

/// Bends a leg so that its foot is `offset` from its rest position, with the orientation
/// `attitude`.
pub fn plant_foot(pose: Pose, leg: Limb, offset: Vec3, attitude: Quat) -> Pose {
    pose.solve_ik(leg, leg[ANKLE].origin + offset, attitude, knee_direction(leg))
}

/// The direction in which a leg's knee bends: forward, and a little outward.
pub fn knee_direction(leg: Limb) -> Vec3 {
    vec3(0.3 * side(leg), 0.0, 1.0)
}
