//! All that the simulation learns of a model: a name and a box.

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};
use serde::{Deserialize, Serialize};

/// A model that a scene wants measured.
#[derive(Debug, Clone, Copy)]
pub struct ModelRequest<'a> {
    pub kind: &'a str,
    /// The entity's `model` as written, else its kind's built-in model, if it has one.
    pub model: Option<&'a str>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measurements {
    /// Whatever the measurer needs to find the model again.
    pub name: String,
    /// The least and greatest corner of the rest pose, in the model's own units.
    pub bounds: [Vec3; 2],
}

/// A request, and the answer that it got.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    pub kind: String,
    pub model: Option<String>,
    pub measurements: Measurements,
}

impl ModelRequest<'_> {
    pub fn answer_in(self, known: &[Measured]) -> Option<Measurements> {
        let answers =
            |known: &&Measured| known.kind == self.kind && known.model.as_deref() == self.model;
        known.iter().find(answers).map(|known| known.measurements.clone())
    }
}

/// Why a model cannot be had.
#[derive(Debug, Clone)]
pub struct ModelFailure {
    pub cause: String,
    pub help: String,
}

/// Finds and measures models. `Ok(None)` leaves the entity a plain shape.
pub type Measure<'a> =
    &'a mut dyn FnMut(ModelRequest<'_>) -> Result<Option<Measurements>, ModelFailure>;

pub(super) struct Models<'a> {
    pub measure: Measure<'a>,
    pub measured: Vec<Measurements>,
}

impl Models<'_> {
    /// The index and bounds of the entity's model.
    pub fn resolve(
        &mut self,
        kind: &str,
        preset: Option<&str>,
        table: &mut Table<'_>,
    ) -> Result<Option<(usize, [Vec3; 2])>, Fault> {
        let written = table.get("model");
        let model = match written {
            Some(value) if value.as_flag() == Some(false) => None,
            _ => written.map(Value::text).transpose()?.or(preset),
        };
        let measured = (self.measure)(ModelRequest { kind, model }).map_err(
            |ModelFailure { cause, help }| {
                match written {
                    Some(value) => value.fault(cause),
                    None => table.fault(cause),
                }
                .help(help)
            },
        )?;
        Ok(measured.map(|measured| {
            let bounds = measured.bounds;
            let index =
                self.measured.iter().position(|known| *known == measured).unwrap_or_else(|| {
                    self.measured.push(measured);
                    self.measured.len() - 1
                });
            (index, bounds)
        }))
    }
}
