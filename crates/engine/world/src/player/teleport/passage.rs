//! Checks that a teleport has an opening that the player's body fits through.
//!
//! The arc is only a line, so it passes between bars and through a letter slot. To tell those from a
//! doorway or a window, a crouching body is dragged along the arc, sliding round whatever it grazes.

use glam::Vec3;

use crate::World;
use crate::space::character_controller::Walker;
use crate::space::{Cast, Mask};

/// The dragged body is this fraction of the real one's size, so that it starts and ends clear of the
/// floor and of any wall that the player stands against.
const SIZE_FRACTION: f32 = 0.9;
/// The height of a crouching body, in metres. An opening must be at least this high.
const CROUCHING_HEIGHT: f32 = 0.9;
/// The body is dragged toward every third point of the arc.
const ARC_STRIDE: usize = 3;
const SLIDES_PER_MOVE: usize = 3;
/// The body keeps this many metres from a surface that it slides along.
const SKIN: f32 = 0.002;
/// The body has arrived if it ends within this many metres of its destination.
const ARRIVAL_TOLERANCE: f32 = 0.02;
/// The body is stuck once it lags this many metres behind the arc.
const MAX_LAG: f32 = 1.0;

/// Whether a teleport has an opening that the player's body fits through. `start` and `end` are the
/// positions of the feet.
///
/// It drags a capsule, which is crouching and slightly thinner than the body, from one to the
/// other. It tries the straight line first, and then the teleport's `arc`.
pub(super) fn exists(world: &World, walker: Walker, [start, end]: [Vec3; 2], arc: &[Vec3]) -> bool {
    let body = Capsule {
        world,
        radius: walker.radius * SIZE_FRACTION,
        height: (walker.height * SIZE_FRACTION).min(CROUCHING_HEIGHT),
        blocked_by: walker.blocked_by,
    };
    // At both ends, the capsule is placed in the upper part of the real body, clear of the floor.
    // Its top is a little below the real top, by half of the height that `SIZE_FRACTION` takes
    // away.
    let top = walker.height * (1.0 + SIZE_FRACTION) / 2.0;
    let centre_from_feet = Vec3::Y * (top - body.height / 2.0);
    let from = start + centre_from_feet;
    let to = end + centre_from_feet;

    // The arc may skim a sill or a lintel, so the body is also tried above it and below it.
    let along_arc = |offset: f32| {
        let points = arc.iter().step_by(ARC_STRIDE).map(|&point| point + Vec3::Y * offset);
        body.can_follow(from, points, to)
    };
    body.can_follow(from, [], to)
        || [0.0, body.height / 2.0, -body.height / 2.0].into_iter().any(along_arc)
}

/// An upright capsule that is dragged through the world.
struct Capsule<'a> {
    world: &'a World,
    radius: f32,
    height: f32,
    blocked_by: Mask,
}

impl Capsule<'_> {
    /// Whether the capsule's centre arrives at `to` when it is dragged there by way of `points`.
    fn can_follow(&self, from: Vec3, points: impl IntoIterator<Item = Vec3>, to: Vec3) -> bool {
        let mut centre = from;
        for point in points {
            centre = self.drag(centre, point);
            if centre.distance(point) > MAX_LAG {
                return false;
            }
        }
        // The second pull finishes a move that the first one began by sliding off an edge.
        self.drag(self.drag(centre, to), to).distance(to) < ARRIVAL_TOLERANCE
    }

    /// Moves the capsule's centre toward `target`, sliding along what it hits. Returns where it ends.
    fn drag(&self, mut centre: Vec3, mut target: Vec3) -> Vec3 {
        for _ in 0..SLIDES_PER_MOVE {
            if centre.distance(target) < SKIN {
                break;
            }
            let cast =
                Cast { from: centre, to: target, radius: self.radius, overlap_counts: false };
            let Some(hit) =
                self.world.space.physics.cast_capsule(cast, self.height, self.blocked_by)
            else {
                return target;
            };

            // Stop just off the surface, and project the rest of the move onto it.
            centre = centre.move_towards(target, hit.distance) + hit.normal * SKIN;
            target = centre + (target - centre).reject_from_normalized(hit.normal);
        }
        centre
    }
}
