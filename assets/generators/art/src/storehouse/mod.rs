//! A kura, as a level: an office with a loft over it, and a tall store whose great door faces −Z.
//!
//! The origin is on the floor in the middle of the office.

pub mod fittings;
mod stock;

use crate::kit::{Colour, Shape, Vec3, even_steps, panel, plank, random_vec3, slab};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, DAMP_STONE, DARK_WOOD, INK, PALE_WOOD, PLASTER, STONE};

/// The inner faces of its walls.
const SIDE: f32 = 3.0;
const BACK: f32 = 2.0;
const FRONT: f32 = -9.0;
const PARTITION: f32 = -2.0;
const THICK: f32 = 0.3;
const LOFT: f32 = 2.6;
const EAVES: f32 = 4.9;
const RIDGE: f32 = 6.6;
const WAINSCOT: f32 = 0.95;
const SMOKED_WOOD: Colour = Colour(0x4a2e1e);

/// The storehouse level. The `-colonly` part collides but is not drawn, and the `-nocol` part is
/// drawn but does not collide.
pub fn model() -> Model {
    Model::new("storehouse")
        .with(
            Material::MATT,
            walls().coloured(PLASTER)
                + slab([-3.5, -0.3, FRONT - 1.2], [3.5, -0.004, BACK + 0.5]).coloured(DAMP_STONE),
        )
        .with(
            Material::PAINTED_WOOD,
            frame().coloured(SMOKED_WOOD) + loft() + roof() + stock::shelves(),
        )
        .part("stock-colonly", Vec3::ZERO)
        .with(Material::MATT, stock::bounds())
        .part("trim-nocol", Vec3::ZERO)
        .with(
            Material::PAINTED_WOOD,
            floors() + wainscot() + rafters() + lattices().coloured(SMOKED_WOOD),
        )
        .with(Material::MATT, stock::goods() + outside())
}

/// A wall along X from `start` to `end`, with rectangular openings.
///
/// Each opening is `[left, right, bottom, top]`, and they must be listed from left to right.
fn wall_with_openings(
    [start, end]: [f32; 2],
    height: f32,
    thickness: f32,
    openings: &[[f32; 4]],
) -> Shape {
    let piece = |[left, right]: [f32; 2], [bottom, top]: [f32; 2]| {
        slab([left, bottom, 0.0], [right, top, thickness])
    };
    let mut wall = Shape::default();
    let mut built_to = start;
    for &[left, right, bottom, top] in openings {
        wall = wall + piece([built_to, left], [0.0, height]) + piece([left, right], [top, height]);
        if bottom > 0.0 {
            wall = wall + piece([left, right], [0.0, bottom]);
        }
        built_to = right;
    }
    wall + piece([built_to, end], [0.0, height])
}

/// Along Z, in both side walls: the two ends, the sill and the head.
const WINDOWS: [[f32; 4]; 3] =
    [[-7.7, -6.7, 2.9, 4.0], [-4.9, -3.9, 2.9, 4.0], [-0.5, 0.5, 3.4, 4.3]];

/// The storehouse's four outer walls, and the partition between its two rooms.
fn walls() -> Shape {
    let across = [-SIDE, SIDE];
    let gable = plank(&[(-SIDE - THICK, EAVES), (SIDE + THICK, EAVES), (0.0, RIDGE)], THICK).at(
        0.0,
        0.0,
        THICK / 2.0,
    );
    let side = wall_with_openings([FRONT - THICK, BACK + THICK], EAVES, THICK, &WINDOWS)
        .yawed(-90.0)
        .at(-SIDE, 0.0, 0.0);
    let front = wall_with_openings(across, EAVES, THICK, &[[-0.8, 0.8, 0.0, 2.4]]) + gable.clone();
    let back = wall_with_openings(across, EAVES, THICK, &[]) + gable;
    let partition = wall_with_openings(across, LOFT - 0.1, 0.12, &[[-0.5, 0.5, 0.0, 2.1]]);
    side.plus_mirror_x()
        + front.at(0.0, 0.0, FRONT - THICK)
        + back.at(0.0, 0.0, BACK)
        + partition.at(0.0, 0.0, PARTITION - 0.06)
}

/// The z of each of the timber frames that span the storehouse.
fn bays() -> impl Iterator<Item = f32> + Clone {
    [FRONT + 0.1, -5.8, PARTITION, BACK - 0.1].into_iter()
}

/// The storehouse's timbers: four cross frames, the wall rails, the ridge beam and two door frames.
fn frame() -> Shape {
    let cross_frame = |z: f32| {
        slab([SIDE - 0.16, 0.0, z - 0.1], [SIDE, EAVES, z + 0.1]).plus_mirror_x()
            + slab([-SIDE, EAVES - 0.34, z - 0.13], [SIDE, EAVES, z + 0.13])
            + slab([-0.08, EAVES, z - 0.08], [0.08, RIDGE - 0.3, z + 0.08])
    };
    let doorway = |half: f32, head: f32, z: [f32; 2]| {
        slab([half, 0.0, z[0]], [half + 0.12, head, z[1]]).plus_mirror_x()
            + slab([-half - 0.2, head, z[0]], [half + 0.2, head + 0.16, z[1]])
    };
    let rails = [LOFT - 0.1, EAVES - 0.5]
        .map(|y| slab([SIDE - 0.06, y, FRONT], [SIDE, y + 0.14, BACK]).plus_mirror_x());
    bays().map(cross_frame).chain(rails).sum::<Shape>()
        + slab([-0.12, RIDGE - 0.5, FRONT], [0.12, RIDGE - 0.22, BACK])
        + doorway(0.49, 2.09, [PARTITION - 0.09, PARTITION + 0.09])
        + doorway(0.79, 2.39, [FRONT - THICK + 0.01, FRONT + 0.05])
}

/// The loft's floor, joists and railing. The railing is open at +X, where the hoist comes up.
fn loft() -> Shape {
    let joists = even_steps(PARTITION + 0.6, BACK - 0.5, 4)
        .map(|z| slab([-SIDE, LOFT - 0.24, z - 0.05], [SIDE, LOFT - 0.1, z + 0.05]));
    let post = |x: f32| {
        slab([x - 0.03, LOFT, PARTITION - 0.03], [x + 0.03, LOFT + 0.95, PARTITION + 0.03])
    };
    let rail = |y: f32| {
        slab([-SIDE, LOFT + y, PARTITION - 0.04], [1.5, LOFT + y + 0.07, PARTITION + 0.04])
    };
    slab([-SIDE, LOFT - 0.1, PARTITION - 0.1], [SIDE, LOFT - 0.004, BACK]).coloured(DARK_WOOD)
        + joists
            .chain(even_steps(-2.7, 1.47, 12).map(post))
            .chain([0.15, 0.93].map(rail))
            .sum::<Shape>()
            .coloured(SMOKED_WOOD)
}

/// The height of the roof's underside, at `x` metres from the ridge.
fn roof_at(x: f32) -> f32 {
    RIDGE - (RIDGE - EAVES) * x / (SIDE + THICK)
}

/// A slab that follows the roof's +X slope from x = `from` to `to`, and is `length` metres along Z.
/// It extends `below` metres under the roof's underside, and `above` metres over it.
fn roof_slab([from, to]: [f32; 2], below: f32, above: f32, length: f32) -> Shape {
    plank(
        &[
            (from, roof_at(from) - below),
            (to, roof_at(to) - below),
            (to, roof_at(to) + above),
            (from, roof_at(from) + above),
        ],
        length,
    )
}

/// The storehouse's roof: boards, ribbed tiles and a ridge.
fn roof() -> Shape {
    let (length, middle) = (BACK - FRONT + 1.8, FRONT.midpoint(BACK));
    let tiles = even_steps(-length / 2.0 + 0.1, length / 2.0 - 0.1, 36)
        .map(|z| roof_slab([0.0, 4.05], -0.2, 0.28, 0.12).at(0.0, 0.0, z));
    let half = roof_slab([0.0, 4.0], 0.0, 0.06, length).coloured(DARK_WOOD)
        + (roof_slab([0.0, 4.0], -0.06, 0.2, length) + tiles.sum::<Shape>()).coloured(CHARCOAL);
    (half.plus_mirror_x()
        + slab([-0.2, RIDGE + 0.1, -length / 2.0], [0.2, RIDGE + 0.55, length / 2.0]).coloured(INK))
    .at(0.0, 0.0, middle)
}

/// The rafters under both slopes of the storehouse's roof.
fn rafters() -> Shape {
    let each = even_steps(FRONT + 0.4, BACK - 0.4, 17)
        .map(|z| roof_slab([0.1, SIDE], 0.1, 0.0, 0.07).at(0.0, 0.0, z));
    each.sum::<Shape>().plus_mirror_x().coloured(SMOKED_WOOD)
}

/// Colours a wooden board with a shade between `light` and `dark`, which `seed` chooses.
fn board(seed: usize, shape: Shape, light: Colour, dark: Colour) -> Shape {
    shape.coloured(light).blended_to(dark, |_| 0.45 + 0.3 * random_vec3(seed).x)
}

/// The floorboards of the office, the store and the loft.
fn floors() -> Shape {
    // Boards run along Z from `from` to `to`. Each strip is two boards with a random joint.
    let boards = |[from, to]: [f32; 2], y: f32, seed: usize| {
        let strip = move |(index, x): (usize, f32)| {
            let joint = from + (to - from) * (0.5 + 0.3 * random_vec3(seed + index).y);
            [[from, joint], [joint, to]].into_iter().enumerate().map(move |(part, [a, b])| {
                let face = panel(0.24, b - a - 0.01).pitched(-90.0).at(x, y, a.midpoint(b));
                board(seed + index * 2 + part, face, PALE_WOOD, DARK_WOOD)
            })
        };
        even_steps(-SIDE + 0.125, SIDE - 0.125, 23).enumerate().flat_map(strip).sum::<Shape>()
    };
    boards([PARTITION, BACK], 0.0, 0)
        + boards([FRONT, PARTITION], 0.0, 100)
        + boards([PARTITION - 0.1, BACK], LOFT, 200)
}

/// The wooden panelling along the foot of every inside wall.
fn wainscot() -> Shape {
    // A length of panelling along X that faces +Z: boards, a dark backing and a top rail.
    let run = |[from, to]: [f32; 2], seed: usize| {
        let count = ((to - from) / 0.25) as usize;
        let width = (to - from) / count as f32;
        let each = |index: usize| {
            let face = panel(width - 0.008, WAINSCOT).at(
                from + width * (index as f32 + 0.5),
                WAINSCOT / 2.0,
                0.014,
            );
            board(seed + index, face, DARK_WOOD, SMOKED_WOOD)
        };
        (0..count).map(each).sum::<Shape>()
            + (panel(to - from, WAINSCOT)
                .at(from.midpoint(to), WAINSCOT / 2.0, 0.006)
                .coloured(INK))
            + slab([from, WAINSCOT, 0.0], [to, WAINSCOT + 0.06, 0.04]).coloured(SMOKED_WOOD)
    };
    let beside = |door: f32| run([door, SIDE], 40).plus_mirror_x();
    run([-BACK, -FRONT], 0).yawed(90.0).at(-SIDE, 0.0, 0.0).plus_mirror_x()
        + run([-SIDE, SIDE], 60).yawed(180.0).at(0.0, 0.0, BACK)
        + beside(0.9).at(0.0, 0.0, FRONT)
        + beside(0.6).at(0.0, 0.0, 0.06).repeated_around_y(2).at(0.0, 0.0, PARTITION)
}

/// The bars, sills and lintels of the windows in both side walls.
fn lattices() -> Shape {
    let window = |[from, to, sill, head]: [f32; 4]| {
        let bars = even_steps(from + 0.125, to - 0.125, 4)
            .map(|z| slab([SIDE + 0.1, sill, z - 0.02], [SIDE + 0.14, head, z + 0.02]));
        let sills = [sill - 0.06, head - 0.01].map(|y| {
            slab([SIDE - 0.04, y, from - 0.08], [SIDE + THICK + 0.06, y + 0.07, to + 0.08])
        });
        bars.chain(sills).sum::<Shape>()
    };
    WINDOWS.map(window).into_iter().sum::<Shape>().plus_mirror_x()
}

/// The storehouse's outside trim: three rows of dark tiles along the foot of the walls, and a
/// doorstep.
fn outside() -> Shape {
    const TILE: f32 = 0.42;
    let skirt = |[from, to]: [f32; 2]| {
        let columns = ((to - from) / TILE) as usize;
        let tiles = (0..columns * 3).map(|index| {
            let column = (index / 3) as f32;
            let row = (index % 3) as f32;
            let x = from + TILE * (column + 0.5);
            let y = TILE * (row + 0.5);
            panel(TILE - 0.05, TILE - 0.05).coloured(CHARCOAL).at(x, y, 0.008)
        });
        tiles.sum::<Shape>()
    };
    skirt([FRONT - 0.2, BACK + 0.3]).yawed(-90.0).at(-SIDE - THICK, 0.0, 0.0).plus_mirror_x()
        + skirt([1.15, SIDE + THICK]).plus_mirror_x().yawed(180.0).at(0.0, 0.0, FRONT - THICK)
        + slab([-1.1, -0.2, FRONT - 1.0], [1.1, 0.0, FRONT]).coloured(STONE)
}
