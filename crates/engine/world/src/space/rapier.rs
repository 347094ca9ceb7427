//! A wrapper around rapier's world, which works in double precision. It adds, changes and removes
//! rigid bodies.

use glam::{DVec3, Vec3};
use rapier3d_f64::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group, PhysicsWorld,
    RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
};
use serde::{Deserialize, Serialize};

use super::body::SEPARATION_SPEED;
use super::collider::{
    PLAYER_QUERIES, QUERIES, collision_shape, group, handle, id_of, interaction_groups, isometry,
    set_collision_shape,
};
use super::{Body, Mask, Material, Mesh, Motion, Parts, RigidContact};
use crate::{DT, GRAVITY, Id, Pose};

/// How far ahead a dynamic body predicts contacts, in metres. That is a tick's travel at 54 m/s.
pub(super) const CCD_PREDICTION: f64 = 0.6;
/// How near two slow bodies must be for rapier to look for their contacts, in metres.
pub(super) const PREDICTION_DISTANCE: f64 = 0.004;
/// The density of a body that is given no mass, in kg/m³. It is that of light wood.
pub(crate) const DENSITY: f64 = 400.0;

/// Rapier's world. Its methods that take a [`Body`] panic for a crowd member, which rapier does not
/// hold, unless they say what they do with one.
#[derive(Serialize, Deserialize)]
pub struct Physics {
    pub(super) rapier: PhysicsWorld,
    /// Temporary rigid bodies for the crowd members that are near a dynamic body, in id order.
    stand_ins: Vec<(Id, RigidBodyHandle)>,
    /// If the last tick was split into substeps, the contacts of all but the last of them. Rapier
    /// keeps only the last one's.
    pub(super) earlier_contacts: Vec<RigidContact>,
}

/// What a collider is built from, in addition to its [`Body`].
#[derive(Clone, Copy, Default)]
pub(crate) struct ColliderSource<'a> {
    pub material: Material,
    /// The parts of a compound body.
    pub parts: Option<&'a Parts>,
    /// The triangles of a mesh body.
    pub mesh: Option<&'a Mesh>,
}

/// A clone shares the colliders' shapes. Like a save, it leaves out rapier's scratch memory.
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
        Self {
            rapier,
            stand_ins: self.stand_ins.clone(),
            earlier_contacts: self.earlier_contacts.clone(),
        }
    }
}

impl Physics {
    pub(crate) fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = DVec3::NEG_Y * f64::from(GRAVITY);
        physics.integration_parameters.dt = DT.into();
        // Rapier's default tolerances suit objects the size of people, but props can be smaller
        // than a shoe.
        physics.integration_parameters.normalized_allowed_linear_error = 0.0005;
        physics.integration_parameters.normalized_contact_recycle_distance = 0.001;
        physics.integration_parameters.normalized_prediction_distance = PREDICTION_DISTANCE;
        physics.integration_parameters.normalized_max_corrective_velocity = SEPARATION_SPEED.into();
        Self { rapier: physics, stand_ins: Vec::new(), earlier_contacts: Vec::new() }
    }

    /// Adds a rigid body and its collider for the entity `id`.
    pub(crate) fn insert(
        &mut self,
        id: Id,
        body: Body,
        pose: Pose,
        source: ColliderSource<'_>,
    ) -> RigidBodyHandle {
        self.insert_with_filter(collides_with(body), id, body, pose, source)
    }

    /// Like [`Self::insert`], but the collider interacts only with the groups in `collides_with`.
    fn insert_with_filter(
        &mut self,
        collides_with: Group,
        id: Id,
        body: Body,
        pose: Pose,
        source: ColliderSource<'_>,
    ) -> RigidBodyHandle {
        let rigid = RigidBodyBuilder::new(body_type(body.motion))
            .soft_ccd_prediction(ccd_prediction(body.motion))
            .pose(isometry(pose));
        let collider = build_collider(collides_with, id, body, source);
        let (rigid, collider) = self.rapier.insert(rigid, collider);
        self.update_broad_phase(collider);
        rigid
    }

    /// Gives a body's collider the shape, motion and categories that `body` now has. A mesh keeps
    /// its triangles.
    pub(crate) fn reshape(&mut self, body: Body, parts: Option<&Parts>) {
        let rigid = self.rigid_mut(body);
        rigid.set_body_type(body_type(body.motion), true);
        rigid.set_soft_ccd_prediction(ccd_prediction(body.motion));

        let collider = self.collider_of(body);
        let collider = &mut self.rapier.colliders[collider];
        collider.set_collision_groups(interaction_groups(membership(body), collides_with(body)));
        if collider.shape().as_trimesh().is_none() {
            set_collision_shape(collider, body, parts);
        } else if body.motion == Motion::Dynamic && collider.mass() == 0.0 {
            // A fixed mesh was given no density, and an open one has no volume either.
            collider.set_mass(f64::from(body.size.element_product()) * DENSITY);
        }
        self.move_collider_to(handle(body));
    }

    /// Teleports a body. It keeps its velocity.
    pub(crate) fn set_pose(&mut self, body: Body, pose: Pose) {
        self.rigid_mut(body).set_position(isometry(pose), true);
        self.move_collider_to(handle(body));
    }

    /// Moves a rigid body's collider to the body's current pose, so that queries find it there at
    /// once. Rapier itself would move the collider only in the next step.
    pub(super) fn move_collider_to(&mut self, rigid: RigidBodyHandle) {
        let world_from_body = *self.rapier.bodies[rigid].position();
        let handle = self.rapier.bodies[rigid].colliders()[0];
        let collider = &mut self.rapier.colliders[handle];
        let body_from_collider = collider.position_wrt_parent().copied().unwrap_or_default();
        collider.set_position(world_from_body * body_from_collider);
        self.update_broad_phase(handle);
    }

    /// Gives the broad phase the collider's current bounding box.
    fn update_broad_phase(&mut self, collider: ColliderHandle) {
        let bounds = self.rapier.colliders[collider].compute_aabb();
        self.rapier.broad_phase.set_aabb(&self.rapier.integration_parameters, collider, bounds);
    }

    /// The simulation state. It leaves out the colliders' shapes, which follow from the
    /// entities and can be huge.
    pub(crate) fn hashable_state(&self) -> impl Serialize {
        let PhysicsWorld { islands, narrow_phase, bodies, impulse_joints, .. } = &self.rapier;
        (islands, narrow_phase, bodies, impulse_joints, &self.stand_ins, &self.earlier_contacts)
    }

    /// An estimate of the memory that a clone takes.
    pub(crate) fn size_in_bytes(&self) -> usize {
        /// The rough size of a body with its collider, or of a pair of colliders with their
        /// contacts.
        const BYTES_EACH: usize = 2048;
        (self.rapier.bodies.len() + self.rapier.narrow_phase.contact_pairs().count()) * BYTES_EACH
    }

    /// The entity of each collider, in the order in which the colliders are serialized.
    pub(crate) fn owners_in_stored_order(&self) -> impl Iterator<Item = Id> {
        self.rapier.colliders.iter().map(|(_, collider)| id_of(collider))
    }

    /// Removes a rigid body, with its collider and its joints.
    pub(crate) fn remove(&mut self, rigid: RigidBodyHandle) {
        // A hinge or slider is anchored to an extra body that has no collider. Remove that too.
        let joints = self.rapier.impulse_joints.attached_joints(rigid);
        let first_bodies = joints.map(|(first_body, ..)| first_body);
        let anchor =
            first_bodies.filter(|&other| self.rapier.bodies[other].colliders().is_empty()).last();
        if let Some(anchor) = anchor {
            self.rapier.remove_body(anchor);
        }
        self.rapier.remove_body(rigid);
    }

    /// Teleports a body, and brings it to rest. For a crowd member, it moves the stand-in, which is
    /// the temporary rigid body that the member has while it is near a dynamic body.
    pub(crate) fn place(&mut self, id: Id, body: Body, pose: Pose) {
        let Some(rigid) = self.rigid_or_stand_in(id, body) else { return };

        let rigid = &mut self.rapier.bodies[rigid];
        rigid.set_position(isometry(pose), true);
        rigid.set_linvel(DVec3::ZERO, true);
        rigid.set_angvel(DVec3::ZERO, true);
        // Queries never find a stand-in, so its collider can wait for the next step.
        if !body.is_in_the_crowd() {
            self.move_collider_to(handle(body));
        }
    }

    /// The body in rapier, or a crowd member's stand-in if it has one.
    pub(super) fn rigid_or_stand_in(&self, id: Id, body: Body) -> Option<RigidBodyHandle> {
        body.rigid.or_else(|| {
            let index = self.stand_ins.binary_search_by_key(&id, |&(owner, _)| owner).ok()?;
            Some(self.stand_ins[index].1)
        })
    }

    /// Makes a kinematic body move to `pose` during the next step.
    pub(crate) fn set_kinematic_target(&mut self, body: Body, pose: Pose) {
        self.rigid_mut(body).set_next_kinematic_position(isometry(pose));
    }

    /// Gives each of `crowd_members` a stand-in, and removes all other stand-ins. A stand-in is a
    /// temporary kinematic body that lets rapier collide with a crowd member. `crowd_members` must
    /// be in id order.
    pub(crate) fn update_stand_ins(&mut self, crowd_members: &[(Id, Body, Pose)]) {
        let is_unneeded = |&mut (owner, _): &mut (Id, RigidBodyHandle)| {
            crowd_members.binary_search_by_key(&owner, |&(id, ..)| id).is_err()
        };
        for (_, rigid) in self.stand_ins.extract_if(.., is_unneeded) {
            self.rapier.remove_body(rigid);
        }

        // Both lists are in id order, so a member's stand-in is at the member's own index, or else
        // is missing and belongs there.
        for (index, &(id, body, pose)) in crowd_members.iter().enumerate() {
            match self.stand_ins.get(index) {
                Some(&(owner, rigid)) if owner == id => {
                    self.rapier.bodies[rigid].set_next_kinematic_position(isometry(pose));
                }
                _ => {
                    let collides_with = Group::ALL - QUERIES - PLAYER_QUERIES;
                    let source = ColliderSource::default();
                    let rigid = self.insert_with_filter(collides_with, id, body, pose, source);
                    self.stand_ins.insert(index, (id, rigid));
                }
            }
        }
    }

    pub(super) fn rigid_mut(&mut self, body: Body) -> &mut RigidBody {
        &mut self.rapier.bodies[handle(body)]
    }

    pub(crate) fn pose(&self, body: Body) -> Pose {
        let rigid = &self.rapier.bodies[handle(body)];
        Pose { pos: rigid.translation().as_vec3(), rot: rigid.rotation().as_quat() }
    }

    /// The position of an entity's rigid body, for a caller that has no [`Body`]. It searches the
    /// colliders in order, so it is quick only for an entity that was spawned early.
    pub(crate) fn position_of(&self, id: Id) -> Option<Vec3> {
        let (_, collider) = self.rapier.colliders.iter().find(|(_, other)| id_of(other) == id)?;
        Some(self.rapier.bodies[collider.parent()?].translation().as_vec3())
    }

    /// The body's `[linear, angular]` velocity, in metres and radians per second.
    pub fn velocity(&self, body: Body) -> [Vec3; 2] {
        let rigid = &self.rapier.bodies[handle(body)];
        [rigid.linvel().as_vec3(), rigid.angvel().as_vec3()]
    }

    /// Sets the body's linear and angular velocity, and wakes the body.
    pub fn set_velocity(&mut self, body: Body, [linear, angular]: [Vec3; 2]) {
        let rigid = self.rigid_mut(body);
        rigid.set_linvel(linear.into(), true);
        rigid.set_angvel(angular.into(), true);
    }

    /// Sets an acceleration, in m/s², that acts on the body in addition to gravity until it is set
    /// again.
    pub fn set_acceleration(&mut self, body: Body, acceleration: Vec3) {
        let rigid = self.rigid_mut(body);
        rigid.reset_forces(true);
        rigid.add_force(acceleration.as_dvec3() * rigid.mass(), true);
    }

    /// Applies `impulse`, in newton-seconds, at a point in world space.
    pub(crate) fn apply_impulse(&mut self, body: Body, impulse: Vec3, point: Vec3) {
        self.rigid_mut(body).apply_impulse_at_point(impulse.into(), point.into(), true);
    }

    /// The force needed to keep the body sliding over level ground, in newtons.
    pub(crate) fn friction_force(&self, body: Body) -> f32 {
        let coefficient = self.rapier.colliders[self.collider_of(body)].friction() as f32;
        self.mass(body) * coefficient * GRAVITY
    }

    /// The body's mass, in kilograms.
    pub fn mass(&self, body: Body) -> f32 {
        self.rapier.colliders[self.collider_of(body)].mass() as f32
    }

    pub(super) fn collider_of(&self, body: Body) -> ColliderHandle {
        self.rapier.bodies[handle(body)].colliders()[0]
    }

    /// Sets the body's coefficient of friction. At zero, a body keeps exactly the speed it is
    /// given.
    pub fn set_friction(&mut self, body: Body, friction: f32) {
        let collider = self.collider_of(body);
        self.rapier.colliders[collider].set_friction(friction.into());
    }

    /// Rounds the edges of a box's collider to `radius` metres, within the same size. This does
    /// nothing to another shape, or to a box that is already rounded.
    ///
    /// A resting body sinks a hair's breadth into the ground. So a sharp box that slides without
    /// friction stops dead at the foot of a ramp, or at the seam between two blocks.
    pub fn round_edges(&mut self, body: Body, radius: f32) {
        let collider = self.collider_of(body);
        let Some(cuboid) = self.rapier.colliders[collider].shape().as_cuboid() else { return };
        let radius = f64::from(radius).min(cuboid.half_extents.min_element() / 2.0);
        let core = cuboid.half_extents - radius;
        let rounded = SharedShape::round_cuboid(core.x, core.y, core.z, radius);
        self.rapier.colliders[collider].set_shape(rounded);
    }
}

fn body_type(motion: Motion) -> RigidBodyType {
    match motion {
        Motion::Fixed => RigidBodyType::Fixed,
        Motion::Kinematic => RigidBodyType::KinematicPositionBased,
        Motion::Dynamic => RigidBodyType::Dynamic,
    }
}

/// How far ahead a body predicts its contacts, in metres. Rapier calls this soft CCD (continuous
/// collision detection).
///
/// Rapier sweeps a fast body only against fixed bodies, and relies on this prediction for moving
/// ones. Sweeping against those too would stop a key dead inside a drawer that is being pulled.
fn ccd_prediction(motion: Motion) -> f64 {
    if motion == Motion::Dynamic { CCD_PREDICTION } else { 0.0 }
}

/// The collision group that a body belongs to.
fn membership(body: Body) -> Group {
    group(Mask::NONE.with(&[body.category]))
}

/// The collision groups that a body interacts with.
fn collides_with(body: Body) -> Group {
    match body.motion {
        Motion::Fixed | Motion::Kinematic => Group::ALL,
        Motion::Dynamic => group(body.blocked_by) | QUERIES | PLAYER_QUERIES,
    }
}

/// Describes the collider of the entity `id`, which interacts with the groups in `collides_with`.
fn build_collider(
    collides_with: Group,
    id: Id,
    body: Body,
    source: ColliderSource<'_>,
) -> ColliderBuilder {
    let ColliderSource { material, parts, mesh } = source;
    let collider = match mesh {
        Some(mesh) => ColliderBuilder::new(mesh.shape.clone())
            .active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS),
        None => ColliderBuilder::new(collision_shape(body.shape, body.size, parts))
            .translation((Vec3::Y * body.size.y / 2.0).into()),
    };

    // If a level's mesh had a density, rapier would recompute its mass, triangle by triangle,
    // whenever a body beside it is removed.
    let density = if mesh.is_some() && body.motion != Motion::Dynamic { 0.0 } else { DENSITY };
    let collider = collider
        .collision_groups(interaction_groups(membership(body), collides_with))
        .friction(material.friction.into())
        .restitution(material.bounce.into())
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .density(density)
        .user_data(id.0.into());

    match material.mass {
        Some(mass) => collider.mass(mass.into()),
        None => collider,
    }
}
