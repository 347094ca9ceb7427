//! The small yokai, and what they have in common: painted faces and a hop.

pub mod crow;
pub mod ghost;
pub mod spirit;
pub mod tanuki;

use crate::kit::{Colour, Joint, Pose, Shape, Vec3, joint, keyed, lathe, root, spline, tube, vec3};
use crate::palette::{INK, WHITE};

const HOP_SECONDS: f32 = 0.5;
const ROOT: Joint = root();
/// On the ground, so that squashing it leaves the feet where they are.
const BODY: Joint = joint("body", &ROOT, Vec3::ZERO);

/// Crouches, springs, and lands as the cycle ends.
fn hop(phase: f32, height: f32) -> Pose {
    let stretch = keyed(
        &[(0.0, 0.0), (0.12, -0.16), (0.32, 0.1), (0.7, 0.0), (0.9, 0.05), (1.0, 0.0)],
        phase,
    );
    Pose::default().shift(&BODY, Vec3::Y * height * airborne(phase)).stretch(&BODY, stretch)
}

/// How high a hop has got, from 0 to 1.
fn airborne(phase: f32) -> f32 {
    const TAKE_OFF: f32 = 0.25;
    let flight = ((phase - TAKE_OFF) / (1.0 - TAKE_OFF)).max(0.0);
    4.0 * flight * (1.0 - flight)
}

/// An oval button that hugs `face` at `(x, y)` and stands `relief` proud of it.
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
            vertex.position = face.front(x + button.x, y - button.z, button.y);
        })
        .smoothed()
        .coloured(colour)
}

/// A pair of dark eyes at `(±x, y)`, with their glints on the same side.
fn eyes(face: &Shape, (x, y): (f32, f32), radii: (f32, f32)) -> Shape {
    let glint = |x: f32| {
        spot(
            face,
            (x - radii.0 * 0.25, y + radii.1 * 0.38),
            (radii.0 * 0.34, radii.0 * 0.34),
            0.0095,
            WHITE,
        )
    };
    spot(face, (x, y), radii, 0.0055, INK).paired() + glint(x) + glint(-x)
}

/// A brush stroke through `points` on `face`.
fn stroke(face: &Shape, points: &[(f32, f32)], radius: f32, colour: Colour) -> Shape {
    let points: Vec<_> = points.iter().map(|&(x, y)| vec3(x, y, 0.0)).collect();
    let path: Vec<_> = spline(&points, points.len() + 1)
        .iter()
        .map(|point| face.front(point.x, point.y, radius / 2.0).extend(radius))
        .collect();
    tube(4, &path).coloured(colour)
}
