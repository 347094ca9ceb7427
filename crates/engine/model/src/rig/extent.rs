//! The boxes of a model's parts.

use glam::{Affine3A, Vec3};

use crate::Model;

/// The box of some vertices.
#[derive(Clone, Copy)]
pub(super) struct Extent([Vec3; 2]);

impl Extent {
    pub const EMPTY: Self = Self([Vec3::INFINITY, Vec3::NEG_INFINITY]);

    /// Of the vertices that hang mostly from each joint.
    pub fn of_joints(model: &Model, rest: &[Affine3A]) -> Vec<Self> {
        let mut all = vec![Self::EMPTY; rest.len()];
        for vertex in &model.mesh.vertices {
            let slot = &mut all[usize::from(vertex.joints[0])];
            *slot = slot.with(Self([vertex.posed(rest); 2]));
        }
        all
    }

    pub fn around(parts: &[Self]) -> Self {
        parts.iter().fold(Self::EMPTY, |whole, &part| whole.with(part))
    }

    pub fn with(self, Self([min, max]): Self) -> Self {
        Self([self.0[0].min(min), self.0[1].max(max)])
    }

    pub fn is_empty(self) -> bool {
        self.0[0].x > self.0[1].x
    }

    pub fn centre(self) -> Vec3 {
        self.0[0].midpoint(self.0[1])
    }

    pub fn bottom(self) -> f32 {
        self.0[0].y
    }

    pub fn size(self) -> Vec3 {
        self.0[1] - self.0[0]
    }
}
