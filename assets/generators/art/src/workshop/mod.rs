//! The dressing of the `workshop` scene, which makes its bare wall and floor a toymaker's shop.
//!
//! Nothing here is solid, so it all keeps to the walls, the floor and the roof. The origin is the
//! scene's.

mod tools;
mod toys;

use crate::emblem::{setsubun, tomoe};
use crate::kit::{Colour, Shape, even_steps, panel, rod, slab, vec3};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, CRIMSON, DARK_WOOD, INDIGO, INK, IVORY, PALE_WOOD, STRAW};
use crate::scenery::paper_lantern::{CREAM, HOOK_Y, PAPER, RED, fittings, paper};

/// The z of the back wall's face, and of the posts at the front.
const BACK: f32 = -2.4;
const FRONT: f32 = 1.8;
/// The x of each side wall, and the z at which it ends.
const SIDE: f32 = 3.0;
const SIDE_END: f32 = -0.4;
const BEAM: f32 = 2.45;
const SMOKED_WOOD: Colour = Colour(0x3a2a22);
const SHELVES: [f32; 3] = [0.85, 1.3, 1.75];

pub fn model() -> Model {
    let woodwork = frame() + transom() + sign_frames() + shelves() + side_lattices();
    let mut model = Model::new("workshop")
        .with(Material::PAINTED_WOOD, woodwork + tools::rack().at(-0.25, 1.12, BACK + 0.03))
        .with(Material::LACQUER, stock())
        .with(Material::MATT, rug() + door_curtain() + scroll() + roof_tiles())
        .with(Material::LIT_PAPER, side_paper() + transom_paper());
    for (index, x) in [-2.3, -1.6, 1.15, 2.3].into_iter().enumerate() {
        let hung = |shape: Shape| {
            shape.at(0.0, -HOOK_Y, 0.0).scaled_uniformly(0.8).at(x, BEAM + 0.1, -1.6)
        };
        model = model
            .with(PAPER, hung(paper([RED, CREAM][index % 2])))
            .with(Material::PAINTED_WOOD, hung(fittings()));
    }
    model
}

/// The posts along each side, and the open beams that they carry.
fn frame() -> Shape {
    let post = |z: f32| slab([SIDE - 0.07, 0.0, z - 0.07], [SIDE + 0.07, BEAM, z + 0.07]);
    let plate = slab([SIDE - 0.08, BEAM - 0.04, BACK], [SIDE + 0.08, BEAM + 0.12, FRONT + 0.35]);
    let beams = even_steps(-1.6, FRONT, 4)
        .map(|z| slab([-SIDE - 0.35, BEAM + 0.1, z - 0.05], [SIDE + 0.35, BEAM + 0.24, z + 0.05]));
    ((post(SIDE_END) + post(FRONT) + plate).plus_mirror_x() + beams.sum::<Shape>())
        .coloured(DARK_WOOD)
}

/// A grid of thin bars that faces +Z, between two opposite corners, with about `pitch` metres
/// between bars.
fn lattice([left, bottom]: [f32; 2], [right, top]: [f32; 2], pitch: f32) -> Shape {
    const HALF_BAR: f32 = 0.008;
    let places = |from: f32, to: f32| even_steps(from, to, ((to - from) / pitch) as usize);
    let uprights =
        places(left, right).map(|x| slab([x - HALF_BAR, bottom, 0.0], [x + HALF_BAR, top, 0.02]));
    let rails =
        places(bottom, top).map(|y| slab([left, y - HALF_BAR, 0.0], [right, y + HALF_BAR, 0.018]));
    uprights.chain(rails).sum::<Shape>().coloured(SMOKED_WOOD)
}

/// The band of lattice along the top of the back wall.
fn transom() -> Shape {
    lattice([-SIDE, 2.05], [1.15, 2.26], 0.1).at(0.0, 0.0, BACK + 0.004)
        + slab([-SIDE, 2.0, BACK], [1.15, 2.05, BACK + 0.03]).coloured(SMOKED_WOOD)
}

fn transom_paper() -> Shape {
    panel(SIDE + 1.15, 0.21).at((1.15 - SIDE) / 2.0, 2.155, BACK + 0.003)
}

/// Turns a piece of wall that faces +Z, with its x running from [`BACK`] to [`SIDE_END`], into both
/// side walls.
fn on_both_sides(piece: Shape) -> Shape {
    piece.yawed(-90.0).at(SIDE - 0.03, 0.0, 0.0).plus_mirror_x()
}

/// The side walls, which are paper screens above a wooden panel.
fn side_lattices() -> Shape {
    let panelling = slab([BACK, 0.0, -0.05], [SIDE_END, 0.7, 0.03]).coloured(DARK_WOOD);
    let lintel = slab([BACK, 2.26, -0.05], [SIDE_END, BEAM, 0.03]).coloured(SMOKED_WOOD);
    on_both_sides(lattice([BACK, 0.7], [SIDE_END, 2.26], 0.22) + panelling + lintel)
}

fn side_paper() -> Shape {
    on_both_sides(panel(SIDE_END - BACK, 1.56).two_sided().at(BACK.midpoint(SIDE_END), 1.48, 0.0))
}

/// A wooden frame behind each of the scene's two notices.
fn sign_frames() -> Shape {
    let frame = |x: f32, bottom: f32, [width, height]: [f32; 2]| {
        let half = width / 2.0 + 0.03;
        slab([x - half, bottom - 0.03, BACK], [x + half, bottom + height + 0.03, BACK + 0.004])
    };
    (frame(-0.9, 1.25, [1.15, 0.7]) + frame(0.42, 1.3, [0.85, 0.4])).coloured(CRIMSON)
}

/// The shelves in the back wall's left bay.
fn shelves() -> Shape {
    let shelf = |y: f32| {
        let bracket =
            |x: f32| rod(4, vec3(x, y - 0.18, BACK), vec3(x, y - 0.02, BACK + 0.16), 0.014);
        slab([-2.94, y - 0.03, BACK], [-1.66, y, BACK + 0.22]).coloured(PALE_WOOD)
            + (bracket(-2.8) + bracket(-1.8)).coloured(SMOKED_WOOD)
    };
    SHELVES.map(shelf).into_iter().sum()
}

/// A row of finished toys on each shelf.
fn stock() -> Shape {
    let makers: [fn(usize) -> Shape; 3] = [toys::daruma, toys::kokeshi, toys::top];
    let rows = SHELVES.into_iter().zip(makers).flat_map(|(y, make)| {
        let places = even_steps(-2.78, -1.82, 4).enumerate();
        places.map(move |(index, x)| make(index).at(x, y, BACK + 0.11))
    });
    rows.sum()
}

/// A woven mat under the bench, with a cloth border.
fn rug() -> Shape {
    let layer =
        |width: f32, depth: f32, y: f32| panel(width, depth).pitched(-90.0).at(0.0, y, -0.55);
    layer(2.6, 2.1, 0.002).coloured(INDIGO) + layer(2.44, 1.94, 0.004).coloured(STRAW)
}

/// A short split curtain above the door, with the shrine's crest on each flap.
fn door_curtain() -> Shape {
    let flap =
        |x: f32| {
            (panel(0.28, 0.24).coloured(INDIGO) + tomoe(0.075).coloured(IVORY).at(0.0, 0.0, 0.002))
                .at(x, 2.14, BACK + 0.045)
        };
    [1.355, 1.65, 1.945].map(flap).into_iter().sum()
}

/// A hanging scroll in the back wall's right bay.
fn scroll() -> Shape {
    let roller = |y: f32| rod(6, vec3(-0.25, y, 0.012), vec3(0.25, y, 0.012), 0.014).coloured(INK);
    (panel(0.44, 1.1).coloured(CRIMSON)
        + panel(0.34, 0.82).coloured(IVORY).at(0.0, 0.0, 0.002)
        + setsubun(0.27).coloured(INK).at(0.0, 0.0, 0.004)
        + roller(0.55)
        + roller(-0.55))
    .at(2.575, 1.5, BACK + 0.004)
}

/// The ribs and the ridge of the back wall's tiled cap.
fn roof_tiles() -> Shape {
    let ridge = vec3(0.0, 2.6, BACK - 0.05);
    let rib = |x: f32| {
        let slopes = [-0.45, 0.45].map(|z| rod(5, ridge, ridge + vec3(0.0, -0.2, z), 0.03));
        slopes.into_iter().sum::<Shape>().at(x, 0.0, 0.0)
    };
    let cap = rod(6, ridge.with_x(-3.35), ridge.with_x(3.35), 0.06);
    (even_steps(-3.25, 3.25, 36).map(rib).sum::<Shape>() + cap).coloured(CHARCOAL)
}
