//! The operations on a single rigid body that hands and joints need.

use glam::{DVec3, Quat, Vec3};
use rapier3d_f64::parry::query::ShapeCastOptions;
use rapier3d_f64::prelude::{
    Collider, GenericJointBuilder, ImpulseJointHandle, JointAxesMask, QueryFilter, Ray,
    RigidBodyHandle, RigidBodyType,
};

use super::collider::{PLAYER_QUERIES, centre_pose, handle, id_of, isometry, query_filter};
use super::{Body, Physics};
use crate::{DT, GRAVITY, Id, Pose};

/// A thing is inside a container once it reaches this many metres below the rim.
const MIN_DEPTH_INSIDE: f64 = 0.005;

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

    /// Whether `point` is inside a body or on its surface. A mesh has no inside.
    pub(crate) fn contains(&self, body: Body, point: Vec3) -> bool {
        let collider = self.collider(body);
        collider.shape().as_trimesh().is_none()
            && collider.shape().contains_point(collider.position(), point.into())
    }

    /// Whether the collider belongs to a body that never moves.
    pub(super) fn is_fixed(&self, collider: &Collider) -> bool {
        collider.parent().is_some_and(|parent| self.rapier.bodies[parent].is_fixed())
    }

    /// The velocity of a point of the body, in metres per second. The point is in world space.
    pub(crate) fn velocity_at(&self, body: Body, point: Vec3) -> Vec3 {
        self.rapier.bodies[handle(body)].velocity_at_point(point.into()).as_vec3()
    }

    /// The body's kinetic energy plus its potential energy above a height of zero, in joules.
    pub(crate) fn energy(&self, body: Body) -> f64 {
        let rigid = &self.rapier.bodies[handle(body)];
        let weight = rigid.mass() * rigid.gravity_scale() * f64::from(GRAVITY);
        rigid.kinetic_energy() + weight * rigid.center_of_mass().y
    }

    /// Whether `thing` lies inside `container`, as in a drawer or a box. The container must be a
    /// compound body. The thing must reach below the container's rim, and some part of the
    /// container must be directly under the thing's middle.
    pub(crate) fn holds(&self, container: Body, thing: Body) -> bool {
        let container = self.collider(container);
        let thing_bounds = self.collider(thing).compute_aabb();
        let middle = thing_bounds.center();
        let depth = middle.y - container.compute_aabb().mins.y;
        let downward = Ray::new(middle, DVec3::NEG_Y);

        container.shape().as_compound().is_some()
            && thing_bounds.mins.y < container.compute_aabb().maxs.y - MIN_DEPTH_INSIDE
            && container.shape().intersects_ray(container.position(), &downward, depth.max(0.0))
    }

    /// The dynamic bodies whose bounds overlap or touch those of `body`, in any order.
    pub(crate) fn dynamic_neighbours(&self, body: Body) -> impl Iterator<Item = Id> {
        let others = QueryFilter::only_dynamic().exclude_collider(self.collider_of(body));
        let bounds = self.collider(body).compute_aabb();
        self.rapier.intersect_aabb_conservative(bounds, others).map(|(_, other)| id_of(other))
    }

    /// The fraction of the way from `from` to `to` that a held body can move before something blocks
    /// it. The entities in `cargo` move with it, and so do not block it.
    pub(crate) fn free_fraction(&self, body: Body, from: Pose, to: Vec3, cargo: &[Id]) -> f32 {
        let start = centre_pose(body, from);
        let motion = to - from.pos;
        let shape = self.collider(body).shape();
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let is_not_cargo = |_, other: &Collider| !cargo.contains(&id_of(other));
        let blockers = query_filter(body.blocked_by.past_held()).predicate(&is_not_cargo);

        let hit = self.rapier.cast_shape(&start, motion.into(), shape, options, blockers);
        hit.map_or(1.0, |(_, hit)| hit.time_of_impact as f32)
    }

    /// Whether a held body at `pose` would overlap anything that blocks it, apart from its `cargo`.
    pub(crate) fn would_overlap(&self, body: Body, pose: Pose, cargo: &[Id]) -> bool {
        let shape = self.collider(body).shape();
        let is_not_cargo = |_, other: &Collider| !cargo.contains(&id_of(other));
        let blockers = query_filter(body.blocked_by.past_held()).predicate(&is_not_cargo);
        self.rapier.intersect_shape(centre_pose(body, pose), shape, blockers).next().is_some()
    }

    /// Hides a body from the player's own queries, which use [`Mask::past_held`](super::Mask::past_held).
    pub(crate) fn set_hidden(&mut self, body: Body, is_hidden: bool) {
        let collider = self.collider_of(body);
        let mut groups = self.collider(body).collision_groups();
        let was_hidden = !groups.filter.contains(PLAYER_QUERIES);
        if was_hidden != is_hidden {
            groups.filter.toggle(PLAYER_QUERIES);
            self.rapier.colliders[collider].set_collision_groups(groups);
        }
    }

    /// Pins or unpins a dynamic body. A pinned body is kinematic, so only
    /// [`Self::set_kinematic_target`] moves it. Either change brings the body to rest.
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

        // `inverse_effective_mass` is the speed that the point gains for each unit of impulse. Its
        // first term comes from moving the body, and its second from turning it.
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

    /// Whether the body has been mounted on a hinge or a slider, or welded to a carrier.
    pub(crate) fn is_mounted(&self, body: Body) -> bool {
        self.mount_of(body).is_some()
    }

    /// The joint that holds `body` to the world or to its carrier. The body's other joints only disable
    /// collisions, or hold what it carries.
    pub(super) fn mount_of(&self, body: Body) -> Option<ImpulseJointHandle> {
        let mut joints = self.rapier.impulse_joints.attached_joints(handle(body));
        joints.find_map(|(_, second_body, joint_handle, joint)| {
            let is_the_mount = second_body == handle(body) && !joint.data.locked_axes.is_empty();
            is_the_mount.then_some(joint_handle)
        })
    }

    /// Joins `body` rigidly to `carrier`, at the relative pose `carrier_from_body`.
    pub(crate) fn weld(&mut self, body: Body, carrier: Body, carrier_from_body: Pose) {
        let joint = GenericJointBuilder::new(JointAxesMask::LOCKED_FIXED_AXES)
            .local_frame1(isometry(carrier_from_body))
            .contacts_enabled(false);
        self.rapier.insert_impulse_joint(handle(carrier), handle(body), joint);
    }

    /// Whether a joint limits a body's motion. Those from [`Self::disable_collision`] do not.
    pub(super) fn is_constrained(&self, rigid: RigidBodyHandle) -> bool {
        let mut joints = self.rapier.impulse_joints.attached_joints(rigid);
        joints.any(|(.., joint)| !joint.data.locked_axes.is_empty())
    }

    /// Whether a dynamic body is held still by [`Self::set_pinned`].
    pub(crate) fn is_pinned(&self, body: Body) -> bool {
        self.rapier.bodies[handle(body)].is_kinematic()
    }

    /// Lets two bodies pass through each other, by linking them with a joint that constrains
    /// nothing.
    pub(crate) fn disable_collision(&mut self, body: Body, other: RigidBodyHandle) {
        if self.rapier.impulse_joints.joints_between(other, handle(body)).next().is_some() {
            return;
        }
        let free_joint = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
        self.rapier.insert_impulse_joint(other, handle(body), free_joint);
    }

    /// Undoes each [`Self::disable_collision`] that was called for this body. The calls in which it was
    /// the `other` body stay in force.
    pub(crate) fn enable_collisions(&mut self, body: Body) {
        let attached = self.rapier.impulse_joints.attached_joints(handle(body));
        let own = attached.filter(|&(_, second_body, ..)| second_body == handle(body));
        let joints = Vec::from_iter(own.map(|(_, _, joint, _)| joint));
        for joint in joints {
            self.rapier.remove_impulse_joint(joint);
        }
    }
}
