//! A crow, 0.35 m high, in the little cap and pompoms of a mountain tengu.

use super::{BODY, HOP_SECONDS, ROOT, airborne, eyes, hop, spot, stroke};
use crate::kit::{
    Clip, Colour, Joint, Pose, Shape, ball, ellipsoid, even_steps, hoop, joint, keyframed, lathe,
    pitch, roll, sin_turns, smoothstep, tube, vec3, vec4, yaw,
};
use crate::model::{Material, Model};
use crate::palette::{GOLD, INK, IVORY, VERMILION, WHITE};

/// Bluer than a real crow, which would vanish against the night.
const PLUMAGE: Colour = Colour(0x2c2f4e);
const GLOSS: Colour = Colour(0x5a68b0);

const HEAD: Joint = joint("head", &BODY, vec3(0.0, 0.2, 0.02));
const TAIL: Joint = joint("tail", &BODY, vec3(0.0, 0.105, -0.065));
const WING_LEFT: Joint = joint("wing_left", &BODY, vec3(0.066, 0.18, 0.01));
const WING_RIGHT: Joint = joint("wing_right", &BODY, vec3(-0.066, 0.18, 0.01));

/// The crow, with its skeleton and its `idle` and `walk` clips.
pub fn model() -> Model {
    let fan: Shape = even_steps(-24.0, 24.0, 2).map(|angle| feather(0.12).rolled(angle)).sum();
    let crow = body().skinned_to(&BODY)
        + head().skinned_to(&HEAD)
        + fan.pitched(100.0).moved(TAIL.origin).skinned_to(&TAIL)
        + wing().skinned_to(&WING_LEFT)
        + wing().scaled(-1.0, 1.0, 1.0).skinned_to(&WING_RIGHT);
    let clips = vec![Clip::looping("idle", 2.0, idle), Clip::looping("walk", HOP_SECONDS, walk)];
    Model::new("crow")
        .with(Material::PAINTED_WOOD, crow)
        .with_baked_occlusion(0.03)
        .rigged(&[&ROOT, &BODY, &HEAD, &TAIL, &WING_LEFT, &WING_RIGHT], clips)
}

/// The crow's trunk and legs, with a collar and two pompoms.
fn body() -> Shape {
    let trunk = ellipsoid(12, 0.074, 0.095, 0.076)
        .pitched(28.0)
        .at(0.0, 0.132, 0.0)
        .coloured(PLUMAGE)
        .blended_to(GLOSS, |point| 0.5 * smoothstep(0.02, 0.09, point.z));
    let toe = |angle| {
        tube(
            4,
            &[
                vec4(0.0, 0.007, 0.0, 0.007),
                vec4(0.0, 0.006, 0.026, 0.006),
                vec4(0.0, 0.002, 0.04, 0.0),
            ],
        )
        .yawed(angle)
    };
    let leg = tube(5, &[vec4(0.0, 0.004, 0.0, 0.006), vec4(0.0, 0.06, -0.008, 0.007)])
        + [-32.0, 5.0, 42.0].map(toe).into_iter().sum();
    let collar = hoop(12, 0.058, 0.011).pitched(18.0).at(0.0, 0.2, 0.026).coloured(VERMILION);
    let pompom = ball(6, 0.014).at(0.022, 0.166, 0.08).coloured(IVORY);
    trunk + collar + (pompom + leg.coloured(GOLD).at(0.032, 0.0, 0.005)).plus_mirror_x()
}

/// The crow's head, with its bill, eyes, crest and cap.
fn head() -> Shape {
    let skull = ellipsoid(14, 0.07, 0.064, 0.066).at(0.0, 0.252, 0.03).coloured(PLUMAGE);
    let upper_bill = tube(
        6,
        &[
            vec4(0.0, 0.243, 0.08, 0.022),
            vec4(0.0, 0.243, 0.12, 0.018),
            vec4(0.0, 0.236, 0.148, 0.01),
            vec4(0.0, 0.222, 0.168, 0.0),
        ],
    );
    let lower_bill = tube(
        5,
        &[
            vec4(0.0, 0.228, 0.078, 0.016),
            vec4(0.0, 0.219, 0.115, 0.01),
            vec4(0.0, 0.213, 0.142, 0.0),
        ],
    );
    let gaze = spot(&skull, (0.035, 0.265), (0.018, 0.02), 0.003, WHITE).plus_mirror_x()
        + eyes(&skull, (0.032, 0.264), (0.009, 0.011));
    let brow = stroke(&skull, &[(0.013, 0.278), (0.032, 0.287), (0.048, 0.289)], 0.005, INK);
    let cap = lathe(6, &[(0.028, 0.0), (0.024, 0.024), (0.008, 0.036), (0.0, 0.044)])
        .with_crease_angle(40.0)
        .coloured(VERMILION)
        + hoop(6, 0.027, 0.005).at(0.0, 0.006, 0.0).coloured(GOLD);
    let crest = feather(0.06).pitched(125.0).at(0.0, 0.285, -0.012);
    skull
        + (upper_bill + lower_bill).coloured(GOLD)
        + gaze
        + brow.plus_mirror_x()
        + crest
        + cap.pitched(10.0).at(0.0, 0.307, 0.04)
}

/// The crow's left wing, folded against its side.
fn wing() -> Shape {
    let quills = [(8.0, 0.11), (26.0, 0.135), (44.0, 0.15)]
        .map(|(angle, length)| feather(length).rolled(angle));
    let shoulder =
        ellipsoid(7, 0.036, 0.048, 0.014).coloured(PLUMAGE).at(0.0, -0.026, 0.004).rolled(24.0);
    (shoulder + quills.into_iter().sum())
        .yawed(90.0)
        .rolled(9.0)
        .moved(WING_LEFT.origin + vec3(0.002, 0.0, 0.012))
}

/// One feather, which hangs down from the origin with its flat side facing +Z.
fn feather(length: f32) -> Shape {
    lathe(6, &[(0.0, -length), (0.017, -0.86 * length), (0.023, -0.55 * length), (0.01, 0.0)])
        .scaled(1.0, 1.0, 0.35)
        .coloured(PLUMAGE)
        .blended_to(GLOSS, |point| smoothstep(0.45, 1.0, -point.y / length))
}

/// The crow's idle pose at `phase`, from 0 to 1. Like a real bird, it moves its head in jerks.
fn idle(phase: f32) -> Pose {
    let glance = keyframed(
        &[(0.1, 0.0), (0.17, 1.0), (0.42, 1.0), (0.5, -0.8), (0.78, -0.8), (0.86, 0.0)],
        phase,
    );
    Pose::default()
        .stretch(&BODY, 0.015 * sin_turns(2.0 * phase))
        .turn(&HEAD, yaw(28.0 * glance) * roll(10.0 * glance))
        .turn(&TAIL, pitch(7.0 * sin_turns(3.0 * phase)))
}

/// The crow's pose at `phase` of a hop, from 0 to 1. It flaps twice in each hop.
fn walk(phase: f32) -> Pose {
    let spread = 62.0 + 45.0 * sin_turns(2.0 * phase);
    hop(phase, 0.08)
        .turn(&HEAD, pitch(8.0 * sin_turns(phase)))
        .turn(&TAIL, pitch(20.0 * airborne(phase)))
        .turn(&WING_LEFT, roll(spread) * pitch(-18.0))
        .turn(&WING_RIGHT, roll(-spread) * pitch(-18.0))
}
