//! The scene that a script starts in, or switches to.

use std::sync::Arc;

use base64::prelude::*;
use onigokko_document::{Fault, Table, Value, quoted};
use onigokko_world::Scene;
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::space::Geometry;

/// The keys with which a script chooses a scene.
#[derive(Debug, Clone, PartialEq)]
pub struct SceneChoice {
    /// The name of a built-in scene, or a path relative to the script.
    pub scene: String,
    /// The scene's source text, if the script embeds it.
    pub text: Option<String>,
    /// Bounding boxes and triangles that are used instead of the models' files. Any list, even an empty
    /// one, marks the scene as a recorded copy, which is parsed as leniently as a recording's scene and
    /// does not need its sound files.
    pub measurements: Option<Vec<Measured>>,
    /// Model files that replace those that the scene names.
    pub models: Vec<ModelFile>,
}

/// One entry of a script's `models`.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelFile {
    /// The kind of the entities that use the file.
    pub kind: String,
    /// The `model` key of those entities in the scene, if they have one.
    pub model: Option<String>,
    /// The file's path, relative to the script.
    pub path: String,
}

/// Loads a scene that an input switches to.
pub type Reload<'a> = &'a mut dyn FnMut(&SceneChoice) -> Result<Arc<Scene>, String>;

impl SceneChoice {
    /// Chooses a built-in scene or a scene file, without replacing any of its models.
    pub fn named(scene: &str) -> Self {
        Self { scene: scene.to_owned(), text: None, measurements: None, models: Vec::new() }
    }

    /// Embeds a scene and the measurements of its models, so that the script needs no other file.
    pub fn self_contained(origin: &Origin) -> Self {
        Self {
            scene: "scene_text".into(),
            text: Some(origin.text.clone()),
            measurements: Some(origin.models.clone()),
            models: Vec::new(),
        }
    }

    /// Formats the choice as a script's `key = value` pairs.
    pub fn pairs(&self) -> Vec<String> {
        let scene = match &self.text {
            Some(text) => format!("scene_text = {}", quoted(text)),
            None => format!("scene = {}", quoted(&self.scene)),
        };
        let mut pairs = vec![scene];
        if let Some(measurements) = &self.measurements {
            pairs.push(table_array("measurements", measurements.iter().map(measurement_pairs)));
        }
        if !self.models.is_empty() {
            pairs.push(table_array("models", self.models.iter().map(ModelFile::pairs)));
        }
        pairs
    }

    pub(super) fn read(table: &mut Table<'_>) -> Result<Option<Self>, Fault> {
        let measurements = table.optional("measurements", |list| {
            list.items().map(|item| item.table(read_measurement)).collect()
        })?;
        let models = table.get("models").into_iter().flat_map(Value::items);
        let models = models.map(|item| item.table(ModelFile::read)).collect::<Result<_, _>>()?;
        let text = table.optional("scene_text", Value::text)?.map(str::to_owned);
        let scene = table.optional("scene", Value::text)?;

        if scene.is_some() && text.is_some() {
            let fault = table.fault("`scene` and `scene_text` both give the scene");
            return Err(fault.help("keep one of them"));
        }
        if scene.is_none() && text.is_none() {
            for key in ["measurements", "models"] {
                if let Some(value) = table.peek(key) {
                    return Err(value
                        .fault(format!("`{key}` does nothing here"))
                        .help("add `scene`"));
                }
            }
            return Ok(None);
        }
        Ok(Some(Self { scene: scene.unwrap_or("scene_text").into(), text, measurements, models }))
    }
}

impl ModelFile {
    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        Ok(Self {
            kind: table.require("kind")?.text()?.to_lowercase(),
            model: table.optional("model", Value::text)?.map(str::to_owned),
            path: table.require("file")?.text()?.to_owned(),
        })
    }

    fn pairs(&self) -> Vec<String> {
        let mut pairs = model_id_pairs(&self.kind, self.model.as_deref());
        pairs.push(format!("file = {}", quoted(&self.path)));
        pairs
    }
}

/// Formats a TOML array of inline tables, with one table per line.
fn table_array(key: &str, tables: impl Iterator<Item = Vec<String>>) -> String {
    let lines = tables.map(|pairs| format!("    {{ {} }},\n", pairs.join(", ")));
    format!("{key} = [\n{}]", String::from_iter(lines))
}

/// The pairs that identify the entities to which a model or a measurement applies.
fn model_id_pairs(kind: &str, model: Option<&str>) -> Vec<String> {
    let mut pairs = vec![format!("kind = {}", quoted(kind))];
    if let Some(model) = model {
        pairs.push(format!("model = {}", quoted(model)));
    }
    pairs
}

fn measurement_pairs(Measured { kind, model, measurements }: &Measured) -> Vec<String> {
    let [min, max] = measurements.bounds.map(|corner| corner.to_array());
    let mut pairs = model_id_pairs(kind, model.as_deref());
    pairs.push(format!("name = {}", quoted(&measurements.name)));
    pairs.push(format!("min = {min:?}, max = {max:?}"));
    if let Some(geometry) = &measurements.geometry {
        pairs.push(format!("triangles = \"{}\"", BASE64_STANDARD.encode(geometry.compressed())));
    }
    pairs
}

fn read_measurement(table: &mut Table<'_>) -> Result<Measured, Fault> {
    let kind = table.require("kind")?.text()?.to_lowercase();
    let model = table.optional("model", Value::text)?.map(str::to_owned);
    let mut corner = |key| table.require(key)?.vec3(-1e12..=1e12);
    let bounds = [corner("min")?, corner("max")?];
    let name = table.require("name")?.text()?.to_owned();
    let geometry = table.optional("triangles", read_triangles)?;
    Ok(Measured { kind, model, measurements: Measurements { name, bounds, geometry } })
}

fn read_triangles(value: Value<'_>) -> Result<Arc<Geometry>, Fault> {
    let bytes = BASE64_STANDARD.decode(value.text()?).ok();
    bytes.and_then(|bytes| Geometry::decompress(&bytes)).map(Arc::new).ok_or_else(|| {
        value
            .fault("these triangles are damaged")
            .help("remove this measurement, so that the model's file is read")
    })
}
