//! One bank of the town, facing +Z: stalls round a quay 18 m wide, houses with lit windows, and strings of lanterns.
//!
//! The origin is on the ground, at the middle of the water's edge.

use super::boat::lantern;
use crate::kit::{Colour, Shape, block, panel, plank, scatter, slab, steps, vec3};
use crate::model::{Material, Model};
use crate::palette::{
    CHARCOAL, DARK_WOOD, INDIGO, INK, IVORY, MOSS, PALE_WOOD, PLASTER, VERMILION,
};
use crate::scenery::paper_lantern::{CREAM, PAPER, RED};

pub fn model() -> Model {
    let row = steps(-45.0, 45.0, 12).enumerate();
    let model = row.fold(Model::new("town"), |model, (index, x)| {
        house(model, index, vec3(x, 0.0, if x.abs() < 12.0 { -15.0 } else { -7.0 }))
    });
    let at_the_back = steps(-7.5, 7.5, 5).map(|x| (0.0, vec3(x, 0.0, -10.0)));
    let at_the_sides =
        steps(-7.5, -1.7, 2).flat_map(|z| [(90.0, vec3(-9.9, 0.0, z)), (-90.0, vec3(9.9, 0.0, z))]);
    let model =
        at_the_back.chain(at_the_sides).enumerate().fold(model, |model, (index, (yaw, at))| {
            let (wood, glow) = stall([VERMILION, INDIGO, MOSS][index % 3]);
            model
                .with(Material::PAINTED_WOOD, wood.yawed(yaw).moved(at))
                .with(PAPER, glow.yawed(yaw).moved(at))
        });
    let string = steps(11.0, 47.0, 36).enumerate().map(|(index, x)| {
        let sag = ((index % 6) as f32 / 3.0 - 1.0).powi(2);
        lantern([RED, CREAM][index % 2], vec3(x, 2.3 + 0.4 * sag, -0.6))
    });
    let poles = steps(11.0, 47.0, 6).map(|x| block(0.09, 3.1, 0.09).at(x, 0.0, -0.8));
    model
        .with(PAPER, string.sum::<Shape>().paired())
        .with(Material::PAINTED_WOOD, poles.sum::<Shape>().coloured(DARK_WOOD).paired())
}

fn house(model: Model, seed: usize, at: crate::kit::Vec3) -> Model {
    let height = 5.2 + 0.9 * scatter(seed + 5).x;
    let gable = |y: f32, half: f32, rise: f32| {
        plank(&[(-half, y), (half, y), (half, y + 0.15), (0.0, y + rise), (-half, y + 0.15)], 7.4)
            .yawed(90.0)
    };
    let walls = block(6.8, 2.6, 6.0).coloured(DARK_WOOD)
        + slab([-3.4, 2.6, -2.9], [3.4, height, 2.9]).coloured(PLASTER);
    let roofs = (gable(height, 3.8, 1.9) + gable(2.55, 4.0, 1.3)).coloured(CHARCOAL);
    let places = steps(-2.2, 2.2, 2)
        .flat_map(|x| [vec3(x, 1.4, 3.01), vec3(x, height - 1.0, 2.91)])
        .enumerate();
    let lit = Vec::from_iter(places.filter(|it| scatter(seed * 6 + it.0).y > -0.55).map(|it| it.1));
    let bars: Shape = steps(-0.5, 0.5, 4).map(|x| panel(0.05, 1.1).at(x, 0.0, 0.01)).sum::<Shape>()
        + panel(1.5, 0.05).at(0.0, 0.0, 0.01);
    model
        .with(
            Material::MATT,
            (walls + roofs + lit.iter().map(|&it| bars.clone().coloured(INK).moved(it)).sum())
                .moved(at),
        )
        .with(Material::LIT_PAPER, lit.iter().map(|&it| panel(1.5, 1.1).moved(it + at)).sum())
}

/// Its woodwork, and what glows.
fn stall(colour: Colour) -> (Shape, Shape) {
    let stripe = |index: usize| {
        let cloth =
            plank(&[(-1.0, 2.0), (-1.0, 1.75), (-0.96, 1.75), (0.8, 2.55), (0.8, 2.6)], 0.35)
                .yawed(90.0);
        cloth.coloured([colour, IVORY][index % 2]).at(0.35 * (index as f32 - 3.5), 0.25, 0.0)
    };
    let counter = slab([-1.4, 0.0, 0.3], [1.4, 0.9, 0.8]).coloured(colour)
        + slab([-1.45, 0.9, 0.2], [1.45, 0.96, 0.9]).coloured(PALE_WOOD);
    let posts = block(0.08, 2.1, 0.08).coloured(DARK_WOOD).at(1.35, 0.0, 0.8).paired();
    let back = panel(2.8, 2.7)
        .coloured(CREAM[1])
        .blushed(INK, |point| if point.y > 0.0 { 0.25 } else { 0.95 })
        .at(0.0, 1.35, -0.75);
    (
        (0..8).map(stripe).sum::<Shape>() + counter + posts,
        back + lantern(RED, vec3(1.05, 1.75, 1.0)).paired(),
    )
}
