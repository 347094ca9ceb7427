//! Triangles, and how their corners can move.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::Material;

/// All of a model's triangles.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// Shared by all its parts.
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise triangles.
    pub indices: Vec<u32>,
    /// One for each material.
    pub parts: Vec<Part>,
    /// One for each vertex, or none if no map reads them.
    pub second_uvs: Vec<Vec2>,
    /// One for each vertex, or none if no normal map has any. The last number is the sign of the
    /// bitangent, and is 0 where the file gave no tangent.
    pub tangents: Vec<Vec4>,
    /// In the order of their vertices. Only the targets that a clip moves are kept.
    pub morphs: Vec<Morph>,
}

/// What one morph target adds to one vertex at a weight of 1.
#[derive(Debug, Clone, Copy)]
pub struct Morph {
    /// Into [`Mesh::vertices`].
    pub vertex: u32,
    /// Into [`Model::morph_weights`](crate::Model::morph_weights).
    pub weight: u32,
    /// What it adds at full weight.
    pub position: Vec3,
    /// What it adds at full weight.
    pub normal: Vec3,
}

/// The indices that share a material.
#[derive(Debug, Clone)]
pub struct Part {
    /// Into [`Mesh::indices`].
    pub indices: Range<u32>,
    /// How they are shaded.
    pub material: Material,
}

/// A skinned vertex.
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// Before its joints move it.
    pub position: Vec3,
    /// Before its joints turn it.
    pub normal: Vec3,
    /// The first texture coordinates.
    pub uv: Vec2,
    /// Linear, with straight alpha.
    pub color: Vec4,
    /// The joints that it hangs from.
    pub joints: [u16; 4],
    /// They sum to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    /// White, on the first joint.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            uv: Vec2::ZERO,
            color: Vec4::ONE,
            joints: [0; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
        }
    }

    /// Where it is, given [`Model::pose`](crate::Model::pose).
    pub fn posed(&self, joints: &[Affine3A]) -> Vec3 {
        let by_joint = |(&joint, weight): (&u16, f32)| {
            joints[usize::from(joint)].transform_point3(self.position) * weight
        };
        self.joints.iter().zip(self.weights).map(by_joint).sum()
    }
}
