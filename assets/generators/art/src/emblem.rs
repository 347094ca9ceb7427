//! The shrine's crest and its lettering, as decals.

use crate::kit::{Shape, Vec3, brush, cos, decal, disc, even_steps, sin, spline, vec3};

/// The shrine's crest, a mitsudomoe: three comma shapes that swirl around a circle. It is flat, and
/// faces +Z.
pub fn tomoe(radius: f32) -> Shape {
    const TAIL_DEGREES: f32 = 200.0;
    const SEGMENTS: usize = 12;
    // These are the distances from the centre to the two edges of a comma's tail.
    let inner = spline(&[0.3, 0.6, 0.79, 0.89, 0.955, 1.0], SEGMENTS);
    let outer = spline(&[0.81, 0.885, 0.955, 1.0, 1.0, 1.0], SEGMENTS);
    let tail = decal(even_steps(0.0, TAIL_DEGREES, SEGMENTS).enumerate().map(|(index, angle)| {
        [inner[index], outer[index]].map(|reach| vec3(cos(angle), sin(angle), 0.0) * reach)
    }));
    let comma = disc(14, 0.35).at(0.46, 0.0, 0.0) + tail;
    [90.0, 210.0, 330.0]
        .map(|turn| comma.clone().rolled(turn))
        .into_iter()
        .sum::<Shape>()
        .scaled_uniformly(radius)
}

/// Points of `(x, y, half width)` in a square 100 across, with y up.
type Stroke = &'static [(i8, i8, i8)];

const SETSU: &[Stroke] = &[
    &[(24, 98, 5), (17, 85, 4), (4, 72, 1)],
    &[(20, 87, 3), (47, 89, 4)],
    &[(30, 85, 3), (36, 73, 4)],
    &[(63, 99, 5), (57, 87, 4), (47, 75, 1)],
    &[(59, 87, 3), (96, 89, 4)],
    &[(72, 85, 3), (78, 73, 4)],
    &[(16, 63, 5), (16, 6, 4)],
    &[(16, 62, 3), (46, 64, 3)],
    &[(46, 63, 5), (45, 31, 4)],
    &[(16, 48, 3), (45, 49, 3)],
    &[(16, 34, 3), (45, 35, 3)],
    &[(14, 7, 5), (44, 19, 2)],
    &[(38, 25, 3), (51, 7, 5)],
    &[(63, 62, 3), (88, 64, 3)],
    &[(88, 63, 5), (87, 36, 4), (85, 20, 5)],
    &[(85, 21, 5), (72, 27, 1)],
    &[(63, 62, 5), (63, 22, 5), (63, -6, 2)],
];
const BUN: &[Stroke] = &[
    &[(39, 90, 6), (26, 66, 5), (2, 45, 1)],
    &[(57, 95, 3), (70, 71, 5), (86, 55, 7), (101, 50, 1)],
    &[(27, 50, 4), (71, 53, 4)],
    &[(71, 52, 6), (68, 22, 5), (61, 4, 5)],
    &[(61, 5, 5), (46, 13, 1)],
    &[(46, 50, 5), (36, 22, 5), (10, 0, 1)],
];

/// The word 節分 (Setsubun, the bean-throwing festival), written vertically and centred on the
/// origin. Each character is `size` metres high.
pub fn setsubun(size: f32) -> Shape {
    (character(SETSU).at(0.0, 0.6, 0.0) + character(BUN).at(0.0, -0.6, 0.0)).scaled_uniformly(size)
}

/// Draws a character's brush strokes in a unit square that is centred on the origin.
fn character(strokes: &[Stroke]) -> Shape {
    let in_unit_square = |&(x, y, half_width): &(i8, i8, i8)| {
        Vec3::from([x - 50, y - 50, half_width].map(f32::from)) / 100.0
    };
    strokes.iter().map(|stroke| brush(&Vec::from_iter(stroke.iter().map(in_unit_square)))).sum()
}
