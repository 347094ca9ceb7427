//! Meshes: skinned vertices, triangles and morph targets.

use std::ops::Range;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::Material;

/// All of a model's triangles.
#[derive(Debug, Clone, Default)]
pub struct Mesh {
    /// The vertices, which all the parts share.
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise triangles.
    pub indices: Vec<u32>,
    /// One part for each material.
    pub parts: Vec<Part>,
    /// One for each vertex, or empty if no map reads them.
    pub second_uvs: Vec<Vec2>,
    /// One for each vertex, or empty if no normal-mapped primitive has tangents. W is the sign of
    /// the bitangent, or 0 for a vertex that has no tangent in the file.
    pub tangents: Vec<Vec4>,
    /// Sorted by vertex. Only the targets that a clip animates are kept.
    pub morphs: Vec<Morph>,
}

/// The offsets that one morph target applies to one vertex.
#[derive(Debug, Clone, Copy)]
pub struct Morph {
    /// An index into [`Mesh::vertices`].
    pub vertex: u32,
    /// An index into [`Model::morph_weights`](crate::Model::morph_weights).
    pub weight: u32,
    /// The offset to the position, at a weight of 1.
    pub position: Vec3,
    /// The offset to the normal, at a weight of 1.
    pub normal: Vec3,
}

/// The triangles that share a material.
#[derive(Debug, Clone)]
pub struct Part {
    /// A range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// The triangles' material.
    pub material: Material,
}

/// A skinned vertex.
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// The position before skinning.
    pub position: Vec3,
    /// The normal before skinning.
    pub normal: Vec3,
    /// The first texture coordinates.
    pub uv: Vec2,
    /// A linear colour with straight alpha.
    pub color: Vec4,
    /// The joints that move the vertex, heaviest first.
    pub joints: [u16; 4],
    /// The weight of each joint. The weights sum to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    /// A white vertex that is bound to the first joint.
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

    /// Returns the skinned position: the weighted sum of where each of the vertex's joints would
    /// put it. `joints` come from [`Model::pose`](crate::Model::pose).
    pub fn posed(&self, joints: &[Affine3A]) -> Vec3 {
        let by_joint = |(&joint, weight): (&u16, f32)| {
            joints[usize::from(joint)].transform_point3(self.position) * weight
        };
        self.joints.iter().zip(self.weights).map(by_joint).sum()
    }
}
