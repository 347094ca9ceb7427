//! The body component, and the upright solid that walkers take it for.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d_f64::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Category, Mask, Outline};
use crate::math::heading;
use crate::{Id, Pose};

/// Metres a second at which a body leaves one that it finds itself inside.
pub const SEPARATION_SPEED: f32 = 1.0;

/// Water blocks by its outline, so it counts as this much higher than its surface.
pub(super) const WATER_REACH: f32 = 0.3;

/// The rise in a metre of the steepest slope that can be stood on, 50°.
pub(crate) const STEEPEST: f32 = 1.192;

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
}

impl Shape {
    /// The radius of the circle that holds it at any yaw.
    pub(crate) fn reach(self, size: Vec3) -> f32 {
        if matches!(self, Self::Box | Self::Ramp) { size.xz().length() / 2.0 } else { size.x / 2.0 }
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
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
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
#[derive(Debug, Clone, Copy)]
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
}

impl Solid {
    /// `body` at `pose`.
    pub fn new(id: Id, body: Body, pose: Pose) -> Self {
        let half = body.size / 2.0;
        let middle = pose.transform(Vec3::Y * half.y);
        let outline = match body.shape {
            Shape::Box | Shape::Ramp => Outline {
                centre: middle.xz(),
                axis: heading(pose.yaw()).perp(),
                half: half.xz(),
                radius: 0.0,
            },
            Shape::Cylinder | Shape::Capsule | Shape::Ball => Outline::circle(middle.xz(), half.x),
        };
        let (bottom, mut top) = if body.motion == Motion::Dynamic {
            let half_height = (pose.rot.conjugate() * Vec3::Y).abs().dot(half);
            (middle.y - half_height, middle.y + half_height)
        } else {
            (pose.pos.y, pose.pos.y + body.size.y)
        };
        if body.category == Category::WATER {
            top += WATER_REACH;
        }
        Self { id, body, outline, bottom, top }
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
        if self.body.shape != Shape::Ramp {
            return self.top;
        }
        let risen = 0.5 - self.outline.to_local(spot).y / self.body.size.z;
        self.bottom + (self.top - self.bottom) * risen.clamp(0.0, 1.0)
    }
}
