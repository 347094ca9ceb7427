//! A level as it is drawn: one rigid mesh, in pieces that can be culled on their own.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};

use crate::{Material, Mesh, Model, Part, Vertex, bounds};

/// Fewer would cost more in culling and draw calls than they saved.
const MOST_TRIANGLES: usize = 1024;

/// Triangles of one material that lie together.
#[derive(Debug, Clone)]
pub struct Chunk {
    /// Into [`Mesh::parts`].
    pub part: usize,
    /// Into [`Mesh::indices`].
    pub indices: Range<u32>,
    /// The least and the greatest corner.
    pub bounds: [Vec3; 2],
}

impl Model {
    /// What is drawn of it at rest, on a single joint, with its chunks in the order of their indices.
    pub fn chunked(&self) -> (Self, Vec<Chunk>) {
        let (whole, uses, mut chunks) = (&*self.mesh, self.skeleton.uses(), Vec::new());
        let mut mesh = self.vertices_at_rest();
        for (Part { indices, material }, is_sky) in
            whole.parts.iter().flat_map(|it| [(it, false), (it, true)])
        {
            let middle = |first: u32| {
                let corners = whole.indices[first as usize..][..3].iter();
                corners.map(|&it| mesh.vertices[it as usize].position).sum::<Vec3>()
            };
            let is_drawn = |&first: &u32| {
                let its_use = uses
                    [usize::from(whole.vertices[whole.indices[first as usize] as usize].joints[0])];
                its_use.is_drawn && its_use.is_sky == is_sky
            };
            let mut triangles = Vec::from_iter(
                indices.clone().step_by(3).filter(is_drawn).map(|it| (it, middle(it))),
            );
            if triangles.is_empty() {
                continue;
            }
            let start = mesh.indices.len() as u32;
            split(&mut triangles, &mut |triangles| {
                let first = mesh.indices.len();
                mesh.indices
                    .extend(triangles.iter().flat_map(|it| &whole.indices[it.0 as usize..][..3]));
                chunks.push(Chunk {
                    part: mesh.parts.len(),
                    indices: first as u32..mesh.indices.len() as u32,
                    bounds: bounds(
                        mesh.indices[first..].iter().map(|&it| mesh.vertices[it as usize].position),
                    ),
                });
            });
            mesh.parts.push(Part {
                indices: start..mesh.indices.len() as u32,
                material: Material { unlit: material.unlit || is_sky, ..material.clone() },
            });
        }
        (Self { images: Arc::clone(&self.images), ..Self::rigid(mesh, Vec::new()) }, chunks)
    }

    fn vertices_at_rest(&self) -> Mesh {
        let (mesh, joints) = (&*self.mesh, self.skeleton.pose(None));
        let for_normals = Vec::from_iter(joints.iter().map(|it| it.matrix3.inverse().transpose()));
        let at_rest = |it: &Vertex| {
            let normal = for_normals[usize::from(it.joints[0])] * it.normal;
            Vertex {
                uv: it.uv,
                color: it.color,
                ..Vertex::new(it.posed(&joints), normal.normalize_or(Vec3::Y))
            }
        };
        let tangents = mesh.tangents.iter().zip(&mesh.vertices).map(|(&tangent, vertex)| {
            let axes = joints[usize::from(vertex.joints[0])].matrix3;
            (axes * Vec3A::from_vec4(tangent))
                .normalize_or_zero()
                .extend(tangent.w * axes.determinant().signum())
        });
        Mesh {
            vertices: mesh.vertices.iter().map(at_rest).collect(),
            second_uvs: mesh.second_uvs.clone(),
            tangents: tangents.collect(),
            ..Mesh::default()
        }
    }
}

/// Halves `triangles`, each a first index and a middle, along their longest side until they are few.
fn split(triangles: &mut [(u32, Vec3)], take: &mut impl FnMut(&[(u32, Vec3)])) {
    if triangles.len() <= MOST_TRIANGLES {
        // The file's own order is kind to the vertex cache.
        triangles.sort_unstable_by_key(|it| it.0);
        return take(triangles);
    }
    let ([min, max], half) = (bounds(triangles.iter().map(|it| it.1)), triangles.len() / 2);
    let axis = (max - min).max_position();
    triangles.select_nth_unstable_by(half, |a, b| a.1[axis].total_cmp(&b.1[axis]));
    let (first, second) = triangles.split_at_mut(half);
    split(first, take);
    split(second, take);
}
