//! A whole model, and its poses.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use crate::Vertex;
use crate::{Clip, Image, Light, Mesh, Skeleton, words};

/// A model in its own units. Clones share its mesh and images.
#[derive(Debug, Clone)]
pub struct Model {
    /// Its triangles.
    pub mesh: Arc<Mesh>,
    /// What its materials' maps refer to.
    pub images: Arc<[Image]>,
    /// What its vertices hang from.
    pub skeleton: Skeleton,
    /// Its animations, in the file's order.
    pub clips: Vec<Clip>,
    /// The joints of the file's largest skin.
    pub largest_skin: usize,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// Each with its node.
    pub(crate) lights: Vec<(usize, Light)>,
    /// VRM before 1.0 faces −Z, where glTF faces +Z.
    pub(crate) is_old_vrm: bool,
}

impl Model {
    /// A mesh that never bends.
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

    /// The least and greatest corner of the vertices as they stand in the rest pose.
    pub fn bounds(&self) -> [Vec3; 2] {
        let joints = self.skeleton.pose(None);
        bounds(self.mesh.vertices.iter().map(|vertex| vertex.posed(&joints)))
    }

    /// Where its vertices are, at rest or at a time in a clip.
    pub fn points(&self, time: Option<(usize, f32)>) -> Vec<Vec3> {
        let joints = self.skeleton.pose(time.map(|(clip, seconds)| (&self.clips[clip], seconds)));
        let (weights, mut morphs) = (self.morph_weights(time), self.mesh.morphs.iter().peekable());
        let point = |(index, mut vertex): (u32, Vertex)| {
            while let Some(morph) = morphs.next_if(|morph| morph.vertex == index) {
                vertex.position += morph.position * weights[morph.weight as usize];
            }
            vertex.posed(&joints)
        };
        (0..).zip(self.mesh.vertices.iter().copied()).map(point).collect()
    }

    /// The clip that a person means by `name`. A clip also answers to its number, from 0.
    pub fn clip_called(&self, name: &str) -> Option<usize> {
        words::find(self.clips.iter().map(|clip| clip.name.as_str()), name)
            .or(name.parse().ok().filter(|&number| number < self.clips.len()))
    }

    /// The same mesh and skeleton with other clips.
    pub fn with_clips(&self, clips: Vec<Clip>) -> Self {
        let (mesh, images) = (Arc::clone(&self.mesh), Arc::clone(&self.images));
        let (skeleton, lights) = (self.skeleton.clone(), self.lights.clone());
        Self { mesh, images, skeleton, clips, lights, warnings: Vec::new(), ..*self }
    }

    /// The joints at `seconds` into a clip.
    pub fn pose(&self, clip: usize, seconds: f32) -> Vec<Affine3A> {
        self.skeleton.pose(self.clips.get(clip).map(|clip| (clip, seconds)))
    }

    /// About how many steps [`Model::pose`] takes.
    pub fn cost_of_posing(&self, clip: usize) -> usize {
        let Skeleton { nodes, joints, weight_count } = &self.skeleton;
        nodes.len().max(joints.len() + weight_count).max(self.clips[clip].channels.len() / 3)
    }

    /// The weights of the mesh's morphs, at rest or at a time in a clip. At rest all are 0: the
    /// file's default weights are in the vertices already.
    pub fn morph_weights(&self, time: Option<(usize, f32)>) -> Vec<f32> {
        let mut weights = vec![0.0; self.skeleton.weight_count];
        if let Some((clip, seconds)) = time {
            self.clips[clip].apply_weights(seconds, &mut weights);
        }
        weights
    }

    /// Its lights, at rest.
    pub fn lights(&self) -> impl Iterator<Item = Light> {
        let nodes = self.skeleton.model_from_nodes(None);
        self.lights.iter().map(move |&(node, light)| Light {
            position: nodes[node].translation.into(),
            direction: nodes[node].transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
            ..light
        })
    }

    /// Turns it to the left about its origin.
    pub fn turn(&mut self, radians: f32) {
        let rotation = &mut self.skeleton.nodes[Skeleton::TURNTABLE].rest.rotation;
        *rotation = Quat::from_rotation_y(radians) * *rotation;
    }
}

/// The least and greatest corner.
pub fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], point| {
        [min.min(point), max.max(point)]
    })
}
