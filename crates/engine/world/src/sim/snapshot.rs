//! Saving, restoring and hashing the whole simulation.

use std::borrow::Cow;
use std::sync::Arc;

use hecs::EntityBuilder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::mesh_cuts;
use super::step::{Globals, Sim};
use crate::activity::Activity;
use crate::hash::{encode, hash, unordered};
use crate::registry::{HASH_PARTS, Storage};
use crate::space::Physics;
use crate::space::navigation::Lag;
use crate::{Id, Pose, PrefabId, Registry, Scene, TICKS_PER_SECOND, World};

/// A world keeps a slot for each id. A run gives out a few a second, so this is weeks of play.
pub(super) const LARGEST_ID: u32 = 1 << 24;

/// The seeds of a save's checksum, which also tell its two forms apart.
const WHOLE: u64 = 0;
const WITHOUT_MESHES: u64 = 1;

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
        let whole = sealed(self.encode_with(&self.world.space.physics), WHOLE);
        if self.world.space.meshes.is_empty() {
            return whole;
        }
        sealed(mesh_cuts::cut_out(&whole, &self.world, &self.scene), WITHOUT_MESHES)
    }

    /// The simulation that was saved while it played `scene`, bit for bit.
    pub fn restore(scene: Arc<Scene>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let whole = match unsealed(bytes, WITHOUT_MESHES) {
            Some(cut) => Cow::Owned(mesh_cuts::put_back(cut, &scene).ok_or(SnapshotError)?),
            None => Cow::Borrowed(bytes),
        };
        let state = unsealed(&whole, WHOLE).ok_or(SnapshotError)?;
        Self::decode_with(scene, state, |physics: Physics| physics)
    }

    /// The state, with `physics` in the place of its physics.
    pub(super) fn encode_with(&self, physics: &impl Serialize) -> Vec<u8> {
        let (registry, world) = (&self.scene.registry, &self.world);
        encode(&(
            (self.scene.digest, &self.globals, Vec::from_iter(world.ids())),
            [save(registry.component_stores(), world), save(registry.resource_stores(), world)],
            physics,
            world.lag_of_routes(),
        ))
    }

    /// Undoes [`Self::encode_with`]. `physics` makes the physics from what was encoded in its place.
    pub(super) fn decode_with<P: DeserializeOwned>(
        scene: Arc<Scene>,
        state: &[u8],
        physics: impl FnOnce(P) -> Physics,
    ) -> Result<Self, SnapshotError> {
        type State<'a, P> = ((u64, Globals, Vec<Id>), [Saved<'a>; 2], P, Option<Lag>);
        let ((digest, globals, ids), [components, resources], encoded_physics, lag): State<'_, P> =
            postcard::from_bytes(state).map_err(|_| SnapshotError)?;
        if digest != scene.digest || ids.iter().any(|id| id.0 > LARGEST_ID) {
            return Err(SnapshotError);
        }

        let (registry, mut world) =
            (&scene.registry, scene.registry.new_world(physics(encoded_physics)));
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

    /// A hash that is cheap enough to take every tick: of the resources, the player, what moves, and this
    /// tick's share of all components. Each component of each entity has its turn once a second.
    pub fn quick_hash(&self) -> u32 {
        let row = |(id, activity, pose): (&Id, &Activity, &Pose)| {
            let ([x, y, z], [i, j, k, w]) = (pose.pos.to_array(), pose.rot.to_array());
            let bits = |number: f32| u64::from((number + 0.0).to_bits());
            // Whole words, since XXH3 stalls on reading one that was just written in halves.
            let pair = |low, high| bits(low) | bits(high) << 32;
            let words = [
                pair(x, y),
                pair(z, activity.last_step),
                pair(i, j),
                pair(k, w),
                activity.state.0,
                u64::from(id.0) | u64::from(activity.age) << 32,
            ];
            xxh3_64(words.map(u64::to_le_bytes).as_flattened())
        };
        let moving = unordered(self.world.query::<(&Id, &Activity, &Pose)>().iter().map(row));
        let resources = hash_all(self.scene.registry.resource_stores(), &self.world);
        hash(&(&self.globals, self.world.player(), moving, resources, self.hash_of_share())) as u32
    }

    /// Turns go by name, so that registering a type moves no other's.
    fn hash_of_share(&self) -> u64 {
        let share = |(name, storage): (&'static str, &dyn Storage)| {
            let turn = xxh3_64(name.as_bytes()) % u64::from(TICKS_PER_SECOND) + self.tick();
            let part = (turn % u64::from(TICKS_PER_SECOND)) as u32;
            (part < HASH_PARTS).then(|| (name, storage.hash_part(&self.world, part)))
        };
        join(self.scene.registry.component_stores().filter_map(share))
    }

    /// A hash of what no [`Self::quick_hash`] holds: the physics, and the scene apart from how it looks.
    pub fn physics_hash(&self) -> u64 {
        hash(&(self.scene.digest, self.world.space.physics.state()))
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

/// Appends a checksum.
fn sealed(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    bytes.extend(xxh3_64_with_seed(&bytes, seed).to_le_bytes());
    bytes
}

/// The bytes before the checksum, if it matches.
fn unsealed(bytes: &[u8], seed: u64) -> Option<&[u8]> {
    let (body, &checksum) = bytes.split_last_chunk()?;
    (xxh3_64_with_seed(body, seed) == u64::from_le_bytes(checksum)).then_some(body)
}

fn hash_all<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &World,
) -> u64 {
    join(stores.map(|(name, storage)| (name, storage.hash(world))))
}

fn join(hashes: impl Iterator<Item = (&'static str, u64)>) -> u64 {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Playing;
    use crate::{Input, Sandbox};

    #[test]
    fn a_difference_that_moves_nothing_shows_in_one_quick_hash_of_each_second() {
        let text = b"entity = [{ kind = 'block', count = 20, spread = [50, 50] }]";
        let scene = Scene::parse_with("it", text, &mut |_| Ok(None), &Registry::of::<Sandbox>());
        let scene = Arc::new(scene.unwrap());
        let second = |id, clip| {
            let mut sim = Sim::new(Arc::clone(&scene), 0);
            sim.world.set(Id(id), Playing { clip, age: 0, loops: true });
            Vec::from_iter((0..TICKS_PER_SECOND).map(|_| {
                sim.step(&Input::default());
                sim.quick_hash()
            }))
        };
        for id in 2..22 {
            let differing = second(id, 0).into_iter().zip(second(id, 1)).filter(|(a, b)| a != b);
            assert_eq!(differing.count(), 1, "entity {id}");
        }
    }
}
