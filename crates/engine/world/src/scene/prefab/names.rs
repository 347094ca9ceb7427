//! Finds prefabs by name or kind without searching them all, so that a scene with thousands of rules
//! loads in linear time.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::entity::{Prefab, scopes};
use crate::PrefabId;

/// Prefabs with their full names. They are sorted by name, so that the prefabs of one included file
/// are adjacent.
type SortedByName = Vec<(Arc<str>, PrefabId)>;

/// An index of one scene's prefabs.
#[derive(Default)]
pub struct NameIndex {
    by_name: HashMap<Arc<str>, Vec<PrefabId>>,
    /// The key is the part of the name after its last `/`.
    by_last_part: HashMap<String, SortedByName>,
    by_kind: HashMap<String, SortedByName>,
    /// A cache of results by scope and word, so that many rules which name one kind share one list.
    cache: RefCell<HashMap<[String; 2], Arc<[PrefabId]>>>,
}

impl NameIndex {
    /// Indexes `prefabs`.
    pub fn new(prefabs: &[Prefab]) -> Self {
        let mut index = Self::default();
        for (number, prefab) in prefabs.iter().enumerate() {
            let id = PrefabId(number);
            let name = Arc::<str>::from(prefab.name.as_str());
            let entry = (Arc::clone(&name), id);
            index.by_kind.entry(prefab.kind.clone()).or_default().push(entry.clone());
            index.by_last_part.entry(last_part(&name).to_owned()).or_default().push(entry);
            index.by_name.entry(name).or_default().push(id);
        }

        for list in index.by_kind.values_mut().chain(index.by_last_part.values_mut()) {
            list.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        }
        index
    }

    /// The prefabs with exactly this full name, in the scene's order.
    pub(crate) fn named(&self, name: &str) -> &[PrefabId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The prefabs of a kind, in any letter case, whose names start with `scope`.
    pub(crate) fn of_kind<'a>(
        &'a self,
        kind: &'a str,
        scope: &'a str,
    ) -> impl Iterator<Item = PrefabId> + 'a {
        let lists = self.by_kind.iter().filter(move |(known, _)| known.eq_ignore_ascii_case(kind));
        lists.flat_map(move |(_, list)| in_scope(list, scope)).map(|&(_, id)| id)
    }

    /// The prefabs that `word` selects in a file whose names start with `scope`, in the scene's
    /// order. [`Selector::new`](crate::rules::condition::Selector::new) describes the order of precedence.
    pub(crate) fn find(&self, word: &str, scope: &str) -> Arc<[PrefabId]> {
        let search = || {
            let mut by_scope = scopes(scope).map(|scope| self.find_in(word, scope));
            let mut found = by_scope.find(|found| !found.is_empty()).unwrap_or_default();
            found.sort_unstable();
            found.dedup();
            found.into()
        };
        let key = [scope.to_owned(), word.to_owned()];
        Arc::clone(self.cache.borrow_mut().entry(key).or_insert_with(search))
    }

    /// The matches for `word` in exactly one scope: by name, then by kind, and then by name in
    /// included files.
    fn find_in(&self, word: &str, scope: &str) -> Vec<PrefabId> {
        let mut found = self.named(&format!("{scope}{word}")).to_vec();
        let is_a_kind = self.by_kind.contains_key(word);
        if !found.is_empty() && !is_a_kind {
            return found;
        }
        // `head` means the player's head, which the caller handles.
        if word.eq_ignore_ascii_case("head") {
            return Vec::new();
        }

        found.extend(self.of_kind(word, scope));
        if found.is_empty() {
            let ending = format!("/{word}");
            let same_ending = self.by_last_part.get(last_part(word)).map_or(&[][..], Vec::as_slice);
            let included = in_scope(same_ending, scope)
                .filter(|(name, _)| name[scope.len()..].ends_with(&ending));
            found.extend(included.map(|&(_, id)| id));
        }
        found
    }
}

/// The part of a name after its last `/`.
fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The entries of a sorted list whose names start with `scope`.
fn in_scope<'a>(
    list: &'a [(Arc<str>, PrefabId)],
    scope: &'a str,
) -> impl Iterator<Item = &'a (Arc<str>, PrefabId)> {
    let first = list.partition_point(|(name, _)| &**name < scope);
    list[first..].iter().take_while(move |(name, _)| name.starts_with(scope))
}
