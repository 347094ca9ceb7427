//! The entities that a word means.

use std::sync::Arc;

use onigokko_document::suggest;
use serde::Serialize;

use crate::prefab::{NameIndex, Prefab};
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
    pub fn new(word: &str, names: &NameIndex, scope: &str) -> Self {
        let prefabs = names.find(word, scope);
        if prefabs.is_empty() && word.eq_ignore_ascii_case("head") {
            return Self { is_head: true, prefabs: Arc::new([PrefabId(0)]), ..Self::unbound(word) };
        }
        Self { prefabs, ..Self::unbound(word) }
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
