//! Finds the few filters that an event might match, among thousands.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::event::{EventFilter, PARTIES, party};
use super::json;
use super::pattern::Pattern;
use crate::{AnyEvent, Id, PrefabId, Scratch, World};

/// A filter whose every entity word means more prefabs than this is tried on each event of its type.
const MOST_PREFABS_TO_INDEX: usize = 16;

/// Something that an event must have to match a filter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// Nothing but its type.
    Any,
    /// An entity of this prefab.
    Party(PrefabId),
    /// A text field with this hash.
    Text(u64),
}

/// Maps events to listeners, such as rules or expectations, by number.
#[derive(Default)]
pub struct FilterIndex {
    /// The outer key is the event's type.
    listeners: HashMap<&'static str, HashMap<Key, Vec<usize>>>,
}

impl FilterIndex {
    /// Notes that `listener` wants the events that match `filter`, which is bound to a scene.
    pub fn insert(&mut self, filter: &EventFilter, listener: usize) {
        let by_key = self.listeners.entry(filter.name).or_default();
        let texts = filter.fields.iter().filter_map(|(_, wanted)| match wanted {
            Pattern::Text(text) => Some(vec![json::with_json(text, text_key)]),
            _ => None,
        });
        let parties = (filter.parties.iter())
            .map(|(_, selector)| selector.prefabs())
            .filter(|prefabs| prefabs.len() <= MOST_PREFABS_TO_INDEX)
            .map(|prefabs| prefabs.iter().copied().map(Key::Party).collect());
        // Of "zone 7" and "player", the one that fewer filters share tells more events apart.
        let sharers = |keys: &Vec<Key>| -> usize {
            keys.iter().filter_map(|key| by_key.get(key)).map(Vec::len).sum()
        };
        let keys = texts.chain(parties).min_by_key(sharers).unwrap_or(vec![Key::Any]);
        for key in keys {
            by_key.entry(key).or_default().push(listener);
        }
    }

    /// At least the listeners whose filters match `event`, in ascending order and each once.
    /// `departed` gives the prefabs of entities that earlier ticks removed.
    pub fn candidates(
        &self,
        event: AnyEvent<'_>,
        world: &World,
        departed: &dyn Fn(Id) -> Option<PrefabId>,
    ) -> Scratch<usize> {
        let mut found = Scratch::default();
        let Some(by_key) = self.listeners.get(event.name) else { return found };
        let mut add = |key| found.extend(by_key.get(&key).into_iter().flatten());
        add(Key::Any);
        json::with_json(&event, |fields| {
            json::for_each(fields, |field, value| {
                if PARTIES.contains(&field)
                    && let Some((_, prefab)) = party(value, world, departed)
                {
                    add(Key::Party(prefab));
                } else if field != "type" && value.starts_with('"') {
                    add(text_key(value));
                }
            })
        });
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Spellings that match each other get the same key.
fn text_key(json: &str) -> Key {
    let folded: Scratch<u8> = json.bytes().map(onigokko_document::fold_letter).collect();
    Key::Text(xxh3_64(&folded))
}
