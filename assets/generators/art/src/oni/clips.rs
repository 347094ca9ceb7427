//! How the oni moves. Every clip stays in place, and the game carries it over the ground.

use super::blows;
use super::limbs::{CROUCH, knee_direction, plant, stand, swing};
use super::skeleton::{
    CHEST, HEAD, HIPS, LEFT_ARM, LEFT_LEG, Limb, NECK, RIGHT_ARM, RIGHT_LEG, SPINE, side,
};
use crate::kit::{Clip, Pose, ease, keyed, pitch, roll, vec3, wave, yaw};

const WALK_SECONDS: f32 = 1.2;
const WALK_METRES_PER_SECOND: f32 = 0.5;
/// The share of a cycle for which a foot is planted. It ends on a key, so the slide stays even.
const STANCE: f32 = 0.55;
const STEP_HEIGHT: f32 = 0.085;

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

fn idle(phase: f32) -> Pose {
    let (sway, breath) = (wave(phase), wave(2.0 * phase));
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.012 * sway, 0.007 * breath - CROUCH, 0.0))
        .turn(&SPINE, roll(1.5 * sway))
        .turn(&CHEST, pitch(-2.0 * breath))
        .turn(&HEAD, yaw(7.0 * sway) * roll(-2.5 * sway) * pitch(1.5 * breath));
    stand(swing(
        swing(pose, LEFT_ARM, 3.0 * sway, 3.0 * breath, 5.0 * breath),
        RIGHT_ARM,
        0.0,
        2.0 * breath,
        -4.0 * breath,
    ))
}

/// The left heel strikes at phase 0 and the right at 0.5.
fn walk(phase: f32) -> Pose {
    let left_leads = wave(phase + 0.25);
    let over_left = wave(phase - 0.03);
    let bounce = wave(2.0 * phase - 0.35);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.028 * over_left, 0.016 * bounce - 0.042, 0.0))
        .turn(&HIPS, yaw(-8.0 * left_leads) * roll(2.5 * over_left))
        .turn(&SPINE, pitch(5.0) * yaw(7.0 * left_leads) * roll(-5.0 * over_left))
        .turn(&CHEST, yaw(8.0 * left_leads) * pitch(-1.5 * bounce))
        .turn(&NECK, yaw(-6.0 * left_leads))
        .turn(&HEAD, pitch(-6.0 + 2.5 * wave(2.0 * phase - 0.5)) * roll(1.5 * over_left));
    let pose = swing(pose, LEFT_ARM, -32.0 * left_leads, 4.0, 16.0 - 16.0 * wave(phase + 0.17));
    let pose = swing(pose, RIGHT_ARM, 18.0 * left_leads, 0.0, -4.0 - 9.0 * wave(phase + 0.17))
        .turn(RIGHT_ARM[2], roll(4.0));
    step(step(pose, LEFT_LEG, phase), RIGHT_LEG, (phase + 0.5).fract())
}

fn step(pose: Pose, leg: Limb, phase: f32) -> Pose {
    let cycle_length = WALK_METRES_PER_SECOND * WALK_SECONDS;
    let flight = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    // The ground always runs backward, and the foot wins back a whole cycle of it while in the air.
    // Easing that lets it leave and land at the ground's own speed.
    let ahead = cycle_length * (STANCE / 2.0 - phase + ease(0.0, 1.0, flight));
    let arc = wave(flight / 2.0);
    let toe_down = 22.0 * wave(flight) * arc;
    plant(pose, leg, vec3(0.015 * side(leg) * arc, STEP_HEIGHT * arc, ahead), pitch(toe_down))
}

fn stagger(time: f32) -> Pose {
    let recoil = keyed(&[(0.0, 0.0), (0.25, 1.0), (1.0, 0.0)], time);
    let whiplash = keyed(&[(0.0, 0.0), (0.38, 1.0), (0.8, -0.2), (1.0, 0.0)], time);
    let pose = Pose::default()
        .shift(&HIPS, vec3(0.0, -CROUCH - 0.035 * recoil, -0.07 * recoil))
        .turn(&HIPS, pitch(-7.0 * recoil))
        .turn(&SPINE, pitch(-10.0 * recoil))
        .turn(&CHEST, pitch(-7.0 * recoil) * yaw(8.0 * recoil))
        .turn(&HEAD, pitch(-14.0 * whiplash) * roll(7.0 * whiplash));
    let pose = swing(pose, LEFT_ARM, 45.0 * whiplash, 28.0 * recoil, 25.0 * whiplash);
    stand(
        swing(pose, RIGHT_ARM, 15.0 * whiplash, 8.0 * recoil, -10.0 * whiplash)
            .turn(RIGHT_ARM[1], yaw(-35.0 * recoil)),
    )
}

fn fall(time: f32) -> Pose {
    const IMPACT: f32 = 0.6;
    let progress = (time / IMPACT).min(1.0);
    let toppled = progress * (0.3 + 0.7 * progress);
    let bounce = keyed(&[(IMPACT, 0.0), (0.75, 1.0), (0.92, 0.0)], time);
    let flail = keyed(&[(0.0, 0.0), (0.45, 1.0), (0.7, 0.8), (1.0, 0.0)], time);
    let sprawl = ease(0.1, 0.95, time);

    let hips = vec3(0.0, -CROUCH - 0.245 * toppled * toppled + 0.04 * bounce, -0.36 * toppled);
    let pose = Pose::default()
        .shift(&HIPS, hips)
        .turn(&HIPS, pitch(-86.0 * toppled))
        .turn(&CHEST, pitch(4.0 * bounce))
        .turn(&HEAD, pitch(10.0 * toppled - 10.0 * flail * (1.0 - toppled)) * yaw(16.0 * sprawl));
    let pose = swing(pose, LEFT_ARM, 60.0 * flail - 42.0 * sprawl, 50.0 * sprawl, 20.0 * flail);
    let pose = swing(pose, RIGHT_ARM, 30.0 * flail - 10.0 * sprawl, 22.0 * sprawl, 0.0)
        .turn(RIGHT_ARM[1], yaw(-98.0 * sprawl))
        .turn(RIGHT_ARM[2], pitch(42.0 * sprawl));

    let kick = keyed(&[(0.25, 0.0), (0.72, 1.0), (1.0, 0.0)], time);
    let tipped = ease(0.25, 0.7, time);
    [(LEFT_LEG, 0.3), (RIGHT_LEG, 0.2)].into_iter().fold(pose, |pose, (leg, height)| {
        let offset = vec3(0.06 * side(leg) * sprawl, height * kick + 0.01 * tipped, -0.02 * tipped);
        let attitude = pitch(-72.0 * tipped);
        pose.reach(leg, leg[2].origin + offset, attitude, attitude * knee_direction(leg))
    })
}
