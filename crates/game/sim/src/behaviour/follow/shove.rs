//! A follower pushes the loose bodies in its way, and goes round those that will not move.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::math::rotation_between;
use crate::navigation::RouteBlocker;
use crate::physics::is_loose_scenery;
use crate::player::push::Push;
use crate::space::character_controller::Walker;
use crate::{Id, Pose, World, ticks};

/// The hardest that a follower pushes, in newtons. On ordinary ground, that shifts almost 300 kg.
const PUSH_FORCE: f32 = 2000.0;
/// Followers go round a body once they have pushed it for this long without moving it.
const PATIENCE_TICKS: u32 = ticks(0.4);
/// A body has moved once it is this many metres from where the pushing began.
const MOVED_DISTANCE: f32 = 0.05;
/// A body has also moved once it has turned by this many radians.
const MOVED_ANGLE: f32 = 0.1;
/// A follower does not push a body toward the player once it is within this many metres of them.
const PLAYER_CLEARANCE: f32 = 0.1;

/// The component of a loose body that followers have pushed, and that has not moved since.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Resistance {
    /// Where the body was when the pushing began.
    pose: Pose,
    ticks_pushed: u32,
}

/// Pushes the loose scenery that the follower `id` is walking into at `velocity`.
///
/// Each body also counts the ticks for which it has been pushed without moving, so that followers
/// eventually walk around it. A push that is withheld to protect the player counts too.
pub(super) fn push_bodies(world: &mut World, id: Id, walker: Walker, velocity: Vec2) {
    for push in Push::find(world, id, walker, world.pose(id).pos, velocity) {
        if !world.get(push.id).is_some_and(|body| is_loose_scenery(world, push.id, body)) {
            continue;
        }
        if !would_push_the_player(world, push) {
            push.apply(world, PUSH_FORCE);
        }
        note_resistance(world, push.id);
    }
}

/// Whether the push would drive its body into the player. That would move their view, which causes
/// motion sickness.
fn would_push_the_player(world: &World, push: Push) -> bool {
    let player = world.player_body();
    world.solid(push.id).is_some_and(|body| {
        let gap = body.outline.gap_to(&player.outline);
        let is_level = body.top > player.bottom && body.bottom < player.top;
        let is_towards_player = gap.normal.dot(push.direction) > 0.0;
        is_level && gap.distance < PLAYER_CLEARANCE && is_towards_player
    })
}

/// Counts one tick of pushing on a body. If the body still has not moved after [`PATIENCE_TICKS`],
/// it becomes an obstacle on the navmeshes, so that followers walk around it.
fn note_resistance(world: &mut World, id: Id) {
    let fresh = Resistance { pose: world.pose(id), ticks_pushed: 0 };
    let mut resistance = world.get(id).unwrap_or(fresh);
    resistance.ticks_pushed = resistance.ticks_pushed.saturating_add(1);
    world.set(id, resistance);
    if resistance.ticks_pushed == PATIENCE_TICKS {
        world.set(id, RouteBlocker(resistance.pose));
    }
}

/// Finds the pushed bodies that have since moved, and stops treating them as navmesh obstacles.
pub(super) fn forget_moved_bodies(world: &mut World) {
    let has_moved = |(resistance, pose): (&Resistance, &Pose)| {
        resistance.pose.pos.distance(pose.pos) > MOVED_DISTANCE
            || rotation_between(resistance.pose.rot, pose.rot).length() > MOVED_ANGLE
    };
    for id in world.ids_where::<(&Resistance, &Pose)>(has_moved) {
        world.remove::<Resistance>(id);
        world.remove::<RouteBlocker>(id);
    }
}
