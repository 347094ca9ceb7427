//! Despawns defeated entities, and later respawns those that have `returns_after`.

use serde::{Deserialize, Serialize};

use crate::behaviour::burst::burst;
use crate::behaviour::health::{self, Health};
use crate::behaviour::spirit::{self, Spirit};
use crate::night::{self, Began, SpawnedByWave};
use crate::physics::Respawned;
use crate::scene::keys::Field;
use crate::scene::{Prefab, Tune, Unit};
use crate::{Id, Pose, PrefabId, Registry, Start, Tick, World, ticks};

/// Seconds from when an entity bursts until it respawns.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct ReturnsAfter(f32);

impl Tune for ReturnsAfter {
    const HELP: &str = "Seconds from its bursting until it spawns again";

    fn single_value(&mut self) -> Option<Field<'_>> {
        Some(Field::unnamed(Unit::Seconds, &mut self.0))
    }
}

/// An entity that has burst, and is waiting to respawn.
#[derive(Clone, Serialize, Deserialize)]
struct Returning {
    /// The tick in which it respawns.
    tick: u64,
    id: Id,
    prefab: PrefabId,
    /// Where it first appeared, if the night spawned it. It then respawns there, and only during
    /// the same stage.
    entrance: Option<Pose>,
}

type RespawnQueue = Vec<Returning>;

/// Registers the `returns_after` component, and the queue of entities that are waiting to respawn.
pub(crate) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<ReturnsAfter>("returns_after")
        .only_on(Prefab::has::<ReturnsAfter>)
        .needs("`health` or `spirit`, so that it can burst", |prefab, _| {
            prefab.kind != "player" && (prefab.has::<Health>() || prefab.has::<Spirit>())
        });
    game.resource::<RespawnQueue>("returning");
}

/// Forgets every entity that is waiting to respawn.
pub(crate) fn cancel_all(world: &mut World) {
    world.resource_mut::<RespawnQueue>().clear();
}

/// Despawns each defeated entity whose death animation has finished.
///
/// Just before it goes, an entity with `returns_after` is queued to respawn, one with a `chain`
/// wounds its neighbours, and a spirit that the bell killed explodes.
pub(crate) fn despawn_defeated(tick: &mut Tick<'_>) {
    for id in health::due_to_burst(tick.world).into_iter().chain(spirit::due_to_burst(tick.world)) {
        if id == Id::PLAYER {
            continue;
        }
        let Some(prefab) = tick.world.get::<PrefabId>(id) else { continue };

        schedule_respawn(tick, id, prefab);
        health::chain_to_neighbours(tick.world, id, tick.events);
        spirit::explode_if_rung(tick.world, id, tick.events);
        burst(tick, id);
    }
}

/// Queues a defeated entity to respawn, if it has `returns_after`.
///
/// A foe that a wave spawned will respawn where it first entered. An entity that the scene lists
/// will respawn at its starting pose. Any other entity does not respawn.
fn schedule_respawn(tick: &mut Tick<'_>, id: Id, prefab: PrefabId) {
    let Some(ReturnsAfter(seconds)) = tick.world.get(id) else { return };
    let is_from_a_wave = tick.world.get::<SpawnedByWave>(id).is_some();
    let entrance = if is_from_a_wave { tick.world.get(id).map(|Start(start)| start) } else { None };

    let is_listed_in_scene = || tick.scene.listed().any(|(listed, _)| listed == id);
    if entrance.is_some() || is_listed_in_scene() {
        let due_tick = tick.number + u64::from(ticks(seconds));
        tick.world.resource_mut::<RespawnQueue>().push(Returning {
            tick: due_tick,
            id,
            prefab,
            entrance,
        });
    }
}

/// Respawns each queued entity whose time has come, with the id that it had before.
pub(crate) fn respawn_due(tick: &mut Tick<'_>) {
    let now = tick.number;
    let mut queue = std::mem::take(tick.world.resource_mut::<RespawnQueue>());
    for Returning { id, prefab, entrance, .. } in queue.extract_if(.., |entry| entry.tick <= now) {
        let pose = entrance.unwrap_or_else(|| tick.starting_pose(prefab));
        tick.spawn_again(id, prefab, pose);
        // Only a foe from a wave has an entrance. It rejoins the round, with the difficulty applied
        // again.
        if entrance.is_some() {
            night::add_to_watch(tick, id);
        }
        tick.events.push(Respawned { id });
    }
    *tick.world.resource_mut() = queue;
}

/// Keeps the foes of one stage of the night from respawning in the next.
pub(crate) fn cancel_wave_respawns_on_new_stage(tick: &mut Tick<'_>) {
    if tick.events.any::<Began>() {
        // Only a foe from a wave has an entrance, so the scene's own entities stay in the queue.
        tick.world.resource_mut::<RespawnQueue>().retain(|entry| entry.entrance.is_none());
    }
}
