//! A small part of the state, by which a recording can say what differs when its replay diverges.
//!
//! For each type it is a name, the length of its bytes as a little-endian `u32`, and the bytes.

use serde_json::{Map, Value, json};

use super::step::Sim;
use crate::activity::Activity;
use crate::hash::append;
use crate::registry::Storage;
use crate::{Id, World};

/// Of the entities with each component, so that a horde's recording stays small.
const MOST_ENTITIES: usize = 40;
/// These follow from the scene, or from the tick before.
const LEFT_OUT: [&str; 5] = ["prefab", "previous", "start", "body", "parts"];

impl Sim {
    /// Appends the resources, and the components of the first entities that have each.
    pub fn write_sample(&self, out: &mut Vec<u8>) {
        let registry = &self.scene.registry;
        let components = registry.component_stores().filter(|it| !LEFT_OUT.contains(&it.0));
        for (is_a_resource, (name, storage)) in
            components.map(|it| (false, it)).chain(registry.resource_stores().map(|it| (true, it)))
        {
            let suit: fn(&World, Id) -> bool = match name {
                "pose" => |world, id| world.read::<Activity>(id).is_some(),
                _ => |_, _| true,
            };
            let start = out.len();
            append(&(is_a_resource, name, [0_u8; 4]), out);
            let body = out.len();
            storage.sample(&self.world, MOST_ENTITIES, suit, out);
            match (out.len() - body) as u32 {
                0 => out.truncate(start),
                length => out[body - 4..body].copy_from_slice(&length.to_le_bytes()),
            }
        }
    }

    /// A sample in the form of a trace's line, with `entities` and `resources`. A type that this
    /// build cannot read is null.
    pub fn read_sample(&self, mut bytes: &[u8]) -> Option<Value> {
        let (mut entities, mut resources) = (std::collections::BTreeMap::new(), Map::new());
        while !bytes.is_empty() {
            let ((is_a_resource, name, length), rest): ((bool, &str, [u8; 4]), _) =
                postcard::take_from_bytes(bytes).ok()?;
            let (body, rest) = rest.split_at_checked(u32::from_le_bytes(length) as usize)?;
            bytes = rest;
            let read = |(_, storage): (&str, &dyn Storage)| {
                serde_json::from_str::<Value>(&storage.json_of(body)?).ok()
            };
            if is_a_resource {
                let known = self.scene.registry.resource_stores().find(|it| it.0 == name);
                resources.insert(name.to_owned(), known.and_then(read).unwrap_or_default());
                continue;
            }
            let known = self.scene.registry.component_stores().find(|it| it.0 == name);
            let rows = known.and_then(read).and_then(|it| serde_json::from_value(it).ok());
            for (id, component) in rows.unwrap_or_else(Vec::<(Id, Value)>::new) {
                let bare = || json!({ "id": id, "name": self.prefab(id).map(|it| &it.name) });
                entities.entry(id).or_insert_with(bare)[name] = component;
            }
        }
        Some(json!({ "entities": Vec::from_iter(entities.into_values()), "resources": resources }))
    }

    /// Each resource, by its name, as JSON.
    pub fn resources(&self) -> impl Iterator<Item = (&'static str, String)> {
        let stores = self.scene.registry.resource_stores();
        stores.filter_map(|(name, it)| Some((name, it.json_of(&it.save(&self.world))?)))
    }
}
