//! The [`Body`] component, and [`Solid`], the upright approximation of a body that walkers collide
//! with.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rapier3d_f64::prelude::RigidBodyHandle;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::triangle::{MAX_WALKABLE_GRADIENT, Triangle};
use super::{Category, Mask, Outline};
use crate::math::{heading, lift};
use crate::{Id, Pose};

/// The speed at which a body is pushed out of another that it overlaps, in metres per second.
pub const SEPARATION_SPEED: f32 = 1.0;

/// A dynamic body that fits within this radius, in metres, is small. A walker kicks it along instead
/// of stepping onto it, and meets it as one box whatever its parts.
pub(crate) const SMALL_BODY_RADIUS: f32 = 0.3;

/// The cosine of 2°. A body that leans less than this counts as upright.
const UPRIGHT_COSINE: f32 = 0.9994;

/// Water blocks walkers at its outline like a low wall, so its solid extends this many metres above
/// its surface.
pub(super) const WATER_EXTRA_HEIGHT: f32 = 0.3;

/// The shape of a collider, which is scaled to fill the body's size.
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
    /// A torus that lies flat. The diameter of its tube is the body's height.
    Ring,
    /// The triangles of the entity's model.
    Mesh,
    /// The convex hull of the entity's model.
    Hull,
}

impl Shape {
    /// Adjusts `size` to suit the shape: a round shape takes its diameter from X.
    pub(crate) fn fitted(self, size: Vec3) -> Vec3 {
        match self {
            Self::Box | Self::Ramp | Self::Mesh | Self::Hull => size,
            Self::Cylinder | Self::Capsule | Self::Ring => size.with_z(size.x),
            Self::Ball => Vec3::splat(size.x),
        }
    }

    /// The radius of a circle that contains the shape at any yaw, seen from above.
    pub(crate) fn bounding_radius(self, size: Vec3) -> f32 {
        if matches!(self, Self::Box | Self::Ramp | Self::Mesh) {
            size.xz().length() / 2.0
        } else {
            size.x / 2.0
        }
    }
}

/// The physical properties of a body.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Material {
    /// The mass, in kilograms. With `None`, the body has the density of light wood.
    pub mass: Option<f32>,
    /// The coefficient of friction. A contact uses the lower of the two bodies' values.
    pub friction: f32,
    /// The coefficient of restitution: the fraction of its speed that a body keeps in a bounce. A
    /// contact uses the higher of the two bodies' values.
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
    /// Never moves.
    Fixed,
    /// Moved by game code, which sets its pose.
    Kinematic,
    /// Moved by rapier.
    Dynamic,
}

/// The component of an entity that collides. The entity's origin is the centre of the body's base.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The shape of the collider.
    pub shape: Shape,
    /// The full extent, in metres. Round shapes take their diameter from X.
    pub size: Vec3,
    /// Whether the body is fixed, kinematic or dynamic.
    pub motion: Motion,
    /// The body's collision layer.
    pub category: Category,
    /// The categories that stop this body.
    pub blocked_by: Mask,
    /// The body's handle in rapier, or `None` for a crowd member.
    pub(crate) rigid: Option<RigidBodyHandle>,
}

impl Body {
    /// Whether the body is a crowd member, which rapier does not hold.
    pub(crate) fn is_in_the_crowd(&self) -> bool {
        self.rigid.is_none()
    }

    /// Whether the body is dynamic and fits within [`SMALL_BODY_RADIUS`].
    pub(crate) fn is_small(&self) -> bool {
        self.motion == Motion::Dynamic && self.size.length() / 2.0 < SMALL_BODY_RADIUS
    }
}

/// A body at its current pose, approximated as an outline that is extruded between two heights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    /// The body's entity.
    pub id: Id,
    /// A copy of the entity's [`Body`].
    pub body: Body,
    /// The shape, seen from above.
    pub outline: Outline,
    /// The height of the lowest point.
    pub bottom: f32,
    /// The height of the highest point.
    pub top: f32,
    /// For a tilted body, the plane of the upward face: its height at the outline's centre, and its
    /// gradient along X and Z.
    pub(crate) slope: Option<(f32, Vec2)>,
    /// For a mesh, the one triangle that this solid represents. The outline is then only that
    /// triangle's bounding circle.
    pub triangle: Option<Triangle>,
}

impl Solid {
    /// Creates the solid for `body` at `pose`.
    pub(crate) fn new(id: Id, body: Body, pose: Pose) -> Self {
        let half = body.size / 2.0;
        let centre = pose.transform(Vec3::Y * half.y);
        let is_tilted = pose.up().y < UPRIGHT_COSINE;
        if is_tilted && body.shape != Shape::Ball {
            return Self::tilted(id, body, centre, pose.rot);
        }

        let outline = match body.shape {
            Shape::Box | Shape::Ramp | Shape::Mesh => Outline {
                centre: centre.xz(),
                axis: heading(pose.yaw()).perp(),
                half: half.xz(),
                radius: 0.0,
            },
            _ => Outline::circle(centre.xz(), half.x),
        };

        let (bottom, mut top) = if is_tilted {
            // Only a ball gets here, and its height does not depend on its rotation.
            (centre.y - half.y, centre.y + half.y)
        } else if body.motion == Motion::Dynamic {
            // A dynamic body that counts as upright may still lean a little, so its box is
            // projected onto the vertical.
            let half_height = (pose.rot.conjugate() * Vec3::Y).abs().dot(half);
            (centre.y - half_height, centre.y + half_height)
        } else {
            (pose.pos.y, pose.pos.y + body.size.y)
        };
        if body.category == Category::WATER {
            top += WATER_EXTRA_HEIGHT;
        }
        Self { id, body, outline, bottom, top, slope: None, triangle: None }
    }

    /// Creates the solid for one triangle of a mesh body. `corners` are in world space.
    pub(crate) fn from_triangle(id: Id, body: Body, corners: [Vec3; 3]) -> Self {
        let triangle = Triangle::new(corners);
        let [bottom, top] = triangle.heights();

        let [a, b, c] = corners.map(|corner| corner.xz());
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        let outline = Outline::circle(low.midpoint(high), low.distance(high) / 2.0);
        Self { id, body, outline, bottom, top, slope: None, triangle: Some(triangle) }
    }

    /// The horizontal distance to `spot`. Inside the solid it is negative, or zero for a triangle.
    pub fn distance_to(&self, spot: Vec2) -> f32 {
        match &self.triangle {
            Some(triangle) => triangle.nearest(spot).distance(spot),
            None => self.outline.distance_to(spot),
        }
    }

    /// A quick test for skipping triangles. Returns whether the solid is a triangle whose bounding
    /// circle is more than `reach` metres from `spot`.
    pub(crate) fn is_a_far_triangle(&self, spot: Vec2, reach: f32) -> bool {
        self.triangle.is_some() && self.outline.distance_to(spot) > reach
    }

    /// Approximates a tilted body as an upright bounding box with a sloping top.
    fn tilted(id: Id, body: Body, centre: Vec3, rotation: Quat) -> Self {
        let half_axes = Vec3::AXES.map(|axis| rotation * (axis * body.size / 2.0));
        let half_axis_with_most = |measure: fn(&Vec3) -> f32| {
            let by_measure = |a: &Vec3, b: &Vec3| measure(a).total_cmp(&measure(b));
            half_axes.into_iter().max_by(by_measure).unwrap_or_default()
        };
        let extent_along =
            |direction: Vec3| half_axes.iter().map(|axis| axis.dot(direction).abs()).sum::<f32>();

        // The outline is aligned with the body's axis that is longest when seen from above.
        let axis = half_axis_with_most(|axis| axis.xz().length()).xz().normalize_or(Vec2::X);
        let half = Vec2::new(extent_along(lift(axis, 0.0)), extent_along(lift(axis.perp(), 0.0)));

        // The top is the face whose normal is nearest to vertical.
        let most_vertical = half_axis_with_most(|axis| axis.normalize().y.abs());
        let up = most_vertical * most_vertical.y.signum();
        // `up` goes from the body's centre to the middle of that face, along the face's normal.
        let top_over_centre = centre.y + up.length_squared() / up.y;
        let gradient = -up.xz() / up.y;

        let shape = if body.shape == Shape::Mesh { Shape::Mesh } else { Shape::Box };
        Self {
            id,
            body: Body { shape, ..body },
            outline: Outline { centre: centre.xz(), axis, half, radius: 0.0 },
            bottom: centre.y - extent_along(Vec3::Y),
            top: centre.y + extent_along(Vec3::Y),
            slope: Some((top_over_centre, gradient)),
            triangle: None,
        }
    }

    /// Whether this is a ramp that is too steep to stand on.
    pub(crate) fn is_steep(&self) -> bool {
        self.body.shape == Shape::Ramp
            && self.body.size.y > self.body.size.z * MAX_WALKABLE_GRADIENT
    }

    /// The solid as a walker with its feet at `feet_height` meets it. A steep ramp acts as a wall,
    /// so it becomes a box around the part of it that is above the feet. Other solids are
    /// unchanged.
    pub(crate) fn as_obstacle_at(&self, feet_height: f32) -> Self {
        if !self.is_steep() {
            return *self;
        }

        let fraction_below =
            ((feet_height - self.bottom) / (self.top - self.bottom)).clamp(0.0, 1.0);
        // The ramp rises toward its local −Y. Cutting off the low end shortens each half of the
        // outline by `half_cut`, and moves its centre that far uphill.
        let half_cut = self.outline.half.y * fraction_below;
        let mut outline = self.outline;
        outline.centre -= outline.axis.perp() * half_cut;
        outline.half.y -= half_cut;
        Self { outline, body: Body { shape: Shape::Box, ..self.body }, ..*self }
    }

    /// The height of the upper surface at its nearest point to `spot`.
    pub fn top_near(&self, spot: Vec2) -> f32 {
        if let Some(triangle) = &self.triangle
            && triangle.rise.is_finite()
        {
            return triangle.height_at(triangle.nearest(spot)).min(self.top).max(self.bottom);
        }
        if let Some((top_over_centre, gradient)) = self.slope {
            let offset = self.outline.confine(spot, 0.0) - self.outline.centre;
            return (top_over_centre + gradient.dot(offset)).min(self.top).max(self.bottom);
        }
        if self.body.shape != Shape::Ramp {
            return self.top;
        }

        // A ramp's local Y runs from `size.z / 2` at its foot to `-size.z / 2` at its top.
        let fraction_climbed = 0.5 - self.outline.to_local(spot).y / self.body.size.z;
        self.bottom + (self.top - self.bottom) * fraction_climbed.clamp(0.0, 1.0)
    }
}
