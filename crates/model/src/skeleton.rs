//! The node hierarchy, and the joints that vertices hang from.

use glam::{Affine3A, Quat, Vec3};

use crate::Clip;

#[derive(Debug, Clone)]
pub struct Skeleton {
    /// Parents come before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) joints: Vec<Joint>,
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub node: usize,
    pub node_from_mesh: Affine3A,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Skeleton {
    pub(crate) fn single() -> Self {
        let rest =
            Transform { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };
        Self {
            nodes: vec![Node { name: String::new(), parent: None, rest }],
            joints: vec![Joint { node: 0, node_from_mesh: Affine3A::IDENTITY }],
        }
    }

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
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            globals.push(node.parent.map_or(local, |parent| globals[parent] * local));
        }
        globals
    }
}
