//! Scenes: from the text of a scene file to checked prefabs.

mod entity;
mod fit;
mod heaps;
mod mesh;
mod models;
mod parts;
mod start;
mod unused_keys;

use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex};

pub use crate::limits::{FARTHEST, MAX_BYTES, MAX_ENTITIES};
use heaps::Heaps;
use models::Models;
pub use models::{
    BUILT_IN, LEVEL, Measure, Measured, Measurements, ModelFailure, ModelPart, ModelRequest, ROLES,
};
pub use onigokko_document::{Error, Fault, Table, Value};

use crate::hash::{hash, unordered};
pub use crate::prefab::{
    Color, Fit, FittedModel, Gait, Kind, Light, Locomotion, Look, Mover, Prefab, Rigging, Sky,
    Surface,
};
use crate::registry::Shared;
use crate::space::Mask;
use crate::space::navigation::NavMesh;
pub use crate::tune::{Knob, Tune, Unit, read_pose};
use crate::{Id, Pose, PrefabId, Registry};

/// The newest version of the scene format.
const VERSION: u64 = 1;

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
    /// The game that it was read for.
    pub registry: Registry,
    sections: Vec<Shared>,
    /// The height of the lowest point of any mesh, if that is below 0.
    pub(crate) lowest: f32,
    /// It does not say where the player starts, and a place in its level was found.
    pub(crate) has_found_its_start: bool,
    /// Navigation meshes of it as it starts, so that a new game need not make them again.
    pub(crate) navigation: Arc<Mutex<Vec<NavMesh>>>,
    /// A hash of all in it that can affect the simulation.
    pub(crate) digest: u64,
}

/// All that a scene was made from. Recordings keep this, since it outlasts changes to the game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Origin {
    /// What errors call it.
    pub name: String,
    /// Its TOML.
    pub text: String,
    /// The bounding box of each model that it asked for.
    pub models: Vec<Measured>,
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
        Scene::parse_from(
            Written::InARecording,
            &self.name,
            self.text.as_bytes(),
            measure,
            registry,
        )
    }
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
        Self::parse_from(Written::InAFile, name, bytes, measure, registry)
    }

    fn parse_from(
        source: Written,
        name: &str,
        bytes: &[u8],
        measure: Measure<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        onigokko_document::limit(name, bytes, MAX_BYTES)?;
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
            let models = Models { measure: &mut remembered, measured: Vec::new() };
            Self::read(table, models, registry, source)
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
        mut models: Models<'_>,
        registry: &Registry,
        source: Written,
    ) -> Result<Self, Fault> {
        table.version(VERSION)?;
        let sky = table.optional("sky", Value::variant)?.unwrap_or(Sky::Dusk);
        let entities: Vec<_> =
            table.get("entity").into_iter().flat_map(|list| list.items()).collect();
        let too_many = |fault: Fault| fault.help(format!("a scene holds at most {MAX_ENTITIES}"));
        if let Some(extra) = entities.get(MAX_ENTITIES) {
            return Err(too_many(extra.fault("too many entities")));
        }

        let (mut player, mut prefabs, mut total) = (None, Vec::new(), 0);
        let (mut heaps, is_strict) = (Heaps::default(), source == Written::InAFile);
        let (mut level, mut has_a_start) = (None, false);
        for value in entities {
            let prefab =
                value.table(|table| entity::read(table, &mut models, registry, is_strict))?;
            total += prefab.count as usize;
            if total > MAX_ENTITIES {
                return Err(too_many(value.fault("too many entities")));
            }
            heaps.add(&prefab, value)?;
            level = level.or((prefab.kind == LEVEL).then_some(value));
            has_a_start |= prefab.kind == "player" && value.field("pos").is_some();
            if prefab.kind != "player" {
                prefabs.push(prefab);
            } else if player.replace(prefab).is_some() {
                return Err(value.fault("a second player").help("keep one of them"));
            }
        }
        let mut unlisted = |(name, make): (&str, fn() -> Kind)| {
            Table::empty(|table| entity::read_over(name, make(), table, &mut models, registry))
        };
        prefabs.insert(0, player.map_or_else(|| unlisted(registry.kinds[0]), Ok)?);
        let listed = prefabs.len();
        for &kind in &registry.unlisted_kinds {
            prefabs.push(Prefab { count: 0, ..unlisted(kind)? });
        }
        // A category that the game gains must not change the hash of a scene that does not use it.
        let used = prefabs.iter().fold(Mask::BUILT_IN, |used, it| used.with(&[it.category]));
        prefabs.iter_mut().for_each(|it| it.blocked_by = it.blocked_by.intersection(used));

        let level = level.filter(|_| !has_a_start);
        if let Some(level) = level {
            prefabs[0].pose.pos = start::find(&prefabs, registry).ok_or_else(|| {
                let fault = level.field("model").unwrap_or(level).fault("this level has no floor to stand on");
                fault.help("it needs a level patch with room for a person; check that it is in metres, with +Y up")
            })?;
        }
        let depth = |it: &Prefab| Some(it.pose.pos.y + it.mesh.as_ref()?.bounds()[0].y);
        let lowest = prefabs.iter().filter_map(depth).fold(0.0, f32::min);

        let sections =
            registry.sections.iter().filter_map(|read| read(table, &prefabs).transpose());
        let (sections, digests): (_, Vec<_>) = sections.collect::<Result<_, _>>()?;
        let digests = prefabs.iter().map(|it| digest(it, registry)).take(listed).chain(digests);
        Ok(Self {
            origin: Origin::default(),
            sky,
            digest: digests.fold(0, |before, digest| hash(&(before, digest))),
            prefabs,
            models: models.measured,
            registry: registry.clone(),
            sections,
            lowest,
            has_found_its_start: level.is_some(),
            navigation: Arc::default(),
        })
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
