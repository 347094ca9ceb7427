//! Copies kinematic poses into rapier, steps it, and copies the dynamic bodies' poses back.

use glam::{Vec3, Vec3Swizzles};

use crate::player::hands;
use crate::space::{Body, Motion};
use crate::{DT, Id, Pose, Scratch, Tick, World, joint};

/// A crowd member gets a stand-in in rapier when it is within this many metres of a dynamic body,
/// in addition to the distance that the body covers in two ticks.
const STAND_IN_MARGIN: f32 = 0.3;

/// Moves the dynamic bodies through one tick.
pub fn step_bodies(Tick { world, events, .. }: &mut Tick<'_>) {
    joint::before_physics(world);
    hands::before_physics(world);

    let moving =
        world.ids_where::<&Body>(|body| body.motion != Motion::Fixed && body.rigid.is_some());
    let mut crowd_members = Scratch::default();
    for &id in moving.iter() {
        let Some(body) = world.get::<Body>(id) else { continue };
        let pose = world.pose(id);
        if body.motion == Motion::Kinematic {
            world.space.physics.set_kinematic_target(body, pose);
        } else {
            add_nearby_crowd_members(world, body, pose, &mut crowd_members);
        }
    }
    crowd_members.sort_unstable_by_key(|&(id, ..)| id);
    crowd_members.dedup_by_key(|&mut (id, ..)| id);

    world.space.physics.step(&crowd_members);

    for id in moving {
        if let Some(body) = world.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic) {
            world.set(id, world.space.physics.pose(body));
        }
    }
    joint::after_physics(world, events);
    hands::after_physics(world, events);
}

/// Adds the crowd members that a dynamic body at `pose` could soon collide with.
fn add_nearby_crowd_members(
    world: &World,
    body: Body,
    pose: Pose,
    crowd_members: &mut Scratch<(Id, Body, Pose)>,
) {
    let centre = pose.transform(Vec3::Y * body.size.y / 2.0);
    let [velocity, _] = world.space.physics.velocity(body);
    let reach = body.size.length() / 2.0 + velocity.length() * 2.0 * DT + STAND_IN_MARGIN;
    let heights = [centre.y - reach, centre.y + reach];

    let nearby = world.crowd_near(centre.xz(), reach, heights, body.blocked_by);
    crowd_members.extend(nearby.iter().map(|solid| (solid.id, solid.body, world.pose(solid.id))));
}
