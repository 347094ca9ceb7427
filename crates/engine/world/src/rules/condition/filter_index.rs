//! An index that finds the few filters, among thousands, that an event might match.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::event::{EventFilter, PARTIES, resolve_party};
use super::json;
use super::pattern::Pattern;
use crate::{AnyEvent, Id, PrefabId, Scratch, World};

/// A selector that matches more prefabs than this is not used as a key. A filter with no usable key
/// is tried on every event of its type.
const MAX_INDEXED_PREFABS: usize = 16;

/// Something that an event must have to match a filter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// Any event of the filter's type.
    Any,
    /// An entity of this prefab.
    Party(PrefabId),
    /// A text field with this hash.
    Text(u64),
}

/// Maps events to the indices of listeners, such as rules or expectations.
#[derive(Default)]
pub struct FilterIndex {
    /// The outer key is the event's type.
    listeners: HashMap<&'static str, HashMap<Key, Vec<usize>>>,
}

impl FilterIndex {
    /// Records that `listener`, the index of a rule or an expectation, wants the events that match
    /// `filter`. The filter's selectors must already be resolved to a scene's prefabs.
    ///
    /// An event must meet every requirement of a filter, so the filter need only be indexed under
    /// one of them: either a text field's value, or the prefabs of one selector.
    pub fn insert(&mut self, filter: &EventFilter, listener: usize) {
        let by_key = self.listeners.entry(filter.name).or_default();
        // Each requirement gives one list of keys that the filter could be indexed under. A text
        // field gives a single key, and a selector gives one key for each of its prefabs.
        let text_keys = filter.fields.iter().filter_map(|(_, wanted)| match wanted {
            Pattern::Text(text) => Some(vec![json::with_json(text, text_key)]),
            _ => None,
        });
        let party_keys = (filter.parties.iter())
            .map(|(_, selector)| selector.prefabs())
            .filter(|prefabs| prefabs.len() <= MAX_INDEXED_PREFABS)
            .map(|prefabs| prefabs.iter().copied().map(Key::Party).collect());

        // Choose the requirement whose keys have the fewest listeners so far, since it is the most
        // selective. For example, "zone 7" is better than "player".
        let listener_count = |keys: &Vec<Key>| -> usize {
            keys.iter().filter_map(|key| by_key.get(key)).map(Vec::len).sum()
        };
        let keys = text_keys.chain(party_keys).min_by_key(listener_count).unwrap_or(vec![Key::Any]);
        for key in keys {
            by_key.entry(key).or_default().push(listener);
        }
    }

    /// The listeners whose filters might match `event`, in ascending order and without duplicates.
    /// It may include some that do not match.
    ///
    /// `despawned_prefab` gives the prefabs of entities that earlier ticks removed.
    pub fn candidates(
        &self,
        event: AnyEvent<'_>,
        world: &World,
        despawned_prefab: &dyn Fn(Id) -> Option<PrefabId>,
    ) -> Scratch<usize> {
        let mut found = Scratch::default();
        let Some(by_key) = self.listeners.get(event.name) else { return found };
        let mut add = |key| found.extend(by_key.get(&key).into_iter().flatten());
        add(Key::Any);
        // Also add the listeners that are indexed under one of the event's entities, or under the
        // value of one of its text fields.
        json::with_json(&event, |fields| {
            json::for_each(fields, |field, value| {
                if PARTIES.contains(&field)
                    && let Some((_, prefab)) = resolve_party(value, world, despawned_prefab)
                {
                    add(Key::Party(prefab));
                } else if field != "type" && value.starts_with('"') {
                    // A JSON value that starts with a quote is a string. The `type` field is
                    // skipped, since it has already chosen `by_key`.
                    add(text_key(value));
                }
            })
        });
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Hashes a JSON string so that all spellings which match each other get the same key.
fn text_key(json: &str) -> Key {
    let folded: Scratch<u8> = json.bytes().map(onigokko_document::fold_letter).collect();
    Key::Text(xxh3_64(&folded))
}
