//! Bounding boxes of a model's parts.

use glam::{Affine3A, Vec3};

use crate::Model;

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    min: Vec3,
    max: Vec3,
}

impl Extent {
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// Returns a bounding box for each joint. It encloses the vertices on which that joint has more
    /// weight than any other. `rest` holds the joints' transforms in the rest pose.
    pub fn of_joints(model: &Model, rest: &[Affine3A]) -> Vec<Self> {
        let mut extents = vec![Self::EMPTY; rest.len()];
        for vertex in &model.mesh.vertices {
            let point = vertex.posed(rest);
            let extent = &mut extents[usize::from(vertex.joints[0])];
            *extent = extent.union(Self { min: point, max: point });
        }
        extents
    }

    /// The smallest box that contains all of `parts`.
    pub fn around(parts: &[Self]) -> Self {
        parts.iter().fold(Self::EMPTY, |whole, &part| whole.union(part))
    }

    /// The smallest box that contains both boxes.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the box contains no point, like [`Self::EMPTY`], whose minimum exceeds its maximum.
    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn bottom(self) -> f32 {
        self.min.y
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}
