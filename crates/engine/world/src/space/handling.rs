//! The operations on a single rigid body that hands and joints need.

use glam::{Quat, Vec3};
use rapier3d_f64::parry::query::ShapeCastOptions;
use rapier3d_f64::prelude::{
    Collider, GenericJointBuilder, JointAxesMask, RigidBodyHandle, RigidBodyType,
};

use super::collider::{QUERIES, centre_pose, handle, query_filter};
use super::{Body, Physics};
use crate::{DT, Pose};

impl Physics {
    pub(super) fn collider(&self, body: Body) -> &Collider {
        &self.rapier.colliders[self.collider_of(body)]
    }

    /// The centre of mass, in the body's own frame.
    pub(crate) fn centre_of_mass(&self, body: Body) -> Vec3 {
        self.collider(body).mass_properties().local_com.as_vec3() + Vec3::Y * body.size.y / 2.0
    }

    /// The point of a body at `pose` that is nearest to `point`, or `point` itself if it is inside.
    pub(crate) fn nearest_point(&self, body: Body, pose: Pose, point: Vec3) -> Vec3 {
        let shape = self.collider(body).shape();
        shape.project_point(&centre_pose(body, pose), point.into(), true).point.as_vec3()
    }

    /// Whether a contact applied an impulse to the body in the last step.
    pub(crate) fn is_touching(&self, body: Body) -> bool {
        let mut pairs = self.rapier.contact_pairs_with(self.collider_of(body));
        pairs.any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    /// For each dynamic body that this one pushed in the last step, the direction of the push and
    /// the other body's mass in kilograms.
    pub(crate) fn pushed_bodies(&self, body: Body) -> impl Iterator<Item = (Vec3, f32)> {
        let own = self.collider_of(body);
        let pairs = self.rapier.contact_pairs_with(own);
        pairs.filter(|pair| pair.total_impulse_magnitude() > 0.0).filter_map(move |pair| {
            // A pair's normal points from its first collider to its second.
            let (other, sign) =
                if pair.collider1 == own { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
            let other = &self.rapier.bodies[self.rapier.colliders[other].parent()?];
            other.is_dynamic().then(|| {
                let (_, normal) = pair.max_impulse();
                (normal.as_vec3() * sign, other.mass() as f32)
            })
        })
    }

    /// The fraction of the way from `from` to `to` that a body can move before something blocks it.
    pub(crate) fn free_fraction(&self, body: Body, from: Pose, to: Vec3) -> f32 {
        let start = centre_pose(body, from);
        let motion = to - from.pos;
        let shape = self.collider(body).shape();
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let blockers = query_filter(body.blocked_by);

        let hit = self.rapier.cast_shape(&start, motion.into(), shape, options, blockers);
        hit.map_or(1.0, |(_, hit)| hit.time_of_impact as f32)
    }

    /// Whether a body at `pose` would overlap anything that blocks it.
    pub(crate) fn would_overlap(&self, body: Body, pose: Pose) -> bool {
        let shape = self.collider(body).shape();
        let blockers = query_filter(body.blocked_by);
        self.rapier.intersect_shape(centre_pose(body, pose), shape, blockers).next().is_some()
    }

    /// Hides a body from queries, so that casts and walkers ignore it. It still collides in rapier.
    pub(crate) fn set_hidden(&mut self, body: Body, is_hidden: bool) {
        let collider = self.collider_of(body);
        let mut groups = self.collider(body).collision_groups();
        let was_hidden = !groups.filter.contains(QUERIES);
        if was_hidden != is_hidden {
            groups.filter.toggle(QUERIES);
            self.rapier.colliders[collider].set_collision_groups(groups);
        }
    }

    /// Makes a dynamic body kinematic while it is pinned, so that only
    /// [`Self::set_kinematic_target`] moves it. Pinning or releasing a body brings it to rest.
    pub(crate) fn set_pinned(&mut self, body: Body, is_pinned: bool) {
        let body_type =
            if is_pinned { RigidBodyType::KinematicPositionBased } else { RigidBodyType::Dynamic };
        if self.rapier.bodies[handle(body)].body_type() != body_type {
            self.set_velocity(body, [Vec3::ZERO; 2]);
            self.rigid_mut(body).set_body_type(body_type, true);
        }
    }

    /// Turns gravity off or on for the body.
    pub(crate) fn set_weightless(&mut self, body: Body, is_weightless: bool) {
        let gravity_scale = if is_weightless { 0.0 } else { 1.0 };
        if self.rapier.bodies[handle(body)].gravity_scale() != gravity_scale {
            self.rigid_mut(body).set_gravity_scale(gravity_scale, true);
        }
    }

    /// Sets how fast the body's spin dies away, in 1/s.
    pub(crate) fn set_angular_damping(&mut self, body: Body, damping: f32) {
        if self.rapier.bodies[handle(body)].angular_damping() != f64::from(damping) {
            self.rigid_mut(body).set_angular_damping(damping.into());
        }
    }

    /// Rotates a body's linear and angular velocity.
    pub(crate) fn rotate_velocity(&mut self, body: Body, rotation: Quat) {
        let velocities = self.velocity(body).map(|velocity| rotation * velocity);
        self.set_velocity(body, velocities);
    }

    /// Pushes the body at `point` for one tick, so that the point moves along `direction` at
    /// `speed` metres per second. The push uses at most `max_force` newtons, and never slows the
    /// point.
    pub(crate) fn nudge(
        &mut self,
        body: Body,
        point: Vec3,
        direction: Vec3,
        speed: f32,
        max_force: f32,
    ) {
        let rigid = self.rigid_mut(body);
        let point = point.as_dvec3();
        let direction = direction.as_dvec3();

        // This is the speed that the point gains for each unit of impulse.
        let lever = (point - rigid.center_of_mass()).cross(direction);
        let mass = rigid.mass_properties();
        let inverse_effective_mass = direction.dot(mass.effective_inv_mass * direction)
            + lever.dot(mass.effective_world_inv_inertia.mul_vec(lever));

        let missing_speed = f64::from(speed) - rigid.velocity_at_point(point).dot(direction);
        if missing_speed > 0.0 && inverse_effective_mass > 0.0 {
            let impulse = (missing_speed / inverse_effective_mass).min((max_force * DT).into());
            rigid.apply_impulse_at_point(direction * impulse, point, true);
        }
    }

    /// Whether the body has any rapier joint, including one from [`Self::disable_collision`].
    pub(crate) fn is_attached(&self, body: Body) -> bool {
        self.rapier.impulse_joints.attached_joints(handle(body)).next().is_some()
    }

    /// Lets two bodies pass through each other, by linking them with a joint that constrains
    /// nothing.
    pub(crate) fn disable_collision(&mut self, body: Body, other: RigidBodyHandle) {
        let free_joint = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
        self.rapier.insert_impulse_joint(other, handle(body), free_joint);
    }

    /// Removes all of the body's joints, which undoes [`Self::disable_collision`].
    pub(crate) fn detach(&mut self, body: Body) {
        let attached = self.rapier.impulse_joints.attached_joints(handle(body));
        let joints = Vec::from_iter(attached.map(|(_, _, joint, _)| joint));
        for joint in joints {
            self.rapier.remove_impulse_joint(joint);
        }
    }
}
