//! Line-of-sight tests, which stop an entity from acting through scenery or from another storey.

use glam::Vec3;

use super::{Mask, Solid, Space};
use crate::Id;
use crate::math::lift;

/// Lines of sight keep this fraction of a body's height away from its top and bottom, so that they
/// do not graze a floor.
const MARGIN: f32 = 0.05;

/// The origin of an action, such as a blow, and the range of heights that the action can affect.
#[derive(Clone, Copy)]
pub struct Reach {
    /// The entity that acts. Its own body does not block its line of sight.
    pub id: Id,
    /// The point where lines of sight start.
    pub from: Vec3,
    /// The lowest and the highest world Y that the action affects.
    pub heights: [f32; 2],
}

impl Reach {
    /// A reach that extends `range` metres above and below `from`.
    pub fn around(id: Id, from: Vec3, range: f32) -> Self {
        Self { id, from, heights: [from.y - range, from.y + range] }
    }

    /// The reach of a character that stands at `feet`. Lines of sight start at its shoulder, and it
    /// reaches `height` metres above and below its feet.
    pub fn from_shoulder(id: Id, feet: Vec3, height: f32) -> Self {
        let shoulder = feet + Vec3::Y * height * (1.0 - 2.0 * MARGIN);
        Self { id, from: shoulder, heights: [feet.y - height, feet.y + height] }
    }
}

impl Space {
    /// Whether the segment between two points is clear of scenery, apart from the `ignored`
    /// entities. What the player holds does not count, since it moves with their own view.
    pub fn is_in_sight(&self, from: Vec3, to: Vec3, ignored: &[Id]) -> bool {
        self.is_clear(from, to, Mask::SCENERY.past_held(), ignored)
    }

    /// Whether no body in `mask` lies between two points, apart from the `ignored` entities.
    fn is_clear(&self, from: Vec3, to: Vec3, mask: Mask, ignored: &[Id]) -> bool {
        self.physics.first_on_ray(from, to, mask, |id| ignored.contains(&id)).is_none()
    }

    /// Whether an action can affect `target`: the target overlaps the heights of `reach`, and is in
    /// its line of sight. The caller must check the horizontal distance.
    ///
    /// Two lines of sight are tried: the most level one, and one to the target's top. An object
    /// that the player holds blocks everyone's lines but the player's own.
    pub fn reaches(&self, reach: Reach, target: &Solid) -> bool {
        let [low, high] = reach.heights;
        let overlaps_heights = low <= target.top && target.bottom <= high;

        let margin = (target.top - target.bottom) * MARGIN;
        let top_aim = target.top - margin;
        let level_aim = reach.from.y.min(top_aim).max(target.bottom + margin);
        let mask = if reach.id == Id::PLAYER { Mask::SCENERY.past_held() } else { Mask::SCENERY };
        let is_visible_at = |height| {
            let point = lift(target.outline.centre, height);
            self.is_clear(reach.from, point, mask, &[reach.id, target.id])
        };

        overlaps_heights && (is_visible_at(level_aim) || is_visible_at(top_aim))
    }
}
