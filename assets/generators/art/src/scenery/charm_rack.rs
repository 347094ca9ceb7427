//! A roofed rack for votive plaques, 2.4 m wide. The game hangs the plaques.

use super::shimenawa::shimenawa;
use crate::kit::{Shape, even_steps, plank, slab};
use crate::model::{Material, Model};
use crate::palette::{DARK_VERDIGRIS, DARK_WOOD, INK, STONE, VERMILION};

/// The rack on which the game hangs charms: two posts, a slatted back, a roof and a straw rope.
pub fn model() -> Model {
    let post = slab([1.12, 0.1, -0.06], [1.24, 2.2, 0.06]).coloured(VERMILION)
        + slab([1.06, 0.0, -0.14], [1.3, 0.12, 0.14]).coloured(STONE);
    let rails = [0.95, 2.04].map(|y| slab([-1.12, y, -0.04], [1.12, y + 0.08, 0.04]));
    let slats =
        even_steps(-1.02, 1.02, 11).map(|x| slab([x - 0.08, 1.0, -0.02], [x + 0.08, 2.06, 0.0]));
    let slope = |y: f32, thickness: f32| {
        plank(&[(0.0, y + 0.2), (0.42, y), (0.42, y + thickness), (0.0, y + 0.2 + thickness)], 2.8)
            .plus_mirror_x()
            .yawed(90.0)
    };
    let roof = slope(2.14, 0.03).coloured(INK) + slope(2.17, 0.03).coloured(DARK_VERDIGRIS);
    Model::new("charm_rack")
        .with(
            Material::LACQUER,
            post.plus_mirror_x() + rails.into_iter().sum::<Shape>().coloured(VERMILION) + roof,
        )
        .with(
            Material::MATT,
            slats.sum::<Shape>().coloured(DARK_WOOD)
                + shimenawa(1.1, 0.08, 0.025, 9).at(0.0, 0.9, 0.08),
        )
}
