//! The second pass over a scene's files, which resolves references to entities by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use onigokko_document::{Fault, Table};

use super::include::Part;
use super::models::Models;
use super::sounds::Sounds;
use crate::Registry;
use crate::prefab::{NameIndex, Prefab};
use crate::registry::Shared;

/// The state of a scene's second pass. All of its entities have been read.
pub(crate) struct Linker<'a, 'm, 's> {
    pub prefabs: &'a mut [Prefab],
    pub names: NameIndex,
    /// Whether something that could never have an effect is an error. False for a recorded scene.
    pub is_strict: bool,
    /// The events that rules wait for, each with the fault to report if the scene cannot produce
    /// it. That can be checked only once the scene is complete.
    pub awaited_events: BTreeMap<&'static str, Fault>,
    pub parts: &'a [Part],
    pub registry: &'a Registry,
    pub models: &'a mut Models<'m>,
    pub sounds: &'a mut Sounds<'s>,
}

/// One step of the second pass. It is given the top level of the scene's own file, and may return a
/// section together with the section's hash.
pub(crate) type Link =
    fn(&mut Linker<'_, '_, '_>, &mut Table<'_>) -> Result<Option<(Shared, u64)>, Fault>;

impl Registry {
    /// Adds a step to every scene's second pass.
    pub(crate) fn link(&mut self, link: Link) {
        self.links.push(Arc::new(link));
    }

    /// The registered steps, in order.
    pub(super) fn linkers(&self) -> impl Iterator<Item = Link> {
        self.links.iter().filter_map(|link| link.downcast_ref().copied())
    }
}
