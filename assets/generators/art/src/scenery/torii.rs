//! The shrine gate, 3.6 m high, in the myojin style with an upswept lintel.

use super::shimenawa::shimenawa;
use crate::kit::{
    Colour, Shape, block, even_steps, lathe, loft, panel, plank, rounded_box, smoothstep, vec3,
};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, STONE, VERMILION};

const PILLAR_X: f32 = 1.3;
const LINTEL_Y: f32 = 3.05;
const TIE_Y: f32 = 2.52;

/// A torii (a shrine gate): two pillars, a curved lintel, a tie beam, a tablet and a straw rope.
pub fn model() -> Model {
    let beam = lintel(1.95, &[(0.0, 0.12), (0.17, 0.13)], VERMILION);
    let cap = lintel(2.1, &[(0.17, 0.18), (0.27, 0.22), (0.35, 0.02)], INK);
    let tie = rounded_box(vec3(3.6, 0.21, 0.12), 0.015, 1).at(0.0, TIE_Y, 0.0).coloured(VERMILION);
    Model::new("torii")
        .with(
            Material::LACQUER,
            pillar().at(PILLAR_X, 0.0, 0.0).plus_mirror_x() + beam + cap + tie + tablet(),
        )
        .with(Material::MATT, shimenawa(PILLAR_X - 0.1, 0.08, 0.062, 4).at(0.0, TIE_Y - 0.08, 0.12))
}

/// One pillar of the gate, from its stone footing to its capital.
fn pillar() -> Shape {
    let footing = lathe(12, &[(0.26, 0.0), (0.25, 0.07), (0.18, 0.12)]).coloured(STONE);
    let sleeve = lathe(12, &[(0.185, 0.1), (0.183, 0.52)]).coloured(INK);
    let band = lathe(12, &[(0.183, 0.52), (0.186, 0.55), (0.16, 0.565)]).coloured(GOLD);
    let shaft = lathe(12, &[(0.167, 0.55), (0.158, 1.7), (0.145, LINTEL_Y)])
        .coloured(VERMILION)
        .blended_to(CRIMSON, |point| 0.6 * smoothstep(0.2, 1.4, (point.y - 1.7).abs()));
    let capital = lathe(12, &[(0.14, 0.0), (0.2, 0.01), (0.2, 0.1), (0.0, 0.13)])
        .with_crease_angle(40.0)
        .coloured(INK);
    let wedge = plank(&[(0.1, 0.0), (0.32, 0.0), (0.32, 0.085), (0.1, 0.04)], 0.09).coloured(INK);
    footing
        + sleeve
        + band
        + shaft
        + capital.at(0.0, LINTEL_Y - 0.05, 0.0)
        + wedge.plus_mirror_x().at(0.0, TIE_Y + 0.1, 0.0)
}

/// A beam across the top of the gate, which curves up at both ends. `section` lists the `(height,
/// half depth)` of its cross-section from the bottom up.
fn lintel(half_length: f32, section: &[(f32, f32)], colour: Colour) -> Shape {
    let back = section.iter().map(|&(height, depth)| (height, -depth));
    let outline = back.chain(section.iter().rev().copied());
    let rings = even_steps(-half_length, half_length, 10).map(|x| {
        let sweep = 0.0216 * (x * x * x).abs();
        outline
            .clone()
            .map(move |(height, z)| vec3(x * (0.96 + 0.16 * height), LINTEL_Y + height + sweep, z))
    });
    loft(rings).with_crease_angle(25.0).coloured(colour)
}

/// The framed tablet above the middle of the gate's tie beam, and the strut behind it.
fn tablet() -> Shape {
    let frame = rounded_box(vec3(0.34, 0.48, 0.04), 0.012, 1).coloured(GOLD);
    let field = panel(0.27, 0.41).coloured(INK).at(0.0, 0.0, 0.024);
    let lozenge = |y: f32| panel(0.075, 0.075).rolled(45.0).coloured(GOLD).at(0.0, y, 0.028);
    let plaque = (frame + field + even_steps(-0.12, 0.12, 2).map(lozenge).sum())
        .pitched(9.0)
        .at(0.0, 2.87, 0.13);
    block(0.18, LINTEL_Y - TIE_Y, 0.12).coloured(VERMILION).at(0.0, TIE_Y, 0.0) + plaque
}
