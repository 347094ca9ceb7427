//! A ghost, 0.45 m high, with the paper triangle of the dead on its brow and no feet.

use super::{BODY, HOP_SECONDS, ROOT, airborne, eyes, hop, spot, stroke};
use crate::kit::{
    Clip, Colour, Joint, Pose, Shape, Vec3, Weights, cos, ellipsoid, even_steps, joint, lathe,
    pitch, plank, roll, sin, sin_turns, smoothstep, spline, tube, vec3, vec4, yaw,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{CRIMSON, INDIGO, INK, PINK, WHITE};

const PALLOR: Colour = Colour(0xd4e6f4);
const MIST: Colour = Colour(0x7c9ce6);
const SHROUD: Material = Material::new("shroud", 0.7).finished(Finish::Glowing(MIST, 0.15));
const HEAD_Y: f32 = 0.32;
const HEAD_RADIUS: f32 = 0.105;

const CHEST: Joint = joint("chest", &BODY, vec3(0.0, 0.24, 0.0));
const TAIL: Joint = joint("tail", &CHEST, vec3(0.0, 0.15, 0.0));
const ARMS: Joint = joint("arms", &CHEST, vec3(0.0, 0.23, 0.04));

/// The ghost, with its skeleton and its `idle` and `walk` clips.
pub fn model() -> Model {
    let shroud = shroud();
    let trimmings = (face(&shroud) + headband()).skinned_to(&CHEST);
    let body = shroud.skinned_by(|point| Weights::along(&[(0.06, &TAIL), (0.19, &CHEST)], point.y));
    let clips = vec![Clip::looping("idle", 2.4, idle), Clip::looping("walk", HOP_SECONDS, walk)];
    Model::new("ghost")
        .with(SHROUD, body + arm().plus_mirror_x().skinned_to(&ARMS))
        .with(Material::PAINTED_WOOD, trimmings)
        .rigged(&[&ROOT, &BODY, &CHEST, &TAIL, &ARMS], clips)
}

/// The ghost's body and head, as one tube from the tip of its tail to its crown.
fn shroud() -> Shape {
    let tail = [
        vec4(0.04, 0.085, -0.185, 0.0),
        vec4(0.025, 0.035, -0.145, 0.014),
        vec4(0.005, 0.03, -0.08, 0.03),
        vec4(0.0, 0.085, -0.022, 0.058),
        vec4(0.0, 0.17, 0.0, 0.086),
        vec4(0.0, 0.25, 0.0, 0.098),
    ];
    let crown = even_steps(0.0, 90.0, 5)
        .map(|angle| vec4(0.0, HEAD_Y + HEAD_RADIUS * sin(angle), 0.0, HEAD_RADIUS * cos(angle)));
    let path: Vec<_> = spline(&tail, 11).into_iter().chain(crown).collect();
    tube(18, &path).coloured(PALLOR).blended_to(MIST, |point| smoothstep(0.22, 0.0, point.y))
}

/// The ghost's eyes, cheeks, mouth, tongue and lapels, placed on the front of `shroud`.
fn face(shroud: &Shape) -> Shape {
    let tongue = ellipsoid(8, 0.014, 0.024, 0.005)
        .coloured(PINK)
        .pitched(-18.0)
        .moved(shroud.surface_point(0.003, 0.254, 0.01));
    // The dead wear their robes right over left, the reverse of the living.
    let lapels = stroke(shroud, &[(-0.07, 0.245), (-0.02, 0.2), (0.035, 0.165)], 0.005, MIST)
        + stroke(shroud, &[(0.07, 0.245), (0.035, 0.212), (-0.005, 0.19)], 0.005, MIST);
    eyes(shroud, (0.04, 0.31), (0.014, 0.02))
        + spot(shroud, (0.066, 0.283), (0.014, 0.008), 0.003, PINK).plus_mirror_x()
        + spot(shroud, (0.0, 0.273), (0.023, 0.013), 0.003, INK)
        + tongue
        + lapels
}

/// The ghost's headband, with a paper triangle in front and two ribbons behind.
fn headband() -> Shape {
    let band = lathe(18, &[(0.098, 0.348), (0.104, 0.349), (0.099, 0.364), (0.09, 0.366)])
        .coloured(INDIGO);
    let triangle = |half: f32, thickness| {
        plank(&[(-half, -0.6 * half), (half, -0.6 * half), (0.0, 1.25 * half)], thickness)
    };
    let paper = triangle(0.05, 0.006).coloured(WHITE)
        + triangle(0.056, 0.003).coloured(INDIGO)
        + triangle(0.012, 0.009).coloured(CRIMSON);
    let ribbon = tube(
        4,
        &[
            vec4(0.0, 0.357, -0.1, 0.007),
            vec4(0.02, 0.345, -0.122, 0.011),
            vec4(0.034, 0.3, -0.128, 0.003),
        ],
    );
    band + paper.pitched(-14.0).at(0.0, 0.382, 0.1) + ribbon.coloured(INDIGO).plus_mirror_x()
}

/// The ghost's left arm, held out with the hand hanging limp, as in Japanese ghost paintings.
fn arm() -> Shape {
    let path = [
        vec4(0.066, 0.215, 0.035, 0.03),
        vec4(0.072, 0.222, 0.1, 0.024),
        vec4(0.066, 0.208, 0.136, 0.02),
        vec4(0.062, 0.165, 0.146, 0.0),
    ];
    tube(8, &spline(&path, 6))
        .coloured(PALLOR)
        .blended_to(MIST, |point| 0.7 * smoothstep(0.21, 0.16, point.y))
}

/// The ghost's idle pose at `phase`, from 0 to 1. It bobs, and wags its tail.
fn idle(phase: f32) -> Pose {
    Pose::default()
        .shift(&BODY, Vec3::Y * 0.015 * (1.0 + sin_turns(phase)))
        .turn(&CHEST, roll(5.0 * sin_turns(phase + 0.25)))
        .turn(&TAIL, yaw(25.0 * sin_turns(2.0 * phase)) * roll(-8.0 * sin_turns(phase)))
        .turn(&ARMS, pitch(8.0 * sin_turns(2.0 * phase)))
}

/// The ghost's pose at `phase` of a hop, from 0 to 1.
fn walk(phase: f32) -> Pose {
    hop(phase, 0.06)
        .turn(&CHEST, pitch(8.0))
        .turn(&TAIL, yaw(28.0 * sin_turns(phase)))
        .turn(&ARMS, pitch(-24.0 * airborne(phase)))
}
