//! Compound bodies, which are made of several shapes.

use std::sync::Arc;

use glam::Vec3;
use rapier3d_f64::parry::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

use super::{Body, Shape, Solid};
use crate::{Id, Pose};

/// A convex hull is rejected as flat unless its volume exceeds this fraction of its diagonal cubed.
const MIN_RELATIVE_VOLUME: f32 = 1e-6;

/// The component of a compound body. The parts collide in place of the body's own [`Shape`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Parts(pub Arc<[Part]>);

/// One shape of a compound body.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    /// The part's shape. For a convex hull this is [`Shape::Box`], meaning its bounding box.
    pub shape: Shape,
    /// The full extent, in metres.
    pub size: Vec3,
    /// The pose of the centre of the part's base, relative to the entity.
    pub pose: Pose,
    /// The triangles of a convex hull, relative to `pose`. Empty for any other shape.
    pub hull: Vec<[Vec3; 3]>,
    /// An sRGB colour that overrides the entity's. The simulation does not read it.
    #[serde(skip)]
    pub color: Option<[u8; 3]>,
}

impl Part {
    /// Creates a part whose base is at `pose`.
    pub fn new(shape: Shape, size: Vec3, pose: Pose) -> Self {
        Self { shape, size, pose, hull: Vec::new(), color: None }
    }

    /// Creates the convex hull of `points`, which are relative to `pose`. Returns `None` if they
    /// enclose no volume.
    pub(crate) fn convex(points: &[Vec3], pose: Pose) -> Option<Self> {
        let precise_points = Vec::from_iter(points.iter().map(|point| point.as_dvec3()));
        let (vertices, faces) = try_convex_hull(&precise_points).ok()?;

        let low = points.iter().copied().reduce(Vec3::min)?;
        let high = points.iter().copied().reduce(Vec3::max)?;
        let base = low.midpoint(high).with_y(low.y);
        let size = high - low;

        let triangle = |face: [u32; 3]| face.map(|index| vertices[index as usize].as_vec3() - base);
        let hull = Vec::from_iter(faces.into_iter().map(triangle));
        // Sum the signed volumes of the tetrahedra between each face and the origin.
        let volume: f32 = hull.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let has_volume = volume > size.length().powi(3) * MIN_RELATIVE_VOLUME;

        let pose = pose * Pose { pos: base, ..Pose::IDENTITY };
        has_volume.then(|| Self { hull, ..Self::new(Shape::Box, size, pose) })
    }
}

impl Parts {
    /// The size of the smallest box that contains every part and whose base is centred on the
    /// entity's origin.
    pub(crate) fn size(&self) -> Vec3 {
        // How far a part extends from the entity's origin along each axis.
        let far_corner = |part: &Part| {
            let centre = part.pose.transform(Vec3::Y * part.size.y / 2.0);
            let half_axes = Vec3::AXES.map(|axis| (part.pose.rot * (axis * part.size / 2.0)).abs());
            centre.abs() + half_axes.iter().sum::<Vec3>()
        };
        let farthest = self.0.iter().map(far_corner).fold(Vec3::ZERO, Vec3::max);
        // The box extends both ways along X and Z, but only upward along Y.
        farthest * Vec3::new(2.0, 1.0, 2.0)
    }

    /// The solids of the parts, with the entity at `pose`. A convex hull gives one solid for each
    /// of its triangles. Any other part gives a single solid.
    pub(crate) fn solids(&self, id: Id, body: Body, pose: Pose) -> impl Iterator<Item = Solid> {
        self.0.iter().flat_map(move |part| {
            let body = Body { shape: part.shape, size: part.size, ..body };
            let pose = pose * part.pose;
            let whole = part.hull.is_empty().then(|| Solid::new(id, body, pose));
            let triangles = part.hull.iter().map(move |corners| {
                Solid::from_triangle(id, body, corners.map(|corner| pose.transform(corner)))
            });
            triangles.chain(whole)
        })
    }
}
