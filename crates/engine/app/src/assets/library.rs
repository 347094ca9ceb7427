//! The models that a scene asks for: built in, in files, or gone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_document::{plain, suggest};
use onigokko_model::Model;
use onigokko_replay::script::ModelFile;
use onigokko_world::scene::{
    BUILT_IN, LEVEL, Measured, Measurements, ModelFailure, ModelPart, ModelRequest,
};
use onigokko_world::space::Geometry;

use super::files::relative_to;
use super::model_file::read_model;
use crate::assets::embedded::Embedded;

/// The models of one load, each read once however many entities use it.
pub struct Library<'a> {
    built_in: &'a Embedded,
    /// These four are the [`SceneSource`](super::SceneSource)'s.
    folder: &'a Path,
    overrides: &'a [(String, PathBuf)],
    measured: &'a [Measured],
    model_files: &'a [ModelFile],
    files: &'a mut Vec<PathBuf>,
    loaded: Vec<Loaded>,
}

struct Loaded {
    model: Arc<Model>,
    measurements: Measurements,
    is_a_level: bool,
    geometry: Option<Arc<Geometry>>,
}

impl Loaded {
    fn is(&self, measured: &Measurements) -> bool {
        (&self.measurements.name, self.measurements.bounds) == (&measured.name, measured.bounds)
    }
}

type Answer = Result<Measurements, ModelFailure>;

impl<'a> Library<'a> {
    pub fn new(
        built_in: &'a Embedded,
        folder: &'a Path,
        overrides: &'a [(String, PathBuf)],
        measured: &'a [Measured],
        model_files: &'a [ModelFile],
        files: &'a mut Vec<PathBuf>,
    ) -> Self {
        Self { built_in, folder, overrides, measured, model_files, files, loaded: Vec::new() }
    }

    /// A box stands in for one whose measurements were given.
    pub fn model(&self, measured: &Measurements) -> Arc<Model> {
        let stand_in = || Arc::new(crate::assets::shapes::stand_in(measured));
        self.loaded
            .iter()
            .find(|it| it.is(measured))
            .map_or_else(stand_in, |it| Arc::clone(&it.model))
    }

    pub fn measure(
        &mut self,
        request: ModelRequest<'_>,
    ) -> Result<Option<Measurements>, ModelFailure> {
        if let Some((kind, file)) = self.overrides.iter().rfind(|(kind, _)| kind == request.kind) {
            let measured = self.file(file, request.kind == LEVEL)?;
            // The scene may have been written for another model.
            if let Err(failure) = self.check(&measured, request.part) {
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
            let measured = self.file(Path::new(&file.path), request.kind == LEVEL)?;
            return Ok(Some(self.with_geometry(measured, request)));
        }
        let Some(model) = request.model else { return Ok(None) };
        let measured = self.named(model, request.kind == LEVEL)?;
        self.check(&measured, request.part)?;
        Ok(Some(self.with_geometry(measured, request)))
    }

    fn with_geometry(&mut self, measured: Measurements, request: ModelRequest<'_>) -> Measurements {
        let Some(Loaded { model, geometry, .. }) =
            self.loaded.iter_mut().find(|it| it.is(&measured)).filter(|_| request.wants_geometry)
        else {
            return measured;
        };
        let geometry =
            geometry.get_or_insert_with(|| Geometry::new(model.solid_triangles()).into());
        Measurements { geometry: Some(Arc::clone(geometry)), ..measured }
    }

    fn check(
        &self,
        measured: &Measurements,
        part: Option<ModelPart<'_>>,
    ) -> Result<(), ModelFailure> {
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

    fn named(&mut self, model: &str, is_a_level: bool) -> Answer {
        let built_in = self.built_in;
        if built_in.get(model).is_some() {
            return self.cached(format!("{BUILT_IN}{model}"), false, |_| built_in.model(model));
        }
        self.file(&relative_to(self.folder, model), is_a_level).map_err(|failure| {
            match model.contains('.') {
                true => failure,
                false => ModelFailure {
                    help: format!("for a built-in model, {}", suggest(model, &built_in.names())),
                    ..failure
                },
            }
        })
    }

    pub fn file(&mut self, path: &Path, is_a_level: bool) -> Answer {
        self.cached(path.display().to_string(), is_a_level, |files| read(path, is_a_level, files))
    }

    fn cached(
        &mut self,
        name: String,
        is_a_level: bool,
        load: impl FnOnce(&mut Vec<PathBuf>) -> Result<Model, ModelFailure>,
    ) -> Answer {
        let is_it = |it: &&Loaded| it.measurements.name == name && it.is_a_level == is_a_level;
        if let Some(known) = self.loaded.iter().find(is_it) {
            return Ok(known.measurements.clone());
        }
        let model = load(self.files)?;
        model.warnings.iter().for_each(|warning| tracing::warn!("{}: {warning}", plain(&name)));
        let measurements = Measurements { name, bounds: model.bounds(), geometry: None };
        self.loaded.push(Loaded {
            model: model.into(),
            measurements: measurements.clone(),
            is_a_level,
            geometry: None,
        });
        Ok(measurements)
    }
}

/// The model in a file. Any but a level is made to stand and face +Z, as the built-in ones do.
pub(super) fn read(
    path: &Path,
    is_a_level: bool,
    files: &mut Vec<PathBuf>,
) -> Result<Model, ModelFailure> {
    let mut model = read_model(path, files)?;
    if !is_a_level {
        model.settle();
    }
    Ok(model)
}

pub fn no_such_clip(model: &Model, name: &str) -> ModelFailure {
    no_such("clip", name, model.clips.iter().map(|clip| clip.name.as_str()))
}

fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> ModelFailure {
    const MOST_SUGGESTED: usize = 200;
    let known: Vec<_> = known.filter(|name| !name.is_empty()).take(MOST_SUGGESTED).collect();
    let help = match known.is_empty() {
        true => format!("it has no {what} with a name; the `inspect` command describes it"),
        false => suggest(name, &known),
    };
    ModelFailure { cause: format!("the model has no {what} `{name}`"), help }
}
