//! The way that a teleport took, so that the player enters the zones that a walker would have.

use glam::{Vec3, Vec3Swizzles};

use crate::math::lift;
use crate::space::Mask;
use crate::space::character_controller::Walker;
use crate::{Id, World};

/// Bounds the work for a very thin body, or a very long teleport.
const MAX_STEPS: f32 = 1000.0;

/// The positions of the player's feet along this tick's teleport, from its start to its landing. It
/// is one of the world's caches, and not state, because the zones empty it in the same tick.
#[derive(Default)]
pub(crate) struct Route(pub Vec<Vec3>);

impl Route {
    /// Stores points along the straight line from the player's feet to `landing` in the world's
    /// `Route` cache. The points are at most one body radius apart, unless that would take more
    /// than [`MAX_STEPS`].
    ///
    /// Each point is moved onto the ground. Where there is no ground near the heights of the two
    /// ends, as over a gap, the point stays on the line.
    pub(super) fn record(world: &mut World, walker: Walker, landing: Vec3) {
        let start = world.pose(Id::PLAYER).pos;
        let highest = start.y.max(landing.y) + walker.step;
        let lowest = start.y.min(landing.y) - walker.step;
        let step_count =
            (start.xz().distance(landing.xz()) / walker.radius).ceil().clamp(1.0, MAX_STEPS);

        // Take the list out of the cache, so that the world can be borrowed for the raycasts.
        let Self(mut points) = std::mem::take(world.cache());
        for step in 1..=step_count as u32 {
            let on_line = start.lerp(landing, step as f32 / step_count);
            let [above, below] = [highest, lowest].map(|height| lift(on_line.xz(), height));
            let ground = world.cast_ray(above, below, Mask::SCENERY.past_held());
            points.push(ground.map_or(on_line, |hit| above - Vec3::Y * hit.distance));
        }
        *world.cache() = Self(points);
    }
}
