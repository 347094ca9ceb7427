//! Every shown primitive, gathered into one mesh with a part for each material.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use gltf::json::{self, Index, Node};

use super::error::{Result, Within, fail};
use super::file::File;
use super::instancing::copies;
use super::limits;
use super::material::Materials;
use super::nodes::{Hierarchy, Joints, default_weights};
use super::primitive::Primitive;
use crate::{Alpha, Material, Mesh, Morph, Part, Vertex};

/// The primitives of a mesh that have triangles, each with its number.
type Primitives = Vec<(usize, Primitive)>;

struct Gatherer<'f, 'a> {
    file: &'f File<'a>,
    hierarchy: &'f mut Hierarchy<'a>,
    model_from_nodes: Vec<Affine3A>,
    mesh: Mesh,
    /// The indices of each material, smooth and faceted.
    parts: BTreeMap<(Option<Index<json::Material>>, bool), Vec<u32>>,
}

pub(super) fn read<'a>(
    file: &File<'a>,
    hierarchy: &mut Hierarchy<'a>,
    materials: &mut Materials<'_, '_>,
) -> Result<Mesh> {
    // All is counted before anything is copied, since instances can multiply a small file.
    let (mut meshes, mut uses, mut totals) = (HashMap::new(), Vec::new(), [0_usize; 3]);
    for &(node, number, place) in &hierarchy.shown {
        let Some(index) = node.mesh else { continue };
        let primitives = match meshes.entry(index.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(read_mesh(file, index, materials)?),
        };
        let copies = copies(file, node).within("node", number)?;
        for (_, primitive) in primitives {
            totals[0] += primitive.vertices.len() * copies.len();
            totals[1] += primitive.triangles.len() * copies.len();
        }
        totals[2] += copies.len();
        if totals.iter().any(|&total| total > limits::ELEMENTS) {
            let limit = limits::ELEMENTS;
            return fail(format!("node {number}: there are over {limit} vertices or triangles"));
        }
        uses.push((node, number, place, index, copies));
    }

    file.spend(totals[0] * size_of::<Vertex>() + totals[1] * size_of::<[u32; 3]>())?;
    let mut all = Gatherer {
        file,
        model_from_nodes: hierarchy.skeleton.model_from_nodes(None),
        hierarchy,
        mesh: Mesh { vertices: Vec::with_capacity(totals[0]), ..Mesh::default() },
        parts: BTreeMap::new(),
    };
    for (node, number, place, index, copies) in uses {
        for copy in copies {
            all.add(node, place, copy, (index, &meshes[&index.value()])).within("node", number)?;
        }
    }
    all.finish(materials)
}

fn read_mesh(
    file: &File<'_>,
    index: Index<json::Mesh>,
    materials: &mut Materials<'_, '_>,
) -> Result<Primitives> {
    let mut primitives = Vec::new();
    for (number, source) in file.get("mesh", index)?.primitives.iter().enumerate() {
        let primitive = (materials.read(source.material))
            .and_then(|(it, second_set)| {
                Primitive::read(file, source, second_set, it.normal_map.is_some())
            })
            .within("primitive", number)
            .within("mesh", index.value())?;
        primitives.extend((!primitive.triangles.is_empty()).then_some((number, primitive)));
    }
    Ok(primitives)
}

impl Gatherer<'_, '_> {
    fn add(
        &mut self,
        node: &Node,
        place: usize,
        node_from_mesh: Affine3A,
        (index, primitives): (Index<json::Mesh>, &Primitives),
    ) -> Result<()> {
        let skin = node.skin.map(|skin| self.hierarchy.skin(self.file, skin)).transpose()?;
        let (weights, mut own) = (default_weights(self.file, node)?, None);
        for (number, primitive) in primitives {
            let source = &self.file.get("mesh", index)?.primitives[*number];
            let first = self.mesh.vertices.len();
            let (joints, is_skin) = match (skin.filter(|_| primitive.has_joints), own) {
                (Some(skin), _) => (skin, true),
                (None, Some(own)) => (own, false),
                (None, None) => {
                    (*own.insert(self.hierarchy.rigid_joint(place, node_from_mesh)?), false)
                }
            };
            (self.add_vertices(primitive, joints, is_skin))
                .and_then(|()| self.add_morphs(primitive, source, place, &weights))
                .within("primitive", *number)
                .within("mesh", index.value())?;

            let joint = self.mesh.vertices[first].joints[0];
            let joint = self.hierarchy.skeleton.joints[usize::from(joint)];
            let model_from_mesh = self.model_from_nodes[joint.node] * joint.node_from_mesh;
            let mirrored = model_from_mesh.matrix3.determinant() < 0.0;
            let wound = (primitive.triangles.iter())
                .flat_map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
            let part = self.parts.entry((source.material, !primitive.has_normals)).or_default();
            part.extend(wound.map(|index| first as u32 + index));
        }
        Ok(())
    }

    fn add_vertices(&mut self, primitive: &Primitive, joints: Joints, is_skin: bool) -> Result<()> {
        if !primitive.second_uvs.is_empty() {
            self.mesh.second_uvs.resize(self.mesh.vertices.len(), Vec2::ZERO);
            self.mesh.second_uvs.extend(&primitive.second_uvs);
        }
        if !primitive.tangents.is_empty() {
            self.mesh.tangents.resize(self.mesh.vertices.len(), Vec4::ZERO);
            self.mesh.tangents.extend(&primitive.tangents);
        }
        for mut vertex in primitive.vertices.iter().copied() {
            if !is_skin {
                (vertex.joints, vertex.weights) = ([0; 4], [1.0, 0.0, 0.0, 0.0]);
            }
            if let Some(joint) = vertex.joints.into_iter().find(|&joint| joint >= joints.count) {
                return fail(format!("joint {joint} is past the {} of its skin", joints.count));
            }
            vertex.joints = vertex.joints.map(|joint| joints.first + joint);
            self.mesh.vertices.push(vertex);
        }
        Ok(())
    }

    /// Applies the default weights to the vertices just added, and keeps the targets that clips move.
    fn add_morphs(
        &mut self,
        primitive: &Primitive,
        source: &json::mesh::Primitive,
        place: usize,
        weights: &[f32],
    ) -> Result<()> {
        let first = self.mesh.vertices.len() - primitive.vertices.len();
        for (number, (target, &at_rest)) in source.targets.iter().flatten().zip(weights).enumerate()
        {
            let animated = self.hierarchy.weights.get(&(place, number));
            if at_rest == 0.0 && animated.is_none() {
                continue;
            }
            let offsets = primitive.morph(self.file, target).within("morph target", number)?;
            for (index, [position, normal]) in (first..).zip(offsets) {
                let vertex = &mut self.mesh.vertices[index];
                vertex.position += position * at_rest;
                vertex.normal += normal * at_rest;
                if let Some(&weight) = animated.filter(|_| [position, normal] != [Vec3::ZERO; 2]) {
                    let (vertex, weight) = (index as u32, weight as u32);
                    self.mesh.morphs.push(Morph { vertex, weight, position, normal });
                }
            }
            if self.mesh.morphs.len() > limits::MORPHS {
                return fail(format!("morph targets move over {} vertices", limits::MORPHS));
            }
        }
        Ok(())
    }

    fn finish(self, materials: &mut Materials<'_, '_>) -> Result<Mesh> {
        let mut mesh = self.mesh;
        if !mesh.second_uvs.is_empty() {
            mesh.second_uvs.resize(mesh.vertices.len(), Vec2::ZERO);
        }
        if !mesh.tangents.is_empty() {
            mesh.tangents.resize(mesh.vertices.len(), Vec4::ZERO);
        }
        mesh.morphs.sort_by_key(|morph| morph.vertex);
        for ((material, faceted), indices) in self.parts {
            if material.is_some_and(|index| materials.is_mtoon(index)) {
                indices.iter().for_each(|&it| mesh.vertices[it as usize].color = Vec4::ONE);
            }
            let mut material = Material { faceted, ..materials.read(material)?.0 };
            // Converters from FBX mark whole characters as blended, which would show their insides.
            let is_solid = |index: &u32| mesh.vertices[*index as usize].color.w >= 1.0;
            if material.alpha == Alpha::Blend
                && materials.is_solid(&material)
                && indices.iter().all(is_solid)
            {
                material.alpha = Alpha::Opaque;
            }
            let start = mesh.indices.len() as u32;
            mesh.indices.extend(indices);
            mesh.parts.push(Part { indices: start..mesh.indices.len() as u32, material });
        }
        Ok(mesh)
    }
}
