//! The scene that a script starts in, or switches to.

use std::sync::Arc;

use base64::prelude::*;
use onigokko_document::{Fault, Table, Value, quoted};
use onigokko_world::Scene;
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::space::Geometry;

use super::keys::{MEASUREMENT, MODEL_FILE, SCENE_CHOICE};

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

    /// Formats the choice as a script's `key = value` entries, one in each string.
    pub fn toml_entries(&self) -> Vec<String> {
        let scene = match &self.text {
            Some(text) => format!("scene_text = {}", quoted(text)),
            None => format!("scene = {}", quoted(&self.scene)),
        };
        let mut entries = vec![scene];
        if let Some(measurements) = &self.measurements {
            entries.push(table_array("measurements", measurements.iter().map(measurement_entries)));
        }
        if !self.models.is_empty() {
            entries.push(table_array("models", self.models.iter().map(ModelFile::toml_entries)));
        }
        entries
    }

    /// Reads the keys that choose a scene, or returns `None` if the table names no scene.
    pub(super) fn read(table: &mut Table<'_>) -> Result<Option<Self>, Fault> {
        let measurements = table.optional(SCENE_CHOICE.measurements.name, |list| {
            list.items().map(|item| item.table(read_measurement)).collect()
        })?;
        let models = SCENE_CHOICE.models.get(table).into_iter().flat_map(Value::items);
        let models = models.map(|item| item.table(ModelFile::read)).collect::<Result<_, _>>()?;
        let text = SCENE_CHOICE.scene_text.read(table)?;
        let scene = table.optional(SCENE_CHOICE.scene.name, Value::text)?;

        if scene.is_some() && text.is_some() {
            let fault = table.fault("`scene` and `scene_text` both give the scene");
            return Err(fault.help("keep one of them"));
        }
        if scene.is_none() && text.is_none() {
            // These two keys modify a scene, so they are errors without one.
            for key in [SCENE_CHOICE.measurements.name, SCENE_CHOICE.models.name] {
                if let Some(value) = table.peek(key) {
                    return Err(value
                        .fault(format!("`{key}` does nothing here"))
                        .help("add `scene`"));
                }
            }
            return Ok(None);
        }
        // An embedded scene has no name of its own, so it is named after its key.
        Ok(Some(Self { scene: scene.unwrap_or("scene_text").into(), text, measurements, models }))
    }
}

impl ModelFile {
    /// Reads one table of a script's `models`.
    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        Ok(Self {
            kind: MODEL_FILE.kind.read_required(table)?.to_lowercase(),
            model: MODEL_FILE.model.read(table)?,
            path: MODEL_FILE.file.read_required(table)?,
        })
    }

    fn toml_entries(&self) -> Vec<String> {
        let mut entries = model_id_entries(&self.kind, self.model.as_deref());
        entries.push(format!("file = {}", quoted(&self.path)));
        entries
    }
}

/// Formats a TOML array of inline tables, with one table per line.
fn table_array(key: &str, tables: impl Iterator<Item = Vec<String>>) -> String {
    let lines = tables.map(|entries| format!("    {{ {} }},\n", entries.join(", ")));
    format!("{key} = [\n{}]", String::from_iter(lines))
}

/// Formats the `kind` entry, and the `model` entry if there is one, for a table in a script's
/// `models` or `measurements`. Together they select the entities to which the table applies.
fn model_id_entries(kind: &str, model: Option<&str>) -> Vec<String> {
    let mut entries = vec![format!("kind = {}", quoted(kind))];
    if let Some(model) = model {
        entries.push(format!("model = {}", quoted(model)));
    }
    entries
}

/// Formats one table of a script's `measurements` as `key = value` entries: which model it
/// describes, that model's bounding box, and its collision triangles if it has any.
fn measurement_entries(measured_model: &Measured) -> Vec<String> {
    let Measurements { name, bounds, geometry } = &measured_model.measurements;
    let [min, max] = bounds.map(|corner| corner.to_array());
    let mut entries = model_id_entries(&measured_model.kind, measured_model.model.as_deref());
    entries.push(format!("name = {}", quoted(name)));
    entries.push(format!("min = {min:?}, max = {max:?}"));
    if let Some(geometry) = geometry {
        entries.push(format!("triangles = \"{}\"", BASE64_STANDARD.encode(geometry.compressed())));
    }
    entries
}

/// Reads one table of a script's `measurements`. This is the inverse of [`measurement_entries`].
fn read_measurement(table: &mut Table<'_>) -> Result<Measured, Fault> {
    let kind = MEASUREMENT.kind.read_required(table)?.to_lowercase();
    let model = MEASUREMENT.model.read(table)?;
    let bounds = [MEASUREMENT.min.read_required(table)?, MEASUREMENT.max.read_required(table)?];
    let name = MEASUREMENT.name.read_required(table)?;
    let geometry = table.optional(MEASUREMENT.triangles.name, read_triangles)?;
    Ok(Measured { kind, model, measurements: Measurements { name, bounds, geometry } })
}

/// Reads collision triangles that are compressed and then encoded as Base64.
fn read_triangles(value: Value<'_>) -> Result<Arc<Geometry>, Fault> {
    let bytes = BASE64_STANDARD.decode(value.text()?).ok();
    bytes.and_then(|bytes| Geometry::decompress(&bytes)).map(Arc::new).ok_or_else(|| {
        value
            .fault("these triangles are damaged")
            .help("remove this measurement, so that the model's file is read")
    })
}
