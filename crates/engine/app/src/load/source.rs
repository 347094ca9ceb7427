//! Where a scene comes from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use onigokko_document::suggest;
use onigokko_replay::script::StandIn;
use onigokko_world::Scene;
use onigokko_world::scene::{LEVEL, Loaders, ModelFailure, is_a_path};

use super::files::{read_up_to, relative_to};
use super::library::Library;
use super::sounds::SoundChecker;
use crate::app::App;
use crate::failure::{Failure, Result};
use crate::loaded::LoadedScene;

/// Where a scene comes from, and so how to load it again.
#[derive(Clone)]
pub struct SceneSource {
    app: &'static App,
    /// `None` for a built-in scene.
    pub(crate) file: Option<PathBuf>,
    pub(crate) name: String,
    /// What the paths of its models start from.
    folder: PathBuf,
    /// For a scene that has no file of its own.
    written: Option<String>,
    /// The models that the command line gives to whole kinds.
    overrides: Vec<(String, PathBuf)>,
    /// A script's `measurements`. A scene that has them does without its sounds too.
    stand_ins: Option<Vec<StandIn>>,
}

impl SceneSource {
    /// `scene` is a built-in name, or else a path from `folder`. `overrides` give models to whole kinds.
    pub fn new(
        app: &'static App,
        scene: &str,
        folder: &Path,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        let file = app.scenes.get(scene).is_none().then(|| relative_to(folder, scene));
        let name = file.as_ref().map_or(scene.to_owned(), |file| file.display().to_string());
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Self {
            app,
            file,
            name,
            folder,
            written: None,
            overrides: overrides.to_vec(),
            stand_ins: None,
        }
    }

    /// A scene that is given as its text. `name` is what errors call it.
    pub fn written(
        app: &'static App,
        name: &str,
        text: String,
        overrides: &[(String, PathBuf)],
    ) -> Self {
        Self { file: None, written: Some(text), ..Self::new(app, name, Path::new(""), overrides) }
    }

    /// The folder of its models, if it has no file to give one.
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        if self.file.is_some() { self } else { Self { folder: folder.to_owned(), ..self } }
    }

    /// `folder` is what the paths in `stand_ins` start from.
    pub(crate) fn with_stand_ins(self, mut stand_ins: Option<Vec<StandIn>>, folder: &Path) -> Self {
        for stand_in in stand_ins.iter_mut().flatten() {
            if let StandIn::File { path, .. } = stand_in {
                *path = relative_to(folder, path).to_string_lossy().into_owned();
            }
        }
        Self { stand_ins, ..self }
    }

    pub(crate) fn text(&self) -> Result<Cow<'_, [u8]>> {
        let Some(file) = &self.file else {
            let written = self.written.as_deref().map(str::as_bytes);
            return Ok(written.or(self.app.scenes.get(&self.name)).unwrap_or_default().into());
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
                    suggest(&self.name, &self.app.scenes.names()),
                    self.app.id()
                )),
                Some(_) => failure,
            }
        })
    }

    /// Loads it. `files` gains each file that was asked for, found or not.
    pub(crate) fn load(&self, files: &mut Vec<PathBuf>) -> Result<LoadedScene> {
        files.extend(self.file.clone());
        let mut library = Library::new(
            &self.app.looks.models,
            &self.folder,
            &self.overrides,
            self.stand_ins.as_deref().unwrap_or_default(),
            files,
        );
        let kinds = Vec::from_iter(self.app.registry.all_kinds());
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
        let mut included = Vec::new();
        let mut sound_files = Vec::new();
        let mut sounds = Vec::new();
        let mut checker = SoundChecker::new(&self.app.sounds);
        let mut sound = |name: &str| {
            sound_files.extend(is_a_path(name).then(|| relative_to(&self.folder, name)));
            match checker.check(&self.folder, name) {
                Ok(sound) => sounds.push(Some(sound)),
                Err(_) if self.stand_ins.is_some() => sounds.push(None),
                Err(failure) => return Err(failure),
            }
            Ok(())
        };
        let loaders = Loaders {
            measure: &mut |request| library.measure(request),
            include: &mut |name| self.include(name, &mut included),
            sound: &mut sound,
        };
        let scene = self
            .text()
            .and_then(|text| Ok(Scene::load(&self.name, &text, loaders, &self.app.registry)?));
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
        let source = Self::new(self.app, name, &self.folder, &[]);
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
