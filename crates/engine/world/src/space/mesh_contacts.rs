//! Corrects the contacts between a triangle mesh and another body, before rapier solves them.
//!
//! Rapier collides a body with each triangle separately, which gives two kinds of false contact:
//!
//! - A *ghost contact* is with an edge that the surface continues past, such as the seam between two
//!   floor triangles. It would trip a sliding box, and make a rolling ball hop.
//! - A *wrong-side contact* pushes a body on through the surface that it has dipped into.
//!
//! Rapier has its own filter for ghost contacts, `FIX_INTERNAL_EDGES`. We do not use it, because it
//! also discards the real contacts with the rim of a sheet, such as a table top with no thickness.

use glam::DVec3;
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::query::PointQuery;
use rapier3d_f64::parry::shape::{Shape, Triangle};
use rapier3d_f64::prelude::{
    Aabb, Collider, ContactModificationContext, ModifiableManifold, SolverContact,
};

use super::collider::{middle_of, pieces_of};
use crate::Scratch;

/// Triangles within this many metres of a point count as meeting there. It closes the cracks between
/// tiles that do not share their vertices.
const SEAM_WIDTH: f64 = 0.001;
/// The cosine of 6°. A normal that is this near to a triangle's own normal is a contact with its
/// face. Rapier merges contacts whose normals differ by up to 5°, so their normals are no more exact.
const FACE_COSINE: f64 = 0.9945;
/// The cosine of 0.5°. It replaces [`FACE_COSINE`] for a ball, whose contact normals we know exactly.
const BALL_FACE_COSINE: f64 = 0.99996;
/// A body may sink this many metres into a seam before a ghost contact holds it up.
const SEAM_SLACK: f64 = 0.001;

/// Corrects one manifold, which is a group of contacts that share a normal. One of its two colliders
/// must be a mesh.
pub(super) fn correct(context: &mut ContactModificationContext<'_>) {
    let first = &context.colliders[context.collider1];
    let second = &context.colliders[context.collider2];
    let is_mesh_first = first.shape().as_trimesh().is_some();
    let (mesh, body) = if is_mesh_first { (first, second) } else { (second, first) };
    if body.shape().as_trimesh().is_some() {
        return;
    }
    let Some(manifold) = context.rigid_mut() else { return };

    let pair = Pair { mesh, body, is_mesh_first };
    if body.shape().as_ball().is_some() {
        pair.drop_ghosts_under_ball(manifold);
    } else {
        pair.flip_if_inverted(manifold);
        pair.flatten_ghosts(manifold);
    }
    pair.drop_wrong_side_contacts(manifold);
}

/// A mesh, and a body that touches it. All points and normals here are in world space.
struct Pair<'a> {
    mesh: &'a Collider,
    body: &'a Collider,
    /// Whether the mesh is rapier's first collider. Rapier's normals point from the first collider to
    /// the second.
    is_mesh_first: bool,
}

impl Pair<'_> {
    /// Drops a ball's ghost contacts. That is safe, because the nearest point of the mesh to a ball
    /// always gives a real contact.
    fn drop_ghosts_under_ball(&self, manifold: &mut ModifiableManifold<'_>) {
        let toward_ball = |contact: &SolverContact| {
            (self.body.translation() - self.point_on_mesh(contact)).normalize_or_zero()
        };
        manifold.solver_contacts.retain(|contact| {
            let patch = Patch::new(self.mesh, self.point_on_mesh(contact));
            let normal = toward_ball(contact);
            patch.nearest_face_normal(normal).dot(normal) >= BALL_FACE_COSINE
                || patch.falls_away_from(normal, BALL_FACE_COSINE)
        });

        // The manifold's normal may have come from one of the dropped contacts.
        let normal = deepest(manifold).map(|contact| toward_ball(&contact));
        if let Some(normal) = normal.filter(|&normal| normal != DVec3::ZERO) {
            *manifold.normal = self.flipped_if_mesh_is_second(normal);
        }
    }

    /// Reverses a manifold that would push the body out through the far side of the surface, when
    /// the near side is a shorter way out.
    ///
    /// Rapier can find such a manifold for a body that exactly touches a triangle, as a barrel does
    /// when a scene stands it on the floor. It then keeps that manifold while the barrel falls.
    fn flip_if_inverted(&self, manifold: &mut ModifiableManifold<'_>) {
        let Some(contact) = deepest(manifold).filter(|contact| contact.dist < -SEAM_SLACK) else {
            return;
        };
        let (pose, piece) = self.piece_at(self.point_on_body(&contact));
        let Some(piece) = piece.as_support_map() else { return };

        // The support point is the piece's farthest point along the normal. To leave by the opposite
        // way, the piece must move until that point is level with the surface.
        let normal = self.flipped_if_mesh_is_second(*manifold.normal);
        let farthest = piece.support_point(&pose, normal);
        let opposite_depth = (farthest - self.point_on_mesh(&contact)).dot(normal);
        if opposite_depth >= -contact.dist {
            return;
        }

        *manifold.normal = -*manifold.normal;
        for contact in manifold.solver_contacts.iter_mut() {
            let on_mesh = self.point_on_mesh(contact);
            let on_body = on_mesh + normal * opposite_depth;
            [contact.anchor1, contact.anchor2] =
                if self.is_mesh_first { [on_mesh, on_body] } else { [on_body, on_mesh] };
            contact.dist = -opposite_depth;
        }
    }

    /// Turns a manifold of ghost contacts into contacts with the mesh's face.
    ///
    /// They cannot simply be dropped, as a ball's are. A corner that stands right on a seam has only
    /// ghost contacts, and would sink through it.
    fn flatten_ghosts(&self, manifold: &mut ModifiableManifold<'_>) {
        let Some(contact) = deepest(manifold) else { return };
        let point = self.point_on_mesh(&contact);
        let patch = Patch::new(self.mesh, point);
        let normal = self.flipped_if_mesh_is_second(*manifold.normal);
        let mut face_normal = patch.nearest_face_normal(normal);

        let mut slack = 0.0;
        if face_normal.dot(normal) < FACE_COSINE {
            let is_a_real_edge = patch.falls_away_from(normal, FACE_COSINE);
            if is_a_real_edge {
                return;
            }
            // A ghost contact acts only once the body has sunk deeper than it does at rest, so that a
            // can rolls over the seam without a bump.
            manifold.solver_contacts.retain(|contact| contact.dist < -SEAM_SLACK / 2.0);
            slack = SEAM_SLACK;
            let toward_body = self.middle_of_piece_at(self.point_on_body(&contact)) - point;
            face_normal *= face_normal.dot(toward_body).signum();
        }

        *manifold.normal = self.flipped_if_mesh_is_second(face_normal);
        for contact in manifold.solver_contacts.iter_mut() {
            contact.dist = (contact.anchor2 - contact.anchor1).dot(*manifold.normal) + slack;
        }
    }

    /// Keeps a contact only if the middle of the body's nearest convex piece is on the side that the
    /// contact pushes toward.
    ///
    /// When the corner of a thin board dips through a floor, the triangle there pushes the board down
    /// while the others push it up. Without this filter, the board would stay pinned for ever.
    fn drop_wrong_side_contacts(&self, manifold: &mut ModifiableManifold<'_>) {
        let away_from_mesh = self.flipped_if_mesh_is_second(*manifold.normal);
        manifold.solver_contacts.retain(|contact| {
            let middle = self.middle_of_piece_at(self.point_on_body(contact));
            (middle - self.point_on_mesh(contact)).dot(away_from_mesh) > 0.0
        });
    }

    /// The middle of the body's convex piece that is nearest to `point`.
    fn middle_of_piece_at(&self, point: DVec3) -> DVec3 {
        let (pose, piece) = self.piece_at(point);
        pose * middle_of(piece)
    }

    /// The body's convex piece that is nearest to `point`, with the piece's pose.
    fn piece_at(&self, point: DVec3) -> (Isometry, &dyn Shape) {
        let distance =
            |(pose, piece): &(Isometry, &dyn Shape)| piece.distance_to_point(pose, point, true);
        pieces_of(self.body.shape())
            .map(|(pose, piece)| (*self.body.position() * pose, piece))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .expect("every shape has a piece")
    }

    /// Converts between rapier's normal and the normal that points away from the mesh, in either
    /// direction.
    fn flipped_if_mesh_is_second(&self, normal: DVec3) -> DVec3 {
        if self.is_mesh_first { normal } else { -normal }
    }

    fn point_on_mesh(&self, contact: &SolverContact) -> DVec3 {
        if self.is_mesh_first { contact.anchor1 } else { contact.anchor2 }
    }

    fn point_on_body(&self, contact: &SolverContact) -> DVec3 {
        if self.is_mesh_first { contact.anchor2 } else { contact.anchor1 }
    }
}

/// The contact with the most overlap, or with the smallest gap if none overlaps.
fn deepest(manifold: &ModifiableManifold<'_>) -> Option<SolverContact> {
    manifold.solver_contacts.iter().min_by(|a, b| a.dist.total_cmp(&b.dist)).copied()
}

/// The triangles of a mesh that meet at one point, in world space.
struct Patch {
    point: DVec3,
    triangles: Scratch<Triangle>,
}

impl Patch {
    fn new(collider: &Collider, point: DVec3) -> Self {
        let mesh = collider.shape().as_trimesh().expect("only a mesh has patches");
        let local_point = collider.position().inverse_transform_point(point);
        let bounds = Aabb::from_half_extents(local_point, DVec3::splat(SEAM_WIDTH));

        let mut triangles = Scratch::<Triangle>::default();
        for index in mesh.bvh().intersect_aabb(&bounds) {
            let triangle = mesh.triangle(index);
            if triangle.distance_to_local_point(local_point, true) <= SEAM_WIDTH {
                triangles.push(triangle.transformed(collider.position()));
            }
        }
        Self { point, triangles }
    }

    /// Of the normals on both sides of each triangle, the one that is nearest to `direction`. It is
    /// `direction` itself if the patch has no triangle with an area.
    fn nearest_face_normal(&self, direction: DVec3) -> DVec3 {
        let normals = self.triangles.iter().filter_map(Triangle::normal);
        let facing = normals.map(|normal| normal * normal.dot(direction).signum());
        facing.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or(direction)
    }

    /// Whether the surface falls away on all sides of the point, when `up` is taken as upward. That is
    /// true on a ridge, a peak or a rim, where a body can really press against the point from above.
    /// A rise counts as level if the cosine of its angle is at least `level_cosine`.
    fn falls_away_from(&self, up: DVec3, level_cosine: f64) -> bool {
        let level_sine = (1.0 - level_cosine * level_cosine).sqrt();
        self.triangles.iter().flat_map(Triangle::vertices).all(|&vertex| {
            let offset = vertex - self.point;
            offset.dot(up) <= offset.length() * level_sine + SEAM_WIDTH
        })
    }
}
