//! The oni's attacks. Each is a warning that ends in a held pose, and a blow that starts there.

use super::limbs::{CROUCH, plant, stand, swing};
use super::skeleton::{CHEST, HEAD, HIPS, JOINTS, LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG, SPINE};
use crate::kit::{Pose, Quat, Vec3, ease, keyed, pitch, roll, vec3, wave, yaw};

/// The length of a blow and its recovery.
pub const SECONDS: f32 = 0.8;
/// The share of that after which it lands. This falls on a key, so the blow is not blurred.
const IMPACT: f32 = 0.12 / SECONDS;
const LUNGE: Vec3 = vec3(0.03, 0.0, 0.26);
const HIGH_FOOT: Vec3 = vec3(0.27, 0.56, 0.1);
const WIDE_FOOT: Vec3 = vec3(0.17, 0.0, 0.04);

pub fn windup(time: f32) -> Pose {
    // Most of the rise comes early, so that the warning can be read for as long as possible.
    let risen = keyed(&[(0.0, 0.0), (0.45, 0.88), (1.0, 1.0)], time);
    stand(at_ease().toward(&club_aloft(), risen, JOINTS).turn(&CHEST, roll(strain(time))))
}

pub fn strike(time: f32) -> Pose {
    let rebound = keyed(&[(IMPACT, 0.0), (0.25, 1.0), (0.38, 0.0)], time);
    let recovered = ease(0.45, 1.0, time);
    let pose = club_aloft()
        .toward(&club_down(), fallen(time), JOINTS)
        .turn(RIGHT_ARM[2], pitch(-7.0 * rebound))
        .toward(&at_ease(), recovered, JOINTS);
    let lunge = ease(0.0, IMPACT, time);
    let lift = 0.06 * (wave(lunge / 2.0) + wave(recovered / 2.0));
    let foot = LUNGE * (lunge - recovered) + Vec3::Y * lift;
    plant(plant(pose, LEFT_LEG, foot, Quat::IDENTITY), RIGHT_LEG, Vec3::ZERO, Quat::IDENTITY)
}

/// Winds the club back, level with its head.
pub fn coil(time: f32) -> Pose {
    let wound = keyed(&[(0.0, 0.0), (0.45, 0.88), (1.0, 1.0)], time);
    stand(at_ease().toward(&club_level(-1.0), wound, JOINTS).turn(&CHEST, roll(strain(time))))
}

pub fn sweep(time: f32) -> Pose {
    let across = keyed(&[(0.0, -1.0), (IMPACT, 0.0), (0.32, 1.0)], time);
    stand(club_level(across).toward(&at_ease(), ease(0.5, 1.0, time), JOINTS))
}

/// From −1, wound back to its right, through straight ahead to 1.
fn club_level(across: f32) -> Pose {
    let (twist, bearing) = (48.0 * across, 95.0 * across - 10.0);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.03 * across, -0.05, 0.0))
        .turn(&HIPS, yaw(0.3 * twist))
        .turn(&SPINE, yaw(0.3 * twist))
        .turn(&CHEST, yaw(0.4 * twist) * roll(-8.0))
        .turn(&HEAD, yaw(-0.8 * twist));
    let fist = yaw(twist) * vec3(-0.4, 1.02, 0.2);
    swing(pose, LEFT_ARM, 30.0, 45.0, 30.0).reach(
        RIGHT_ARM,
        fist,
        yaw(bearing) * pitch(62.0),
        vec3(-1.0, -0.6, -0.3),
    )
}

pub fn raise(time: f32) -> Pose {
    let risen = keyed(&[(0.08, 0.0), (0.58, 0.9), (1.0, 1.0)], time);
    let dip = keyed(&[(0.0, 0.0), (0.14, 1.0), (0.45, 0.0)], time);
    let pose = at_ease()
        .toward(&on_one_leg(), risen, JOINTS)
        .shift(&HIPS, Vec3::NEG_Y * 0.04 * dip)
        .turn(&CHEST, roll(strain(time)));
    straddle(pose, Vec3::ZERO, risen)
}

pub fn stomp(time: f32) -> Pose {
    let sag = keyed(&[(IMPACT, 0.0), (0.25, 1.0), (0.45, 0.0)], time);
    let recovered = ease(0.5, 1.0, time);
    let pose = on_one_leg()
        .toward(&squat(), fallen(time), JOINTS)
        .shift(&HIPS, Vec3::NEG_Y * 0.03 * sag)
        .turn(&HEAD, pitch(9.0 * sag))
        .toward(&at_ease(), recovered, JOINTS);
    let foot = WIDE_FOOT * (1.0 - recovered) + Vec3::Y * 0.04 * wave(recovered / 2.0);
    straddle(pose, foot, 1.0 - fallen(time))
}

/// How far a blow has come down, gathering speed all the way.
fn fallen(time: f32) -> f32 {
    let progress = (time / IMPACT).min(1.0);
    progress * (0.4 + 0.6 * progress)
}

/// A tremble, in degrees, while a warning is held.
fn strain(time: f32) -> f32 {
    1.5 * wave(8.0 * time) * ease(0.5, 0.8, time)
}

/// Stands on the right foot, with the left `risen` of the way up from `offset`.
fn straddle(pose: Pose, offset: Vec3, risen: f32) -> Pose {
    // The foot swings out before it goes up, as it must to turn about the hip.
    let arc = Vec3::X * 0.1 * wave(risen / 2.0);
    let foot = LEFT_LEG[2].origin + offset.lerp(HIGH_FOOT, risen) + arc;
    let attitude = roll(75.0 * risen) * pitch(-25.0 * risen);
    let knee = vec3(0.3 + 3.0 * offset.x, 1.2 * risen, 1.0);
    plant(pose.reach(LEFT_LEG, foot, attitude, knee), RIGHT_LEG, Vec3::ZERO, Quat::IDENTITY)
}

fn at_ease() -> Pose {
    Pose::default().shift(&HIPS, Vec3::NEG_Y * CROUCH)
}

fn club_aloft() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.02, -0.04, -0.05))
        .turn(&HIPS, yaw(-8.0))
        .turn(&SPINE, pitch(-8.0) * roll(-8.0))
        .turn(&CHEST, pitch(-6.0) * roll(-9.0) * yaw(-10.0))
        .turn(&HEAD, yaw(16.0) * pitch(12.0) * roll(2.0))
        .shift(RIGHT_ARM[0], vec3(-0.02, 0.04, 0.0));
    let club = roll(-32.0) * pitch(-28.0) * yaw(-60.0);
    swing(pose, LEFT_ARM, 20.0, 55.0, 25.0).reach(
        RIGHT_ARM,
        vec3(-0.4, 1.22, -0.16),
        club,
        vec3(-1.0, -0.4, 0.3),
    )
}

fn club_down() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.0, -0.13, 0.13))
        .turn(&HIPS, pitch(16.0) * yaw(8.0))
        .turn(&SPINE, pitch(15.0) * yaw(8.0))
        .turn(&CHEST, pitch(10.0) * yaw(12.0) * roll(6.0))
        .turn(&HEAD, yaw(-24.0) * pitch(-26.0));
    let club = yaw(23.0) * pitch(103.0);
    swing(pose, LEFT_ARM, -35.0, 35.0, 20.0).reach(
        RIGHT_ARM,
        vec3(-0.17, 0.34, 0.53),
        club,
        vec3(-1.0, 0.0, -0.6),
    )
}

fn on_one_leg() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(-0.1, 0.025, 0.0))
        .turn(&HIPS, roll(30.0))
        .turn(&SPINE, roll(-4.0) * pitch(4.0))
        .turn(&CHEST, roll(-4.0))
        .turn(&HEAD, roll(-12.0));
    swing(swing(pose, LEFT_ARM, 10.0, 62.0, 35.0), RIGHT_ARM, 5.0, 42.0, 0.0)
        .turn(RIGHT_ARM[2], roll(30.0))
}

fn squat() -> Pose {
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.08, -0.14, -0.02))
        .turn(&HIPS, pitch(10.0) * roll(-3.0))
        .turn(&SPINE, pitch(10.0))
        .turn(&HEAD, pitch(-16.0));
    swing(swing(pose, LEFT_ARM, 25.0, 18.0, 30.0), RIGHT_ARM, 15.0, 25.0, 0.0)
        .turn(RIGHT_ARM[2], roll(38.0))
}
