//! Finds scenes and their models, built in or on disk.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_assets::{MODELS, SCENES};
use onigokko_document::suggest;
use onigokko_model::Model;
use onigokko_sim::Scene;
use onigokko_sim::scene::{
    BUILT_IN, Measured, Measurements, ModelFailure, ModelPart, ModelRequest,
};

use crate::failure::{Failure, Result};
use crate::model_file::read_model;

/// A scene, and the model behind each of its measurements.
pub struct Stage {
    pub scene: Arc<Scene>,
    pub models: Vec<Arc<Model>>,
}

impl Stage {
    /// Finds the models of a scene that was not read from its files, as a recorded one is not.
    pub fn of(scene: &Arc<Scene>) -> Self {
        Self { scene: Arc::clone(scene), models: scene.models.iter().map(find_again).collect() }
    }
}

/// A model that is not here, or has changed size, is shown as a box of the size that it had.
fn find_again(measured: &Measurements) -> Arc<Model> {
    let model = match measured.name.strip_prefix(BUILT_IN) {
        Some(name) => MODELS.get(name).map(|_| built_in_model(name)),
        None => read_settled(Path::new(&measured.name), &mut Vec::new())
            .ok()
            .filter(|model| model.bounds() == measured.bounds),
    };
    Arc::new(model.unwrap_or_else(|| {
        tracing::warn!("the model {:?} is not here, and is shown as a box", measured.name);
        crate::shapes::stand_in(measured.bounds)
    }))
}

/// Where a scene comes from, and so how to load it again.
#[derive(Clone)]
pub struct Source {
    /// `None` for a built-in scene.
    pub file: Option<PathBuf>,
    pub name: String,
    /// For a scene that the program has written itself.
    written: Option<String>,
    /// The models that the command line gives to whole kinds.
    overrides: Vec<(String, PathBuf)>,
    /// Measurements that stand in for model files.
    measured: Vec<Measured>,
}

impl Source {
    /// `scene` is a built-in name, or else a path from `folder`.
    pub fn new(scene: &str, folder: &Path, overrides: &[(String, PathBuf)]) -> Self {
        let file = SCENES.get(scene).is_none().then(|| relative_to(folder, scene));
        let name = file.as_ref().map_or(scene.to_owned(), |file| file.display().to_string());
        Self { file, name, written: None, overrides: overrides.to_vec(), measured: Vec::new() }
    }

    pub fn written(name: &str, text: String, overrides: &[(String, PathBuf)]) -> Self {
        Self { file: None, written: Some(text), ..Self::new(name, Path::new(""), overrides) }
    }

    pub fn measured_as(self, measured: &[Measured]) -> Self {
        Self { measured: measured.to_vec(), ..self }
    }

    pub fn text(&self) -> Result<Cow<'_, [u8]>> {
        let Some(file) = &self.file else {
            let written = self.written.as_deref().map(str::as_bytes);
            return Ok(written.or(SCENES.get(&self.name)).unwrap_or_default().into());
        };
        read_up_to(file, onigokko_sim::scene::MAX_BYTES).map(Cow::Owned).map_err(|failure| {
            match file.extension() {
                None => Failure::Input(format!(
                    "{failure}\n  help: for a built-in scene, {}",
                    suggest(&self.name, &SCENES.names())
                )),
                Some(_) => failure,
            }
        })
    }

    /// Loads it. `files` gains each file that was asked for, found or not.
    pub fn load(&self, files: &mut Vec<PathBuf>) -> Result<Stage> {
        files.extend(self.file.clone());
        let mut library = Library { source: self, files, loaded: HashMap::new() };
        for (kind, file) in &self.overrides {
            library
                .file(file)
                .map_err(|failure| Failure::Input(format!("--model {kind}: {}", failure.cause)))?;
        }
        let scene =
            Scene::parse(&self.name, &self.text()?, &mut |request| library.measure(request))?;
        let model = |measured: &Measurements| {
            library
                .loaded
                .get(&measured.name)
                .map_or_else(|| find_again(measured), |(model, _)| Arc::clone(model))
        };
        let models = scene.models.iter().map(model).collect();
        Ok(Stage { scene: Arc::new(scene), models })
    }
}

/// The models of one load, each read once however many entities use it.
struct Library<'a> {
    source: &'a Source,
    files: &'a mut Vec<PathBuf>,
    loaded: HashMap<String, (Arc<Model>, Measurements)>,
}

type Answer = std::result::Result<Measurements, ModelFailure>;

impl Library<'_> {
    fn measure(
        &mut self,
        request: ModelRequest<'_>,
    ) -> std::result::Result<Option<Measurements>, ModelFailure> {
        let source = self.source;
        if let Some((kind, file)) = source.overrides.iter().rfind(|(kind, _)| kind == request.kind)
        {
            let measured = self.file(file)?;
            // The scene may have been written for another model.
            if let Err(failure) = self.check(&measured, request.part) {
                tracing::warn!("--model {kind}: {}, so the guess stands", failure.cause);
            }
            return Ok(Some(measured));
        }
        if let Some(known) = request.answer_in(&source.measured) {
            return Ok(Some(known));
        }
        let Some(model) = request.model else { return Ok(None) };
        let measured = self.named(model)?;
        self.check(&measured, request.part)?;
        Ok(Some(measured))
    }

    fn check(
        &self,
        measured: &Measurements,
        part: Option<ModelPart<'_>>,
    ) -> std::result::Result<(), ModelFailure> {
        let (model, _) = &self.loaded[&measured.name];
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

    fn named(&mut self, model: &str) -> Answer {
        if MODELS.get(model).is_some() {
            return self.cached(format!("{BUILT_IN}{model}"), |_| Ok(built_in_model(model)));
        }
        let folder = self.source.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        self.file(&relative_to(folder, model)).map_err(|failure| match model.contains('.') {
            true => failure,
            false => ModelFailure {
                help: format!("for a built-in model, {}", suggest(model, &MODELS.names())),
                ..failure
            },
        })
    }

    fn file(&mut self, path: &Path) -> Answer {
        self.cached(path.display().to_string(), |files| read_settled(path, files))
    }

    fn cached(
        &mut self,
        name: String,
        load: impl FnOnce(&mut Vec<PathBuf>) -> std::result::Result<Model, ModelFailure>,
    ) -> Answer {
        if !self.loaded.contains_key(&name) {
            let model = load(self.files)?;
            model.warnings.iter().for_each(|warning| tracing::warn!("{name}: {warning}"));
            let measurements = Measurements { name: name.clone(), bounds: model.bounds() };
            self.loaded.insert(name.clone(), (Arc::new(model), measurements));
        }
        Ok(self.loaded[&name].1.clone())
    }
}

/// The model in a file, standing and facing +Z as the built-in ones do.
fn read_settled(path: &Path, files: &mut Vec<PathBuf>) -> std::result::Result<Model, ModelFailure> {
    let mut model = read_model(path, files)?;
    model.settle();
    Ok(model)
}

pub fn no_such_clip(model: &Model, name: &str) -> ModelFailure {
    no_such("clip", name, model.clips.iter().map(|clip| clip.name.as_str()))
}

fn no_such<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> ModelFailure {
    const MOST_SUGGESTED: usize = 200;
    let known: Vec<_> = known.filter(|name| !name.is_empty()).take(MOST_SUGGESTED).collect();
    let help = match known.is_empty() {
        true => format!("it has no {what} with a name; `onigokko inspect` describes it"),
        false => suggest(name, &known),
    };
    ModelFailure { cause: format!("the model has no {what} `{name}`"), help }
}

/// # Panics
/// If there is no built-in model of that name.
pub fn built_in_model(name: &str) -> Model {
    let bytes = MODELS.get(name).expect("the name is of a built-in model");
    onigokko_model::load(bytes, &mut |_| Err("a built-in model is one file".into()))
        .expect("the tests load every built-in model")
}

/// Reads a script or a recording.
pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, onigokko_document::MAX_BYTES)
}

/// Reads to a byte past the limit, so that the file's parser can refuse it.
fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes)
        .map_err(|error| Failure::Input(format!("cannot read {}: {error}", path.display())))
}

/// Refuses to write over a file that the run reads.
pub fn protect<'a>(
    inputs: &[PathBuf],
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let is_input = |output: &&PathBuf| {
        output.canonicalize().is_ok_and(|real| {
            inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real))
        })
    };
    match outputs.into_iter().find(is_input) {
        Some(output) => Err(Failure::Input(format!(
            "writing {} would destroy a file that this run reads",
            output.display()
        ))),
        None => Ok(()),
    }
}

/// A path as a file gives it, with either kind of slash.
fn relative_to(folder: &Path, written: &str) -> PathBuf {
    let literal = folder.join(written);
    if literal.exists() { literal } else { folder.join(written.replace('\\', "/")) }
}
