//! Finds the user's own files behind a recorded scene, so that a generated test feels an edit to them.
//! What cannot be found is taken from the recording.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::plain;
use onigokko_replay::script::{SceneChoice, StandIn};
use onigokko_world::Scene;
use onigokko_world::scene::{BUILT_IN, Measured};

use crate::app::App;
use crate::load::{ModelSearch, path_from, relative_to};
use crate::options::WorldChoice;
use crate::scripted::load_choice;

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
        let file = self.search.files_called(name).next()?;
        tracing::warn!(
            "{} or one of its models has changed since the run, so the test may fail",
            plain(file.display())
        );
        Some(self.choice(scene, &Source::File(file), false))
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
        let gives_the_scene = |choice: &SceneChoice| {
            load_choice(self.app, choice, Path::new(""), &WorldChoice::default(), &mut Vec::new())
                .is_ok_and(|loaded| *loaded == *scene)
        };
        [false, true].into_iter().map(|pins| self.choice(scene, source, pins)).find(gives_the_scene)
    }

    /// Its paths start from the working folder.
    fn choice(&self, scene: &Scene, source: &Source, pins_built_in_models: bool) -> SceneChoice {
        let origin = &scene.origin;
        let mut stand_ins = Vec::new();
        for measured in &origin.models {
            let stand_in = if measured.measurements.name.starts_with(BUILT_IN) {
                pins_built_in_models.then(|| StandIn::Measured(measured.clone()))
            } else {
                self.stand_in(measured, &origin.name, source)
            };
            stand_ins.extend(stand_in.filter(|new| !stand_ins.contains(new)));
        }
        let choice = match source {
            Source::BuiltIn => SceneChoice::named(&origin.name),
            Source::File(file) => SceneChoice::named(&Path::new(".").join(file).to_string_lossy()),
            // A copy is not beside its sounds, and any list of measurements lets it do without them.
            Source::Recorded => {
                let copy = SceneChoice::self_contained(origin);
                return SceneChoice { measurements: Some(stand_ins), ..copy };
            }
        };
        SceneChoice { measurements: (!stand_ins.is_empty()).then_some(stand_ins), ..choice }
    }

    /// What a script must say of a model in a file. `None` if the scene finds that file by itself.
    fn stand_in(&self, measured: &Measured, scene_name: &str, source: &Source) -> Option<StandIn> {
        let name = &measured.measurements.name;
        if let (Source::File(scene_file), Some(model)) = (source, &measured.model) {
            let beside = |scene: &Path| relative_to(scene.parent().unwrap_or(scene), model);
            // `--model` gives a kind another file than its scene names.
            let is_the_scenes_own = beside(Path::new(scene_name)) == Path::new(name);
            if is_the_scenes_own && beside(scene_file).is_file() {
                return None;
            }
        }
        let Some(file) = self.search.files_called(name).next() else {
            return Some(StandIn::Measured(measured.clone()));
        };
        Some(StandIn::File {
            kind: measured.kind.clone(),
            model: measured.model.clone(),
            path: file.to_string_lossy().into_owned(),
        })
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
        for stand_in in choice.measurements.iter_mut().flatten() {
            match stand_in {
                StandIn::File { path, .. } => rebase(path),
                StandIn::Measured(Measured { measurements, .. }) => {
                    if !measurements.name.starts_with(BUILT_IN) {
                        let name = plain(&measurements.name);
                        tracing::warn!("{name} was not found, so the test has its recorded shape");
                    }
                }
            }
        }
        choice
    }
}
