//! A broad festival bridge along Z, as a level, with a quay at each end. The origin is on the middle of its deck.

pub mod boat;
pub mod town;

use crate::kit::{
    Colour, Shape, Vec3, block, even_steps, lathe, plank, random_vec3, rod, slab, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, DAMP_STONE, DARK_WOOD, GOLD, INK, PALE_WOOD, STONE, VERMILION};

const HALF_WIDTH: f32 = 5.6;
/// Where the deck begins to slope, and where it meets the quay.
const CROWN: f32 = 7.0;
const END: f32 = 12.0;
const QUAY: f32 = -0.8;
const RIVERBED: f32 = -2.5;
const EARTH: Colour = Colour(0x77685a);

/// The bridge level. The deck and the quays collide, and the `-nocol` part is only drawn.
pub fn model() -> Model {
    let outline = [(-END, QUAY - 0.004), (END, QUAY - 0.004), (CROWN, -0.004), (-CROWN, -0.004)];
    let deck = plank(&outline, 2.0 * HALF_WIDTH).yawed(90.0).coloured(INK);
    let quay = slab([-9.0, RIVERBED, END], [9.0, QUAY, 24.0]).coloured(EARTH);
    let banks = (slab([9.0, RIVERBED, END], [50.0, QUAY, 32.0]).plus_mirror_x()
        + slab([-9.0, RIVERBED, 24.0], [9.0, QUAY, 32.0]))
    .coloured(EARTH);
    let piers = even_steps(-8.0, 8.0, 4)
        .map(|z| rod(8, vec3(HALF_WIDTH, RIVERBED, z), vec3(HALF_WIDTH, -0.3, z), 0.25));
    Model::new("bridge")
        .with(Material::MATT, deck + quay.repeated_around_y(2))
        .part("timber-nocol", Vec3::ZERO)
        .with(Material::PAINTED_WOOD, boards())
        .with(
            Material::LACQUER,
            (railing() + piers.sum::<Shape>().coloured(VERMILION)).plus_mirror_x(),
        )
        .with(Material::MATT, (banks + embankment()).repeated_around_y(2))
}

/// The height of the deck at `z`. It is level in the middle, and slopes down to each quay.
fn height(z: f32) -> f32 {
    QUAY * ((z.abs() - CROWN) / (END - CROWN)).clamp(0.0, 1.0)
}

/// The point `lift` metres above the deck at `(x, z)`.
fn on_the_deck(x: f32, lift: f32, z: f32) -> Vec3 {
    vec3(x, height(z) + lift, z)
}

/// The deck's boards. Each row across the bridge has three, with random lengths and shades.
fn boards() -> Shape {
    const ROWS: usize = 72;
    const HALF_GAP: f32 = 0.008;
    let row_depth = 2.0 * END / ROWS as f32;
    let corner = |x: f32, z: f32| on_the_deck(x, 0.003, z);

    let mut boards = Shape::default();
    for row in 0..ROWS {
        let row_start = END - row_depth * row as f32;
        let near = row_start - HALF_GAP;
        let far = row_start - row_depth + HALF_GAP;
        let joint = 1.9 + 1.2 * random_vec3(row).x;
        let board_ends = [-HALF_WIDTH, -joint, 4.0 - joint * 0.8, HALF_WIDTH];
        for column in 0..3 {
            let left = board_ends[column] + HALF_GAP;
            let right = board_ends[column + 1] - HALF_GAP;
            let [a, b, c, d] =
                [corner(left, near), corner(right, near), corner(right, far), corner(left, far)];
            let darkness = 0.55 + 0.25 * random_vec3(row * 3 + column).y;
            let board = Shape::from_corners([[a, b, c], [a, c, d]]);
            boards = boards + board.coloured(PALE_WOOD).blended_to(DARK_WOOD, |_| darkness);
        }
    }
    boards
}

/// The railing on the +X side of the bridge: three rails, thin struts, and posts with bronze
/// finials.
fn railing() -> Shape {
    let places = [-END, -CROWN, -CROWN / 3.0, CROWN / 3.0, CROWN, END];
    let finial = lathe(
        8,
        &[(0.14, 1.0), (0.14, 1.12), (0.07, 1.16), (0.13, 1.26), (0.1, 1.35), (0.0, 1.48)],
    )
    .coloured(GOLD);
    let post = rod(8, Vec3::NEG_Y * 0.4, Vec3::Y, 0.13).coloured(VERMILION) + finial;
    let rails = places.windows(2).flat_map(|span| {
        let rail = move |lift, radius| {
            rod(
                6,
                on_the_deck(HALF_WIDTH, lift, span[0]),
                on_the_deck(HALF_WIDTH, lift, span[1]),
                radius,
            )
        };
        [rail(0.82, 0.06), rail(0.45, 0.04), rail(0.04, 0.1)]
    });
    let struts = even_steps(-END, END, 20)
        .map(|z| block(0.07, 0.8, 0.07).moved(on_the_deck(HALF_WIDTH, 0.0, z)));
    rails.chain(struts).sum::<Shape>().coloured(VERMILION)
        + places.map(|z| post.clone().moved(on_the_deck(HALF_WIDTH, 0.0, z))).into_iter().sum()
}

/// The stone wall of the +Z river bank: a parapet, and a darker, staggered row of stones below it.
fn embankment() -> Shape {
    let stone = |(index, x): (usize, f32)| {
        let course = |[bottom, top]: [f32; 2], shift: f32| {
            // The shift is part of the seed, so that the two rows get different shades.
            let stone = slab([x + shift, bottom, END - 0.2], [x + shift + 1.44, top, END + 0.2]);
            stone.coloured(STONE).blended_to(DAMP_STONE, |_| {
                0.6 + 0.35 * random_vec3(index + (shift * 90.0) as usize).x
            })
        };
        course([QUAY - 0.02, QUAY + 0.5], 0.0)
            + course([QUAY - 0.9, QUAY - 0.06], 0.5).blended_to(CHARCOAL, |_| 0.4)
    };
    even_steps(HALF_WIDTH + 0.1, 47.7, 28).enumerate().map(stone).sum::<Shape>().plus_mirror_x()
}
