//! Finds prefabs by name or kind. Parents, rules, sockets, scripts and games all look names up here.
//!
//! Nothing searches every prefab, so a scene with thousands of rules loads in linear time.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use onigokko_document::{Fault, Value, suggest};

use super::entity::{Prefab, scopes};
use crate::PrefabId;

/// Prefabs with their full names. They are sorted by name, so that the prefabs of one included file
/// are adjacent.
type SortedByName = BTreeSet<(Arc<str>, PrefabId)>;
/// The prefabs that each word selects.
type Selections = HashMap<String, Arc<[PrefabId]>>;

/// An index of one scene's prefabs. [`Scene::names`](crate::Scene::names) returns a scene's own.
#[derive(Default)]
pub struct NameIndex {
    by_name: HashMap<Arc<str>, Vec<PrefabId>>,
    /// The key is the part of the name after its last `/`.
    by_last_part: HashMap<String, SortedByName>,
    by_kind: HashMap<String, SortedByName>,
    /// Earlier results, by scope. Many rules which name one kind share one list, and a system that
    /// looks a word up in every tick does not allocate.
    cache: Mutex<HashMap<String, Selections>>,
}

impl NameIndex {
    /// Indexes `prefabs`.
    pub fn new(prefabs: &[Prefab]) -> Self {
        let mut index = Self::default();
        for (number, prefab) in prefabs.iter().enumerate() {
            index.add(PrefabId(number), prefab);
        }
        index
    }

    /// Adds a prefab. Every prefab must be added before the first call of [`Self::select`], whose
    /// results are cached.
    pub(crate) fn add(&mut self, id: PrefabId, prefab: &Prefab) {
        let name = Arc::<str>::from(prefab.name.as_str());
        let entry = (Arc::clone(&name), id);
        self.by_kind.entry(prefab.kind.clone()).or_default().insert(entry.clone());
        self.by_last_part.entry(last_part(&name).to_owned()).or_default().insert(entry);

        // Prefabs that share a name are kept sorted by id.
        let namesakes = self.by_name.entry(name).or_default();
        namesakes.insert(namesakes.partition_point(|&other| other < id), id);
    }

    /// The one prefab that `word` stands for: the first with exactly that name, or else the first
    /// that a rule would select by that word.
    pub(crate) fn find(&self, word: &str) -> Option<PrefabId> {
        self.named(word).first().copied().or_else(|| self.select(word, "").first().copied())
    }

    /// Finds the prefab that a word in a scene file stands for, as
    /// [`Scene::find`](crate::Scene::find) does. It is an error if there is none.
    pub fn read(&self, value: Value<'_>) -> Result<PrefabId, Fault> {
        let word = value.text()?;
        let unknown = || value.fault(format!("no entity is called `{word}`"));
        self.find(word).ok_or_else(|| unknown().help(self.suggest(word)))
    }

    /// Help text for a word that selects nothing. It suggests a similar name.
    #[doc(hidden)]
    pub fn suggest(&self, word: &str) -> String {
        let full_names = self.by_name.keys().map(|name| &**name);
        suggest_among(word, full_names.chain(self.by_last_part.keys().map(String::as_str)))
    }

    /// Like [`Self::suggest`], but only among the names that start with `scope`.
    pub(crate) fn suggest_in_scope(&self, word: &str, scope: &str) -> String {
        suggest_among(word, self.by_name.keys().filter_map(|name| name.strip_prefix(scope)))
    }

    /// The prefabs that `name` refers to when it is written in the file whose name prefix is
    /// `scope`. That file is searched first, and then the files that include it, as in
    /// [`Self::full_name`].
    pub(crate) fn nearest_named(&self, name: &str, scope: &str) -> &[PrefabId] {
        self.named(&self.full_name(name, scope))
    }

    /// Resolves an entity's name, as it is written in a file, to its full name.
    ///
    /// `scope` is that file's name prefix. With `house/attic/`, the names tried are
    /// `house/attic/word`, `house/word` and `word`. If no entity has any of them, `word` is
    /// returned unchanged.
    pub(crate) fn full_name(&self, word: &str, scope: &str) -> String {
        let mut candidates = scopes(scope).map(|scope| format!("{scope}{word}"));
        candidates.find(|name| !self.named(name).is_empty()).unwrap_or(word.to_owned())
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
    pub(crate) fn select(&self, word: &str, scope: &str) -> Arc<[PrefabId]> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = cache.get(scope).and_then(|selections| selections.get(word)) {
            return Arc::clone(known);
        }

        // Search the file itself and then each file that includes it, and stop at the first match.
        let mut by_scope = scopes(scope).map(|scope| self.select_in(word, scope));
        let mut found = by_scope.find(|found| !found.is_empty()).unwrap_or_default();
        found.sort_unstable();
        found.dedup();
        let found = Arc::<[PrefabId]>::from(found);
        cache.entry(scope.to_owned()).or_default().insert(word.to_owned(), Arc::clone(&found));
        found
    }

    /// The prefabs that `word` selects within one file and the files that it includes. `scope` is
    /// that file's name prefix, such as `house/`.
    ///
    /// The word is tried as a name in the file itself, then as a kind, and last as a name in an
    /// included file.
    fn select_in(&self, word: &str, scope: &str) -> Vec<PrefabId> {
        let mut found = self.named(&format!("{scope}{word}")).to_vec();
        // An exact name wins outright, unless the word is also a kind. Then it selects both.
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
            // Look in included files, where a name such as `house/door` matches `door`.
            let ending = format!("/{word}");
            let same_ending = self.by_last_part.get(last_part(word)).into_iter();
            let included = same_ending
                .flat_map(|list| in_scope(list, scope))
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

/// The entries of `list` whose names start with `scope`. The list is sorted by name, so those
/// entries are adjacent, and the first is the lowest entry that is not below `scope`.
fn in_scope<'a>(
    list: &'a SortedByName,
    scope: &'a str,
) -> impl Iterator<Item = &'a (Arc<str>, PrefabId)> {
    let first = (Arc::<str>::from(scope), PrefabId(0));
    list.range(first..).take_while(move |(name, _)| name.starts_with(scope))
}

/// Help text that suggests which of `names` was meant by `word`. The names come from hash maps, so
/// they are sorted first to make the message the same in every run.
fn suggest_among<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> String {
    suggest(word, &Vec::from_iter(BTreeSet::from_iter(names)))
}
