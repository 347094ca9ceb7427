//! A section of shrine fence, 2 m long and 1 m high, that tiles along X.

use crate::kit::{Shape, block, ease, lathe, plank, steps};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, STONE, VERMILION};

const LENGTH: f32 = 2.0;

pub fn model() -> Model {
    let kerb = block(LENGTH, 0.1, 0.18).coloured(STONE);
    let rail = |y: f32| block(LENGTH - 0.1, 0.065, 0.07).coloured(VERMILION).at(0.0, y, 0.0);
    let picket = weathered(block(0.085, 0.68, 0.035).at(0.0, 0.1, 0.0))
        + plank(
            &[(-0.0425, 0.78), (0.0425, 0.78), (0.0425, 0.84), (0.0, 0.885), (-0.0425, 0.84)],
            0.035,
        )
        .coloured(INK);
    let pickets = steps(-0.8, 0.8, 8).map(|x| picket.clone().at(x, 0.0, 0.0));
    Model::new("fence").with(
        Material::LACQUER,
        kerb + rail(0.24)
            + rail(0.62)
            + pickets.sum()
            + post().at(-LENGTH / 2.0, 0.0, 0.0).paired(),
    )
}

/// Neighbouring sections put their posts in the very same place, where they look like one.
fn post() -> Shape {
    let shaft = weathered(block(0.12, 0.78, 0.12).at(0.0, 0.1, 0.0));
    let band = block(0.13, 0.03, 0.13).coloured(GOLD).at(0.0, 0.88, 0.0);
    let cap = lathe(4, &[(0.0, 0.91), (0.115, 0.91), (0.115, 0.94), (0.0, 1.0)]);
    block(0.2, 0.11, 0.2).coloured(STONE)
        + shaft
        + band
        + cap.creased(30.0).yawed(45.0).coloured(INK)
}

fn weathered(shape: Shape) -> Shape {
    shape.coloured(VERMILION).blushed(CRIMSON, |point| 0.8 * ease(0.7, 0.1, point.y))
}
