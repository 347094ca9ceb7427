//! Reads a scene's TOML file, and any files that it includes, into validated prefabs.
//!
//! [`Scene::load`](crate::Scene::load) is the entry point. The [`TypeRegistry`] says which kinds
//! and components a file may name. Each key is declared once, as [`keys`] describes.

mod clip_roles;
mod collector;
mod entity;
mod files;
mod fit;
mod format;
mod include;
pub mod keys;
mod limits;
mod link;
mod mesh;
mod models;
mod parts;
mod pile_ups;
mod prefab;
mod sounds;
mod start;
mod tune;
mod type_registry;
mod unused_keys;

pub use clip_roles::{AttackRoles, Lean};
pub(crate) use collector::{PrefabCollector, Prefabs};
pub(crate) use entity::{Reader, refuse_misplaced_include};
#[doc(hidden)]
pub use files::is_a_path;
#[doc(hidden)]
pub use format::tables;
pub(crate) use format::{LOUDNESS, SCENE, SOUND_NAME};
#[doc(hidden)]
pub use include::EMBEDDED_FILES_KEY;
pub use include::ReadInclude;
pub(crate) use include::{Includes, SceneFile};
pub use keys::Unit;
pub use limits::FARTHEST;
#[doc(hidden)]
pub use limits::MAX_BYTES;
pub(crate) use limits::VERSION;
pub(crate) use link::Linker;
#[doc(hidden)]
pub use models::Measured;
pub(crate) use models::Models;
pub use models::{BUILT_IN, LEVEL, LoadFailure, Measure, Measurements, ModelPart, ModelRequest};
pub use onigokko_document::{Error, Fault, Table, Value};
pub(crate) use prefab::scopes;
pub use prefab::{
    Color, Fit, FittedModel, Gait, Kind, Light, Locomotion, Look, Mover, NameIndex, Prefab, Sky,
    Surface,
};
#[doc(hidden)]
pub use prefab::{Rigging, SoundUse};
pub use sounds::CheckSound;
pub(crate) use sounds::Sounds;
pub use tune::{Knob, Tune};
pub(crate) use type_registry::Section;
pub use type_registry::{ComponentOptions, TypeRegistry};

/// The inputs that a scene was built from. Recordings store these instead of the built scene,
/// because they stay valid when the game changes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    /// The scene's name in error messages.
    pub name: String,
    /// The scene's TOML, with any included files appended.
    pub text: String,
    /// The measurements of each model that the scene requested.
    #[doc(hidden)]
    pub models: Vec<Measured>,
}

/// Callbacks that give access to the files that a scene refers to.
pub struct Loaders<'a> {
    /// Finds and measures a model.
    pub measure: Measure<'a>,
    /// Reads an included scene.
    pub include: ReadInclude<'a>,
    /// Checks that a sound can be played.
    pub sound: CheckSound<'a>,
}
