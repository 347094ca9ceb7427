//! The scene that a script starts in, or switches to.

use std::sync::Arc;

use base64::prelude::*;
use onigokko_document::{Fault, Table, Value, quoted};
use onigokko_world::Scene;
use onigokko_world::scene::{Measured, Measurements, Origin};
use onigokko_world::space::Geometry;

/// A scene, as a script names it.
#[derive(Debug, Clone, PartialEq)]
pub struct SceneChoice {
    /// A built-in name, or a path relative to the script.
    pub scene: String,
    /// The scene itself, where the script holds it.
    pub text: Option<String>,
    /// These stand in for the models that the scene names. With any list of them, the scene does
    /// without its sound files too.
    pub measurements: Option<Vec<StandIn>>,
}

/// One entry of `measurements`.
#[derive(Debug, Clone, PartialEq)]
pub enum StandIn {
    /// A box, and the triangles of a model that is solid. No file is read.
    Measured(Measured),
    /// Another file than the scene names.
    File {
        /// Of the entities that have the model.
        kind: String,
        /// Their `model` as the scene gives it, if they have one.
        model: Option<String>,
        /// Relative to the script.
        path: String,
    },
}

/// Loads a scene that an input switches to.
pub type Reload<'a> = &'a mut dyn FnMut(&SceneChoice) -> Result<Arc<Scene>, String>;

impl SceneChoice {
    /// A built-in scene or a file, with its own models.
    pub fn named(scene: &str) -> Self {
        Self { scene: scene.to_owned(), text: None, measurements: None }
    }

    /// One that needs no file at all.
    pub fn self_contained(origin: &Origin) -> Self {
        Self {
            scene: "scene_text".into(),
            text: Some(origin.text.clone()),
            measurements: Some(origin.models.iter().cloned().map(StandIn::Measured).collect()),
        }
    }

    /// Its keys and values, as a script has them.
    pub fn pairs(&self) -> Vec<String> {
        let scene = match &self.text {
            Some(text) => format!("scene_text = {}", quoted(text)),
            None => format!("scene = {}", quoted(&self.scene)),
        };
        let measurements = self.measurements.iter().map(|entries| {
            format!("measurements = [\n{}]", String::from_iter(entries.iter().map(StandIn::line)))
        });
        [scene].into_iter().chain(measurements).collect()
    }

    pub(super) fn read(table: &mut Table<'_>) -> Result<Option<Self>, Fault> {
        let measurements = table.optional("measurements", |list| {
            list.items().map(|item| item.table(StandIn::read)).collect()
        })?;
        let text = table.optional("scene_text", Value::text)?.map(str::to_owned);
        match (table.optional("scene", Value::text)?, text) {
            (None, None) => table.get("measurements").map_or(Ok(None), |value| {
                Err(value.fault("`measurements` does nothing here").help("add `scene`"))
            }),
            (Some(_), Some(_)) => Err(table
                .fault("`scene` and `scene_text` both give the scene")
                .help("keep one of them")),
            (scene, text) => {
                Ok(Some(Self { scene: scene.unwrap_or("scene_text").into(), text, measurements }))
            }
        }
    }
}

impl StandIn {
    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let kind = table.require("kind")?.text()?.to_lowercase();
        let model = table.optional("model", Value::text)?.map(str::to_owned);
        if let Some(path) = table.optional("file", Value::text)? {
            return Ok(Self::File { kind, model, path: path.to_owned() });
        }
        let mut corner = |key| table.require(key)?.vec3(-1e12..=1e12);
        let bounds = [corner("min")?, corner("max")?];
        let name = table.require("name")?.text()?.to_owned();
        let geometry = table.optional("triangles", read_triangles)?;
        let measurements = Measurements { name, bounds, geometry };
        Ok(Self::Measured(Measured { kind, model, measurements }))
    }

    fn line(&self) -> String {
        let (Self::Measured(Measured { kind, model, .. }) | Self::File { kind, model, .. }) = self;
        let mut pairs = vec![format!("kind = {}", quoted(kind))];
        pairs.extend(model.iter().map(|model| format!("model = {}", quoted(model))));
        match self {
            Self::File { path, .. } => pairs.push(format!("file = {}", quoted(path))),
            Self::Measured(Measured { measurements, .. }) => {
                let [min, max] = measurements.bounds.map(|corner| corner.to_array());
                pairs.push(format!("name = {}", quoted(&measurements.name)));
                pairs.push(format!("min = {min:?}, max = {max:?}"));
                pairs.extend(measurements.geometry.iter().map(|geometry| {
                    format!("triangles = \"{}\"", BASE64_STANDARD.encode(geometry.compressed()))
                }));
            }
        }
        format!("    {{ {} }},\n", pairs.join(", "))
    }
}

fn read_triangles(value: Value<'_>) -> Result<Arc<Geometry>, Fault> {
    let bytes = BASE64_STANDARD.decode(value.text()?).ok();
    bytes.and_then(|bytes| Geometry::decompress(&bytes)).map(Arc::new).ok_or_else(|| {
        value
            .fault("these triangles are damaged")
            .help("remove this measurement, so that the model's file is read")
    })
}
