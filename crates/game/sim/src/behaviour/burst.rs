//! How an entity leaves the world.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::Prefab;
use crate::{Id, PrefabId, Registry, Tick};

/// `id` is gone, in a burst of particles.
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

pub(crate) fn can_come_and_go(it: &Prefab) -> bool {
    it.kind != "player" && it.kind != "ball"
}

pub fn burst(Tick { world, scene, events, .. }: &mut Tick<'_>, id: Id) {
    let Some(prefab) = world.get::<PrefabId>(id) else { return };
    let pos = world.pose(id).pos + Vec3::Y * scene.prefabs[prefab.0].size.y / 2.0;
    events.push(Burst { id, pos, prefab });
    world.despawn(id);
}
