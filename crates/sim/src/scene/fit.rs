//! Fits an entity's model to its body, or its body to its model.

use glam::Vec3;
use onigokko_document::{Fault, Table};
use serde::{Deserialize, Serialize};

use super::kinds::Preset;
use super::models::Models;
use super::{Blueprint, FARTHEST};
use crate::space::Shape;

/// A size of zero, as for a sheet of water, becomes this.
const THINNEST: f32 = 0.001;
const FITS: [(&str, Fit); 4] = [
    ("height", Fit::Height),
    ("length", Fit::Length),
    ("inside", Fit::Inside),
    ("none", Fit::None),
];

/// How a model is scaled to its entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Height,
    Length,
    /// As large as fits inside `size`.
    Inside,
    /// In its own units, about its own origin.
    None,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct FittedModel {
    /// Into [`Scene::models`](super::Scene::models).
    pub index: usize,
    pub scale: f32,
    /// The point of the model, in its own units, that stands at the entity's `pos`.
    pub base: Vec3,
}

/// Settles the body's size and the model's scale, each of which can follow from the other.
pub(super) fn read_extent(
    it: &mut Blueprint,
    preset: &Preset,
    scale: f32,
    table: &mut Table<'_>,
    models: &mut Models<'_>,
) -> Result<(), Fault> {
    let size = table.optional("size", |value| value.vec3(0.0..=FARTHEST))?;
    let fit = table.optional("fit", |value| value.choice(&FITS))?.unwrap_or(preset.fit);
    it.size = size.unwrap_or(it.size).max(Vec3::splat(THINNEST));

    if let Some((index, [min, max])) = models.resolve(&it.kind, preset.model, table)? {
        let extent = (max - min).max(Vec3::splat(1e-6));
        let fitted = match fit {
            Fit::Height => it.size.y / extent.y,
            Fit::Length => it.size.z / extent.z,
            Fit::Inside => (it.size / extent).min_element(),
            Fit::None => 1.0,
        };
        if size.is_none() && (preset.sized_by_model || preset.model.is_none() && fit == Fit::None) {
            it.size = (extent * fitted).clamp(Vec3::splat(THINNEST), Vec3::splat(FARTHEST));
        }
        // A character stands about its own origin, however far its club or tail sticks out.
        let stands_on_origin =
            fit == Fit::Height && min.x < 0.0 && 0.0 < max.x && min.z < 0.0 && 0.0 < max.z;
        let middle = if stands_on_origin { Vec3::ZERO } else { min.midpoint(max) };
        let base = if fit == Fit::None { Vec3::ZERO } else { middle.with_y(min.y) };
        it.look.model = Some(FittedModel { index, scale: fitted * scale, base });
    }
    match it.shape {
        Shape::Box | Shape::Ramp => {}
        Shape::Cylinder | Shape::Capsule => it.size.z = it.size.x,
        Shape::Ball => it.size = Vec3::splat(it.size.x),
    }
    it.size *= scale;
    Ok(())
}
