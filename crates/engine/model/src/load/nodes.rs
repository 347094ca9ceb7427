//! The scene's nodes and skins, as one skeleton.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::error::{Error, Result, Within, fail};
use super::file::File;
use super::limits;
use crate::Skeleton;
use crate::clip::Transform;
use crate::clip::rotation;
use crate::skeleton::{Joint, Node};

pub(super) struct Hierarchy<'a> {
    pub skeleton: Skeleton,
    /// The nodes of the scene that is shown, each with its index in the file and in the skeleton.
    pub shown: Vec<(&'a json::Node, usize, usize)>,
    /// Which of the model's morph weights drives each animated target of each node's place.
    pub weights: HashMap<(usize, usize), usize>,
    /// Where each of the file's nodes is in the skeleton.
    places: Vec<Option<usize>>,
    skins: HashMap<usize, Joints>,
}

/// A run of the skeleton's joints.
#[derive(Clone, Copy)]
pub(super) struct Joints {
    pub first: u16,
    pub count: u16,
}

impl<'a> Hierarchy<'a> {
    pub fn read(file: &File<'a>) -> Result<Self> {
        let nodes = &file.root.nodes;
        if nodes.len() > limits::NODES {
            return fail(format!("it has more than {} nodes", limits::NODES));
        }
        let mut has_parent = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                file.get("node", child).within("node", index)?;
                if std::mem::replace(&mut has_parent[child.value()], true) {
                    return fail(format!("node {child} has two parents"));
                }
            }
        }
        let scene = file
            .root
            .scene
            .map(|scene| file.get("scene", scene))
            .transpose()?
            .or(file.root.scenes.first());
        let mut shown = vec![scene.is_none(); nodes.len()];
        for &node in scene.iter().flat_map(|scene| &scene.nodes) {
            file.get("node", node)?;
            shown[node.value()] = true;
        }

        let mut it = Self {
            skeleton: Skeleton::empty(),
            shown: Vec::new(),
            weights: HashMap::new(),
            places: vec![None; nodes.len()],
            skins: HashMap::new(),
        };
        let mut pending: Vec<_> = (0..nodes.len())
            .rev()
            .filter(|&index| !has_parent[index])
            .map(|index| (index, Skeleton::TURNTABLE, false))
            .collect();
        while let Some((index, parent, is_parent_shown)) = pending.pop() {
            let (node, place) = (&nodes[index], it.skeleton.nodes.len());
            let is_shown = shown[index] || is_parent_shown;
            it.places[index] = Some(place);
            it.shown.extend(is_shown.then_some((node, index, place)));
            it.skeleton.nodes.push(convert(file, node, parent).within("node", index)?);
            let children = node.children.iter().flatten().rev();
            pending.extend(children.map(|child| (child.value(), place, is_shown)));
        }
        match it.places.iter().position(Option::is_none) {
            Some(index) => {
                fail(format!("node {index} is its own ancestor, or hangs from a node that is"))
            }
            None => Ok(it),
        }
    }

    pub fn place(&self, node: Index<json::Node>) -> Result<usize> {
        self.places
            .get(node.value())
            .copied()
            .flatten()
            .ok_or_else(|| Error(format!("there is no node {node}")))
    }

    /// A new joint that moves with the node at `place`.
    pub fn rigid_joint(&mut self, place: usize, node_from_mesh: Affine3A) -> Result<Joints> {
        self.add_joints(vec![Joint { node: place, node_from_mesh, is_bone: false }])
    }

    pub fn skin(&mut self, file: &File<'_>, index: Index<json::Skin>) -> Result<Joints> {
        if let Some(&joints) = self.skins.get(&index.value()) {
            return Ok(joints);
        }
        let joints =
            self.read_skin(file, file.get("skin", index)?).within("skin", index.value())?;
        self.skins.insert(index.value(), joints);
        Ok(joints)
    }

    fn read_skin(&mut self, file: &File<'_>, skin: &json::Skin) -> Result<Joints> {
        let identity = Mat4::IDENTITY.to_cols_array();
        let binds = match skin.inverse_bind_matrices {
            Some(accessor) => file.floats(accessor, identity)?,
            None => vec![identity; skin.joints.len()],
        };
        if skin.joints.is_empty() || binds.len() < skin.joints.len() {
            return fail(format!(
                "it has {} joints and {} inverse bind matrices",
                skin.joints.len(),
                binds.len()
            ));
        }
        let joint = |(&node, bind)| {
            Ok(Joint {
                node: self.place(node)?,
                node_from_mesh: Affine3A::from_mat4(Mat4::from_cols_array(bind)),
                is_bone: true,
            })
        };
        self.add_joints(skin.joints.iter().zip(&binds).map(joint).collect::<Result<_>>()?)
    }

    fn add_joints(&mut self, joints: Vec<Joint>) -> Result<Joints> {
        let (first, count) = (self.skeleton.joints.len(), joints.len());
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

/// The morph weights of a node's mesh at rest, one for each target.
pub(super) fn default_weights(file: &File<'_>, node: &json::Node) -> Result<Vec<f32>> {
    let Some(mesh) = node.mesh else { return Ok(Vec::new()) };
    let mesh = file.get("mesh", mesh)?;
    let counts = mesh.primitives.iter().map(|it| it.targets.as_ref().map_or(0, Vec::len));
    let count = counts.max().unwrap_or(0);
    file.spend(size_of::<f32>() * (count + mesh.primitives.len()))?;
    let given = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten();
    Ok(given.copied().chain(std::iter::repeat(0.0)).take(count).collect())
}

fn convert(file: &File<'_>, node: &json::Node, parent: usize) -> Result<Node> {
    let mesh = node.mesh.map(|mesh| file.get("mesh", mesh)).transpose()?;
    let name = node.name.as_ref().or(mesh.and_then(|mesh| mesh.name.as_ref()));
    let mut rest = Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation(node.rotation.map_or(Vec4::W, |quaternion| quaternion.0.into())),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    };
    let matrix = node.matrix.map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(&matrix)));
    if let Some(matrix) = matrix {
        let (scale, turn, translation) = matrix.to_scale_rotation_translation();
        rest = Transform { translation, rotation: rotation(turn.into()), scale };
    }
    if !(rest.translation.is_finite() && rest.scale.is_finite()) {
        return fail("its transform is not finite");
    }
    let name = name.map(|name| short_name(name)).unwrap_or_default();
    Ok(Node { name, parent: Some(parent), rest, matrix })
}

/// Names are searched, copied and printed, so each is kept to one short line.
pub(super) fn short_name(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_control()).take(200).collect()
}
