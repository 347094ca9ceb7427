//! Builds a body's collision shape from the triangles of its model, or from their convex hull.

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table};

use super::format::{ENTITY, needs_a_model};
use super::limits::FARTHEST;
use super::models::{LEVEL, Models};
use super::prefab::{FittedModel, Prefab};
use crate::Pose;
use crate::space::{Geometry, MAX_TRIANGLES, Mesh, Motion, Part, Parts, Shape};

/// The smallest size of a mesh body along any axis, in metres.
const MIN_SIZE: f32 = 0.001;

/// Builds the collision shape of a prefab whose `shape` is `mesh` or `hull`, from its model's
/// vertices, which are first transformed into the entity's space. Other prefabs are left as they
/// are.
///
/// Fails if the entity cannot have that shape. Most movers (components that move an entity) collide
/// as an upright circle, and a dynamic body needs a volume, which a mesh lacks. It also fails if
/// the shape is empty, or reaches beyond the scene's limits.
pub(super) fn read(
    prefab: &mut Prefab,
    table: &mut Table<'_>,
    models: &Models<'_>,
) -> Result<(), Fault> {
    if !needs_a_model(prefab.shape) {
        return Ok(());
    }
    // Errors point at the `model` key, or else the `shape` key, or else the whole table.
    let written = ENTITY.model.get(table).or(ENTITY.shape.get(table));
    let fault = |message: &str| match written {
        Some(value) => value.fault(message),
        None => table.fault(message),
    };

    let is_dynamic = prefab.motion == Some(Motion::Dynamic);
    if prefab.mover.is_some_and(|mover| !mover.takes_any_shape) && !is_dynamic {
        return Err(fault("what walks or flies has a round body").help("remove `shape`"));
    }
    if prefab.shape == Shape::Mesh && is_dynamic {
        return Err(fault("a mesh has no inside, and so no mass")
            .help("give what is dynamic `shape = \"hull\"`"));
    }

    let (model, source) = model_geometry(prefab, models, &fault)?;
    let entity_from_model = model.entity_from_model();
    let yaw = Quat::from_rotation_y(model.yaw);
    let corners = Vec::from_iter(
        source.corners.iter().map(|&corner| entity_from_model.transform_point3(yaw * corner)),
    );

    // How far the geometry extends from the entity's origin along each axis, in metres.
    let reach = corners.iter().fold(Vec3::ZERO, |reach, corner| reach.max(corner.abs()));
    let is_within_limits = (reach + prefab.pose.pos.abs()).cmple(Vec3::splat(FARTHEST)).all();
    if !is_within_limits {
        let message = format!("it reaches {:.0} m from its origin", reach.max_element());
        let help = format!(
            "a scene reaches {FARTHEST} m each way; if the file is not in metres, give it a `scale`, such as 0.001 for millimetres"
        );
        return Err(fault(&message).help(help));
    }
    // A body's box is centred on the entity horizontally, and rises from it vertically.
    prefab.size = (reach * Vec3::new(2.0, 1.0, 2.0)).max(Vec3::splat(MIN_SIZE));

    let geometry = if prefab.shape == Shape::Hull {
        let Some(part) = Part::convex(&corners, Pose::IDENTITY) else {
            return Err(
                fault("it is flat, so its hull encloses nothing").help("use `shape = \"box\"`")
            );
        };
        // A dynamic hull becomes a compound body of one part. Any other becomes a mesh.
        if is_dynamic {
            prefab.shape = Shape::Box;
            prefab.set(Some(Parts([part].into())));
            return Ok(());
        }
        Geometry::new(part.hull.iter().map(|face| face.map(|corner| part.pose.transform(corner))))
    } else {
        Geometry::from_indexed(corners, source.triangles.clone())
    };

    prefab.shape = Shape::Mesh;
    prefab.mesh = Mesh::new(&geometry);
    if prefab.mesh.is_none() {
        return Err(fault("none of its triangles is solid")
            .help("give it `kind = \"prop\"`, which is only seen"));
    }
    Ok(())
}

/// The prefab's model and its solid triangles. Fails if it has no model, or too many triangles.
fn model_geometry<'p, 'm>(
    prefab: &'p Prefab,
    models: &'m Models<'_>,
    fault: &dyn Fn(&str) -> Fault,
) -> Result<(&'p FittedModel, &'m Geometry), Fault> {
    let model = prefab.look.model.as_ref();
    let geometry = model.and_then(|model| models.measured[model.index].geometry.as_deref());
    let Some((model, geometry)) = model.zip(geometry) else {
        let subject = if prefab.kind == LEVEL { "a level" } else { "this `shape`" };
        return Err(fault(&format!("{subject} is made of a model's triangles"))
            .help("add `model = \"FILE.glb\"`"));
    };

    if geometry.triangles.len() > MAX_TRIANGLES {
        let help = format!(
            "keep it to {MAX_TRIANGLES}, or end the names of nodes that need not be solid with `-nocol`"
        );
        return Err(
            fault(&format!("it has {} solid triangles", geometry.triangles.len())).help(help)
        );
    }
    Ok((model, geometry))
}
