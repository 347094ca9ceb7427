//! A bronze gong in a lacquered frame, 1.7 m high.

use crate::emblem::tomoe;
use crate::kit::{Colour, lathe, plank, rod, slab, smoothstep, vec3};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, STRAW, VERMILION};

/// A bronze gong with the shrine's crest, hung by two cords in a lacquered frame.
pub fn model() -> Model {
    let post = slab([0.44, 0.06, -0.04], [0.52, 1.58, 0.04]).coloured(VERMILION)
        + slab([0.41, 0.0, -0.28], [0.55, 0.08, 0.28]).coloured(INK);
    let beam = plank(&[(0.0, 1.56), (0.58, 1.58), (0.68, 1.7), (0.0, 1.66)], 0.11).coloured(INK);
    let cord = rod(4, vec3(0.2, 1.57, 0.0), vec3(0.14, 1.36, 0.0), 0.012).coloured(STRAW);
    let frame = (post + beam + cord).plus_mirror_x()
        + slab([-0.44, 0.34, -0.025], [0.44, 0.41, 0.025]).coloured(VERMILION);
    let disc = lathe(
        24,
        &[
            (0.0, -0.02),
            (0.39, -0.04),
            (0.39, 0.0),
            (0.35, 0.025),
            (0.2, 0.03),
            (0.18, 0.045),
            (0.0, 0.045),
        ],
    )
    .with_crease_angle(25.0)
    .coloured(GOLD)
    .blended_to(Colour(0x7a4a1c), |point| 0.7 * smoothstep(0.25, 0.4, point.length()))
    .pitched(90.0);
    Model::new("gong")
        .with(Material::LACQUER, frame + tomoe(0.15).coloured(CRIMSON).at(0.0, 1.0, 0.048))
        .with(Material::METAL, disc.at(0.0, 1.0, 0.0))
}
