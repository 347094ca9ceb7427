//! Converts the scene's nodes and skins into one skeleton.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::error::{Error, ErrorContext, Result, fail};
use super::file::File;
use super::{limits, visibility};
use crate::Skeleton;
use crate::clip::Transform;
use crate::clip::rotation;
use crate::skeleton::{Joint, Node};

pub(super) struct Hierarchy<'a> {
    pub skeleton: Skeleton,
    /// The nodes of the default scene, which is the one that is shown.
    pub shown: Vec<ShownNode<'a>>,
    /// The index of the morph weight for each animated pair of skeleton node and morph target.
    pub weights: HashMap<(usize, usize), usize>,
    /// The index in the skeleton of each of the file's nodes.
    skeleton_indices: Vec<Option<usize>>,
    skins: HashMap<usize, Joints>,
}

/// A node of the scene that is shown.
#[derive(Clone, Copy)]
pub(super) struct ShownNode<'a> {
    pub node: &'a json::Node,
    pub file_index: usize,
    pub skeleton_index: usize,
}

/// A contiguous range of the skeleton's joints.
#[derive(Clone, Copy)]
pub(super) struct Joints {
    pub first: u16,
    pub count: u16,
}

impl<'a> Hierarchy<'a> {
    /// Builds the skeleton's nodes from the file's, and notes which of them the default scene
    /// shows. Fails if the nodes do not form trees.
    pub fn read(file: &File<'a>) -> Result<Self> {
        let nodes = &file.root.nodes;
        if nodes.len() > limits::NODES {
            return fail(format!("it has more than {} nodes", limits::NODES));
        }
        let has_parent = which_have_parents(file)?;
        let is_scene_root = find_scene_roots(file)?;

        let mut hierarchy = Self {
            skeleton: Skeleton::empty(),
            shown: Vec::new(),
            weights: HashMap::new(),
            skeleton_indices: vec![None; nodes.len()],
            skins: HashMap::new(),
        };
        // A depth-first traversal puts parents before their children. Each entry of the stack is a
        // node's index in the file, its parent's index in the skeleton, and whether that parent is
        // shown. The file's root nodes become children of the skeleton's built-in `FACING_ROOT`.
        // Nodes are pushed in reverse, so that they are popped in the file's order.
        let mut pending: Vec<_> = (0..nodes.len())
            .rev()
            .filter(|&index| !has_parent[index])
            .map(|index| (index, Skeleton::FACING_ROOT, false))
            .collect();
        while let Some((file_index, parent, is_parent_shown)) = pending.pop() {
            let node = &nodes[file_index];
            let skeleton_index = hierarchy.skeleton.nodes.len();
            let is_shown = is_scene_root[file_index] || is_parent_shown;

            hierarchy.skeleton_indices[file_index] = Some(skeleton_index);
            if is_shown {
                hierarchy.shown.push(ShownNode { node, file_index, skeleton_index });
            }
            let is_hidden =
                hierarchy.skeleton.nodes[parent].is_hidden || visibility::is_hidden(node);
            let converted = convert_node(file, node, parent, is_hidden);
            hierarchy.skeleton.nodes.push(converted.within("node", file_index)?);

            let children = node.children.iter().flatten().rev();
            pending.extend(children.map(|child| (child.value(), skeleton_index, is_shown)));
        }

        // The traversal misses only the nodes that are in a cycle or below one.
        match hierarchy.skeleton_indices.iter().position(Option::is_none) {
            Some(index) => {
                fail(format!("node {index} is its own ancestor, or hangs from a node that is"))
            }
            None => Ok(hierarchy),
        }
    }

    /// Converts a node's index in the file to its index in the skeleton.
    pub fn skeleton_index(&self, node: Index<json::Node>) -> Result<usize> {
        self.skeleton_indices
            .get(node.value())
            .copied()
            .flatten()
            .ok_or_else(|| Error(format!("there is no node {node}")))
    }

    /// Adds a joint for a mesh that has no skin, so that the mesh can be drawn like a skinned one.
    /// The joint follows the node at `skeleton_index`. Returns a range that holds only the new
    /// joint.
    pub fn rigid_joint(
        &mut self,
        skeleton_index: usize,
        node_from_mesh: Affine3A,
    ) -> Result<Joints> {
        self.add_joints(vec![Joint { node: skeleton_index, node_from_mesh, is_bone: false }])
    }

    /// Returns a skin's joints, adding them to the skeleton on first use.
    pub fn skin(&mut self, file: &File<'_>, index: Index<json::Skin>) -> Result<Joints> {
        if let Some(&joints) = self.skins.get(&index.value()) {
            return Ok(joints);
        }
        let joints =
            self.read_skin(file, file.get("skin", index)?).within("skin", index.value())?;
        self.skins.insert(index.value(), joints);
        Ok(joints)
    }

    /// Adds a joint to the skeleton for each of a skin's joints, with its inverse bind matrix.
    fn read_skin(&mut self, file: &File<'_>, skin: &json::Skin) -> Result<Joints> {
        let identity = Mat4::IDENTITY.to_cols_array();
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(accessor) => file.floats(accessor, identity)?,
            None => vec![identity; skin.joints.len()],
        };
        if skin.joints.is_empty() || inverse_binds.len() < skin.joints.len() {
            return fail(format!(
                "it has {} joints and {} inverse bind matrices",
                skin.joints.len(),
                inverse_binds.len()
            ));
        }
        let joint = |(&node, bind)| {
            Ok(Joint {
                node: self.skeleton_index(node)?,
                node_from_mesh: Affine3A::from_mat4(Mat4::from_cols_array(bind)),
                is_bone: true,
            })
        };
        let joints = skin.joints.iter().zip(&inverse_binds).map(joint).collect::<Result<_>>()?;
        self.add_joints(joints)
    }

    /// Appends joints to the skeleton, and returns their range. Fails if that exceeds the limit on
    /// joints.
    fn add_joints(&mut self, joints: Vec<Joint>) -> Result<Joints> {
        let first = self.skeleton.joints.len();
        let count = joints.len();
        if first + count > limits::JOINTS {
            return fail(format!(
                "the model has more than {} joints and rigid meshes",
                limits::JOINTS
            ));
        }
        self.skeleton.joints.extend(joints);
        Ok(Joints { first: first as u16, count: count as u16 })
    }
}

/// Returns whether each node is the child of another. Fails if a node has two parents.
fn which_have_parents(file: &File<'_>) -> Result<Vec<bool>> {
    let mut has_parent = vec![false; file.root.nodes.len()];
    for (index, node) in file.root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            // This fails if the index is out of range.
            file.get("node", child).within("node", index)?;
            if has_parent[child.value()] {
                return fail(format!("node {child} has two parents"));
            }
            has_parent[child.value()] = true;
        }
    }
    Ok(has_parent)
}

/// Returns, for each node, whether it is a root of the scene to show. That is the file's default
/// scene, or else its first. In a file with no scenes, every node counts as a root.
fn find_scene_roots(file: &File<'_>) -> Result<Vec<bool>> {
    let scene = match file.root.scene {
        Some(index) => Some(file.get("scene", index)?),
        None => file.root.scenes.first(),
    };
    let mut is_root = vec![scene.is_none(); file.root.nodes.len()];
    for &node in scene.iter().flat_map(|scene| &scene.nodes) {
        // This fails if the index is out of range.
        file.get("node", node)?;
        is_root[node.value()] = true;
    }
    Ok(is_root)
}

/// The morph weights of a node's mesh at rest, one for each morph target. A node with no mesh has
/// none.
pub(super) fn default_weights(file: &File<'_>, node: &json::Node) -> Result<Vec<f32>> {
    let Some(mesh) = node.mesh else { return Ok(Vec::new()) };
    let mesh = file.get("mesh", mesh)?;
    let target_counts =
        mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len));
    let count = target_counts.max().unwrap_or(0);
    // Charge the file's decoding budget for the `count` weights. Also charge one float for each
    // primitive scanned above. That scan is repeated for every node that uses the mesh, so the
    // budget must limit it too.
    file.charge_budget(size_of::<f32>() * (count + mesh.primitives.len()))?;
    // A node's weights override its mesh's. Any that are missing are zero.
    let given = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten();
    Ok(given.copied().chain(std::iter::repeat(0.0)).take(count).collect())
}

/// Converts a glTF node to a skeleton node whose parent is `parent`. A node with no name takes its
/// mesh's.
fn convert_node(
    file: &File<'_>,
    node: &json::Node,
    parent: usize,
    is_hidden: bool,
) -> Result<Node> {
    let mesh = node.mesh.map(|mesh| file.get("mesh", mesh)).transpose()?;
    let name = node.name.as_ref().or(mesh.and_then(|mesh| mesh.name.as_ref()));

    let mut rest = Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation(node.rotation.map_or(Vec4::W, |quaternion| quaternion.0.into())),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    };
    let matrix = node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
    // A matrix overrides the separate fields. It is also decomposed, because clips animate the
    // translation, rotation and scale separately.
    if let Some(matrix) = matrix {
        let (scale, orientation, translation) = matrix.to_scale_rotation_translation();
        rest = Transform { translation, rotation: rotation(orientation.into()), scale };
    }
    if !(rest.translation.is_finite() && rest.scale.is_finite()) {
        return fail("its transform is not finite");
    }
    let name = name.map(|name| short_name(name)).unwrap_or_default();
    Ok(Node { name, parent: Some(parent), rest, matrix, is_hidden })
}

/// Removes control characters from a name, and truncates it. Names are searched, copied and
/// printed, so each must be one short line.
pub(super) fn short_name(name: &str) -> String {
    const MAX_CHARACTERS: usize = 200;
    name.chars().filter(|letter| !letter.is_control()).take(MAX_CHARACTERS).collect()
}
