//! The raised floor round the hall, with its steps and railings.

use super::size::FLOOR_Y;
use crate::kit::{Colour, Shape, Vec3, block, even_steps, lathe, tube, vec3};
use crate::palette::{CHARCOAL, DARK_WOOD, GOLD, PALE_WOOD, STONE, VERMILION};

const WORN_WOOD: Colour = Colour(0xab7c48);
const HALF_WIDTH: f32 = 2.95;
const HALF_DEPTH: f32 = 1.8;
const STAIR_X: f32 = 0.95;
const STAIR_FOOT_Z: f32 = 2.55;
const PLINTH_HEIGHT: f32 = 0.14;

/// The hall's raised floor: a stone plinth, the boards on their joists, and three steps.
pub fn deck() -> Shape {
    const BOARDS: usize = 14;
    let plinth =
        block(2.0 * HALF_WIDTH + 0.3, PLINTH_HEIGHT, 2.0 * HALF_DEPTH + 0.3).coloured(STONE);
    let undercroft =
        block(2.0 * HALF_WIDTH - 0.8, FLOOR_Y - 0.1, 2.0 * HALF_DEPTH - 0.8).coloured(CHARCOAL);
    let joists = block(2.0 * HALF_WIDTH - 0.1, 0.12, 2.0 * HALF_DEPTH - 0.1)
        .coloured(DARK_WOOD)
        .at(0.0, FLOOR_Y - 0.18, 0.0);
    let width = 2.0 * HALF_WIDTH / BOARDS as f32;
    let boards =
        (0..BOARDS).map(|index| {
            block(width - 0.015, 0.07, 2.0 * HALF_DEPTH)
                .coloured([PALE_WOOD, WORN_WOOD][index % 2])
                .at((index as f32 + 0.5) * width - HALF_WIDTH, FLOOR_Y - 0.07, 0.0)
        });
    let stairs = even_steps(0.25, 0.75, 2).map(|rise| {
        let riser = block(2.0 * STAIR_X - 0.1, FLOOR_Y * rise - 0.05, 0.25).coloured(DARK_WOOD);
        let tread =
            block(2.0 * STAIR_X, 0.05, 0.3).coloured(PALE_WOOD).at(0.0, FLOOR_Y * rise - 0.05, 0.0);
        (riser + tread).at(0.0, 0.0, HALF_DEPTH + 0.87 - rise)
    });
    plinth + undercroft + joists + boards.sum() + stairs.sum()
}

/// The veranda's railings. One side follows `route` from the foot of the steps to the back, and is
/// then mirrored.
pub fn railings() -> Shape {
    let (x, z) = (HALF_WIDTH - 0.1, HALF_DEPTH - 0.1);
    let stair_foot = vec3(STAIR_X, 0.12, STAIR_FOOT_Z - 0.05);
    let route = [
        stair_foot,
        vec3(STAIR_X, FLOOR_Y, z),
        vec3(x, FLOOR_Y, z),
        vec3(x, FLOOR_Y, -z),
        vec3(0.0, FLOOR_Y, -z),
    ];
    let rails = route.windows(2).map(|span| {
        let rail = |lift: f32, radius: f32| {
            tube(5, &[span[0], span[1]].map(|end| (end + Vec3::Y * lift).extend(radius)))
        };
        let baluster = |along| block(0.06, 0.5, 0.06).moved(span[0].lerp(span[1], along));
        // Balusters stand between the bays, but not at the two ends of a span.
        let bays = (span[0].distance(span[1]) / 0.8) as usize;
        rail(0.52, 0.04)
            + rail(0.27, 0.03)
            + even_steps(0.0, 1.0, bays).skip(1).take(bays - 1).map(baluster).sum()
    });
    let newels = route[..4].iter().map(|foot| {
        let top = foot.y + 0.62;
        let finial =
            lathe(6, &[(0.075, 0.0), (0.035, 0.04), (0.078, 0.11), (0.0, 0.22)]).coloured(GOLD);
        (lathe(6, &[(0.07, 0.0), (0.07, top)]).coloured(VERMILION) + finial.at(0.0, top, 0.0))
            .moved(foot.with_y(0.0))
    });
    (rails.sum::<Shape>().coloured(VERMILION) + newels.sum()).plus_mirror_x()
}
