//! Selects entities by name or by kind.

use std::sync::Arc;

use serde::Serialize;

use crate::scene::NameIndex;
use crate::{Id, Pose, PrefabId, Scene, World};

/// A word that selects entities (a name, a kind or `head`), with the prefabs that it matches in one
/// scene.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Selector {
    /// The word as it was written.
    pub word: String,
    /// The word is `head`, which selects the player but uses the head's pose.
    is_head: bool,
    /// Sorted in ascending order.
    prefabs: Arc<[PrefabId]>,
}

impl Selector {
    /// A selector that is not yet bound to a scene, and so selects nothing.
    pub(crate) fn unbound(word: &str) -> Self {
        Self { word: word.to_owned(), is_head: false, prefabs: Arc::new([]) }
    }

    /// Resolves the selector's word again, as it would be in the main file of `scene`.
    pub fn bind(&mut self, scene: &Scene) {
        *self = Self::new(&self.word, scene.names(), "");
    }

    /// Resolves `word` to the prefabs that it selects. `scope` is the name prefix of the file in
    /// which the word is written, such as `house/`. It is empty for the scene's own file.
    ///
    /// That file is searched first, and then each file that includes it. Within a file, the word is
    /// tried as an exact name, then as `head`, then as a kind in any letter case, and last as a
    /// name in an included file. A word that is exactly both a name and a kind selects both.
    pub fn new(word: &str, names: &NameIndex, scope: &str) -> Self {
        let prefabs = names.select(word, scope);
        if prefabs.is_empty() && word.eq_ignore_ascii_case("head") {
            // The head belongs to the player, whose prefab is always first.
            return Self { is_head: true, prefabs: Arc::new([PrefabId(0)]), ..Self::unbound(word) };
        }
        Self { prefabs, ..Self::unbound(word) }
    }

    /// The selected prefabs, in the scene's order.
    pub fn prefabs(&self) -> &[PrefabId] {
        &self.prefabs
    }

    /// Whether the entities of `prefab` are selected.
    pub(crate) fn has(&self, prefab: PrefabId) -> bool {
        self.prefabs.binary_search(&prefab).is_ok()
    }

    /// The id of each selected entity that currently exists.
    pub(crate) fn ids<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Id> + 'a {
        self.prefabs.iter().flat_map(|&prefab| world.instances(prefab)).copied()
    }

    /// The id and the pose of each selected entity that currently exists.
    pub fn find<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Id, Pose)> + 'a {
        let pose =
            |id| if self.is_head { world.player().world_from_head() } else { world.pose(id) };
        self.ids(world).map(move |id| (id, pose(id)))
    }
}
