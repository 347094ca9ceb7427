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
/// A body that rests on a surface overlaps it by less than this many metres.
const RESTING_OVERLAP: f64 = 0.0005;
/// A rewritten contact reports at most this many metres of overlap, so it lifts a body gently.
const MAX_TRUSTED_DEPTH: f64 = 0.01;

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
        pair.correct_ghosts(manifold);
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

    /// Corrects the manifold of a body that is not a ball.
    ///
    /// A false contact is dropped while the body is clear of the surface, or only rests on it. If the
    /// body has sunk in, the false contact may be the only one that it has. That happens to a corner
    /// that stands on a seam, and to a card on its edge beside a wall. So it becomes a true one.
    fn correct_ghosts(&self, manifold: &mut ModifiableManifold<'_>) {
        let Some(contact) = deepest(manifold) else { return };
        let patch = Patch::new(self.mesh, self.point_on_mesh(&contact));
        let normal = self.flipped_if_mesh_is_second(*manifold.normal);
        let face_normal = patch.nearest_face_normal(normal);

        let is_on_a_face = face_normal.dot(normal) >= FACE_COSINE;
        let is_a_ghost = !is_on_a_face && !patch.falls_away_from(normal, FACE_COSINE);
        let has_sunk = contact.dist < -RESTING_OVERLAP;
        if has_sunk && (is_a_ghost || self.is_on_the_wrong_side(&contact, normal)) {
            self.push_out_of_surface(manifold, &patch, self.point_on_body(&contact));
        } else if is_a_ghost {
            manifold.solver_contacts.clear();
        } else if is_on_a_face {
            // The normal may be that of a ghost contact which rapier merged into this manifold.
            *manifold.normal = self.flipped_if_mesh_is_second(face_normal);
            for contact in manifold.solver_contacts.iter_mut() {
                contact.dist = (contact.anchor2 - contact.anchor1).dot(*manifold.normal);
            }
        }
    }

    /// Rewrites the overlapping contacts of a manifold, so that they push the body's piece at
    /// `point_on_body` straight out of `patch`, on the side where that piece's middle is.
    fn push_out_of_surface(
        &self,
        manifold: &mut ModifiableManifold<'_>,
        patch: &Patch,
        point_on_body: DVec3,
    ) {
        let (pose, piece) = self.piece_at(point_on_body);
        let Some((outward, depth)) = patch.deepest_cut(pose, piece) else { return };
        // The depth is measured to the piece's lowest point, which may be far from this patch.
        let gap = RESTING_OVERLAP - depth.min(MAX_TRUSTED_DEPTH);

        *manifold.normal = self.flipped_if_mesh_is_second(outward);
        manifold.solver_contacts.retain(|contact| contact.dist < -RESTING_OVERLAP);
        for contact in manifold.solver_contacts.iter_mut() {
            // Project the point of the body onto the surface's plane.
            let on_body = self.point_on_body(contact);
            let on_surface = on_body - (on_body - patch.point).project_onto_normalized(outward);
            contact.anchor1 = on_surface;
            contact.anchor2 = on_surface + *manifold.normal * gap;
            contact.dist = gap;
        }
    }

    /// Drops the contacts that [push the wrong way](Self::is_on_the_wrong_side).
    fn drop_wrong_side_contacts(&self, manifold: &mut ModifiableManifold<'_>) {
        let normal = self.flipped_if_mesh_is_second(*manifold.normal);
        manifold.solver_contacts.retain(|contact| !self.is_on_the_wrong_side(contact, normal));
    }

    /// Whether a contact that pushes the body along `normal` would push the middle of the body's
    /// nearest convex piece through the surface.
    ///
    /// When the corner of a thin board dips through a floor, the triangle there pushes the board down
    /// while the others push it up. Rapier can also choose the wrong side for a body that exactly
    /// touches a triangle, as a barrel does when a scene stands it on the floor.
    fn is_on_the_wrong_side(&self, contact: &SolverContact, normal: DVec3) -> bool {
        let (pose, piece) = self.piece_at(self.point_on_body(contact));
        (pose * middle_of(piece) - self.point_on_mesh(contact)).dot(normal) <= 0.0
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

    /// Finds the triangle whose plane cuts deepest into a convex `piece` at `pose`. Returns the plane's
    /// normal on the side of the piece's middle, and how many metres the piece reaches past the plane.
    fn deepest_cut(&self, pose: Isometry, piece: &dyn Shape) -> Option<(DVec3, f64)> {
        let toward_middle = pose * middle_of(piece) - self.point;
        let piece = piece.as_support_map()?;
        let cut = |normal: DVec3| {
            let outward = normal * normal.dot(toward_middle).signum();
            // A support point is the farthest point of a shape in a direction.
            let lowest = piece.support_point(&pose, -outward);
            (outward, (self.point - lowest).dot(outward))
        };
        let cuts = self.triangles.iter().filter_map(Triangle::normal).map(cut);
        cuts.max_by(|(_, a), (_, b)| a.total_cmp(b))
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
