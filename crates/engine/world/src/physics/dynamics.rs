//! Carries behaviours' moves into rapier, steps it, and carries its moves back.

use glam::{Vec3, Vec3Swizzles};

use crate::player::hands;
use crate::space::{Body, Motion};
use crate::{DT, Id, Pose, Scratch, Tick, joint};

/// Metres from a dynamic body, beyond what it covers in two ticks, at which rapier learns of a crowd member.
const NOTICE: f32 = 0.3;

/// Moves the dynamic bodies through one tick.
pub fn step_bodies(Tick { world, events, .. }: &mut Tick<'_>) {
    joint::prepare(world);
    hands::before_physics(world);
    let moving = world.those::<&Body>(|body| body.motion != Motion::Fixed && body.rigid.is_some());
    let mut bystanders = Scratch::<(Id, Body, Pose)>::default();
    for &id in moving.iter() {
        let (Some(body), pose) = (world.get::<Body>(id), world.pose(id)) else { continue };
        if body.motion == Motion::Kinematic {
            world.space.physics.set_kinematic_target(body, pose);
            continue;
        }
        let (middle, speed) = (
            pose.transform(Vec3::Y * body.size.y / 2.0),
            world.space.physics.velocity(body)[0].length(),
        );
        let reach = body.size.length() / 2.0 + speed * 2.0 * DT + NOTICE;
        let heights = [middle.y - reach, middle.y + reach];
        let near = world.crowd_near(middle.xz(), reach, heights, body.blocked_by);
        bystanders.extend(near.iter().map(|it| (it.id, it.body, world.pose(it.id))));
    }
    bystanders.sort_unstable_by_key(|&(id, ..)| id);
    bystanders.dedup_by_key(|&mut (id, ..)| id);
    world.space.physics.step(&bystanders);

    for id in moving {
        if let Some(body) = world.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic) {
            world.set(id, world.space.physics.pose(body));
        }
    }
    joint::report(world, events);
    hands::after_physics(world, events);
}
