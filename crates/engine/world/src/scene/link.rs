//! The second pass over a scene's files, which resolves references to entities by name.

use std::collections::BTreeMap;

use onigokko_document::Fault;

use super::include::SceneFile;
use super::models::Models;
use super::prefab::{NameIndex, Prefab};
use super::sounds::Sounds;

/// The state of a scene's second pass. All of its entities have been read.
pub(crate) struct Linker<'a, 'm, 's> {
    pub prefabs: &'a mut [Prefab],
    pub names: NameIndex,
    /// Whether something that could never have an effect is an error. False for a recorded scene.
    pub is_strict: bool,
    /// The events that rules wait for, each with the fault to report if the scene cannot produce
    /// it. That can be checked only once the scene is complete.
    pub awaited_events: BTreeMap<&'static str, Fault>,
    pub files: &'a [SceneFile],
    pub models: &'a mut Models<'m>,
    pub sounds: &'a mut Sounds<'s>,
}
