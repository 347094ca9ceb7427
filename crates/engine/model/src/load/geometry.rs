//! Merges every primitive of the shown scene into one mesh, with a part for each material.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec2, Vec3, Vec4};
use gltf::json::{self, Index, Node};

use super::error::{ErrorContext, Result, fail};
use super::file::File;
use super::instancing::copies;
use super::limits;
use super::material::Materials;
use super::nodes::{Hierarchy, Joints, ShownNode, default_weights};
use super::primitive::Primitive;
use crate::{Alpha, Material, Mesh, Morph, Part, Vertex};

/// The primitives of a mesh that have triangles, as pairs of an index in the mesh and the
/// primitive.
type Primitives = Vec<(usize, Primitive)>;

struct MeshBuilder<'f, 'a> {
    file: &'f File<'a>,
    hierarchy: &'f mut Hierarchy<'a>,
    model_from_nodes: Vec<Affine3A>,
    mesh: Mesh,
    /// The indices of each part, keyed by its material and by whether it is faceted.
    parts: BTreeMap<(Option<Index<json::Material>>, bool), Vec<u32>>,
}

/// Merges the meshes of all the nodes in the file's default scene into one mesh. A glTF mesh is
/// copied once for each node that uses it, or several times if that node is instanced.
pub(super) fn read<'a>(
    file: &File<'a>,
    hierarchy: &mut Hierarchy<'a>,
    materials: &mut Materials<'_, '_>,
) -> Result<Mesh> {
    // First decode each glTF mesh once, and total the size of all its copies. Instancing can make a
    // small file huge, so the limits are checked before anything is copied.
    let mut meshes = HashMap::new();
    let mut mesh_nodes = Vec::new();
    let mut vertex_count = 0;
    let mut triangle_count = 0;
    let mut copy_count = 0;
    for &shown in &hierarchy.shown {
        let ShownNode { node, file_index, .. } = shown;
        let Some(mesh) = node.mesh else { continue };
        let primitives = match meshes.entry(mesh.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(read_mesh(file, mesh, materials)?),
        };

        let copies = copies(file, node).within("node", file_index)?;
        for (_, primitive) in primitives {
            vertex_count += primitive.vertices.len() * copies.len();
            triangle_count += primitive.triangles.len() * copies.len();
        }
        copy_count += copies.len();
        let limit = limits::ELEMENTS;
        if vertex_count > limit || triangle_count > limit || copy_count > limit {
            return fail(format!(
                "node {file_index}: there are over {limit} vertices or triangles"
            ));
        }
        mesh_nodes.push((shown, mesh, copies));
    }
    file.charge_budget(
        vertex_count * size_of::<Vertex>() + triangle_count * size_of::<[u32; 3]>(),
    )?;

    // Then append every copy to the merged mesh.
    let mut builder = MeshBuilder {
        file,
        model_from_nodes: hierarchy.skeleton.model_from_nodes(None),
        hierarchy,
        mesh: Mesh { vertices: Vec::with_capacity(vertex_count), ..Mesh::default() },
        parts: BTreeMap::new(),
    };
    for (ShownNode { node, file_index, skeleton_index }, mesh, copies) in mesh_nodes {
        let primitives = &meshes[&mesh.value()];
        for node_from_mesh in copies {
            builder
                .add(node, skeleton_index, node_from_mesh, mesh, primitives)
                .within("node", file_index)?;
        }
    }
    builder.finish(materials)
}

/// Reads the primitives of one glTF mesh, and leaves out any that have no triangles.
fn read_mesh(
    file: &File<'_>,
    index: Index<json::Mesh>,
    materials: &mut Materials<'_, '_>,
) -> Result<Primitives> {
    let mut primitives = Vec::new();
    for (number, source) in file.get("mesh", index)?.primitives.iter().enumerate() {
        // The material decides which optional vertex attributes are needed.
        let primitive = materials.read(source.material).and_then(|(material, second_uv_set)| {
            Primitive::read(file, source, second_uv_set, material.normal_map.is_some())
        });
        let primitive = primitive.within("primitive", number).within("mesh", index.value())?;
        if !primitive.triangles.is_empty() {
            primitives.push((number, primitive));
        }
    }
    Ok(primitives)
}

impl MeshBuilder<'_, '_> {
    /// Appends one copy of the glTF mesh `index`, as drawn by `node`.
    ///
    /// `skeleton_index` is the node's index in the skeleton, and `node_from_mesh` places this copy
    /// within the node. `primitives` are the mesh's decoded primitives.
    fn add(
        &mut self,
        node: &Node,
        skeleton_index: usize,
        node_from_mesh: Affine3A,
        index: Index<json::Mesh>,
        primitives: &Primitives,
    ) -> Result<()> {
        let skin = node.skin.map(|skin| self.hierarchy.skin(self.file, skin)).transpose()?;
        let weights = default_weights(self.file, node)?;
        // Every vertex needs a joint. Primitives with no skin share one rigid joint, which follows
        // the node. It is created when the first such primitive needs it.
        let mut rigid_joint = None;
        for (number, primitive) in primitives {
            let source = &self.file.get("mesh", index)?.primitives[*number];
            let first_vertex = self.mesh.vertices.len();
            // The node's skin applies only to a primitive whose vertices name joints.
            let own_skin = skin.filter(|_| primitive.has_joints);
            let joints = match own_skin.or(rigid_joint) {
                Some(joints) => joints,
                None => {
                    let joint = self.hierarchy.rigid_joint(skeleton_index, node_from_mesh)?;
                    rigid_joint = Some(joint);
                    joint
                }
            };
            self.add_vertices(primitive, joints, own_skin.is_some())
                .and_then(|()| self.add_morphs(primitive, source, skeleton_index, &weights))
                .within("primitive", *number)
                .within("mesh", index.value())?;
            self.add_triangles(primitive, source.material, first_vertex);
        }
        Ok(())
    }

    /// Appends a primitive's triangles to the part for `material`. The primitive's vertices must
    /// already be in the mesh, starting at `first_vertex`.
    fn add_triangles(
        &mut self,
        primitive: &Primitive,
        material: Option<Index<json::Material>>,
        first_vertex: usize,
    ) {
        // Find the primitive's transform, to see whether it mirrors. A skinned primitive has many,
        // so the joint with the most weight on its first vertex stands for them all.
        let heaviest_joint = self.mesh.vertices[first_vertex].joints[0];
        let joint = self.hierarchy.skeleton.joints[usize::from(heaviest_joint)];
        let model_from_mesh = self.model_from_nodes[joint.node] * joint.node_from_mesh;

        // A mirroring transform reverses the winding, so two corners are swapped to restore it.
        let is_mirrored = model_from_mesh.matrix3.determinant() < 0.0;
        let fix_winding = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        let indices = primitive.triangles.iter().flat_map(fix_winding);

        // glTF requires flat shading for a primitive that has no normals.
        let is_faceted = !primitive.has_normals;
        let part = self.parts.entry((material, is_faceted)).or_default();
        part.extend(indices.map(|index| first_vertex as u32 + index));
    }

    /// Appends a primitive's vertices to the merged mesh. Their joint indices count from the start
    /// of their skin, and are converted to indices into the whole skeleton.
    ///
    /// If `is_skin` is set, `joints` is the skin's range of the skeleton's joints. Otherwise it is
    /// the single joint that moves the whole primitive.
    fn add_vertices(&mut self, primitive: &Primitive, joints: Joints, is_skin: bool) -> Result<()> {
        // Second UVs and tangents are optional, and are kept in lists parallel to the vertices.
        // Earlier primitives may have had none, so each list is first padded with zeros up to this
        // primitive's first vertex.
        if !primitive.second_uvs.is_empty() {
            self.mesh.second_uvs.resize(self.mesh.vertices.len(), Vec2::ZERO);
            self.mesh.second_uvs.extend(&primitive.second_uvs);
        }
        if !primitive.tangents.is_empty() {
            self.mesh.tangents.resize(self.mesh.vertices.len(), Vec4::ZERO);
            self.mesh.tangents.extend(&primitive.tangents);
        }
        for mut vertex in primitive.vertices.iter().copied() {
            // A rigid mesh is bound entirely to its single joint.
            if !is_skin {
                vertex.joints = [0; 4];
                vertex.weights = [1.0, 0.0, 0.0, 0.0];
            }
            if let Some(joint) = vertex.joints.into_iter().find(|&joint| joint >= joints.count) {
                return fail(format!("joint {joint} is past the {} of its skin", joints.count));
            }
            vertex.joints = vertex.joints.map(|joint| joints.first + joint);
            self.mesh.vertices.push(vertex);
        }
        Ok(())
    }

    /// Applies the morph targets of `primitive`, whose vertices must be the last ones in the mesh.
    ///
    /// Each target is baked into the vertices at its default weight, which `weights` gives. If a
    /// clip animates the target, its offsets are also stored in the mesh's `morphs`.
    fn add_morphs(
        &mut self,
        primitive: &Primitive,
        source: &json::mesh::Primitive,
        skeleton_index: usize,
        weights: &[f32],
    ) -> Result<()> {
        let first = self.mesh.vertices.len() - primitive.vertices.len();
        let targets = source.targets.iter().flatten();
        for (number, (target, &default_weight)) in targets.zip(weights).enumerate() {
            // A target has an index among the model's morph weights only if a clip animates it.
            let weight_index = self.hierarchy.weights.get(&(skeleton_index, number));
            if default_weight == 0.0 && weight_index.is_none() {
                continue;
            }
            let offsets = primitive.morph(self.file, target).within("morph target", number)?;
            for (index, [position, normal]) in (first..).zip(offsets) {
                let vertex = &mut self.mesh.vertices[index];
                vertex.position += position * default_weight;
                vertex.normal += normal * default_weight;
                let moves_vertex = position != Vec3::ZERO || normal != Vec3::ZERO;
                if moves_vertex && let Some(&weight) = weight_index {
                    self.mesh.morphs.push(Morph {
                        vertex: index as u32,
                        weight: weight as u32,
                        position,
                        normal,
                    });
                }
            }
            if self.mesh.morphs.len() > limits::MORPHS {
                return fail(format!("morph targets move over {} vertices", limits::MORPHS));
            }
        }
        Ok(())
    }

    /// Completes the merged mesh. Second UVs and tangents are padded to one for each vertex, the
    /// morphs are sorted by vertex, and each material's triangles become one part.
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
            // MToon, the toon shader of VRM, ignores vertex colours.
            if material.is_some_and(|index| materials.is_mtoon(index)) {
                for &index in &indices {
                    mesh.vertices[index as usize].color = Vec4::ONE;
                }
            }
            let (material, _) = materials.read(material)?;
            let mut material = Material { faceted, ..material };
            // FBX converters often mark a whole character as blended, which would show its insides.
            // Treat the material as opaque if nothing in it is transparent.
            let is_opaque = |index: &u32| mesh.vertices[*index as usize].color.w >= 1.0;
            if material.alpha == Alpha::Blend
                && materials.is_opaque(&material)
                && indices.iter().all(is_opaque)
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
