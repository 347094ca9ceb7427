//! One primitive's triangles, and the vertices that they use.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{self, Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked;

use super::draco::Draco;
use super::error::{Result, fail, require_valid};
use super::file::File;
use crate::Vertex;

#[derive(Default)]
pub(super) struct Primitive {
    /// Joint indices are relative to the skin.
    pub vertices: Vec<Vertex>,
    /// This and `tangents` are empty if the primitive does not need them.
    pub second_uvs: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    pub triangles: Vec<[u32; 3]>,
    pub has_normals: bool,
    pub has_joints: bool,
    /// The index of each vertex in the accessors.
    source_indices: Vec<usize>,
}

/// A primitive's attributes, compressed or not.
struct Attributes<'a> {
    file: &'a File<'a>,
    source: &'a mesh::Primitive,
    draco: Option<Draco>,
}

impl Attributes<'_> {
    /// Reads one vertex attribute as `N` floats for each vertex, from the Draco data if it is
    /// there, and otherwise from its accessor. Returns `None` if the primitive lacks the attribute.
    ///
    /// If the attribute has fewer than `N` components, the rest are taken from `fill`. It is an
    /// error if the attribute has fewer than `min_count` values.
    fn read<const N: usize>(
        &self,
        semantic: Semantic,
        fill: [f32; N],
        min_count: usize,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let name = semantic.to_string();
        let Some(&index) = self.source.attributes.get(&Checked::Valid(semantic)) else {
            return Ok(None);
        };
        let normalized = self.file.get("accessor", index)?.normalized;
        let from_draco = match &self.draco {
            Some(draco) => draco.floats(self.file, &name, normalized, fill)?,
            None => None,
        };
        let values = match from_draco {
            Some(values) => values,
            None => self.file.floats(index, fill)?,
        };
        if values.len() < min_count {
            let found = values.len();
            return fail(format!("accessor {index}: {name} has {found} of {min_count} values"));
        }
        Ok(Some(values))
    }

    /// Converts the primitive to a triangle list. Points and lines give no triangles.
    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        // Draco always decodes to a triangle list. A primitive with no indices uses its vertices in
        // order.
        let (mode, indices) = match (require_valid("mode", &self.source.mode)?, &self.draco) {
            (_, Some(draco)) => (Mode::Triangles, draco.indices()),
            (mode, None) => match self.source.indices {
                Some(accessor) => (mode, self.file.indices(accessor)?),
                None => (mode, (0..vertex_count as u32).collect()),
            },
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            return fail(format!("index {index} is past its {vertex_count} vertices"));
        }
        // Every other triangle of a strip has the opposite winding, so two corners are swapped.
        let strip_triangle = |(number, window): (usize, &[u32])| {
            let (a, b, c) = (window[0], window[1], window[2]);
            if number.is_multiple_of(2) { [a, b, c] } else { [a, c, b] }
        };
        let windows = indices.windows(3);
        Ok(match mode {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleStrip => windows.enumerate().map(strip_triangle).collect(),
            Mode::TriangleFan => windows.map(|window| [indices[0], window[1], window[2]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }
}

/// Gives a tangent unit length, and a W of 1 or −1. A tangent with no direction becomes all zeros,
/// which tells the shader to derive one.
fn normalize_tangent(tangent: [f32; 4]) -> Vec4 {
    let tangent = Vec4::from(tangent);
    match tangent.truncate().try_normalize() {
        Some(direction) => direction.extend(tangent.w.signum()),
        None => Vec4::ZERO,
    }
}

impl Primitive {
    /// Reads a primitive's triangles, and the attributes of the vertices that they use. A primitive
    /// with no positions is empty.
    ///
    /// `second_uv_set` is the UV set other than set 0 that its material reads. Tangents are read
    /// only if the material `has_normal_map`.
    pub fn read(
        file: &File<'_>,
        source: &mesh::Primitive,
        second_uv_set: Option<u32>,
        has_normal_map: bool,
    ) -> Result<Self> {
        let attributes = Attributes { file, source, draco: Draco::decode(file, source)? };
        let Some(positions) = attributes.read(Semantic::Positions, [0.0; 3], 0)? else {
            return Ok(Self::default());
        };
        let count = positions.len();
        // Keep only the vertices that the triangles use. Each starts with an upward normal, and the
        // optional attributes are filled in below.
        let mut primitive = Self { triangles: attributes.triangles(count)?, ..Self::default() };

        primitive.renumber_used_vertices(count);
        file.charge_budget(primitive.source_indices.len() * size_of::<Vertex>())?;
        let new_vertex =
            |&source_index: &usize| Vertex::new(positions[source_index].into(), Vec3::Y);
        primitive.vertices = primitive.source_indices.iter().map(new_vertex).collect();

        if let Some(normals) = attributes.read(Semantic::Normals, [0.0; 3], count)? {
            primitive.has_normals = normals.iter().any(|&normal| normal != [0.0; 3]);
            primitive.set_attribute(&normals, |vertex, normal| {
                vertex.normal = Vec3::from(normal).normalize_or(Vec3::Y)
            });
        }
        if let Some(uvs) = attributes.read(Semantic::TexCoords(0), [0.0; 2], count)? {
            primitive.set_attribute(&uvs, |vertex, uv| vertex.uv = uv.into());
        }
        if let Some(set) = second_uv_set {
            let uvs = attributes.read(Semantic::TexCoords(set), [0.0; 2], count)?;
            primitive.second_uvs = match uvs {
                Some(uvs) => primitive.gather(&uvs, Vec2::from),
                // The primitive lacks that set, so its first set stands in.
                None => primitive.vertices.iter().map(|vertex| vertex.uv).collect(),
            };
        }
        if has_normal_map
            && primitive.has_normals
            && let Some(tangents) =
                attributes.read(Semantic::Tangents, [0.0, 0.0, 0.0, 1.0], count)?
        {
            primitive.tangents = primitive.gather(&tangents, normalize_tangent);
        }
        if let Some(colors) = attributes.read(Semantic::Colors(0), [1.0; 4], count)? {
            primitive.set_attribute(&colors, |vertex, color| vertex.color = color.into());
        }
        primitive.read_influences(&attributes, count)?;
        Ok(primitive)
    }

    /// Drops the vertices that no triangle uses. Primitives often share one accessor, of
    /// `accessor_length` vertices, and each uses only a part of it.
    ///
    /// Afterwards, `source_indices` lists the accessor index of each used vertex, and the triangles
    /// hold positions in that list.
    fn renumber_used_vertices(&mut self, accessor_length: usize) {
        let mut new_indices = vec![None; accessor_length];
        for index in self.triangles.as_flattened_mut() {
            let source_index = *index as usize;
            // A vertex gets the next new index the first time that a triangle uses it.
            *index = *new_indices[source_index].get_or_insert_with(|| {
                self.source_indices.push(source_index);
                self.source_indices.len() as u32 - 1
            });
        }
    }

    /// Picks the values of this primitive's vertices out of a whole accessor's `values`, and
    /// converts each with `convert`.
    fn gather<T: Copy, U>(&self, values: &[T], convert: impl Fn(T) -> U) -> Vec<U> {
        self.source_indices.iter().map(|&source_index| convert(values[source_index])).collect()
    }

    /// Calls `set` on each vertex, with the vertex's element of an accessor's `values`.
    fn set_attribute<T: Copy>(&mut self, values: &[T], set: impl Fn(&mut Vertex, T)) {
        for (vertex, &source_index) in self.vertices.iter_mut().zip(&self.source_indices) {
            set(vertex, values[source_index]);
        }
    }

    /// Reads the joints and weights that skin each vertex. It keeps the four heaviest joints of
    /// each vertex, and scales their weights to sum to 1.
    fn read_influences(&mut self, attributes: &Attributes<'_>, count: usize) -> Result<()> {
        // glTF stores influences in numbered sets of four: `JOINTS_0` and `WEIGHTS_0`, and so on.
        let mut sets = Vec::new();
        while let Some(joints) =
            attributes.read(Semantic::Joints(sets.len() as u32), [0.0; 4], count)?
            && let Some(weights) =
                attributes.read(Semantic::Weights(sets.len() as u32), [0.0; 4], count)?
        {
            sets.push((joints, weights));
        }
        self.has_joints = !sets.is_empty();

        let mut influences = Vec::new();
        for (vertex, &source_index) in self.vertices.iter_mut().zip(&self.source_indices) {
            influences.clear();
            for (joints, weights) in &sets {
                let pairs = joints[source_index].into_iter().zip(weights[source_index]);
                influences.extend(pairs.filter(|&(_, weight)| weight > 0.0));
            }
            influences.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            influences.truncate(4);
            // A vertex with no weights stays bound to the skin's first joint.
            let total: f32 = influences.iter().map(|&(_, weight)| weight).sum();
            for (slot, &(joint, weight)) in influences.iter().enumerate() {
                vertex.joints[slot] = joint as u16;
                vertex.weights[slot] = weight / total;
            }
        }
        Ok(())
    }

    /// Returns a morph target's offsets to the position and the normal of each vertex.
    pub fn morph(&self, file: &File<'_>, target: &MorphTarget) -> Result<Vec<[Vec3; 2]>> {
        let mut offsets = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        file.charge_budget(size_of_val(offsets.as_slice()))?;
        // `attribute` is the slot in each pair of offsets: 0 for the position, and 1 for the
        // normal.
        for (attribute, index) in [target.positions, target.normals].into_iter().enumerate() {
            let Some(index) = index else { continue };
            let values = file.floats(index, [0.0; 3])?;
            for (offset, &source_index) in offsets.iter_mut().zip(&self.source_indices) {
                let Some(&value) = values.get(source_index) else {
                    return fail(format!(
                        "accessor {index}: it has no value for vertex {source_index}"
                    ));
                };
                offset[attribute] = value.into();
            }
        }
        Ok(offsets)
    }
}
