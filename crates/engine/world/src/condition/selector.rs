//! The entities that a word means.

use std::sync::Arc;

use onigokko_document::suggest;
use serde::Serialize;

use crate::prefab::{Prefab, scopes};
use crate::{Id, Pose, PrefabId, World};

/// A name, a kind or `head`, and the prefabs of one scene that it means.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Selector {
    /// As it was written.
    pub word: String,
    /// It means the player, with the head's pose.
    is_head: bool,
    prefabs: Arc<[PrefabId]>,
}

impl Selector {
    /// One that has no scene yet, and so means nothing.
    pub fn unbound(word: &str) -> Self {
        Self { word: word.to_owned(), is_head: false, prefabs: Arc::new([]) }
    }

    /// What `word` means in a file whose entities' names start with `scope`: its own entities if it
    /// can, else those of the files around it.
    ///
    /// An exact name comes before `head`, and before a kind in other letter cases. Last come the
    /// entities of that name in included files.
    pub fn new(word: &str, prefabs: &[Prefab], scope: &str) -> Self {
        let those = |scope: &str, suit: &dyn Fn(&str, &str) -> bool| {
            let suits =
                |it: &Prefab| it.name.strip_prefix(scope).is_some_and(|name| suit(name, &it.kind));
            let found = prefabs.iter().enumerate().filter(|(_, it)| suits(it));
            Some(Arc::from_iter(found.map(|(index, _)| PrefabId(index))))
                .filter(|it| !it.is_empty())
        };
        let (is_a_kind, head) =
            (prefabs.iter().any(|it| it.kind == word), word.eq_ignore_ascii_case("head"));
        let in_scope = |scope| {
            those(scope, &|name, _| name == word && !is_a_kind)
                .or_else(|| {
                    those(scope, &|name, kind| {
                        !head && (name == word || kind.eq_ignore_ascii_case(word))
                    })
                })
                .or_else(|| {
                    those(scope, &|name, _| {
                        !head && name.strip_suffix(word).is_some_and(|it| it.ends_with('/'))
                    })
                })
        };
        match scopes(scope).find_map(in_scope) {
            None if head => {
                Self { is_head: true, prefabs: Arc::new([PrefabId(0)]), ..Self::unbound(word) }
            }
            found => Self { prefabs: found.unwrap_or_default(), ..Self::unbound(word) },
        }
    }

    /// In the scene's order.
    pub fn prefabs(&self) -> &[PrefabId] {
        &self.prefabs
    }

    /// Whether it means the entities of `prefab`.
    pub fn has(&self, prefab: PrefabId) -> bool {
        self.prefabs.binary_search(&prefab).is_ok()
    }

    /// Each entity that it means now.
    pub fn ids<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Id> + 'a {
        self.prefabs.iter().flat_map(|&prefab| world.instances(prefab)).copied()
    }

    /// The same, each with its pose.
    pub fn find<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Id, Pose)> + 'a {
        let pose =
            |id| if self.is_head { world.player().world_from_head() } else { world.pose(id) };
        self.ids(world).map(move |id| (id, pose(id)))
    }

    /// What may have been meant, for one that means nothing.
    pub fn help(&self, prefabs: &[Prefab]) -> String {
        let mut names = Vec::from_iter(prefabs.iter().map(|it| it.name.as_str()));
        names.extend(prefabs.iter().filter_map(|it| Some(it.name.rsplit_once('/')?.1)));
        names.sort_unstable();
        names.dedup();
        suggest(&self.word, &names)
    }
}
