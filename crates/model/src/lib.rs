//! glTF as plain meshes, materials, a skeleton and clips, and how to pose them.
//!
//! Every vertex is skinned: a rigid mesh hangs from one joint of its own. So one vertex format and
//! one shader draw anything, and all that shares a material is one draw.
#![forbid(unsafe_code)]

mod clip;
mod load;
mod mesh;
mod roles;
mod skeleton;
mod wheels;

pub use clip::Clip;
use glam::{Affine3A, Vec3};
pub use load::{Error, Resources, load};
pub use mesh::{Alpha, Image, Material, Mesh, Part, Vertex};
pub use roles::Role;
pub use skeleton::Skeleton;
pub use wheels::Wheels;

/// A model in its own units. It faces +Z, as glTF has it.
#[derive(Debug, Clone)]
pub struct Model {
    pub mesh: Mesh,
    pub images: Vec<Image>,
    pub skeleton: Skeleton,
    pub clips: Vec<Clip>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
}

impl Model {
    /// A mesh that never bends.
    pub fn rigid(mesh: Mesh, images: Vec<Image>) -> Self {
        Self { mesh, images, skeleton: Skeleton::single(), clips: Vec::new(), warnings: Vec::new() }
    }

    /// The least and greatest corner of the vertices as they stand in the rest pose.
    pub fn bounds(&self) -> [Vec3; 2] {
        let joints = self.skeleton.pose(None);
        bounds(self.mesh.vertices.iter().map(|vertex| vertex.posed(&joints)))
    }

    /// The joints at `seconds` into a clip.
    pub fn pose(&self, clip: usize, seconds: f32) -> Vec<Affine3A> {
        self.skeleton.pose(self.clips.get(clip).map(|clip| (clip, seconds)))
    }
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], point| {
        [min.min(point), max.max(point)]
    })
}
