//! The second reading of a scene's files, for what names entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use onigokko_document::{Fault, Table};

use super::include::Part;
use super::models::Models;
use super::sounds::Sounds;
use crate::Registry;
use crate::prefab::{NameIndex, Prefab};
use crate::registry::Shared;

/// A scene whose entities have all been read.
pub(crate) struct Linker<'a, 'm, 's> {
    pub prefabs: &'a mut [Prefab],
    pub names: NameIndex,
    /// What could never do anything is refused. That is not so for a scene in a recording.
    pub is_strict: bool,
    /// Events that the scene must be able to report, each with the fault if it cannot. Only the
    /// finished scene can tell.
    pub awaited_events: BTreeMap<&'static str, Fault>,
    pub parts: &'a [Part],
    pub registry: &'a Registry,
    pub models: &'a mut Models<'m>,
    pub sounds: &'a mut Sounds<'s>,
}

/// Is given the top level of the scene's own file. It may give a section, and the hash of that.
pub(crate) type Link =
    fn(&mut Linker<'_, '_, '_>, &mut Table<'_>) -> Result<Option<(Shared, u64)>, Fault>;

impl Registry {
    pub(crate) fn link(&mut self, link: Link) {
        self.links.push(Arc::new(link));
    }

    pub(super) fn linkers(&self) -> impl Iterator<Item = Link> {
        self.links.iter().filter_map(|it| it.downcast_ref().copied())
    }
}
