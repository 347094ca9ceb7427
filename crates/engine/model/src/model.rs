//! A whole model, and its poses.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::Vertex;
use crate::{Clip, Image, Light, Mesh, Skeleton, words};

/// A model in its own units. Clones share its mesh and images.
#[derive(Debug, Clone)]
pub struct Model {
    /// The vertices and triangles.
    pub mesh: Arc<Mesh>,
    /// The images that the materials' maps refer to.
    pub images: Arc<[Image]>,
    /// The nodes and joints that move the vertices.
    pub skeleton: Skeleton,
    /// The animations, in the file's order.
    pub clips: Vec<Clip>,
    /// The number of joints in the file's largest skin.
    pub largest_skin: usize,
    /// Messages about the parts of the file that were left out, and why.
    pub warnings: Vec<String>,
    /// Each light, after the index of its node.
    pub(crate) lights: Vec<(usize, Light)>,
    /// Whether this is a VRM 0.x file. Those face −Z, whereas glTF faces +Z.
    pub(crate) is_old_vrm: bool,
}

impl Model {
    /// Creates a model with a single joint and no clips.
    pub fn rigid(mesh: Mesh, images: Vec<Image>) -> Self {
        Self {
            mesh: mesh.into(),
            images: images.into(),
            skeleton: Skeleton::single(),
            clips: Vec::new(),
            largest_skin: 0,
            warnings: Vec::new(),
            lights: Vec::new(),
            is_old_vrm: false,
        }
    }

    /// The minimum and maximum corner of the bounding box in the rest pose.
    pub fn bounds(&self) -> [Vec3; 2] {
        let joints = self.skeleton.pose(None);
        bounds(self.mesh.vertices.iter().map(|vertex| vertex.posed(&joints)))
    }

    /// The position of each vertex, after morph targets and skinning. `time` is a clip's index and
    /// a time in seconds, or `None` for the rest pose.
    pub fn points(&self, time: Option<(usize, f32)>) -> Vec<Vec3> {
        let joints = self.skeleton.pose(time.map(|(clip, seconds)| (&self.clips[clip], seconds)));
        let weights = self.morph_weights(time);
        // The morphs are sorted by vertex, so one pass over them serves all the vertices.
        let mut morphs = self.mesh.morphs.iter().peekable();
        let point = |(index, mut vertex): (u32, Vertex)| {
            while let Some(morph) = morphs.next_if(|morph| morph.vertex == index) {
                vertex.position += morph.position * weights[morph.weight as usize];
            }
            vertex.posed(&joints)
        };
        (0..).zip(self.mesh.vertices.iter().copied()).map(point).collect()
    }

    /// Finds a clip by its name, allowing for differences in case and prefixes such as `Armature|`.
    /// A number selects the clip at that index.
    pub fn clip_called(&self, name: &str) -> Option<usize> {
        let by_name = words::find(self.clips.iter().map(|clip| clip.name.as_str()), name);
        let by_number = name.parse().ok().filter(|&number| number < self.clips.len());
        by_name.or(by_number)
    }

    /// Returns a copy of the model with different clips and no warnings.
    pub fn with_clips(&self, clips: Vec<Clip>) -> Self {
        Self {
            mesh: Arc::clone(&self.mesh),
            images: Arc::clone(&self.images),
            skeleton: self.skeleton.clone(),
            clips,
            lights: self.lights.clone(),
            warnings: Vec::new(),
            ..*self
        }
    }

    /// Returns each joint's transform at `seconds` into a clip. An index with no clip gives the
    /// rest pose.
    pub fn pose(&self, clip: usize, seconds: f32) -> Vec<Affine3A> {
        self.skeleton.pose(self.clips.get(clip).map(|clip| (clip, seconds)))
    }

    /// Estimates the work of computing one pose of the clip at index `clip`, as the length of the
    /// longest loop in [`Model::pose`]. The renderer bakes fewer frames of a costly clip.
    pub fn cost_of_posing(&self, clip: usize) -> usize {
        let Skeleton { nodes, joints, weight_count } = &self.skeleton;
        // Posing makes one pass over the nodes, one over the joints and morph weights, and one over
        // the animated nodes. The longest of the three passes is the estimate.
        let joint_slots = joints.len() + weight_count;
        // A node has up to three channels: translation, rotation and scale.
        let animated_nodes = self.clips[clip].channels.len() / 3;
        nodes.len().max(joint_slots).max(animated_nodes)
    }

    /// The weight of each animated morph target. `time` is a clip's index and a time in seconds, or
    /// `None` for the rest pose. At rest every weight is 0, because the file's default weights are
    /// already applied to the vertices.
    pub fn morph_weights(&self, time: Option<(usize, f32)>) -> Vec<f32> {
        let mut weights = vec![0.0; self.skeleton.weight_count];
        if let Some((clip, seconds)) = time {
            self.clips[clip].apply_weights(seconds, &mut weights);
        }
        weights
    }

    /// The model's lights, placed in the rest pose.
    pub fn lights(&self) -> impl Iterator<Item = Light> {
        let nodes = self.skeleton.model_from_nodes(None);
        self.lights.iter().map(move |&(node, light)| Light {
            position: nodes[node].translation.into(),
            // A glTF light shines along its node's −Z. If the node has zero scale, it shines down.
            direction: nodes[node].transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
            ..light
        })
    }

    /// Rotates the model to the left about the vertical axis through its origin.
    pub fn turn(&mut self, radians: f32) {
        let rotation = &mut self.skeleton.nodes[Skeleton::FACING_ROOT].rest.rotation;
        *rotation = Quat::from_rotation_y(radians) * *rotation;
    }
}

/// The minimum and maximum corner of the bounding box of `points`.
pub fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], point| {
        [min.min(point), max.max(point)]
    })
}
