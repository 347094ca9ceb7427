//! Whether one thing can act on another: nothing does so through scenery, or from another storey.

use glam::Vec3;

use super::{Mask, Solid, Space};
use crate::Id;
use crate::math::lift;

/// The share of a body's height, at each end, that no line is drawn to: it would graze the floor.
const MARGIN: f32 = 0.05;

/// Where an action comes from, and the heights that it gets to.
#[derive(Clone, Copy)]
pub struct Reach {
    /// Who acts. Its own body does not get in the way.
    pub id: Id,
    /// Where lines of sight start.
    pub from: Vec3,
    /// The lowest and the highest.
    pub heights: [f32; 2],
}

impl Reach {
    /// As far as `range` above and below `from`.
    pub fn around(id: Id, from: Vec3, range: f32) -> Self {
        Self { id, from, heights: [from.y - range, from.y + range] }
    }

    /// From the shoulder of one who stands at `feet`: up to its own height, and as far down.
    pub fn of_arm(id: Id, feet: Vec3, height: f32) -> Self {
        let from = feet + Vec3::Y * height * (1.0 - 2.0 * MARGIN);
        Self { id, from, heights: [feet.y - height, feet.y + height] }
    }
}

impl Space {
    /// Whether no scenery but the `ignored` lies between two points.
    pub fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[Id]) -> bool {
        self.physics.first_on_ray(from, to, Mask::SCENERY, |id| ignored.contains(&id)).is_none()
    }

    /// Whether `target` is within the heights of `reach`, and in sight of it either level or at its
    /// top. The distance along the floor is the caller's to check.
    pub fn reaches(&self, reach: Reach, target: &Solid) -> bool {
        let (Reach { id, from, heights: [low, high] }, Solid { bottom, top, .. }) =
            (reach, *target);
        let margin = (top - bottom) * MARGIN;
        let sees = |y| self.is_in_sight(from, lift(target.outline.centre, y), &[id, target.id]);
        low <= top
            && bottom <= high
            && (sees(from.y.min(top - margin).max(bottom + margin)) || sees(top - margin))
    }
}
