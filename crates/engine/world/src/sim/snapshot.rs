//! Saves, restores and hashes the whole simulation.

use std::borrow::Cow;
use std::sync::Arc;

use hecs::EntityBuilder;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::mesh_cuts;
use super::step::{Globals, Sim};
use crate::activity::Activity;
use crate::base::hash::{encode, hash, unordered};
use crate::ecs::storage::{HASH_PARTS, Storage, UNUSED_HASH};
use crate::game::routing;
use crate::navigation::SavedMaps;
use crate::space::Physics;
use crate::{Id, Pose, PrefabId, Scene, TICKS_PER_SECOND, World};

/// The checksum seed of a complete save. The seed tells the two forms of save apart.
const SEED_WHOLE: u64 = 0;
/// The checksum seed of a save whose meshes are cut out.
const SEED_WITHOUT_MESHES: u64 = 1;

/// A save that cannot be restored.
#[derive(Debug, thiserror::Error)]
#[error("the saved simulation is damaged, or from another version")]
pub struct SnapshotError;

/// The name and encoded values of each component or resource type.
type SavedTypes<'a> = Vec<(&'a str, Vec<u8>)>;

/// The start of a save: the scene's digest, the globals, and the id of every entity.
type Header = (u64, Globals, Vec<Id>);

/// A whole save: the header, the components and the resources, the physics `P`, and the state of
/// the navigation meshes.
type SavedState<'a, P> = (Header, [SavedTypes<'a>; 2], P, Option<SavedMaps>);

impl Sim {
    /// Encodes the whole state, without its scene. Only a build with the same game rules can
    /// restore it. A [description](Self::describe) works in all later builds.
    pub fn save(&self) -> Vec<u8> {
        let whole = with_checksum(self.encode_with(&self.world.space.physics), SEED_WHOLE);
        if self.world.space.meshes.is_empty() {
            return whole;
        }
        with_checksum(mesh_cuts::cut_out(&whole, &self.world, &self.scene), SEED_WITHOUT_MESHES)
    }

    /// Restores a save bit for bit. `scene` must be the scene that it was playing.
    pub fn restore(scene: Arc<Scene>, bytes: &[u8]) -> Result<Self, SnapshotError> {
        // A save may have had its level meshes cut out. The seed with which its checksum matches
        // tells which form it has.
        let whole = match verify_checksum(bytes, SEED_WITHOUT_MESHES) {
            Some(cut) => Cow::Owned(mesh_cuts::put_back(cut, &scene).ok_or(SnapshotError)?),
            None => Cow::Borrowed(bytes),
        };
        let state = verify_checksum(&whole, SEED_WHOLE).ok_or(SnapshotError)?;
        Self::decode_with(scene, state, |physics: Physics| physics)
    }

    /// Encodes the whole state, but writes the `physics` argument where the physics belongs. A save
    /// passes the real physics. A checkpoint passes `()`, and keeps a clone of the physics instead.
    pub(super) fn encode_with(&self, physics: &impl Serialize) -> Vec<u8> {
        let registry = &self.scene.registry;
        let world = &self.world;
        let header = (self.scene.digest, &self.globals, Vec::from_iter(world.ids()));
        let components = save_types(registry.component_stores(), world);
        let resources = save_types(registry.resource_stores(), world);
        encode(&(header, [components, resources], physics, routing::navigation_state(world)))
    }

    /// Undoes [`Self::encode_with`]. `make_physics` builds the physics from what was encoded in its
    /// place.
    pub(super) fn decode_with<P: DeserializeOwned>(
        scene: Arc<Scene>,
        state: &[u8],
        make_physics: impl FnOnce(P) -> Physics,
    ) -> Result<Self, SnapshotError> {
        let decoded: SavedState<'_, P> = postcard::from_bytes(state).map_err(|_| SnapshotError)?;
        let (header, [components, resources], encoded_physics, saved_maps) = decoded;
        let (digest, globals, ids) = header;
        if digest != scene.digest {
            return Err(SnapshotError);
        }

        let registry = &scene.registry;
        let mut world = registry.new_world(make_physics(encoded_physics));
        for id in ids {
            world.spawn(id, &mut EntityBuilder::new());
        }
        for (name, bytes) in components {
            restore_type(registry.component_stores(), &mut world, name, &bytes)?;
        }
        for (name, bytes) in resources {
            restore_type(registry.resource_stores(), &mut world, name, &bytes)?;
        }

        // The world's indices are not saved, so they are rebuilt.
        for (id, prefab) in world.all::<PrefabId>() {
            scene.prefabs.get(prefab.0).ok_or(SnapshotError)?;
            world.register_instance(id, prefab);
        }
        world.index_bodies(|prefab| scene.prefabs.get(prefab.0)?.mesh.clone());
        if let Some(saved_maps) = &saved_maps {
            routing::restore_routes(&mut world, saved_maps, &scene).ok_or(SnapshotError)?;
        }
        Ok(Self { events: registry.new_events(), scene, globals, world })
    }

    /// A hash of the state that is cheap enough to take in every tick.
    ///
    /// It always covers the resources, the player and the poses of moving entities. Each tick also
    /// covers a different fraction of the components, so that every component of every entity is
    /// hashed once a second.
    #[doc(hidden)]
    pub fn quick_hash(&self) -> u32 {
        let hash_row =
            |(&id, activity, pose): (&Id, &Activity, &Pose)| hash_motion(id, activity, pose);
        let moving = unordered(self.world.query::<(&Id, &Activity, &Pose)>().iter().map(hash_row));
        let resources = hash_all(self.scene.registry.resource_stores(), &self.world);
        hash(&(&self.globals, self.world.player(), moving, resources, self.hash_of_share())) as u32
    }

    /// Hashes the fraction of the components whose turn falls in this tick, so that all of them are
    /// covered once a second.
    ///
    /// The entities are split into [`HASH_PARTS`] groups. Each component type is hashed for one
    /// group in each tick, on that many consecutive ticks of every second. The tick at which a type
    /// starts depends only on its name, so that registering one type does not move the turns of
    /// others.
    fn hash_of_share(&self) -> u64 {
        let share = |(name, storage): (&'static str, &dyn Storage)| {
            let period = u64::from(TICKS_PER_SECOND);
            let offset = xxh3_64(name.as_bytes()) % period;
            // `part` counts through the ticks of each second. Only its first few values name a
            // group of entities, so in the other ticks this type is skipped.
            let part = ((offset + self.tick()) % period) as u32;
            (part < HASH_PARTS).then(|| (name, storage.hash_part(&self.world, part)))
        };
        combine_hashes(self.scene.registry.component_stores().filter_map(share))
    }

    /// A hash of what [`Self::quick_hash`] never covers: the physics, and the scene apart from its
    /// look.
    #[doc(hidden)]
    pub fn physics_hash(&self) -> u64 {
        hash(&(self.scene.digest, self.world.space.physics.hashable_state()))
    }

    /// A hash of the entities, resources and physics, and of the scene apart from its look.
    pub fn hash(&self) -> u64 {
        let registry = &self.scene.registry;
        let world = &self.world;
        let stores = [
            hash_all(registry.component_stores(), world),
            hash_all(registry.resource_stores(), world),
        ];
        hash(&(self.scene.digest, &self.globals, stores, world.space.physics.hashable_state()))
    }
}

/// Hashes the pose and activity of one moving entity.
#[inline]
fn hash_motion(id: Id, activity: &Activity, pose: &Pose) -> u64 {
    let [x, y, z] = pose.pos.to_array();
    let [i, j, k, w] = pose.rot.to_array();
    // Adding zero turns −0 into 0, since the sign of a zero can differ between processors.
    let bits = |number: f32| u64::from((number + 0.0).to_bits());
    // The input is built from whole 64-bit words, since XXH3 stalls when it reads a word that was
    // just written as two halves.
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
}

/// Appends a checksum.
fn with_checksum(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    bytes.extend(xxh3_64_with_seed(&bytes, seed).to_le_bytes());
    bytes
}

/// The bytes before the checksum, if it matches.
fn verify_checksum(bytes: &[u8], seed: u64) -> Option<&[u8]> {
    let (body, &checksum) = bytes.split_last_chunk()?;
    (xxh3_64_with_seed(body, seed) == u64::from_le_bytes(checksum)).then_some(body)
}

/// One hash of every value of the types in `stores`.
fn hash_all<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &World,
) -> u64 {
    combine_hashes(stores.map(|(name, storage)| (name, storage.hash(world))))
}

/// Combines the hashes of named types, in any order. Types that are not in use are skipped.
fn combine_hashes(hashes: impl Iterator<Item = (&'static str, u64)>) -> u64 {
    unordered(hashes.filter(|&(_, type_hash)| type_hash != UNUSED_HASH).map(|named| hash(&named)))
}

/// Encodes each type that is in use.
fn save_types<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &World,
) -> SavedTypes<'a> {
    let used = stores.filter(|(_, storage)| storage.is_in_use(world));
    used.map(|(name, storage)| (name, storage.save(world))).collect()
}

/// Decodes `bytes` into the world as the type called `name`. Fails if `stores` has no such type.
fn restore_type<'a>(
    mut stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &mut World,
    name: &str,
    bytes: &[u8],
) -> Result<(), SnapshotError> {
    let (_, storage) = stores.find(|&(known, _)| known == name).ok_or(SnapshotError)?;
    storage.restore(world, bytes).ok_or(SnapshotError)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Playing;
    use crate::{Input, Registry, Sandbox};

    #[test]
    fn a_difference_that_moves_nothing_shows_in_one_quick_hash_of_each_second() {
        let text = b"entity = [{ kind = 'block', count = 20, spread = [50, 50] }]";
        let scene = Scene::parse_with("it", text, &mut |_| Ok(None), &Registry::of::<Sandbox>());
        let scene = Arc::new(scene.unwrap());
        let hashes_for_a_second = |id, clip| {
            let mut sim = Sim::new(Arc::clone(&scene), 0);
            sim.world.set(Id(id), Playing { clip, age: 0, loops: true });
            Vec::from_iter((0..TICKS_PER_SECOND).map(|_| {
                sim.step(&Input::default());
                sim.quick_hash()
            }))
        };
        for id in 2..22 {
            let differing = hashes_for_a_second(id, 0)
                .into_iter()
                .zip(hashes_for_a_second(id, 1))
                .filter(|(a, b)| a != b);
            assert_eq!(differing.count(), 1, "entity {id}");
        }
    }
}
