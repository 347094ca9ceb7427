//! One bank of the town, facing +Z: stalls round a quay 18 m wide, houses with lit windows, and strings of lanterns.
//!
//! The origin is on the ground, at the middle of the water's edge.

use super::boat::lantern;
use crate::kit::{Colour, Shape, block, even_steps, panel, plank, random_vec3, slab, vec3};
use crate::model::{Material, Model};
use crate::palette::{
    CHARCOAL, DARK_WOOD, INDIGO, INK, IVORY, MOSS, PALE_WOOD, PLASTER, VERMILION,
};
use crate::scenery::paper_lantern::{CREAM, PAPER, RED};

/// One bank of the town: a row of houses, stalls around the quay, and strings of lanterns.
pub fn model() -> Model {
    let mut model = Model::new("town");
    for (index, x) in even_steps(-45.0, 45.0, 12).enumerate() {
        let is_behind_the_quay = x.abs() < 12.0;
        let z = if is_behind_the_quay { -15.0 } else { -7.0 };
        model = house(model, index, vec3(x, 0.0, z));
    }

    // Each stall's place is its yaw and its position.
    let at_the_back = even_steps(-7.5, 7.5, 5).map(|x| (0.0, vec3(x, 0.0, -10.0)));
    let at_the_sides = even_steps(-7.5, -1.7, 2)
        .flat_map(|z| [(90.0, vec3(-9.9, 0.0, z)), (-90.0, vec3(9.9, 0.0, z))]);
    for (index, (yaw, position)) in at_the_back.chain(at_the_sides).enumerate() {
        let (wood, glow) = stall([VERMILION, INDIGO, MOSS][index % 3]);
        model = model
            .with(Material::PAINTED_WOOD, wood.yawed(yaw).moved(position))
            .with(PAPER, glow.yawed(yaw).moved(position));
    }

    // The string has a pole at every sixth lantern, and hangs in a parabola between poles.
    let string = even_steps(11.0, 47.0, 36).enumerate().map(|(index, x)| {
        let rise = ((index % 6) as f32 / 3.0 - 1.0).powi(2);
        lantern([RED, CREAM][index % 2], vec3(x, 2.3 + 0.4 * rise, -0.6))
    });
    let poles = even_steps(11.0, 47.0, 6).map(|x| block(0.09, 3.1, 0.09).at(x, 0.0, -0.8));
    model
        .with(PAPER, string.sum::<Shape>().plus_mirror_x())
        .with(Material::PAINTED_WOOD, poles.sum::<Shape>().coloured(DARK_WOOD).plus_mirror_x())
}

/// Adds a two-storey house to `model`. `seed` varies its height, and chooses which windows it has.
fn house(model: Model, seed: usize, at: crate::kit::Vec3) -> Model {
    let height = 5.2 + 0.9 * random_vec3(seed + 5).x;
    let gable = |y: f32, half: f32, rise: f32| {
        plank(&[(-half, y), (half, y), (half, y + 0.15), (0.0, y + rise), (-half, y + 0.15)], 7.4)
            .yawed(90.0)
    };
    let walls = block(6.8, 2.6, 6.0).coloured(DARK_WOOD)
        + slab([-3.4, 2.6, -2.9], [3.4, height, 2.9]).coloured(PLASTER);
    let roofs = (gable(height, 3.8, 1.9) + gable(2.55, 4.0, 1.3)).coloured(CHARCOAL);
    let places = even_steps(-2.2, 2.2, 2)
        .flat_map(|x| [vec3(x, 1.4, 3.01), vec3(x, height - 1.0, 2.91)])
        .enumerate();
    let has_a_window = |index: usize| random_vec3(seed * 6 + index).y > -0.55;
    let windows: Vec<_> =
        places.filter(|&(index, _)| has_a_window(index)).map(|(_, place)| place).collect();
    let bars: Shape =
        even_steps(-0.5, 0.5, 4).map(|x| panel(0.05, 1.1).at(x, 0.0, 0.01)).sum::<Shape>()
            + panel(1.5, 0.05).at(0.0, 0.0, 0.01);
    let lattices: Shape =
        windows.iter().map(|&place| bars.clone().coloured(INK).moved(place)).sum();
    let panes: Shape = windows.iter().map(|&place| panel(1.5, 1.1).moved(place + at)).sum();
    model
        .with(Material::MATT, (walls + roofs + lattices).moved(at))
        .with(Material::LIT_PAPER, panes)
}

/// A festival stall with a striped awning. Returns its woodwork, and then its glowing parts.
fn stall(colour: Colour) -> (Shape, Shape) {
    let stripe = |index: usize| {
        let cloth =
            plank(&[(-1.0, 2.0), (-1.0, 1.75), (-0.96, 1.75), (0.8, 2.55), (0.8, 2.6)], 0.35)
                .yawed(90.0);
        cloth.coloured([colour, IVORY][index % 2]).at(0.35 * (index as f32 - 3.5), 0.25, 0.0)
    };
    let counter = slab([-1.4, 0.0, 0.3], [1.4, 0.9, 0.8]).coloured(colour)
        + slab([-1.45, 0.9, 0.2], [1.45, 0.96, 0.9]).coloured(PALE_WOOD);
    let posts = block(0.08, 2.1, 0.08).coloured(DARK_WOOD).at(1.35, 0.0, 0.8).plus_mirror_x();
    let back = panel(2.8, 2.7)
        .coloured(CREAM[1])
        .blended_to(INK, |point| if point.y > 0.0 { 0.25 } else { 0.95 })
        .at(0.0, 1.35, -0.75);
    (
        (0..8).map(stripe).sum::<Shape>() + counter + posts,
        back + lantern(RED, vec3(1.05, 1.75, 1.0)).plus_mirror_x(),
    )
}
