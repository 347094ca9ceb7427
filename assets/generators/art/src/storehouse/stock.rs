//! What is kept in the storehouse, and never moves.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, hoop, lathe, random_vec3, rounded_box, slab, smoothstep, vec3,
};
use crate::palette::{CRIMSON, DARK_WOOD, INDIGO, INK, IVORY, PALE_WOOD, STRAW};

const GLAZES: [Colour; 4] =
    [Colour(0x5a3a24), Colour(0x3f6f6a), Colour(0xd8ccb0), Colour(0x2d3468)];
/// The foot of each cask, and the way that its crest faces.
const CASKS: [[f32; 4]; 8] = [
    [2.5, 0.0, -8.4, -60.0],
    [2.5, 0.0, -7.72, -90.0],
    [2.5, 0.0, -7.04, -100.0],
    [2.5, 0.66, -8.06, -80.0],
    [2.5, 0.66, -7.38, -95.0],
    [-2.5, 0.0, 1.5, 130.0],
    [-2.5, 2.6, 1.45, 140.0],
    [-1.85, 2.6, 1.5, 170.0],
];
/// Each crate's two corners.
const CRATES: [[[f32; 3]; 2]; 5] = [
    [[-2.8, 0.0, -8.8], [-1.9, 0.6, -8.1]],
    [[-2.75, 0.6, -8.75], [-2.1, 1.05, -8.2]],
    [[-2.8, 0.0, -3.0], [-2.0, 0.7, -2.2]],
    [[1.9, 2.6, 1.1], [2.8, 3.2, 1.8]],
    [[2.1, 3.2, 1.2], [2.7, 3.6, 1.7]],
];
/// Against the +X wall: the two ends of each rack.
const RACKS: [[f32; 2]; 2] = [[-5.6, -3.7], [-1.2, 1.2]];
const SHELVES: [f32; 3] = [0.35, 1.0, 1.65];

/// The two racks of shelves against the storehouse's +X wall.
pub fn shelves() -> Shape {
    let rack = |[from, to]: [f32; 2]| {
        let boards =
            SHELVES.map(|y| slab([2.5, y - 0.04, from], [2.95, y, to]).coloured(PALE_WOOD));
        let sides = [from - 0.05, to]
            .map(|z| slab([2.48, 0.0, z], [2.95, 2.0, z + 0.05]).coloured(DARK_WOOD));
        boards.into_iter().chain(sides).sum::<Shape>()
    };
    RACKS.map(rack).into_iter().sum()
}

/// Simple collision shapes for the storehouse's casks and crates.
pub fn bounds() -> Shape {
    let cask = |[x, y, z, _]: [f32; 4]| {
        lathe(8, &[(0.0, 0.0), (0.32, 0.0), (0.32, 0.66), (0.0, 0.66)])
            .with_crease_angle(30.0)
            .at(x, y, z)
    };
    CASKS.map(cask).into_iter().chain(CRATES.map(|[from, to]| slab(from, to))).sum()
}

/// The storehouse's casks and crates, and the jars on its shelves.
pub fn goods() -> Shape {
    let casks = CASKS
        .into_iter()
        .enumerate()
        .map(|(index, [x, y, z, yaw])| cask([CRIMSON, INDIGO][index % 2]).yawed(yaw).at(x, y, z));
    let places = RACKS.into_iter().flat_map(|[from, to]| {
        SHELVES
            .into_iter()
            .flat_map(move |y| [0.12, 0.3, 0.72, 0.88].map(|along| (y, from + (to - from) * along)))
    });
    // Each shelf has four places for a jar, and about one in five is left empty.
    let jars = places
        .enumerate()
        .filter(|(index, _)| random_vec3(*index).z > -0.6)
        .map(|(index, (y, z))| jar(index).at(2.74, y, z));
    casks.chain(jars).chain(CRATES.map(tea_crate)).sum()
}

/// A sake cask in a straw wrapping, with the shrine's crest in the colour `ink`.
fn cask(ink: Colour) -> Shape {
    let coat = lathe(16, &[(0.25, 0.0), (0.3, 0.08), (0.315, 0.33), (0.315, 0.58), (0.28, 0.66)])
        .coloured(IVORY)
        .blended_to(STRAW, |point| smoothstep(0.1, 0.33, (point.y - 0.33).abs()));
    let lid = lathe(16, &[(0.28, 0.66), (0.25, 0.63), (0.0, 0.63)])
        .with_crease_angle(20.0)
        .coloured(PALE_WOOD);
    let ropes = [0.1, 0.57]
        .map(|y| hoop(16, 0.312, 0.018).at(0.0, y, 0.0))
        .into_iter()
        .sum::<Shape>()
        .coloured(STRAW);
    let crest = tomoe(0.14)
        .coloured(ink)
        .warped(|point| vec3(point.x, point.y, point.z + (0.32 * 0.32 - point.x * point.x).sqrt()));
    coat + lid + ropes + crest.at(0.0, 0.335, 0.0)
}

/// A glazed jar. `seed` chooses its width, its height and its glaze.
fn jar(seed: usize) -> Shape {
    let (shape, glaze) = (random_vec3(seed + 50), GLAZES[seed % GLAZES.len()]);
    let (girth, height) = (0.11 + 0.03 * shape.x, 0.3 + 0.1 * shape.y);
    let profile = [(0.55, 0.0), (0.95, 0.3), (1.0, 0.55), (0.75, 0.82), (0.42, 0.9), (0.52, 1.0)];
    lathe(10, &profile.map(|(out, up)| (out * girth, up * height)))
        .coloured(glaze)
        .blended_to(STRAW, |point| 0.7 * smoothstep(0.08, 0.0, point.y))
        + lathe(10, &[(0.52 * girth, height), (0.0, height - 0.01)]).coloured(INK)
}

/// A lidded wooden crate with two dark bands, between two opposite corners.
fn tea_crate([from, to]: [[f32; 3]; 2]) -> Shape {
    let (size, middle) = (Vec3::from(to) - Vec3::from(from), Vec3::from(from).midpoint(to.into()));
    let band = |x: f32| {
        rounded_box(vec3(0.05, size.y + 0.008, size.z + 0.012), 0.004, 1).at(x * size.x, 0.0, 0.0)
    };
    let lid = rounded_box(vec3(size.x + 0.02, 0.07, size.z + 0.02), 0.006, 1).at(
        0.0,
        size.y / 2.0 - 0.036,
        0.0,
    );
    (rounded_box(size, 0.01, 1).coloured(PALE_WOOD)
        + lid.coloured(DARK_WOOD)
        + band(0.3).plus_mirror_x().coloured(INK))
    .moved(middle)
}
