//! Converts a level to one rigid mesh, divided into chunks that can be culled separately.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use crate::{Material, Mesh, Model, Part, Vertex, bounds};

/// Smaller chunks would cost more in culling and draw calls than they save.
const MAX_CHUNK_TRIANGLES: usize = 1024;

/// A group of nearby triangles that share a material.
#[derive(Debug, Clone)]
pub struct Chunk {
    /// An index into [`Mesh::parts`].
    pub part: usize,
    /// A range of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// The minimum and maximum corner of the chunk's bounding box.
    pub bounds: [Vec3; 2],
}

/// A triangle of the source mesh.
struct Triangle {
    first_index: u32,
    /// The sum of the corners, which sorts in the same order as the centroid.
    corner_sum: Vec3,
}

impl Model {
    /// Prepares a level for culling, by dividing its triangles into chunks of nearby triangles.
    ///
    /// Returns a copy of the model that is frozen in its rest pose, and the chunks, which are
    /// consecutive ranges of that copy's indices. Nodes that are marked as not drawn are left out.
    pub fn chunked(&self) -> (Self, Vec<Chunk>) {
        let source = &*self.mesh;
        let usages = self.skeleton.joint_usages();
        // Every vertex is bound to joints, and a joint's usage says whether its mesh is drawn and
        // whether it is sky. A triangle takes the usage of `joints[0]` of its first corner, which
        // is the joint with the most weight there.
        let usage_of = |first_index: u32| {
            let vertex = &source.vertices[corners(source, first_index)[0] as usize];
            usages[usize::from(vertex.joints[0])]
        };

        let mut mesh = self.vertices_at_rest();
        let mut chunks = Vec::new();
        for Part { indices, material } in &source.parts {
            // The sky is drawn unlit, so each part is split into its ordinary triangles and its
            // sky.
            for is_sky in [false, true] {
                let mut triangles = Vec::new();
                for first_index in indices.clone().step_by(3) {
                    let usage = usage_of(first_index);
                    if usage.is_drawn && usage.is_sky == is_sky {
                        let corner_sum = positions(&mesh, corners(source, first_index)).sum();
                        triangles.push(Triangle { first_index, corner_sum });
                    }
                }
                if !triangles.is_empty() {
                    let material = Material { unlit: material.unlit || is_sky, ..material.clone() };
                    append_part(&mut mesh, &mut chunks, source, &mut triangles, material);
                }
            }
        }
        (Self { images: Arc::clone(&self.images), ..Self::rigid(mesh, Vec::new()) }, chunks)
    }

    /// Returns a mesh with the rest pose applied to its vertices, and no indices or parts.
    fn vertices_at_rest(&self) -> Mesh {
        let mesh = &*self.mesh;
        let joints = self.skeleton.pose(None);
        // The inverse transpose keeps a normal perpendicular to its surface under non-uniform
        // scale.
        let normal_matrices: Vec<_> =
            joints.iter().map(|joint| joint.matrix3.inverse().transpose()).collect();
        let at_rest = |vertex: &Vertex| {
            // Normals and tangents follow only `joints[0]`, the joint with the most weight.
            let normal = normal_matrices[usize::from(vertex.joints[0])] * vertex.normal;
            Vertex {
                uv: vertex.uv,
                color: vertex.color,
                ..Vertex::new(vertex.posed(&joints), normal.normalize_or(Vec3::Y))
            }
        };
        let tangents = mesh.tangents.iter().zip(&mesh.vertices).map(|(&tangent, vertex)| {
            let axes = joints[usize::from(vertex.joints[0])].matrix3;
            let direction = (axes * Vec3A::from_vec4(tangent)).normalize_or_zero();
            // W is the sign of the bitangent, which a mirroring transform flips.
            direction.extend(tangent.w * axes.determinant().signum())
        });
        Mesh {
            vertices: mesh.vertices.iter().map(at_rest).collect(),
            second_uvs: mesh.second_uvs.clone(),
            tangents: tangents.collect(),
            ..Mesh::default()
        }
    }
}

/// Appends `triangles` of `source` to `mesh` as one part. The part's indices are ordered chunk by
/// chunk, and each chunk is added to `chunks`.
fn append_part(
    mesh: &mut Mesh,
    chunks: &mut Vec<Chunk>,
    source: &Mesh,
    triangles: &mut [Triangle],
    material: Material,
) {
    let part_start = mesh.indices.len() as u32;
    split(triangles, &mut |chunk_triangles| {
        let chunk_start = mesh.indices.len();
        for triangle in chunk_triangles {
            mesh.indices.extend(corners(source, triangle.first_index));
        }
        chunks.push(Chunk {
            part: mesh.parts.len(),
            indices: chunk_start as u32..mesh.indices.len() as u32,
            bounds: bounds(positions(mesh, &mesh.indices[chunk_start..])),
        });
    });
    mesh.parts.push(Part { indices: part_start..mesh.indices.len() as u32, material });
}

/// The three vertex indices of the triangle that starts at `first_index` in the mesh's indices.
fn corners(mesh: &Mesh, first_index: u32) -> &[u32] {
    &mesh.indices[first_index as usize..][..3]
}

/// The positions of the vertices at `indices`.
fn positions(mesh: &Mesh, indices: &[u32]) -> impl Iterator<Item = Vec3> {
    indices.iter().map(|&index| mesh.vertices[index as usize].position)
}

/// Recursively splits `triangles` at the median of their longest axis, and calls `emit_chunk` with
/// each group that is small enough.
fn split(triangles: &mut [Triangle], emit_chunk: &mut impl FnMut(&[Triangle])) {
    if triangles.len() <= MAX_CHUNK_TRIANGLES {
        // Restore the file's order, which makes good use of the vertex cache.
        triangles.sort_unstable_by_key(|triangle| triangle.first_index);
        return emit_chunk(triangles);
    }

    let [min, max] = bounds(triangles.iter().map(|triangle| triangle.corner_sum));
    // Each `corner_sum` is three times a triangle's centroid, so it orders triangles by position.
    let axis = (max - min).max_position();
    let half = triangles.len() / 2;
    triangles
        .select_nth_unstable_by(half, |a, b| a.corner_sum[axis].total_cmp(&b.corner_sum[axis]));

    let (first, second) = triangles.split_at_mut(half);
    split(first, emit_chunk);
    split(second, emit_chunk);
}
