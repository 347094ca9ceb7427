//! Where a scene comes from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use onigokko_document::suggest;
use onigokko_replay::script::{ModelFile, SceneChoice};
use onigokko_world::Scene;
use onigokko_world::scene::{LEVEL, Loaders, Measured, ModelFailure, is_a_path};

use super::content::Content;
use super::files::{read_up_to, relative_to};
use super::library::Library;
use super::sounds::SoundChecker;
use crate::assets::loaded::LoadedScene;
use crate::failure::{Failure, Result};

/// Where a scene comes from, and so how to load it again.
#[derive(Clone)]
pub struct SceneSource {
    content: Content<'static>,
    /// `None` for a built-in scene.
    pub(crate) file: Option<PathBuf>,
    pub(crate) name: String,
    /// What the paths of its models start from.
    folder: PathBuf,
    /// For a scene that has no file of its own.
    written: Option<String>,
    /// The models that the command line gives to whole kinds.
    overrides: Vec<(String, PathBuf)>,
    /// As a [`SceneChoice`] has them, but with paths from the working folder.
    measurements: Option<Vec<Measured>>,
    model_files: Vec<ModelFile>,
}

impl SceneSource {
    /// `scene` is a built-in name, or else a path from `folder`. `overrides` give models to whole kinds.
    pub fn new(
        game: impl Into<Content<'static>>,
        scene: &str,
        folder: &Path,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        let content = game.into();
        let file = content.scenes.get(scene).is_none().then(|| relative_to(folder, scene));
        let name = file.as_ref().map_or(scene.to_owned(), |file| file.display().to_string());
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Self {
            content,
            file,
            name,
            folder,
            written: None,
            overrides: overrides.to_vec(),
            measurements: None,
            model_files: Vec::new(),
        }
    }

    /// A scene that is given as its text. `name` is what errors call it.
    pub fn written(
        game: impl Into<Content<'static>>,
        name: &str,
        text: String,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        Self { file: None, written: Some(text), ..Self::new(game, name, Path::new(""), overrides) }
    }

    /// The folder of its models, if it has no file to give one.
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        if self.file.is_some() { self } else { Self { folder: folder.to_owned(), ..self } }
    }

    /// With the stand-ins for models that a script in `folder` gives.
    pub(crate) fn with_stand_ins(self, choice: &SceneChoice, folder: &Path) -> Self {
        let mut model_files = choice.models.clone();
        for file in &mut model_files {
            file.path = relative_to(folder, &file.path).to_string_lossy().into_owned();
        }
        Self { measurements: choice.measurements.clone(), model_files, ..self }
    }

    pub(crate) fn text(&self) -> Result<Cow<'_, [u8]>> {
        let Some(file) = &self.file else {
            let written = self.written.as_deref().map(str::as_bytes);
            return Ok(written.or(self.content.scenes.get(&self.name)).unwrap_or_default().into());
        };
        // A model alone is a level to walk in.
        if file
            .extension()
            .is_some_and(|it| ["glb", "gltf"].iter().any(|own| it.eq_ignore_ascii_case(own)))
        {
            let name = toml_edit::Value::from(format!(
                "./{}",
                file.file_name().unwrap_or_default().display()
            ));
            return Ok(format!("sky = \"day\"\n[[entity]]\nkind = \"{LEVEL}\"\nmodel = {name}\n")
                .into_bytes()
                .into());
        }
        read_up_to(file, onigokko_world::scene::MAX_BYTES as u64).map(Cow::Owned).map_err(|failure| {
            match file.extension() {
                None => Failure::Input(format!(
                    "{failure}\n  help: for a built-in scene, {}; for the commands, see `{} --help`",
                    suggest(&self.name, &self.content.scenes.names()),
                    self.content.registry.game
                )),
                Some(_) => failure,
            }
        })
    }

    /// Loads it. `files` gains each file that was asked for, found or not.
    pub(crate) fn load(&self, files: &mut Vec<PathBuf>) -> Result<LoadedScene> {
        files.extend(self.file.clone());
        let mut library = Library::new(
            self.content.models,
            &self.folder,
            &self.overrides,
            self.measurements.as_deref().unwrap_or_default(),
            &self.model_files,
            files,
        );
        let kinds = Vec::from_iter(self.content.registry.all_kinds());
        for (kind, file) in &self.overrides {
            if !kinds.contains(&kind.as_str()) {
                return Err(Failure::Input(format!(
                    "--model: unknown kind `{kind}`; {}",
                    suggest(kind, &kinds)
                )));
            }
            library
                .file(file, kind == LEVEL)
                .map_err(|failure| Failure::Input(format!("--model {kind}: {}", failure.cause)))?;
        }
        let is_a_recorded_copy = self.measurements.is_some();
        let mut included = Vec::new();
        let mut sound_files = Vec::new();
        let mut sounds = Vec::new();
        let mut checker = SoundChecker::new(self.content.sounds);
        let mut sound = |name: &str| {
            sound_files.extend(is_a_path(name).then(|| relative_to(&self.folder, name)));
            match checker.check(&self.folder, name) {
                Ok(sound) => sounds.push(Some(sound)),
                Err(_) if is_a_recorded_copy => sounds.push(None),
                Err(failure) => return Err(failure),
            }
            Ok(())
        };
        let loaders = Loaders {
            measure: &mut |request| library.measure(request),
            include: &mut |name| self.include(name, &mut included),
            sound: &mut sound,
        };
        let load = if is_a_recorded_copy { Scene::load_recorded } else { Scene::load };
        let scene = self
            .text()
            .and_then(|text| Ok(load(&self.name, &text, loaders, self.content.registry)?));
        let models = scene
            .iter()
            .flat_map(|it| &it.models)
            .map(|measured| library.model(measured))
            .collect();
        files.extend(included.into_iter().chain(sound_files));
        Ok(LoadedScene::new(scene?.into(), models, sounds))
    }

    fn include(
        &self,
        name: &str,
        files: &mut Vec<PathBuf>,
    ) -> std::result::Result<String, ModelFailure> {
        let source = Self::new(self.content, name, &self.folder, &[]);
        files.extend(source.file.clone());
        let text = source.text().and_then(|bytes| {
            onigokko_document::limit(&source.name, &bytes, onigokko_world::scene::MAX_BYTES)?;
            Ok(onigokko_document::text(&source.name, &bytes)?.into_owned())
        });
        text.map_err(|failure| ModelFailure {
            cause: failure.to_string().lines().next().unwrap_or_default().to_owned(),
            help: "give the path of a scene, from this file's folder".into(),
        })
    }
}
