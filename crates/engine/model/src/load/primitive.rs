//! One primitive's triangles, and the vertices that they use.

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{self, Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked;

use super::draco::Draco;
use super::error::{Result, fail, valid};
use super::file::File;
use crate::Vertex;

#[derive(Default)]
pub(super) struct Primitive {
    /// Their joints count within the skin.
    pub vertices: Vec<Vertex>,
    /// Empty where there are none.
    pub second_uvs: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    pub triangles: Vec<[u32; 3]>,
    pub has_normals: bool,
    pub has_joints: bool,
    /// Where each vertex is in the accessors.
    origins: Vec<usize>,
}

/// A primitive's attributes, compressed or not.
struct Attributes<'a> {
    file: &'a File<'a>,
    source: &'a mesh::Primitive,
    draco: Option<Draco>,
}

impl Attributes<'_> {
    fn read<const N: usize>(
        &self,
        semantic: Semantic,
        fill: [f32; N],
        at_least: usize,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let name = semantic.to_string();
        let Some(&index) = self.source.attributes.get(&Checked::Valid(semantic)) else {
            return Ok(None);
        };
        let normalized = self.file.get("accessor", index)?.normalized;
        let unpacked = self.draco.as_ref().map(|it| it.floats(self.file, &name, normalized, fill));
        let values = match unpacked.transpose()?.flatten() {
            Some(values) => values,
            None => self.file.floats(index, fill)?,
        };
        if values.len() < at_least {
            let found = values.len();
            return fail(format!("accessor {index}: {name} has {found} of {at_least} values"));
        }
        Ok(Some(values))
    }

    /// Points and lines give none.
    fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let (mode, indices) = match (valid("mode", &self.source.mode)?, &self.draco) {
            (_, Some(draco)) => (Mode::Triangles, draco.indices()),
            (mode, None) => match self.source.indices {
                Some(accessor) => (mode, self.file.indices(accessor)?),
                None => (mode, (0..vertex_count as u32).collect()),
            },
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            return fail(format!("index {index} is past its {vertex_count} vertices"));
        }
        let runs = indices.windows(3);
        Ok(match mode {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleStrip => (runs.enumerate())
                .map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
                .collect(),
            Mode::TriangleFan => runs.map(|run| [indices[0], run[1], run[2]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        })
    }
}

impl Primitive {
    /// `second_set` is the set of UVs other than the first that its material reads.
    pub fn read(
        file: &File<'_>,
        source: &mesh::Primitive,
        second_set: Option<u32>,
        has_a_normal_map: bool,
    ) -> Result<Self> {
        let attributes = Attributes { file, source, draco: Draco::decode(file, source)? };
        let Some(positions) = attributes.read(Semantic::Positions, [0.0; 3], 0)? else {
            return Ok(Self::default());
        };
        let count = positions.len();
        let mut it = Self { triangles: attributes.triangles(count)?, ..Self::default() };
        // Primitives often share one long accessor, and each uses a part of it.
        let mut places = vec![None; count];
        for index in it.triangles.as_flattened_mut() {
            let origin = *index as usize;
            *index = *places[origin].get_or_insert_with(|| {
                it.origins.push(origin);
                it.origins.len() as u32 - 1
            });
        }
        file.spend(it.origins.len() * size_of::<Vertex>())?;
        let at_rest = |&origin: &usize| Vertex::new(positions[origin].into(), Vec3::Y);
        it.vertices = it.origins.iter().map(at_rest).collect();

        if let Some(normals) = attributes.read(Semantic::Normals, [0.0; 3], count)? {
            it.has_normals = normals.iter().any(|&normal| normal != [0.0; 3]);
            it.set(&normals, |vertex, to| vertex.normal = Vec3::from(to).normalize_or(Vec3::Y));
        }
        if let Some(uvs) = attributes.read(Semantic::TexCoords(0), [0.0; 2], count)? {
            it.set(&uvs, |vertex, uv| vertex.uv = uv.into());
        }
        if let Some(set) = second_set {
            it.second_uvs = match attributes.read(Semantic::TexCoords(set), [0.0; 2], count)? {
                Some(uvs) => it.origins.iter().map(|&origin| uvs[origin].into()).collect(),
                None => it.vertices.iter().map(|vertex| vertex.uv).collect(),
            };
        }
        if has_a_normal_map
            && it.has_normals
            && let Some(tangents) =
                attributes.read(Semantic::Tangents, [0.0, 0.0, 0.0, 1.0], count)?
        {
            let unit = |tangent: Vec4| {
                tangent
                    .truncate()
                    .try_normalize()
                    .map_or(Vec4::ZERO, |it| it.extend(tangent.w.signum()))
            };
            it.tangents = it.origins.iter().map(|&origin| unit(tangents[origin].into())).collect();
        }
        if let Some(colors) = attributes.read(Semantic::Colors(0), [1.0; 4], count)? {
            it.set(&colors, |vertex, color| vertex.color = color.into());
        }
        it.read_influences(&attributes, count)?;
        Ok(it)
    }

    fn set<T: Copy>(&mut self, values: &[T], set: impl Fn(&mut Vertex, T)) {
        let vertices = self.vertices.iter_mut().zip(&self.origins);
        vertices.for_each(|(vertex, &origin)| set(vertex, values[origin]));
    }

    /// Keeps the four heaviest joints of each vertex, and makes their weights sum to 1.
    fn read_influences(&mut self, attributes: &Attributes<'_>, count: usize) -> Result<()> {
        let mut sets = Vec::new();
        while let Some(joints) =
            attributes.read(Semantic::Joints(sets.len() as u32), [0.0; 4], count)?
            && let Some(weights) =
                attributes.read(Semantic::Weights(sets.len() as u32), [0.0; 4], count)?
        {
            sets.push((joints, weights));
        }
        self.has_joints = !sets.is_empty();
        let mut all = Vec::new();
        for (vertex, &origin) in self.vertices.iter_mut().zip(&self.origins) {
            all.clear();
            all.extend(sets.iter().flat_map(|(joints, weights)| {
                joints[origin].into_iter().zip(weights[origin]).filter(|&(_, weight)| weight > 0.0)
            }));
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            all.truncate(4);
            // With no weight at all, it stays on the skin's first joint.
            let total: f32 = all.iter().map(|&(_, weight)| weight).sum();
            for (slot, &(joint, weight)) in all.iter().enumerate() {
                (vertex.joints[slot], vertex.weights[slot]) = (joint as u16, weight / total);
            }
        }
        Ok(())
    }

    /// What a morph target adds to the position and the normal of each vertex.
    pub fn morph(&self, file: &File<'_>, target: &MorphTarget) -> Result<Vec<[Vec3; 2]>> {
        let mut offsets = vec![[Vec3::ZERO; 2]; self.vertices.len()];
        file.spend(size_of_val(offsets.as_slice()))?;
        for (which, index) in [target.positions, target.normals].into_iter().enumerate() {
            let Some(index) = index else { continue };
            let values = file.floats(index, [0.0; 3])?;
            for (offset, &origin) in offsets.iter_mut().zip(&self.origins) {
                let Some(&value) = values.get(origin) else {
                    return fail(format!("accessor {index}: it has no value for vertex {origin}"));
                };
                offset[which] = value.into();
            }
        }
        Ok(offsets)
    }
}
