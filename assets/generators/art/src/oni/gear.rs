//! What the oni wears and carries.

use super::body::FIST_REACH;
use super::skeleton::{HIP, HIPS, LEFT_ARM, LEFT_LEG, Limb, RIGHT_ARM, RIGHT_LEG, WRIST};
use crate::kit::{
    Colour, Shape, Weights, ball, even_steps, from_bearing, hoop, lathe, sheet, smoothstep, tube,
    vec3, vec4,
};
use crate::palette::{GOLD, INK, IRON, IVORY, STEEL};

const TIGER: Colour = Colour(0xffbe26);
const STRIPES: usize = 11;
const WAIST: f32 = 0.555;

/// The oni's tiger-skin skirt, and its rope belt.
pub fn loincloth() -> Shape {
    pelt() + belt().skinned_to(&HIPS)
}

/// The oni's tiger-skin skirt, with a dark lining.
pub fn pelt() -> Shape {
    let seat = lathe(STRIPES, &[(0.0, 0.37), (0.235, 0.44)]).coloured(INK).scaled(1.0, 1.0, 0.88);
    let pelt = (0..STRIPES).map(stripe_and_gap).sum::<Shape>().smoothed();
    let lining = lathe(STRIPES, &[(0.265, 0.35), (0.235, 0.44)])
        .inside_out()
        .coloured(INK)
        .scaled(1.0, 1.0, 0.88);
    hung_from_waist((pelt + seat + lining).at(0.0, 0.0, 0.025))
}

/// Skins a skirt to the hips. The lower and the farther to the side a vertex is, the more it
/// follows that side's thigh.
pub fn hung_from_waist(skirt: Shape) -> Shape {
    skirt.skinned_by(|point| {
        let thigh = if point.x > 0.0 { LEFT_LEG[HIP] } else { RIGHT_LEG[HIP] };
        Weights::blend(
            &HIPS,
            thigh,
            0.62 * smoothstep(0.54, 0.32, point.y) * smoothstep(0.0, 0.18, point.x.abs()),
        )
    })
}

/// One black stripe of the tiger-skin skirt, and the yellow gap between it and the next stripe.
///
/// The mesh's columns follow the stripe's edges, which takes far fewer triangles than painting it.
fn stripe_and_gap(index: usize) -> Shape {
    const PITCH: f32 = 360.0 / STRIPES as f32;
    // Each row is (height, radius, sideways zigzag in degrees), from the hem up.
    const ROWS: [(f32, f32, f32); 5] = [
        (0.32, 0.288, 0.0),
        (0.38, 0.283, 3.0),
        (0.44, 0.274, -2.5),
        (0.5, 0.26, 2.5),
        (WAIST, 0.24, 0.0),
    ];
    // A stripe's half width at each row, in degrees. Even stripes taper down, and odd ones up.
    const HALF_WIDTHS: [[f32; 5]; 2] = [[0.0, 2.5, 5.0, 6.5, 8.0], [7.5, 6.5, 5.0, 2.5, 0.0]];

    // The bearing of a stripe's edge. `side` is −1 for its first edge, and 1 for its second.
    let edge = |stripe: usize, row: usize, side: f32| {
        let stripe = stripe % STRIPES;
        let (_, _, zigzag) = ROWS[row];
        stripe as f32 * PITCH + zigzag + side * HALF_WIDTHS[stripe % 2][row]
    };
    let point = |row: usize, bearing: f32, droop: f32| {
        let (height, radius, _) = ROWS[row];
        let is_hem = row == 0;
        let y = if is_hem { height - droop } else { height };
        (from_bearing(bearing) * vec3(radius, 0.0, radius * 0.92)).with_y(y)
    };
    let rows = 0..ROWS.len();
    let stripe = sheet(
        rows.clone().map(|row| [-1.0, 1.0].map(|side| point(row, edge(index, row, side), 0.0))),
    );
    let gap = sheet(rows.map(|row| {
        let (from, to) = (edge(index, row, 1.0), edge(index + 1, row, -1.0));
        let middle = from + (to - from).rem_euclid(360.0) / 2.0;
        [point(row, from, 0.0), point(row, middle, 0.035), point(row, to, 0.0)]
    }));
    stripe.coloured(INK) + gap.coloured(TIGER)
}

/// The oni's rope belt, with a knot and two loose ends in front.
fn belt() -> Shape {
    let rope = hoop(16, 0.243, 0.028).scaled(1.0, 1.0, 0.94).at(0.0, WAIST, 0.025);
    let end = tube(
        5,
        &[
            vec4(0.0, 0.0, 0.0, 0.015),
            vec4(0.04, -0.035, 0.02, 0.02),
            vec4(0.052, -0.09, 0.026, 0.026),
        ],
    );
    (rope + (ball(7, 0.038) + end.plus_mirror_x()).at(0.0, WAIST, 0.272)).coloured(IVORY)
}

/// Copies `stud` around a club's shaft, in a staggered row of four at each of `heights`.
/// `radius_at` gives the shaft's radius at a height.
pub fn studs(
    stud: &Shape,
    heights: impl Iterator<Item = f32>,
    radius_at: impl Fn(f32) -> f32,
) -> Shape {
    let rows = heights.enumerate().map(|(row, height)| {
        let stud = stud.clone().pitched(90.0).at(0.0, height, radius_at(height) * 0.92);
        stud.repeated_around_y(4).yawed(22.5 + 45.0 * row as f32)
    });
    rows.sum()
}

/// The oni's studded iron club, pointing up from a grip at the origin.
pub fn club() -> Shape {
    let radius_at = |height: f32| 0.045 + (height - 0.17) * 0.072;
    let profile = [
        (0.0, -0.11),
        (0.024, -0.11),
        (0.024, 0.12),
        (radius_at(0.17), 0.17),
        (radius_at(0.66), 0.66),
        (0.05, 0.705),
        (0.0, 0.715),
    ];
    let shaft = lathe(8, &profile).with_crease_angle(50.0).coloured(IRON);
    let stud = lathe(5, &[(0.02, -0.004), (0.0, 0.028)]);
    let studs = studs(&stud, even_steps(0.27, 0.61, 4), radius_at);
    let pommel = hoop(7, 0.028, 0.01).pitched(90.0).at(0.0, -0.135, 0.0);
    let collar = lathe(8, &[(0.024, 0.115), (0.054, 0.15), (0.046, 0.19)]);
    shaft + studs.coloured(STEEL) + (pommel + collar).coloured(GOLD)
}

/// Puts a weapon in the oni's right fist. The weapon must point up from a grip at the origin.
pub fn in_right_fist(weapon: Shape) -> Shape {
    let [_, elbow, wrist] = RIGHT_ARM.map(|joint| joint.origin);
    weapon
        .pointing(vec3(-0.03, 1.0, 0.06))
        .moved(wrist + (wrist - elbow).normalize() * (FIST_REACH + 0.01))
        .skinned_to(RIGHT_ARM[WRIST])
}

/// A gold bangle on each of the oni's wrists.
pub fn bangles() -> Shape {
    let bangle = |[_, elbow, wrist]: Limb| {
        let forearm = wrist.origin - elbow.origin;
        lathe(9, &[(0.06, -0.038), (0.078, -0.03), (0.074, 0.002), (0.05, 0.01)])
            .pointing(forearm)
            .moved(wrist.origin)
            .skinned_to(elbow)
    };
    (bangle(LEFT_ARM) + bangle(RIGHT_ARM)).coloured(GOLD)
}
