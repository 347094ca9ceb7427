//! The oni's hair and horns, about the centre of its head.

use crate::kit::{
    Colour, Shape, Vec3, cos, ellipsoid, even_steps, from_bearing, random_vec3, sin, smoothstep,
    spline, tube, vec3, vec4,
};
use crate::palette::{GOLD, IVORY};

const ROOTS: Colour = Colour(0x2a2244);
const TIPS: Colour = Colour(0x6a5cae);
const SCALP_CENTRE: Vec3 = vec3(0.0, 0.045, -0.045);
const SCALP_RADII: Vec3 = vec3(0.235, 0.205, 0.205);

/// The oni's two horns, which fade from gold to ivory and have one dark ring each.
pub fn horns() -> Shape {
    let curve = [
        vec4(0.105, 0.165, 0.07, 0.056),
        vec4(0.15, 0.255, 0.085, 0.046),
        vec4(0.168, 0.33, 0.085, 0.027),
        vec4(0.152, 0.39, 0.08, 0.0),
    ];
    tube(9, &spline(&curve, 6))
        .coloured(GOLD)
        .blended_to(IVORY, |point| smoothstep(0.22, 0.36, point.y))
        .painted(Colour(0xc07a28), |point| {
            (point - curve[1].truncate()).dot(vec3(0.34, 0.94, 0.05)).abs() < 0.008
        })
        .plus_mirror_x()
}

/// The oni's uncoloured hair: a scalp, five rows of spiky locks, and the forelocks.
pub fn hair() -> Shape {
    // Each row is (latitude, first bearing, number of locks), and runs around the back of the head.
    let rows =
        [(72.0, 60.0, 3), (42.0, 72.0, 6), (14.0, 96.0, 6), (-16.0, 108.0, 5), (-42.0, 135.0, 3)];
    let directions = rows.into_iter().flat_map(|(latitude, first_bearing, locks)| {
        even_steps(first_bearing, 360.0 - first_bearing, locks - 1)
            .map(move |bearing| from_bearing(bearing) * cos(latitude) + Vec3::Y * sin(latitude))
    });
    let locks = directions.enumerate().map(|(seed, outward)| {
        let root = SCALP_CENTRE + outward * SCALP_RADII * 0.88;
        let flick = vec3(0.0, 0.035 * outward.y + 0.02, -0.02) + random_vec3(seed) * 0.028;
        lock(root, outward * vec3(0.115, 0.095, 0.12), flick, 0.078)
    });
    scalp() + locks.sum() + forelocks()
}

fn scalp() -> Shape {
    ellipsoid(10, SCALP_RADII.x, SCALP_RADII.y, SCALP_RADII.z).moved(SCALP_CENTRE)
}

/// The three locks of hair above the oni's brow.
pub fn forelocks() -> Shape {
    let forelock = |x: f32, z: f32, lean: f32| {
        lock(vec3(x, 0.18, z), vec3(lean, 0.085, 0.075), vec3(lean, 0.04, -0.035), 0.05)
    };
    forelock(0.0, 0.095, 0.012) + forelock(-0.045, 0.06, -0.012) + forelock(0.05, 0.05, 0.012)
}

/// Colours the oni's hair dark at the roots, and violet at the tips.
pub fn dyed(hair: Shape) -> Shape {
    hair.coloured(ROOTS)
        .blended_to(TIPS, |point| smoothstep(0.24, 0.37, point.distance(SCALP_CENTRE)))
}

/// A pointed lock of hair. It grows from `root` along `growth`, and its tip bends towards `flick`.
pub fn lock(root: Vec3, growth: Vec3, flick: Vec3, radius: f32) -> Shape {
    let path = [
        root.extend(radius),
        (root + growth * 0.5).extend(radius * 0.85),
        (root + growth * 0.9 + flick * 0.4).extend(radius * 0.42),
        (root + growth * 1.15 + flick * 1.3).extend(0.0),
    ];
    tube(5, &path)
}
