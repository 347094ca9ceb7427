//! Finds the user's own files behind a recorded scene, so that a generated test feels an edit to them.
//! What cannot be found is taken from the recording.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::plain;
use onigokko_replay::script::{ModelFile, SceneChoice};
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, Measured};

use crate::app::App;
use crate::assets::{ModelSearch, path_from, relative_to};
use crate::failure::Result;
use crate::options::WorldChoice;
use crate::runtime::scripted::load_choice;

pub struct OwnFiles<'a> {
    pub app: &'static App,
    pub search: &'a ModelSearch,
    /// What the script's paths start from. It need not exist yet.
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
    /// How a script names each of a run's scenes. Only one that has no file gets a `text`.
    pub fn choose(&self, scenes: &[Arc<Scene>]) -> Vec<SceneChoice> {
        let mut choices = Vec::from_iter(scenes.iter().map(|scene| self.unchanged(scene)));
        // A run with hot reloads has several versions of one file. If the file has been edited since
        // then, it stands for the last of them.
        for (number, scene) in scenes.iter().enumerate().rev() {
            let mut versions = scenes.iter().zip(&choices);
            let is_taken = versions
                .any(|(other, choice)| other.origin.name == scene.origin.name && choice.is_some());
            if !is_taken {
                choices[number] = self.edited(scene);
            }
        }
        let all = choices.into_iter().zip(scenes);
        all.map(|(choice, scene)| self.for_the_script(choice.unwrap_or_else(|| self.copied(scene))))
            .collect()
    }

    /// The built-in scene or the user's file, if it still plays just as `scene` does.
    fn unchanged(&self, scene: &Scene) -> Option<SceneChoice> {
        let sources = match self.app.scenes.get(&scene.origin.name) {
            Some(_) => vec![Source::BuiltIn],
            None => self.search.files_called(&scene.origin.name).map(Source::File).collect(),
        };
        sources.iter().find_map(|source| self.matching(scene, source))
    }

    /// The user's file, though it no longer gives `scene`.
    fn edited(&self, scene: &Scene) -> Option<SceneChoice> {
        let name = &scene.origin.name;
        if self.app.scenes.get(name).is_some() {
            return None;
        }
        // Several files may have that name, and the one with most of the recorded lines is meant.
        let recorded_lines: HashSet<_> = scene.origin.text.lines().collect();
        let shared_lines = |file: &PathBuf| {
            let text = fs::read_to_string(file).unwrap_or_default();
            text.lines().collect::<HashSet<_>>().intersection(&recorded_lines).count()
        };
        let file = self.search.files_called(name).max_by_key(shared_lines)?;
        let shown = plain(file.display());
        let choice = self.choice(scene, &Source::File(file), false);
        match self.load(&choice) {
            Ok(_) => tracing::warn!(
                "{shown} or one of its models has changed since the run, so the test may fail"
            ),
            Err(failure) => tracing::warn!("the test cannot run until this is fixed: {failure}"),
        }
        Some(choice)
    }

    fn load(&self, choice: &SceneChoice) -> Result<Arc<Scene>> {
        load_choice(self.app, choice, Path::new(""), &WorldChoice::default(), &mut Vec::new())
    }

    fn copied(&self, scene: &Scene) -> SceneChoice {
        tracing::warn!(
            "the test has a copy of {}, since that version of it was not found",
            plain(&scene.origin.name)
        );
        self.matching(scene, &Source::Recorded)
            .unwrap_or_else(|| self.choice(scene, &Source::Recorded, true))
    }

    /// A choice that gives `scene`. Built-in models are pinned only if they have changed since the run.
    fn matching(&self, scene: &Scene, source: &Source) -> Option<SceneChoice> {
        let gives_the_scene =
            |choice: &SceneChoice| self.load(choice).is_ok_and(|loaded| *loaded == *scene);
        let unpinned = self.choice(scene, source, false);
        match self.load(&unpinned) {
            Ok(loaded) if *loaded == *scene => Some(unpinned),
            Ok(_) => Some(self.choice(scene, source, true)).filter(gives_the_scene),
            // Pins would only hide what is wrong with the file.
            Err(_) => None,
        }
    }

    /// Its paths start from the working folder.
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
            if is_built_in && !pins_built_in_models || source.finds(measured, &origin.name) {
                continue;
            }
            let Some(file) = self.search.files_called(name).next().filter(|_| !is_built_in) else {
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

    /// Makes its paths start from the script's folder.
    fn for_the_script(&self, mut choice: SceneChoice) -> SceneChoice {
        let rebase = |path: &mut String| {
            if let Some(relative) = path_from(self.script_folder, Path::new(path)) {
                *path = relative;
            }
        };
        if choice.text.is_none() && self.app.scenes.get(&choice.scene).is_none() {
            rebase(&mut choice.scene);
            // A file may be named like a built-in scene.
            if self.app.scenes.get(&choice.scene).is_some() {
                choice.scene.insert_str(0, "./");
            }
        }
        for file in &mut choice.models {
            rebase(&mut file.path);
        }
        for Measured { measurements, .. } in choice.measurements.iter().flatten() {
            if !measurements.name.starts_with(BUILT_IN) {
                let name = plain(&measurements.name);
                tracing::warn!("{name} was not found, so the test has its recorded shape");
            }
        }
        choice
    }
}

impl Source {
    /// Whether the scene finds this model's file by itself. `--model` gives a kind another file than
    /// its scene names.
    fn finds(&self, measured: &Measured, recorded_scene_name: &str) -> bool {
        let (Self::File(scene_file), Some(model)) = (self, &measured.model) else { return false };
        let beside = |scene: &Path| relative_to(scene.parent().unwrap_or(scene), model);
        beside(Path::new(recorded_scene_name)) == Path::new(&measured.measurements.name)
            && beside(scene_file).is_file()
    }
}
