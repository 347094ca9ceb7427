//! A *sample* is a small part of the state. A recording stores samples so that it can say what
//! differs when its replay diverges.
//!
//! A sample has one record for each type: whether the type is a resource, its name, the length of its
//! data as a little-endian `u32`, and the data.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::step::Sim;
use crate::activity::Activity;
use crate::base::hash::append;
use crate::ecs::storage::Storage;
use crate::{Id, World};

/// Each component is sampled for at most this many entities, so that a horde's recording stays small.
const MAX_ENTITIES: usize = 40;
/// Components that are not sampled, because they follow from the scene or from the previous tick.
const LEFT_OUT: [&str; 5] = ["prefab", "previous", "start", "body", "parts"];
/// The size of a record's length field.
const LENGTH_BYTES: usize = size_of::<u32>();

/// The encoded values of one type in a sample.
struct Record<'a> {
    is_a_resource: bool,
    name: &'a str,
    data: &'a [u8],
}

/// Splits a sample into its records. Returns `None` if the bytes are damaged.
fn records(mut bytes: &[u8]) -> Option<Vec<Record<'_>>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let (header, rest) = postcard::take_from_bytes(bytes).ok()?;
        let (is_a_resource, name, length): (bool, &str, [u8; LENGTH_BYTES]) = header;
        let (data, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
        records.push(Record { is_a_resource, name, data });
        bytes = rest;
    }
    Some(records)
}

impl Sim {
    /// Appends a *sample* to `out`. A sample is a small part of the state, which a recording stores
    /// so that it can say what differs when a replay diverges.
    ///
    /// It holds every resource. It also holds each component type that is not in `LEFT_OUT`, for at
    /// most `MAX_ENTITIES` entities, starting from the lowest id.
    #[doc(hidden)]
    pub fn write_sample(&self, out: &mut Vec<u8>) {
        let registry = &self.scene.registry;
        for (name, storage) in registry.component_stores() {
            if !LEFT_OUT.contains(&name) {
                let is_a_resource = false;
                self.write_record(is_a_resource, name, storage, out);
            }
        }
        for (name, storage) in registry.resource_stores() {
            let is_a_resource = true;
            self.write_record(is_a_resource, name, storage, out);
        }
    }

    /// Appends one component or resource type to a sample: a header with its name and the length of
    /// its data, and then the data. Nothing is appended if the type has no data.
    fn write_record(
        &self,
        is_a_resource: bool,
        name: &str,
        storage: &dyn Storage,
        out: &mut Vec<u8>,
    ) {
        // Only the poses of entities that have a state are sampled, which leaves out the scenery.
        let include: fn(&World, Id) -> bool = match name {
            "pose" => |world, id| world.read::<Activity>(id).is_some(),
            _ => |_, _| true,
        };

        // The length is written as zeros first, and filled in once the data has been appended.
        let record_start = out.len();
        append(&(is_a_resource, name, [0_u8; LENGTH_BYTES]), out);
        let data_start = out.len();
        storage.sample(&self.world, MAX_ENTITIES, include, out);

        let length = (out.len() - data_start) as u32;
        if length == 0 {
            out.truncate(record_start);
        } else {
            out[data_start - LENGTH_BYTES..data_start].copy_from_slice(&length.to_le_bytes());
        }
    }

    /// Decodes the bytes from [`Self::write_sample`] into JSON with `entities` and `resources`,
    /// like a line of a trace. Returns `None` if the bytes are damaged.
    ///
    /// The sample may come from another version of the game. A resource that this build cannot
    /// decode becomes null, and such a component is left out.
    #[doc(hidden)]
    pub fn read_sample(&self, bytes: &[u8]) -> Option<Value> {
        let registry = &self.scene.registry;
        let mut entities = BTreeMap::new();
        let mut resources = Map::new();
        for Record { is_a_resource, name, data } in records(bytes)? {
            if is_a_resource {
                let resource = decode(registry.resource_stores(), name, data);
                resources.insert(name.to_owned(), resource.unwrap_or_default());
                continue;
            }

            let column = decode(registry.component_stores(), name, data);
            let rows: Vec<(Id, Value)> =
                column.and_then(|column| serde_json::from_value(column).ok()).unwrap_or_default();
            for (id, component) in rows {
                let new_entity =
                    || json!({ "id": id, "name": self.prefab(id).map(|prefab| &prefab.name) });
                entities.entry(id).or_insert_with(new_entity)[name] = component;
            }
        }
        Some(json!({ "entities": Vec::from_iter(entities.into_values()), "resources": resources }))
    }

    /// The name of each component in a sample, with the number of bytes that its values take. Returns
    /// `None` if the sample is damaged.
    #[doc(hidden)]
    pub fn component_sizes_in_sample(bytes: &[u8]) -> Option<BTreeMap<&str, usize>> {
        let components = records(bytes)?.into_iter().filter(|record| !record.is_a_resource);
        Some(components.map(|record| (record.name, record.data.len())).collect())
    }

    /// The name of each resource, and its value as JSON.
    #[doc(hidden)]
    pub fn resources(&self) -> impl Iterator<Item = (&'static str, String)> {
        let stores = self.scene.registry.resource_stores();
        stores.filter_map(|(name, storage)| {
            Some((name, storage.json_of(&storage.save(&self.world))?))
        })
    }
}

/// Decodes a record's data as the type called `name`. `None` if the type is unknown or has changed.
fn decode<'a>(
    mut stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    name: &str,
    data: &[u8],
) -> Option<Value> {
    let (_, storage) = stores.find(|&(known, _)| known == name)?;
    serde_json::from_str(&storage.json_of(data)?).ok()
}
