//! A body as seen from above.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A rectangle with rounded corners. With no `half` it is a circle; with no `radius`, a box.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Its middle.
    pub centre: Vec2,
    /// The unit direction of the rectangle's own X axis.
    pub axis: Vec2,
    /// Half the size of the rectangle inside the rounding.
    pub half: Vec2,
    /// Of its corners.
    pub radius: f32,
}

/// How a point or another outline lies to an outline.
#[derive(Debug, Clone, Copy)]
pub struct Gap {
    /// Negative when they overlap.
    pub distance: f32,
    /// The shortest way out of the outline.
    pub normal: Vec2,
    /// The nearest point of the outline's edge.
    pub point: Vec2,
}

impl Outline {
    /// A circle.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { centre, axis: Vec2::X, half: Vec2::ZERO, radius }
    }

    /// The radius of a circle that holds all of it.
    pub fn reach(&self) -> f32 {
        self.half.length() + self.radius
    }

    pub(crate) fn to_local(self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    /// The corners of the sharp rectangle that lies `margin` outside it.
    pub fn corners(&self, margin: f32) -> [Vec2; 4] {
        signs()
            .map(|sign| self.centre + self.axis.rotate(sign * (self.half + self.radius + margin)))
    }

    /// Negative inside it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let beyond = self.to_local(point).abs() - self.half;
        match beyond.max_element() {
            inside @ ..=0.0 => inside - self.radius,
            _ => beyond.max(Vec2::ZERO).length() - self.radius,
        }
    }

    /// How `point` lies to it.
    pub fn gap_to_point(&self, point: Vec2) -> Gap {
        let local = self.to_local(point);
        let beyond = local.abs() - self.half;
        let outside = beyond.max(Vec2::ZERO);
        let (distance, normal) = match outside.try_normalize() {
            Some(normal) => (outside.length(), normal),
            None if beyond.x >= beyond.y => (beyond.x, Vec2::X),
            None => (beyond.y, Vec2::Y),
        };
        let (distance, normal) =
            (distance - self.radius, self.axis.rotate(normal * local.signum()));
        Gap { distance, normal, point: point - normal * distance }
    }

    /// How `other` lies to it.
    pub fn gap_to(&self, other: &Self) -> Gap {
        if other.half == Vec2::ZERO {
            let gap = self.gap_to_point(other.centre);
            Gap { distance: gap.distance - other.radius, ..gap }
        } else if self.half == Vec2::ZERO {
            let gap = other.gap_to(self);
            Gap { normal: -gap.normal, point: gap.point + gap.normal * gap.distance, ..gap }
        } else {
            self.gap_between_boxes(other)
        }
    }

    /// The nearest point that is `margin` inside it.
    pub fn confine(&self, point: Vec2, margin: f32) -> Vec2 {
        let inner = Self {
            half: (self.half - (margin - self.radius).max(0.0)).max(Vec2::ZERO),
            radius: (self.radius - margin).max(0.0),
            ..*self
        };
        let gap = inner.gap_to_point(point);
        if gap.distance > 0.0 { gap.point } else { point }
    }

    /// Whether the segment comes nearer than `clearance`.
    pub(crate) fn blocks(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let (from, to) = (self.to_local(from), self.to_local(to));
        let clearance = clearance + self.radius;
        if !crosses_box(from, to, self.half + clearance) {
            return false;
        }
        let end_is_near = |end: Vec2| (end.abs() - self.half).max(Vec2::ZERO).length() < clearance;
        let corner_is_near = |sign: Vec2| {
            let corner = sign * self.half;
            nearest_on_segment(corner, from, to).distance(corner) < clearance
        };
        crosses_box(from, to, self.half)
            || end_is_near(from)
            || end_is_near(to)
            || signs().into_iter().any(corner_is_near)
    }

    /// The widest of the four separating axes.
    fn gap_between_boxes(&self, other: &Self) -> Gap {
        let offset = other.centre - self.centre;
        let extent = |of: &Self, along: Vec2| {
            of.half.dot(Vec2::new(of.axis.dot(along), of.axis.perp().dot(along)).abs()) + of.radius
        };
        let along = |axis: Vec2| Gap {
            distance: offset.dot(axis).abs() - extent(self, axis) - extent(other, axis),
            normal: axis * offset.dot(axis).signum(),
            point: self.gap_to_point(other.gap_to_point(self.centre).point).point,
        };
        [self.axis.perp(), other.axis, other.axis.perp()].map(along).into_iter().fold(
            along(self.axis),
            |widest, gap| if gap.distance > widest.distance { gap } else { widest },
        )
    }
}

pub(crate) fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
}

fn signs() -> [Vec2; 4] {
    [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)]
}

fn crosses_box(from: Vec2, to: Vec2, half: Vec2) -> bool {
    let (middle, along) = ((from + to) / 2.0, (to - from) / 2.0);
    middle.abs().cmple(half + along.abs()).all()
        && along.perp_dot(middle).abs() <= half.x * along.y.abs() + half.y * along.x.abs()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::random::Random;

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
            let (from, to) = (point(3.0), point(3.0));
            let along = (0..=500).map(|step| from.lerp(to, step as f32 / 500.0));
            let nearest = along.map(|at| outline.distance_to(at)).fold(f32::MAX, f32::min);
            if (nearest - 0.3).abs() > 0.01 {
                assert_eq!(outline.blocks(from, to, 0.3), nearest < 0.3, "case {case}");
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
