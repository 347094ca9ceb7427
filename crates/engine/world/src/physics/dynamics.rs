//! Copies kinematic poses into rapier, steps it, and copies the dynamic bodies' poses back.

use glam::{Vec3, Vec3Swizzles};

use crate::activity::State;
use crate::math::lift;
use crate::player::hands;
use crate::space::{Body, IgnoredPairs, Mask, Motion};
use crate::{DT, Id, Pose, Scratch, Tick, World, attachment, joint};

/// A crowd member gets a stand-in in rapier when it is within this many metres of a dynamic body,
/// in addition to the distance that the body covers in two ticks.
const STAND_IN_MARGIN: f32 = 0.3;
/// Furniture collides with a stand-in only while it approaches at this speed or more, in m/s.
const MIN_IMPACT_SPEED: f32 = 0.5;

/// Moves the dynamic bodies through one tick.
pub fn step_bodies(Tick { world, events, .. }: &mut Tick<'_>) {
    let mut ignored = IgnoredPairs::default();
    joint::before_physics(world, &mut ignored);
    attachment::weld_new_bodies(world);
    hands::before_physics(world);

    let mut dynamic_bodies = Scratch::default();
    for id in world.ids_where::<&Body>(is_moved_by_rapier) {
        let Some(body) = world.get::<Body>(id) else { continue };
        if body.motion == Motion::Kinematic {
            world.space.physics.set_kinematic_target(body, world.pose(id));
        } else {
            dynamic_bodies.push((id, body));
        }
    }

    // Crowd members have no bodies in rapier. Each one that is near a dynamic body gets a temporary
    // kinematic body, called a stand-in, so that the two can collide.
    let crowd_members = crowd_members_near(world, &dynamic_bodies, &mut ignored);
    world.space.physics.update_stand_ins(&crowd_members);
    world.space.physics.step(ignored);
    if !dynamic_bodies.is_empty() {
        world.copy_poses_from_physics();
    }

    attachment::follow_carriers(world);
    joint::after_physics(world, events);
    hands::after_physics(world, events);
}

/// Whether rapier moves this body: it is dynamic or kinematic, and is not a crowd member.
fn is_moved_by_rapier(body: &Body) -> bool {
    body.motion != Motion::Fixed && !body.is_in_the_crowd()
}

/// The crowd members that one of `dynamic_bodies` could soon collide with, in id order.
///
/// Furniture (see [`is_furniture`]) collides with a member only if it is moving toward that member
/// fast. Otherwise the two are added to `ignored`, so that they pass through each other.
fn crowd_members_near(
    world: &World,
    dynamic_bodies: &[(Id, Body)],
    ignored: &mut IgnoredPairs,
) -> Scratch<(Id, Body, Pose)> {
    let mut members = Scratch::default();
    for &(id, body) in dynamic_bodies {
        if !world.space.crowd.has_any(body.blocked_by) {
            continue;
        }
        let pose = world.pose(id);
        let centre = pose.transform(Vec3::Y * body.size.y / 2.0);
        let [velocity, _] = world.space.physics.velocity(body);

        // The body's bounding radius, plus the distance that it covers in two ticks, plus a margin.
        let reach = body.size.length() / 2.0 + velocity.length() * 2.0 * DT + STAND_IN_MARGIN;
        let heights = [centre.y - reach, centre.y + reach];

        for member in world.crowd_near(centre.xz(), reach, heights, body.blocked_by) {
            let member_centre = lift(member.outline.centre, member.bottom.midpoint(member.top));
            let closing_speed = velocity.dot((member_centre - centre).normalize_or_zero());
            if closing_speed < MIN_IMPACT_SPEED && is_furniture(world, id, body) {
                world.space.physics.ignore_pair(id, body, member.id, ignored);
            } else {
                members.push((member.id, member.body, world.pose(member.id)));
            }
        }
    }
    members.sort_unstable_by_key(|&(id, ..)| id);
    members.dedup_by_key(|&mut (id, ..)| id);
    members
}

/// Whether a body is *loose scenery*: a dynamic body in a scenery category, with no joint, that nobody
/// holds.
pub fn is_loose_scenery(world: &World, id: Id, body: Body) -> bool {
    body.motion == Motion::Dynamic
        && Mask::SCENERY.has(body.category)
        && !joint::is_jointed(world, id)
        && world.activity(id).state != State::HELD
}

/// Whether a body is *furniture*, which is [loose scenery](is_loose_scenery) that is not small.
///
/// A crowd member walks around or over furniture, and pushes it with limited force. The member's
/// stand-in (its temporary kinematic body in rapier) would push with unlimited force. So furniture
/// collides with a stand-in only when the furniture runs into it.
pub fn is_furniture(world: &World, id: Id, body: Body) -> bool {
    !body.is_small() && is_loose_scenery(world, id, body)
}
