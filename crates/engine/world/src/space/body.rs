//! The body component, and the upright solid that walkers take it for.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d_f64::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::triangle::{STEEPEST, Triangle};
use super::{Category, Mask, Outline};
use crate::math::{heading, lift};
use crate::{Id, Pose};

/// Metres a second at which a body leaves one that it finds itself inside.
pub const SEPARATION_SPEED: f32 = 1.0;

/// The cosine of 2°. What leans less counts as upright.
const UPRIGHT: f32 = 0.9994;

/// Water blocks by its outline, so it counts as this much higher than its surface.
pub(super) const WATER_REACH: f32 = 0.3;

/// A collider's shape. It fills the body's size.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it")]
pub enum Shape {
    Box,
    /// A wedge that rises in the direction it faces.
    Ramp,
    Cylinder,
    Capsule,
    Ball,
    /// It lies flat, and is as thick as it is high.
    Ring,
    /// The triangles of its model.
    Mesh,
    /// The convex hull of those.
    Hull,
}

impl Shape {
    /// `size`, with a round shape's diameter taken from X.
    pub(crate) fn fitted(self, size: Vec3) -> Vec3 {
        match self {
            Self::Box | Self::Ramp | Self::Mesh | Self::Hull => size,
            Self::Cylinder | Self::Capsule | Self::Ring => size.with_z(size.x),
            Self::Ball => Vec3::splat(size.x),
        }
    }

    /// The radius of the circle that holds it at any yaw.
    pub(crate) fn reach(self, size: Vec3) -> f32 {
        if matches!(self, Self::Box | Self::Ramp | Self::Mesh) {
            size.xz().length() / 2.0
        } else {
            size.x / 2.0
        }
    }
}

/// What a body is made of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Material {
    /// In kilograms. With none it is of light wood.
    pub mass: Option<f32>,
    /// Of two that touch, the lesser counts.
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce. Of two that touch, the greater counts.
    pub bounce: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { mass: None, friction: 0.7, bounce: 0.0 }
    }
}

/// What moves a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// Nothing.
    Fixed,
    /// Moved by its behaviour.
    Kinematic,
    /// Moved by rapier.
    Dynamic,
}

/// The component of an entity that can be touched. Its origin is the middle of its base.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its collider.
    pub shape: Shape,
    /// The full extent. Round shapes take their diameter from X.
    pub size: Vec3,
    /// What moves it.
    pub motion: Motion,
    /// What it counts as in masks.
    pub category: Category,
    /// What stops it.
    pub blocked_by: Mask,
    /// `None` for one of the crowd.
    pub(crate) rigid: Option<RigidBodyHandle>,
}

/// A body in its place: an outline between two heights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    /// Its entity.
    pub id: Id,
    /// A copy of the component.
    pub body: Body,
    /// As seen from above.
    pub outline: Outline,
    /// The height of its lowest point.
    pub bottom: f32,
    /// The height of its highest point.
    pub top: f32,
    /// Of a tilted box, the upward face: its height over the centre, and its rise along X and Z.
    pub slope: Option<(f32, Vec2)>,
    /// Of a mesh, the one triangle that this stands for. The outline is then only a circle around it.
    pub triangle: Option<Triangle>,
}

impl Solid {
    /// `body` at `pose`.
    pub fn new(id: Id, body: Body, pose: Pose) -> Self {
        let half = body.size / 2.0;
        let middle = pose.transform(Vec3::Y * half.y);
        if pose.up().y < UPRIGHT && body.shape != Shape::Ball {
            return Self::tilted(id, body, Pose { pos: middle, ..pose });
        }
        let outline = match body.shape {
            Shape::Box | Shape::Ramp | Shape::Mesh => Outline {
                centre: middle.xz(),
                axis: heading(pose.yaw()).perp(),
                half: half.xz(),
                radius: 0.0,
            },
            _ => Outline::circle(middle.xz(), half.x),
        };
        let (bottom, mut top) = if body.shape == Shape::Ball && pose.up().y < UPRIGHT {
            (middle.y - half.y, middle.y + half.y)
        } else if body.motion == Motion::Dynamic {
            let half_height = (pose.rot.conjugate() * Vec3::Y).abs().dot(half);
            (middle.y - half_height, middle.y + half_height)
        } else {
            (pose.pos.y, pose.pos.y + body.size.y)
        };
        if body.category == Category::WATER {
            top += WATER_REACH;
        }
        Self { id, body, outline, bottom, top, slope: None, triangle: None }
    }

    pub(crate) fn of_triangle(id: Id, body: Body, corners: [Vec3; 3]) -> Self {
        let (triangle, [a, b, c]) = (Triangle::new(corners), corners.map(|it| it.xz()));
        let (low, high, [bottom, top]) = (a.min(b).min(c), a.max(b).max(c), triangle.heights());
        let outline = Outline::circle(low.midpoint(high), low.distance(high) / 2.0);
        Self { id, body, outline, bottom, top, slope: None, triangle: Some(triangle) }
    }

    /// Along the floor; negative inside any but a triangle.
    pub fn distance_to(&self, spot: Vec2) -> f32 {
        self.triangle
            .as_ref()
            .map_or(self.outline.distance_to(spot), |it| it.nearest(spot).distance(spot))
    }

    /// The upright box around a body whose middle is at `pose`.
    fn tilted(id: Id, body: Body, Pose { pos, rot }: Pose) -> Self {
        let arms = Vec3::AXES.map(|axis| rot * (axis * body.size / 2.0));
        let most = |measure: fn(&Vec3) -> f32| {
            arms.into_iter().max_by(|a, b| measure(a).total_cmp(&measure(b))).unwrap_or_default()
        };
        let extent = |along: Vec3| arms.iter().map(|arm| arm.dot(along).abs()).sum::<f32>();
        let axis = most(|arm| arm.xz().length()).xz().normalize_or(Vec2::X);
        let half = Vec2::new(extent(lift(axis, 0.0)), extent(lift(axis.perp(), 0.0)));
        let up = most(|arm| arm.normalize().y.abs());
        let up = up * up.y.signum();
        Self {
            id,
            body: Body {
                shape: if body.shape == Shape::Mesh { Shape::Mesh } else { Shape::Box },
                ..body
            },
            outline: Outline { centre: pos.xz(), axis, half, radius: 0.0 },
            bottom: pos.y - extent(Vec3::Y),
            top: pos.y + extent(Vec3::Y),
            slope: Some((pos.y + up.length_squared() / up.y, -up.xz() / up.y)),
            triangle: None,
        }
    }

    pub(crate) fn is_steep(&self) -> bool {
        self.body.shape == Shape::Ramp && self.body.size.y > self.body.size.z * STEEPEST
    }

    /// What feet at this height meet. To them a steep ramp is a wall: the part of it that is higher.
    pub(crate) fn met_at(&self, height: f32) -> Self {
        if !self.is_steep() {
            return *self;
        }
        let below = ((height - self.bottom) / (self.top - self.bottom)).clamp(0.0, 1.0);
        let (mut outline, cut) = (self.outline, self.outline.half.y * below);
        outline.centre -= outline.axis.perp() * cut;
        outline.half.y -= cut;
        Self { outline, body: Body { shape: Shape::Box, ..self.body }, ..*self }
    }

    /// The height of the upper surface where it is nearest to `spot`.
    pub fn top_near(&self, spot: Vec2) -> f32 {
        if let Some(triangle) = self.triangle.as_ref().filter(|it| it.rise.is_finite()) {
            return triangle.height_at(triangle.nearest(spot)).min(self.top).max(self.bottom);
        }
        if let Some((middle, rise)) = self.slope {
            let offset = self.outline.confine(spot, 0.0) - self.outline.centre;
            return (middle + rise.dot(offset)).min(self.top).max(self.bottom);
        }
        if self.body.shape != Shape::Ramp {
            return self.top;
        }
        let risen = 0.5 - self.outline.to_local(spot).y / self.body.size.z;
        self.bottom + (self.top - self.bottom) * risen.clamp(0.0, 1.0)
    }
}
