//! A great roofed notice board, 3 m high. Its dark face is left blank for the game to letter.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, block, disc, even_steps, lathe, panel, plank, random_vec3, rod, sheet,
    smoothstep, tube, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{
    CRIMSON, DARK_VERDIGRIS, DARK_WOOD, GOLD, INK, IVORY, MOSS, PALE_WOOD, STONE, VERDIGRIS,
    VERMILION,
};

const FACE_CENTRE: Vec3 = vec3(0.0, 1.9, 0.05);
const FACE_WIDTH: f32 = 2.4;
const FACE_HEIGHT: f32 = 1.2;
/// As rough as can be, so that no highlight washes out the lettering.
const SLATE: Material = Material::new("face", 1.0).coloured(Colour(0x17151f));
const POST_X: f32 = 1.3;
const RIDGE_Y: f32 = 2.92;

/// The large notice board: a blank face in a gold frame, between two posts and under a roof.
pub fn model() -> Model {
    let backing =
        block(FACE_WIDTH + 0.1, FACE_HEIGHT + 0.1, 0.06).coloured(PALE_WOOD).at(0.0, 1.25, 0.0);
    let battens =
        even_steps(-0.8, 0.8, 2).map(|x| block(0.09, FACE_HEIGHT + 0.1, 0.04).at(x, 1.25, -0.05));
    let beam = |y: f32, length: f32| block(length, 0.1, 0.12).coloured(VERMILION).at(0.0, y, 0.0);
    let beading = block(FACE_WIDTH + 0.04, 0.02, 0.02).at(0.0, FACE_HEIGHT / 2.0, 0.0)
        + block(0.02, FACE_HEIGHT, 0.02).at(FACE_WIDTH / 2.0 + 0.01, -FACE_HEIGHT / 2.0, 0.0);
    let beading = (beading.clone().rolled(180.0) + beading).coloured(GOLD).moved(FACE_CENTRE);
    Model::new("board")
        .with(
            Material::LACQUER,
            post().at(POST_X, 0.0, 0.0).plus_mirror_x()
                + beam(1.18, 2.95)
                + beam(2.52, 3.0)
                + beading
                + roof(),
        )
        .with(
            Material::MATT,
            backing + battens.sum::<Shape>().coloured(DARK_WOOD) + prayer_plaques(),
        )
        .with(SLATE, panel(FACE_WIDTH, FACE_HEIGHT).moved(FACE_CENTRE))
}

/// One post of the notice board, from its stone footing up to the roof's gable.
fn post() -> Shape {
    let footing = lathe(4, &[(0.22, 0.0), (0.19, 0.16), (0.0, 0.18)])
        .with_crease_angle(30.0)
        .yawed(45.0)
        .coloured(STONE)
        .blended_to(MOSS, |point| 0.6 * smoothstep(0.14, 0.0, point.y));
    let shaft = block(0.15, 2.4, 0.15)
        .coloured(VERMILION)
        .blended_to(CRIMSON, |point| smoothstep(1.5, 0.0, point.y));
    let gable = plank(&[(-0.36, 2.64), (0.36, 2.64), (0.0, RIDGE_Y - 0.04)], 0.1).coloured(IVORY)
        + block(0.74, 0.07, 0.13).coloured(VERMILION).at(0.0, 2.58, 0.0);
    footing
        + block(0.17, 0.26, 0.17).coloured(INK).at(0.0, 0.15, 0.0)
        + block(0.175, 0.03, 0.175).coloured(GOLD).at(0.0, 0.41, 0.0)
        + shaft.at(0.0, 0.2, 0.0)
        + gable.yawed(90.0)
}

/// The notice board's curved roof, with ribs, a ridge and the shrine's crest.
fn roof() -> Shape {
    const HALF_LENGTH: f32 = 1.62;
    const RUN: f32 = 0.48;
    // A point `lift` above the front slope. `out` runs from 0 at the ridge to 1 at the eave.
    let surface = |x: f32, out: f32, lift: f32| {
        let sweep = 0.022 * (x * x * x).abs() * out;
        vec3(x, RIDGE_Y - 0.42 * out + 0.16 * out * out + sweep + lift, RUN * out)
    };
    let row = |out: f32, lift: f32| {
        even_steps(-HALF_LENGTH, HALF_LENGTH, 8).map(move |x| surface(x, out, lift))
    };
    let slope = |lift: f32| sheet(even_steps(1.0, 0.0, 3).map(|out| row(out, lift)));
    let fascia = sheet([row(1.0, -0.05), row(1.0, 0.0)]).coloured(IVORY);
    let rib = |x: f32, radius: f32, lift: f32| {
        tube(
            4,
            &Vec::from_iter(
                even_steps(0.0, 1.03, 3).map(|out| surface(x, out, lift).extend(radius)),
            ),
        )
    };
    let ribs = even_steps(-1.35, 1.35, 10).map(|x| rib(x, 0.026, 0.005)).sum::<Shape>()
        + rib(HALF_LENGTH, 0.048, -0.02).plus_mirror_x();
    let half = slope(0.0).coloured(VERDIGRIS)
        + slope(-0.05).inside_out().coloured(DARK_WOOD)
        + fascia
        + ribs.coloured(DARK_VERDIGRIS);
    let ridge = block(3.36, 0.1, 0.11).coloured(INK)
        + block(0.08, 0.12, 0.13).coloured(GOLD).at(1.68, -0.01, 0.0).plus_mirror_x();
    let crest = rod(16, Vec3::NEG_Z * 0.03, Vec3::ZERO, 0.115).coloured(GOLD)
        + disc(16, 0.1).coloured(INK).at(0.0, 0.0, 0.003)
        + tomoe(0.088).coloured(GOLD).at(0.0, 0.0, 0.006);
    half.repeated_around_y(2) + ridge.at(0.0, RIDGE_Y - 0.03, 0.0) + crest.at(0.0, 2.7, RUN + 0.04)
}

/// Nine wooden prayer plaques (ema), which hang at random angles from the board's lower beam.
fn prayer_plaques() -> Shape {
    let plaques = even_steps(-1.02, 1.02, 8).enumerate().map(|(seed, x)| {
        let jitter = random_vec3(seed + 11);
        let tablet = plank(
            &[(-0.09, -0.14), (0.09, -0.14), (0.09, -0.035), (0.0, 0.0), (-0.09, -0.035)],
            0.012,
        )
        .coloured(PALE_WOOD)
        .blended_to(IVORY, |_| 0.35 + 0.3 * jitter.z);
        let sun = disc(8, 0.028).coloured(VERMILION).at(-0.04, -0.08, 0.009);
        let writing =
            even_steps(0.012, 0.062, 2).map(|x| panel(0.008, 0.07 - 0.4 * x).at(x, -0.08, 0.009));
        let drop = 0.1 + 0.04 * jitter.y;
        let cord = rod(3, Vec3::NEG_Y * (drop + 0.01), Vec3::ZERO, 0.005).coloured(CRIMSON);
        let plaque = tablet + sun + writing.sum::<Shape>().coloured(INK);
        let hanging = plaque.rolled(9.0 * jitter.x).yawed(18.0 * jitter.z).at(0.0, -drop, 0.0);
        (cord + hanging).at(x, 1.19, 0.03)
    });
    plaques.sum()
}
