//! How the oni moves. Every clip stays in place, and the game carries it over the ground.

use super::blows;
use super::limbs::{CROUCH, knee_direction, plant_foot, stand, swing_arm};
use super::skeleton::{
    ANKLE, CHEST, ELBOW, HEAD, HIPS, LEFT_ARM, LEFT_LEG, Limb, NECK, RIGHT_ARM, RIGHT_LEG, SPINE,
    WRIST, side,
};
use crate::kit::{Clip, Pose, keyframed, pitch, roll, sin_turns, smoothstep, vec3, yaw};

const WALK_SECONDS: f32 = 1.2;
const WALK_METRES_PER_SECOND: f32 = 0.5;
/// The share of a cycle for which a foot is planted. It ends on a key, so the slide stays even.
const STANCE: f32 = 0.55;
const STEP_HEIGHT: f32 = 0.085;

/// Every animation clip of the oni.
pub fn all() -> Vec<Clip> {
    vec![
        Clip::looping("idle", 2.4, idle),
        Clip::looping("walk", WALK_SECONDS, walk),
        Clip::once("stagger", 0.4, stagger),
        Clip::once("fall", 0.8, fall),
        Clip::once("windup", 1.0, blows::windup),
        Clip::once("strike", blows::SECONDS, blows::strike),
        Clip::once("raise", 1.0, blows::raise),
        Clip::once("stomp", blows::SECONDS, blows::stomp),
        Clip::once("coil", 1.0, blows::coil),
        Clip::once("sweep", blows::SECONDS, blows::sweep),
    ]
}

/// The oni's idle pose at `phase`, from 0 to 1. In each cycle it sways once and breathes twice.
fn idle(phase: f32) -> Pose {
    let (sway, breath) = (sin_turns(phase), sin_turns(2.0 * phase));
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.012 * sway, 0.007 * breath - CROUCH, 0.0))
        .turn(&SPINE, roll(1.5 * sway))
        .turn(&CHEST, pitch(-2.0 * breath))
        .turn(&HEAD, yaw(7.0 * sway) * roll(-2.5 * sway) * pitch(1.5 * breath));
    let pose = swing_arm(pose, LEFT_ARM, 3.0 * sway, 3.0 * breath, 5.0 * breath);
    let pose = swing_arm(pose, RIGHT_ARM, 0.0, 2.0 * breath, -4.0 * breath);
    stand(pose)
}

/// The oni's walking pose at `phase`, from 0 to 1. The left heel lands at 0, and the right at 0.5.
fn walk(phase: f32) -> Pose {
    let left_leads = sin_turns(phase + 0.25);
    let over_left = sin_turns(phase - 0.03);
    let bounce = sin_turns(2.0 * phase - 0.35);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.028 * over_left, 0.016 * bounce - 0.042, 0.0))
        .turn(&HIPS, yaw(-8.0 * left_leads) * roll(2.5 * over_left))
        .turn(&SPINE, pitch(5.0) * yaw(7.0 * left_leads) * roll(-5.0 * over_left))
        .turn(&CHEST, yaw(8.0 * left_leads) * pitch(-1.5 * bounce))
        .turn(&NECK, yaw(-6.0 * left_leads))
        .turn(&HEAD, pitch(-6.0 + 2.5 * sin_turns(2.0 * phase - 0.5)) * roll(1.5 * over_left));
    let pose =
        swing_arm(pose, LEFT_ARM, -32.0 * left_leads, 4.0, 16.0 - 16.0 * sin_turns(phase + 0.17));
    let pose =
        swing_arm(pose, RIGHT_ARM, 18.0 * left_leads, 0.0, -4.0 - 9.0 * sin_turns(phase + 0.17))
            .turn(RIGHT_ARM[WRIST], roll(4.0));
    let pose = step(pose, LEFT_LEG, phase);
    step(pose, RIGHT_LEG, (phase + 0.5).fract())
}

/// Poses one leg at `phase` of its stride. The foot is planted from 0 to [`STANCE`], and then
/// swings forward.
fn step(pose: Pose, leg: Limb, phase: f32) -> Pose {
    let cycle_length = WALK_METRES_PER_SECOND * WALK_SECONDS;
    // This is 0 while the foot is planted, and rises to 1 over the swing.
    let flight = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    // The clip walks on the spot, so the foot slides back at the walking speed. The swing adds a
    // whole stride forward. That is eased, so the foot does not skid as it lifts or lands.
    let ahead = cycle_length * (STANCE / 2.0 - phase + smoothstep(0.0, 1.0, flight));
    let arc = sin_turns(flight / 2.0);
    let toe_down = 22.0 * sin_turns(flight) * arc;
    plant_foot(pose, leg, vec3(0.015 * side(leg) * arc, STEP_HEIGHT * arc, ahead), pitch(toe_down))
}

/// The oni recoils from a hit, and recovers. `time` runs from 0 to 1.
fn stagger(time: f32) -> Pose {
    let recoil = keyframed(&[(0.0, 0.0), (0.25, 1.0), (1.0, 0.0)], time);
    let whiplash = keyframed(&[(0.0, 0.0), (0.38, 1.0), (0.8, -0.2), (1.0, 0.0)], time);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.0, -CROUCH - 0.035 * recoil, -0.07 * recoil))
        .turn(&HIPS, pitch(-7.0 * recoil))
        .turn(&SPINE, pitch(-10.0 * recoil))
        .turn(&CHEST, pitch(-7.0 * recoil) * yaw(8.0 * recoil))
        .turn(&HEAD, pitch(-14.0 * whiplash) * roll(7.0 * whiplash));
    let pose = swing_arm(pose, LEFT_ARM, 45.0 * whiplash, 28.0 * recoil, 25.0 * whiplash);
    stand(
        swing_arm(pose, RIGHT_ARM, 15.0 * whiplash, 8.0 * recoil, -10.0 * whiplash)
            .turn(RIGHT_ARM[ELBOW], yaw(-35.0 * recoil)),
    )
}

/// The defeated oni topples onto its back, bounces, and lies sprawled. `time` runs from 0 to 1.
fn fall(time: f32) -> Pose {
    const IMPACT: f32 = 0.6;
    let progress = (time / IMPACT).min(1.0);
    let toppled = progress * (0.3 + 0.7 * progress);
    let bounce = keyframed(&[(IMPACT, 0.0), (0.75, 1.0), (0.92, 0.0)], time);
    let flail = keyframed(&[(0.0, 0.0), (0.45, 1.0), (0.7, 0.8), (1.0, 0.0)], time);
    let sprawl = smoothstep(0.1, 0.95, time);

    let hips = vec3(0.0, -CROUCH - 0.245 * toppled * toppled + 0.04 * bounce, -0.36 * toppled);
    let pose = Pose::default()
        .shift(&HIPS, hips)
        .turn(&HIPS, pitch(-86.0 * toppled))
        .turn(&CHEST, pitch(4.0 * bounce))
        .turn(&HEAD, pitch(10.0 * toppled - 10.0 * flail * (1.0 - toppled)) * yaw(16.0 * sprawl));
    let pose = swing_arm(pose, LEFT_ARM, 60.0 * flail - 42.0 * sprawl, 50.0 * sprawl, 20.0 * flail);
    let pose = swing_arm(pose, RIGHT_ARM, 30.0 * flail - 10.0 * sprawl, 22.0 * sprawl, 0.0)
        .turn(RIGHT_ARM[ELBOW], yaw(-98.0 * sprawl))
        .turn(RIGHT_ARM[WRIST], pitch(42.0 * sprawl));

    let kick = keyframed(&[(0.25, 0.0), (0.72, 1.0), (1.0, 0.0)], time);
    let tipped = smoothstep(0.25, 0.7, time);
    [(LEFT_LEG, 0.3), (RIGHT_LEG, 0.2)].into_iter().fold(pose, |pose, (leg, height)| {
        let offset = vec3(0.06 * side(leg) * sprawl, height * kick + 0.01 * tipped, -0.02 * tipped);
        let attitude = pitch(-72.0 * tipped);
        pose.solve_ik(leg, leg[ANKLE].origin + offset, attitude, attitude * knee_direction(leg))
    })
}
