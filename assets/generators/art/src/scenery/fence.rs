//! A section of shrine fence, 2 m long and 1 m high, that tiles along X.

use crate::kit::{Shape, block, even_steps, lathe, plank, smoothstep};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, STONE, VERMILION};

const LENGTH: f32 = 2.0;

/// One section of fence: a stone kerb, two rails, nine pickets, and a post at each end.
pub fn model() -> Model {
    let kerb = block(LENGTH, 0.1, 0.18).coloured(STONE);
    let rail = |y: f32| block(LENGTH - 0.1, 0.065, 0.07).coloured(VERMILION).at(0.0, y, 0.0);
    let picket = weathered(block(0.085, 0.68, 0.035).at(0.0, 0.1, 0.0))
        + plank(
            &[(-0.0425, 0.78), (0.0425, 0.78), (0.0425, 0.84), (0.0, 0.885), (-0.0425, 0.84)],
            0.035,
        )
        .coloured(INK);
    let pickets = even_steps(-0.8, 0.8, 8).map(|x| picket.clone().at(x, 0.0, 0.0));
    Model::new("fence").with(
        Material::LACQUER,
        kerb + rail(0.24)
            + rail(0.62)
            + pickets.sum()
            + post().at(-LENGTH / 2.0, 0.0, 0.0).plus_mirror_x(),
    )
}

/// A fence post. The end posts of adjacent sections coincide exactly, so they look like one post.
fn post() -> Shape {
    let shaft = weathered(block(0.12, 0.78, 0.12).at(0.0, 0.1, 0.0));
    let band = block(0.13, 0.03, 0.13).coloured(GOLD).at(0.0, 0.88, 0.0);
    let cap = lathe(4, &[(0.0, 0.91), (0.115, 0.91), (0.115, 0.94), (0.0, 1.0)]);
    block(0.2, 0.11, 0.2).coloured(STONE)
        + shaft
        + band
        + cap.with_crease_angle(30.0).yawed(45.0).coloured(INK)
}

/// Paints a shape vermilion, darkening towards the ground.
fn weathered(shape: Shape) -> Shape {
    shape.coloured(VERMILION).blended_to(CRIMSON, |point| 0.8 * smoothstep(0.7, 0.1, point.y))
}
