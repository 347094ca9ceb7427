//! Fits an entity's model to its body, or its body to its model.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};
use onigokko_document::{Fault, Table};

use super::format::{ENTITY, needs_a_model};
use super::limits::{FARTHEST, THINNEST};
use super::models::{LEVEL, Models, ResolvedModel};
use super::prefab::{Fit, FittedModel, Kind, Prefab};
use crate::TypeRegistry;
use crate::space::Shape;

/// A vehicle model whose width is more than this multiple of its length is assumed to lie sideways.
const SIDEWAYS_RATIO: f32 = 1.25;

/// The keys of an entity that control how its model is fitted.
struct FitKeys {
    size: Option<Vec3>,
    fit: Option<Fit>,
    yaw_degrees: Option<f32>,
    /// In metres.
    offset: Option<Vec3>,
    /// In metres.
    stride: Option<f32>,
}

impl FitKeys {
    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        Ok(Self {
            size: ENTITY.size.read(table)?,
            fit: ENTITY.fit.read(table)?,
            yaw_degrees: ENTITY.model_yaw.read(table)?,
            offset: ENTITY.model_offset.read(table)?,
            stride: ENTITY.stride.read(table)?,
        })
    }
}

/// Loads the entity's model, if it has one, and decides the body's size and the model's scale.
/// Depending on the kind and the keys, the model is scaled to the body, or the body is sized to the
/// model.
pub(super) fn read_extent(
    prefab: &mut Prefab,
    preset: &Kind,
    scale: f32,
    table: &mut Table<'_>,
    models: &mut Models<'_>,
    registry: &TypeRegistry,
) -> Result<(), Fault> {
    let keys = FitKeys::read(table)?;
    prefab.size = keys.size.unwrap_or(prefab.size).max(Vec3::splat(THINNEST));

    let wants_geometry = collides_as_its_model(prefab);
    if let Some(model) =
        models.resolve(&prefab.kind, preset.model, wants_geometry, table, registry)?
    {
        fit_model(prefab, preset, scale, &keys, model, models);
    }
    prefab.size = prefab.shape.fitted(prefab.size) * scale;
    Ok(())
}

/// Whether the body's collision shape is built from the model's triangles.
fn collides_as_its_model(prefab: &Prefab) -> bool {
    needs_a_model(prefab.shape) || prefab.kind == LEVEL
}

/// Works out how `model` is turned, scaled and positioned on the entity, and stores the result in
/// `prefab.look.model`. If the scene gives no `size`, the body may take its size from the fitted
/// model.
///
/// `preset` holds the defaults of the entity's kind, `scale` is the entity's `scale` key, and
/// `keys` are its other keys that affect the fit.
fn fit_model(
    prefab: &mut Prefab,
    preset: &Kind,
    scale: f32,
    keys: &FitKeys,
    model: ResolvedModel,
    models: &mut Models<'_>,
) {
    let fit = keys.fit.unwrap_or(preset.fit);
    let bounds = models.measured[model.index].bounds;
    // A model that is fitted by length, such as a vehicle, should be longer than it is wide. If it
    // is clearly wider, it is given a quarter turn.
    let lies_sideways = fit == Fit::Length && extent(bounds).x > extent(bounds).z * SIDEWAYS_RATIO;
    let default_yaw = if lies_sideways { -FRAC_PI_2 } else { 0.0 };
    let yaw = keys.yaw_degrees.map_or(default_yaw, f32::to_radians);
    let [min, max] = rotated_bounds(bounds, yaw);
    let model_extent = extent([min, max]);

    // A kind with `Fit::None` is normally left unscaled. But if a file replaces its built-in model,
    // the file is scaled to be as large as that model. In that case, `replaced_bounds` is the bounding
    // box of the built-in model.
    let replaced_bounds = match preset.model {
        Some(built_in) if keys.fit.is_none() && fit == Fit::None => {
            models.replaced_bounds(model.index, built_in)
        }
        _ => None,
    };
    let metres_per_unit = match fit {
        Fit::Height => prefab.size.y / model_extent.y,
        Fit::Length => prefab.size.z / model_extent.z,
        Fit::Inside => (prefab.size / model_extent).min_element(),
        Fit::None => replaced_bounds
            .map_or(1.0, |[min, max]| (max - min).max_element() / model_extent.max_element()),
    };

    // Without a `size` key, the body takes the model's size if its kind asks for that. It also does
    // if its kind has no model of its own, unless the body is round and the model is scaled to fit.
    let can_take_model_size =
        fit == Fit::None || prefab.shape == Shape::Box || collides_as_its_model(prefab);
    let is_sized_by_model =
        preset.sized_by_model || (preset.model.is_none() && can_take_model_size);
    if keys.size.is_none() && is_sized_by_model {
        let size = (max - min) * metres_per_unit;
        prefab.size = size.clamp(Vec3::splat(THINNEST), Vec3::splat(FARTHEST));
    }

    // A model that is fitted by height is taken to be a character. If its origin is within its
    // footprint, it is centred on that origin, however far an arm or a tail sticks out.
    let stands_on_origin =
        fit == Fit::Height && min.x < 0.0 && 0.0 < max.x && min.z < 0.0 && 0.0 < max.z;
    let centre = if stands_on_origin { Vec3::ZERO } else { min.midpoint(max) };
    // `base` is the point of the model that is placed at the entity's position.
    let keeps_origin = fit == Fit::None && replaced_bounds.is_none();
    let base = if keeps_origin { Vec3::ZERO } else { centre.with_y(min.y) };
    // The model faces +Z and the entity faces −Z, so the offset is turned half way round.
    let offset = keys.offset.unwrap_or_default() * vec3(-1.0, 1.0, -1.0) / metres_per_unit;

    prefab.look.model = Some(FittedModel {
        index: model.index,
        requested: model.requested,
        yaw,
        is_a_level: prefab.kind == LEVEL,
        scale: metres_per_unit * scale,
        base: base - offset,
        stride: keys.stride.map(|metres| metres / metres_per_unit),
        rigging: model.rigging,
    });
}

/// The size of a bounding box. Each side counts as at least a hundredth of the longest, so that
/// fitting a flat model cannot scale it up without limit.
fn extent([min, max]: [Vec3; 2]) -> Vec3 {
    let size = max - min;
    let thinnest = (size.max_element() / 100.0).max(1e-12);
    size.max(Vec3::splat(thinnest))
}

/// The axis-aligned bounds of a box after it is turned `yaw` radians to the left.
fn rotated_bounds([min, max]: [Vec3; 2], yaw: f32) -> [Vec3; 2] {
    if yaw == 0.0 {
        return [min, max];
    }
    // These are the four corners as seen from above, and they include both heights.
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
    let [a, b, c, d] = corners.map(|corner| Quat::from_rotation_y(yaw) * corner);
    [a.min(b).min(c).min(d), a.max(b).max(c).max(d)]
}
