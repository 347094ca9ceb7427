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

    for id in world.ids_where::<&Body>(is_kinematic_in_rapier) {
        if let Some(body) = world.get::<Body>(id) {
            world.space.physics.set_kinematic_target(body, world.pose(id));
        }
    }
    world.space.physics.step(&crowd_members_near_dynamic_bodies(world));
    world.copy_poses_from_physics();

    joint::after_physics(world, events);
    hands::after_physics(world, events);
}

fn is_kinematic_in_rapier(body: &Body) -> bool {
    body.motion == Motion::Kinematic && !body.is_in_the_crowd()
}

/// The crowd members that a dynamic body could soon collide with, in id order.
fn crowd_members_near_dynamic_bodies(world: &World) -> Scratch<(Id, Body, Pose)> {
    let mut members = Scratch::default();
    for (&body, pose) in world.query::<(&Body, &Pose)>().iter() {
        if body.motion != Motion::Dynamic || !world.space.crowd.has_any(body.blocked_by) {
            continue;
        }
        let centre = pose.transform(Vec3::Y * body.size.y / 2.0);
        let [velocity, _] = world.space.physics.velocity(body);
        let reach = body.size.length() / 2.0 + velocity.length() * 2.0 * DT + STAND_IN_MARGIN;
        let heights = [centre.y - reach, centre.y + reach];

        let nearby = world.crowd_near(centre.xz(), reach, heights, body.blocked_by);
        members.extend(nearby.iter().map(|solid| (solid.id, solid.body, world.pose(solid.id))));
    }
    members.sort_unstable_by_key(|&(id, ..)| id);
    members.dedup_by_key(|&mut (id, ..)| id);
    members
}
