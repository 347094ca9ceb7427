//! The 2D shape of a body, seen from above.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The signs of the coordinates of a rectangle's four corners, in order around it.
const CORNER_SIGNS: [Vec2; 4] =
    [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];

/// A rectangle with rounded corners. It is a circle if `half` is zero, and a sharp rectangle if
/// `radius` is zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The centre, as world X and Z.
    pub centre: Vec2,
    /// The unit direction of the rectangle's local X axis.
    pub axis: Vec2,
    /// The half extents of the inner rectangle, in metres.
    pub half: Vec2,
    /// How far the outline extends beyond the inner rectangle, in metres.
    pub radius: f32,
}

/// The separation between an outline and a point or another outline.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    /// The signed distance, in metres. It is negative when the two overlap.
    pub distance: f32,
    /// The unit direction of the shortest way out of the outline.
    pub normal: Vec2,
    /// The nearest point on the outline's edge.
    pub point: Vec2,
}

impl Outline {
    /// Creates a circular outline.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { centre, axis: Vec2::X, half: Vec2::ZERO, radius }
    }

    /// The radius of the bounding circle.
    pub fn bounding_radius(&self) -> f32 {
        self.half.length() + self.radius
    }

    /// Converts a point to the outline's own frame, whose origin is `centre` and whose X is `axis`.
    pub(crate) fn to_local(self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    /// The corners of the outline's oriented bounding rectangle, grown by `margin` on each side.
    pub fn corners(&self, margin: f32) -> [Vec2; 4] {
        let half = self.half + self.radius + margin;
        CORNER_SIGNS.map(|sign| self.centre + self.axis.rotate(sign * half))
    }

    /// The signed distance to `point`, which is negative inside the outline.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        // Each component is how far the point is outside the inner rectangle along that axis.
        let beyond_sides = self.to_local(point).abs() - self.half;
        let beyond_nearest_side = beyond_sides.max_element();
        if beyond_nearest_side <= 0.0 {
            beyond_nearest_side - self.radius
        } else {
            beyond_sides.max(Vec2::ZERO).length() - self.radius
        }
    }

    /// The gap from this outline to `point`.
    pub fn gap_to_point(&self, point: Vec2) -> Gap {
        // By symmetry, work in the positive quadrant of the inner rectangle's frame.
        let local = self.to_local(point);
        let beyond_sides = local.abs() - self.half;
        let outside = beyond_sides.max(Vec2::ZERO);
        let (distance_to_inner, quadrant_normal) = match outside.try_normalize() {
            Some(normal) => (outside.length(), normal),
            None if beyond_sides.x >= beyond_sides.y => (beyond_sides.x, Vec2::X),
            None => (beyond_sides.y, Vec2::Y),
        };

        let distance = distance_to_inner - self.radius;
        let normal = self.axis.rotate(quadrant_normal * local.signum());
        Gap { distance, normal, point: point - normal * distance }
    }

    /// The gap from this outline to `other`.
    pub fn gap_to(&self, other: &Self) -> Gap {
        // An outline with no inner rectangle is a circle, which is a point plus a radius.
        if other.half == Vec2::ZERO {
            let gap = self.gap_to_point(other.centre);
            Gap { distance: gap.distance - other.radius, ..gap }
        } else if self.half == Vec2::ZERO {
            // Measure the other way round, then reverse the normal and move the point to this
            // outline's edge.
            let gap = other.gap_to(self);
            Gap { normal: -gap.normal, point: gap.point + gap.normal * gap.distance, ..gap }
        } else {
            self.gap_between_boxes(other)
        }
    }

    /// Returns the point nearest to `point` that lies at least `margin` inside the outline.
    pub fn confine(&self, point: Vec2, margin: f32) -> Vec2 {
        // Shrink the outline by `margin`. The rounded border shrinks first, and the inner rectangle
        // takes the rest.
        let shrunk = Self {
            half: (self.half - (margin - self.radius).max(0.0)).max(Vec2::ZERO),
            radius: (self.radius - margin).max(0.0),
            ..*self
        };
        let gap = shrunk.gap_to_point(point);
        if gap.distance > 0.0 { gap.point } else { point }
    }

    /// Whether the segment from `from` to `to` comes closer to the outline than `clearance`.
    pub(crate) fn blocks_segment(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let from = self.to_local(from);
        let to = self.to_local(to);
        let clearance = clearance + self.radius;
        // A quick rejection: most segments miss even the bounding rectangle.
        if !segment_crosses_box(from, to, self.half + clearance) {
            return false;
        }

        // A segment that does not cross the inner rectangle is nearest to it either at one of the
        // segment's ends, or at one of the rectangle's corners.
        let end_is_near = |end: Vec2| (end.abs() - self.half).max(Vec2::ZERO).length() < clearance;
        let corner_is_near = |sign: Vec2| {
            let corner = sign * self.half;
            nearest_on_segment(corner, from, to).distance(corner) < clearance
        };
        segment_crosses_box(from, to, self.half)
            || end_is_near(from)
            || end_is_near(to)
            || CORNER_SIGNS.into_iter().any(corner_is_near)
    }

    /// The separating axis test: the widest gap along any of the two rectangles' four axes.
    fn gap_between_boxes(&self, other: &Self) -> Gap {
        let offset = other.centre - self.centre;
        // Projecting onto each outline in turn approximates the nearest point.
        let point = self.gap_to_point(other.gap_to_point(self.centre).point).point;
        let gap_along = |axis: Vec2| Gap {
            distance: offset.dot(axis).abs() - self.extent_along(axis) - other.extent_along(axis),
            normal: axis * offset.dot(axis).signum(),
            point,
        };

        let mut widest = gap_along(self.axis);
        for axis in [self.axis.perp(), other.axis, other.axis.perp()] {
            let gap = gap_along(axis);
            if gap.distance > widest.distance {
                widest = gap;
            }
        }
        widest
    }

    /// Half the length of the outline's projection onto a unit `direction`.
    fn extent_along(&self, direction: Vec2) -> f32 {
        let local = Vec2::new(self.axis.dot(direction), self.axis.perp().dot(direction));
        self.half.dot(local.abs()) + self.radius
    }
}

/// The point of the segment from `from` to `to` that is nearest to `point`.
pub(crate) fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    let fraction = (point - from).dot(along) / along.length_squared().max(1e-12);
    from + along * fraction.clamp(0.0, 1.0)
}

/// Whether a segment touches the axis-aligned box at the origin that has these half extents.
fn segment_crosses_box(from: Vec2, to: Vec2, half: Vec2) -> bool {
    let middle = (from + to) / 2.0;
    let along = (to - from) / 2.0;
    // The separating axis test: first along X and Y, and then along the segment's normal.
    middle.abs().cmple(half + along.abs()).all()
        && along.perp_dot(middle).abs() <= half.x * along.y.abs() + half.y * along.x.abs()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::Random;

    #[test]
    fn a_segment_is_blocked_exactly_when_one_of_its_points_is_too_near() {
        let mut random = Random::new(1);
        for case in 0..2000 {
            let mut point = |limit| vec2(random.within(limit), random.within(limit));
            let outline = Outline {
                centre: point(1.0),
                axis: point(1.0).normalize(),
                half: point(1.0).abs(),
                radius: point(0.5).x.max(0.0),
            };
            let from = point(3.0);
            let to = point(3.0);

            let samples = (0..=500).map(|step| from.lerp(to, step as f32 / 500.0));
            let nearest =
                samples.map(|sample| outline.distance_to(sample)).fold(f32::MAX, f32::min);
            if (nearest - 0.3).abs() > 0.01 {
                assert_eq!(outline.blocks_segment(from, to, 0.3), nearest < 0.3, "case {case}");
            }
        }
    }

    #[test]
    fn gaps_point_from_the_first_outline_to_the_second() {
        let square = |x| Outline { half: Vec2::ONE, ..Outline::circle(vec2(x, 0.0), 0.0) };
        let circle = |x| Outline::circle(vec2(x, 0.0), 1.0);
        for first in [square(0.0), circle(0.0)] {
            for second in [square(1.5), circle(1.5)] {
                let gap = first.gap_to(&second);
                assert_eq!((gap.distance, gap.normal, gap.point), (-0.5, Vec2::X, Vec2::X));
            }
        }
    }
}
