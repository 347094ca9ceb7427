//! Loads a scene for a game: reads the entities of its files, and then runs the game's readers for
//! the other sections.

use std::sync::Arc;

use onigokko_document::{Error, Fault, Table};

use super::definition::{Registry, Scene};
use crate::base::hash::{hash, unordered};
use crate::scene::{
    Includes, Linker, LoadFailure, Loaders, MAX_BYTES, Measure, Measured, ModelRequest, Models,
    Origin, Prefab, PrefabCollector, Prefabs, Reader, SCENE, SceneFile, Sky, Sounds, VERSION,
};

/// Where a scene's text comes from. Keys that have no effect are errors only in a file, where the
/// author can remove them.
#[derive(Clone, Copy, PartialEq)]
enum TextSource {
    File,
    Recording,
}

impl Origin {
    /// Builds the scene again from this stored text and these stored model measurements, as when a
    /// recording is opened. No file is read.
    #[doc(hidden)]
    pub fn build(&self, registry: &Registry) -> Result<Scene, Error> {
        // Answer each request for a model's measurements from the stored ones.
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
        onigokko_document::check_size(name, bytes, MAX_BYTES)?;
        Self::parse_from(TextSource::File, name, bytes, loaders, registry)
    }

    /// Like [`Self::load`], for a copy of a recorded scene. Keys and rules that have no effect are
    /// accepted, since an earlier release may have allowed them.
    #[doc(hidden)]
    pub fn load_recorded(
        name: &str,
        bytes: &[u8],
        loaders: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        Self::parse_from(TextSource::Recording, name, bytes, loaders, registry)
    }

    /// Parses a scene, and records in its [`Origin`] the text and the model measurements that are
    /// needed to build it again.
    fn parse_from(
        source: TextSource,
        name: &str,
        bytes: &[u8],
        Loaders { measure, include, sound }: Loaders<'_>,
        registry: &Registry,
    ) -> Result<Self, Error> {
        // The limit is doubled, because a recorded scene's text has its included files appended.
        onigokko_document::check_size(name, bytes, 2 * MAX_BYTES)?;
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

        // Strict parsing refuses keys that have no effect. A recording's scene cannot be edited, so
        // it is parsed leniently.
        let is_strict = source == TextSource::File;
        let scene = onigokko_document::read(name, bytes, |table| {
            if is_strict {
                table.refuse_empty()?;
            }
            table.version(VERSION)?;
            let Includes { files, appendix, .. } = Includes::find(name, table, &mut *include)?;

            // The appendix holds the text of the included files, so the origin is self-contained.
            origin.text += &appendix;

            let mut models = Models {
                measure: &mut measure_and_record,
                measured: Vec::new(),
                folder: String::new(),
            };
            let mut sounds = Sounds { check: sound, names: Vec::new() };
            Self::read(
                table,
                &files,
                Reader { models: &mut models, sounds: &mut sounds, registry, is_strict },
                registry,
            )
        })?;
        Ok(Self { origin, ..scene })
    }

    /// Builds a scene from its parsed TOML, in two passes. The first turns the entities of every
    /// file in `files` into prefabs. The second reads the rules and the other top-level sections,
    /// which may refer to those entities by name.
    ///
    /// The result's `origin` is empty, for the caller to fill in.
    fn read(
        table: &mut Table<'_>,
        files: &[SceneFile],
        mut reader: Reader<'_, '_, '_>,
        registry: &Registry,
    ) -> Result<Self, Fault> {
        let sky = SCENE.sky.read(table)?.unwrap_or(Sky::Dusk);
        let may_fall = SCENE.may_fall.read(table)?.unwrap_or(false);
        let mut collector = PrefabCollector::default();
        for file in files {
            file.read(table, |table| collector.add_file(table, file, &mut reader))?;
        }
        let Prefabs { all: mut prefabs, names, listed_count, has_automatic_start } =
            collector.finish(&mut reader)?;
        let lowest_mesh_y = lowest_mesh_height(&prefabs);

        // The second pass resolves references to entities, now that all of them are known.
        let Reader { models, sounds, is_strict, .. } = reader;
        let mut linker = Linker {
            prefabs: &mut prefabs,
            names,
            is_strict,
            awaited_events: Default::default(),
            files,
            models,
            sounds,
        };
        // Run the engine's readers, such as the one for `[[rule]]`, and then the game's. Each gives
        // a section of data with its hash, or `None` if the scene has nothing for it.
        let linked = Vec::from_iter(
            registry.links.iter().filter_map(|link| link(&mut linker, table, registry).transpose()),
        );
        let Linker { names, awaited_events, .. } = linker;

        let game_sections = registry
            .sections
            .iter()
            .filter_map(|section| (section.read)(table, &prefabs).transpose());
        let (sections, section_digests): (_, Vec<_>) =
            linked.into_iter().chain(game_sections).collect::<Result<_, _>>()?;

        // The scene's digest covers the player, the files' entities and the sections. The prefabs
        // of unlisted kinds are left out, since no file defines them.
        let listed_prefabs = prefabs.iter().take(listed_count);
        let digests =
            listed_prefabs.map(|prefab| prefab_digest(prefab, registry)).chain(section_digests);
        let digest = digests.fold(0, |combined, next| hash(&(combined, next)));
        let scene = Self {
            origin: Origin::default(),
            sky,
            may_fall,
            digest,
            prefabs,
            names: Arc::new(names),
            models: std::mem::take(&mut models.measured),
            sounds: std::mem::take(&mut sounds.names),
            registry: registry.clone(),
            sections,
            lowest_mesh_y,
            has_automatic_start,
            navigation: Arc::default(),
        };

        // A rule that waits for an event which this scene cannot report would never fire.
        match awaited_events.into_iter().find(|(name, _)| !registry.can_report(name, &scene)) {
            Some((_, fault)) => Err(fault),
            None => Ok(scene),
        }
    }
}

/// Hashes a prefab's identity, placement, body and components. Its look is left out, so that a change
/// of appearance does not invalidate saves and recordings.
fn prefab_digest(prefab: &Prefab, registry: &Registry) -> u64 {
    // Each component is hashed with its registered name, which is the same in every build.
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
        prefab.notices_hands,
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
