//! Loads a scene: parses its TOML file and any files that it includes, and validates them into
//! prefabs.

mod collector;
mod entity;
mod files;
mod fit;
mod include;
mod link;
mod mesh;
mod models;
mod parts;
mod pile_ups;
mod sounds;
mod start;
mod unused_keys;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use collector::{PrefabCollector, Prefabs};
use entity::Reader;
pub(crate) use entity::refuse_misplaced_include;
pub use files::is_a_path;
use include::Includes;
pub(crate) use include::Part;
pub use include::{EMBEDDED_FILES_KEY, ReadInclude};
pub(crate) use link::Linker;
use models::Models;
pub use models::{
    BUILT_IN, LEVEL, LoadFailure, Measure, Measured, Measurements, ModelPart, ModelRequest, ROLES,
};
pub use onigokko_document::{Error, Fault, Table, Value};
pub use sounds::CheckSound;
use sounds::Sounds;

use crate::hash::{hash, unordered};
use crate::limits::VERSION;
pub use crate::limits::{FARTHEST, MAX_BYTES, MAX_ENTITIES};
pub use crate::prefab::{
    Color, Fit, FittedModel, Gait, Kind, Light, Locomotion, Look, Mover, NameIndex, Prefab,
    Rigging, Sky, SoundUse, Surface,
};
use crate::registry::Shared;
use crate::space::navigation::StartingMeshes;
pub use crate::tune::{Knob, Tune, Unit, read_pose, read_rotation};
use crate::{Id, Pose, PrefabId, Registry};

/// A scene file that has been parsed and validated.
#[derive(Clone)]
pub struct Scene {
    /// The text and model measurements that the scene was built from.
    pub origin: Origin,
    /// The time of day.
    pub sky: Sky,
    /// The player first, then the file's entities in order, and the unlisted kinds last.
    pub prefabs: Vec<Prefab>,
    /// Each model that a prefab uses.
    pub models: Vec<Measurements>,
    /// Each sound that the scene uses, as a path from the scene's folder or a built-in name.
    pub sounds: Vec<String>,
    /// The registry of the game that the scene was loaded for.
    pub registry: Registry,
    /// Data that the game and the engine read from the scene's top level. See [`Self::section`].
    sections: Vec<Shared>,
    /// The height in metres of the lowest point of any mesh, or 0 if none reaches below 0.
    pub(crate) lowest: f32,
    /// The file gives no start for the player, so the loader found one in the level.
    pub(crate) has_automatic_start: bool,
    /// The navmeshes of the scene's initial state, cached so that a new game need not rebuild them.
    pub(crate) navigation: Arc<StartingMeshes>,
    /// A hash of everything in the scene that can affect the simulation.
    pub(crate) digest: u64,
}

/// The inputs that a scene was built from. Recordings store these instead of the built scene,
/// because they stay valid when the game changes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    /// The scene's name in error messages.
    pub name: String,
    /// The scene's TOML, with any included files appended.
    pub text: String,
    /// The measurements of each model that the scene requested.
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

/// Where a scene's text comes from. Keys that have no effect are errors only in a file, where the
/// author can remove them.
#[derive(Clone, Copy, PartialEq)]
enum TextSource {
    File,
    Recording,
}

impl Origin {
    /// Rebuilds the scene without reading any file.
    pub fn build(&self, registry: &Registry) -> Result<Scene, Error> {
        let measure = &mut |request: ModelRequest<'_>| Ok(request.answer_in(&self.models));
        let loaders = Loaders { measure, include: &mut no_files, sound: &mut |_| Ok(()) };
        Scene::parse_from(
            TextSource::Recording,
            &self.name,
            self.text.as_bytes(),
            loaders,
            registry,
        )
    }
}

/// The include loader for callers that have no files. It always fails.
fn no_files(path: &str) -> Result<String, LoadFailure> {
    Err(LoadFailure {
        cause: format!("{path} cannot be read here"),
        help: "use `Scene::load`".into(),
    })
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Scene({:?})", self.origin.name)
    }
}

impl Scene {
    /// Parses a scene file's bytes for the game of `registry`.
    ///
    /// `name` is the file's name in error messages. `measure` finds the scene's models; pass `&mut
    /// |_| Ok(None)` to leave every entity a plain shape.
    pub fn parse_with(
        name: &str,
        bytes: &[u8],
        measure: Measure<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        Self::load(
            name,
            bytes,
            Loaders { measure, include: &mut no_files, sound: &mut |_| Ok(()) },
            registry,
        )
    }

    /// Like [`Self::parse_with`], but the scene may include other scenes, and its sounds are
    /// checked.
    pub fn load(
        name: &str,
        bytes: &[u8],
        loaders: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        onigokko_document::limit(name, bytes, MAX_BYTES)?;
        Self::parse_from(TextSource::File, name, bytes, loaders, registry)
    }

    /// Like [`Self::load`], for a copy of a recorded scene. Keys and rules that have no effect are
    /// accepted, since an earlier release may have allowed them.
    pub fn load_recorded(
        name: &str,
        bytes: &[u8],
        loaders: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        Self::parse_from(TextSource::Recording, name, bytes, loaders, registry)
    }

    fn parse_from(
        source: TextSource,
        name: &str,
        bytes: &[u8],
        Loaders { measure, include, sound }: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        // The limit is doubled, because a recorded scene's text has its included files appended.
        onigokko_document::limit(name, bytes, 2 * MAX_BYTES)?;
        let mut origin = Origin {
            name: name.to_owned(),
            text: onigokko_document::text(name, bytes)?.into_owned(),
            models: Vec::new(),
        };

        // Each distinct measurement is kept, so that the scene can be rebuilt without its models.
        let mut measure_and_record = |request: ModelRequest<'_>| {
            let answer = measure(request)?;
            if let Some(measurements) = &answer
                && request.answer_in(&origin.models).is_none()
            {
                origin.models.push(Measured {
                    kind: request.kind.to_owned(),
                    model: request.model.map(str::to_owned),
                    measurements: measurements.clone(),
                });
            }
            Ok(answer)
        };

        let is_strict = source == TextSource::File;
        let scene = onigokko_document::read(name, bytes, |table| {
            if is_strict {
                table.refuse_empty()?;
            }
            table.version(VERSION)?;
            let Includes { parts, appendix, .. } = Includes::find(name, table, &mut *include)?;
            origin.text += &appendix;

            let mut models = Models {
                measure: &mut measure_and_record,
                measured: Vec::new(),
                folder: String::new(),
            };
            let mut sounds = Sounds { check: sound, names: Vec::new() };
            Self::read(
                table,
                &parts,
                Reader { models: &mut models, sounds: &mut sounds, registry, is_strict },
            )
        })?;
        Ok(Self { origin, ..scene })
    }

    /// Where the player starts.
    pub fn start(&self) -> Pose {
        self.prefabs[0].pose
    }

    /// The first prefab with this name, or failing that the first of this kind.
    pub fn find(&self, name: &str) -> Option<PrefabId> {
        let by_name = self.prefabs.iter().position(|prefab| prefab.name == name);
        let by_kind = || self.prefabs.iter().position(|prefab| prefab.kind == name);
        by_name.or_else(by_kind).map(PrefabId)
    }

    /// Whether any prefab has the component `C`.
    pub fn has<C: hecs::Component>(&self) -> bool {
        self.prefabs.iter().any(Prefab::has::<C>)
    }

    /// The prefab of an [unlisted kind](Registry::unlisted_kind).
    pub fn unlisted(&self, kind: &str) -> Option<PrefabId> {
        self.prefabs.iter().rposition(|prefab| prefab.kind == kind).map(PrefabId)
    }

    /// The id and prefab of each entity that the scene starts with. An entity keeps its id when it
    /// despawns and comes back.
    pub fn listed(&self) -> impl Iterator<Item = (Id, PrefabId)> {
        let prefabs = self.prefabs.iter().enumerate();
        let copies =
            prefabs.flat_map(|(index, prefab)| (0..prefab.count).map(move |_| PrefabId(index)));
        (Id::PLAYER.0..).map(Id).zip(copies)
    }

    /// The data of type `S` that the game [read](Registry::section) from the scene's top level.
    pub fn section<S: Any>(&self) -> Option<&S> {
        self.sections.iter().find_map(|section| section.downcast_ref())
    }

    /// Adds a section, which hides any other of its type. The scene then differs from its text, so
    /// recordings of it do not replay.
    #[must_use]
    pub fn with_section<S: Any + Send + Sync>(mut self, section: S) -> Self {
        self.sections.insert(0, Arc::new(section));
        self
    }

    /// Reads the entities of every file in `parts`, then the rules and other sections.
    fn read(
        table: &mut Table<'_>,
        parts: &[Part],
        mut reader: Reader<'_, '_, '_>,
    ) -> Result<Self, Fault> {
        let sky = table.optional("sky", Value::variant)?.unwrap_or(Sky::Dusk);
        let mut collector = PrefabCollector::default();
        for part in parts {
            part.read(table, |table| collector.add_file(table, part, &mut reader))?;
        }
        let Prefabs { all: mut prefabs, listed_count, has_automatic_start } =
            collector.finish(&mut reader)?;
        let lowest = lowest_mesh_height(&prefabs);

        // The second pass resolves references to entities, now that all of them are known.
        let Reader { models, sounds, registry, is_strict } = reader;
        let names = NameIndex::new(&prefabs);
        let mut linker = Linker {
            prefabs: &mut prefabs,
            names,
            is_strict,
            awaited_events: Default::default(),
            parts,
            registry,
            models,
            sounds,
        };
        let linked = Vec::from_iter(
            registry.linkers().filter_map(|link| link(&mut linker, table).transpose()),
        );
        let awaited_events = linker.awaited_events;

        let game_sections =
            registry.sections.iter().filter_map(|read| read(table, &prefabs).transpose());
        let (sections, section_digests): (_, Vec<_>) =
            linked.into_iter().chain(game_sections).collect::<Result<_, _>>()?;

        let listed_prefabs = prefabs.iter().take(listed_count);
        let digests =
            listed_prefabs.map(|prefab| prefab_digest(prefab, registry)).chain(section_digests);
        let scene = Self {
            origin: Origin::default(),
            sky,
            digest: digests.fold(0, |before, digest| hash(&(before, digest))),
            prefabs,
            models: std::mem::take(&mut models.measured),
            sounds: std::mem::take(&mut sounds.names),
            registry: registry.clone(),
            sections,
            lowest,
            has_automatic_start,
            navigation: Arc::default(),
        };

        match awaited_events.into_iter().find(|(name, _)| !registry.can_report(name, &scene)) {
            Some((_, fault)) => Err(fault),
            None => Ok(scene),
        }
    }
}

/// A hash of everything in a prefab except its look.
fn prefab_digest(prefab: &Prefab, registry: &Registry) -> u64 {
    let components = prefab.components.iter().map(|component| {
        let known = registry.components.iter().find(|known| known.id == component.id());
        hash(&(known.map(|known| known.name), component.hash()))
    });
    let body = (
        prefab.shape,
        prefab.size,
        prefab.motion,
        prefab.category,
        prefab.blocked_by,
        prefab.told_of,
        prefab.material,
        prefab.mesh.as_ref().map(|mesh| mesh.digest),
    );
    hash(&(
        &prefab.kind,
        &prefab.name,
        prefab.pose,
        prefab.count,
        prefab.spread,
        prefab.stays,
        body,
        unordered(components),
    ))
}

/// The height in metres of the lowest point of any mesh, or 0 if none reaches below 0.
fn lowest_mesh_height(prefabs: &[Prefab]) -> f32 {
    let bottom = |prefab: &Prefab| {
        let [min, _] = prefab.mesh.as_ref()?.bounds();
        Some(prefab.pose.pos.y + min.y)
    };
    prefabs.iter().filter_map(bottom).fold(0.0, f32::min)
}
