//! Rapier's world, which works in double precision: its bodies, and casts among them.

use glam::{DQuat, DVec3, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d_f64::parry::shape::{Ball, Capsule, Cuboid, Shape as Geometry};
use rapier3d_f64::prelude::{
    Aabb, CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, Group, PhysicsWorld,
    QueryFilter, Ray, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::body::SEPARATION_SPEED;
use super::collider::{QUERIES, filter, geometry, group, groups, handle, id_of, isometry, middle};
use super::{Body, Mask, Material, Mesh, Motion, Parts, Shape};
use crate::{DT, GRAVITY, Id, Pose};

/// Metres. It is more than the fastest hand goes in a tick.
const LOOK_AHEAD: f64 = 0.3;
/// Light wood, in kilograms a cubic metre.
const DENSITY: f64 = 400.0;

/// Rapier's world. Its methods that take a [`Body`] panic for a crowd member, which rapier does not hold.
#[derive(Serialize, Deserialize)]
pub struct Physics {
    pub(super) rapier: PhysicsWorld,
    /// For those of the crowd that are near a dynamic body, in id order.
    stand_ins: Vec<(Id, RigidBodyHandle)>,
}

/// What a body is made of, and its parts or its triangles if it has any.
pub(crate) type MadeOf<'a> = (Material, Option<&'a Parts>, Option<&'a Mesh>);

/// Where a cast met a body.
#[derive(Debug, Clone, Copy)]
pub struct Hit {
    /// What was hit.
    pub id: Id,
    /// From the start of the cast, in metres.
    pub distance: f32,
    /// Of the surface that was hit.
    pub normal: Vec3,
}

/// A ball that is swept; with no radius, a ray.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub overlap_counts: bool,
}

/// The copy shares the colliders' shapes. Like a save, it leaves out rapier's working memory.
impl Clone for Physics {
    fn clone(&self) -> Self {
        let own = &self.rapier;
        let rapier = PhysicsWorld {
            gravity: own.gravity,
            integration_parameters: own.integration_parameters,
            islands: own.islands.clone(),
            broad_phase: own.broad_phase.clone(),
            narrow_phase: own.narrow_phase.clone(),
            bodies: own.bodies.clone(),
            colliders: own.colliders.clone(),
            impulse_joints: own.impulse_joints.clone(),
            multibody_joints: own.multibody_joints.clone(),
            soft_bodies: own.soft_bodies.clone(),
            ..PhysicsWorld::default()
        };
        Self { rapier, stand_ins: self.stand_ins.clone() }
    }
}

impl Physics {
    pub(crate) fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = DVec3::NEG_Y * f64::from(GRAVITY);
        physics.integration_parameters.dt = DT.into();
        // The defaults suit things the size of people; a toy is smaller than a shoe.
        physics.integration_parameters.normalized_allowed_linear_error = 0.0005;
        physics.integration_parameters.normalized_contact_recycle_distance = 0.001;
        physics.integration_parameters.normalized_prediction_distance = 0.004;
        physics.integration_parameters.normalized_max_corrective_velocity = SEPARATION_SPEED.into();
        Self { rapier: physics, stand_ins: Vec::new() }
    }

    pub(crate) fn insert(
        &mut self,
        id: Id,
        body: Body,
        pose: Pose,
        made_of: MadeOf<'_>,
    ) -> RigidBodyHandle {
        let meets = match body.motion {
            Motion::Fixed | Motion::Kinematic => Group::ALL,
            Motion::Dynamic => group(body.blocked_by) | QUERIES,
        };
        self.insert_meeting(meets, id, body, pose, made_of)
    }

    fn insert_meeting(
        &mut self,
        meets: Group,
        id: Id,
        body: Body,
        pose: Pose,
        (material, parts, mesh): MadeOf<'_>,
    ) -> RigidBodyHandle {
        let rigid = match body.motion {
            Motion::Fixed => RigidBodyBuilder::fixed(),
            Motion::Kinematic => RigidBodyBuilder::kinematic_position_based(),
            // Rapier sweeps a fast body against scenery. Sweeping it against what moves would stop a key
            // dead in a drawer that is being pulled, so there it looks ahead instead.
            Motion::Dynamic => RigidBodyBuilder::dynamic().soft_ccd_prediction(LOOK_AHEAD),
        };
        let collider = match mesh {
            Some(mesh) => ColliderBuilder::new(mesh.shape.clone()),
            None => ColliderBuilder::new(geometry(body.shape, body.size, parts))
                .translation((Vec3::Y * body.size.y / 2.0).into()),
        };
        let collider = collider
            .collision_groups(groups(group(Mask::NONE.with(&[body.category])), meets))
            .friction(material.friction.into())
            .restitution(material.bounce.into())
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction_combine_rule(CoefficientCombineRule::Min)
            // Rapier would weigh a level, triangle by triangle, whenever a body beside it goes.
            .density(if mesh.is_some() && body.motion != Motion::Dynamic { 0.0 } else { DENSITY })
            .user_data(id.0.into());
        let collider = material.mass.into_iter().fold(collider, |it, mass| it.mass(mass.into()));
        let (rigid, collider) = self.rapier.insert(rigid.pose(isometry(pose)), collider);
        // Queries see a new body at once, not only after the next step.
        let bounds = self.rapier.colliders[collider].compute_aabb();
        self.rapier.broad_phase.set_aabb(&self.rapier.integration_parameters, collider, bounds);
        rigid
    }

    /// All of its state but its colliders' shapes, which never change and can be very large.
    pub(crate) fn state(&self) -> impl Serialize {
        let PhysicsWorld { islands, narrow_phase, bodies, impulse_joints, .. } = &self.rapier;
        (islands, narrow_phase, bodies, impulse_joints, &self.stand_ins)
    }

    /// Roughly how much memory a copy takes.
    pub(crate) fn size_in_bytes(&self) -> usize {
        /// A body with its collider, or a pair of colliders with their contacts.
        const BYTES_EACH: usize = 2048;
        (self.rapier.bodies.len() + self.rapier.narrow_phase.contact_pairs().count()) * BYTES_EACH
    }

    /// The entity of each collider, in the order in which a save has them.
    pub(crate) fn owners_in_stored_order(&self) -> impl Iterator<Item = Id> {
        self.rapier.colliders.iter().map(|(_, collider)| id_of(collider))
    }

    pub(crate) fn remove(&mut self, rigid: RigidBodyHandle) {
        // A joint's other end is a body of its own, with nothing to touch.
        let ends = self.rapier.impulse_joints.attached_joints(rigid).map(|(end, ..)| end);
        let anchor = ends.filter(|&end| self.rapier.bodies[end].colliders().is_empty()).last();
        anchor.into_iter().chain([rigid]).for_each(|it| drop(self.rapier.remove_body(it)));
    }

    pub(crate) fn place(&mut self, id: Id, body: Body, pose: Pose) {
        let stand_in = self.stand_ins.iter().find(|&&(own, _)| own == id).map(|&(_, rigid)| rigid);
        let Some(rigid) = body.rigid.or(stand_in) else { return };
        let rigid = &mut self.rapier.bodies[rigid];
        rigid.set_position(isometry(pose), true);
        rigid.set_linvel(DVec3::ZERO, true);
        rigid.set_angvel(DVec3::ZERO, true);
    }

    /// Has a kinematic body go to `pose` in the next step.
    pub(crate) fn set_kinematic_target(&mut self, body: Body, pose: Pose) {
        self.rigid(body).set_next_kinematic_position(isometry(pose));
    }

    /// `bystanders` are those of the crowd that take part in this step, in id order.
    pub(crate) fn step(&mut self, bystanders: &[(Id, Body, Pose)]) {
        let has_left = |&mut (id, _): &mut (Id, RigidBodyHandle)| {
            bystanders.binary_search_by_key(&id, |&(id, ..)| id).is_err()
        };
        for (_, rigid) in self.stand_ins.extract_if(.., has_left) {
            self.rapier.remove_body(rigid);
        }
        for (index, &(id, body, pose)) in bystanders.iter().enumerate() {
            match self.stand_ins.get(index) {
                Some(&(own, rigid)) if own == id => {
                    self.rapier.bodies[rigid].set_next_kinematic_position(isometry(pose))
                }
                _ => {
                    let rigid = self.insert_meeting(
                        Group::ALL - QUERIES,
                        id,
                        body,
                        pose,
                        (Material::default(), None, None),
                    );
                    self.stand_ins.insert(index, (id, rigid));
                }
            }
        }
        self.rapier.step();
    }

    pub(super) fn rigid(&mut self, body: Body) -> &mut RigidBody {
        &mut self.rapier.bodies[handle(body)]
    }

    pub(crate) fn pose(&self, body: Body) -> Pose {
        let rigid = &self.rapier.bodies[handle(body)];
        Pose { pos: rigid.translation().as_vec3(), rot: rigid.rotation().as_quat() }
    }

    /// Linear, then angular.
    pub fn velocity(&self, body: Body) -> [Vec3; 2] {
        let rigid = &self.rapier.bodies[handle(body)];
        [rigid.linvel().as_vec3(), rigid.angvel().as_vec3()]
    }

    /// Sets both, and wakes it.
    pub fn set_velocity(&mut self, body: Body, [linear, angular]: [Vec3; 2]) {
        let rigid = self.rigid(body);
        rigid.set_linvel(linear.into(), true);
        rigid.set_angvel(angular.into(), true);
    }

    /// What acts on it besides gravity, until it is set again.
    pub fn set_acceleration(&mut self, body: Body, acceleration: Vec3) {
        let rigid = self.rigid(body);
        rigid.reset_forces(true);
        rigid.add_force(acceleration.as_dvec3() * rigid.mass(), true);
    }

    /// Applies `impulse`, in newton-seconds, at a point of the world.
    pub fn apply_impulse(&mut self, body: Body, impulse: Vec3, point: Vec3) {
        self.rigid(body).apply_impulse_at_point(impulse.into(), point.into(), true);
    }

    /// The force, in newtons, that keeps it sliding over level ground.
    pub(crate) fn friction(&self, body: Body) -> f32 {
        self.mass(body) * self.rapier.colliders[self.collider_of(body)].friction() as f32 * GRAVITY
    }

    /// In kilograms.
    pub fn mass(&self, body: Body) -> f32 {
        self.rapier.colliders[self.collider_of(body)].mass() as f32
    }

    pub(super) fn collider_of(&self, body: Body) -> ColliderHandle {
        self.rapier.bodies[handle(body)].colliders()[0]
    }

    /// With none, a body keeps exactly the speed that it is given.
    pub fn set_friction(&mut self, body: Body, friction: f32) {
        let collider = self.collider_of(body);
        self.rapier.colliders[collider].set_friction(friction.into());
    }

    /// Whether something lies just under the body, or part of it, taking its own up as up.
    pub fn is_supported(&self, body: Body, pose: Pose) -> bool {
        const TOUCHING: f64 = 0.004;
        // A slimmer box, raised a little, does not catch on the walls that the body touches.
        let (half, start) = (body.size.as_dvec3() / 2.0, middle(body, pose));
        let probe = Cuboid::new(half * DVec3::new(0.98, 0.5, 0.98));
        let options =
            ShapeCastOptions::with_max_time_of_impact(half.y / 2.0 + TOUCHING + half.z * 0.02);
        let others = QueryFilter::new()
            .groups(groups(Group::ALL, group(body.blocked_by)))
            .exclude_collider(self.collider_of(body));
        self.rapier.cast_shape(&start, -pose.up().as_dvec3(), &probe, options, others).is_some()
    }

    pub(crate) fn within(&self, low: Vec3, high: Vec3, mask: Mask) -> impl Iterator<Item = Id> {
        let found = self
            .rapier
            .intersect_aabb_conservative(Aabb::new(low.into(), high.into()), filter(mask));
        found.map(|(_, collider)| id_of(collider))
    }

    pub(crate) fn cast(&self, cast: Cast, mask: Mask) -> Option<Hit> {
        let (ray, length) = cast.ray();
        let (collider, distance, normal) = if cast.radius == 0.0 {
            let (collider, hit) =
                self.rapier.cast_ray_and_get_normal(&ray, length, true, filter(mask))?;
            (collider, hit.time_of_impact, hit.normal)
        } else {
            let (start, ball, options) = cast.ball(length);
            let (collider, hit) =
                self.rapier.cast_shape(&start, ray.dir, &ball, options, filter(mask))?;
            (collider, hit.time_of_impact, hit.normal1)
        };
        Some(Hit::new(id_of(&self.rapier.colliders[collider]), distance, normal))
    }

    /// The first body of `mask` on a segment, other than those that `is_ignored`.
    pub(crate) fn first_on_ray(
        &self,
        from: Vec3,
        to: Vec3,
        mask: Mask,
        is_ignored: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        let (ray, length) = Cast { from, to, radius: 0.0, overlap_counts: true }.ray();
        let counts = |_, collider: &Collider| !is_ignored(id_of(collider));
        let (collider, _) =
            self.rapier.cast_ray(&ray, length, true, filter(mask).predicate(&counts))?;
        Some(id_of(&self.rapier.colliders[collider]))
    }
}

impl Hit {
    pub(super) fn new(id: Id, distance: f64, normal: DVec3) -> Self {
        Self { id, distance: distance as f32, normal: normal.as_vec3() }
    }
}

impl Cast {
    /// Against one body, which rapier need not hold.
    pub fn against(self, id: Id, body: Body, pose: Pose) -> Option<Hit> {
        let (half, (ray, length)) = (body.size.as_dvec3() / 2.0, self.ray());
        let middle = middle(body, pose);
        let against = |shape: &dyn Geometry| {
            if self.radius == 0.0 {
                let hit = shape.cast_ray_and_get_normal(&middle, &ray, length, true)?;
                return Some(Hit::new(id, hit.time_of_impact, hit.normal));
            }
            let (start, ball, options) = self.ball(length);
            let hit = cast_shapes(&middle, DVec3::ZERO, shape, &start, ray.dir, &ball, options);
            let hit = hit.ok()??;
            Some(Hit::new(id, hit.time_of_impact, middle.rotation * hit.normal1))
        };
        match body.shape {
            // What hordes are made of, without the allocation of a collider's shape.
            Shape::Capsule if half.y >= half.x => against(&Capsule::new_y(half.y - half.x, half.x)),
            shape => against(&*geometry(shape, body.size, None)),
        }
    }

    fn ray(self) -> (Ray, f64) {
        let (direction, length) = (self.to - self.from).as_dvec3().normalize_and_length();
        (Ray::new(self.from.into(), direction), length)
    }

    fn ball(self, length: f64) -> (Isometry, Ball, ShapeCastOptions) {
        let options = ShapeCastOptions {
            stop_at_penetration: self.overlap_counts,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        (
            Isometry::from_parts(self.from.into(), DQuat::IDENTITY),
            Ball::new(self.radius.into()),
            options,
        )
    }
}
