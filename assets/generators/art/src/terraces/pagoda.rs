//! A pagoda of five roofs under snow, with lit windows.

use super::SNOW;
use crate::kit::{Shape, Vec3, block, even_steps, hoop, lathe, panel, rod, sheet, vec3};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, DAMP_STONE, GOLD, INK, PLASTER, VERMILION};

const STOREY: f32 = 2.3;
const BASE: f32 = 0.6;

/// A five-storey pagoda on a plinth, with a gold spire. Each storey is narrower than the one below.
pub fn model() -> Model {
    let plinth = block(5.4, 0.3, 5.4) + block(4.8, BASE, 4.8);
    let top = BASE + 5.0 * STOREY + 0.5;
    let rings = even_steps(top + 0.6, top + 2.0, 6)
        .map(|y| hoop(8, 0.34 - 0.1 * (y - top), 0.04).at(0.0, y, 0.0));
    let spire = rod(6, Vec3::Y * (top - 0.6), Vec3::Y * (top + 2.5), 0.06)
        + rings.sum()
        + lathe(6, &[(0.0, top + 2.4), (0.14, top + 2.6), (0.0, top + 2.9)]);
    let model = Model::new("pagoda")
        .with(Material::MATT, plinth.coloured(DAMP_STONE))
        .with(Material::METAL, spire.coloured(GOLD));
    (0..5).fold(model, add_storey)
}

/// Adds one storey of the pagoda to `model`: its walls, windows and roof. `storey` runs from 0 to 4.
fn add_storey(model: Model, storey: i32) -> Model {
    let half = 1.9 - 0.2 * storey as f32;
    let y = BASE + STOREY * storey as f32;
    let posts = even_steps(-half, half, 3).map(|x| block(0.2, 1.9, 0.2).at(x, 0.0, half));
    let beams = [0.35, 1.5].map(|y| block(2.0 * half + 0.3, 0.14, 0.14).at(0.0, y, half));
    let timber = posts.chain(beams).sum::<Shape>().coloured(VERMILION)
        + block(0.05, 1.0, 0.04).coloured(INK).at(0.0, 0.5, half + 0.02);
    let is_top = storey == 4;
    let inner = if is_top { 0.05 } else { half - 0.2 };
    let slope = |lift: f32| roof(half + 1.55, inner, lift);
    let eaves =
        slope(0.0).inside_out().coloured(CRIMSON) + rim(half + 1.55, [0.0, 0.1]).coloured(INK);
    let wall_height = if is_top { STOREY } else { STOREY + 0.3 };
    let walls = block(2.0 * half, wall_height, 2.0 * half).coloured(PLASTER);
    let snow = (slope(0.22) + rim(half + 1.55, [0.1, 0.22])).coloured(SNOW).repeated_around_y(4);
    model
        .with(Material::MATT, (walls + snow).at(0.0, y, 0.0))
        .with(Material::PAINTED_WOOD, (timber + eaves).repeated_around_y(4).at(0.0, y, 0.0))
        .with(
            Material::LIT_PAPER,
            panel(half * 0.56, 1.0).at(0.0, y + 1.0, half + 0.01).repeated_around_y(4),
        )
}

/// The height of a pagoda roof's edge, which turns up at the corners. `along` runs from −1 to 1
/// along one side.
fn eave(along: f32) -> f32 {
    1.65 + 0.4 * along * along * along * along
}

/// The +Z slope of one pagoda roof, raised by `lift`. Its half width is `outer` at the eaves, and
/// `inner` at the top.
fn roof(outer: f32, inner: f32, lift: f32) -> Shape {
    sheet(even_steps(0.0, 1.0, 4).map(|up| {
        let half = outer + (inner - outer) * up;
        even_steps(-1.0, 1.0, 8).map(move |along| {
            let y = eave(along * (1.0 - up)) + (outer - inner) * 0.5 * up * (0.4 + 0.6 * up);
            vec3(along * half, y + lift, half)
        })
    }))
}

/// A vertical strip along the +Z edge of a pagoda roof, between two heights above the eaves.
fn rim(half: f32, lifts: [f32; 2]) -> Shape {
    sheet(lifts.map(|lift| {
        even_steps(-1.0, 1.0, 8).map(move |along| vec3(along * half, eave(along) + lift, half))
    }))
}
