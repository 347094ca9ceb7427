//! Finds again the models of a scene that holds only their names and measurements.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use onigokko_audio::Clip;
use onigokko_document::plain;
use onigokko_model::Model;
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, Measurements};

use super::files::{path_from, relative_to};
use super::library::read;
use super::sounds::read_sound;
use crate::app::App;
use crate::embedded::Embedded;
use crate::failure::{Failure, Result};
use crate::loaded::LoadedScene;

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

    /// For a picture that is to be judged. The working folder plays no part.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub fn load(&self, app: &App, scene: &Arc<Scene>) -> Result<LoadedScene> {
        let model = |measured: &Measurements| match self.find(&app.looks.models, measured) {
            Ok((_, model)) => Ok(Arc::new(model)),
            Err(cause) if self.is_strict => Err(Failure::Input(cause)),
            Err(cause) => {
                tracing::warn!("{cause}, so it is shown as its body");
                Ok(Arc::new(crate::shapes::stand_in(measured)))
            }
        };
        let models = scene.models.iter().map(model).collect::<Result<_>>()?;
        Ok(LoadedScene::new(Arc::clone(scene), models, self.sounds(app, scene)))
    }

    pub fn sounds(&self, app: &App, scene: &Scene) -> Vec<Option<Clip>> {
        let own = Path::new(&scene.origin.name).parent().unwrap_or(Path::new(""));
        let folders = || {
            self.folders.iter().flat_map(|it| [it.join(own), it.clone()]).chain([own.to_owned()])
        };
        let sound = |name: &String| {
            let clip =
                folders().find_map(|it| read_sound(&app.sounds, &it, name, &mut Vec::new()).ok());
            if clip.is_none() {
                tracing::debug!("the sound {} is missing, so it is silent", plain(name));
            }
            clip
        };
        scene.sounds.iter().map(sound).collect()
    }

    /// The name by which a search from `folder` finds the model.
    pub fn name_from(&self, built_in: &Embedded, folder: &Path, measured: &Measurements) -> String {
        let file = self.find(built_in, measured).ok().and_then(|(file, _)| file);
        file.and_then(|file| path_from(folder, &file)).unwrap_or_else(|| measured.name.clone())
    }

    /// The model, and its file unless it is built in.
    fn find(
        &self,
        built_in: &Embedded,
        measured: &Measurements,
    ) -> std::result::Result<(Option<PathBuf>, Model), String> {
        let (name, own) = (&measured.name, PathBuf::from(&measured.name));
        let missing = format!("the model {} is missing", plain(name));
        if let Some(name) = name.strip_prefix(BUILT_IN) {
            return built_in.model(name).map(|model| (None, model)).map_err(|_| missing);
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
                Ok(model) if model.bounds() == measured.bounds => return Ok((Some(file), model)),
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
