//! Finds scenes and their models, built in or on disk.

mod files;
mod library;
mod model_file;
mod search;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use files::{path_from, read_script, read_up_to, relative_to};
use library::Library;
pub use library::{built_in_model, no_such_clip};
pub use model_file::read_model;
use onigokko_assets::SCENES;
use onigokko_document::suggest;
use onigokko_model::Model;
use onigokko_sim::Scene;
use onigokko_sim::scene::Measured;
pub use search::ModelSearch;

use crate::failure::{Failure, Result};

/// A scene, and the model behind each of its measurements.
pub struct StagedScene {
    pub scene: Arc<Scene>,
    pub models: Vec<Arc<Model>>,
}

/// Where a scene comes from, and so how to load it again.
#[derive(Clone)]
pub struct SceneSource {
    /// `None` for a built-in scene.
    pub file: Option<PathBuf>,
    pub name: String,
    /// What the paths of its models start from.
    folder: PathBuf,
    /// For a scene that has no file of its own.
    written: Option<String>,
    /// The models that the command line gives to whole kinds.
    overrides: Vec<(String, PathBuf)>,
    /// Measurements that stand in for model files.
    measured: Vec<Measured>,
}

impl SceneSource {
    /// `scene` is a built-in name, or else a path from `folder`.
    pub fn new(scene: &str, folder: &Path, overrides: &[(String, PathBuf)]) -> Self {
        let file = SCENES.get(scene).is_none().then(|| relative_to(folder, scene));
        let name = file.as_ref().map_or(scene.to_owned(), |file| file.display().to_string());
        let folder = file.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Self {
            file,
            name,
            folder,
            written: None,
            overrides: overrides.to_vec(),
            measured: Vec::new(),
        }
    }

    pub fn written(name: &str, text: String, overrides: &[(String, PathBuf)]) -> Self {
        Self { file: None, written: Some(text), ..Self::new(name, Path::new(""), overrides) }
    }

    /// The folder of its models, if it has no file to give one.
    pub fn in_folder(self, folder: &Path) -> Self {
        if self.file.is_some() { self } else { Self { folder: folder.to_owned(), ..self } }
    }

    pub fn measured_as(self, measured: &[Measured]) -> Self {
        Self { measured: measured.to_vec(), ..self }
    }

    pub fn text(&self) -> Result<Cow<'_, [u8]>> {
        let Some(file) = &self.file else {
            let written = self.written.as_deref().map(str::as_bytes);
            return Ok(written.or(SCENES.get(&self.name)).unwrap_or_default().into());
        };
        read_up_to(file, onigokko_sim::scene::MAX_BYTES as u64).map(Cow::Owned).map_err(|failure| {
            match file.extension() {
                None => Failure::Input(format!(
                    "{failure}\n  help: for a built-in scene, {}; for the commands, see `onigokko --help`",
                    suggest(&self.name, &SCENES.names())
                )),
                Some(_) => failure,
            }
        })
    }

    /// Loads it. `files` gains each file that was asked for, found or not.
    pub fn load(&self, files: &mut Vec<PathBuf>) -> Result<StagedScene> {
        files.extend(self.file.clone());
        let mut library = Library::new(self, files);
        for (kind, file) in &self.overrides {
            library
                .file(file)
                .map_err(|failure| Failure::Input(format!("--model {kind}: {}", failure.cause)))?;
        }
        let scene =
            Scene::parse(&self.name, &self.text()?, &mut |request| library.measure(request))?;
        let models = scene.models.iter().map(|measured| library.model(measured)).collect();
        Ok(StagedScene { scene: Arc::new(scene), models })
    }
}
