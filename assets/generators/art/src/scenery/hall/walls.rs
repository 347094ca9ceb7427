//! Vermilion posts and beams, with plaster and paper between them.

use super::size::{CEILING_Y, FLOOR_Y, WALL_X, WALL_Z};
use crate::kit::{Shape, block, even_steps, lathe, panel, smoothstep};
use crate::palette::{CRIMSON, DARK_WOOD, GOLD, IVORY, VERMILION};

const DOOR_BOTTOM: f32 = FLOOR_Y + 0.42;
const DOOR_TOP: f32 = 2.62;
const BAY: f32 = WALL_X * 2.0 / 3.0;

/// The hall's timber frame: four columns at the front, four at the back, and two beams.
pub fn frame() -> Shape {
    let post = lathe(8, &[(0.12, FLOOR_Y), (0.12, 2.0), (0.12, CEILING_Y)])
        .coloured(VERMILION)
        .blended_to(CRIMSON, |point| smoothstep(2.0, CEILING_Y, point.y));
    let boss = lathe(6, &[(0.06, 0.0), (0.0, 0.04)]).pitched(90.0).coloured(GOLD).at(
        0.0,
        DOOR_TOP + 0.08,
        0.135,
    );
    let bracket = block(0.5, 0.1, 0.3).coloured(VERMILION).at(0.0, 2.98, 0.0);
    let column = post + boss + bracket;
    let columns: Shape =
        even_steps(-WALL_X, WALL_X, 3).map(|x| column.clone().at(x, 0.0, WALL_Z)).sum();
    let beam = |y: f32, height: f32| {
        block(2.0 * WALL_X + 0.27, height, 2.0 * WALL_Z + 0.27).coloured(VERMILION).at(0.0, y, 0.0)
    };
    columns.repeated_around_y(2) + beam(FLOOR_Y, 0.1) + beam(DOOR_TOP, 0.16)
}

/// The hall's plaster walls, their wooden lower panels, and the lattices over the paper screens.
pub fn infill() -> Shape {
    let plaster = block(2.0 * WALL_X, CEILING_Y - FLOOR_Y, 2.0 * WALL_Z)
        .coloured(IVORY)
        .at(0.0, FLOOR_Y, 0.0);
    let wainscot = block(2.0 * WALL_X + 0.08, DOOR_BOTTOM - FLOOR_Y, 2.0 * WALL_Z + 0.08)
        .at(0.0, FLOOR_Y, 0.0);
    let height = DOOR_TOP - DOOR_BOTTOM;
    let uprights = even_steps(-BAY / 2.0, BAY / 2.0, 8).enumerate().map(|(index, x)| {
        let is_stile = index % 4 == 0;
        panel(if is_stile { 0.08 } else { 0.022 }, height).at(x, 0.0, 0.0)
    });
    let rails =
        even_steps(-height / 2.0, height / 2.0, 6).map(|y| panel(BAY, 0.022).at(0.0, y, 0.0));
    plaster + (wainscot + in_each_opening(uprights.chain(rails).sum(), 0.035)).coloured(DARK_WOOD)
}

/// The glowing paper of the hall's screens.
pub fn paper() -> Shape {
    in_each_opening(panel(BAY, DOOR_TOP - DOOR_BOTTOM), 0.02)
}

/// Copies `shape` into the hall's five openings, `lift` metres off the wall. Three are at the
/// front, and one is on each side.
fn in_each_opening(shape: Shape, lift: f32) -> Shape {
    let shape = shape.at(0.0, (DOOR_BOTTOM + DOOR_TOP) / 2.0, lift);
    let front: Shape = even_steps(-BAY, BAY, 2).map(|x| shape.clone().at(x, 0.0, WALL_Z)).sum();
    front + shape.at(0.0, 0.0, WALL_X).yawed(90.0).plus_mirror_x()
}
