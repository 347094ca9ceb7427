//! Finds the places on a body at which a hand could take it or push it.

use glam::Vec3;
use onigokko_world::player::hands::foresight::nearest_point;
use onigokko_world::{Id, StepTarget, World};

/// A hand stops this many metres from a surface. That is near enough to take the body, and far
/// enough not to push it.
pub const STAND_OFF: f32 = 0.05;
/// Two holds that are closer than this many metres count as one.
const SAME_HOLD: f32 = 0.03;
/// The surface is sampled at these fractions of the way from the middle of each face to its edges.
const SAMPLES: [f32; 3] = [0.0, -0.85, 0.85];

/// A place just off a body's surface, in world space.
#[derive(Clone, Copy)]
pub struct HandHold {
    pub point: Vec3,
    /// The unit direction from the surface to `point`.
    pub normal: Vec3,
}

/// Finds holds all round the body `id`, by looking at it from each side of its bounding box.
pub fn all_round(world: &World, id: Id, target: &StepTarget) -> Vec<HandHold> {
    let half = target.size / 2.0;
    let mut holds: Vec<HandHold> = Vec::new();
    for local in points_off_the_faces(half) {
        let probe = target.centre() + target.pose.rot * local;
        let Some(hold) = nearest_to(world, id, probe) else { continue };
        if holds.iter().all(|other| other.point.distance(hold.point) > SAME_HOLD) {
            holds.push(hold);
        }
    }
    holds
}

/// The hold on the body `id` that is nearest to `probe`, unless `probe` is inside the body.
pub fn nearest_to(world: &World, id: Id, probe: Vec3) -> Option<HandHold> {
    let surface = nearest_point(world, id, probe)?;
    let normal = (probe - surface).try_normalize()?;
    Some(HandHold { point: surface + normal * STAND_OFF, normal })
}

/// A grid of points a little way off each face of a box, relative to the box's centre. The middles
/// of the faces come first.
fn points_off_the_faces(half: Vec3) -> Vec<Vec3> {
    let mut points = Vec::new();
    for across in SAMPLES {
        for along in SAMPLES {
            for axis in 0..3 {
                let in_face =
                    Vec3::AXES[(axis + 1) % 3] * across + Vec3::AXES[(axis + 2) % 3] * along;
                let outwards = Vec3::AXES[axis] * (half[axis] + STAND_OFF);
                points.extend([in_face * half + outwards, in_face * half - outwards]);
            }
        }
    }
    points
}
