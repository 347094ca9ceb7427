//! A tanuki, 0.4 m high, with the straw hat and sake flask of the ones outside taverns.

use super::{BODY, HOP_SECONDS, ROOT, airborne, eyes, hop, spot, stroke};
use crate::kit::{
    Clip, Colour, Joint, Pose, Shape, Vec3, blob, ellipsoid, joint, lathe, pitch, roll, sin_turns,
    smoothstep, spline, tube, vec3, vec4, yaw,
};
use crate::model::{Material, Model};
use crate::palette::{INDIGO, INK, IVORY, PALE_WOOD, STRAW, VERMILION, WHITE};

const FUR: Colour = Colour(0xa06c3c);
const DARK_FUR: Colour = Colour(0x452c20);
const CREAM: Colour = Colour(0xf4dfb2);

const HEAD: Joint = joint("head", &BODY, vec3(0.0, 0.21, 0.0));
const TAIL: Joint = joint("tail", &BODY, vec3(0.0, 0.06, -0.07));
const ARM_LEFT: Joint = joint("arm_left", &BODY, vec3(0.075, 0.18, 0.01));
const ARM_RIGHT: Joint = joint("arm_right", &BODY, vec3(-0.075, 0.18, 0.01));

/// The tanuki (a raccoon dog), with its skeleton and its `idle` and `walk` clips.
pub fn model() -> Model {
    let arm = tube(
        8,
        &[
            vec4(0.05, 0.182, 0.005, 0.02),
            vec4(0.086, 0.172, 0.014, 0.026),
            vec4(0.112, 0.15, 0.03, 0.025),
            vec4(0.112, 0.124, 0.062, 0.022),
            vec4(0.104, 0.116, 0.078, 0.008),
        ],
    )
    .coloured(FUR)
    .blended_to(DARK_FUR, |point| smoothstep(0.015, 0.05, point.z));
    let tanuki = body().skinned_to(&BODY)
        + (head() + hat()).skinned_to(&HEAD)
        + tail().skinned_to(&TAIL)
        + (arm.clone().scaled(-1.0, 1.0, 1.0) + flask()).skinned_to(&ARM_RIGHT)
        + arm.skinned_to(&ARM_LEFT);
    let clips = vec![Clip::looping("idle", 2.0, idle), Clip::looping("walk", HOP_SECONDS, walk)];
    Model::new("tanuki")
        .with(Material::PAINTED_WOOD, tanuki)
        .with_baked_occlusion(0.04)
        .rigged(&[&ROOT, &BODY, &HEAD, &TAIL, &ARM_LEFT, &ARM_RIGHT], clips)
}

/// The tanuki's round trunk, with a cream belly, and its feet.
fn body() -> Shape {
    let trunk = ellipsoid(14, 0.104, 0.105, 0.1).at(0.0, 0.118, 0.008);
    let navel = spot(&trunk, (0.0, 0.085), (0.005, 0.005), 0.004, FUR);
    let feet = ellipsoid(7, 0.032, 0.022, 0.046)
        .coloured(DARK_FUR)
        .yawed(20.0)
        .at(0.055, 0.021, 0.04)
        .plus_mirror_x();
    trunk.coloured(FUR).painted(CREAM, |point| point.distance(vec3(0.0, 0.105, 0.11)) < 0.083)
        + navel
        + feet
}

/// The tanuki's head, with a dark patch around each eye.
fn head() -> Shape {
    let cheek = |x| (vec3(x, 0.245, 0.012), vec3(0.04, 0.03, 0.04));
    let skull = blob(
        16,
        0.006,
        &[(vec3(0.0, 0.268, 0.012), vec3(0.082, 0.068, 0.072)), cheek(0.058), cheek(-0.058)],
    );
    // Each patch is an ellipse that is sheared to droop outwards.
    let in_mask = |point: Vec3| {
        let outward = point.x.abs() - 0.048;
        let upward = point.y - 0.268 + outward * 0.45;
        let is_in_front = point.z > 0.02;
        is_in_front && vec3(outward / 0.036, upward / 0.027, 0.0).length() < 1.0
    };
    let muzzle = ellipsoid(9, 0.03, 0.022, 0.03).coloured(CREAM).at(0.0, 0.245, 0.078);
    let nose = ellipsoid(6, 0.011, 0.008, 0.008).coloured(INK).at(0.0, 0.256, 0.104);
    let smile = stroke(&muzzle, &[(-0.016, 0.243), (0.0, 0.236), (0.016, 0.243)], 0.0018, INK);
    let gaze = spot(&skull, (0.038, 0.274), (0.0155, 0.017), 0.003, WHITE).plus_mirror_x()
        + eyes(&skull, (0.036, 0.274), (0.0095, 0.0115));
    let ears = ellipsoid(7, 0.023, 0.026, 0.012)
        .coloured(DARK_FUR)
        .rolled(-30.0)
        .at(0.066, 0.323, 0.028)
        .plus_mirror_x();
    skull.coloured(FUR).painted(DARK_FUR, in_mask) + muzzle + nose + smile + gaze + ears
}

/// The tanuki's conical straw hat, tipped back on its head.
fn hat() -> Shape {
    let band = |profile: &[(f32, f32)], colour| lathe(18, profile).coloured(colour);
    (band(&[(0.0, 0.02), (0.118, -0.004)], PALE_WOOD)
        + band(&[(0.118, -0.004), (0.118, 0.003), (0.062, 0.036)], STRAW)
        + band(&[(0.062, 0.036), (0.046, 0.044)], VERMILION)
        + band(&[(0.046, 0.044), (0.0, 0.072)], STRAW))
    .pitched(-24.0)
    .rolled(6.0)
    .at(0.0, 0.33, -0.018)
}

/// The tanuki's striped tail.
fn tail() -> Shape {
    const SIDES: usize = 9;
    let path = spline(
        &[
            TAIL.origin.extend(0.02),
            vec4(0.0, 0.065, -0.125, 0.04),
            vec4(0.0, 0.12, -0.152, 0.042),
            vec4(0.0, 0.178, -0.156, 0.0),
        ],
        7,
    );
    // Each stripe is one length of the tube, whose triangles come in order from the root.
    let mut tail = tube(SIDES, &path);
    for (stripe, triangles) in tail.triangles.chunks_mut(2 * SIDES).enumerate() {
        let colour = [PALE_WOOD, DARK_FUR][(stripe + 1) % 2].linear();
        triangles.iter_mut().flatten().for_each(|vertex| vertex.colour = colour);
    }
    tail
}

/// The sake flask in the tanuki's right hand.
fn flask() -> Shape {
    let belly =
        lathe(7, &[(0.0, 0.0), (0.019, 0.0), (0.026, 0.022), (0.02, 0.042)]).coloured(IVORY);
    let neck = lathe(7, &[(0.02, 0.042), (0.008, 0.056), (0.009, 0.078)]).coloured(INDIGO);
    (belly + neck).at(-0.112, 0.04, 0.068)
}

/// The tanuki's idle pose at `phase`, from 0 to 1. It drums on its belly, as in the folk tales.
fn idle(phase: f32) -> Pose {
    Pose::default()
        .stretch(&BODY, 0.02 * sin_turns(2.0 * phase))
        .turn(&HEAD, roll(7.0 * sin_turns(phase)))
        .turn(&TAIL, yaw(22.0 * sin_turns(2.0 * phase)))
        .turn(&ARM_LEFT, yaw(-8.0 + 18.0 * sin_turns(4.0 * phase)))
}

/// The tanuki's pose at `phase` of a hop, from 0 to 1.
fn walk(phase: f32) -> Pose {
    let lift = airborne(phase);
    hop(phase, 0.07)
        .turn(&HEAD, pitch(7.0 * sin_turns(phase)))
        .turn(&TAIL, pitch(18.0 * sin_turns(phase + 0.1)))
        .turn(&ARM_LEFT, roll(50.0 * lift))
        .turn(&ARM_RIGHT, roll(-30.0 * lift))
}
