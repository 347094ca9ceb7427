//! Scenes: from the text of a scene file to checked prefabs.

mod entity;
mod files;
mod fit;
mod heaps;
mod include;
mod link;
mod mesh;
mod models;
mod parts;
mod roster;
mod sounds;
mod start;
mod unused_keys;

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use entity::Reader;
pub(crate) use entity::refuse_a_late_include;
pub use files::is_a_path;
use include::Includes;
pub(crate) use include::Part;
pub use include::{HELD_FILES, ReadInclude};
pub(crate) use link::Linker;
use models::Models;
pub use models::{
    BUILT_IN, LEVEL, Measure, Measured, Measurements, ModelFailure, ModelPart, ModelRequest, ROLES,
};
pub use onigokko_document::{Error, Fault, Table, Value};
use roster::{Prefabs, Roster};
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

/// A scene file, read and checked.
#[derive(Clone)]
pub struct Scene {
    /// What it was read from.
    pub origin: Origin,
    /// Its time of day.
    pub sky: Sky,
    /// The player first, then the file's entities in order, and the unlisted kinds last.
    pub prefabs: Vec<Prefab>,
    /// Each model that a prefab uses.
    pub models: Vec<Measurements>,
    /// Each sound that it names: a path from its folder, or a built-in name.
    pub sounds: Vec<String>,
    /// The game that it was read for.
    pub registry: Registry,
    sections: Vec<Shared>,
    /// The height of the lowest point of any mesh, if that is below 0.
    pub(crate) lowest: f32,
    /// It does not say where the player starts, and a place in its level was found.
    pub(crate) has_found_its_start: bool,
    /// Navigation meshes of it as it starts, so that a new game need not make them again.
    pub(crate) navigation: Arc<StartingMeshes>,
    /// A hash of all in it that can affect the simulation.
    pub(crate) digest: u64,
}

/// All that a scene was made from. Recordings keep this, since it outlasts changes to the game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    /// What errors call it.
    pub name: String,
    /// Its TOML, which ends with any files that it includes.
    pub text: String,
    /// The bounding box of each model that it asked for.
    pub models: Vec<Measured>,
}

/// Gets at the files that a scene names.
pub struct Loaders<'a> {
    /// For its models.
    pub measure: Measure<'a>,
    /// For the scenes that it includes.
    pub include: ReadInclude<'a>,
    /// For its sounds.
    pub sound: CheckSound<'a>,
}

/// Where a scene's text is. Keys that do nothing are refused only where they can be removed.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    InAFile,
    InARecording,
}

impl Origin {
    /// Makes the scene again, with no file.
    pub fn build(&self, registry: &Registry) -> Result<Scene, Error> {
        let measure = &mut |request: ModelRequest<'_>| Ok(request.answer_in(&self.models));
        let loaders = Loaders { measure, include: &mut no_files, sound: &mut |_| Ok(()) };
        Scene::parse_from(
            Written::InARecording,
            &self.name,
            self.text.as_bytes(),
            loaders,
            registry,
        )
    }
}

fn no_files(path: &str) -> Result<String, ModelFailure> {
    Err(ModelFailure {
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
    /// Reads a scene file's bytes for a game. `name` is what errors call it, and `measure` finds
    /// its models; `&mut |_| Ok(None)` leaves every entity a plain shape.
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

    /// As [`Self::parse_with`], for a scene that may include others, and whose sounds are checked.
    pub fn load(
        name: &str,
        bytes: &[u8],
        loaders: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        onigokko_document::limit(name, bytes, MAX_BYTES)?;
        Self::parse_from(Written::InAFile, name, bytes, loaders, registry)
    }

    /// As [`Self::load`], for a copy of a recorded scene. Keys and rules that do nothing are not refused
    /// there, since an earlier release may have allowed them.
    pub fn load_recorded(
        name: &str,
        bytes: &[u8],
        loaders: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        Self::parse_from(Written::InARecording, name, bytes, loaders, registry)
    }

    fn parse_from(
        source: Written,
        name: &str,
        bytes: &[u8],
        Loaders { measure, include, sound }: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        // Room for what it includes.
        onigokko_document::limit(name, bytes, 2 * MAX_BYTES)?;
        let mut origin = Origin {
            name: name.to_owned(),
            text: onigokko_document::text(name, bytes)?.into_owned(),
            models: Vec::new(),
        };
        let mut remembered = |request: ModelRequest<'_>| {
            let answer = measure(request)?;
            if let Some(measurements) =
                answer.clone().filter(|_| request.answer_in(&origin.models).is_none())
            {
                origin.models.push(Measured {
                    kind: request.kind.to_owned(),
                    model: request.model.map(str::to_owned),
                    measurements,
                });
            }
            Ok(answer)
        };
        let scene = onigokko_document::read(name, bytes, |table| {
            if source == Written::InAFile {
                table.refuse_empty()?;
            }
            table.version(VERSION)?;
            let Includes { parts, appendix, .. } = Includes::find(name, table, &mut *include)?;
            origin.text += &appendix;
            let mut models =
                Models { measure: &mut remembered, measured: Vec::new(), folder: String::new() };
            let mut sounds = Sounds { check: sound, names: Vec::new() };
            let is_strict = source == Written::InAFile;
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

    /// The first prefab of this name, or else of this kind.
    pub fn find(&self, name: &str) -> Option<PrefabId> {
        let prefabs = || self.prefabs.iter();
        (prefabs().position(|it| it.name == name))
            .or_else(|| prefabs().position(|it| it.kind == name))
            .map(PrefabId)
    }

    /// Whether any of its prefabs has the component `C`.
    pub fn has<C: hecs::Component>(&self) -> bool {
        self.prefabs.iter().any(Prefab::has::<C>)
    }

    /// The prefab of an [unlisted kind](Registry::unlisted_kind).
    pub fn unlisted(&self, kind: &str) -> Option<PrefabId> {
        self.prefabs.iter().rposition(|it| it.kind == kind).map(PrefabId)
    }

    /// The id of each entity that it starts with. They stay the same when one goes and comes back.
    pub fn listed(&self) -> impl Iterator<Item = (Id, PrefabId)> {
        let prefabs = self.prefabs.iter().enumerate();
        let copies = prefabs.flat_map(|(index, it)| (0..it.count).map(move |_| PrefabId(index)));
        (Id::PLAYER.0..).map(Id).zip(copies)
    }

    /// What the game [read](Registry::section) of its top level.
    pub fn section<S: Any>(&self) -> Option<&S> {
        self.sections.iter().find_map(|it| it.downcast_ref())
    }

    /// The same scene with another section. It no longer matches its text, so its runs do not replay.
    #[must_use]
    pub fn with_section<S: Any + Send + Sync>(mut self, section: S) -> Self {
        self.sections.insert(0, Arc::new(section));
        self
    }

    fn read(
        table: &mut Table<'_>,
        parts: &[Part],
        mut reader: Reader<'_, '_, '_>,
    ) -> Result<Self, Fault> {
        let sky = table.optional("sky", Value::variant)?.unwrap_or(Sky::Dusk);
        let mut roster = Roster::default();
        for part in parts {
            part.read(table, |table| roster.add(table, part, &mut reader))?;
        }
        let Prefabs { all: mut prefabs, listed, has_found_its_start } =
            roster.finish(&mut reader)?;
        let depth = |it: &Prefab| Some(it.pose.pos.y + it.mesh.as_ref()?.bounds()[0].y);
        let lowest = prefabs.iter().filter_map(depth).fold(0.0, f32::min);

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
        let sections =
            registry.sections.iter().filter_map(|read| read(table, &prefabs).transpose());
        let (sections, digests): (_, Vec<_>) =
            linked.into_iter().chain(sections).collect::<Result<_, _>>()?;
        let digests = prefabs.iter().map(|it| digest(it, registry)).take(listed).chain(digests);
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
            has_found_its_start,
            navigation: Arc::default(),
        };
        match awaited_events.into_iter().find(|(name, _)| !registry.can_report(name, &scene)) {
            Some((_, fault)) => Err(fault),
            None => Ok(scene),
        }
    }
}

/// A hash of all but how it looks.
fn digest(it: &Prefab, registry: &Registry) -> u64 {
    let components = it.components.iter().map(|component| {
        let known = registry.components.iter().find(|known| known.id == component.id());
        hash(&(known.map(|known| known.name), component.hash()))
    });
    let body = (
        it.shape,
        it.size,
        it.motion,
        it.category,
        it.blocked_by,
        it.told_of,
        it.material,
        it.mesh.as_ref().map(|it| it.digest),
    );
    hash(&(&it.kind, &it.name, it.pose, it.count, it.spread, it.stays, body, unordered(components)))
}
