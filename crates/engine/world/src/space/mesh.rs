//! Bodies that are made of triangles.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use rapier3d_f64::parry::shape::{TriMesh, TriMeshFlags};
use rapier3d_f64::prelude::{Aabb, SharedShape};

use super::collider::isometry;
use super::geometry::Geometry;
use crate::Pose;

/// The triangles of a prefab's body, from its base. Every run of a scene shares them.
#[derive(Clone)]
pub struct Mesh {
    pub(super) shape: SharedShape,
    /// For each triangle, a bit for each edge at which the surface does not simply go on: it ends,
    /// branches or folds back, as seen from above.
    open_edges: std::sync::Arc<[u8]>,
    pub(crate) digest: u64,
}

impl Mesh {
    /// `None` if there are no triangles.
    pub(crate) fn new(geometry: &Geometry) -> Option<Self> {
        let corners = geometry.corners.iter().map(|it| it.as_dvec3()).collect();
        // Without this, what slides would catch on the edges between level triangles.
        let mesh = TriMesh::with_flags(
            corners,
            geometry.triangles.clone(),
            TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
        )
        .ok()?;
        Some(Self {
            open_edges: open_edges(&mesh).into(),
            shape: SharedShape::new(mesh),
            digest: geometry.digest,
        })
    }

    fn mesh(&self) -> &TriMesh {
        self.shape.as_trimesh().expect("it was made of one")
    }

    /// The bytes that it takes up in a save of the physics.
    pub(crate) fn encoded(&self) -> Vec<u8> {
        crate::hash::encode(&self.shape)
    }

    /// Its least and greatest corner.
    pub fn bounds(&self) -> [Vec3; 2] {
        let Aabb { mins, maxs } = self.mesh().local_aabb();
        [mins.as_vec3(), maxs.as_vec3()]
    }

    /// With the body at `pose`, at least the triangles in a box of the world, each with its open edges.
    pub(crate) fn within(
        &self,
        pose: Pose,
        [low, high]: [Vec3; 2],
    ) -> impl Iterator<Item = ([Vec3; 3], u8)> {
        let bounds = Aabb::new(low.into(), high.into()).transform_by(&isometry(pose).inverse());
        self.found(pose, move |it| {
            it.mins.cmple(bounds.maxs).all() && bounds.mins.cmple(it.maxs).all()
        })
    }

    /// As [`Self::within`], for a circle as seen from above.
    pub(crate) fn near(
        &self,
        pose: Pose,
        centre: Vec2,
        reach: f32,
    ) -> impl Iterator<Item = ([Vec3; 3], u8)> {
        // A little wider, for the rounding of whoever measures the triangles themselves.
        let (place, centre, reach) = (isometry(pose), centre.as_dvec2(), f64::from(reach) * 1.001);
        self.found(pose, move |bounds| {
            let Aabb { mins, maxs } = bounds.transform_by(&place);
            centre.max(mins.xz()).min(maxs.xz()).distance_squared(centre) <= reach * reach
        })
    }

    fn found(
        &self,
        pose: Pose,
        may_hold_any: impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = ([Vec3; 3], u8)> {
        let (mesh, place) = (self.mesh(), isometry(pose));
        let found = mesh.bvh().leaves(move |node| may_hold_any(node.aabb()));
        found.map(move |index| {
            let corners = mesh.indices()[index as usize].map(|it| mesh.vertices()[it as usize]);
            (corners.map(|it| (place * it).as_vec3()), self.open_edges[index as usize])
        })
    }
}

fn open_edges(mesh: &TriMesh) -> Vec<u8> {
    let mut edges = Vec::with_capacity(mesh.indices().len() * 3);
    for (triangle, corners) in (0_u32..).zip(mesh.indices()) {
        for edge in 0..3 {
            let [a, b, opposite] = [0, 1, 2].map(|turn| corners[(edge + turn) % 3]);
            let [from, to, opposite]: [DVec3; 3] =
                [a.min(b), a.max(b), opposite].map(|it| mesh.vertices()[it as usize]);
            edges.push((
                (a.min(b), a.max(b)),
                triangle,
                edge as u8,
                (to - from).cross(opposite - from).y > 0.0,
            ));
        }
    }
    edges.sort_unstable();
    let mut open = vec![0; mesh.indices().len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        if !matches!(shared, [a, b] if a.3 != b.3) {
            shared.iter().for_each(|&(_, triangle, edge, _)| open[triangle as usize] |= 1 << edge);
        }
    }
    open
}
