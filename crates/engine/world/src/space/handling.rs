//! What hands and joints ask of rapier about one body.

use glam::Vec3;
use rapier3d_f64::parry::query::ShapeCastOptions;
use rapier3d_f64::prelude::{
    Collider, GenericJointBuilder, JointAxesMask, RigidBodyHandle, RigidBodyType,
};

use super::collider::{QUERIES, filter, handle, isometry, middle};
use super::{Body, Physics};
use crate::{DT, Pose};

impl Physics {
    pub(super) fn collider(&self, body: Body) -> &Collider {
        &self.rapier.colliders[self.collider_of(body)]
    }

    /// In the body's own frame.
    pub(crate) fn centre_of_mass(&self, body: Body) -> Vec3 {
        self.collider(body).mass_properties().local_com.as_vec3() + Vec3::Y * body.size.y / 2.0
    }

    /// The point of a body at `pose` that is nearest to `point`: that itself, if it is inside.
    pub(crate) fn nearest_point(&self, body: Body, pose: Pose, point: Vec3) -> Vec3 {
        let shape = self.collider(body).shape();
        shape.project_point(&middle(body, pose), point.into(), true).point.as_vec3()
    }

    /// Whether something pushed on it in the last step.
    pub(crate) fn is_touching(&self, body: Body) -> bool {
        let mut pairs = self.rapier.contact_pairs_with(self.collider_of(body));
        pairs.any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    /// The way to each dynamic body that it pushed on in the last step, and that body's mass.
    pub(crate) fn pressing_on(&self, body: Body) -> impl Iterator<Item = (Vec3, f32)> {
        let own = self.collider_of(body);
        let pairs =
            self.rapier.contact_pairs_with(own).filter(|it| it.total_impulse_magnitude() > 0.0);
        pairs.filter_map(move |pair| {
            let (other, sign) =
                if pair.collider1 == own { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
            let other = &self.rapier.bodies[self.rapier.colliders[other].parent()?];
            other.is_dynamic().then(|| (pair.max_impulse().1.as_vec3() * sign, other.mass() as f32))
        })
    }

    /// How much of the way from `from` to `to` a body can go before it meets anything that blocks it.
    pub(crate) fn room_to_move(&self, body: Body, from: Pose, to: Vec3) -> f32 {
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(1.0)
        };
        let (shape, others) = (self.collider(body).shape(), filter(body.blocked_by));
        let hit = self.rapier.cast_shape(
            &middle(body, from),
            (to - from.pos).into(),
            shape,
            options,
            others,
        );
        hit.map_or(1.0, |(_, hit)| hit.time_of_impact as f32)
    }

    /// Whether a body at `pose` would overlap anything that blocks it.
    pub(crate) fn would_overlap(&self, body: Body, pose: Pose) -> bool {
        let (shape, others) = (self.collider(body).shape(), filter(body.blocked_by));
        self.rapier.intersect_shape(middle(body, pose), shape, others).next().is_some()
    }

    /// A hidden body still collides, but no cast finds it and nothing that walks meets it.
    pub(crate) fn set_hidden(&mut self, body: Body, is_hidden: bool) {
        let (mut groups, collider) =
            (self.collider(body).collision_groups(), self.collider_of(body));
        if groups.filter.contains(QUERIES) == is_hidden {
            groups.filter.toggle(QUERIES);
            self.rapier.colliders[collider].set_collision_groups(groups);
        }
    }

    /// A pinned body is moved by nothing but [`Self::lead`].
    pub(crate) fn set_pinned(&mut self, body: Body, is_pinned: bool) {
        let wanted =
            if is_pinned { RigidBodyType::KinematicPositionBased } else { RigidBodyType::Dynamic };
        if self.rapier.bodies[handle(body)].body_type() != wanted {
            self.set_velocity(body, [Vec3::ZERO; 2]);
            self.rigid(body).set_body_type(wanted, true);
        }
    }

    /// The share of gravity that it feels, and how fast its spin dies away, in 1/s.
    pub(crate) fn set_weight_and_drag(&mut self, body: Body, weight: f32, drag: Option<f32>) {
        let rigid = &self.rapier.bodies[handle(body)];
        let (weight, drag) = (weight.into(), drag.map_or(rigid.angular_damping(), f64::from));
        if (rigid.gravity_scale(), rigid.angular_damping()) != (weight, drag) {
            self.rigid(body).set_gravity_scale(weight, true);
            self.rigid(body).set_angular_damping(drag);
        }
    }

    /// Moves a body at once. It keeps its velocity, which is turned with it.
    pub(crate) fn carry(&mut self, body: Body, pose: Pose) {
        let turn = pose.rot * self.pose(body).rot.conjugate();
        let velocity = self.velocity(body).map(|it| turn * it);
        self.rigid(body).set_position(isometry(pose), true);
        self.set_velocity(body, velocity);
    }

    /// Pushes at `point` until that goes along `way` at `speed`, with at most `force` newtons.
    pub(crate) fn nudge(&mut self, body: Body, point: Vec3, way: Vec3, speed: f32, force: f32) {
        let (rigid, point, way) = (self.rigid(body), point.as_dvec3(), way.as_dvec3());
        let (lever, mass) = ((point - rigid.center_of_mass()).cross(way), rigid.mass_properties());
        let ease = way.dot(mass.effective_inv_mass * way)
            + lever.dot(mass.effective_world_inv_inertia.mul_vec(lever));
        let lack = f64::from(speed) - rigid.velocity_at_point(point).dot(way);
        if lack > 0.0 && ease > 0.0 {
            rigid.apply_impulse_at_point(way * (lack / ease).min((force * DT).into()), point, true);
        }
    }

    pub(crate) fn is_attached(&self, body: Body) -> bool {
        self.rapier.impulse_joints.attached_joints(handle(body)).next().is_some()
    }

    /// Has two bodies pass through each other.
    pub(crate) fn disable_collision(&mut self, body: Body, other: RigidBodyHandle) {
        let nothing = GenericJointBuilder::new(JointAxesMask::empty()).contacts_enabled(false);
        self.rapier.insert_impulse_joint(other, handle(body), nothing);
    }

    /// Undoes [`Self::excuse`].
    pub(crate) fn detach(&mut self, body: Body) {
        let joints = self.rapier.impulse_joints.attached_joints(handle(body)).map(|it| it.2);
        Vec::from_iter(joints).into_iter().for_each(|it| _ = self.rapier.remove_impulse_joint(it));
    }
}
