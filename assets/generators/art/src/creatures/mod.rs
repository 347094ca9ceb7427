//! The small yokai, and what they have in common: painted faces and a hop.

pub mod crow;
pub mod ghost;
pub mod spirit;
pub mod tanuki;

use crate::kit::{
    Colour, Joint, Pose, Shape, Vec3, joint, keyframed, lathe, root, spline, tube, vec3,
};
use crate::palette::{INK, WHITE};

const HOP_SECONDS: f32 = 0.5;
const ROOT: Joint = root();
/// On the ground, so that squashing it leaves the feet where they are.
const BODY: Joint = joint("body", &ROOT, Vec3::ZERO);

/// A creature's pose at `phase` of a hop, from 0 to 1. It crouches, springs `height` metres up, and
/// lands as the cycle ends.
fn hop(phase: f32, height: f32) -> Pose {
    let stretch = keyframed(
        &[(0.0, 0.0), (0.12, -0.16), (0.32, 0.1), (0.7, 0.0), (0.9, 0.05), (1.0, 0.0)],
        phase,
    );
    Pose::default().shift(&BODY, Vec3::Y * height * airborne(phase)).stretch(&BODY, stretch)
}

/// The height of a hop at `phase`, as a fraction of its peak. It is 0 until take-off, and then
/// follows a parabola.
fn airborne(phase: f32) -> f32 {
    const TAKE_OFF: f32 = 0.25;
    let flight = ((phase - TAKE_OFF) / (1.0 - TAKE_OFF)).max(0.0);
    4.0 * flight * (1.0 - flight)
}

/// A low oval dome, such as an eye or a cheek, on the front of `face` at `(x, y)`. It follows the
/// face's curve, and its top is `relief` metres above the surface.
fn spot(
    face: &Shape,
    (x, y): (f32, f32),
    (half_width, half_height): (f32, f32),
    relief: f32,
    colour: Colour,
) -> Shape {
    let sides = if half_width < 0.006 { 6 } else { 12 };
    lathe(sides, &[(1.0, 0.6), (0.7, 0.9), (0.0, 1.0)])
        .each_vertex(|vertex| {
            let button = vertex.position * vec3(half_width, relief, half_height);
            vertex.position = face.surface_point(x + button.x, y - button.z, button.y);
        })
        .smoothed()
        .coloured(colour)
}

/// A pair of dark eyes on `face`, at `(±x, y)`. Both highlights are on the same side, as they would
/// be under one light.
fn eyes(face: &Shape, (x, y): (f32, f32), radii: (f32, f32)) -> Shape {
    let (half_width, half_height) = radii;
    let glint = |x: f32| {
        let centre = (x - half_width * 0.25, y + half_height * 0.38);
        let radius = half_width * 0.34;
        spot(face, centre, (radius, radius), 0.0095, WHITE)
    };
    spot(face, (x, y), radii, 0.0055, INK).plus_mirror_x() + glint(x) + glint(-x)
}

/// A painted line on the front of `face`: a thin tube through the `(x, y)` `points`.
fn stroke(face: &Shape, points: &[(f32, f32)], radius: f32, colour: Colour) -> Shape {
    let points: Vec<_> = points.iter().map(|&(x, y)| vec3(x, y, 0.0)).collect();
    let path: Vec<_> = spline(&points, points.len() + 1)
        .iter()
        .map(|point| face.surface_point(point.x, point.y, radius / 2.0).extend(radius))
        .collect();
    tube(4, &path).coloured(colour)
}
