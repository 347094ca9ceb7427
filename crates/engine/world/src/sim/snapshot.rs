//! Saving, restoring and hashing the whole simulation.

use std::sync::Arc;

use hecs::EntityBuilder;
use xxhash_rust::xxh3::xxh3_64;

use super::step::{Globals, Sim};
use crate::activity::Activity;
use crate::hash::{encode, hash, unordered};
use crate::registry::Storage;
use crate::space::Physics;
use crate::space::navigation::Lag;
use crate::{Id, Pose, PrefabId, Registry, Scene, World};

/// A world keeps a slot for each id. A run gives out a few a second, so this is weeks of play.
pub(super) const LARGEST_ID: u32 = 1 << 24;

/// A save that cannot be restored.
#[derive(Debug, thiserror::Error)]
#[error("the saved simulation is damaged, or from another version")]
pub struct SnapshotError;

/// Each type's name, and its bytes.
type Saved<'a> = Vec<(&'a str, Vec<u8>)>;

impl Registry {
    pub(super) fn component_stores(&self) -> impl Iterator<Item = (&'static str, &dyn Storage)> {
        self.components.iter().map(|it| (it.name, &*it.storage))
    }

    pub(super) fn resource_stores(&self) -> impl Iterator<Item = (&'static str, &dyn Storage)> {
        self.resources.iter().map(|it| (it.name, &*it.storage))
    }
}

impl Sim {
    /// The whole state, without its scene. Only the same rules can restore it; a
    /// [description](Self::describe) is for all later ones.
    pub fn save(&self) -> Vec<u8> {
        let (registry, world) = (&self.scene.registry, &self.world);
        let mut bytes = encode(&(
            (self.scene.digest, &self.globals, Vec::from_iter(world.ids())),
            [save(registry.component_stores(), world), save(registry.resource_stores(), world)],
            &world.space.physics,
            world.lag_of_routes(),
        ));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The simulation that was saved while it played `scene`, bit for bit.
    pub fn restore(scene: Arc<Scene>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let (state, _) = (bytes.split_last_chunk())
            .filter(|&(state, &checksum)| xxh3_64(state) == u64::from_le_bytes(checksum))
            .ok_or(SnapshotError)?;
        type State<'a> = ((u64, Globals, Vec<Id>), [Saved<'a>; 2], Physics, Option<Lag>);
        let ((digest, globals, ids), [components, resources], physics, lag): State<'_> =
            postcard::from_bytes(state).map_err(|_| SnapshotError)?;
        if digest != scene.digest || ids.iter().any(|id| id.0 > LARGEST_ID) {
            return Err(SnapshotError);
        }

        let (registry, mut world) = (&scene.registry, scene.registry.new_world(physics));
        ids.into_iter().for_each(|id| world.spawn(id, &mut EntityBuilder::new()));
        for (name, bytes) in components {
            restore(registry.component_stores(), &mut world, name, &bytes)?;
        }
        for (name, bytes) in resources {
            restore(registry.resource_stores(), &mut world, name, &bytes)?;
        }
        for (id, prefab) in world.all::<PrefabId>() {
            scene.prefabs.get(prefab.0).ok_or(SnapshotError)?;
            world.note_instance(id, prefab);
        }
        world.index_bodies(|it| scene.prefabs.get(it.0)?.mesh.clone());
        lag.iter().try_for_each(|it| world.restore_routes(it, &scene)).ok_or(SnapshotError)?;
        Ok(Self { events: registry.new_events(), scene, globals, world })
    }

    /// A copy that goes on just as it would.
    pub fn fork(&self) -> Self {
        match self.tick() {
            // A new game has its routes from the scene, and no level to decode.
            0 => Self::new(Arc::clone(&self.scene), self.seed()),
            _ => Self::restore(Arc::clone(&self.scene), &self.save())
                .expect("it has just been saved"),
        }
    }

    /// A hash of only the resources, the player and what moves: cheap enough to take every tick.
    pub fn quick_hash(&self) -> u32 {
        let row = |(id, activity, pose): (&Id, &Activity, &Pose)| {
            let ([x, y, z], [i, j, k, w]) = (pose.pos.to_array(), pose.rot.to_array());
            let numbers = [x, y, z, i, j, k, w, activity.last_step].map(|it| (it + 0.0).to_bits());
            let state = activity.state.0;
            let words =
                [numbers, [id.0, state as u32, (state >> 32) as u32, activity.age, 0, 0, 0, 0]];
            xxh3_64(words.map(|it| it.map(u32::to_le_bytes)).as_flattened().as_flattened())
        };
        let moving = unordered(self.world.query::<(&Id, &Activity, &Pose)>().iter().map(row));
        let resources = hash_all(self.scene.registry.resource_stores(), &self.world);
        hash(&(&self.globals, self.world.player(), moving, resources)) as u32
    }

    /// A hash of the entities, resources and physics, and of the scene apart from how it looks.
    pub fn hash(&self) -> u64 {
        let (registry, world) = (&self.scene.registry, &self.world);
        let stores = [
            hash_all(registry.component_stores(), world),
            hash_all(registry.resource_stores(), world),
        ];
        hash(&(self.scene.digest, &self.globals, stores, world.space.physics.state()))
    }
}

fn hash_all<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &World,
) -> u64 {
    let hashes = stores.map(|(name, storage)| (name, storage.hash(world)));
    unordered(hashes.filter(|&(_, own)| own != 0).map(|named| hash(&named)))
}

fn save<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &World,
) -> Saved<'a> {
    let used = stores.filter(|(_, storage)| storage.hash(world) != 0);
    used.map(|(name, storage)| (name, storage.save(world))).collect()
}

fn restore<'a>(
    mut stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &mut World,
    name: &str,
    bytes: &[u8],
) -> Result<(), SnapshotError> {
    stores.find(|it| it.0 == name).and_then(|(_, it)| it.restore(world, bytes)).ok_or(SnapshotError)
}
