//! Finds the model and sound files of a recorded scene, which stores only names and measurements.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_model::{Model, Roles};
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, LoadFailure, Measurements, is_a_path};

use super::content::GameContent;
use super::files::resolve_path;
use super::library::read_and_orient;
use super::model_file::read_model;
use super::sounds::SoundChecker;
use crate::assets::clip_roles::clip_roles;
use crate::assets::loaded::LoadedScene;
use crate::assets::sound_file::Sound;
use crate::failure::{Failure, Result};

/// The places to look for a recorded scene's files.
///
/// A model's name is its path from the folder in which the run was started, which is unknown. So
/// the name is tried from the folder of the script or recording, and from each folder above that.
#[derive(Clone, Default)]
pub struct ModelSearch {
    folders: Vec<PathBuf>,
    /// The files that this run has already read, with the exact paths that it used.
    already_read: Vec<PathBuf>,
    /// Whether a missing or changed model is an error, instead of being drawn as a stand-in.
    is_strict: bool,
}

impl ModelSearch {
    /// Searches near the script or recording `file`. `already_read` lists the files that this run
    /// has read so far.
    pub fn near(file: Option<&Path>, already_read: &[PathBuf]) -> Self {
        let file = file.and_then(|file| path::absolute(file).ok()).unwrap_or_default();
        // A `..` in the path would make its ancestors depend on the working folder.
        let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
        let folders =
            folder.iter().flat_map(|folder| folder.ancestors()).map(Path::to_owned).collect();
        Self { folders, already_read: already_read.to_vec(), is_strict: false }
    }

    /// Also looks in `folder` and those above it, whether or not it exists yet.
    pub fn also_in(mut self, folder: &Path) -> Self {
        let folder = path::absolute(Path::new(".").join(folder)).unwrap_or_default();
        self.folders.extend(folder.ancestors().map(Path::to_owned));
        self
    }

    /// Makes the search strict, for pictures that a test compares. A missing or changed model is
    /// then an error instead of a grey stand-in, and models are not looked for in the working
    /// folder.
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Loads the models of `scene`, and finds its sounds.
    ///
    /// If a model is missing or has changed, a grey stand-in of the recorded size takes its place,
    /// with a warning. A strict search fails instead.
    pub fn load(&self, content: GameContent<'_>, scene: &Arc<Scene>) -> Result<LoadedScene> {
        let model = |measured: &Measurements| match self.find_model(content, measured) {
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

    /// Finds each sound of `scene`. A missing one is `None`.
    pub fn sounds(&self, content: GameContent<'_>, scene: &Scene) -> Vec<Option<Sound>> {
        let mut checker = SoundChecker::new(content.sounds);
        let folders = self.sound_folders(scene);
        let sound = |name: &String| {
            let found = folders.iter().find_map(|folder| checker.check(folder, name).ok());
            if found.is_none() {
                tracing::debug!("the sound {} is missing, so it is silent", printable(name));
            }
            found
        };
        scene.sounds.iter().map(sound).collect()
    }

    /// The existing files that the recorded path `name` may refer to, the most likely first.
    pub fn files_called(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let folders = self.folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
        folders.map(move |folder| resolve_path(folder, name)).filter(|file| file.is_file())
    }

    /// Lists the files that a command's outputs must not overwrite: those that this run has read
    /// already, and those that it would read to show `scenes`.
    ///
    /// A model's buffers and textures are named inside the model, so each model that is not listed
    /// yet is loaded to find them. For a sound, every path where it might be is listed.
    pub fn files_used_by(&self, scenes: &[Arc<Scene>]) -> Vec<PathBuf> {
        let mut files = self.already_read.clone();
        for scene in scenes {
            let names = scene.models.iter().map(|measured| &measured.name);
            for name in names.filter(|name| !name.starts_with(BUILT_IN)) {
                for file in self.files_called(name) {
                    // A model that this run loaded is listed under `name`, which may be another
                    // spelling of the path `file`.
                    let is_listed =
                        files.contains(&file) || self.already_read.contains(&name.into());
                    if !is_listed {
                        // A model that fails to load has still named the files that it asked for.
                        read_model(&file, &mut files).ok();
                    }
                }
            }
            let folders = self.sound_folders(scene);
            for name in scene.sounds.iter().filter(|name| is_a_path(name)) {
                files.extend(folders.iter().map(|folder| resolve_path(folder, name)));
            }
        }
        files
    }

    /// The folders that a recorded scene's sound paths may be relative to.
    ///
    /// The paths start from the scene's folder, but that was recorded relative to an unknown
    /// working folder. So each search folder is tried both with and without the scene's folder
    /// appended.
    fn sound_folders(&self, scene: &Scene) -> Vec<PathBuf> {
        let scene_folder = Path::new(&scene.origin.name).parent().unwrap_or(Path::new(""));
        let nearby =
            self.folders.iter().flat_map(|folder| [folder.join(scene_folder), folder.clone()]);
        nearby.chain([scene_folder.to_owned()]).collect()
    }

    /// Finds and loads the model that `measured` was taken from.
    ///
    /// Several files may have its name, so this takes the first whose bounds match. If none does,
    /// the error says what was wrong with the most likely file, or that the model is missing.
    fn find_model(
        &self,
        content: GameContent<'_>,
        measured: &Measurements,
    ) -> std::result::Result<Model, String> {
        let name = &measured.name;
        let missing = format!("the model {} is missing", printable(name));
        if let Some(name) = name.strip_prefix(BUILT_IN) {
            return content.models.model(name).map_err(|_| missing);
        }

        let roles = clip_roles(content.registry);
        let mut causes = Vec::new();
        for file in self.model_candidates(name) {
            match read_as_measured(&file, measured, &roles) {
                Ok(model) if model.bounds() == measured.bounds => return Ok(model),
                Ok(model) => {
                    let [min, max] = model.bounds();
                    let [old_min, old_max] = measured.bounds;
                    causes.push(format!(
                        "the model {} has changed: its bounds are {min} to {max}, and the run's `measurements` say {old_min} to {old_max}",
                        printable(file.display())
                    ));
                }
                Err(failure) => causes.push(failure.cause),
            }
        }
        Err(causes.into_iter().next().unwrap_or(missing))
    }

    /// The files that may hold the model `name`, the most likely first.
    fn model_candidates(&self, name: &str) -> Vec<PathBuf> {
        let from_working_folder = PathBuf::from(name);
        // If this run loaded the model itself, `name` is the exact path that it used. A search
        // could only find a different file with the same name.
        if self.already_read.contains(&from_working_folder) {
            return vec![from_working_folder];
        }
        let nearby = self.folders.iter().map(|folder| resolve_path(folder, name));
        // A strict search must give the same result from any working folder.
        let fallback = (!self.is_strict).then_some(from_working_folder);
        nearby.chain(fallback).filter(|file| file.is_file()).collect()
    }
}

/// Reads a model in the orientation that it had when `measured` was taken from it.
///
/// A level (a whole environment) keeps the orientation of its file, and any other model is stood
/// upright. The measurements do not say which this model was. But a level's measurements always
/// include collision triangles (`geometry`). So if they are present, the model is first read as a
/// level, and that is accepted if its bounds match.
fn read_as_measured(
    file: &Path,
    measured: &Measurements,
    roles: &Roles,
) -> std::result::Result<Model, LoadFailure> {
    let read = |is_a_level| read_and_orient(file, is_a_level, roles, &mut Vec::new());
    if measured.geometry.is_some()
        && let Ok(level) = read(true)
        && level.bounds() == measured.bounds
    {
        return Ok(level);
    }
    read(false)
}
