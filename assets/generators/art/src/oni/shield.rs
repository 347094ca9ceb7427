//! An iron-bound plank shield, 0.85 m by 1 m, about its centre and facing +Z.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, block, even_steps, lathe, random_vec3, sheet, smoothstep, spline, tube,
    vec3, vec4,
};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, INK, IRON, PALE_WOOD, STEEL};

const BINDING: f32 = 0.028;
/// Both are measured to the middle of the binding.
const HALF_WIDTH: f32 = 0.425 - BINDING;
const HALF_HEIGHT: f32 = 0.5 - BINDING;
const PLANKS: usize = 6;
const FACE_Z: f32 = 0.016;

/// The oni's shield. It is modelled flat, and then bowed so that its sides curve back.
pub fn model() -> Model {
    let bowed =
        |shape: Shape| shape.warped(|point| point + Vec3::Z * (0.03 - 0.45 * point.x * point.x));
    Model::new("shield")
        .with(Material::PAINTED_WOOD, bowed(planks() + handles()))
        .with(Material::METAL, bowed(binding() + straps()) + boss().at(0.0, 0.0, 0.03))
}

/// The height of the shield's top edge at `x`. The edge is a shallow arch, and the bottom edge
/// mirrors it.
fn edge_y(x: f32) -> f32 {
    HALF_HEIGHT - 0.09 * (x / HALF_WIDTH) * (x / HALF_WIDTH)
}

/// The shield's vertical planks, on both its front and its back.
fn planks() -> Shape {
    let width = 2.0 * HALF_WIDTH / PLANKS as f32;
    let face: Shape = (0..PLANKS)
        .map(|index| {
            let left = index as f32 * width - HALF_WIDTH;
            // A plank's bevelled cross-section, as (the fraction of its width, z).
            let section = [(0.0, 0.004), (0.06, FACE_Z), (0.94, FACE_Z), (1.0, 0.004)];
            sheet(even_steps(-1.0, 1.0, 4).map(|up| {
                section.map(|(across, z)| {
                    let x = left + across * width;
                    vec3(x, up * edge_y(x), z)
                })
            }))
            .with_crease_angle(20.0)
            .coloured(PALE_WOOD)
            .blended_to(DARK_WOOD, |point| {
                0.25 + 0.25 * random_vec3(index).x + 0.5 * smoothstep(0.1, 0.45, point.y.abs())
            })
            .blended_to(INK, |point| smoothstep(FACE_Z, 0.0, point.z))
        })
        .sum();
    face.repeated_around_y(2)
}

/// The shield's iron rim, with a spike at each corner. One quarter is modelled, and then copied.
fn binding() -> Shape {
    let rim = even_steps(0.0, 0.93 * HALF_WIDTH, 4).map(|x| vec4(x, edge_y(x), 0.0, BINDING));
    let side = [edge_y(HALF_WIDTH) - 0.025, 0.2, 0.0].map(|y| vec4(HALF_WIDTH, y, 0.0, BINDING));
    let quarter = tube(8, &Vec::from_iter(rim.chain(side))).coloured(IRON);
    let spike = lathe(6, &[(0.036, 0.0), (0.032, 0.025), (0.0, 0.075)])
        .coloured(GOLD)
        .pitched(90.0)
        .at(HALF_WIDTH - 0.02, edge_y(HALF_WIDTH) - 0.005, 0.01);
    let half = (quarter + spike).plus_mirror_x();
    half.clone().rolled(180.0) + half
}

/// The two riveted iron straps across the shield's face.
fn straps() -> Shape {
    let section = [(-0.04, 0.0), (-0.034, 0.028), (0.034, 0.028), (0.04, 0.0)];
    let strap = sheet(
        section.map(|(y, z)| even_steps(-HALF_WIDTH, HALF_WIDTH, 6).map(move |x| vec3(x, y, z))),
    )
    .with_crease_angle(30.0)
    .coloured(IRON);
    let rivets = even_steps(-0.31, 0.31, 5).map(|x| rivet().at(x, 0.0, 0.026));
    let strap = strap + rivets.sum();
    strap.clone().at(0.0, 0.3, 0.0) + strap.at(0.0, -0.3, 0.0)
}

/// A domed rivet head that faces +Z.
fn rivet() -> Shape {
    lathe(6, &[(0.019, 0.0), (0.013, 0.013), (0.0, 0.018)]).pitched(90.0).coloured(STEEL)
}

/// The round plate at the centre of the shield, with the shrine's crest on it.
fn boss() -> Shape {
    const FIELD_Z: f32 = 0.034;
    let ring = |profile: &[(f32, f32)], colour: Colour| {
        lathe(24, profile).with_crease_angle(50.0).coloured(colour)
    };
    let plate = ring(&[(0.235, -0.02), (0.235, 0.032), (0.222, 0.044)], IRON)
        + ring(&[(0.222, 0.044), (0.2, 0.044), (0.192, FIELD_Z)], GOLD)
        + ring(&[(0.192, FIELD_Z), (0.0, FIELD_Z)], CRIMSON);
    let rivets = rivet().at(0.31, 0.0, -0.028).plus_mirror_x();
    plate.pitched(90.0) + tomoe(0.168).coloured(GOLD).at(0.0, 0.0, FIELD_Z + 0.004) + rivets
}

/// The two battens on the back of the shield, each with a strap to hold.
fn handles() -> Shape {
    let strap = [
        vec4(0.0, -0.1, -0.02, 0.016),
        vec4(0.0, -0.06, -0.075, 0.016),
        vec4(0.0, 0.06, -0.075, 0.016),
        vec4(0.0, 0.1, -0.02, 0.016),
    ];
    let batten = block(0.06, 0.62, 0.025).coloured(DARK_WOOD).at(0.0, -0.31, -0.026);
    (batten + tube(6, &spline(&strap, 6)).coloured(CRIMSON)).at(0.13, 0.0, 0.0).plus_mirror_x()
}
