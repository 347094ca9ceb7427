//! Generates levels of detail. Each level has fewer triangles over the same vertices, so skinning
//! and morph targets still apply.

use std::ops::Range;

use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE,
    SIMPLIFY_REGULARIZE_LIGHT, SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_PROTECT, SimplifyTarget,
    VertexData, simplify_with_attributes,
};
use optimesh::vcacheoptimizer::optimize_vertex_cache;

use crate::{Alpha, Mesh, Model, bounds};

/// The error allowed in each successive level, as a fraction of the model's diagonal.
const RELATIVE_ERRORS: [f32; 6] = [0.0025, 0.005, 0.01, 0.02, 0.04, 0.08];
/// The greatest number of levels of detail, including the full mesh.
pub const MAX_LODS: usize = RELATIVE_ERRORS.len() + 1;
/// A level is worth a draw call only if it has at most this fraction of the previous level's
/// triangles.
const MAX_TRIANGLE_RATIO: f32 = 0.75;
/// A mesh with fewer triangles is not simplified.
const MIN_TRIANGLES: usize = 64;
/// The cost of changing the normal (3), the colour (3) and the UV (2), relative to changing the
/// shape.
const ATTRIBUTE_WEIGHTS: [f32; 8] = [0.1, 0.1, 0.1, 0.4, 0.4, 0.4, 1.0, 1.0];
/// A smaller difference in linear colour counts as shading, such as baked occlusion, and not as a
/// seam.
const SEAM_COLOR_DIFFERENCE: f32 = 0.1;

/// A mesh's generated levels of detail.
pub struct Lods {
    /// The indices of every level, concatenated.
    pub indices: Vec<u32>,
    /// The levels, starting with the full mesh.
    pub levels: Vec<Lod>,
}

/// One level of detail.
#[derive(Debug, Clone)]
pub struct Lod {
    /// The approximate deviation from the full mesh, in model units.
    pub error: f32,
    /// The level's range of [`Lods::indices`].
    pub indices: Range<u32>,
    /// The range of [`Lods::indices`] for each part of the mesh.
    pub parts: Vec<Range<u32>>,
}

impl Lods {
    /// A single level that holds the full mesh.
    pub fn whole(mesh: &Mesh) -> Self {
        let parts = mesh.parts.iter().map(|part| part.indices.clone()).collect();
        Self {
            indices: mesh.indices.clone(),
            levels: vec![Lod { error: 0.0, indices: 0..mesh.indices.len() as u32, parts }],
        }
    }

    /// Generates up to [`MAX_LODS`] levels of detail, starting with the full mesh.
    ///
    /// Two kinds of model get only the full mesh: a very small one, and one with alpha-blended
    /// parts, whose instances must be drawn strictly from far to near.
    pub fn new(model: &Model) -> Self {
        let mesh = &*model.mesh;
        let mut parts: Vec<_> = (mesh.parts.iter())
            .map(|part| {
                mesh.indices[part.indices.start as usize..part.indices.end as usize].to_vec()
            })
            .collect();
        let mut lods = Self { indices: Vec::new(), levels: Vec::new() };
        lods.push(&parts, 0.0);

        let blends = mesh.parts.iter().any(|part| part.material.alpha == Alpha::Blend);
        if blends || mesh.indices.len() < 3 * MIN_TRIANGLES {
            return lods;
        }

        let points = model.points(None);
        let [min, max] = bounds(points.iter().copied());
        let simplifier = Simplifier::new(model, &points);
        let mut error = 0.0_f32;
        for max_error in RELATIVE_ERRORS.map(|fraction| fraction * min.distance(max)) {
            // A model with no size, or an infinite one, cannot be simplified.
            if !max_error.is_normal() {
                break;
            }
            // Each level is simplified from the previous one, which already deviates from the full
            // mesh by `error`. Independent errors add as squares, so this step may add
            // `remaining_error`, where error² + remaining_error² = max_error².
            let remaining_error = (max_error * max_error - error * error).max(0.0).sqrt();
            let mut worst_part_error = 0.0_f32;
            for part in &mut parts {
                worst_part_error = worst_part_error.max(simplifier.simplify(part, remaining_error));
            }
            error = error.hypot(worst_part_error);

            // Keep this level only if it has clearly fewer triangles than the last one that was
            // kept.
            let index_count: usize = parts.iter().map(Vec::len).sum();
            let previous_count = lods.levels[lods.levels.len() - 1].indices.len();
            let saves_enough = index_count as f32 <= previous_count as f32 * MAX_TRIANGLE_RATIO;
            if index_count > 0 && saves_enough {
                lods.push(&parts, error);
            }
        }
        lods
    }

    /// Appends a level that has these indices for each part of the mesh.
    fn push(&mut self, parts: &[Vec<u32>], error: f32) {
        let start = self.indices.len() as u32;
        let append = |part: &Vec<u32>| {
            let part_start = self.indices.len() as u32;
            self.indices.extend(part);
            part_start..self.indices.len() as u32
        };
        let parts = parts.iter().map(append).collect();
        self.levels.push(Lod { error, indices: start..self.indices.len() as u32, parts });
    }
}

struct Simplifier {
    points: Vec<[f32; 3]>,
    attributes: Vec<[f32; ATTRIBUTE_WEIGHTS.len()]>,
    locks: Vec<u8>,
    options: u32,
}

impl Simplifier {
    /// Converts the model's vertices to the form that meshoptimizer's simplifier reads. `points`
    /// are their positions in the rest pose.
    fn new(model: &Model, points: &[Vec3]) -> Self {
        let attributes = model.mesh.vertices.iter().map(|vertex| {
            let [x, y, z] = vertex.normal.to_array();
            let [r, g, b, _] = vertex.color.to_array();
            [x, y, z, r, g, b, vertex.uv.x, vertex.uv.y]
        });
        // A skinned model asks for evenly sized triangles. Otherwise a straight limb would lose the
        // vertices along its length, and could not bend.
        let regularize = if model.largest_skin > 1 { SIMPLIFY_REGULARIZE_LIGHT } else { 0 };
        Self {
            points: points.iter().map(Vec3::to_array).collect(),
            attributes: attributes.collect(),
            locks: lock_seams(&model.mesh, points),
            // In order, these mean that a part uses only some of the vertices, that errors are in
            // model units, that unprotected seams may collapse, and that small disconnected pieces
            // may be removed.
            options: SIMPLIFY_SPARSE
                | SIMPLIFY_ERROR_ABSOLUTE
                | SIMPLIFY_PERMISSIVE
                | SIMPLIFY_PRUNE
                | regularize,
        }
    }

    /// Replaces `indices` with as few triangles as `target_error` allows, ordered for the vertex
    /// cache. Returns the resulting error.
    fn simplify(&self, indices: &mut Vec<u32>, target_error: f32) -> f32 {
        if indices.is_empty() {
            return 0.0;
        }
        let mut simplified = vec![0; indices.len()];
        let (count, error) = simplify_with_attributes(
            &mut simplified,
            indices,
            &VertexData {
                positions: self.points.as_flattened(),
                count: self.points.len(),
                stride: size_of::<[f32; 3]>(),
            },
            &Attributes {
                data: self.attributes.as_flattened(),
                stride: size_of_val(&ATTRIBUTE_WEIGHTS),
                weights: &ATTRIBUTE_WEIGHTS,
                count: ATTRIBUTE_WEIGHTS.len(),
            },
            // The locks protect seams. The target count of 0 leaves `target_error` as the only
            // limit.
            Some(&self.locks),
            &SimplifyTarget { target_index_count: 0, target_error, options: self.options },
        );
        indices.truncate(count);
        optimize_vertex_cache(indices, &simplified[..count], self.points.len());
        error
    }
}

/// Returns the simplifier's flags for each vertex, which protect UV seams and colour boundaries. A
/// triangle that crossed one would show a stripe of the whole texture, or smear the two colours.
fn lock_seams(mesh: &Mesh, points: &[Vec3]) -> Vec<u8> {
    // A seam is where vertices share a position but differ in UV or colour. Sorting by position
    // brings those vertices together.
    let position_bits = |&vertex: &usize| points[vertex].to_array().map(f32::to_bits);
    let mut order = Vec::from_iter(0..points.len());
    order.sort_unstable_by_key(position_bits);

    let mut locks = vec![0; points.len()];
    for coincident in order.chunk_by(|a, b| position_bits(a) == position_bits(b)) {
        let first = mesh.vertices[coincident[0]];
        let is_seam = coincident.iter().map(|&index| mesh.vertices[index]).any(|vertex| {
            vertex.uv != first.uv || !vertex.color.abs_diff_eq(first.color, SEAM_COLOR_DIFFERENCE)
        });
        if is_seam {
            for &index in coincident {
                locks[index] = SIMPLIFY_VERTEX_PROTECT;
            }
        }
    }
    locks
}
