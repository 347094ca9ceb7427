//! Finds again the models of a scene that holds only their names and measurements.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use onigokko_document::plain;
use onigokko_model::Model;
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, Measurements, is_a_path};

use super::content::Content;
use super::files::relative_to;
use super::library::read;
use super::model_file::read_model;
use super::sounds::SoundChecker;
use crate::assets::embedded::Embedded;
use crate::assets::loaded::LoadedScene;
use crate::assets::sound_file::Sound;
use crate::failure::{Failure, Result};

/// A model's name is its path from wherever the run was started. So it is tried from the folder of the
/// script or recording, and from each folder above that.
#[derive(Clone, Default)]
pub struct ModelSearch {
    folders: Vec<PathBuf>,
    /// Files that this run has itself read, by these very paths.
    read: Vec<PathBuf>,
    /// A model that is missing or has changed is an error, and is not drawn as a box.
    is_strict: bool,
}

impl ModelSearch {
    /// For a run that came from `file`, and for which `read` were read.
    pub fn near(file: Option<&Path>, read: &[PathBuf]) -> Self {
        let file = file.and_then(|it| path::absolute(it).ok()).unwrap_or_default();
        // A `..` in the path would make its ancestors depend on the working folder.
        let folder = file.parent().and_then(|it| it.canonicalize().ok());
        let folders = folder.iter().flat_map(|it| it.ancestors()).map(Path::to_owned).collect();
        Self { folders, read: read.to_vec(), is_strict: false }
    }

    /// Also looks in `folder` and those above it, whether or not it exists yet.
    pub fn also_in(mut self, folder: &Path) -> Self {
        let folder = path::absolute(Path::new(".").join(folder)).unwrap_or_default();
        self.folders.extend(folder.ancestors().map(Path::to_owned));
        self
    }

    /// For a picture that is to be judged. The working folder plays no part.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub fn load(&self, content: Content<'_>, scene: &Arc<Scene>) -> Result<LoadedScene> {
        let model = |measured: &Measurements| match self.find(content.models, measured) {
            Ok(model) => Ok(Arc::new(model)),
            Err(cause) if self.is_strict => Err(Failure::Input(cause)),
            Err(cause) => {
                tracing::warn!("{cause}, so it is shown as its body");
                Ok(Arc::new(crate::assets::shapes::stand_in(measured)))
            }
        };
        let models = scene.models.iter().map(model).collect::<Result<_>>()?;
        Ok(LoadedScene::new(Arc::clone(scene), models, self.sounds(content, scene)))
    }

    pub fn sounds(&self, content: Content<'_>, scene: &Scene) -> Vec<Option<Sound>> {
        let mut checker = SoundChecker::new(content.sounds);
        let folders = self.sound_folders(scene);
        let sound = |name: &String| {
            let found = folders.iter().find_map(|folder| checker.check(folder, name).ok());
            if found.is_none() {
                tracing::debug!("the sound {} is missing, so it is silent", plain(name));
            }
            found
        };
        scene.sounds.iter().map(sound).collect()
    }

    /// The existing files that a run may have meant by `name`, the likeliest first.
    pub fn files_called(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let folders = self.folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
        folders.map(move |folder| relative_to(folder, name)).filter(|file| file.is_file())
    }

    /// Every file that has been read, or would be read to show these scenes. That takes in a model's
    /// buffers and textures, so it loads each model that has not been loaded.
    pub fn files_used_by(&self, scenes: &[Arc<Scene>]) -> Vec<PathBuf> {
        let mut files = self.read.clone();
        for scene in scenes {
            let names = scene.models.iter().map(|measured| &measured.name);
            for name in names.filter(|name| !name.starts_with(BUILT_IN)) {
                for file in self.files_called(name) {
                    let is_known = files.contains(&file) || self.read.contains(&name.into());
                    if !is_known {
                        // A model that fails to load has still named the files that it asked for.
                        read_model(&file, &mut files).ok();
                    }
                }
            }
            let folders = self.sound_folders(scene);
            for name in scene.sounds.iter().filter(|name| is_a_path(name)) {
                files.extend(folders.iter().map(|folder| relative_to(folder, name)));
            }
        }
        files
    }

    /// What the paths of a scene's sounds may start from.
    fn sound_folders(&self, scene: &Scene) -> Vec<PathBuf> {
        let own = Path::new(&scene.origin.name).parent().unwrap_or(Path::new(""));
        let near = self.folders.iter().flat_map(|folder| [folder.join(own), folder.clone()]);
        near.chain([own.to_owned()]).collect()
    }

    fn find(
        &self,
        built_in: &Embedded,
        measured: &Measurements,
    ) -> std::result::Result<Model, String> {
        let (name, own) = (&measured.name, PathBuf::from(&measured.name));
        let missing = format!("the model {} is missing", plain(name));
        if let Some(name) = name.strip_prefix(BUILT_IN) {
            return built_in.model(name).map_err(|_| missing);
        }
        let near = self.folders.iter().map(|folder| relative_to(folder, name));
        let files: Vec<_> = match self.read.contains(&own) {
            true => vec![own],
            false => {
                near.chain((!self.is_strict).then_some(own)).filter(|it| it.is_file()).collect()
            }
        };
        let mut causes = Vec::new();
        for file in files {
            // Only a level is left as its file has it, and a level has triangles.
            let as_a_level =
                measured.geometry.as_ref().and_then(|_| read(&file, true, &mut Vec::new()).ok());
            match as_a_level
                .filter(|it| it.bounds() == measured.bounds)
                .map_or_else(|| read(&file, false, &mut Vec::new()), Ok)
            {
                Ok(model) if model.bounds() == measured.bounds => return Ok(model),
                Ok(model) => {
                    let ([min, max], [old_min, old_max]) = (model.bounds(), measured.bounds);
                    causes.push(format!(
                        "the model {} has changed: its bounds are {min} to {max}, and the run's `measurements` say {old_min} to {old_max}",
                        plain(file.display())
                    ));
                }
                Err(failure) => causes.push(failure.cause),
            }
        }
        Err(causes.into_iter().next().unwrap_or(missing))
    }
}
