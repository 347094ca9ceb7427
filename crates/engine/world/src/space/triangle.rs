//! One triangle of a mesh, as something that walks meets it.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::outline::{Outline, nearest_on_segment};

/// The rise in a metre of the steepest slope that can be stood on, 50°.
pub(crate) const STEEPEST: f32 = 1.192;

/// A triangle in the world. It is solid from both sides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Triangle {
    /// In the order that its file has them.
    pub corners: [Vec3; 3],
    /// How its plane rises along X and Z. It is infinite for an upright one.
    pub rise: Vec2,
}

/// What is left of a triangle between two heights, as seen from above.
pub(super) struct Slice(ArrayVec<Vec2, 5>);

impl Triangle {
    pub(crate) fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a);
        let is_upright = normal.y * normal.y <= normal.length_squared() * 1e-6;
        Self { corners, rise: if is_upright { Vec2::INFINITY } else { -normal.xz() / normal.y } }
    }

    /// Whether it is level enough to stand on.
    pub fn is_walkable(&self) -> bool {
        self.rise.length_squared() <= STEEPEST * STEEPEST
    }

    /// Its lowest and its highest point.
    pub(super) fn heights(&self) -> [f32; 2] {
        let [a, b, c] = self.corners.map(|it| it.y);
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// Of its plane, which must not be upright.
    pub(super) fn height_at(&self, spot: Vec2) -> f32 {
        self.corners[0].y + self.rise.dot(spot - self.corners[0].xz())
    }

    /// Its point that is nearest to `spot`, as seen from above.
    pub(super) fn nearest(&self, spot: Vec2) -> Vec2 {
        nearest(&self.corners.map(|it| it.xz()), spot)
    }

    pub(super) fn slice(&self, [low, high]: [f32; 2]) -> Slice {
        let mut corners = ArrayVec::new();
        for edge in 0..3 {
            let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
            if (low..=high).contains(&from.y) {
                corners.try_push(from.xz()).ok();
            }
            for level in if from.y < to.y { [low, high] } else { [high, low] } {
                if (from.y - level) * (to.y - level) < 0.0 {
                    corners
                        .try_push(from.xz().lerp(to.xz(), (level - from.y) / (to.y - from.y)))
                        .ok();
                }
            }
        }
        if !self.rise.is_finite() && corners.len() > 2 {
            let farthest = |from: Vec2| {
                corners
                    .iter()
                    .copied()
                    .max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
            };
            let end = farthest(corners[0]).unwrap_or_default();
            corners = ArrayVec::from_iter([end, farthest(end).unwrap_or_default()]);
        }
        Slice(corners)
    }
}

impl Slice {
    pub fn distance_to(&self, spot: Vec2) -> f32 {
        if self.0.is_empty() { f32::INFINITY } else { nearest(&self.0, spot).distance(spot) }
    }

    /// Each edge, drawn back by `inset`.
    pub fn edges(self, inset: f32) -> impl Iterator<Item = Outline> {
        (0..if self.0.len() == 2 { 1 } else { self.0.len() }).filter_map(move |index| {
            let (from, to) = (self.0[index], self.0[(index + 1) % self.0.len()]);
            let (axis, length) = (to - from).normalize_and_length();
            let half = Vec2::new(length / 2.0, 0.0);
            (length > 0.0).then(|| Outline {
                centre: from.midpoint(to),
                axis,
                half,
                radius: -inset,
            })
        })
    }
}

/// The point of a convex polygon that is nearest to `spot`.
fn nearest(corners: &[Vec2], spot: Vec2) -> Vec2 {
    let edges = || (0..corners.len()).map(|it| (corners[it], corners[(it + 1) % corners.len()]));
    let sides = edges().map(|(from, to)| (to - from).perp_dot(spot - from));
    let (least, most) =
        sides.fold((0.0_f32, 0.0_f32), |(least, most), it| (least.min(it), most.max(it)));
    if (least == 0.0) != (most == 0.0) && corners.len() > 2 {
        return spot;
    }
    let points = edges().map(|(from, to)| nearest_on_segment(spot, from, to));
    points
        .min_by(|a, b| a.distance_squared(spot).total_cmp(&b.distance_squared(spot)))
        .unwrap_or(spot)
}
