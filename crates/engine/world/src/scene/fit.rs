//! Fits an entity's model to its body, or its body to its model.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use onigokko_document::{Fault, Table};

use super::models::{LEVEL, Models};
use crate::limits::{FARTHEST, THINNEST};
use crate::prefab::{Fit, FittedModel, Kind, Prefab};
use crate::space::Shape;

/// A vehicle this much wider than it is long is taken to lie sideways.
const SIDEWAYS: f32 = 1.25;

/// Settles the body's size and the model's scale, each of which can follow from the other.
pub(super) fn read_extent(
    it: &mut Prefab,
    preset: &Kind,
    scale: f32,
    table: &mut Table<'_>,
    models: &mut Models<'_>,
) -> Result<(), Fault> {
    let size = table.optional("size", |value| value.vec3(0.0..=FARTHEST))?;
    let written_fit = table.optional("fit", |value| value.variant())?;
    let yaw = table.optional("model_yaw", |value| value.number(-3600.0..=3600.0))?;
    let offset = table.optional("model_offset", |value| value.vec3(-FARTHEST..=FARTHEST))?;
    let stride = table.optional("stride", |value| value.number(0.0..=FARTHEST))?;
    it.size = size.unwrap_or(it.size).max(Vec3::splat(THINNEST));

    let is_from_its_model = matches!(it.shape, Shape::Mesh | Shape::Hull) || it.kind == LEVEL;
    if let Some((index, requested, rigging)) =
        models.resolve(&it.kind, preset.model, is_from_its_model, table)?
    {
        let (fit, bounds) = (written_fit.unwrap_or(preset.fit), models.measured[index].bounds);
        let lies_sideways = fit == Fit::Length && extent(bounds).x > extent(bounds).z * SIDEWAYS;
        let yaw = yaw.map_or(if lies_sideways { -FRAC_PI_2 } else { 0.0 }, f32::to_radians);
        let [min, max] = turned(bounds, yaw);
        let extent = extent([min, max]);
        // Scenery has no `size` to go by, so a stranger is made as large as the kind's own model.
        let replaced = (preset.model.filter(|_| written_fit.is_none() && fit == Fit::None))
            .and_then(|own| models.replaced_by(index, own));
        let fitted = match fit {
            Fit::Height => it.size.y / extent.y,
            Fit::Length => it.size.z / extent.z,
            Fit::Inside => (it.size / extent).min_element(),
            Fit::None => {
                replaced.map_or(1.0, |[min, max]| (max - min).max_element() / extent.max_element())
            }
        };
        let takes_its_box = fit == Fit::None || it.shape == Shape::Box || is_from_its_model;
        if size.is_none() && (preset.sized_by_model || preset.model.is_none() && takes_its_box) {
            it.size = ((max - min) * fitted).clamp(Vec3::splat(THINNEST), Vec3::splat(FARTHEST));
        }
        // A character stands about its own origin, however far its arm or tail sticks out.
        let stands_on_origin =
            fit == Fit::Height && min.x < 0.0 && 0.0 < max.x && min.z < 0.0 && 0.0 < max.z;
        let middle = if stands_on_origin { Vec3::ZERO } else { min.midpoint(max) };
        let keeps_origin = fit == Fit::None && replaced.is_none();
        let base = if keeps_origin { Vec3::ZERO } else { middle.with_y(min.y) };
        // The model faces +Z, and the entity −Z.
        let base = base - offset.unwrap_or_default() * vec3(-1.0, 1.0, -1.0) / fitted;
        let stride = stride.map(|metres| metres / fitted);
        it.look.model = Some(FittedModel {
            index,
            requested,
            yaw,
            is_a_level: it.kind == LEVEL,
            scale: fitted * scale,
            base,
            stride,
            rigging,
        });
    }
    it.size = it.shape.fitted(it.size) * scale;
    Ok(())
}

/// A flat model counts as a hundredth as thick as it is long, so that fitting cannot blow it up.
fn extent([min, max]: [Vec3; 2]) -> Vec3 {
    (max - min).max(Vec3::splat(((max - min).max_element() / 100.0).max(1e-12)))
}

/// The box around a box that is turned to the left.
fn turned([min, max]: [Vec3; 2], yaw: f32) -> [Vec3; 2] {
    if yaw == 0.0 {
        return [min, max];
    }
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
    let [a, b, c, d] = corners.map(|corner| Quat::from_rotation_y(yaw) * corner);
    [a.min(b).min(c).min(d), a.max(b).max(c).max(d)]
}
