//! The end of a priest's white sleeve, over a red under-robe and threaded with a cord.

use crate::kit::{
    Colour, Shape, Vec3, ball, even_steps, from_bearing, lathe, rod, sin_turns, smoothstep, vec3,
};
use crate::palette::{CRIMSON, GOLD, INDIGO, VERMILION, WHITE};

const FOLD: Colour = Colour(0xb8bcd4);
const SIDES: usize = 20;

/// The end of a priest's sleeve. It runs along +Y from the wrist at the origin, and sags towards
/// +Z.
pub fn sleeve() -> Shape {
    let under_robe = lathe(SIDES, &[(0.016, 0.02), (0.028, 0.008), (0.031, 0.012), (0.033, 0.04)])
        .coloured(VERMILION);
    let mouth = lathe(SIDES, &[(0.012, 0.045), (0.038, 0.024)]).coloured(CRIMSON);
    let cloth = lathe(
        SIDES,
        &[(0.038, 0.024), (0.0415, 0.027), (0.043, 0.05), (0.043, 0.08), (0.04, 0.112)],
    )
    .coloured(WHITE)
    .blended_to(FOLD, |point| {
        smoothstep(0.03, 0.09, point.y) * smoothstep(0.3, -1.0, pleat(point))
    });
    let hem = lathe(SIDES, &[(0.04, 0.112), (0.04, 0.116)]).coloured(GOLD)
        + lathe(
            SIDES,
            &[(0.04, 0.116), (0.038, 0.124), (0.033, 0.126), (0.005, 0.11), (0.0, 0.11)],
        )
        .coloured(INDIGO);
    let stitches = even_steps(0.0, 324.0, 9).map(|bearing| {
        let [from, to] =
            [0.0, 21.0].map(|turn| (from_bearing(bearing + turn) * 0.0428).with_y(0.039));
        rod(4, from, to, 0.0026)
    });
    let knot = ball(6, 0.006).at(0.0, 0.039, 0.046)
        + rod(4, vec3(0.0, 0.039, 0.046), vec3(0.006, 0.036, 0.062), 0.002).plus_mirror_x();
    let cord = (stitches.sum::<Shape>() + knot).coloured(VERMILION);
    under_robe.scaled(0.84, 1.0, 1.0) + (mouth + cloth + hem + cord).warped(drape)
}

/// The sleeve's five folds, as a wave around the arm. It is −1 in a hollow and 1 on a ridge.
fn pleat(point: Vec3) -> f32 {
    sin_turns(libm::atan2f(point.x, point.z).to_degrees() / 72.0 + 0.25)
}

/// Warps a point of the round sleeve into hanging cloth. It adds the folds, and pulls the +Z side
/// away from the arm, most of all at the sleeve's mouth.
fn drape(point: Vec3) -> Vec3 {
    let girth = 1.0
        + 0.1
            * pleat(point)
            * smoothstep(0.03, 0.09, point.y)
            * smoothstep(0.0, 0.04, point.with_y(0.0).length());
    let sag = smoothstep(-0.02, 0.06, point.z);
    vec3(
        point.x * girth * (0.92 - 0.25 * sag),
        point.y - 0.012 * sag,
        point.z * girth + sag * (0.05 - 0.22 * point.y),
    )
}
