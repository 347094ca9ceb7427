//! Steering goals. Each gives a direction of at most unit length; an agent sums them by weight.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::heading;
use crate::space::Outline;

/// What each goal asked for in the last tick, weight included.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Goals {
    pub wander: Vec2,
    /// Seek or flee.
    pub react: Vec2,
    pub keep_to_path: Vec2,
}

impl Goals {
    pub(crate) fn sum(self) -> Vec2 {
        self.wander + self.react + self.keep_to_path
    }
}

/// Onward, veering by `whim` radians.
pub(crate) fn wander(yaw: f32, whim: f32) -> Vec2 {
    heading(yaw + whim)
}

pub(crate) fn seek(from: Vec2, target: Vec2) -> Vec2 {
    (target - from).normalize_or_zero()
}

pub(crate) fn flee(from: Vec2, threat: Vec2) -> Vec2 {
    -seek(from, threat)
}

/// Nothing while `predicted` is within `width` of the edge of `path`; else the way back to it.
pub(crate) fn keep_to_path(predicted: Vec2, path: &Outline, width: f32) -> Vec2 {
    let gap = path.gap_to_point(predicted);
    if gap.distance.abs() <= width { Vec2::ZERO } else { seek(predicted, gap.point) }
}

/// The part of `velocity` from which it can still brake before the sides of `pen`.
pub(crate) fn brake_for(pen: &Outline, spot: Vec2, velocity: Vec2, braking: f32) -> Vec2 {
    let fastest = |room: Vec2| (2.0 * braking * room.max(Vec2::ZERO)).map(f32::sqrt);
    let offset = spot - pen.centre;
    velocity.clamp(-fastest(pen.half + offset), fastest(pen.half - offset))
}
