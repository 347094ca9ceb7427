//! Finds the user's own files behind a recorded scene, so that edits to them affect a generated
//! test.
//!
//! Anything that cannot be found is copied from the recording. A model is "pinned" when the script
//! holds its recorded measurements instead of loading it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::printable;
use onigokko_replay::script::{ModelFile, SceneChoice};
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, Measured};

use crate::app::App;
use crate::assets::{ModelSearch, path_from, resolve_path};
use crate::failure::Result;
use crate::options::WorldChoice;
use crate::runtime::scripted::load_choice;

pub struct OwnFiles<'a> {
    pub app: &'static App,
    pub search: &'a ModelSearch,
    /// The folder that the script's paths are relative to. It need not exist yet.
    pub script_folder: &'a Path,
}

/// Where a script gets a scene's text.
enum Source {
    BuiltIn,
    File(PathBuf),
    /// The recording's copy.
    Recorded,
}

impl OwnFiles<'_> {
    /// Decides how the generated script refers to each of a run's scenes. The result has one choice
    /// for each of `scenes`, with the scene that it loads today.
    ///
    /// The best choice is a built-in scene or a file that is unchanged. The next best is a file
    /// that has been edited since the run. As a last resort, the scene's text is copied from the
    /// recording.
    pub fn choose(&self, scenes: &[Arc<Scene>]) -> Vec<(SceneChoice, Result<Arc<Scene>>)> {
        let mut choices = Vec::from_iter(scenes.iter().map(|scene| self.find_unchanged(scene)));

        // Hot reloads give a run several versions of one file. If the file on disk matches none of
        // them, it has been edited since the run, and is used for the last version. Going backwards
        // reaches that version first.
        for (number, scene) in scenes.iter().enumerate().rev() {
            let mut versions = scenes.iter().zip(&choices);
            let file_is_in_use = versions
                .any(|(other, choice)| other.origin.name == scene.origin.name && choice.is_some());
            if !file_is_in_use {
                choices[number] = self.find_edited(scene);
            }
        }

        let mut complete = Vec::new();
        for (choice, scene) in choices.into_iter().zip(scenes) {
            let choice = choice.unwrap_or_else(|| self.copy_from_recording(scene));
            let loaded = self.load(&choice);
            complete.push((self.relative_to_script(choice), loaded));
        }
        complete
    }

    /// Looks for the built-in scene or the user's file that the recorded `scene` came from. Returns
    /// a script's reference to it, but only if loading it today gives exactly `scene`.
    fn find_unchanged(&self, scene: &Scene) -> Option<SceneChoice> {
        let sources = match self.app.scenes.get(&scene.origin.name) {
            Some(_) => vec![Source::BuiltIn],
            None => self.search.files_called(&scene.origin.name).map(Source::File).collect(),
        };
        sources.iter().find_map(|source| self.matching_choice(scene, source))
    }

    /// A choice that names the user's scene file, although the file has changed since `scene` was
    /// recorded. It logs a warning about that. Returns `None` for a built-in scene, or if no file
    /// is found.
    fn find_edited(&self, scene: &Scene) -> Option<SceneChoice> {
        let name = &scene.origin.name;
        if self.app.scenes.get(name).is_some() {
            return None;
        }

        // If several files have that name, pick the one that shares the most lines with the
        // recording.
        let recorded_lines: HashSet<_> = scene.origin.text.lines().collect();
        let shared_lines = |file: &PathBuf| {
            let text = fs::read_to_string(file).unwrap_or_default();
            text.lines().collect::<HashSet<_>>().intersection(&recorded_lines).count()
        };
        let file = self.search.files_called(name).max_by_key(shared_lines)?;

        let shown = printable(file.display());
        let choice = self.choice(scene, &Source::File(file), false);
        match self.load(&choice) {
            Ok(_) => tracing::warn!(
                "{shown} or one of its models has changed since the run, so the test may fail"
            ),
            Err(failure) => tracing::warn!("the test cannot run until this is fixed: {failure}"),
        }
        Some(choice)
    }

    /// Loads `choice` as the generated script would, with its paths relative to the working folder.
    fn load(&self, choice: &SceneChoice) -> Result<Arc<Scene>> {
        load_choice(self.app, choice, Path::new(""), &WorldChoice::default(), &mut Vec::new())
    }

    /// Builds a script's reference to `scene` that embeds the recording's copy of its text, and
    /// logs a warning. This is the fallback when the scene's own file cannot be found.
    ///
    /// If no reference loads to exactly `scene`, the result also stores the recorded measurements
    /// of the built-in models.
    fn copy_from_recording(&self, scene: &Scene) -> SceneChoice {
        tracing::warn!(
            "the test has a copy of {}, since that version of it was not found",
            printable(&scene.origin.name)
        );
        self.matching_choice(scene, &Source::Recorded)
            .unwrap_or_else(|| self.choice(scene, &Source::Recorded, true))
    }

    /// Builds a script's reference to the scene text in `source`. Returns it only if loading it
    /// gives exactly the recorded `scene`.
    ///
    /// The first attempt uses the built-in models as they are now. They may have changed since the
    /// run, so a second attempt "pins" them: it stores their recorded measurements in the
    /// reference.
    fn matching_choice(&self, scene: &Scene, source: &Source) -> Option<SceneChoice> {
        let gives_the_scene =
            |choice: &SceneChoice| self.load(choice).is_ok_and(|loaded| *loaded == *scene);
        let unpinned = self.choice(scene, source, false);
        match self.load(&unpinned) {
            Ok(loaded) if *loaded == *scene => Some(unpinned),
            Ok(_) => Some(self.choice(scene, source, true)).filter(gives_the_scene),
            // Pinning would only hide the mistake in the file.
            Err(_) => None,
        }
    }

    /// Builds a script's reference to `scene`, taking the scene's text from `source`. Its paths are
    /// relative to the working folder.
    ///
    /// A model needs no entry if it is built in, or if the scene's file still names it. Any other
    /// model is searched for, and listed by its path. If the search fails, the model is "pinned":
    /// its recorded measurements are stored instead.
    ///
    /// `pins_built_in_models` stores the measurements of the built-in models too.
    fn choice(&self, scene: &Scene, source: &Source, pins_built_in_models: bool) -> SceneChoice {
        let origin = &scene.origin;
        let mut choice = match source {
            Source::BuiltIn => SceneChoice::named(&origin.name),
            Source::File(file) => SceneChoice::named(&Path::new(".").join(file).to_string_lossy()),
            Source::Recorded => SceneChoice {
                measurements: Some(Vec::new()),
                ..SceneChoice::self_contained(origin)
            },
        };
        for measured in &origin.models {
            let name = &measured.measurements.name;
            let is_built_in = name.starts_with(BUILT_IN);
            if (is_built_in && !pins_built_in_models) || source.finds_model(measured, &origin.name)
            {
                continue;
            }
            let found_file = if is_built_in { None } else { self.search.files_called(name).next() };
            let Some(file) = found_file else {
                choice.measurements.get_or_insert_default().push(measured.clone());
                continue;
            };
            let file = ModelFile {
                kind: measured.kind.clone(),
                model: measured.model.clone(),
                path: file.to_string_lossy().into_owned(),
            };
            if !choice.models.contains(&file) {
                choice.models.push(file);
            }
        }
        choice
    }

    /// Rewrites the paths in `choice` to be relative to the script's folder. It also warns about
    /// each model file that was not found, and so is stored only as measurements.
    fn relative_to_script(&self, mut choice: SceneChoice) -> SceneChoice {
        let rebase = |path: &mut String| {
            if let Some(relative) = path_from(self.script_folder, Path::new(path)) {
                *path = relative;
            }
        };
        if choice.text.is_none() && self.app.scenes.get(&choice.scene).is_none() {
            rebase(&mut choice.scene);
            // Keep a file that is named like a built-in scene from being taken for that scene.
            if self.app.scenes.get(&choice.scene).is_some() {
                choice.scene.insert_str(0, "./");
            }
        }
        for file in &mut choice.models {
            rebase(&mut file.path);
        }
        for Measured { measurements, .. } in choice.measurements.iter().flatten() {
            if !measurements.name.starts_with(BUILT_IN) {
                let name = printable(&measurements.name);
                tracing::warn!("{name} was not found, so the test has its recorded shape");
            }
        }
        choice
    }
}

impl Source {
    /// Whether a scene that is loaded from this source would find, by itself, the model file that
    /// the recorded run used. `measured` is the recording's entry for that model, and
    /// `recorded_scene_name` is the path that the scene had in the run.
    ///
    /// Three things must hold. This source is a scene file. The run used the file that the scene
    /// names, and not a replacement from `--model`. And that file still exists, relative to this
    /// source.
    fn finds_model(&self, measured: &Measured, recorded_scene_name: &str) -> bool {
        let (Self::File(scene_file), Some(model)) = (self, &measured.model) else { return false };
        let model_path_from = |scene: &Path| resolve_path(scene.parent().unwrap_or(scene), model);
        let run_used_the_named_file = model_path_from(Path::new(recorded_scene_name))
            == Path::new(&measured.measurements.name);
        run_used_the_named_file && model_path_from(scene_file).is_file()
    }
}
