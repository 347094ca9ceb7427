//! The node hierarchy, and the joints that vertices hang from.

use glam::{Affine3A, Quat, Vec3};

use crate::Clip;
use crate::clip::Transform;

/// A model's nodes and joints.
#[derive(Debug, Clone)]
pub struct Skeleton {
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) weight_count: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Takes the place of `rest` in a node that no clip moves. It may shear or flatten.
    pub matrix: Option<Affine3A>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub node: usize,
    pub node_from_mesh: Affine3A,
    /// Of a skin, and not a rigid mesh.
    pub is_bone: bool,
}

impl Skeleton {
    /// The topmost node. No clip of a file moves it, so ours can move the model as a whole.
    pub(crate) const CARRIER: usize = 0;
    /// Its one child, which turns the file's nodes to face +Z.
    pub(crate) const TURNTABLE: usize = 1;

    pub(crate) fn empty() -> Self {
        let rest =
            Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
        let node = |parent| Node { name: String::new(), parent, rest, matrix: None };
        let nodes = vec![node(None), node(Some(Self::CARRIER))];
        Self { nodes, joints: Vec::new(), weight_count: 0 }
    }

    pub(crate) fn single() -> Self {
        let joint =
            Joint { node: Self::TURNTABLE, node_from_mesh: Affine3A::IDENTITY, is_bone: false };
        Self { joints: vec![joint], ..Self::empty() }
    }

    /// The names of the nodes that have one.
    pub fn node_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The full name of the node that a person means by `name`.
    pub fn node_called(&self, name: &str) -> Option<&str> {
        self.node_names().nth(crate::words::find(self.node_names(), name)?)
    }

    /// The node, its parent, and so on up.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The length of a pose.
    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    /// Each joint's `model_from_mesh`, at rest or at a time in a clip.
    pub fn pose(&self, clip: Option<(&Clip, f32)>) -> Vec<Affine3A> {
        let nodes = self.model_from_nodes(clip);
        self.joints.iter().map(|joint| nodes[joint.node] * joint.node_from_mesh).collect()
    }

    pub(crate) fn model_from_nodes(&self, clip: Option<(&Clip, f32)>) -> Vec<Affine3A> {
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        if let Some((clip, seconds)) = clip {
            clip.apply(seconds, &mut locals);
        }
        let mut globals: Vec<Affine3A> = Vec::with_capacity(locals.len());
        for (node, Transform { translation, rotation, scale }) in self.nodes.iter().zip(locals) {
            let local = node.matrix.unwrap_or_else(|| {
                Affine3A::from_scale_rotation_translation(scale, rotation, translation)
            });
            globals.push(node.parent.map_or(local, |parent| globals[parent] * local));
        }
        globals
    }
}
