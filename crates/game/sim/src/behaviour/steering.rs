//! Steering behaviours. Each gives a direction, and a spirit sums the directions by weight.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::heading;
use crate::space::Outline;

/// The weighted direction that each steering behaviour asked for in the last tick.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Goals {
    pub wander: Vec2,
    /// Towards the player for a chaser, or away from them for a spirit that flees.
    pub react: Vec2,
    pub keep_to_path: Vec2,
}

impl Goals {
    pub(crate) fn sum(self) -> Vec2 {
        self.wander + self.react + self.keep_to_path
    }
}

/// The direction of `yaw`, turned by `veer` radians.
pub(crate) fn wander(yaw: f32, veer: f32) -> Vec2 {
    heading(yaw + veer)
}

pub(crate) fn seek(from: Vec2, target: Vec2) -> Vec2 {
    (target - from).normalize_or_zero()
}

pub(crate) fn flee(from: Vec2, threat: Vec2) -> Vec2 {
    -seek(from, threat)
}

/// The direction that steers a spirit back to the edge of the rectangle `path`. `predicted` is
/// where the spirit will soon be. The result is zero if that is within `width` metres of the edge.
pub(crate) fn keep_to_path(predicted: Vec2, path: &Outline, width: f32) -> Vec2 {
    let gap = path.gap_to_point(predicted);
    if gap.distance.abs() <= width { Vec2::ZERO } else { seek(predicted, gap.point) }
}

/// Limits `velocity` on each axis, so that a spirit at `spot` can still stop inside the rectangle
/// `pen` by braking at `braking` m/s².
pub(crate) fn brake_for(pen: &Outline, spot: Vec2, velocity: Vec2, braking: f32) -> Vec2 {
    // The speed from which a body can stop within a distance is √(2 × deceleration × distance).
    let max_speed = |distance: Vec2| (2.0 * braking * distance.max(Vec2::ZERO)).map(f32::sqrt);
    let offset = spot - pen.centre;
    let distance_to_min_sides = pen.half + offset;
    let distance_to_max_sides = pen.half - offset;
    velocity.clamp(-max_speed(distance_to_min_sides), max_speed(distance_to_max_sides))
}
