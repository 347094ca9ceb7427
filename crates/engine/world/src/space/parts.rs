//! Bodies that are made of several shapes.

use std::sync::Arc;

use glam::Vec3;
use rapier3d_f64::parry::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

use super::{Body, Shape, Solid};
use crate::{Id, Pose};

/// The component of a compound body. Its parts stand in for its [`Shape`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parts(pub Arc<[Part]>);

/// One shape of a compound body.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    /// A convex hull counts as the box around it.
    pub shape: Shape,
    /// Its full extent.
    pub size: Vec3,
    /// Of the centre of its base, from its entity's.
    pub pose: Pose,
    /// The triangles of a convex hull, from `pose`. Any other shape has none.
    pub hull: Vec<[Vec3; 3]>,
    /// In sRGB, in place of its entity's. The simulation does not read it.
    #[serde(skip)]
    pub color: Option<[u8; 3]>,
}

impl Part {
    /// A shape whose base is at `pose`.
    pub fn new(shape: Shape, size: Vec3, pose: Pose) -> Self {
        Self { shape, size, pose, hull: Vec::new(), color: None }
    }

    /// The convex hull of `points`, which are given from `pose`. `None` if they enclose nothing.
    pub fn convex(points: &[Vec3], pose: Pose) -> Option<Self> {
        let (corners, faces) =
            try_convex_hull(&Vec::from_iter(points.iter().map(|it| it.as_dvec3()))).ok()?;
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
        let (base, size) = (low?.midpoint(high?).with_y(low?.y), high? - low?);
        let face = |face: [u32; 3]| face.map(|corner| corners[corner as usize].as_vec3() - base);
        let hull = Vec::from_iter(faces.into_iter().map(face));
        let volume: f32 = hull.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let pose = pose * Pose { pos: base, ..Pose::IDENTITY };
        (volume > size.length().powi(3) * 1e-6)
            .then(|| Self { hull, ..Self::new(Shape::Box, size, pose) })
    }
}

impl Parts {
    /// Of the box that stands on its entity's base and holds them all.
    pub fn size(&self) -> Vec3 {
        let far_corner = |part: &Part| {
            let arms = Vec3::AXES.map(|axis| (part.pose.rot * (axis * part.size / 2.0)).abs());
            part.pose.transform(Vec3::Y * part.size.y / 2.0).abs() + arms.iter().sum::<Vec3>()
        };
        self.0.iter().map(far_corner).fold(Vec3::ZERO, Vec3::max) * Vec3::new(2.0, 1.0, 2.0)
    }

    pub(super) fn solids(&self, id: Id, body: Body, pose: Pose) -> impl Iterator<Item = Solid> {
        let solid = move |&Part { shape, size, pose: own, .. }| {
            Solid::new(id, Body { shape, size, ..body }, pose * own)
        };
        self.0.iter().map(solid)
    }
}
