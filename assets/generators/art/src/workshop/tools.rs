//! A woodworker's tools, hanging from a rail.

use crate::kit::{Shape, even_steps, plank, rod, slab, vec3};
use crate::palette::{DARK_WOOD, IRON, PALE_WOOD, STRAW};

/// The rail runs along X through the origin, and the tools hang below it, facing +Z.
pub fn rack() -> Shape {
    let rail = slab([-1.25, -0.02, -0.03], [1.05, 0.03, 0.0]).coloured(DARK_WOOD);
    let chisels = even_steps(-1.1, -0.6, 5)
        .enumerate()
        .map(|(index, x)| chisel(0.012 + 0.005 * index as f32).at(x, 0.0, 0.015));
    rail + chisels.sum::<Shape>()
        + saw().at(-0.35, 0.0, 0.015)
        + hammer().at(0.3, 0.0, 0.02)
        + saw().scaled_uniformly(0.8).at(0.55, 0.0, 0.015)
        + square().at(0.75, 0.0, 0.005)
}

/// A handle that hangs `length` metres down from the rail.
fn handle(length: f32) -> Shape {
    rod(6, vec3(0.0, 0.05, 0.0), vec3(0.0, -length, 0.0), 0.014)
}

fn chisel(width: f32) -> Shape {
    let blade = slab([-width / 2.0, -0.2 - width, -0.002], [width / 2.0, -0.08, 0.002]);
    handle(0.08).coloured(PALE_WOOD) + blade.coloured(IRON)
}

/// A pull saw, whose blade widens towards its end.
fn saw() -> Shape {
    let blade = plank(&[(-0.055, -0.38), (0.055, -0.38), (0.03, -0.14), (-0.03, -0.14)], 0.003);
    handle(0.15).coloured(STRAW) + blade.coloured(IRON)
}

fn hammer() -> Shape {
    let head = rod(8, vec3(-0.055, -0.27, 0.0), vec3(0.055, -0.27, 0.0), 0.022);
    handle(0.27).coloured(PALE_WOOD) + head.coloured(IRON)
}

/// A carpenter's square.
fn square() -> Shape {
    (slab([0.0, -0.34, 0.0], [0.022, 0.02, 0.003]) + slab([0.0, -0.34, 0.0], [0.2, -0.32, 0.003]))
        .coloured(IRON)
}
