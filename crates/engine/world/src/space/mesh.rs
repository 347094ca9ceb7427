//! Triangle-mesh colliders.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d_f64::parry::shape::{TriMesh, TriMeshFlags};
use rapier3d_f64::prelude::{Aabb, SharedShape};

use super::collider::isometry;
use super::geometry::Geometry;
use crate::Pose;

/// The collision mesh of a prefab, relative to the body's base. Clones share their memory, so every
/// run of a scene uses one copy.
#[derive(Clone)]
pub struct Mesh {
    pub(super) shape: SharedShape,
    /// The [`MeshTriangle::open_edges`] of each triangle.
    open_edges: Arc<[u8]>,
    /// The hash of the geometry that the mesh was built from.
    pub(crate) digest: u64,
}

/// A triangle found by a query on a [`Mesh`].
pub(crate) struct MeshTriangle {
    /// The vertices, in world space.
    pub corners: [Vec3; 3],
    /// Bit `n` is set if the edge that starts at corner `n` is open. An edge is open if, seen from
    /// above, the surface ends, branches or folds back there.
    pub open_edges: u8,
}

impl Mesh {
    /// Builds rapier's triangle mesh for `geometry`, and finds its open edges. Returns `None` if
    /// the geometry has no triangles.
    pub(crate) fn new(geometry: &Geometry) -> Option<Self> {
        let vertices = geometry.corners.iter().map(|corner| corner.as_dvec3()).collect();
        // Open edges are found by their vertices' indices, so equal vertices must share an index.
        let flags = TriMeshFlags::MERGE_DUPLICATE_VERTICES;
        let mesh = TriMesh::with_flags(vertices, geometry.triangles.clone(), flags).ok()?;
        Some(Self {
            open_edges: find_open_edges(&mesh).into(),
            shape: SharedShape::new(mesh),
            digest: geometry.digest,
        })
    }

    fn trimesh(&self) -> &TriMesh {
        self.shape.as_trimesh().expect("it was made of one")
    }

    /// The mesh's bytes as they appear in serialized [`Physics`](super::Physics).
    pub(crate) fn encoded(&self) -> Vec<u8> {
        crate::base::hash::encode(&self.shape)
    }

    /// The minimum and maximum corners of the bounding box, in the body's frame.
    pub(crate) fn bounds(&self) -> [Vec3; 2] {
        let Aabb { mins, maxs } = self.trimesh().local_aabb();
        [mins.as_vec3(), maxs.as_vec3()]
    }

    /// The triangles that may overlap a world-space box, with the body at `pose`. Each comes as its
    /// world-space corners and its [`MeshTriangle::open_edges`].
    pub(crate) fn triangles_in_box(
        &self,
        pose: Pose,
        [low, high]: [Vec3; 2],
    ) -> impl Iterator<Item = ([Vec3; 3], u8)> {
        let local_box = Aabb::new(low.into(), high.into()).transform_by(&isometry(pose).inverse());
        let triangles = self.query_bvh(pose, move |node| {
            node.mins.cmple(local_box.maxs).all() && local_box.mins.cmple(node.maxs).all()
        });
        triangles.map(|triangle| (triangle.corners, triangle.open_edges))
    }

    /// The triangles that may overlap a circle seen from above, with the body at `pose`.
    pub(crate) fn triangles_in_circle(
        &self,
        pose: Pose,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = MeshTriangle> {
        let world_from_mesh = isometry(pose);
        let centre = centre.as_dvec2();
        // The circle is widened slightly, to cover rounding in the caller's own, exact test.
        let radius = f64::from(radius) * 1.001;
        self.query_bvh(pose, move |node| {
            let Aabb { mins, maxs } = node.transform_by(&world_from_mesh);
            let nearest = centre.max(mins.xz()).min(maxs.xz());
            nearest.distance_squared(centre) <= radius * radius
        })
    }

    /// Walks the bounding volume hierarchy, entering the nodes whose local bounds pass `overlaps`.
    fn query_bvh(
        &self,
        pose: Pose,
        overlaps: impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = MeshTriangle> {
        let mesh = self.trimesh();
        let world_from_mesh = isometry(pose);
        let triangles = mesh.bvh().leaves(move |node| overlaps(node.aabb()));
        triangles.map(move |triangle| {
            let corner = |index: u32| (world_from_mesh * mesh.vertices()[index as usize]).as_vec3();
            MeshTriangle {
                corners: mesh.indices()[triangle as usize].map(corner),
                open_edges: self.open_edges[triangle as usize],
            }
        })
    }
}

/// One triangle's use of an edge. Sorting brings together the uses of the same edge.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    /// The indices of the edge's vertices, the lower first.
    vertices: (u32, u32),
    triangle: u32,
    /// Which of the triangle's three edges this is.
    edge: u8,
    /// Which side of the edge the triangle lies on, seen from above.
    is_on_left: bool,
}

/// Computes [`MeshTriangle::open_edges`] for each triangle.
fn find_open_edges(mesh: &TriMesh) -> Vec<u8> {
    let position = |index: u32| mesh.vertices()[index as usize];
    let mut half_edges = Vec::with_capacity(mesh.indices().len() * 3);
    for (triangle, corners) in (0_u32..).zip(mesh.indices()) {
        for edge in 0..3 {
            let [a, b, opposite] = [0, 1, 2].map(|offset| corners[(edge + offset) % 3]);
            let from = position(a.min(b));
            let to = position(a.max(b));
            half_edges.push(HalfEdge {
                vertices: (a.min(b), a.max(b)),
                triangle,
                edge: edge as u8,
                is_on_left: (to - from).cross(position(opposite) - from).y > 0.0,
            });
        }
    }
    half_edges.sort_unstable();

    let mut open_edges = vec![0; mesh.indices().len()];
    for uses in half_edges.chunk_by(|a, b| a.vertices == b.vertices) {
        // The surface continues across an edge that has exactly one triangle on each side.
        let is_interior = matches!(uses, [a, b] if a.is_on_left != b.is_on_left);
        if !is_interior {
            for half_edge in uses {
                open_edges[half_edge.triangle as usize] |= 1 << half_edge.edge;
            }
        }
    }
    open_edges
}
