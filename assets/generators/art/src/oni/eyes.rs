//! The oni's eyes, about the centre of its head. Each is a whole ball, so that it can turn.

use super::skeleton::EYES;
use super::skeleton::HEAD_CENTRE;
use crate::kit::{Colour, Shape, Vec3, ball, cos, even_steps, hoop, lathe, sin, vec3};
use crate::palette::{GOLD, INK, WHITE};

const RADIUS: f32 = 0.07;
/// The direction in which the left eye stands out of the head.
const OUTWARD: Vec3 = vec3(0.36, 0.17, 0.917);
/// An eyelid's edge rests this many degrees above the pupil. A blink lowers it by 90°.
const LID_ANGLE: f32 = 36.0;

/// The centre of the left eye.
fn centre() -> Vec3 {
    EYES[0].origin - HEAD_CENTRE
}

/// The part of a sphere between two latitudes, in degrees.
fn band(radius: f32, from: f32, to: f32, steps: usize, colour: Colour) -> Shape {
    let on_sphere = |latitude| (radius * cos(latitude), radius * sin(latitude));
    lathe(14, &Vec::from_iter(even_steps(from, to, steps).map(on_sphere))).coloured(colour)
}

/// Both eyeballs, looking straight ahead. Their backs are never seen, and are left out.
pub fn eyeballs() -> Shape {
    let white = band(RADIUS, -10.0, 64.0, 3, WHITE);
    let iris = band(RADIUS, 64.0, 77.0, 1, GOLD);
    let pupil = band(RADIUS, 77.0, 90.0, 1, INK);
    let pair = (white + iris + pupil).pitched(90.0).moved(centre()).plus_mirror_x();

    // Both glints sit on the same side, as they would under one light.
    let glint = |x: f32| ball(4, 0.007).moved(centre().with_x(x) + vec3(-0.009, 0.011, 0.066));
    pair + glint(centre().x) + glint(-centre().x)
}

/// Both upper eyelids, open. Each is half of a sphere, with a dark edge.
pub fn eyelids() -> Shape {
    let radius = RADIUS + 0.0045;
    let lid = band(radius, 0.0, 8.0, 1, INK) + band(radius, 8.0, 90.0, 4, Colour(0xd8d8d8));
    lid.pitched(-LID_ANGLE).moved(centre()).plus_mirror_x()
}

/// The dark rim where each eye meets the head.
pub fn rims() -> Shape {
    let rim = hoop(14, 0.058, 0.007).coloured(INK).pointing(OUTWARD);
    rim.moved(centre() + OUTWARD * 0.04).plus_mirror_x()
}
