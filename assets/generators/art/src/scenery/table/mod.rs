//! A lacquered table, 3 m by 2 m, whose top at y = 0.9 is a dry garden flat enough to drive on.

mod garden;

use garden::{FRAME, HALF_DEPTH, HALF_WIDTH, TOP_Y};

use crate::emblem::tomoe;
use crate::kit::{Colour, Shape, block, disc, even_steps, lathe, loft, plank, vec3};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, VERMILION};

const LEG_INSET: f32 = 0.17;

pub fn model() -> Model {
    with_a_garden("table", garden::garden())
}

/// The garden table under snow. The paler a surface is, the more snow it shows.
pub fn snowy() -> Model {
    let snow = Colour(0xb8c8e4).linear();
    with_a_garden(
        "snowy_table",
        garden::garden().each_vertex(|vertex| {
            vertex.colour = vertex.colour.lerp(snow, 0.25 + 1.4 * vertex.colour.x.min(0.5))
        }),
    )
}

/// The garden table with everything tinted green, as moss.
pub fn mossy() -> Model {
    let moss = Colour(0x9cc078).linear();
    with_a_garden("mossy_table", garden::garden().each_vertex(|vertex| vertex.colour *= moss))
}

/// The lacquered table, with `garden` as its top.
fn with_a_garden(name: &'static str, garden: Shape) -> Model {
    let legs = leg()
        .at(HALF_WIDTH - LEG_INSET, 0.0, HALF_DEPTH - LEG_INSET)
        .plus_mirror_x()
        .repeated_around_y(2);
    let sides = side(HALF_WIDTH, HALF_DEPTH) + side(HALF_DEPTH, HALF_WIDTH).yawed(90.0);
    Model::new(name)
        .with(Material::LACQUER, legs + (sides + crest()).repeated_around_y(2))
        .with(Material::MATT, garden)
}

/// One side of the table, at z = `out` and facing +Z: its edge mouldings and the woodwork below
/// them.
fn side(half_length: f32, out: f32) -> Shape {
    // Extrudes an `(inset, y)` cross-section along the side, with mitred ends.
    let moulding = |section: &[(f32, f32)]| {
        let ends = [-1.0, 1.0].map(|end| {
            section.iter().map(move |&(inset, y)| vec3(end * (half_length - inset), y, out - inset))
        });
        loft(ends).with_crease_angle(20.0)
    };
    let frame = moulding(&[
        (0.0, TOP_Y - 0.05),
        (FRAME, TOP_Y - 0.05),
        (FRAME, TOP_Y),
        (0.006, TOP_Y),
        (0.0, TOP_Y - 0.006),
    ]);
    let bead = moulding(&[(0.012, 0.835), (0.06, 0.835), (0.06, 0.85), (0.012, 0.85)]);
    let underside = moulding(&[(0.05, 0.83), (HALF_DEPTH, 0.83), (HALF_DEPTH, 0.84), (0.05, 0.84)]);
    let span = half_length - LEG_INSET;
    let apron = block(2.0 * span, 0.16, 0.04).coloured(VERMILION).at(0.0, 0.675, 0.0);
    let brackets = [(0.4, 0.62), (0.26, 0.56), (0.15, 0.48)].map(|(reach, y)| {
        plank(
            &[(span - reach + 0.05, y), (span, y), (span, y + 0.085), (span - reach, y + 0.085)],
            0.03,
        )
    });
    let stretcher = block(2.0 * span, 0.05, 0.04).at(0.0, 0.2, 0.0);
    let studs = even_steps(0.3, span - 0.2, 1)
        .map(|x| lathe(4, &[(0.028, 0.0), (0.0, 0.012)]).pitched(90.0).at(x, 0.745, 0.02));
    let timber = apron
        + (brackets.into_iter().sum::<Shape>().plus_mirror_x() + stretcher).coloured(CRIMSON)
        + studs.sum::<Shape>().plus_mirror_x().coloured(GOLD);
    (frame + underside).coloured(INK) + bead.coloured(GOLD) + timber.at(0.0, 0.0, out - LEG_INSET)
}

/// The shrine's crest, on the front of the table.
fn crest() -> Shape {
    (disc(12, 0.062).coloured(INK) + tomoe(0.052).coloured(GOLD).at(0.0, 0.0, 0.002)).at(
        0.0,
        0.745,
        HALF_DEPTH - LEG_INSET + 0.022,
    )
}

/// One square leg of the table, with a black foot and a gold band.
fn leg() -> Shape {
    let square = |profile: &[(f32, f32)]| lathe(4, profile).with_crease_angle(30.0).yawed(45.0);
    square(&[(0.11, 0.0), (0.11, 0.05), (0.085, 0.12)]).coloured(INK)
        + square(&[(0.085, 0.12), (0.085, 0.145), (0.07, 0.15)]).coloured(GOLD)
        + square(&[(0.072, 0.14), (0.09, 0.835)]).coloured(VERMILION)
}
