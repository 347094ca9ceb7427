//! From prefabs to entities.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use hecs::EntityBuilder;

use crate::activity::{Activity, State};
use crate::math::{lift, yaw_of};
use crate::play_space::Player;
use crate::prefab::Prefab;
use crate::space::character_controller::Walker;
use crate::space::{Contacts, Mask, Motion, Outline, SOLE, Solid};
use crate::{Id, Pose, PrefabId, Previous, Random, Scene, Scratch, Start, World};

/// Nothing spawns at random nearer than this to the player.
const BREATHING_ROOM: f32 = 1.2;
/// A spawner tries this many places with ground under them, and then any, ever farther afield.
const CHOOSY_TRIES: u32 = 150;

/// Spawns each listed entity that is missing.
pub fn populate(world: &mut World, scene: &Scene, random: &mut Random) {
    let mut missing: Vec<_> =
        scene.listed().filter(|&(id, _)| world.get::<PrefabId>(id).is_none()).collect();
    // Scenery comes first and scattered things last, so that each finds the others in place.
    missing.sort_by_key(|&(id, PrefabId(index))| {
        let prefab = &scene.prefabs[index];
        (id != Id::PLAYER, prefab.mover.is_some(), prefab.spread.is_some())
    });
    for (id, prefab) in missing {
        let pose = starting_pose(world, &scene.prefabs[prefab.0], random);
        at(world, scene, id, prefab, pose, random);
    }
}

pub fn starting_pose(world: &World, prefab: &Prefab, random: &mut Random) -> Pose {
    prefab.spread.map_or(prefab.pose, |spread| scatter(world, prefab, spread, random))
}

pub fn at(
    world: &mut World,
    scene: &Scene,
    id: Id,
    source: PrefabId,
    pose: Pose,
    random: &mut Random,
) {
    let (prefab, mut components) = (&scene.prefabs[source.0], EntityBuilder::new());
    let &Prefab { motion, told_of, mover, .. } = prefab;
    prefab.components.iter().for_each(|component| component.add_to(&mut components));
    world.spawn(id, components.add(source));
    world.note_instance(id, source);
    let pose = mover.map_or(pose, |mover| (mover.place)(world, id, prefab, pose, random));
    world.set(id, pose);

    let state = match mover {
        Some(mover) => Some(mover.state),
        None if id == Id::PLAYER => Some(State::GROUNDED),
        None => (prefab.has_state || motion == Some(Motion::Dynamic)).then_some(State::IDLE),
    };
    if let Some(state) = state {
        world.set(id, Activity::new(state));
        world.set(id, Previous(pose));
        world.set(id, Start(pose));
    }
    if id == Id::PLAYER {
        world.set(id, Player::new(pose));
    }
    if told_of != Mask::NONE || mover.is_some_and(|mover| mover.listens) {
        world.set(id, Contacts { told_of, touching: Vec::with_capacity(4) });
    }
    if let Some(motion) = motion {
        prefab.add_body(world, id, motion);
    }
}

/// A random free place in the spawner's rectangle.
fn scatter(world: &World, prefab: &Prefab, spread: Vec2, random: &mut Random) -> Pose {
    let mut half = spread / 2.0;
    let player = world.pose(Id::PLAYER).spot();
    let wants_ground =
        has_ground(&nearby(world, prefab, prefab.pose.spot()), prefab, prefab.pose.spot());
    let level = if prefab.is_tilted() {
        Pose::new(prefab.pose.pos, prefab.pose.yaw(), 0.0)
    } else {
        prefab.pose
    };
    for attempt in 1.. {
        let offset = Vec3::new(random.within(half.x), 0.0, random.within(half.y));
        let spot = (level * Pose { pos: offset, ..Pose::IDENTITY }).spot();
        let choosy = attempt <= CHOOSY_TRIES;
        if is_free(world, prefab, spot, choosy && wants_ground) {
            let faces = prefab.mover.is_some_and(|mover| mover.faces_the_player);
            let yaw = if faces { yaw_of(player - spot) } else { random.within(PI) };
            let pose = Pose::new(lift(spot, prefab.pose.pos.y), yaw, 0.0);
            return if prefab.is_tilted() { pose * (level.inverse() * prefab.pose) } else { pose };
        }
        if !choosy {
            half = half * 1.005 + 0.005;
        }
    }
    unreachable!("the rectangle grows until it has room")
}

fn is_free(world: &World, prefab: &Prefab, spot: Vec2, needs_ground: bool) -> bool {
    let (size, y, solids) = (prefab.size, prefab.pose.pos.y, nearby(world, prefab, spot));
    let is_in_the_way = |solid: &Solid| {
        if solid.triangle.is_some() {
            return !walker(prefab).has_room(&[*solid], lift(spot, y));
        }
        solid.top > y + size.y * SOLE
            && solid.bottom < y + size.y
            && solid.outline.distance_to(spot) < prefab.shape.reach(size)
    };
    let crowds_player = world.solid(Id::PLAYER).is_some_and(|player| {
        is_in_the_way(&Solid {
            outline: Outline { radius: BREATHING_ROOM, ..player.outline },
            ..player
        })
    });
    !crowds_player
        && !solids.iter().any(is_in_the_way)
        && (!needs_ground || has_ground(&solids, prefab, spot))
}

fn walker(prefab: &Prefab) -> Walker {
    Walker {
        radius: prefab.shape.reach(prefab.size),
        ..Walker::new(prefab.size, prefab.size.y * SOLE, Mask::ALL)
    }
}

fn nearby(world: &World, prefab: &Prefab, spot: Vec2) -> Scratch<Solid> {
    let (size, y) = (prefab.size, prefab.pose.pos.y);
    world.solids_near(spot, prefab.shape.reach(size), [y - size.y * SOLE, y + size.y], Mask::ALL)
}

/// Whether something that reaches up to the spawner's height lies under the whole body.
fn has_ground(solids: &[Solid], prefab: &Prefab, spot: Vec2) -> bool {
    let (size, y) = (prefab.size, prefab.pose.pos.y);
    solids.iter().any(|solid| match solid.triangle {
        Some(it) => {
            it.is_walkable()
                && solid.distance_to(spot) == 0.0
                && (solid.top_near(spot) - y).abs() <= size.y * SOLE
        }
        None => {
            (solid.top - y).abs() <= size.y * SOLE
                && solid.outline.distance_to(spot) <= -size.x / 2.0
        }
    })
}
