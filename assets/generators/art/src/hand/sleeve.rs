//! The end of a priest's white sleeve, over a red under-robe and threaded with a cord.

use crate::kit::{Colour, Shape, Vec3, around, ball, ease, lathe, rod, steps, vec3, wave};
use crate::palette::{CRIMSON, GOLD, INDIGO, VERMILION, WHITE};

const FOLD: Colour = Colour(0xb8bcd4);
const SIDES: usize = 20;

/// Runs up from the wrist at the origin, and hangs toward +Z.
pub fn sleeve() -> Shape {
    let under_robe = lathe(SIDES, &[(0.016, 0.02), (0.028, 0.008), (0.031, 0.012), (0.033, 0.04)])
        .coloured(VERMILION);
    let mouth = lathe(SIDES, &[(0.012, 0.045), (0.038, 0.024)]).coloured(CRIMSON);
    let cloth = lathe(
        SIDES,
        &[(0.038, 0.024), (0.0415, 0.027), (0.043, 0.05), (0.043, 0.08), (0.04, 0.112)],
    )
    .coloured(WHITE)
    .blushed(FOLD, |point| ease(0.03, 0.09, point.y) * ease(0.3, -1.0, pleat(point)));
    let hem = lathe(SIDES, &[(0.04, 0.112), (0.04, 0.116)]).coloured(GOLD)
        + lathe(
            SIDES,
            &[(0.04, 0.116), (0.038, 0.124), (0.033, 0.126), (0.005, 0.11), (0.0, 0.11)],
        )
        .coloured(INDIGO);
    let stitches = steps(0.0, 324.0, 9).map(|bearing| {
        let [from, to] = [0.0, 21.0].map(|turn| (around(bearing + turn) * 0.0428).with_y(0.039));
        rod(4, from, to, 0.0026)
    });
    let knot = ball(6, 0.006).at(0.0, 0.039, 0.046)
        + rod(4, vec3(0.0, 0.039, 0.046), vec3(0.006, 0.036, 0.062), 0.002).paired();
    let cord = (stitches.sum::<Shape>() + knot).coloured(VERMILION);
    under_robe.scaled(0.84, 1.0, 1.0) + (mouth + cloth + hem + cord).warped(drape)
}

/// Five folds round the arm, from -1 in their hollows to 1.
fn pleat(point: Vec3) -> f32 {
    wave(libm::atan2f(point.x, point.z).to_degrees() / 72.0 + 0.25)
}

/// Widest at its mouth, where the cloth hangs well below the wrist.
fn drape(point: Vec3) -> Vec3 {
    let girth = 1.0
        + 0.1
            * pleat(point)
            * ease(0.03, 0.09, point.y)
            * ease(0.0, 0.04, point.with_y(0.0).length());
    let sag = ease(-0.02, 0.06, point.z);
    vec3(
        point.x * girth * (0.92 - 0.25 * sag),
        point.y - 0.012 * sag,
        point.z * girth + sag * (0.05 - 0.22 * point.y),
    )
}
