//! Levels of detail: fewer triangles over the same vertices, so that skins and morphs still apply.

use std::ops::Range;

use glam::Vec3;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_PRUNE,
    SIMPLIFY_REGULARIZE_LIGHT, SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_PROTECT, SimplifyTarget,
    VertexData, simplify_with_attributes,
};
use optimesh::vcacheoptimizer::optimize_vertex_cache;

use crate::{Alpha, Mesh, Model, bounds};

/// The error that each coarser level may have, as a share of the model's diagonal.
const ERRORS: [f32; 6] = [0.0025, 0.005, 0.01, 0.02, 0.04, 0.08];
/// The number of levels of detail, the whole mesh included.
pub const MOST_LEVELS: usize = ERRORS.len() + 1;
/// A level must be down to this share of the one before, or it is not worth a draw call.
const WORTHWHILE: f32 = 0.75;
const FEWEST_TRIANGLES: usize = 64;
/// How much a change of each counts beside a change of shape: the normal, the colour and the UV.
const WEIGHTS: [f32; 8] = [0.1, 0.1, 0.1, 0.4, 0.4, 0.4, 1.0, 1.0];
/// A smaller change of a linear colour is shading, such as baked occlusion, and no seam.
const PLAIN_COLOR_STEP: f32 = 0.1;

/// A mesh's generated levels of detail.
pub struct Lods {
    /// Those of every level, one after another.
    pub indices: Vec<u32>,
    /// The whole mesh first.
    pub levels: Vec<Level>,
}

/// One level of detail.
#[derive(Debug, Clone)]
pub struct Level {
    /// About how far it strays from the whole mesh, in the model's units.
    pub error: f32,
    /// Its share of the indices.
    pub indices: Range<u32>,
    /// For each part of the mesh, its share of `indices`.
    pub parts: Vec<Range<u32>>,
}

impl Lods {
    /// Only the whole mesh.
    pub fn whole(mesh: &Mesh) -> Self {
        let parts = mesh.parts.iter().map(|it| it.indices.clone()).collect();
        Self {
            indices: mesh.indices.clone(),
            levels: vec![Level { error: 0.0, indices: 0..mesh.indices.len() as u32, parts }],
        }
    }

    /// A model that blends has only the one level, since its instances are drawn strictly in order.
    pub fn new(model: &Model) -> Self {
        let mesh = &*model.mesh;
        let mut parts: Vec<_> = (mesh.parts.iter())
            .map(|part| {
                mesh.indices[part.indices.start as usize..part.indices.end as usize].to_vec()
            })
            .collect();
        let mut all = Self { indices: Vec::new(), levels: Vec::new() };
        all.push(&parts, 0.0);
        let blends = mesh.parts.iter().any(|part| part.material.alpha == Alpha::Blend);
        if blends || mesh.indices.len() < 3 * FEWEST_TRIANGLES {
            return all;
        }

        let points = model.points(None);
        let [min, max] = bounds(points.iter().copied());
        let (simplifier, mut error) = (Simplifier::new(model, &points), 0.0_f32);
        for most in ERRORS.map(|share| share * min.distance(max)) {
            if !most.is_normal() {
                break;
            }
            // Each level is made from the one before, and their errors are unrelated, so add as squares.
            let left = (most * most - error * error).max(0.0).sqrt();
            error = error
                .hypot(parts.iter_mut().map(|it| simplifier.thin(it, left)).fold(0.0, f32::max));
            let count: usize = parts.iter().map(Vec::len).sum();
            let before = all.levels[all.levels.len() - 1].indices.len();
            if count > 0 && count as f32 <= before as f32 * WORTHWHILE {
                all.push(&parts, error);
            }
        }
        all
    }

    fn push(&mut self, parts: &[Vec<u32>], error: f32) {
        let start = self.indices.len() as u32;
        let append = |part: &Vec<u32>| {
            self.indices.extend(part);
            (self.indices.len() - part.len()) as u32..self.indices.len() as u32
        };
        let parts = parts.iter().map(append).collect();
        self.levels.push(Level { error, indices: start..self.indices.len() as u32, parts });
    }
}

struct Simplifier {
    points: Vec<[f32; 3]>,
    attributes: Vec<[f32; WEIGHTS.len()]>,
    locks: Vec<u8>,
    options: u32,
}

impl Simplifier {
    fn new(model: &Model, points: &[Vec3]) -> Self {
        let attributes = model.mesh.vertices.iter().map(|vertex| {
            let ([x, y, z], [r, g, b, _]) = (vertex.normal.to_array(), vertex.color.to_array());
            [x, y, z, r, g, b, vertex.uv.x, vertex.uv.y]
        });
        // A straight limb has to keep some corners to bend at.
        let evenness = if model.largest_skin > 1 { SIMPLIFY_REGULARIZE_LIGHT } else { 0 };
        Self {
            points: points.iter().map(Vec3::to_array).collect(),
            attributes: attributes.collect(),
            locks: seams(&model.mesh, points),
            options: SIMPLIFY_SPARSE
                | SIMPLIFY_ERROR_ABSOLUTE
                | SIMPLIFY_PERMISSIVE
                | SIMPLIFY_PRUNE
                | evenness,
        }
    }

    /// Takes out all the triangles that it can within `target_error`, and gives the error made.
    fn thin(&self, indices: &mut Vec<u32>, target_error: f32) -> f32 {
        if indices.is_empty() {
            return 0.0;
        }
        let mut fewer = vec![0; indices.len()];
        let (count, error) = simplify_with_attributes(
            &mut fewer,
            indices,
            &VertexData {
                positions: self.points.as_flattened(),
                count: self.points.len(),
                stride: size_of::<[f32; 3]>(),
            },
            &Attributes {
                data: self.attributes.as_flattened(),
                stride: size_of_val(&WEIGHTS),
                weights: &WEIGHTS,
                count: WEIGHTS.len(),
            },
            Some(&self.locks),
            &SimplifyTarget { target_index_count: 0, target_error, options: self.options },
        );
        indices.truncate(count);
        optimize_vertex_cache(indices, &fewer[..count], self.points.len());
        error
    }
}

/// Marks where a texture is cut, or a colour ends. A triangle across the cut would show a stripe of
/// the whole image, or smear the two colours.
fn seams(mesh: &Mesh, points: &[Vec3]) -> Vec<u8> {
    let place = |&vertex: &usize| points[vertex].to_array().map(f32::to_bits);
    let (mut order, mut locks) = (Vec::from_iter(0..points.len()), vec![0; points.len()]);
    order.sort_unstable_by_key(place);
    for together in order.chunk_by(|a, b| place(a) == place(b)) {
        let (first, mut others) =
            (mesh.vertices[together[0]], together.iter().map(|&it| mesh.vertices[it]));
        if others
            .any(|it| it.uv != first.uv || !it.color.abs_diff_eq(first.color, PLAIN_COLOR_STEP))
        {
            together.iter().for_each(|&vertex| locks[vertex] = SIMPLIFY_VERTEX_PROTECT);
        }
    }
    locks
}
