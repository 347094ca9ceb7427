//! Reads the shapes that a compound body is made of.

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};

use super::format::{ENTITY, PART, needs_a_model};
use super::keys::read_pose;
use super::limits::{MAX_PARTS, THINNEST};
use super::prefab::{Color, Prefab};
use crate::space::{Part, Parts, Shape};

/// Reads an entity's `parts`, the shapes that make up a compound body. They replace any parts that
/// the entity's kind has. The parts are multiplied by `scale`, and the body's size is set to
/// enclose them.
pub(super) fn read(prefab: &mut Prefab, scale: f32, table: &mut Table<'_>) -> Result<(), Fault> {
    let mut parts = prefab.get::<Parts>().map_or(Vec::new(), |parts| parts.0.to_vec());
    if let Some(value) = ENTITY.parts.get(table) {
        if let Some(extra) = value.items().nth(MAX_PARTS) {
            return Err(extra
                .fault("too many parts")
                .help(format!("a body has at most {MAX_PARTS}")));
        }
        parts = value.items().map(|item| item.table(read_part)).collect::<Result<_, _>>()?;
    }

    for part in &mut parts {
        part.size *= scale;
        part.pose.pos *= scale;
        for corner in part.hull.as_flattened_mut() {
            *corner *= scale;
        }
    }

    let parts = (!parts.is_empty()).then(|| Parts(parts.into()));
    if let Some(parts) = &parts {
        if let Some(value) = ENTITY.shape.get(table) {
            return Err(value
                .fault("its `parts` give it its shape")
                .help("move `shape` into a part"));
        }
        prefab.shape = Shape::Box;
        prefab.size = parts.size();
    }
    prefab.set(parts);
    Ok(())
}

/// Reads one part: a convex hull of `points`, or a `shape` with a `size`.
fn read_part(table: &mut Table<'_>) -> Result<Part, Fault> {
    let pose = read_pose(table, PART.pos, Vec3::ZERO)?;
    let mut part = match PART.points.get(table) {
        Some(value) => Part::convex(&PART.points.convert(value)?, pose).ok_or_else(|| {
            value
                .fault("these points enclose nothing")
                .help("give four or more, not all in one plane")
        })?,
        None => {
            let shape = table.optional(PART.shape.name, Value::variant)?.unwrap_or(Shape::Box);
            if let Some(value) = PART.shape.get(table).filter(|_| needs_a_model(shape)) {
                return Err(value
                    .fault("a part has no model")
                    .help("give it `points` for a convex hull"));
            }
            let size = PART.size.read_required(table)?;
            Part::new(shape, shape.fitted(size.max(Vec3::splat(THINNEST))), pose)
        }
    };

    for spelling in [PART.color, PART.colour] {
        if let Some(Color(rgb)) = spelling.read(table)? {
            part.color = Some(rgb);
        }
    }
    Ok(part)
}
