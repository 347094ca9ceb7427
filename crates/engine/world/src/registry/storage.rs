//! Saving, restoring, hashing and describing one type of component or resource.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::Component;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::hash::{append, encode, hash, hash_in, unordered};
use crate::space::Body;
use crate::{Id, Scratch, World};

/// What a component or a resource must be: plain data that serde can write and read.
///
/// The names of its fields are stored in recordings that start past tick 0, so keep them, or keep
/// the old ones with `#[serde(alias)]`.
pub trait Data: Component + Clone + Serialize + DeserializeOwned {}

impl<T: Component + Clone + Serialize + DeserializeOwned> Data for T {}

pub const HASH_PARTS: u32 = 8;

/// A `None` from a method that reads means that what it was given is damaged.
pub trait Storage: Send + Sync {
    /// Zero while the world has none, so that registering a type changes no hash.
    fn hash(&self, world: &World) -> u64;
    /// The same, for one of the [`HASH_PARTS`] into which ids divide the entities. A resource is one part.
    fn hash_part(&self, world: &World, part: u32) -> u64;
    fn save(&self, world: &World) -> Vec<u8>;
    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()>;
    /// Null for what JSON cannot hold, which then starts afresh in a later version.
    fn describe(&self, world: &World) -> Value;
    /// Lays a description over what the scene gave.
    fn overlay(&self, world: &mut World, description: &Value) -> Option<()>;
    /// Appends what [`Self::save`] would give, for only the first `most` entities that `suit`.
    fn sample(&self, world: &World, most: usize, suit: fn(&World, Id) -> bool, out: &mut Vec<u8>);
    /// What was saved or sampled, as JSON.
    fn json_of(&self, bytes: &[u8]) -> Option<String>;
}

/// JSON is seldom wanted, so all its writers share one copy of each type's code, which shortens builds.
pub fn erased(value: &impl Serialize) -> &dyn erased_serde::Serialize {
    value
}

fn json_of<T: Data>(bytes: &[u8]) -> Option<String> {
    // Bytes that are left over mean that the type had other fields when they were written.
    let (value, []) = postcard::take_from_bytes::<T>(bytes).ok()? else { return None };
    serde_json::to_string(erased(&value)).ok()
}

pub struct Components<C>(pub PhantomData<C>);

impl<C: Data> Storage for Components<C> {
    fn hash(&self, world: &World) -> u64 {
        let mut bytes = Scratch::default();
        unordered(world.query::<(&Id, &C)>().iter().map(|row| hash_in(&mut bytes, &row)))
    }

    fn hash_part(&self, world: &World, part: u32) -> u64 {
        let (mut rows, mut bytes) = (world.query::<(&Id, &C)>(), Scratch::default());
        let rows = rows.iter().filter(|(id, _)| id.0 % HASH_PARTS == part);
        unordered(rows.map(|row| hash_in(&mut bytes, &row)))
    }

    fn save(&self, world: &World) -> Vec<u8> {
        encode(&*world.all::<C>())
    }

    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()> {
        let rows: Vec<(Id, C)> = postcard::from_bytes(bytes).ok()?;
        rows.into_iter().for_each(|(id, component)| world.set(id, component));
        Some(())
    }

    fn describe(&self, world: &World) -> Value {
        serde_json::to_value(erased(&*world.all::<C>())).unwrap_or_default()
    }

    fn overlay(&self, world: &mut World, description: &Value) -> Option<()> {
        let (rows, is_body) =
            (rows::<Value>(description)?, TypeId::of::<C>() == TypeId::of::<Body>());
        for id in world.those::<&C>(|_| true) {
            match rows.binary_search_by_key(&id, |row| row.0) {
                Ok(_) => {}
                Err(_) if is_body => world.remove_body(id),
                Err(_) => drop(world.remove::<C>(id)),
            }
        }
        // A body is its prefab's, with a handle into the new physics.
        for (id, fields) in rows.iter().filter(|_| !is_body) {
            world.set(*id, overlay::<C>(&world.get::<C>(*id), fields)?);
        }
        Some(())
    }

    fn sample(&self, world: &World, most: usize, suit: fn(&World, Id) -> bool, out: &mut Vec<u8>) {
        // Sorting a whole horde would make this tick a long one.
        let mut ids = Scratch::<Id>::default();
        for (&id, _) in world.query::<(&Id, &C)>().iter() {
            if (ids.len() < most || ids.last() > Some(&id)) && suit(world, id) {
                let place = ids.partition_point(|&it| it < id);
                ids.insert(place, id);
                ids.truncate(most);
            }
        }
        if !ids.is_empty() {
            append(&ids.len(), out);
            ids.iter().for_each(|&id| {
                world.read::<C>(id).iter().for_each(|it| append(&(id, &**it), out))
            });
        }
    }

    fn json_of(&self, bytes: &[u8]) -> Option<String> {
        json_of::<Vec<(Id, C)>>(bytes)
    }
}

pub struct Resource<R> {
    pub hash_of_default: u64,
    pub of: PhantomData<R>,
}

impl<R: Data> Storage for Resource<R> {
    fn hash(&self, world: &World) -> u64 {
        hash(world.resource::<R>()) ^ self.hash_of_default
    }

    fn hash_part(&self, world: &World, part: u32) -> u64 {
        if part == 0 { self.hash(world) } else { 0 }
    }

    fn save(&self, world: &World) -> Vec<u8> {
        encode(world.resource::<R>())
    }

    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()> {
        postcard::from_bytes::<R>(bytes).ok().map(|it| *world.resource_mut() = it)
    }

    fn describe(&self, world: &World) -> Value {
        serde_json::to_value(erased(world.resource::<R>())).unwrap_or_default()
    }

    fn overlay(&self, world: &mut World, description: &Value) -> Option<()> {
        overlay::<R>(world.resource::<R>(), description).map(|it| *world.resource_mut() = it)
    }

    fn sample(&self, world: &World, _: usize, _: fn(&World, Id) -> bool, out: &mut Vec<u8>) {
        append(world.resource::<R>(), out);
    }

    fn json_of(&self, bytes: &[u8]) -> Option<String> {
        json_of::<R>(bytes)
    }
}

/// `fresh`, with whichever of its fields `fields` has.
pub fn overlay<T: DeserializeOwned>(fresh: &impl Serialize, fields: &Value) -> Option<T> {
    let mut merged = serde_json::to_value(erased(fresh)).ok()?;
    merge(&mut merged, fields);
    T::deserialize(merged).ok()
}

fn merge(into: &mut Value, from: &Value) {
    match (into, from) {
        // A lone key that differs is another variant of an enum, and not a field more.
        (Value::Object(into), Value::Object(from))
            if into.len() != 1 || from.len() != 1 || into.keys().eq(from.keys()) =>
        {
            for (key, value) in from {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, from) => *into = from.clone(),
    }
}

pub fn rows<T: DeserializeOwned>(column: &Value) -> Option<Vec<(Id, T)>> {
    serde::Deserialize::deserialize(column).ok()
}
