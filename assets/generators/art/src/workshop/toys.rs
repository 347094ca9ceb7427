//! Turned wooden toys. Each stands on the origin and faces +Z, and `index` varies its size and paint.

use crate::kit::{Colour, Shape, ball, ellipsoid, hoop, lathe, random_vec3};
use crate::palette::{CRIMSON, GOLD, INDIGO, INK, IVORY, PALE_WOOD, VERDIGRIS, VERMILION};

const PAINTS: [Colour; 5] = [CRIMSON, INDIGO, VERMILION, VERDIGRIS, GOLD];

fn paint(index: usize) -> Colour {
    PAINTS[index % PAINTS.len()]
}

/// Two dots for eyes, `apart` metres from each other.
fn eyes(apart: f32, radius: f32) -> Shape {
    ellipsoid(6, radius, radius, radius / 2.0)
        .coloured(INK)
        .at(apart / 2.0, 0.0, 0.0)
        .plus_mirror_x()
}

/// A daruma: a round doll that rights itself.
pub fn daruma(index: usize) -> Shape {
    let body = ellipsoid(12, 0.09, 0.105, 0.085).coloured(paint(index * 2)).at(0.0, 0.1, 0.0);
    let face = ellipsoid(10, 0.055, 0.045, 0.03).coloured(IVORY).at(0.0, 0.135, 0.058);
    let seal = ellipsoid(6, 0.028, 0.024, 0.01).coloured(GOLD).at(0.0, 0.06, 0.074);
    (body + face + seal + eyes(0.046, 0.012).at(0.0, 0.142, 0.083))
        .scaled_uniformly(1.0 + 0.2 * random_vec3(index).x)
}

/// A kokeshi: a doll with a straight body and a large head.
pub fn kokeshi(index: usize) -> Shape {
    let height = 0.19 + 0.05 * random_vec3(index + 9).y;
    let body =
        lathe(10, &[(0.045, 0.0), (0.035, height * 0.6), (0.042, height * 0.9), (0.0, height)]);
    let sash = hoop(10, 0.036, 0.008).coloured(GOLD).at(0.0, height * 0.55, 0.0);
    let head = ball(10, 0.055).coloured(IVORY)
        + ball(10, 0.056).coloured(INK).at(0.0, 0.012, -0.01)
        + eyes(0.04, 0.006).at(0.0, -0.008, 0.05);
    body.coloured(paint(index)) + sash + head.at(0.0, height + 0.04, 0.0)
}

/// A striped spinning top, which leans on its rim.
pub fn top(index: usize) -> Shape {
    let underside = lathe(12, &[(0.0, 0.0), (0.09, 0.06), (0.09, 0.075)]).coloured(PALE_WOOD);
    let ring = |ring: usize| {
        let outer = 0.09 - 0.03 * ring as f32;
        let profile = [outer, outer - 0.03].map(|radius| (radius, 0.1 - radius * 0.28));
        lathe(12, &profile).coloured(if ring == 1 { IVORY } else { paint(index + ring) })
    };
    let stem = lathe(6, &[(0.008, 0.09), (0.008, 0.16), (0.0, 0.16)]).coloured(INK);
    (underside + (0..3).map(ring).sum::<Shape>() + stem)
        .pitched(33.0)
        .yawed(40.0 * random_vec3(index).z)
}
