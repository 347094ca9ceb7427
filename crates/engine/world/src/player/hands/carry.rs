//! Moves a held thing after the hand. It stays a dynamic body, and is only given a velocity, so
//! whatever stops a body stops it.

use glam::Vec3;

use super::reach::is_on_this_side;
use crate::math::{lift, rotation_between};
use crate::space::Body;
use crate::{DT, GRAVITY, Id, Pose, Previous, World, joint};

/// Newtons: the least that an arm has, and the most.
const STRENGTH: [f32; 2] = [200.0, 500.0];
/// Metres a second, each second, at which an arm can swing what is not too heavy for it.
const SWING: f32 = 150.0;
/// Newtons beyond twice its weight with which a held thing presses on what it meets.
const PRESS: f32 = 30.0;
/// Metres a second at which a thing that has been pulled or held back comes to the hand.
const CATCHING_UP: f32 = 8.0;
/// Metres a second, each second, at which a door or a drawer can be worked, unless it is too heavy.
const WORKING: f32 = 60.0;
/// Metres from its place, metres a second each second, and metres a second.
const FAR_BEHIND: f32 = 0.05;
const BRAKING: f32 = 30.0;
const GENTLE: f32 = 0.35;
/// Newtons for each kilogram of a loose thing, beyond which what presses on it would sink in.
const CRUSHING: f32 = 100.0;

/// `wanted` has where the hands wanted it in the last tick, and where they do now.
pub(super) fn drive(world: &mut World, id: Id, body: Body, point: Vec3, wanted: [Pose; 2]) {
    let (mass, is_touching) =
        (world.space.physics.mass(body), world.space.physics.is_touching(body));
    if world.is_jointed(id) {
        return joint::work(world, id, body, point, wanted[1], WORKING.min(STRENGTH[1] / mass));
    }
    let (pose, physics) = (world.pose(id), &mut world.space.physics);
    let force = (STRENGTH[0] + mass * SWING).min(STRENGTH[1]);
    let force = if is_touching { force.min(PRESS + 2.0 * mass * GRAVITY) } else { force };
    let (acceleration, reach) = (force / mass, (body.size.length() / 2.0).max(0.05));

    // It keeps pace with the hand, and closes any gap as fast as it can and still stop in time.
    let follow = |step: Vec3, gap: Vec3, acceleration: f32, fastest: f32| {
        let closing = (acceleration * gap.length()).sqrt().min(fastest);
        step / DT + (gap / DT).clamp_length_max(closing)
    };
    let [now, before, next] =
        [pose, wanted[0], wanted[1]].map(|it| it.transform(physics.centre_of_mass(body)));
    // Left behind by a turn or a teleport, it comes gently up to whatever is in the way.
    let gap = before - now;
    let share = if gap.length() > FAR_BEHIND {
        physics.room_to_move(body, pose, pose.pos + gap)
    } else {
        1.0
    };
    let fastest = if share < 1.0 {
        (gap.length() * share * BRAKING).sqrt().clamp(GENTLE, CATCHING_UP)
    } else {
        CATCHING_UP
    };
    let linear = follow(next - before, gap, acceleration, fastest);
    let [turn, gap] =
        [[wanted[0], wanted[1]], [pose, wanted[0]]].map(|[a, b]| rotation_between(a.rot, b.rot));
    let angular = follow(turn, gap, acceleration / reach, CATCHING_UP / reach);

    // Rapier gives it no weight while it is held, so that a hand which can bear it holds it exactly.
    let [had, had_spin] = physics.velocity(body);
    let mut linear = (had - Vec3::Y * GRAVITY * DT).move_towards(linear, acceleration * DT);
    for (way, other) in physics.pressing_on(body) {
        linear -= way * ((linear - had).dot(way) - CRUSHING * other / mass * DT).max(0.0);
    }
    physics.set_velocity(body, [linear, had_spin.move_towards(angular, acceleration / reach * DT)]);
}

/// Takes it along on a snap turn or a teleport, past all that is on the way. Where it would arrive in
/// or behind something, it stops short of that, coming from the player's body.
pub(super) fn take_along(world: &mut World, id: Id, body: Body, head: Vec3, jump: Pose) {
    let (mut pose, physics) = (jump * world.pose(id), &world.space.physics);
    pose.rot = pose.rot.normalize();
    let middle = pose.transform(Vec3::Y * body.size.y / 2.0);
    if physics.would_overlap(body, pose) || !is_on_this_side(world, head, middle, Some(id)) {
        let spine = lift(world.player_body().outline.centre, middle.y.min(head.y));
        let starts = [spine, spine - (middle - spine).with_y(0.0), head];
        let mut starts = starts.into_iter().map(|it| Pose { pos: pose.pos + it - middle, ..pose });
        let from = starts.find(|&it| !physics.would_overlap(body, it));
        // With no room anywhere it is left behind, and so let go.
        let Some(from) = from else { return };
        pose.pos = from.pos.lerp(pose.pos, physics.room_to_move(body, from, pose.pos));
    }
    world.space.physics.carry(body, pose);
    world.set(id, pose);
    world.set(id, Previous(pose));
}
