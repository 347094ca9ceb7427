//! Removing an entity from the world, with a burst of particles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::Prefab;
use crate::{Id, PrefabId, Registry, Tick};

/// Event: `id` vanished in a burst of particles at `pos`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    pub id: Id,
    pub pos: Vec3,
    #[serde(skip)]
    pub prefab: PrefabId,
}

pub(crate) fn register(game: &mut Registry) {
    game.event_of::<Burst>("burst", can_come_and_go);
}

/// Whether entities of this prefab can report the `arrived` and `burst` events. The player never
/// spawns or bursts in play, and a ball has events of its own.
pub(crate) fn can_come_and_go(prefab: &Prefab) -> bool {
    prefab.kind != "player" && prefab.kind != "ball"
}

/// Despawns `id`, and pushes a [`Burst`] event at its centre.
pub fn burst(Tick { world, scene, events, .. }: &mut Tick<'_>, id: Id) {
    let Some(prefab) = world.get::<PrefabId>(id) else { return };
    let pos = world.pose(id).pos + Vec3::Y * scene.prefabs[prefab.0].size.y / 2.0;
    events.push(Burst { id, pos, prefab });
    world.despawn(id);
}
