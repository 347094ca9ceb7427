//! The oni's joints. It faces +Z, so its left is +X.

use crate::kit::{Joint, Vec3, joint, root, vec3};

pub const ROOT: Joint = root();
pub const HIPS: Joint = joint("hips", &ROOT, vec3(0.0, 0.5, 0.0));
pub const SPINE: Joint = joint("spine", &HIPS, vec3(0.0, 0.62, 0.0));
pub const CHEST: Joint = joint("chest", &SPINE, vec3(0.0, 0.77, 0.0));
pub const NECK: Joint = joint("neck", &CHEST, vec3(0.0, 0.92, 0.0));
pub const HEAD: Joint = joint("head", &NECK, vec3(0.0, 0.98, 0.02));

/// The face and the mane are modelled about this point.
pub const HEAD_CENTRE: Vec3 = vec3(0.0, 1.11, 0.04);

/// A joint on the left, and its twin on the right.
pub type Pair = [&'static Joint; 2];

// No clip moves the joints of the face. The game finds them by their names, and moves them itself.
pub const EYES: Pair = [
    &joint("eye_left", &HEAD, vec3(0.085, 1.166, 0.182)),
    &joint("eye_right", &HEAD, vec3(-0.085, 1.166, 0.182)),
];
pub const EYELIDS: Pair =
    [&joint("blink_left", &HEAD, EYES[0].origin), &joint("blink_right", &HEAD, EYES[1].origin)];
pub const BROWS: Pair = [
    &joint("frown_left", &HEAD, vec3(0.1, 1.235, 0.23)),
    &joint("frown_right", &HEAD, vec3(-0.1, 1.235, 0.23)),
];
pub const HORNS: Pair = [
    &joint("vary_horn_left", &HEAD, vec3(0.105, 1.275, 0.11)),
    &joint("vary_horn_right", &HEAD, vec3(-0.105, 1.275, 0.11)),
];
pub const FANGS: Pair = [
    &joint("vary_fang_left", &HEAD, vec3(0.1, 0.97, 0.235)),
    &joint("vary_fang_right", &HEAD, vec3(-0.1, 0.97, 0.235)),
];
pub const NOSE: Joint = joint("vary_nose", &HEAD, vec3(0.0, 1.098, 0.245));

const UPPER_ARM_LEFT: Joint = joint("upper_arm_left", &CHEST, vec3(0.265, 0.84, -0.02));
const FOREARM_LEFT: Joint = joint("forearm_left", &UPPER_ARM_LEFT, vec3(0.375, 0.68, -0.04));
const HAND_LEFT: Joint = joint("hand_left", &FOREARM_LEFT, vec3(0.395, 0.54, 0.04));
const UPPER_ARM_RIGHT: Joint = joint("upper_arm_right", &CHEST, vec3(-0.265, 0.84, -0.02));
const FOREARM_RIGHT: Joint = joint("forearm_right", &UPPER_ARM_RIGHT, vec3(-0.36, 0.675, -0.06));
const HAND_RIGHT: Joint = joint("hand_right", &FOREARM_RIGHT, vec3(-0.37, 0.63, 0.1));

const THIGH_LEFT: Joint = joint("thigh_left", &HIPS, vec3(0.125, 0.46, 0.0));
const SHIN_LEFT: Joint = joint("shin_left", &THIGH_LEFT, vec3(0.15, 0.27, 0.03));
const FOOT_LEFT: Joint = joint("foot_left", &SHIN_LEFT, vec3(0.16, 0.08, -0.01));
const THIGH_RIGHT: Joint = joint("thigh_right", &HIPS, vec3(-0.125, 0.46, 0.0));
const SHIN_RIGHT: Joint = joint("shin_right", &THIGH_RIGHT, vec3(-0.15, 0.27, 0.03));
const FOOT_RIGHT: Joint = joint("foot_right", &SHIN_RIGHT, vec3(-0.16, 0.08, -0.01));

/// Three joints, from the trunk outward.
pub type Limb = [&'static Joint; 3];

// The indices of an arm's joints in a `Limb`.
pub const SHOULDER: usize = 0;
pub const ELBOW: usize = 1;
pub const WRIST: usize = 2;

// The indices of a leg's joints in a `Limb`.
pub const HIP: usize = 0;
pub const KNEE: usize = 1;
pub const ANKLE: usize = 2;

pub const LEFT_ARM: Limb = [&UPPER_ARM_LEFT, &FOREARM_LEFT, &HAND_LEFT];
pub const RIGHT_ARM: Limb = [&UPPER_ARM_RIGHT, &FOREARM_RIGHT, &HAND_RIGHT];
pub const LEFT_LEG: Limb = [&THIGH_LEFT, &SHIN_LEFT, &FOOT_LEFT];
pub const RIGHT_LEG: Limb = [&THIGH_RIGHT, &SHIN_RIGHT, &FOOT_RIGHT];

pub const JOINTS: &[&Joint] = &[
    &ROOT,
    &HIPS,
    &SPINE,
    &CHEST,
    &NECK,
    &HEAD,
    &UPPER_ARM_LEFT,
    &FOREARM_LEFT,
    &HAND_LEFT,
    &UPPER_ARM_RIGHT,
    &FOREARM_RIGHT,
    &HAND_RIGHT,
    &THIGH_LEFT,
    &SHIN_LEFT,
    &FOOT_LEFT,
    &THIGH_RIGHT,
    &SHIN_RIGHT,
    &FOOT_RIGHT,
    EYES[0],
    EYES[1],
    EYELIDS[0],
    EYELIDS[1],
    BROWS[0],
    BROWS[1],
    HORNS[0],
    HORNS[1],
    FANGS[0],
    FANGS[1],
    &NOSE,
];

/// 1 for a limb on the left and -1 for one on the right.
pub fn side(limb: Limb) -> f32 {
    let [upper_joint, ..] = limb;
    upper_joint.origin.x.signum()
}
