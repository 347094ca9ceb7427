//! An upright circle that steps, stands and slides among solids.

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use super::body::SEPARATION_SPEED;
use super::{Mask, Outline, Solid, Space};
use crate::{DT, Scratch};

/// The share of its radius by which a walker may overlap an obstacle.
const SLOP: f32 = 0.01;
const MOST_SUBSTEPS: f32 = 256.0;

/// The shape of a character, for moving it among solids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    /// In metres.
    pub radius: f32,
    /// In metres.
    pub height: f32,
    /// The highest ledge that it walks onto.
    pub step: f32,
    /// What stops it.
    pub blocked_by: Mask,
}

impl Walker {
    /// For a body of `size`.
    pub fn new(size: Vec3, step: f32, blocked_by: Mask) -> Self {
        Self { radius: size.x / 2.0, height: size.y, step, blocked_by }
    }

    /// The fixed solids that matter to a move of up to `travel`, in any order.
    pub fn unsorted_scenery(
        self,
        space: &Space,
        feet: Vec3,
        travel: f32,
    ) -> impl Iterator<Item = &Solid> {
        let heights = self.heights(feet, travel);
        space.scenery_near(feet.xz(), self.radius + travel, heights, self.blocked_by)
    }

    pub(crate) fn heights(self, feet: Vec3, travel: f32) -> [f32; 2] {
        [feet.y - self.step - travel, feet.y + self.height + travel]
    }

    /// Whether the solid is too high to step onto and too low to pass under.
    pub(crate) fn is_stopped_by(self, solid: &Solid, feet: Vec3) -> bool {
        solid.top_near(feet.xz()) > feet.y + self.step && solid.bottom < feet.y + self.height
    }

    /// The outlines of those of `solids` that stop it.
    pub fn obstacles(self, solids: &[Solid], feet: Vec3) -> Scratch<Outline> {
        let met = solids.iter().map(|solid| solid.met_at(feet.y));
        met.filter(|solid| self.is_stopped_by(solid, feet)).map(|solid| solid.outline).collect()
    }

    /// Casts a disc of radius `sole` down from a step above the feet; gives what it meets, and the
    /// height of that.
    pub fn ground(self, solids: &[Solid], feet: Vec3, sole: f32) -> Option<(&Solid, f32)> {
        solids
            .iter()
            .map(|solid| (solid, solid.met_at(feet.y)))
            .filter(|(_, met)| met.outline.distance_to(feet.xz()) <= sole)
            .map(|(solid, met)| (solid, met.top_near(feet.xz())))
            .filter(|&(_, top)| top <= feet.y + self.step)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The lowest underside above the walker's head.
    pub fn ceiling(self, solids: &[Solid], feet: Vec3) -> Option<f32> {
        solids
            .iter()
            .filter(|solid| solid.outline.distance_to(feet.xz()) < self.radius * (1.0 - 2.0 * SLOP))
            .map(|solid| solid.bottom)
            .filter(|&bottom| bottom >= feet.y + self.height)
            .min_by(f32::total_cmp)
    }
}

/// Moves a circle by `motion`, sliding along `obstacles`, and gently out of any that it starts in.
pub fn slide(from: Vec2, motion: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    slide_separating(from, motion, radius, obstacles, SEPARATION_SPEED * DT)
}

/// As [`slide`], with the farthest that an obstacle which it starts in may push it.
///
/// It cannot cross one, however thin: each substep is shorter than the radius, and is kept only if
/// it ends as clear of every obstacle as it began.
pub(crate) fn slide_separating(
    from: Vec2,
    motion: Vec2,
    radius: f32,
    obstacles: &[Outline],
    separation: f32,
) -> Vec2 {
    if obstacles.is_empty() {
        return from + motion;
    }
    // Measured from the start, substeps are as exact far from the origin as near it.
    let mut obstacles: Scratch<_> =
        obstacles.iter().map(|it| Outline { centre: it.centre - from, ..*it }).collect();
    let clearance = |obstacle: &Outline, at| obstacle.distance_to(at);
    if obstacles.iter().any(|obstacle| clearance(obstacle, Vec2::ZERO) < radius / 2.0) {
        let way_out = push_out(Vec2::ZERO, radius, &obstacles);
        return from + way_out.clamp_length_max(separation.min(radius / 4.0));
    }
    for obstacle in obstacles.iter_mut() {
        obstacle.radius -= (radius - clearance(obstacle, Vec2::ZERO) - separation).max(0.0);
    }

    let longest = radius * 0.4;
    let substeps = (motion.length() / longest).ceil().clamp(1.0, MOST_SUBSTEPS);
    let substep = (motion / substeps).clamp_length_max(longest);
    let mut at = Vec2::ZERO;
    for _ in 0..substeps as u32 {
        let next = push_out(at + substep, radius, &obstacles);
        let stays_clear = |obstacle| {
            clearance(obstacle, next) >= clearance(obstacle, at).min(radius * (1.0 - SLOP))
        };
        if next.distance(at) >= radius || !obstacles.iter().all(stays_clear) {
            break;
        }
        at = next;
    }
    from + at
}

/// The place near `spot` where a circle touches no obstacle, as far as a few pushes can find it.
pub(crate) fn push_out(mut spot: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    for _ in 0..4 {
        let before = spot;
        for obstacle in obstacles {
            let gap = obstacle.gap_to_point(spot);
            spot += gap.normal * (radius - gap.distance).max(0.0);
        }
        if spot == before {
            break;
        }
    }
    spot
}
