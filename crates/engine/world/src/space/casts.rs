//! Ray casts, shape casts and box queries against the bodies that rapier holds.

use glam::{DQuat, DVec3, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d_f64::parry::shape::{Ball, Capsule, Cuboid, Shape as ParryShape};
use rapier3d_f64::prelude::{Aabb, Collider, Group, QueryFilter, Ray};

use super::collider::{
    centre_pose, collision_shape, group, id_of, interaction_groups, query_filter,
};
use super::{Body, Mask, Physics, Shape};
use crate::{Id, Pose};

/// Where a cast met a body.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    /// The entity that was hit.
    pub id: Id,
    /// The distance from the start of the cast, in metres. It is zero if the cast started inside
    /// the body.
    pub distance: f32,
    /// The normal of the surface that was hit.
    pub normal: Vec3,
}

/// A sphere cast, or a raycast if the radius is zero.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    /// Whether a sphere that starts inside a body hits it even when moving out of it.
    pub overlap_counts: bool,
}

impl Physics {
    /// Whether something lies just under any part of the body, along the body's own down direction.
    pub fn is_supported(&self, body: Body, pose: Pose) -> bool {
        /// The widest gap that counts as touching, in metres.
        const MAX_GAP: f64 = 0.004;

        // The probe is narrower than the body and starts above its base, so that it does not catch
        // on walls that the body touches.
        let half = body.size.as_dvec3() / 2.0;
        let probe = Cuboid::new(half * DVec3::new(0.98, 0.5, 0.98));
        let start = centre_pose(body, pose);
        let down = -pose.up().as_dvec3();
        // The probe's underside starts `half.y / 2` above the base. The last term extends the cast
        // by as much as the probe was shortened at each end.
        let options =
            ShapeCastOptions::with_max_time_of_impact(half.y / 2.0 + MAX_GAP + half.z * 0.02);
        let others = QueryFilter::new()
            .groups(interaction_groups(Group::ALL, group(body.blocked_by)))
            .exclude_collider(self.collider_of(body));
        self.rapier.cast_shape(&start, down, &probe, options, others).is_some()
    }

    /// The entities in `mask` whose broad-phase bounds overlap the box from `low` to `high`.
    pub(crate) fn ids_in_box(&self, low: Vec3, high: Vec3, mask: Mask) -> impl Iterator<Item = Id> {
        let bounds = Aabb::new(low.into(), high.into());
        let colliders = self.rapier.intersect_aabb_conservative(bounds, query_filter(mask));
        colliders.map(|(_, collider)| id_of(collider))
    }

    /// The first hit among the bodies in `mask`. Crowd members are not tested.
    pub(crate) fn cast(&self, cast: Cast, mask: Mask) -> Option<Hit> {
        let (ray, length) = cast.ray();
        let filter = query_filter(mask);
        let (collider, distance, normal) = if cast.radius == 0.0 {
            let (collider, hit) =
                self.rapier.cast_ray_and_get_normal(&ray, length, true, filter)?;
            (collider, hit.time_of_impact, hit.normal)
        } else {
            let (start, ball, options) = cast.ball(length);
            let (collider, hit) =
                self.rapier.cast_shape(&start, ray.dir, &ball, options, filter)?;
            (collider, hit.time_of_impact, hit.normal1)
        };
        Some(Hit::new(id_of(&self.rapier.colliders[collider]), distance, normal))
    }

    /// Sweeps an upright capsule, `height` metres tall, and returns its first hit on a body in
    /// `mask`. `cast` gives the path of the capsule's centre, and its radius. Crowd members are not
    /// tested.
    ///
    /// Unless `cast.overlap_counts` is set, a body that the capsule starts against and moves away
    /// from is not hit.
    pub(crate) fn cast_capsule(&self, cast: Cast, height: f32, mask: Mask) -> Option<Hit> {
        let (ray, length) = cast.ray();
        let (start, _, options) = cast.ball(length);
        let half_segment = (height / 2.0 - cast.radius).max(0.0);
        let capsule = Capsule::new_y(half_segment.into(), cast.radius.into());
        let (collider, hit) =
            self.rapier.cast_shape(&start, ray.dir, &capsule, options, query_filter(mask))?;
        Some(Hit::new(id_of(&self.rapier.colliders[collider]), hit.time_of_impact, hit.normal1))
    }

    /// Like [`Self::first_on_ray`], for a sphere cast.
    pub(crate) fn first_on_sweep(
        &self,
        cast: Cast,
        mask: Mask,
        is_ignored: &dyn Fn(Id) -> bool,
    ) -> Option<Id> {
        let (ray, length) = cast.ray();
        let (start, ball, options) = cast.ball(length);
        let can_be_hit = |_, collider: &Collider| !is_ignored(id_of(collider));
        let filter = query_filter(mask).predicate(&can_be_hit);
        let (collider, _) = self.rapier.cast_shape(&start, ray.dir, &ball, options, filter)?;
        Some(id_of(&self.rapier.colliders[collider]))
    }

    /// The first entity in `mask` along a segment, skipping those for which `is_ignored` is true.
    pub(crate) fn first_on_ray(
        &self,
        from: Vec3,
        to: Vec3,
        mask: Mask,
        is_ignored: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        let (ray, length) = Cast { from, to, radius: 0.0, overlap_counts: true }.ray();
        let can_be_hit = |_, collider: &Collider| !is_ignored(id_of(collider));
        let filter = query_filter(mask).predicate(&can_be_hit);
        let (collider, _) = self.rapier.cast_ray(&ray, length, true, filter)?;
        Some(id_of(&self.rapier.colliders[collider]))
    }
}

impl Hit {
    pub(super) fn new(id: Id, distance: f64, normal: DVec3) -> Self {
        Self { id, distance: distance as f32, normal: normal.as_vec3() }
    }
}

impl Cast {
    /// Casts against one body, which need not be in rapier.
    pub fn against(self, id: Id, body: Body, pose: Pose) -> Option<Hit> {
        let (ray, length) = self.ray();
        let centre = centre_pose(body, pose);
        let cast_against = |shape: &dyn ParryShape| {
            if self.radius == 0.0 {
                let hit = shape.cast_ray_and_get_normal(&centre, &ray, length, true)?;
                return Some(Hit::new(id, hit.time_of_impact, hit.normal));
            }
            let (start, ball, options) = self.ball(length);
            let hit = cast_shapes(&centre, DVec3::ZERO, shape, &start, ray.dir, &ball, options);
            let hit = hit.ok()??;
            Some(Hit::new(id, hit.time_of_impact, centre.rotation * hit.normal1))
        };

        let half = body.size.as_dvec3() / 2.0;
        if body.shape == Shape::Capsule && half.y >= half.x {
            // Hordes are made of capsules, so this case avoids allocating a shared shape.
            cast_against(&Capsule::new_y(half.y - half.x, half.x))
        } else {
            cast_against(&*collision_shape(body.shape, body.size, None))
        }
    }

    /// The cast's ray, with a unit direction, and its length.
    fn ray(self) -> (Ray, f64) {
        let (direction, length) = (self.to - self.from).as_dvec3().normalize_and_length();
        (Ray::new(self.from.into(), direction), length)
    }

    /// The start pose, shape and options of a sphere cast.
    fn ball(self, length: f64) -> (Isometry, Ball, ShapeCastOptions) {
        let start = Isometry::from_parts(self.from.into(), DQuat::IDENTITY);
        let options = ShapeCastOptions {
            stop_at_penetration: self.overlap_counts,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        (start, Ball::new(self.radius.into()), options)
    }
}
