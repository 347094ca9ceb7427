//! A broad festival bridge along Z, as a level, with a quay at each end. The origin is on the middle of its deck.

pub mod boat;
pub mod town;

use crate::kit::{Colour, Shape, Vec3, block, lathe, plank, rod, scatter, slab, steps, vec3};
use crate::model::{Material, Model};
use crate::palette::{CHARCOAL, DAMP_STONE, DARK_WOOD, GOLD, INK, PALE_WOOD, STONE, VERMILION};

const HALF_WIDTH: f32 = 5.6;
/// Where the deck begins to slope, and where it meets the quay.
const CROWN: f32 = 7.0;
const END: f32 = 12.0;
const QUAY: f32 = -0.8;
const RIVERBED: f32 = -2.5;
const EARTH: Colour = Colour(0x77685a);

pub fn model() -> Model {
    let outline = [(-END, QUAY - 0.004), (END, QUAY - 0.004), (CROWN, -0.004), (-CROWN, -0.004)];
    let deck = plank(&outline, 2.0 * HALF_WIDTH).yawed(90.0).coloured(INK);
    let quay = slab([-9.0, RIVERBED, END], [9.0, QUAY, 24.0]).coloured(EARTH);
    let banks = (slab([9.0, RIVERBED, END], [50.0, QUAY, 32.0]).paired()
        + slab([-9.0, RIVERBED, 24.0], [9.0, QUAY, 32.0]))
    .coloured(EARTH);
    let piers = steps(-8.0, 8.0, 4)
        .map(|z| rod(8, vec3(HALF_WIDTH, RIVERBED, z), vec3(HALF_WIDTH, -0.3, z), 0.25));
    Model::new("bridge")
        .with(Material::MATT, deck + quay.ringed(2))
        .part("timber-nocol", Vec3::ZERO)
        .with(Material::PAINTED_WOOD, boards())
        .with(Material::LACQUER, (railing() + piers.sum::<Shape>().coloured(VERMILION)).paired())
        .with(Material::MATT, (banks + embankment()).ringed(2))
}

fn height(z: f32) -> f32 {
    QUAY * ((z.abs() - CROWN) / (END - CROWN)).clamp(0.0, 1.0)
}

fn on_the_deck(x: f32, lift: f32, z: f32) -> Vec3 {
    vec3(x, height(z) + lift, z)
}

fn boards() -> Shape {
    const COUNT: usize = 72;
    let pitch = 2.0 * END / COUNT as f32;
    let course = |index: usize| {
        let (near, joint) = (END - pitch * index as f32, 1.9 + 1.2 * scatter(index).x);
        let joints = [-HALF_WIDTH, -joint, 4.0 - joint * 0.8, HALF_WIDTH];
        (0..3).map(move |part| {
            let corner = |x: f32, z: f32| on_the_deck(x, 0.003, z);
            let (x, z) = (
                [joints[part] + 0.008, joints[part + 1] - 0.008],
                [near - 0.008, near - pitch + 0.008],
            );
            let [a, b, c, d] =
                [corner(x[0], z[0]), corner(x[1], z[0]), corner(x[1], z[1]), corner(x[0], z[1])];
            Shape::from_corners([[a, b, c], [a, c, d]])
                .coloured(PALE_WOOD)
                .blushed(DARK_WOOD, |_| 0.55 + 0.25 * scatter(index * 3 + part).y)
        })
    };
    (0..COUNT).flat_map(course).sum()
}

/// That on the +X side, with bronze finials on its posts.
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
    let struts =
        steps(-END, END, 20).map(|z| block(0.07, 0.8, 0.07).moved(on_the_deck(HALF_WIDTH, 0.0, z)));
    rails.chain(struts).sum::<Shape>().coloured(VERMILION)
        + places.map(|z| post.clone().moved(on_the_deck(HALF_WIDTH, 0.0, z))).into_iter().sum()
}

/// The stone face of the +Z bank, and the parapet on it.
fn embankment() -> Shape {
    let stone = |(index, x): (usize, f32)| {
        let course = |y: [f32; 2], shift: f32| {
            let stone = slab([x + shift, y[0], END - 0.2], [x + shift + 1.44, y[1], END + 0.2]);
            stone
                .coloured(STONE)
                .blushed(DAMP_STONE, |_| 0.6 + 0.35 * scatter(index + (shift * 90.0) as usize).x)
        };
        course([QUAY - 0.02, QUAY + 0.5], 0.0)
            + course([QUAY - 0.9, QUAY - 0.06], 0.5).blushed(CHARCOAL, |_| 0.4)
    };
    steps(HALF_WIDTH + 0.1, 47.7, 28).enumerate().map(stone).sum::<Shape>().paired()
}
