//! Saving, restoring, hashing and describing one type of component or resource.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::Component;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::hash::{append, encode, hash, hash_with_buffer, unordered};
use crate::space::Body;
use crate::{Id, Scratch, World};

/// The bound on components and resources: plain data that serde can write and read.
///
/// Field names are stored in recordings that start after tick 0. When you rename a field, keep the
/// old name with `#[serde(alias)]`.
pub trait Data: Component + Clone + Serialize + DeserializeOwned {}

impl<T: Component + Clone + Serialize + DeserializeOwned> Data for T {}

/// The number of groups into which entities are divided by id, so that a tick can hash only one
/// group.
pub(crate) const HASH_PARTS: u32 = 8;

/// The [`Storage::hash`] of a component that no entity has, or of a resource at its default value.
/// The first is an empty sum, and the second is a hash XORed with itself.
pub(crate) const UNUSED_HASH: u64 = 0;

/// Type-erased access to one component or resource type in a world.
///
/// The methods that take stored data return `None` if it is damaged.
pub(crate) trait Storage: Send + Sync {
    /// A hash of every value of the type. It is [`UNUSED_HASH`] if the type is not in use, so that
    /// registering a type does not change the hash of a run.
    fn hash(&self, world: &World) -> u64;

    /// Whether any entity has the component, or the resource differs from its default value.
    fn is_in_use(&self, world: &World) -> bool {
        self.hash(world) != UNUSED_HASH
    }
    /// Like [`Self::hash`], for one of the [`HASH_PARTS`] groups of entities. A resource is wholly
    /// in part 0.
    fn hash_part(&self, world: &World, part: u32) -> u64;
    /// Encodes every value with postcard.
    fn save(&self, world: &World) -> Vec<u8>;
    /// Undoes [`Self::save`].
    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()>;
    /// Writes every value as JSON, for a description (see `Sim::describe`).
    ///
    /// The result is null if JSON cannot represent the type. Resuming from the description then
    /// gives the type its initial values.
    fn describe(&self, world: &World) -> Value;
    /// Applies a description from [`Self::describe`] on top of the values that the scene gave.
    fn overlay(&self, world: &mut World, description: &Value) -> Option<()>;
    /// Appends what [`Self::save`] would give, but for only the `limit` entities of lowest id that
    /// pass `include`.
    fn sample(
        &self,
        world: &World,
        limit: usize,
        include: fn(&World, Id) -> bool,
        out: &mut Vec<u8>,
    );
    /// Converts the bytes from [`Self::save`] or [`Self::sample`] to JSON.
    fn json_of(&self, bytes: &[u8]) -> Option<String>;
}

/// Converts a value to a trait object, for writing as JSON.
///
/// Every JSON writer then shares one compiled copy of a type's serialisation code, which shortens
/// builds. JSON is seldom needed, so the dynamic dispatch costs little.
pub(crate) fn erased(value: &impl Serialize) -> &dyn erased_serde::Serialize {
    value
}

/// Decodes a `T` from postcard, and writes it as JSON.
fn json_of<T: Data>(bytes: &[u8]) -> Option<String> {
    // Bytes that are left over mean that the type had other fields when they were written.
    let (value, left_over) = postcard::take_from_bytes::<T>(bytes).ok()?;
    if !left_over.is_empty() {
        return None;
    }
    serde_json::to_string(erased(&value)).ok()
}

/// The storage of the component type `C`.
pub(crate) struct Components<C>(pub PhantomData<C>);

impl<C: Data> Storage for Components<C> {
    /// Hashes each entity's id together with its component, and combines the hashes regardless of
    /// order.
    fn hash(&self, world: &World) -> u64 {
        let mut bytes = Scratch::default();
        unordered(world.query::<(&Id, &C)>().iter().map(|row| hash_with_buffer(&mut bytes, &row)))
    }

    /// Hashes this component for one group of entities only: those whose id modulo [`HASH_PARTS`]
    /// is `part`.
    fn hash_part(&self, world: &World, part: u32) -> u64 {
        let mut query = world.query::<(&Id, &C)>();
        let mut bytes = Scratch::default();
        let rows = query.iter().filter(|(id, _)| id.0 % HASH_PARTS == part);
        unordered(rows.map(|row| hash_with_buffer(&mut bytes, &row)))
    }

    fn save(&self, world: &World) -> Vec<u8> {
        encode(&*world.all::<C>())
    }

    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()> {
        let rows: Vec<(Id, C)> = postcard::from_bytes(bytes).ok()?;
        for (id, component) in rows {
            world.store(id, component);
        }
        Some(())
    }

    /// Writes the component as a JSON list of `[id, value]` pairs, or as null if JSON cannot
    /// represent it.
    fn describe(&self, world: &World) -> Value {
        serde_json::to_value(erased(&*world.all::<C>())).unwrap_or_default()
    }

    /// Makes the world's components of this type match `description`, which is a saved JSON list of
    /// `[id, fields]` pairs. A field that it omits keeps its current value. Returns `None` if the
    /// description is damaged.
    fn overlay(&self, world: &mut World, description: &Value) -> Option<()> {
        let rows = rows::<Value>(description)?;
        let is_body = TypeId::of::<C>() == TypeId::of::<Body>();

        // Remove the component from the entities that the description does not list. The rows are
        // sorted by id.
        for id in world.ids_where::<&C>(|_| true) {
            if rows.binary_search_by_key(&id, |&(row_id, _)| row_id).is_err() {
                world.remove::<C>(id);
            }
        }

        // Merge each listed entity's described fields into its component. A `Body` is skipped,
        // because its described rapier handle belongs to the old physics world.
        if !is_body {
            for (id, fields) in &rows {
                world.store(*id, overlay::<C>(&world.get::<C>(*id), fields)?);
            }
        }
        Some(())
    }

    /// Appends this component's part of a *sample*, the partial copy of the world that a recording
    /// stores once a second. It is a postcard list of `(id, component)` for the `limit` lowest ids
    /// that pass `include`. Nothing is appended if there are none.
    fn sample(
        &self,
        world: &World,
        limit: usize,
        include: fn(&World, Id) -> bool,
        out: &mut Vec<u8>,
    ) {
        // `ids` holds the `limit` lowest ids seen so far, in ascending order. Collecting and
        // sorting every id instead would make this tick slow when there are thousands of entities.
        let mut ids = Scratch::<Id>::default();
        for (&id, _) in world.query::<(&Id, &C)>().iter() {
            let is_among_lowest =
                ids.len() < limit || ids.last().is_some_and(|&highest| id < highest);
            if is_among_lowest && include(world, id) {
                let position = ids.partition_point(|&kept| kept < id);
                ids.insert(position, id);
                ids.truncate(limit);
            }
        }

        if !ids.is_empty() {
            // Postcard encodes a list as its length followed by its items.
            append(&ids.len(), out);
            for &id in ids.iter() {
                if let Some(component) = world.read::<C>(id) {
                    append(&(id, &*component), out);
                }
            }
        }
    }

    fn json_of(&self, bytes: &[u8]) -> Option<String> {
        json_of::<Vec<(Id, C)>>(bytes)
    }
}

/// The storage of the resource type `R`.
pub(crate) struct Resource<R> {
    /// XORed into the resource's hash, so that the default value hashes to [`UNUSED_HASH`].
    pub hash_of_default: u64,
    pub of: PhantomData<R>,
}

impl<R: Data> Storage for Resource<R> {
    /// Hashes the resource. The XOR makes its default value give [`UNUSED_HASH`], so that
    /// registering a resource does not change the hash of a run that never changes it.
    fn hash(&self, world: &World) -> u64 {
        hash(world.resource::<R>()) ^ self.hash_of_default
    }

    /// Hashes are split into parts by entity id. A resource belongs to no entity, so all of it
    /// counts in part 0.
    fn hash_part(&self, world: &World, part: u32) -> u64 {
        if part == 0 { self.hash(world) } else { UNUSED_HASH }
    }

    fn save(&self, world: &World) -> Vec<u8> {
        encode(world.resource::<R>())
    }

    fn restore(&self, world: &mut World, bytes: &[u8]) -> Option<()> {
        let restored = postcard::from_bytes::<R>(bytes).ok()?;
        *world.resource_mut() = restored;
        Some(())
    }

    fn describe(&self, world: &World) -> Value {
        serde_json::to_value(erased(world.resource::<R>())).unwrap_or_default()
    }

    /// Replaces the resource's fields with those in the saved JSON `description`, and keeps any
    /// that it omits. Returns `None` if the description is damaged.
    fn overlay(&self, world: &mut World, description: &Value) -> Option<()> {
        let merged = overlay::<R>(world.resource::<R>(), description)?;
        *world.resource_mut() = merged;
        Some(())
    }

    /// Appends the whole resource to a recording's sample of the world. The limit and the filter
    /// apply only to entities.
    fn sample(&self, world: &World, _: usize, _: fn(&World, Id) -> bool, out: &mut Vec<u8>) {
        append(world.resource::<R>(), out);
    }

    fn json_of(&self, bytes: &[u8]) -> Option<String> {
        json_of::<R>(bytes)
    }
}

/// A copy of `fresh` in which the fields that are present in `fields` are replaced.
pub(crate) fn overlay<T: DeserializeOwned>(fresh: &impl Serialize, fields: &Value) -> Option<T> {
    let mut merged = serde_json::to_value(erased(fresh)).ok()?;
    merge(&mut merged, fields);
    T::deserialize(merged).ok()
}

/// Merges JSON objects recursively. Any other value in `from` replaces the one in `into`.
fn merge(into: &mut Value, from: &Value) {
    match (into, from) {
        (Value::Object(into), Value::Object(from)) if !are_different_variants(into, from) => {
            for (key, value) in from {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (into, from) => *into = from.clone(),
    }
}

/// Whether two objects are different variants of an enum. Serde writes a variant as an object whose
/// only key is the variant's name.
fn are_different_variants(
    a: &serde_json::Map<String, Value>,
    b: &serde_json::Map<String, Value>,
) -> bool {
    a.len() == 1 && b.len() == 1 && a.keys().ne(b.keys())
}

/// Reads a component's description, which is a list of `[id, value]` pairs.
pub(crate) fn rows<T: DeserializeOwned>(column: &Value) -> Option<Vec<(Id, T)>> {
    serde::Deserialize::deserialize(column).ok()
}
