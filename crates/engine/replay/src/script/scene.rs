//! The scene that a script starts in, or switches to.

use std::sync::Arc;

use base64::prelude::*;
use onigokko_document::{Fault, Table, Value};
use onigokko_world::Scene;
use onigokko_world::scene::{Measured, Measurements};
use onigokko_world::space::Geometry;

/// A scene, as a script names it.
#[derive(Debug, Clone, PartialEq)]
pub struct SceneChoice {
    /// A built-in name, or a path relative to the script.
    pub scene: String,
    /// The scene itself, where the script holds it.
    pub text: Option<String>,
    /// These stand in for model files. With any list of them, the scene needs no file but its own.
    pub measurements: Option<Vec<Measured>>,
}

/// Loads a scene that an input switches to.
pub type Reload<'a> = &'a mut dyn FnMut(&SceneChoice) -> Result<Arc<Scene>, String>;

pub(super) fn scene_choice(table: &mut Table<'_>) -> Result<Option<SceneChoice>, Fault> {
    let measured = |table: &mut Table<'_>| {
        let mut corner = |key| table.require(key)?.vec3(-1e12..=1e12);
        let (bounds, name) =
            ([corner("min")?, corner("max")?], table.require("name")?.text()?.to_owned());
        let model = table.optional("model", Value::text)?.map(str::to_owned);
        let geometry = table.optional("triangles", |value| {
            let geometry =
                BASE64_STANDARD.decode(value.text()?).ok().and_then(|it| Geometry::decompress(&it));
            geometry.map(Arc::new).ok_or_else(|| {
                value
                    .fault("these triangles are damaged")
                    .help("remove this measurement, so that the model's file is read")
            })
        })?;
        Ok(Measured {
            kind: table.require("kind")?.text()?.to_lowercase(),
            model,
            measurements: Measurements { name, bounds, geometry },
        })
    };
    let measurements = table
        .optional("measurements", |list| list.items().map(|item| item.table(measured)).collect())?;
    let text = table.optional("scene_text", Value::text)?.map(str::to_owned);
    match (table.optional("scene", Value::text)?, text) {
        (None, None) => table.get("measurements").map_or(Ok(None), |value| {
            Err(value.fault("`measurements` does nothing here").help("add `scene`"))
        }),
        (Some(_), Some(_)) => Err(table
            .fault("`scene` and `scene_text` both give the scene")
            .help("keep one of them")),
        (scene, text) => Ok(Some(SceneChoice {
            scene: scene.unwrap_or("scene_text").to_owned(),
            text,
            measurements,
        })),
    }
}
