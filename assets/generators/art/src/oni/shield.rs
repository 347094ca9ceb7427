//! An iron-bound plank shield, 0.85 m by 1 m, about its centre and facing +Z.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, block, ease, lathe, scatter, sheet, spline, steps, tube, vec3, vec4,
};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, INK, IRON, PALE_WOOD, STEEL};

const BINDING: f32 = 0.028;
/// Both are measured to the middle of the binding.
const HALF_WIDTH: f32 = 0.425 - BINDING;
const HALF_HEIGHT: f32 = 0.5 - BINDING;
const PLANKS: usize = 6;
const FACE_Z: f32 = 0.016;

pub fn model() -> Model {
    let bowed =
        |shape: Shape| shape.warped(|point| point + Vec3::Z * (0.03 - 0.45 * point.x * point.x));
    Model::new("shield")
        .with(Material::PAINTED_WOOD, bowed(planks() + handles()))
        .with(Material::METAL, bowed(binding() + straps()) + boss().at(0.0, 0.0, 0.03))
}

/// The top rises to a low peak, and the bottom is its mirror image.
fn edge_y(x: f32) -> f32 {
    HALF_HEIGHT - 0.09 * (x / HALF_WIDTH) * (x / HALF_WIDTH)
}

fn planks() -> Shape {
    let width = 2.0 * HALF_WIDTH / PLANKS as f32;
    let face: Shape = (0..PLANKS)
        .map(|index| {
            let left = index as f32 * width - HALF_WIDTH;
            let section = [(0.0, 0.004), (0.06, FACE_Z), (0.94, FACE_Z), (1.0, 0.004)];
            sheet(steps(-1.0, 1.0, 4).map(|up| {
                section.map(|(across, z)| {
                    let x = left + across * width;
                    vec3(x, up * edge_y(x), z)
                })
            }))
            .creased(20.0)
            .coloured(PALE_WOOD)
            .blushed(DARK_WOOD, |point| {
                0.25 + 0.25 * scatter(index).x + 0.5 * ease(0.1, 0.45, point.y.abs())
            })
            .blushed(INK, |point| ease(FACE_Z, 0.0, point.z))
        })
        .sum();
    face.ringed(2)
}

fn binding() -> Shape {
    let rim = steps(0.0, 0.93 * HALF_WIDTH, 4).map(|x| vec4(x, edge_y(x), 0.0, BINDING));
    let side = [edge_y(HALF_WIDTH) - 0.025, 0.2, 0.0].map(|y| vec4(HALF_WIDTH, y, 0.0, BINDING));
    let quarter = tube(8, &Vec::from_iter(rim.chain(side))).coloured(IRON);
    let spike = lathe(6, &[(0.036, 0.0), (0.032, 0.025), (0.0, 0.075)])
        .coloured(GOLD)
        .pitched(90.0)
        .at(HALF_WIDTH - 0.02, edge_y(HALF_WIDTH) - 0.005, 0.01);
    let half = (quarter + spike).paired();
    half.clone().rolled(180.0) + half
}

fn straps() -> Shape {
    let section = [(-0.04, 0.0), (-0.034, 0.028), (0.034, 0.028), (0.04, 0.0)];
    let strap =
        sheet(section.map(|(y, z)| steps(-HALF_WIDTH, HALF_WIDTH, 6).map(move |x| vec3(x, y, z))))
            .creased(30.0)
            .coloured(IRON);
    let rivets = steps(-0.31, 0.31, 5).map(|x| rivet().at(x, 0.0, 0.026));
    let strap = strap + rivets.sum();
    strap.clone().at(0.0, 0.3, 0.0) + strap.at(0.0, -0.3, 0.0)
}

fn rivet() -> Shape {
    lathe(6, &[(0.019, 0.0), (0.013, 0.013), (0.0, 0.018)]).pitched(90.0).coloured(STEEL)
}

fn boss() -> Shape {
    const FIELD_Z: f32 = 0.034;
    let ring =
        |profile: &[(f32, f32)], colour: Colour| lathe(24, profile).creased(50.0).coloured(colour);
    let plate = ring(&[(0.235, -0.02), (0.235, 0.032), (0.222, 0.044)], IRON)
        + ring(&[(0.222, 0.044), (0.2, 0.044), (0.192, FIELD_Z)], GOLD)
        + ring(&[(0.192, FIELD_Z), (0.0, FIELD_Z)], CRIMSON);
    let rivets = rivet().at(0.31, 0.0, -0.028).paired();
    plate.pitched(90.0) + tomoe(0.168).coloured(GOLD).at(0.0, 0.0, FIELD_Z + 0.004) + rivets
}

fn handles() -> Shape {
    let strap = [
        vec4(0.0, -0.1, -0.02, 0.016),
        vec4(0.0, -0.06, -0.075, 0.016),
        vec4(0.0, 0.06, -0.075, 0.016),
        vec4(0.0, 0.1, -0.02, 0.016),
    ];
    let batten = block(0.06, 0.62, 0.025).coloured(DARK_WOOD).at(0.0, -0.31, -0.026);
    (batten + tube(6, &spline(&strap, 6)).coloured(CRIMSON)).at(0.13, 0.0, 0.0).paired()
}
