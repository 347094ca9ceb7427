//! One triangle of a mesh, in the form that the character controller needs.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::outline::{Outline, nearest_on_segment};

/// The gradient (rise over run) of the steepest slope that a character can stand on: tan 50°.
pub(crate) const MAX_WALKABLE_GRADIENT: f32 = 1.192;

/// A triangle in world space. It is solid from both sides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Triangle {
    /// The vertices, in the order of the model's file.
    pub corners: [Vec3; 3],
    /// The gradient of the triangle's plane along X and Z. It is infinite if the plane is vertical.
    pub(crate) rise: Vec2,
}

/// The part of a triangle between two heights, seen from above. It is a convex polygon, or a line
/// segment if the triangle is vertical.
pub(super) struct Slice(ArrayVec<Vec2, 5>);

impl Triangle {
    /// Creates a triangle, and computes the gradient of its plane from its normal.
    pub(crate) fn new(corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a);
        let is_vertical = normal.y * normal.y <= normal.length_squared() * 1e-6;
        let rise = if is_vertical { Vec2::INFINITY } else { -normal.xz() / normal.y };
        Self { corners, rise }
    }

    /// Whether the triangle is level enough to stand on.
    pub fn is_walkable(&self) -> bool {
        self.rise.length_squared() <= MAX_WALKABLE_GRADIENT * MAX_WALKABLE_GRADIENT
    }

    /// The heights of the lowest and the highest vertex.
    pub(super) fn heights(&self) -> [f32; 2] {
        let [a, b, c] = self.corners.map(|corner| corner.y);
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The height of the triangle's plane at `spot`. The plane must not be vertical.
    pub(super) fn height_at(&self, spot: Vec2) -> f32 {
        self.corners[0].y + self.rise.dot(spot - self.corners[0].xz())
    }

    /// The point of the triangle that is nearest to `spot`, seen from above.
    pub(super) fn nearest(&self, spot: Vec2) -> Vec2 {
        nearest_in_polygon(&self.corners.map(|corner| corner.xz()), spot)
    }

    /// Clips the triangle to a range of heights.
    pub(super) fn slice(&self, [low, high]: [f32; 2]) -> Slice {
        let mut corners = ArrayVec::new();
        // Walk round the triangle. Keep each vertex that is in the range, and each point at which
        // an edge crosses `low` or `high`.
        for edge in 0..3 {
            let from = self.corners[edge];
            let to = self.corners[(edge + 1) % 3];
            if (low..=high).contains(&from.y) {
                corners.try_push(from.xz()).ok();
            }

            let levels_along_edge = if from.y < to.y { [low, high] } else { [high, low] };
            for level in levels_along_edge {
                let crosses_level = (from.y - level) * (to.y - level) < 0.0;
                if crosses_level {
                    let fraction = (level - from.y) / (to.y - from.y);
                    corners.try_push(from.xz().lerp(to.xz(), fraction)).ok();
                }
            }
        }

        // From above, the corners of a vertical triangle are collinear. Keep only the two ends.
        if !self.rise.is_finite() && corners.len() > 2 {
            let first_end = farthest_from(&corners, corners[0]);
            let second_end = farthest_from(&corners, first_end);
            corners = ArrayVec::from_iter([first_end, second_end]);
        }
        Slice(corners)
    }
}

impl Slice {
    /// The distance to `spot`, in metres. It is infinite if the slice is empty.
    pub fn distance_to(&self, spot: Vec2) -> f32 {
        if self.0.is_empty() {
            f32::INFINITY
        } else {
            nearest_in_polygon(&self.0, spot).distance(spot)
        }
    }

    /// Each edge as an outline with no thickness, which a circle may approach `inset` metres closer
    /// than its radius.
    pub fn edges(self, inset: f32) -> impl Iterator<Item = Outline> {
        let corners = self.0;
        // Two corners make a line segment, whose two edges would be the same.
        let edge_count = if corners.len() == 2 { 1 } else { corners.len() };
        (0..edge_count).filter_map(move |index| {
            let from = corners[index];
            let to = corners[(index + 1) % corners.len()];
            let (axis, length) = (to - from).normalize_and_length();
            (length > 0.0).then(|| Outline {
                centre: from.midpoint(to),
                axis,
                half: Vec2::new(length / 2.0, 0.0),
                radius: -inset,
            })
        })
    }
}

fn farthest_from(points: &[Vec2], from: Vec2) -> Vec2 {
    let by_distance =
        |a: &Vec2, b: &Vec2| a.distance_squared(from).total_cmp(&b.distance_squared(from));
    points.iter().copied().max_by(by_distance).unwrap_or_default()
}

/// The point of a convex polygon that is nearest to `spot`, which is `spot` itself if it is inside.
fn nearest_in_polygon(corners: &[Vec2], spot: Vec2) -> Vec2 {
    let edge = |index: usize| (corners[index], corners[(index + 1) % corners.len()]);
    let edges = || (0..corners.len()).map(edge);

    // A point is inside if it is on the same side of every edge, whichever way the polygon winds.
    let mut min_side = 0.0_f32;
    let mut max_side = 0.0_f32;
    for (from, to) in edges() {
        let side = (to - from).perp_dot(spot - from);
        min_side = min_side.min(side);
        max_side = max_side.max(side);
    }
    // Both values start at zero, so exactly one is still zero if all the signs agree.
    let is_on_one_side = (min_side == 0.0) != (max_side == 0.0);
    if is_on_one_side && corners.len() > 2 {
        return spot;
    }

    edges()
        .map(|(from, to)| nearest_on_segment(spot, from, to))
        .min_by(|a, b| a.distance_squared(spot).total_cmp(&b.distance_squared(spot)))
        .unwrap_or(spot)
}
