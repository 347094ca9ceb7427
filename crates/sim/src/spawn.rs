//! From blueprints to entities.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::activity::{Activity, State};
use crate::behaviour::ball::Ball;
use crate::behaviour::fall::Start;
use crate::math::{lift, yaw_of};
use crate::player::Player;
use crate::random::Random;
use crate::scene::{Blueprint, Mover};
use crate::space::contact::SOLE;
use crate::space::{Contacts, Mask, Motion, Outline, Solid};
use crate::{Event, Id, Pose, Previous, Scene, Scratch, World};

/// Nothing spawns at random nearer than this to the player.
const BREATHING_ROOM: f32 = 1.2;
/// A spawner tries this many places with ground under them, and then any, ever farther afield.
const CHOOSY_TRIES: u32 = 150;

/// The index of the blueprint that an entity was made from.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Source(pub usize);

/// The id of each entity that the scene lists. They stay the same when one is put away and back.
pub(crate) fn roster(scene: &Scene) -> impl Iterator<Item = (Id, Source)> {
    let copies = scene.blueprints.iter().enumerate();
    let sources =
        copies.flat_map(|(index, blueprint)| (0..blueprint.count).map(move |_| Source(index)));
    (Id::PLAYER.0..).map(Id).zip(sources)
}

/// Spawns each listed entity that is missing.
pub(crate) fn populate(world: &mut World, scene: &Scene, random: &mut Random) {
    let mut missing: Vec<_> =
        roster(scene).filter(|&(id, _)| world.get::<Source>(id).is_none()).collect();
    // Scenery comes first and scattered things last, so that each finds the others in place.
    missing.sort_by_key(|&(id, Source(index))| {
        let blueprint = &scene.blueprints[index];
        (id != Id::PLAYER, blueprint.mover.is_some(), blueprint.spread.is_some())
    });
    for (id, source) in missing {
        listed(world, scene, id, source, random);
    }
}

pub(crate) fn listed(
    world: &mut World,
    scene: &Scene,
    id: Id,
    source: Source,
    random: &mut Random,
) {
    let blueprint = &scene.blueprints[source.0];
    let pose = match blueprint.spread {
        Some(spread) => scatter(world, blueprint, spread, random),
        None => blueprint.pose,
    };
    at(world, scene, id, source, pose, random);
}

pub(crate) fn at(
    world: &mut World,
    scene: &Scene,
    id: Id,
    source: Source,
    mut pose: Pose,
    random: &mut Random,
) {
    let blueprint = &scene.blueprints[source.0];
    world.spawn(id, (source,));
    let state = match blueprint.mover {
        Some(Mover::OnFoot(mut on_foot)) => {
            on_foot.standing_height = blueprint.size.y;
            world.set(id, on_foot);
            Some(State::Grounded)
        }
        Some(Mover::Drive(car)) => {
            world.set(id, car);
            Some(State::Idle)
        }
        Some(Mover::Follow(follow)) => {
            world.set(id, follow);
            Some(State::Idle)
        }
        Some(Mover::Spirit(mut spirit)) => {
            pose = spirit.place(world, blueprint.pose.spot(), pose, random);
            world.set(id, spirit);
            Some(State::Wander)
        }
        Some(Mover::Wander(mut wander)) => {
            pose = wander.place(world, pose, blueprint.size, random);
            world.set(id, wander);
            Some(State::Hop)
        }
        None if id == Id::PLAYER => Some(State::Grounded),
        None => (blueprint.health.is_some()
            || blueprint.stomp.is_some()
            || blueprint.motion == Some(Motion::Dynamic))
        .then_some(State::Idle),
    };

    world.set(id, pose);
    if let Some(state) = state {
        world.set(id, Activity::new(state));
        world.set(id, Previous(pose));
        world.set(id, Start(pose));
    }
    if id == Id::PLAYER {
        world.set(id, Player::new(pose));
    }
    if blueprint.told_of != Mask::NONE || state == Some(State::Hop) {
        world.set(id, Contacts { told_of: blueprint.told_of, touching: Vec::with_capacity(4) });
    }
    macro_rules! copy {
        ($($component:ident),*) => {$(
            blueprint.$component.iter().cloned().for_each(|component| world.set(id, component));
        )*};
    }
    copy!(
        health, thrower, quiver, bell, panel, blows, stomp, shield, flame, cargo, lends, offering
    );
    for (behaviour, component) in scene.behaviours.0.iter().zip(&blueprint.extensions) {
        component.iter().for_each(|bytes| _ = (behaviour.attach)(world, id, bytes));
    }
    if let Some(motion) = blueprint.motion {
        world.add_body(id, blueprint, motion);
    }
}

pub(crate) fn ball(world: &mut World, scene: &Scene, id: Id, pose: Pose, ball: Ball) {
    world.spawn(id, (scene.ball(), pose, Previous(pose), Activity::new(State::Flying), ball));
}

/// Takes an entity out of the world, in a burst of particles.
pub(crate) fn burst(world: &mut World, scene: &Scene, id: Id, events: &mut Vec<Event>) {
    let Some(Source(blueprint)) = world.get(id) else { return };
    let pos = world.pose(id).pos + Vec3::Y * scene.blueprints[blueprint].size.y / 2.0;
    events.push(Event::Burst { id, pos, blueprint });
    world.despawn(id);
}

/// A random free place in the spawner's rectangle.
fn scatter(world: &World, blueprint: &Blueprint, spread: Vec2, random: &mut Random) -> Pose {
    let mut half = spread / 2.0;
    let player = world.pose(Id::PLAYER).spot();
    let wants_ground = has_ground(
        &nearby(world, blueprint, blueprint.pose.spot()),
        blueprint,
        blueprint.pose.spot(),
    );
    for attempt in 1.. {
        let offset = Vec3::new(random.within(half.x), 0.0, random.within(half.y));
        let spot = (blueprint.pose * Pose { pos: offset, ..Pose::IDENTITY }).spot();
        let choosy = attempt <= CHOOSY_TRIES;
        if is_free(world, blueprint, spot, choosy && wants_ground) {
            let follows = matches!(blueprint.mover, Some(Mover::Follow(_)));
            let yaw = if follows { yaw_of(player - spot) } else { random.within(PI) };
            return Pose::new(lift(spot, blueprint.pose.pos.y), yaw, 0.0);
        }
        if !choosy {
            half = half * 1.005 + 0.005;
        }
    }
    unreachable!("the rectangle grows until it has room")
}

fn is_free(world: &World, blueprint: &Blueprint, spot: Vec2, needs_ground: bool) -> bool {
    let (size, y, solids) = (blueprint.size, blueprint.pose.pos.y, nearby(world, blueprint, spot));
    let is_in_the_way = |solid: &Solid| {
        solid.top > y + size.y * SOLE
            && solid.bottom < y + size.y
            && solid.outline.distance_to(spot) < blueprint.shape.reach(size)
    };
    let crowds_player = world.solid(Id::PLAYER).is_some_and(|player| {
        is_in_the_way(&Solid {
            outline: Outline { radius: BREATHING_ROOM, ..player.outline },
            ..player
        })
    });
    !crowds_player
        && !solids.iter().any(is_in_the_way)
        && (!needs_ground || has_ground(&solids, blueprint, spot))
}

fn nearby(world: &World, blueprint: &Blueprint, spot: Vec2) -> Scratch<Solid> {
    let (size, y) = (blueprint.size, blueprint.pose.pos.y);
    world.solids_near(spot, blueprint.shape.reach(size), [y, y + size.y], Mask::ALL)
}

/// Whether something that reaches up to the spawner's height lies under the whole body.
fn has_ground(solids: &[Solid], blueprint: &Blueprint, spot: Vec2) -> bool {
    let (size, y) = (blueprint.size, blueprint.pose.pos.y);
    solids.iter().any(|solid| {
        (solid.top - y).abs() <= size.y * SOLE && solid.outline.distance_to(spot) <= -size.x / 2.0
    })
}
