//! A hitodama: a soul that wanders as a flame, 0.35 m high.

use super::{BODY, ROOT, eyes, spot, stroke};
use crate::kit::{
    Clip, Colour, Joint, Pose, Shape, Vec3, Weights, joint, lathe, pitch, roll, sin_turns,
    smoothstep, spline, tube, vec3, vec4,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{INK, PINK, WHITE};

const FLAME: Material =
    Material::new("tint_flame", 1.0).coloured(Colour(0x58c0ff)).finished(Finish::Unlit);
const CORE: Material = Material::new("core", 1.0).finished(Finish::Unlit);
const SHEEN: Material = Material::new("sheen", 1.0).finished(Finish::Wisp);

const WAIST: Joint = joint("flame_waist", &BODY, vec3(0.0, 0.14, 0.0));
const TIP: Joint = joint("flame_tip", &WAIST, vec3(0.0, 0.24, 0.0));

/// The spirit: a drop-shaped flame with a white core and a face, and an `idle` clip that flickers.
pub fn model() -> Model {
    let profile = [
        (0.0, 0.0),
        (0.045, 0.008),
        (0.082, 0.035),
        (0.101, 0.07),
        (0.104, 0.105),
        (0.092, 0.145),
        (0.069, 0.185),
        (0.047, 0.225),
        (0.031, 0.265),
        (0.017, 0.305),
        (0.0, 0.35),
    ];
    let drop = lathe(16, &profile);
    let (core, flame) = drop.clone().split(|point| point.z > 0.0 && in_core(point));
    let face = eyes(&drop, (0.031, 0.098), (0.012, 0.019))
        + spot(&drop, (0.05, 0.072), (0.011, 0.006), 0.003, PINK).plus_mirror_x()
        + stroke(&drop, &[(-0.014, 0.07), (0.0, 0.061), (0.014, 0.07)], 0.003, INK);
    // The game's tint can only darken the flame, so a translucent white shell lightens its base.
    let sheen = (drop + tongues()).each_vertex(|vertex| {
        vertex.colour.w = 0.26 * smoothstep(0.25, 0.05, vertex.position.y);
        vertex.position += vertex.normal * 0.0015;
    });
    let flame =
        (flame + tongues()).blended_to(Colour(0xc8c8c8), |point| smoothstep(0.15, 0.35, point.y));
    Model::new("spirit")
        .with(FLAME, alight(flame))
        .with(CORE, alight(core.coloured(WHITE) + face))
        .with(SHEEN, alight(sheen))
        .rigged(&[&ROOT, &BODY, &WAIST, &TIP], vec![Clip::looping("idle", 1.2, flicker)])
}

/// Whether `point` is in the flame's white core. Seen from the front, the core is a drop: half an
/// ellipse below its widest point, and a taper above.
fn in_core(point: Vec3) -> bool {
    // This is the height above the core's widest point.
    let above = point.y - 0.088;
    let taper = 0.074 * (1.0 - smoothstep(0.0, 0.15, above));
    if above < 0.0 {
        vec3(point.x / 0.074, above / 0.058, 0.0).length() < 1.0
    } else {
        point.x.abs() + 0.004 * smoothstep(0.0, 0.1, above) < taper
    }
}

/// Four small tongues of flame around the spirit's sides and back.
fn tongues() -> Shape {
    let tongue = |(bearing, top): (f32, f32)| {
        let path = [
            vec4(0.0, 0.08, 0.062, 0.034),
            vec4(0.0, 0.14, 0.086, 0.03),
            vec4(0.0, top - 0.045, 0.088, 0.016),
            vec4(0.0, top, 0.108, 0.0),
        ];
        tube(6, &spline(&path, 5)).yawed(bearing)
    };
    [(82.0, 0.235), (145.0, 0.27), (210.0, 0.24), (278.0, 0.265)].map(tongue).into_iter().sum()
}

/// Curls the top of a flame shape over, and skins it to the joints that make it flicker.
fn alight(shape: Shape) -> Shape {
    shape
        .warped(|point| {
            point
                + vec3(0.022 * sin_turns((point.y - 0.15) * 4.5), 0.0, -0.03)
                    * smoothstep(0.14, 0.33, point.y)
        })
        .skinned_by(|point| Weights::along(&[(0.11, &BODY), (0.22, &WAIST), (0.33, &TIP)], point.y))
}

/// The spirit's idle pose at `phase`, from 0 to 1.
fn flicker(phase: f32) -> Pose {
    Pose::default()
        .stretch(&BODY, 0.03 * sin_turns(2.0 * phase))
        .turn(&WAIST, roll(9.0 * sin_turns(2.0 * phase)) * pitch(6.0 * sin_turns(phase)))
        .stretch(&WAIST, 0.1 * sin_turns(3.0 * phase))
        .turn(
            &TIP,
            roll(22.0 * sin_turns(2.0 * phase - 0.22)) * pitch(12.0 * sin_turns(3.0 * phase)),
        )
}
