//! The chief's armour: rows of black lames, edged with gold and laced with red.

use crate::emblem::tomoe;
use crate::kit::{Colour, Shape, Vec3, around, ball, cos, lathe, sheet, sin, steps, tube, vec3};
use crate::oni::body::on_spine;
use crate::oni::gear::hung_from_waist;
use crate::oni::skeleton::{HIPS, LEFT_ARM, LEFT_LEG, Limb, RIGHT_ARM, RIGHT_LEG, side};
use crate::palette::{GOLD, INK, IVORY, STRAW, VERMILION};

const LAME: Colour = Colour(0x2c2a48);

pub fn plates() -> Shape {
    let tassets = [48.0, 112.0, 180.0, 248.0, 312.0].map(|bearing| {
        lames(&[(0.338, 0.35), (0.317, 0.415), (0.293, 0.48), (0.262, 0.545)], 28.0, 2)
            .yawed(bearing)
    });
    let cuirass =
        lames(&[(0.255, 0.57), (0.268, 0.65), (0.262, 0.73), (0.252, 0.81), (0.2, 0.9)], 180.0, 9)
            .scaled(1.0, 1.0, 0.95)
            .warped(|point| point + Vec3::Z * (0.035 - 0.13 * (point.y - 0.6)));
    on_spine(cuirass)
        + hung_from_waist(
            tassets.into_iter().sum::<Shape>().scaled(1.0, 1.0, 0.93).at(0.0, 0.0, 0.025),
        )
        + pauldron(LEFT_ARM)
        + pauldron(RIGHT_ARM)
        + greave(LEFT_LEG)
        + greave(RIGHT_LEG)
}

/// Overlapping strips between the `(radius, height)` of `rows`, curved about the Y axis to
/// `half_angle` each side of +Z.
fn lames(rows: &[(f32, f32)], half_angle: f32, laces: usize) -> Shape {
    const OVERLAP: f32 = 0.012;
    let point = |(radius, y): (f32, f32), bearing: f32| (around(bearing) * radius).with_y(y);
    let arc = |row: (f32, f32)| {
        steps(-half_angle, half_angle, 2 * laces).map(move |bearing| point(row, bearing))
    };
    let strips = rows.windows(2).map(|pair| {
        let (low, high) = ((pair[0].0 + OVERLAP, pair[0].1), pair[1]);
        let up = |share: f32, lift: f32| {
            (low.0 + (high.0 - low.0) * share + lift, low.1 + (high.1 - low.1) * share)
        };
        let lacing = (0..laces).map(|lace| {
            let middle = half_angle * ((2 * lace + 1) as f32 / laces as f32 - 1.0);
            let half = (0.013 / low.0).to_degrees();
            sheet(
                [up(0.3, 0.004), up(1.0, 0.004)]
                    .map(|row| [point(row, middle - half), point(row, middle + half)]),
            )
        });
        sheet([arc(low), arc(up(0.2, 0.0))]).coloured(GOLD)
            + sheet([arc(up(0.2, 0.0)), arc(high)]).coloured(LAME)
            + lacing.sum::<Shape>().coloured(VERMILION)
    });
    // A closed ring of them has no inside to be seen.
    let lining =
        if half_angle < 180.0 { sheet(rows.iter().map(|&row| arc(row))) } else { Shape::default() };
    strips.sum::<Shape>() + lining.inside_out().coloured(INK)
}

fn pauldron(arm: Limb) -> Shape {
    let plate = lames(&[(0.17, -0.15), (0.16, -0.085), (0.148, -0.02), (0.13, 0.045)], 62.0, 3);
    let cap = sheet([(0.14, 0.04), (0.11, 0.085), (0.0, 0.11)].map(|(radius, y)| {
        steps(-75.0, 75.0, 6).map(move |bearing| (around(bearing) * radius).with_y(y))
    }));
    let spike = lathe(6, &[(0.028, 0.0), (0.0, 0.09)]).pitched(62.0).at(0.0, 0.062, 0.11);
    (plate + (cap.two_sided() + spike).coloured(GOLD))
        .yawed(90.0)
        .rolled(30.0)
        .scaled(side(arm), 1.0, 1.0)
        .moved(arm[0].origin - Vec3::Y * 0.02)
        .bound_to(arm[0])
}

fn greave(leg: Limb) -> Shape {
    let plate = lames(&[(0.078, 0.11), (0.094, 0.175), (0.1, 0.25)], 85.0, 3);
    let knee = ball(8, 0.052).scaled(1.1, 1.0, 0.6).coloured(GOLD).at(0.0, 0.27, 0.095);
    (plate + knee).at(0.155 * side(leg), 0.0, 0.012).bound_to(leg[1])
}

pub fn crest() -> Shape {
    let plate =
        lathe(16, &[(0.1, -0.03), (0.1, 0.012), (0.084, 0.016)]).creased(40.0).coloured(GOLD)
            + lathe(16, &[(0.084, 0.016), (0.0, 0.016)]).coloured(INK);
    on_spine(
        (plate.pitched(90.0) + tomoe(0.074).coloured(GOLD).at(0.0, 0.0, 0.019))
            .pitched(-9.0)
            .at(0.0, 0.715, 0.288),
    )
}

/// A grand champion's belt of two twisted strands.
pub fn rope() -> Shape {
    const TWISTS: f32 = 7.0;
    let strand = |start: f32| {
        let path = steps(0.0, 360.0, 35).map(|bearing| {
            let twist = start + bearing * TWISTS;
            let ring = around(bearing) * (0.272 + 0.016 * cos(twist)) * vec3(1.0, 0.0, 0.95);
            ring.with_y(0.016 * sin(twist)).extend(0.025)
        });
        tube(4, &Vec::from_iter(path))
    };
    let tassel =
        lathe(7, &[(0.0, -0.17), (0.036, -0.17), (0.018, -0.07), (0.028, -0.05), (0.01, -0.01)])
            .creased(70.0)
            .coloured(VERMILION)
            .pitched(-14.0)
            .rolled(9.0)
            .at(0.03, 0.0, 0.285);
    (strand(0.0).coloured(IVORY) + strand(180.0).coloured(STRAW) + tassel.paired())
        .at(0.0, 0.555, 0.03)
        .bound_to(&HIPS)
}
