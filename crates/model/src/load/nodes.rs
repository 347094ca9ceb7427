//! The scene's nodes and skins, as one skeleton.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::json::{self, Index};

use super::{Error, File, Result, Within, fail};
use crate::Skeleton;
use crate::clip::rotation;
use crate::skeleton::{Joint, Node, Transform};

pub(super) struct Hierarchy<'a> {
    pub skeleton: Skeleton,
    /// The file's nodes in the skeleton's order, and whether each is in the scene that is shown.
    pub sources: Vec<(&'a json::Node, bool)>,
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

        let skeleton = Skeleton { nodes: Vec::new(), joints: Vec::new() };
        let mut it = Self {
            skeleton,
            sources: Vec::new(),
            places: vec![None; nodes.len()],
            skins: HashMap::new(),
        };
        let mut pending: Vec<_> = (0..nodes.len())
            .rev()
            .filter(|&index| !has_parent[index])
            .map(|index| (index, None))
            .collect();
        while let Some((index, parent)) = pending.pop() {
            let (node, place) = (&nodes[index], it.sources.len());
            it.places[index] = Some(place);
            it.sources.push((
                node,
                shown[index] || parent.is_some_and(|parent: usize| it.sources[parent].1),
            ));
            it.skeleton.nodes.push(Node {
                name: node.name.clone().unwrap_or_default(),
                parent,
                rest: rest(node),
            });
            pending.extend(
                node.children.iter().flatten().rev().map(|child| (child.value(), Some(place))),
            );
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
    pub fn rigid_joint(&mut self, place: usize) -> Result<Joints> {
        self.add_joints(vec![Joint { node: place, node_from_mesh: Affine3A::IDENTITY }])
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
            })
        };
        self.add_joints(skin.joints.iter().zip(&binds).map(joint).collect::<Result<_>>()?)
    }

    fn add_joints(&mut self, joints: Vec<Joint>) -> Result<Joints> {
        let (first, count) = (self.skeleton.joints.len(), joints.len());
        if first + count > u16::MAX.into() {
            return fail(format!("the model has more than {} joints and rigid meshes", u16::MAX));
        }
        self.skeleton.joints.extend(joints);
        Ok(Joints { first: first as u16, count: count as u16 })
    }
}

fn rest(node: &json::Node) -> Transform {
    if let Some(matrix) = node.matrix {
        let (scale, turn, translation) =
            Affine3A::from_mat4(Mat4::from_cols_array(&matrix)).to_scale_rotation_translation();
        return Transform { translation, rotation: rotation(turn.into()), scale };
    }
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: rotation(node.rotation.map_or(Vec4::W, |quaternion| quaternion.0.into())),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}
