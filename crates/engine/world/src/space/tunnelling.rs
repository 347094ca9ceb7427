//! Keeps dynamic bodies on their own side of the scenery.
//!
//! Rapier's sweeps stop most fast bodies, but a thin one can tumble through a mesh, and a light one
//! can be squeezed through a wall by a heavy one. The solver pushes a body out of scenery toward the
//! side that its middle is on. So it is enough that the middle of each convex piece never crosses.

use glam::{DVec3, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::prelude::{
    Collider, ColliderHandle, QueryFilter, QueryFilterFlags, Ray, RigidBodyHandle,
};

use super::collider::{id_of, inner_radius, middle_of, outer_radius, pieces_of, query_filter};
use super::ignored_pairs::IgnoredPairs;
use super::{Body, Mask, Physics};
use crate::{Id, Scratch};

/// A body is tested only if its travel and its overlap with the scenery add up to this fraction of
/// its inner radius. Any less cannot take its middle to a surface.
const RISKY_FRACTION: f64 = 0.5;
/// A middle counts as crossing a surface once it comes within this fraction of the inner radius. With
/// its middle right on a triangle, a body has no side to be pushed out to.
const NEAR_FRACTION: f64 = 0.25;
/// That margin is at most this many metres.
const MAX_NEAR_MARGIN: f64 = 0.001;
/// A body that is put back is also lifted out of the surface, by at most this many metres.
const MAX_LIFT: f64 = 0.02;

/// Where a segment enters a surface.
struct Entry {
    id: Id,
    /// The point on the surface, in world space.
    point: DVec3,
    /// The surface's unit normal, on the side where the segment starts.
    normal: DVec3,
}

impl Physics {
    /// The pose of each dynamic body. Sleeping ones are included, since a step may wake them.
    pub(super) fn dynamic_poses(&self) -> Scratch<(RigidBodyHandle, Isometry)> {
        let dynamic = self.rapier.rigid_bodies().filter(|(_, rigid)| rigid.is_dynamic());
        dynamic.map(|(handle, rigid)| (handle, *rigid.position())).collect()
    }

    /// Undoes the last step for each body that it took through a fixed surface. `starts` holds the
    /// bodies' poses before that step.
    ///
    /// Such a body goes back to its start, and is lifted out of the surface. It loses its spin, and
    /// the part of its velocity that points into the surface. If it cannot be lifted, it is jammed,
    /// and stops.
    pub(super) fn undo_tunnelling(
        &mut self,
        starts: &[(RigidBodyHandle, Isometry)],
        ignored: &IgnoredPairs,
    ) {
        for &(handle, start) in starts {
            if !self.could_have_crossed(handle, start) {
                continue;
            }
            let end = *self.rapier.bodies[handle].position();
            let Some((entry, depth)) = self.first_crossing(handle, [start, end], ignored) else {
                continue;
            };

            // A body that is left sunk in a mesh may get no contacts from it, and would never settle.
            let lifted =
                Isometry::from_translation(entry.normal * depth.clamp(0.0, MAX_LIFT)) * start;
            let can_be_lifted = self.first_crossing(handle, [start, lifted], ignored).is_none();

            let rigid = &mut self.rapier.bodies[handle];
            let inward_speed = rigid.linvel().dot(entry.normal).min(0.0);
            let along_surface = rigid.linvel() - entry.normal * inward_speed;
            rigid.set_linvel(if can_be_lifted { along_surface } else { DVec3::ZERO }, true);
            rigid.set_angvel(DVec3::ZERO, true);
            rigid.set_position(if can_be_lifted { lifted } else { start }, true);
            self.move_collider_to(handle);
        }
    }

    /// A quick test of whether the last step could have taken the middle of any of a body's convex
    /// pieces to a fixed surface. It compares the body's thickness with how far it moved from
    /// `start`, plus how deep it was already sunk in scenery.
    fn could_have_crossed(&self, handle: RigidBodyHandle, start: Isometry) -> bool {
        let rigid = &self.rapier.bodies[handle];
        // A joint holds its body in place, and that body may be sunk in its frame.
        if *rigid.position() == start || self.is_constrained(handle) {
            return false;
        }

        let collider_handle = rigid.colliders()[0];
        let collider = &self.rapier.colliders[collider_handle];
        let [from, to] = [start, *rigid.position()].map(|pose| shape_pose(collider, pose));
        // A body that began the step sunk deeper than `depth_left` could have crossed.
        let depth_left =
            inner_radius(collider) * RISKY_FRACTION - longest_travel(collider, from, to);
        depth_left <= 0.0 || self.may_be_sunk_in_scenery(collider_handle, depth_left)
    }

    /// Traces the middle of each convex piece of a body as the body moves between two poses, and
    /// stops at the first piece whose middle enters a fixed surface.
    ///
    /// Returns that entry, and how many metres the piece was sunk in the surface at the first pose.
    /// The depth is negative if the piece was clear of the surface.
    fn first_crossing(
        &self,
        handle: RigidBodyHandle,
        poses: [Isometry; 2],
        ignored: &IgnoredPairs,
    ) -> Option<(Entry, f64)> {
        let collider = &self.rapier.colliders[self.rapier.bodies[handle].colliders()[0]];
        let shape_poses = poses.map(|pose| shape_pose(collider, pose));
        let near_margin = (inner_radius(collider) * NEAR_FRACTION).min(MAX_NEAR_MARGIN);

        let id = id_of(collider);
        let can_stop = |_, other: &Collider| !ignored.has(id, id_of(other));
        let scenery =
            QueryFilter::only_fixed().groups(collider.collision_groups()).predicate(&can_stop);

        pieces_of(collider.shape()).find_map(|(shape_from_piece, piece)| {
            let [from, to] = shape_poses.map(|pose| pose * shape_from_piece);
            let [start, end] = [from, to].map(|pose| pose * middle_of(piece));
            let beyond = (end - start).normalize_or_zero() * near_margin;
            let entry = self.first_entry(start, end + beyond, scenery)?;

            // The support point is the point of the piece that lies farthest into the surface.
            let deepest = piece
                .as_support_map()
                .map_or(start, |piece| piece.support_point(&from, -entry.normal));
            let depth = (entry.point - deepest).dot(entry.normal);
            Some((entry, depth))
        })
    }

    /// The first surface that a segment enters. A solid that the segment starts inside does not count.
    fn first_entry(&self, from: DVec3, to: DVec3, filter: QueryFilter<'_>) -> Option<Entry> {
        let path = Ray::new(from, to - from);
        let hits = self.rapier.intersect_ray(path, 1.0, true, filter);
        let entries = hits.filter(|(.., hit)| hit.time_of_impact > 0.0);
        let (_, collider, hit) =
            entries.min_by(|(.., a), (.., b)| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        // Flip the normal, if need be, so that it faces the segment's start.
        let normal = hit.normal * -hit.normal.dot(path.dir).signum();
        Some(Entry { id: id_of(collider), point: path.point_at(hit.time_of_impact), normal })
    }

    /// The fixed entity in `mask` that a point enters first on its way between two positions.
    pub(crate) fn first_fixed_entered(&self, from: Vec3, to: Vec3, mask: Mask) -> Option<Id> {
        let fixed = QueryFilter { flags: QueryFilterFlags::ONLY_FIXED, ..query_filter(mask) };
        Some(self.first_entry(from.into(), to.into(), fixed)?.id)
    }

    /// The middle of each convex piece of a body, in the body's own frame.
    pub(crate) fn middles(&self, body: Body) -> impl Iterator<Item = Vec3> {
        piece_middles(self.collider(body))
            .map(move |middle| middle.as_vec3() + Vec3::Y * body.size.y / 2.0)
    }

    /// Whether a collider may have overlapped a fixed body by more than `depth` metres when the step
    /// began. It is always true beside a fixed mesh, because each contact there measures the overlap
    /// with only one triangle.
    fn may_be_sunk_in_scenery(&self, collider: ColliderHandle, depth: f64) -> bool {
        self.rapier.contact_pairs_with(collider).any(|pair| {
            let other = if pair.collider1 == collider { pair.collider2 } else { pair.collider1 };
            let other = &self.rapier.colliders[other];
            let mut points = pair.manifolds().iter().flat_map(|manifold| &manifold.points);
            let is_a_mesh = other.shape().as_trimesh().is_some();
            self.is_fixed(other) && (is_a_mesh || points.any(|point| point.dist < -depth))
        })
    }
}

/// The pose of a collider's shape when its body is at `body_pose`.
fn shape_pose(collider: &Collider, body_pose: Isometry) -> Isometry {
    body_pose * collider.position_wrt_parent().copied().unwrap_or_default()
}

/// An upper bound on how far the middle of any piece of a collider moves between two poses, in
/// metres.
fn longest_travel(collider: &Collider, from: Isometry, to: Isometry) -> f64 {
    // For a small rotation, a quaternion's vector part is half of the axis times the angle.
    let angle = 2.0 * (to.rotation * from.rotation.conjugate()).xyz().length();
    from.translation.distance(to.translation) + angle * outer_radius(collider)
}

/// The middle of each convex piece of a collider, in the collider's own frame.
fn piece_middles(collider: &Collider) -> impl Iterator<Item = DVec3> {
    pieces_of(collider.shape()).map(|(pose, piece)| pose * middle_of(piece))
}
