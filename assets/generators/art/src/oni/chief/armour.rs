//! The chief's armour: rows of black lames, edged with gold and laced with red.

use crate::emblem::tomoe;
use crate::kit::{
    Colour, Shape, Vec3, ball, cos, even_steps, from_bearing, lathe, sheet, sin, tube, vec3,
};
use crate::oni::body::on_spine;
use crate::oni::gear::hung_from_waist;
use crate::oni::skeleton::{
    HIPS, KNEE, LEFT_ARM, LEFT_LEG, Limb, RIGHT_ARM, RIGHT_LEG, SHOULDER, side,
};
use crate::palette::{GOLD, INK, IVORY, STRAW, VERMILION};

const LAME: Colour = Colour(0x2c2a48);

/// The chief's skinned armour: a breastplate, five skirt plates, shoulder guards and shin guards.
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

/// An armour plate of overlapping horizontal strips, which armourers call lames.
///
/// `rows` lists the `(radius, height)` of the strips' edges from the bottom up. The plate curves
/// around the Y axis, to `half_angle` degrees on each side of +Z. Each strip has `laces` red laces.
fn lames(rows: &[(f32, f32)], half_angle: f32, laces: usize) -> Shape {
    const OVERLAP: f32 = 0.012;
    let point = |(radius, y): (f32, f32), bearing: f32| (from_bearing(bearing) * radius).with_y(y);
    let arc = |row: (f32, f32)| {
        even_steps(-half_angle, half_angle, 2 * laces).map(move |bearing| point(row, bearing))
    };

    let strips = rows.windows(2).map(|pair| {
        let (row_radius, bottom_y) = pair[0];
        let (top_radius, top_y) = pair[1];
        let bottom_radius = row_radius + OVERLAP;
        // The row that is `share` of the way up the strip, and `lift` metres off its surface.
        let row_at = |share: f32, lift: f32| {
            let radius = bottom_radius + (top_radius - bottom_radius) * share + lift;
            (radius, bottom_y + (top_y - bottom_y) * share)
        };

        let lacing = (0..laces).map(|lace| {
            let middle = half_angle * ((2 * lace + 1) as f32 / laces as f32 - 1.0);
            let half_width = (0.013 / bottom_radius).to_degrees();
            let edge = |row| [point(row, middle - half_width), point(row, middle + half_width)];
            sheet([edge(row_at(0.3, 0.004)), edge(row_at(1.0, 0.004))])
        });
        let trim = sheet([arc((bottom_radius, bottom_y)), arc(row_at(0.2, 0.0))]);
        let strip = sheet([arc(row_at(0.2, 0.0)), arc((top_radius, top_y))]);
        trim.coloured(GOLD) + strip.coloured(LAME) + lacing.sum::<Shape>().coloured(VERMILION)
    });

    // The inside of a closed ring cannot be seen, so only an open plate is lined.
    let lining =
        if half_angle < 180.0 { sheet(rows.iter().map(|&row| arc(row))) } else { Shape::default() };
    strips.sum::<Shape>() + lining.inside_out().coloured(INK)
}

/// The spiked shoulder guard for one of the chief's arms.
fn pauldron(arm: Limb) -> Shape {
    let plate = lames(&[(0.17, -0.15), (0.16, -0.085), (0.148, -0.02), (0.13, 0.045)], 62.0, 3);
    let cap = sheet([(0.14, 0.04), (0.11, 0.085), (0.0, 0.11)].map(|(radius, y)| {
        even_steps(-75.0, 75.0, 6).map(move |bearing| (from_bearing(bearing) * radius).with_y(y))
    }));
    let spike = lathe(6, &[(0.028, 0.0), (0.0, 0.09)]).pitched(62.0).at(0.0, 0.062, 0.11);
    (plate + (cap.two_sided() + spike).coloured(GOLD))
        .yawed(90.0)
        .rolled(30.0)
        .scaled(side(arm), 1.0, 1.0)
        .moved(arm[SHOULDER].origin - Vec3::Y * 0.02)
        .skinned_to(arm[SHOULDER])
}

/// The shin guard and knee cap for one of the chief's legs.
fn greave(leg: Limb) -> Shape {
    let plate = lames(&[(0.078, 0.11), (0.094, 0.175), (0.1, 0.25)], 85.0, 3);
    let knee = ball(8, 0.052).scaled(1.1, 1.0, 0.6).coloured(GOLD).at(0.0, 0.27, 0.095);
    (plate + knee).at(0.155 * side(leg), 0.0, 0.012).skinned_to(leg[KNEE])
}

/// The round badge on the chief's breastplate.
pub fn crest() -> Shape {
    let plate = lathe(16, &[(0.1, -0.03), (0.1, 0.012), (0.084, 0.016)])
        .with_crease_angle(40.0)
        .coloured(GOLD)
        + lathe(16, &[(0.084, 0.016), (0.0, 0.016)]).coloured(INK);
    on_spine(
        (plate.pitched(90.0) + tomoe(0.074).coloured(GOLD).at(0.0, 0.0, 0.019))
            .pitched(-9.0)
            .at(0.0, 0.715, 0.288),
    )
}

/// The chief's belt, like a sumo champion's: two twisted strands of rope, and two tassels.
pub fn rope() -> Shape {
    const TWISTS: f32 = 7.0;
    let strand = |start: f32| {
        let path = even_steps(0.0, 360.0, 35).map(|bearing| {
            let twist = start + bearing * TWISTS;
            let ring = from_bearing(bearing) * (0.272 + 0.016 * cos(twist)) * vec3(1.0, 0.0, 0.95);
            ring.with_y(0.016 * sin(twist)).extend(0.025)
        });
        tube(4, &Vec::from_iter(path))
    };
    let tassel =
        lathe(7, &[(0.0, -0.17), (0.036, -0.17), (0.018, -0.07), (0.028, -0.05), (0.01, -0.01)])
            .with_crease_angle(70.0)
            .coloured(VERMILION)
            .pitched(-14.0)
            .rolled(9.0)
            .at(0.03, 0.0, 0.285);
    (strand(0.0).coloured(IVORY) + strand(180.0).coloured(STRAW) + tassel.plus_mirror_x())
        .at(0.0, 0.555, 0.03)
        .skinned_to(&HIPS)
}
