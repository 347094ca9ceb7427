//! An archer's mato on a stand, 1.3 m high.

use crate::kit::{Shape, ball, hoop, lathe, rounded_box, tube, vec3, vec4};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, GOLD, INK, IVORY, PALE_WOOD, STRAW, VERMILION};

const RADIUS: f32 = 0.25;
const CENTRE_Y: f32 = 1.05;
const SIDES: usize = 32;

/// An archery target on its stand. Only the stand gets baked occlusion.
pub fn model() -> Model {
    Model::new("target")
        .with(Material::MATT, stand())
        .with_baked_occlusion(0.08)
        .with(Material::MATT, drum().pitched(90.0).at(0.0, CENTRE_Y, 0.0))
}

/// The target's disc with its painted rings, lying flat with its face up.
fn drum() -> Shape {
    const FACE: f32 = 0.035;
    let rings = [
        (0.235, 0.195, INK),
        (0.195, 0.155, IVORY),
        (0.155, 0.135, INK),
        (0.135, 0.095, IVORY),
        (0.095, 0.06, VERMILION),
        (0.06, 0.0, GOLD),
    ];
    let face = rings.map(|(outer, inner, colour)| {
        lathe(SIDES, &[(outer, FACE), (inner, FACE)]).coloured(colour)
    });
    let rim = lathe(
        SIDES,
        &[(0.0, -0.035), (RADIUS, -0.035), (RADIUS, FACE), (0.243, FACE + 0.008), (0.235, FACE)],
    );
    rim.with_crease_angle(60.0).coloured(PALE_WOOD) + face.into_iter().sum()
}

/// The target's stand: a post on crossed feet, with a fork that holds the disc.
fn stand() -> Shape {
    let post = rounded_box(vec3(0.06, 1.15, 0.05), 0.01, 1).at(0.0, 0.6, -0.06);
    let foot = rounded_box(vec3(0.56, 0.06, 0.08), 0.015, 1).at(0.0, 0.03, 0.0);
    let brace =
        tube(4, &[vec4(0.0, 0.04, 0.2, 0.02), vec4(0.0, 0.3, 0.0, 0.02)]).repeated_around_y(4);
    let base = (foot.clone() + foot.scaled(1.0, 0.9, 1.0).yawed(90.0) + brace)
        .yawed(45.0)
        .at(0.0, 0.0, -0.06);
    let cradle = tube(
        6,
        &[
            vec4(0.0, 0.68, -0.05, 0.018),
            vec4(0.1, 0.74, -0.01, 0.017),
            vec4(0.16, 0.85, 0.0, 0.016),
        ],
    )
    .plus_mirror_x();
    let lashing: Shape =
        [0.3, 0.32, 0.34].map(|y| hoop(8, 0.042, 0.011).at(0.0, y, -0.06)).into_iter().sum();
    let tassel =
        lathe(8, &[(0.0, 0.55), (0.028, 0.55), (0.014, 0.66), (0.004, 0.67), (0.004, 0.81)])
            .with_crease_angle(60.0)
            + ball(8, 0.02).at(0.0, 0.67, 0.0);
    (post + base + cradle).coloured(DARK_WOOD)
        + lashing.coloured(STRAW)
        + tassel.coloured(VERMILION).at(0.0, 0.0, 0.015)
}
