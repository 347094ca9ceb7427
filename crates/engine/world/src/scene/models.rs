//! Resolves the models that a scene names.
//!
//! The simulation uses only a model's name, its bounding box and, if it is solid, its triangles.
//! Everything else is stored for the renderer.

use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};

use super::files::path_in;
use super::format::ENTITY;
use super::prefab::Rigging;
use crate::TypeRegistry;
use crate::space::Geometry;

/// The prefix of the name in a built-in model's [`Measurements`].
pub const BUILT_IN: &str = "built-in ";
/// The kind whose model is used exactly as in its file, without being stood up, turned or fitted.
pub const LEVEL: &str = "level";

/// A scene's request to have a model measured.
#[derive(Debug, Clone, Copy)]
pub struct ModelRequest<'a> {
    /// The kind of the entity that uses the model.
    pub kind: &'a str,
    /// The entity's `model` as written, or else its kind's built-in model, if there is one.
    pub model: Option<&'a str>,
    /// A clip or node that the scene refers to. The request must fail if the model lacks it.
    pub part: Option<ModelPart<'a>>,
    /// Whether the model's triangles are needed as well as its bounding box.
    pub wants_geometry: bool,
}

/// A named part of a model.
#[derive(Debug, Clone, Copy)]
pub enum ModelPart<'a> {
    /// An animation.
    Clip(&'a str),
    /// A node, such as a wheel.
    Node(&'a str),
}

/// A model's name and bounding box.
#[derive(Debug, Clone, PartialEq)]
pub struct Measurements {
    /// A name by which the [`Measure`] callback can find the model again.
    pub name: String,
    /// The minimum and maximum corners of the model, upright and facing +Z, in the model's own
    /// units.
    pub bounds: [Vec3; 2],
    /// The model's solid triangles, if they were requested.
    pub geometry: Option<Arc<Geometry>>,
}

/// A request, and the answer that it got.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured {
    /// [`ModelRequest::kind`].
    pub kind: String,
    /// [`ModelRequest::model`].
    pub model: Option<String>,
    /// The answer.
    pub measurements: Measurements,
}

impl ModelRequest<'_> {
    /// Looks for an equivalent request in `known`, and returns the measurements that it got.
    /// Requests are equivalent if they have the same kind and model, and both or neither want the
    /// triangles.
    #[doc(hidden)]
    pub fn answer_in(self, known: &[Measured]) -> Option<Measurements> {
        let answers = |known: &&Measured| {
            known.kind == self.kind
                && known.model.as_deref() == self.model
                && known.measurements.geometry.is_some() == self.wants_geometry
        };
        known.iter().find(answers).map(|known| known.measurements.clone())
    }
}

/// Why a model, or another file that a scene names, cannot be loaded.
#[derive(Debug, Clone)]
pub struct LoadFailure {
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

impl LoadFailure {
    /// Converts the failure into a fault that points at `value`.
    pub(crate) fn at(self, value: Value<'_>) -> Fault {
        value.fault(self.cause).help(self.help)
    }
}

/// A callback that finds and measures models. `Ok(None)` leaves the entity a plain shape.
pub type Measure<'a> =
    &'a mut dyn FnMut(ModelRequest<'_>) -> Result<Option<Measurements>, LoadFailure>;

/// The distinct models that have been measured so far.
pub(crate) struct Models<'a> {
    pub measure: Measure<'a>,
    pub measured: Vec<Measurements>,
    /// The folder of the file that is being read, relative to the scene's own folder.
    pub folder: String,
}

/// An entity's model, found and measured but not yet fitted to the entity.
pub(crate) struct ResolvedModel {
    /// An index into [`Models::measured`].
    pub index: usize,
    /// The path or built-in name that was requested.
    pub requested: Option<String>,
    pub rigging: Rigging,
}

impl Models<'_> {
    /// Finds and measures the model of the entity in `table`. Returns `None` if the entity is drawn
    /// as a plain shape.
    ///
    /// The model is the one that the `model` key names, or else `preset`, the built-in model of the
    /// entity's `kind`. `wants_geometry` asks for the model's triangles too, for collisions.
    pub fn resolve(
        &mut self,
        kind: &str,
        preset: Option<&str>,
        wants_geometry: bool,
        table: &mut Table<'_>,
        registry: &TypeRegistry,
    ) -> Result<Option<ResolvedModel>, Fault> {
        let written = ENTITY.model.get(table);
        let model = match written {
            Some(value) if value.as_flag() == Some(false) => None,
            Some(value) => Some(path_in(&self.folder, value.text()?)),
            None => preset.map(str::to_owned),
        };

        let request = ModelRequest { kind, model: model.as_deref(), part: None, wants_geometry };
        let measured = (self.measure)(request).map_err(|failure| match written {
            Some(value) => failure.at(value),
            None => table.fault(failure.cause).help(failure.help),
        })?;
        let rigging = self.read_rigging(request, table, registry)?;
        let Some(measured) = measured else { return Ok(None) };

        // Entities that use the same model share one entry of `self.measured`.
        let known_index = self.measured.iter().position(|known| *known == measured);
        let index = known_index.unwrap_or_else(|| {
            self.measured.push(measured);
            self.measured.len() - 1
        });
        Ok(Some(ResolvedModel { index, requested: model, rigging }))
    }

    /// Detects that a user's file is standing in for a built-in model, and returns the bounds of
    /// the built-in one, so that the file can be scaled to match.
    ///
    /// `index` is the entity's model in [`Self::measured`], and `built_in` is the name of its
    /// kind's own model. Returns `None` if the entity uses a built-in model, or if `built_in`
    /// cannot be measured.
    pub fn replaced_bounds(&mut self, index: usize, built_in: &str) -> Option<[Vec3; 2]> {
        let name = &self.measured[index].name;
        if name.starts_with(BUILT_IN) {
            return None;
        }

        // A user can override the model of a whole kind. The empty kind matches no such override, so
        // this request finds the original model.
        let request =
            ModelRequest { kind: "", model: Some(built_in), part: None, wants_geometry: false };
        let original = (self.measure)(request).ok()??;
        // If the request found the same model again, nothing has been replaced.
        (original.name != *name).then_some(original.bounds)
    }

    /// Reads `clips`, `wheels` and `root_motion`, and checks that the model has each part that they
    /// name.
    fn read_rigging(
        &mut self,
        request: ModelRequest<'_>,
        table: &mut Table<'_>,
        registry: &TypeRegistry,
    ) -> Result<Rigging, Fault> {
        let is_off = |value: Value<'_>| value.as_flag() == Some(false);
        // Reads the name of a clip or a node. The model is requested again with that part, only
        // because the request fails if the model lacks it.
        let mut checked_name = |value: Value<'_>, part: fn(&str) -> ModelPart<'_>| {
            let name = value.text()?;
            match (self.measure)(ModelRequest { part: Some(part(name)), ..request }) {
                Ok(_) => Ok(name.to_owned()),
                Err(failure) => Err(failure.at(value)),
            }
        };

        let mut clips = Vec::new();
        let read_clips = |table: &mut Table<'_>| {
            for role in registry.clip_roles() {
                let Some(value) = table.get(role) else { continue };
                let clip = if is_off(value) {
                    None
                } else {
                    Some(checked_name(value, |name| ModelPart::Clip(name))?)
                };
                clips.push((role.to_owned(), clip));
            }
            Ok(())
        };
        table.optional(ENTITY.clips.name, |value| value.table(read_clips))?;

        let wheels = table.optional(ENTITY.wheels.name, |value| {
            if is_off(value) {
                return Ok(Vec::new());
            }
            value.items().map(|item| checked_name(item, |name| ModelPart::Node(name))).collect()
        })?;

        let keeps_root_motion = ENTITY.root_motion.read(table)?.unwrap_or(false);
        Ok(Rigging { clips, played: Vec::new(), wheels, keeps_root_motion })
    }
}
