//! The one place that speaks to rapier.

use glam::{Quat, Vec3};
use rapier3d::math::Pose as Isometry;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::parry::shape::{Ball, Cuboid};
use rapier3d::prelude::{
    Aabb, CoefficientCombineRule, Collider, ColliderBuilder, Group, InteractionGroups,
    InteractionTestMode, PhysicsWorld, QueryFilter, Ray, RigidBody, RigidBodyBuilder,
};
use serde::{Deserialize, Serialize};

use super::{Body, Category, Mask, Motion, Shape};
use crate::scene::Blueprint;
use crate::{DT, GRAVITY, Id, Pose, World};

const FRICTION: f32 = 0.7;
/// Light wood, in kilograms a cubic metre.
const DENSITY: f32 = 400.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Physics(PhysicsWorld);

/// Where a cast met a body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Hit {
    pub id: Id,
    pub distance: f32,
    pub normal: Vec3,
}

/// Carries behaviours' moves into rapier, steps it, and carries its moves back.
pub(crate) fn step(world: &mut World) {
    let mut bodies = world.all::<Body>();
    bodies.retain(|(_, body)| body.motion != Motion::Fixed);
    for &(id, body) in &bodies {
        if body.motion == Motion::Kinematic {
            let pose = world.pose(id);
            world.physics.rigid(body).set_next_kinematic_position(isometry(pose));
        }
    }
    world.physics.0.step();
    for (id, body) in bodies {
        if body.motion == Motion::Dynamic {
            let rigid = &world.physics.0.bodies[body.rigid];
            world.set(id, Pose { pos: rigid.translation(), rot: *rigid.rotation() });
        }
    }
}

impl Physics {
    pub fn new() -> Self {
        let mut physics = PhysicsWorld::new();
        physics.gravity = Vec3::NEG_Y * GRAVITY;
        physics.integration_parameters.dt = DT;
        // The defaults suit things the size of people; the toy car is smaller than a shoe.
        physics.integration_parameters.normalized_allowed_linear_error = 0.0005;
        physics.integration_parameters.contact_recycling = false;
        Self(physics)
    }

    pub fn insert(&mut self, id: Id, blueprint: &Blueprint, motion: Motion, pose: Pose) -> Body {
        let &Blueprint { shape, size, category, blocked_by, .. } = blueprint;
        let (rigid, filter) = match motion {
            Motion::Fixed => (RigidBodyBuilder::fixed(), Group::ALL),
            Motion::Kinematic => (RigidBodyBuilder::kinematic_position_based(), Group::ALL),
            Motion::Dynamic => (RigidBodyBuilder::dynamic().ccd_enabled(true), group(blocked_by)),
        };
        let collider = collider(shape, size)
            .translation(Vec3::Y * size.y / 2.0)
            .collision_groups(InteractionGroups::new(
                member(category),
                filter,
                InteractionTestMode::And,
            ))
            .friction(FRICTION)
            .friction_combine_rule(CoefficientCombineRule::Min)
            .density(DENSITY)
            .user_data(id.0.into());
        let (rigid, collider) = self.0.insert(rigid.pose(isometry(pose)), collider);
        let body = Body { shape, size, motion, category, blocked_by, rigid, collider };
        self.refresh_bounds(body);
        body
    }

    pub fn remove(&mut self, body: Body) {
        self.0.remove_body(body.rigid);
    }

    pub fn place(&mut self, body: Body, pose: Pose) {
        let rigid = self.rigid(body);
        rigid.set_position(isometry(pose), true);
        rigid.set_linvel(Vec3::ZERO, true);
        rigid.set_angvel(Vec3::ZERO, true);
    }

    pub fn rigid(&mut self, body: Body) -> &mut RigidBody {
        &mut self.0.bodies[body.rigid]
    }

    /// A slippery body keeps exactly the speed that it is given.
    pub fn set_slippery(&mut self, body: Body, slippery: bool) {
        self.0.colliders[body.collider].set_friction(if slippery { 0.0 } else { FRICTION });
    }

    /// Whether something lies just under the body, or part of it, taking its own up as up.
    pub fn is_supported(&self, body: Body, pose: Pose) -> bool {
        const TOUCHING: f32 = 0.004;
        // A slimmer box, raised a little, does not catch on the walls that the body touches.
        let half = body.size / 2.0;
        let probe = Cuboid::new(half * Vec3::new(0.98, 0.5, 0.98));
        let start = Isometry::from_parts(pose.transform(Vec3::Y * half.y), pose.rot);
        let options =
            ShapeCastOptions::with_max_time_of_impact(half.y / 2.0 + TOUCHING + half.z * 0.02);
        let others = filter(body.blocked_by).exclude_collider(body.collider);
        self.0.cast_shape(&start, -pose.up(), &probe, options, others).is_some()
    }

    pub fn within(&self, low: Vec3, high: Vec3, mask: Mask) -> impl Iterator<Item = Id> {
        let found = self.0.intersect_aabb_conservative(Aabb::new(low, high), filter(mask));
        found.map(|(_, collider)| id_of(collider))
    }

    pub fn cast_ray(&self, from: Vec3, to: Vec3, mask: Mask) -> Option<Hit> {
        let (direction, length) = (to - from).normalize_and_length();
        let (handle, hit) = self.0.cast_ray_and_get_normal(
            &Ray::new(from, direction),
            length,
            true,
            filter(mask),
        )?;
        Some(Hit {
            id: id_of(&self.0.colliders[handle]),
            distance: hit.time_of_impact,
            normal: hit.normal,
        })
    }

    /// Sweeps a ball. With `overlap_counts`, a body that it starts in is hit even as it leaves.
    pub fn cast_ball(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        mask: Mask,
        overlap_counts: bool,
    ) -> Option<Hit> {
        let (direction, length) = (to - from).normalize_and_length();
        let options = ShapeCastOptions {
            stop_at_penetration: overlap_counts,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let start = Isometry::from_parts(from, Quat::IDENTITY);
        let (handle, hit) =
            self.0.cast_shape(&start, direction, &Ball::new(radius), options, filter(mask))?;
        Some(Hit {
            id: id_of(&self.0.colliders[handle]),
            distance: hit.time_of_impact,
            normal: hit.normal1,
        })
    }

    /// Queries see a new body at once, not only after the next step.
    fn refresh_bounds(&mut self, body: Body) {
        let bounds = self.0.colliders[body.collider].compute_aabb();
        self.0.broad_phase.set_aabb(&self.0.integration_parameters, body.collider, bounds);
    }
}

fn collider(shape: Shape, size: Vec3) -> ColliderBuilder {
    let Vec3 { x, y, z } = size / 2.0;
    let cuboid = || ColliderBuilder::cuboid(x, y, z);
    match shape {
        Shape::Box => cuboid(),
        Shape::Ramp => {
            let side = |x| [Vec3::new(x, -y, z), Vec3::new(x, -y, -z), Vec3::new(x, y, -z)];
            // A wedge too flat to have a hull is as good as a box.
            ColliderBuilder::convex_hull([side(-x), side(x)].as_flattened()).unwrap_or_else(cuboid)
        }
        Shape::Capsule if y >= x => ColliderBuilder::capsule_y(y - x, x),
        Shape::Capsule | Shape::Cylinder => ColliderBuilder::cylinder(y, x),
        Shape::Ball => ColliderBuilder::ball(x),
    }
}

fn isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.pos, pose.rot)
}

fn id_of(collider: &Collider) -> Id {
    Id(collider.user_data as u32)
}

fn group(mask: Mask) -> Group {
    Group::from_bits_retain(mask.0)
}

fn member(category: Category) -> Group {
    group(Mask::NONE.with(&[category]))
}

fn filter(mask: Mask) -> QueryFilter<'static> {
    QueryFilter::new().groups(InteractionGroups::new(
        Group::ALL,
        group(mask),
        InteractionTestMode::And,
    ))
}
