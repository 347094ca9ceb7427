//! Loads and measures the models that a scene asks for: built in, from files, or recorded.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::{printable, suggest};
use onigokko_model::{Model, Roles};
use onigokko_replay::script::ModelFile;
use onigokko_world::scene::{
    BUILT_IN, LEVEL, LoadFailure, Measured, Measurements, ModelPart, ModelRequest,
};
use onigokko_world::space::Geometry;

use super::files::resolve_path;
use super::model_file::read_model;
use crate::assets::clip_roles::clip_roles;
use crate::assets::content::GameContent;

/// The models of one scene load. Each is read once, however many entities use it.
pub struct ModelLibrary<'a> {
    content: GameContent<'a>,
    /// This field and the next three are borrowed from the [`SceneSource`](super::SceneSource).
    folder: &'a Path,
    overrides: &'a [(String, PathBuf)],
    measured: &'a [Measured],
    model_files: &'a [ModelFile],
    /// Collects every file that was asked for.
    requested_files: &'a mut Vec<PathBuf>,
    loaded: Vec<LoadedModel>,
}

struct LoadedModel {
    model: Arc<Model>,
    measurements: Measurements,
    is_a_level: bool,
    /// The collision triangles, which are extracted when they are first needed.
    geometry: Option<Arc<Geometry>>,
}

impl LoadedModel {
    /// Whether `measured` was taken from this model. The bounds count as well as the name, because
    /// a file can be loaded in two orientations.
    fn matches(&self, measured: &Measurements) -> bool {
        self.measurements.name == measured.name && self.measurements.bounds == measured.bounds
    }
}

type MeasureResult = Result<Measurements, LoadFailure>;

impl<'a> ModelLibrary<'a> {
    /// Creates an empty library for one load of a scene.
    ///
    /// `folder` is the folder that the scene's paths are relative to. The next three arguments
    /// replace models that the scene names: `overrides` holds the `--model` options, `measured` the
    /// measurements from a recording, and `model_files` a script's replacement files. Every file
    /// that is asked for is appended to `files`.
    pub fn new(
        content: GameContent<'a>,
        folder: &'a Path,
        overrides: &'a [(String, PathBuf)],
        measured: &'a [Measured],
        model_files: &'a [ModelFile],
        files: &'a mut Vec<PathBuf>,
    ) -> Self {
        Self {
            content,
            folder,
            overrides,
            measured,
            model_files,
            requested_files: files,
            loaded: Vec::new(),
        }
    }

    /// The loaded model that `measured` was taken from. If the measurements came from a recording
    /// and no file was loaded, this returns a grey stand-in of the same size.
    pub fn model(&self, measured: &Measurements) -> Arc<Model> {
        match self.loaded.iter().find(|loaded| loaded.matches(measured)) {
            Some(loaded) => Arc::clone(&loaded.model),
            None => Arc::new(crate::assets::shapes::stand_in(measured)),
        }
    }

    /// Answers the scene parser's request for a model's measurements: its bounds and, if wanted,
    /// its collision triangles. The first of these sources that applies is used:
    ///
    /// 1. a `--model` option for the entity's kind;
    /// 2. measurements from a recording;
    /// 3. a script's replacement file;
    /// 4. the model that the scene names.
    ///
    /// Returns `None` if none applies, which means that the entity has no model.
    pub fn measure(
        &mut self,
        request: ModelRequest<'_>,
    ) -> Result<Option<Measurements>, LoadFailure> {
        if let Some((kind, file)) = self.overrides.iter().rfind(|(kind, _)| kind == request.kind) {
            let measured = self.load_file(file, request.kind == LEVEL)?;
            // The scene may have been written for another model, so a missing part is only a
            // warning.
            if let Err(failure) = self.check_has_part(&measured, request.part) {
                tracing::warn!("--model {kind}: {}, so the guess stands", failure.cause);
            }
            return Ok(Some(self.with_geometry(measured, request)));
        }

        if let Some(known) = request.answer_in(self.measured) {
            return Ok(Some(known));
        }

        let is_wanted =
            |file: &&ModelFile| file.kind == request.kind && file.model.as_deref() == request.model;
        if let Some(file) = self.model_files.iter().find(is_wanted) {
            let measured = self.load_file(Path::new(&file.path), request.kind == LEVEL)?;
            return Ok(Some(self.with_geometry(measured, request)));
        }

        let Some(model) = request.model else { return Ok(None) };
        let measured = self.load_named(model, request.kind == LEVEL)?;
        self.check_has_part(&measured, request.part)?;
        Ok(Some(self.with_geometry(measured, request)))
    }

    /// Adds the model's collision triangles to `measured`, if the request wants them.
    fn with_geometry(&mut self, measured: Measurements, request: ModelRequest<'_>) -> Measurements {
        if !request.wants_geometry {
            return measured;
        }
        let loaded = self.loaded.iter_mut().find(|loaded| loaded.matches(&measured));
        let Some(LoadedModel { model, geometry, .. }) = loaded else { return measured };
        let geometry =
            geometry.get_or_insert_with(|| Geometry::new(model.solid_triangles()).into());
        Measurements { geometry: Some(Arc::clone(geometry)), ..measured }
    }

    /// Fails if the model lacks the clip or node that the scene refers to.
    fn check_has_part(
        &self,
        measured: &Measurements,
        part: Option<ModelPart<'_>>,
    ) -> Result<(), LoadFailure> {
        let model = &self.model(measured);
        match part {
            Some(ModelPart::Clip(name)) if model.clip_called(name).is_none() => {
                Err(no_such_clip(model, name))
            }
            Some(ModelPart::Node(name)) if model.skeleton.node_called(name).is_none() => {
                Err(no_such("node", name, model.skeleton.node_names()))
            }
            _ => Ok(()),
        }
    }

    /// Loads and measures `model`, which is the name of a built-in model, or else a path from the
    /// scene's folder. `is_a_level` is set for a file that is a whole environment, and so is not
    /// stood upright.
    fn load_named(&mut self, model: &str, is_a_level: bool) -> MeasureResult {
        let built_in = self.content.models;
        if built_in.get(model).is_some() {
            return self.load_once(format!("{BUILT_IN}{model}"), false, |_| built_in.model(model));
        }
        self.load_file(&resolve_path(self.folder, model), is_a_level).map_err(|failure| {
            if model.contains('.') {
                return failure;
            }
            // A name without an extension is probably a misspelt built-in model.
            let help = format!("for a built-in model, {}", suggest(model, &built_in.names()));
            LoadFailure { help, ..failure }
        })
    }

    /// Loads and measures the model file at `path`, unless it is loaded already. A level keeps its
    /// file's orientation, and any other model is stood upright.
    pub fn load_file(&mut self, path: &Path, is_a_level: bool) -> MeasureResult {
        let roles = clip_roles(self.content.registry);
        self.load_once(path.display().to_string(), is_a_level, |files| {
            read_and_orient(path, is_a_level, &roles, files)
        })
    }

    /// Returns the measurements of the model called `name`. If the library does not have that model
    /// yet, this calls `load`, logs the model's warnings and stores it.
    ///
    /// A level (a whole environment) is oriented differently from other models, so one file is
    /// stored separately for each value of `is_a_level`. `load` is given the list to which it
    /// appends the files that it asks for.
    fn load_once(
        &mut self,
        name: String,
        is_a_level: bool,
        load: impl FnOnce(&mut Vec<PathBuf>) -> Result<Model, LoadFailure>,
    ) -> MeasureResult {
        let is_same_model = |loaded: &&LoadedModel| {
            loaded.measurements.name == name && loaded.is_a_level == is_a_level
        };
        if let Some(known) = self.loaded.iter().find(is_same_model) {
            return Ok(known.measurements.clone());
        }

        let model = load(self.requested_files)?;
        for warning in &model.warnings {
            tracing::warn!("{}: {warning}", printable(&name));
        }
        let measurements = Measurements { name, bounds: model.bounds(), geometry: None };
        self.loaded.push(LoadedModel {
            model: model.into(),
            measurements: measurements.clone(),
            is_a_level,
            geometry: None,
        });
        Ok(measurements)
    }
}

/// Reads a model file, and appends the files that it asks for to `files`.
///
/// A level (a whole environment) keeps the orientation of its file. Any other model is "settled":
/// turned to stand upright and face +Z, as the built-in models do.
pub(super) fn read_and_orient(
    path: &Path,
    is_a_level: bool,
    roles: &Roles,
    files: &mut Vec<PathBuf>,
) -> Result<Model, LoadFailure> {
    let mut model = read_model(path, files)?;
    if !is_a_level {
        model.settle(roles);
    }
    Ok(model)
}

/// The error for a clip `name` that `model` lacks, with a suggestion from the clips that it has.
pub fn no_such_clip(model: &Model, name: &str) -> LoadFailure {
    no_such("clip", name, model.clips.iter().map(|clip| clip.name.as_str()))
}

/// The error for a clip or a node that a model lacks. `what` is "clip" or "node", and `known` lists
/// the names to suggest from.
fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> LoadFailure {
    const MAX_CANDIDATES: usize = 200;
    let known: Vec<_> = known.filter(|name| !name.is_empty()).take(MAX_CANDIDATES).collect();
    let help = if known.is_empty() {
        format!("it has no {what} with a name; the `inspect` command describes it")
    } else {
        suggest(name, &known)
    };
    LoadFailure { cause: format!("the model has no {what} `{name}`"), help }
}
