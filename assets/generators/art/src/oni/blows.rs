//! The oni's attacks. Each is a warning that ends in a held pose, and a blow that starts there.

use super::limbs::{CROUCH, plant_foot, stand, swing_arm};
use super::skeleton::{
    ANKLE, CHEST, HEAD, HIPS, JOINTS, LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG, SHOULDER, SPINE,
    WRIST,
};
use crate::kit::{Pose, Quat, Vec3, keyframed, pitch, roll, sin_turns, smoothstep, vec3, yaw};

/// The length of a blow and its recovery.
pub const SECONDS: f32 = 0.8;
/// The share of that after which it lands. This falls on a key, so the blow is not blurred.
const IMPACT: f32 = 0.12 / SECONDS;
const LUNGE: Vec3 = vec3(0.03, 0.0, 0.26);
const HIGH_FOOT: Vec3 = vec3(0.27, 0.56, 0.1);
const WIDE_FOOT: Vec3 = vec3(0.17, 0.0, 0.04);

/// The warning before an overhead strike: the oni raises its club. `time` runs from 0 to 1.
pub fn windup(time: f32) -> Pose {
    // Most of the rise comes early, so that the warning can be read for as long as possible.
    let risen = keyframed(&[(0.0, 0.0), (0.45, 0.88), (1.0, 1.0)], time);
    stand(at_ease().blended_towards(&club_aloft(), risen, JOINTS).turn(&CHEST, roll(strain(time))))
}

/// The overhead strike: the oni lunges, brings its club down, and recovers. `time` runs from 0 to
/// 1.
pub fn strike(time: f32) -> Pose {
    let rebound = keyframed(&[(IMPACT, 0.0), (0.25, 1.0), (0.38, 0.0)], time);
    let recovered = smoothstep(0.45, 1.0, time);
    let pose = club_aloft()
        .blended_towards(&club_down(), fallen(time), JOINTS)
        .turn(RIGHT_ARM[WRIST], pitch(-7.0 * rebound))
        .blended_towards(&at_ease(), recovered, JOINTS);
    let lunge = smoothstep(0.0, IMPACT, time);
    // The left foot lifts in one arc as it steps forward, and in another as it steps back.
    let lift = 0.06 * (sin_turns(lunge / 2.0) + sin_turns(recovered / 2.0));
    let foot = LUNGE * (lunge - recovered) + Vec3::Y * lift;
    let pose = plant_foot(pose, LEFT_LEG, foot, Quat::IDENTITY);
    plant_foot(pose, RIGHT_LEG, Vec3::ZERO, Quat::IDENTITY)
}

/// The warning before a sweep: the oni draws its club back at head height. `time` runs from 0 to 1.
pub fn coil(time: f32) -> Pose {
    let wound = keyframed(&[(0.0, 0.0), (0.45, 0.88), (1.0, 1.0)], time);
    stand(
        at_ease()
            .blended_towards(&club_level(-1.0), wound, JOINTS)
            .turn(&CHEST, roll(strain(time))),
    )
}

/// The sweep: the oni swings its club horizontally, and recovers. `time` runs from 0 to 1.
pub fn sweep(time: f32) -> Pose {
    let across = keyframed(&[(0.0, -1.0), (IMPACT, 0.0), (0.32, 1.0)], time);
    stand(club_level(across).blended_towards(&at_ease(), smoothstep(0.5, 1.0, time), JOINTS))
}

/// The oni's upper body during a sweep. `across` is −1 with the club drawn back to the right, 0
/// with it straight ahead, and 1 at the end of the swing.
fn club_level(across: f32) -> Pose {
    let (twist, bearing) = (48.0 * across, 95.0 * across - 10.0);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.03 * across, -0.05, 0.0))
        .turn(&HIPS, yaw(0.3 * twist))
        .turn(&SPINE, yaw(0.3 * twist))
        .turn(&CHEST, yaw(0.4 * twist) * roll(-8.0))
        .turn(&HEAD, yaw(-0.8 * twist));
    let fist = yaw(twist) * vec3(-0.4, 1.02, 0.2);
    swing_arm(pose, LEFT_ARM, 30.0, 45.0, 30.0).solve_ik(
        RIGHT_ARM,
        fist,
        yaw(bearing) * pitch(62.0),
        vec3(-1.0, -0.6, -0.3),
    )
}

/// The warning before a stomp: the oni dips, and then raises its left leg. `time` runs from 0 to 1.
pub fn raise(time: f32) -> Pose {
    let risen = keyframed(&[(0.08, 0.0), (0.58, 0.9), (1.0, 1.0)], time);
    let dip = keyframed(&[(0.0, 0.0), (0.14, 1.0), (0.45, 0.0)], time);
    let pose = at_ease()
        .blended_towards(&on_one_leg(), risen, JOINTS)
        .shift(&HIPS, Vec3::NEG_Y * 0.04 * dip)
        .turn(&CHEST, roll(strain(time)));
    straddle(pose, Vec3::ZERO, risen)
}

/// The stomp: the oni drops into a squat on its raised foot, and recovers. `time` runs from 0 to 1.
pub fn stomp(time: f32) -> Pose {
    let sag = keyframed(&[(IMPACT, 0.0), (0.25, 1.0), (0.45, 0.0)], time);
    let recovered = smoothstep(0.5, 1.0, time);
    let pose = on_one_leg()
        .blended_towards(&squat(), fallen(time), JOINTS)
        .shift(&HIPS, Vec3::NEG_Y * 0.03 * sag)
        .turn(&HEAD, pitch(9.0 * sag))
        .blended_towards(&at_ease(), recovered, JOINTS);
    let foot = WIDE_FOOT * (1.0 - recovered) + Vec3::Y * 0.04 * sin_turns(recovered / 2.0);
    straddle(pose, foot, 1.0 - fallen(time))
}

/// The progress of a blow at `time`, from 0 to 1. It accelerates until the impact, and then stays
/// at 1.
fn fallen(time: f32) -> f32 {
    let progress = (time / IMPACT).min(1.0);
    progress * (0.4 + 0.6 * progress)
}

/// The angle of the oni's tremble, in degrees. It fades in over the second half of a warning.
fn strain(time: f32) -> f32 {
    1.5 * sin_turns(8.0 * time) * smoothstep(0.5, 0.8, time)
}

/// Poses the legs for a stomp. The right foot stays planted. The left foot is `offset` from its
/// rest position when `risen` is 0, and fully raised when `risen` is 1.
fn straddle(pose: Pose, offset: Vec3, risen: f32) -> Pose {
    // The foot swings out before it goes up, as it must to turn about the hip.
    let arc = Vec3::X * 0.1 * sin_turns(risen / 2.0);
    let foot = LEFT_LEG[ANKLE].origin + offset.lerp(HIGH_FOOT, risen) + arc;
    let attitude = roll(75.0 * risen) * pitch(-25.0 * risen);
    let knee = vec3(0.3 + 3.0 * offset.x, 1.2 * risen, 1.0);
    plant_foot(pose.solve_ik(LEFT_LEG, foot, attitude, knee), RIGHT_LEG, Vec3::ZERO, Quat::IDENTITY)
}

/// The neutral pose that each attack starts from and returns to.
fn at_ease() -> Pose {
    Pose::default().shift(&HIPS, Vec3::NEG_Y * CROUCH)
}

/// The key pose in which the oni leans back, with its club above its head.
fn club_aloft() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.02, -0.04, -0.05))
        .turn(&HIPS, yaw(-8.0))
        .turn(&SPINE, pitch(-8.0) * roll(-8.0))
        .turn(&CHEST, pitch(-6.0) * roll(-9.0) * yaw(-10.0))
        .turn(&HEAD, yaw(16.0) * pitch(12.0) * roll(2.0))
        .shift(RIGHT_ARM[SHOULDER], vec3(-0.02, 0.04, 0.0));
    let club = roll(-32.0) * pitch(-28.0) * yaw(-60.0);
    swing_arm(pose, LEFT_ARM, 20.0, 55.0, 25.0).solve_ik(
        RIGHT_ARM,
        vec3(-0.4, 1.22, -0.16),
        club,
        vec3(-1.0, -0.4, 0.3),
    )
}

/// The key pose in which the oni leans forward, with its club on the ground.
fn club_down() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.0, -0.13, 0.13))
        .turn(&HIPS, pitch(16.0) * yaw(8.0))
        .turn(&SPINE, pitch(15.0) * yaw(8.0))
        .turn(&CHEST, pitch(10.0) * yaw(12.0) * roll(6.0))
        .turn(&HEAD, yaw(-24.0) * pitch(-26.0));
    let club = yaw(23.0) * pitch(103.0);
    swing_arm(pose, LEFT_ARM, -35.0, 35.0, 20.0).solve_ik(
        RIGHT_ARM,
        vec3(-0.17, 0.34, 0.53),
        club,
        vec3(-1.0, 0.0, -0.6),
    )
}

/// The key pose before a stomp, in which the oni leans over its right leg with its arms out.
fn on_one_leg() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(-0.1, 0.025, 0.0))
        .turn(&HIPS, roll(30.0))
        .turn(&SPINE, roll(-4.0) * pitch(4.0))
        .turn(&CHEST, roll(-4.0))
        .turn(&HEAD, roll(-12.0));
    let pose = swing_arm(pose, LEFT_ARM, 10.0, 62.0, 35.0);
    swing_arm(pose, RIGHT_ARM, 5.0, 42.0, 0.0).turn(RIGHT_ARM[WRIST], roll(30.0))
}

/// The key pose in which a stomp lands.
fn squat() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.08, -0.14, -0.02))
        .turn(&HIPS, pitch(10.0) * roll(-3.0))
        .turn(&SPINE, pitch(10.0))
        .turn(&HEAD, pitch(-16.0));
    let pose = swing_arm(pose, LEFT_ARM, 25.0, 18.0, 30.0);
    swing_arm(pose, RIGHT_ARM, 15.0, 25.0, 0.0).turn(RIGHT_ARM[WRIST], roll(38.0))
}
