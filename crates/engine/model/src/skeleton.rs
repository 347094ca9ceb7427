//! The node hierarchy, and the joints that move the vertices.

use glam::{Affine3A, Quat, Vec3};

use crate::Clip;
use crate::clip::Transform;

/// A model's nodes and joints.
#[derive(Debug, Clone)]
pub struct Skeleton {
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) joints: Vec<Joint>,
    /// The number of animated morph weights.
    pub(crate) weight_count: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Replaces `rest` in a node that no clip animates. Unlike `rest`, it can shear or flatten.
    pub matrix: Option<Affine3A>,
    /// Whether an extension hides the node or one of its ancestors.
    pub is_hidden: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub node: usize,
    pub node_from_mesh: Affine3A,
    /// Whether the joint belongs to a skin instead of a rigid mesh.
    pub is_bone: bool,
}

impl Skeleton {
    /// The root node. The file's clips never animate it, so generated channels can use it to move
    /// the whole model.
    pub(crate) const MOTION_ROOT: usize = 0;
    /// The root's only child, which rotates the file's nodes to face +Z.
    pub(crate) const FACING_ROOT: usize = 1;

    /// A skeleton with no joints, and only the two built-in nodes that sit above a file's own:
    /// `MOTION_ROOT` and its child `FACING_ROOT`.
    pub(crate) fn empty() -> Self {
        let rest =
            Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
        let node =
            |parent| Node { name: String::new(), parent, rest, matrix: None, is_hidden: false };
        let nodes = vec![node(None), node(Some(Self::MOTION_ROOT))];
        Self { nodes, joints: Vec::new(), weight_count: 0 }
    }

    /// A skeleton with one joint, for a rigid mesh.
    pub(crate) fn single() -> Self {
        let joint =
            Joint { node: Self::FACING_ROOT, node_from_mesh: Affine3A::IDENTITY, is_bone: false };
        Self { joints: vec![joint], ..Self::empty() }
    }

    /// The names of the nodes that have one.
    pub fn node_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty())
    }

    /// Finds a node's full name, allowing for differences in case and prefixes such as `Armature|`.
    pub fn node_called(&self, name: &str) -> Option<&str> {
        let index = crate::words::find(self.node_names(), name)?;
        self.node_names().nth(index)
    }

    /// Iterates over the node and its ancestors, up to the root.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// The number of joints, which is the length of a pose.
    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    /// Each joint's skinning transform, from mesh space to model space. `clip` is a clip and a time
    /// in seconds, or `None` for the rest pose.
    pub fn pose(&self, clip: Option<(&Clip, f32)>) -> Vec<Affine3A> {
        let nodes = self.model_from_nodes(clip);
        self.joints.iter().map(|joint| nodes[joint.node] * joint.node_from_mesh).collect()
    }

    /// Each node's transform to model space, at rest or at a time in a clip.
    pub(crate) fn model_from_nodes(&self, clip: Option<(&Clip, f32)>) -> Vec<Affine3A> {
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        if let Some((clip, seconds)) = clip {
            clip.apply(seconds, &mut locals);
        }

        // Parents come before their children, so a parent's transform is always ready.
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
