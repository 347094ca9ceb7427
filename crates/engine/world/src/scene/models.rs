//! All that the simulation learns of a model: a name, a box, and the triangles of one that is solid. It only carries the rest.

use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};

use super::files::path_in;
use crate::prefab::Rigging;
use crate::space::Geometry;

/// How the name of a built-in model's [`Measurements`] starts.
pub const BUILT_IN: &str = "built-in ";
/// The kind whose model is taken just as its file has it, and is not stood up, turned or fitted.
pub const LEVEL: &str = "level";
/// The keys of `clips`.
pub const ROLES: [&str; 8] =
    ["idle", "walk", "stagger", "fall", "windup", "strike", "raise", "stomp"];

/// A model that a scene wants measured.
#[derive(Debug, Clone, Copy)]
pub struct ModelRequest<'a> {
    /// The kind of the entity that wants it.
    pub kind: &'a str,
    /// The entity's `model` as written, else its kind's built-in model, if it has one.
    pub model: Option<&'a str>,
    /// What the scene names in it, for the measurer to refuse if it is not there.
    pub part: Option<ModelPart<'a>>,
    /// Its triangles are wanted as well as its box.
    pub wants_geometry: bool,
}

/// Something in a model, by its name.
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
    /// Whatever the measurer needs to find the model again.
    pub name: String,
    /// The least and greatest corner of it as it stands facing +Z, in the model's own units.
    pub bounds: [Vec3; 2],
    /// Its solid triangles, where they were asked for.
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
    /// The answer that the same request got among `known`.
    pub fn answer_in(self, known: &[Measured]) -> Option<Measurements> {
        let answers = |known: &&Measured| {
            known.kind == self.kind
                && known.model.as_deref() == self.model
                && known.measurements.geometry.is_some() == self.wants_geometry
        };
        known.iter().find(answers).map(|known| known.measurements.clone())
    }
}

/// Why a model, or another file that a scene names, cannot be had.
#[derive(Debug, Clone)]
pub struct ModelFailure {
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

impl ModelFailure {
    pub(crate) fn at(self, value: Value<'_>) -> Fault {
        value.fault(self.cause).help(self.help)
    }
}

/// Finds and measures models. `Ok(None)` leaves the entity a plain shape.
pub type Measure<'a> =
    &'a mut dyn FnMut(ModelRequest<'_>) -> Result<Option<Measurements>, ModelFailure>;

pub(crate) struct Models<'a> {
    pub measure: Measure<'a>,
    pub measured: Vec<Measurements>,
    /// Of the file that is being read, from the scene's own.
    pub folder: String,
}

impl Models<'_> {
    /// The index of the entity's model, and how it is to be rigged.
    pub fn resolve(
        &mut self,
        kind: &str,
        preset: Option<&str>,
        wants_geometry: bool,
        table: &mut Table<'_>,
    ) -> Result<Option<(usize, Option<String>, Rigging)>, Fault> {
        let written = table.get("model");
        let model = match written {
            Some(value) if value.as_flag() == Some(false) => None,
            Some(value) => Some(path_in(&self.folder, value.text()?)),
            None => preset.map(str::to_owned),
        };
        let request = ModelRequest { kind, model: model.as_deref(), part: None, wants_geometry };
        let measured = (self.measure)(request).map_err(|ModelFailure { cause, help }| {
            match written {
                Some(value) => value.fault(cause),
                None => table.fault(cause),
            }
            .help(help)
        })?;
        let rigging = self.read_rigging(request, table)?;
        Ok(measured.map(|measured| {
            let index =
                self.measured.iter().position(|known| *known == measured).unwrap_or_else(|| {
                    self.measured.push(measured);
                    self.measured.len() - 1
                });
            (index, model, rigging)
        }))
    }

    /// The bounds of the built-in model `own`, if the model at `index` is a file in its place.
    pub fn replaced_by(&mut self, index: usize, own: &str) -> Option<[Vec3; 2]> {
        let name = &self.measured[index].name;
        if name.starts_with(BUILT_IN) {
            return None;
        }
        // No kind has an empty name, so nothing overrides this.
        let own = (self.measure)(ModelRequest {
            kind: "",
            model: Some(own),
            part: None,
            wants_geometry: false,
        })
        .ok()??;
        (own.name != *name).then_some(own.bounds)
    }

    fn read_rigging(
        &mut self,
        request: ModelRequest<'_>,
        table: &mut Table<'_>,
    ) -> Result<Rigging, Fault> {
        let is_off = |value: Value<'_>| value.as_flag() == Some(false);
        let mut name = |value: Value<'_>, part: fn(&str) -> ModelPart<'_>| {
            let name = value.text()?;
            match (self.measure)(ModelRequest { part: Some(part(name)), ..request }) {
                Ok(_) => Ok(name.to_owned()),
                Err(failure) => Err(failure.at(value)),
            }
        };
        let mut clips = Vec::new();
        let read_clips = |table: &mut Table<'_>| {
            for (role, value) in ROLES.into_iter().filter_map(|it| Some((it, table.get(it)?))) {
                let clip = (!is_off(value)).then(|| name(value, |it| ModelPart::Clip(it)));
                clips.push((role.to_owned(), clip.transpose()?));
            }
            Ok(())
        };
        table.optional("clips", |value| value.table(read_clips))?;
        let wheels = table.optional("wheels", |value| match is_off(value) {
            true => Ok(Vec::new()),
            false => value.items().map(|item| name(item, |it| ModelPart::Node(it))).collect(),
        })?;
        let keeps_root_motion = table.optional("root_motion", Value::flag)?.unwrap_or(false);
        Ok(Rigging { clips, played: Vec::new(), wheels, keeps_root_motion })
    }
}
