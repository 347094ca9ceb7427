//! The wall round the shrine: eight sides of plaster under tiles, each 18 m from the middle.

use crate::kit::{Shape, even_steps, plank, slab};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, DAMP_STONE, INK, PLASTER, VERMILION};

const RADIUS: f32 = 18.2;
const HALF: f32 = 7.6;

/// The octagonal wall around the shrine. One side is modelled, and then copied eight times.
pub fn model() -> Model {
    let band = |[bottom, top]: [f32; 2], half_depth: f32| {
        slab([-HALF, bottom, -half_depth], [HALF, top, half_depth])
    };
    let posts =
        even_steps(-HALF, HALF, 6).map(|x| slab([x - 0.1, 0.3, -0.22], [x + 0.1, 1.7, 0.22]));
    let roof = plank(
        &[(-0.55, 1.7), (0.55, 1.7), (0.55, 1.76), (0.0, 2.05), (-0.55, 1.76)],
        2.0 * HALF + 0.3,
    )
    .yawed(90.0);
    let side = band([0.0, 0.35], 0.28).coloured(DAMP_STONE)
        + band([0.35, 1.7], 0.17).coloured(PLASTER)
        + (posts.sum::<Shape>() + band([1.45, 1.57], 0.2)).coloured(VERMILION)
        + roof.coloured(CHARCOAL)
        + band([2.0, 2.14], 0.09).coloured(INK);
    Model::new("precinct").with(Material::MATT, side.at(0.0, 0.0, RADIUS).repeated_around_y(8))
}
