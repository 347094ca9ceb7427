//! Loads a scene from a file, from the built-in scenes or from a string.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use onigokko_document::suggest;
use onigokko_replay::script::{ModelFile, SceneChoice};
use onigokko_world::Scene;
use onigokko_world::rules::Rules;
use onigokko_world::scene::{LEVEL, LoadFailure, Loaders, Measured, is_a_path};

use super::content::GameContent;
use super::files::{read_up_to, resolve_path};
use super::library::ModelLibrary;
use super::sounds::SoundChecker;
use crate::assets::loaded::LoadedScene;
use crate::failure::{Failure, Result};

/// Where a scene comes from. It holds everything needed to load the scene again, as hot reload
/// does.
#[derive(Clone)]
pub struct SceneSource {
    content: GameContent<'static>,
    /// `None` for a built-in scene.
    pub(crate) file: Option<PathBuf>,
    pub(crate) name: String,
    /// The folder that the scene's model, sound and include paths are relative to.
    folder: PathBuf,
    /// The text of a scene that was given as a string.
    inline_text: Option<String>,
    /// The `--model` options: each is an entity kind and the model file to use for it.
    overrides: Vec<(String, PathBuf)>,
    /// A script's recorded measurements, which stand in for model files. See [`SceneChoice`].
    measurements: Option<Vec<Measured>>,
    /// A script's replacement model files, with paths relative to the working folder.
    model_files: Vec<ModelFile>,
}

impl SceneSource {
    /// The source of `scene`, which is the name of a built-in scene, or else a path relative to
    /// `folder`. Nothing is loaded yet.
    ///
    /// Each of `overrides` is an entity kind and the model file to use for that kind.
    pub fn new(
        game: impl Into<GameContent<'static>>,
        scene: &str,
        folder: &Path,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        let content = game.into();
        let file = content.scenes.get(scene).is_none().then(|| resolve_path(folder, scene));
        let name = file.as_ref().map_or(scene.to_owned(), |file| file.display().to_string());
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Self {
            content,
            file,
            name,
            folder,
            inline_text: None,
            overrides: overrides.to_vec(),
            measurements: None,
            model_files: Vec::new(),
        }
    }

    /// A scene that is given as TOML text. `name` identifies it in error messages.
    pub fn from_text(
        game: impl Into<GameContent<'static>>,
        name: &str,
        text: String,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        Self {
            file: None,
            inline_text: Some(text),
            ..Self::new(game, name, Path::new(""), overrides)
        }
    }

    /// Makes the scene's paths relative to `folder`. A scene that has a file is unchanged, because
    /// its paths are relative to that file.
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        if self.file.is_some() { self } else { Self { folder: folder.to_owned(), ..self } }
    }

    /// Applies a script's substitutes for the scene's models: recorded measurements, which are used
    /// instead of loading a file, and replacement model files.
    ///
    /// `folder` is the script's folder, which the replacement paths are relative to.
    pub(crate) fn with_stand_ins(self, choice: &SceneChoice, folder: &Path) -> Self {
        let mut model_files = choice.models.clone();
        for file in &mut model_files {
            file.path = resolve_path(folder, &file.path).to_string_lossy().into_owned();
        }
        Self { measurements: choice.measurements.clone(), model_files, ..self }
    }

    /// Reads the scene's TOML text from its file, its inline text or the built-in scenes. For a
    /// glTF file, it generates a scene that has the model as its level.
    pub(crate) fn text(&self) -> Result<Cow<'_, [u8]>> {
        let Some(file) = &self.file else {
            let inline_text = self.inline_text.as_deref().map(str::as_bytes);
            return Ok(inline_text
                .or(self.content.scenes.get(&self.name))
                .unwrap_or_default()
                .into());
        };
        if is_gltf(file) {
            return Ok(scene_of_one_level(file).into_bytes().into());
        }

        match read_up_to(file, onigokko_world::scene::MAX_BYTES as u64) {
            Ok(bytes) => Ok(Cow::Owned(bytes)),
            // A name without an extension is probably a misspelt built-in scene or command.
            Err(failure) if file.extension().is_none() => Err(Failure::Input(format!(
                "{failure}\n  help: for a built-in scene, {}; for the commands, see `{} --help`",
                suggest(&self.name, &self.content.scenes.names()),
                self.content.registry.game
            ))),
            Err(failure) => Err(failure),
        }
    }

    /// Loads the scene and its models, and checks its sounds. Every file that was asked for is
    /// appended to `files`, whether or not it was found.
    pub(crate) fn load(&self, files: &mut Vec<PathBuf>) -> Result<LoadedScene> {
        files.extend(self.file.clone());
        let mut library = ModelLibrary::new(
            self.content,
            &self.folder,
            &self.overrides,
            self.measurements.as_deref().unwrap_or_default(),
            &self.model_files,
            files,
        );
        self.load_overrides(&mut library)?;

        // Only a scene that was copied out of a recording comes with measurements.
        let is_a_recorded_copy = self.measurements.is_some();
        let mut included = Vec::new();
        let mut sound_files = Vec::new();
        let mut sounds = Vec::new();
        let mut checker = SoundChecker::new(self.content.sounds);
        let mut check_sound = |name: &str| {
            sound_files.extend(is_a_path(name).then(|| resolve_path(&self.folder, name)));
            match checker.check(&self.folder, name) {
                Ok(sound) => sounds.push(Some(sound)),
                // A recorded scene must still play when its sounds are gone.
                Err(_) if is_a_recorded_copy => sounds.push(None),
                Err(failure) => return Err(failure),
            }
            Ok(())
        };
        // The scene parser calls these for each model, included scene and sound that the scene
        // names.
        let loaders = Loaders {
            measure: &mut |request| library.measure(request),
            include: &mut |name| self.read_included(name, &mut included),
            sound: &mut check_sound,
        };

        let load = if is_a_recorded_copy { Scene::load_recorded } else { Scene::load };
        let scene = self
            .text()
            .and_then(|text| Ok(load(&self.name, &text, loaders, self.content.registry)?));
        let models = scene
            .iter()
            .flat_map(|scene| &scene.models)
            .map(|measured| library.model(measured))
            .collect();
        // List the files before returning any error, so that hot reload watches a broken scene's
        // files too.
        files.extend(included.into_iter().chain(sound_files));
        let scene = scene?;
        if !is_a_recorded_copy {
            warn_of_rules_that_cannot_repeat(&scene);
        }
        Ok(LoadedScene::new(scene.into(), models, sounds))
    }

    /// Checks the entity kind of each `--model KIND=FILE` option, and loads its file into
    /// `library`. This is done before the scene is parsed, so that an error names the option
    /// instead of the scene.
    fn load_overrides(&self, library: &mut ModelLibrary<'_>) -> Result<()> {
        let kinds = Vec::from_iter(self.content.registry.all_kinds());
        for (kind, file) in &self.overrides {
            if !kinds.contains(&kind.as_str()) {
                let help = suggest(kind, &kinds);
                return Err(Failure::Input(format!("--model: unknown kind `{kind}`; {help}")));
            }
            library
                .load_file(file, kind == LEVEL)
                .map_err(|failure| Failure::Input(format!("--model {kind}: {}", failure.cause)))?;
        }
        Ok(())
    }

    /// Reads the text of an included scene, and appends its file to `files`.
    fn read_included(
        &self,
        name: &str,
        files: &mut Vec<PathBuf>,
    ) -> std::result::Result<String, LoadFailure> {
        let source = Self::new(self.content, name, &self.folder, &[]);
        files.extend(source.file.clone());
        let text = source.text().and_then(|bytes| {
            onigokko_document::check_size(&source.name, &bytes, onigokko_world::scene::MAX_BYTES)?;
            Ok(onigokko_document::text(&source.name, &bytes)?.into_owned())
        });
        text.map_err(|failure| LoadFailure {
            cause: failure.to_string().lines().next().unwrap_or_default().to_owned(),
            help: "give the path of a scene, from this file's folder".into(),
        })
    }
}

fn warn_of_rules_that_cannot_repeat(scene: &Scene) {
    for rule in scene.section::<Rules>().into_iter().flat_map(Rules::repeating_in_vain) {
        tracing::warn!(
            "{}: `{}` has `repeat`, but fires only once, as the rule that it waits for does. For a timer, use `every`",
            scene.origin.name,
            rule.name
        );
    }
}

fn is_gltf(file: &Path) -> bool {
    file.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("glb") || extension.eq_ignore_ascii_case("gltf")
    })
}

/// Generates the TOML of a scene for a model file that the user has opened directly. The scene has
/// a daytime sky, and the model as its level (the environment to walk in).
fn scene_of_one_level(model: &Path) -> String {
    let file_name = model.file_name().unwrap_or_default().display();
    let quoted_path = toml_edit::Value::from(format!("./{file_name}"));
    format!("sky = \"day\"\n[[entity]]\nkind = \"{LEVEL}\"\nmodel = {quoted_path}\n")
}
