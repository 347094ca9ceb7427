//! Gives a body the triangles of its model, or their convex hull.

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table};

use super::models::{LEVEL, Models};
use crate::Pose;
use crate::limits::FARTHEST;
use crate::prefab::Prefab;
use crate::space::{Geometry, MAX_TRIANGLES, Mesh, Motion, Part, Parts, Shape};

pub(super) fn read(
    it: &mut Prefab,
    table: &mut Table<'_>,
    models: &Models<'_>,
) -> Result<(), Fault> {
    if !matches!(it.shape, Shape::Mesh | Shape::Hull) {
        return Ok(());
    }
    let written = table.get("model").or(table.get("shape"));
    let refuse = |message: &str, help: &str| {
        Err(written.map_or_else(|| table.fault(message), |it| it.fault(message)).help(help))
    };
    if it.mover.is_some_and(|mover| !mover.takes_any_shape) && it.motion != Some(Motion::Dynamic) {
        return refuse("what walks or flies has a round body", "remove `shape`");
    }
    if it.shape == Shape::Mesh && it.motion == Some(Motion::Dynamic) {
        return refuse(
            "a mesh has no inside, and so no mass",
            "give what is dynamic `shape = \"hull\"`",
        );
    }
    let source = it
        .look
        .model
        .as_ref()
        .and_then(|it| Some((it, models.measured[it.index].geometry.as_ref()?)));
    let Some((fitted, source)) = source else {
        let what = if it.kind == LEVEL { "a level" } else { "this `shape`" };
        return refuse(
            &format!("{what} is made of a model's triangles"),
            "add `model = \"FILE.glb\"`",
        );
    };
    if source.triangles.len() > MAX_TRIANGLES {
        let help = format!(
            "keep it to {MAX_TRIANGLES}, or end the names of nodes that need not be solid with `-nocol`"
        );
        return refuse(&format!("it has {} solid triangles", source.triangles.len()), &help);
    }
    let place = |corner| {
        fitted.entity_from_model().transform_point3(Quat::from_rotation_y(fitted.yaw) * corner)
    };
    let corners = Vec::from_iter(source.corners.iter().copied().map(place));
    let farthest = corners.iter().fold(Vec3::ZERO, |far, it| far.max(it.abs()));
    if !(farthest + it.pose.pos.abs()).cmple(Vec3::splat(FARTHEST)).all() {
        let help = format!(
            "a scene reaches {FARTHEST} m each way; if the file is not in metres, give it a `scale`"
        );
        return refuse(
            &format!("it reaches {:.0} m from its origin", farthest.max_element()),
            &help,
        );
    }

    it.size = (farthest * Vec3::new(2.0, 1.0, 2.0)).max(Vec3::splat(0.001));
    let geometry = match it.shape {
        Shape::Hull => {
            let Some(hull) = Part::convex(&corners, Pose::IDENTITY) else {
                return refuse("it is flat, so its hull encloses nothing", "use `shape = \"box\"`");
            };
            if it.motion == Some(Motion::Dynamic) {
                it.shape = Shape::Box;
                it.set(Some(Parts([hull].into())));
                return Ok(());
            }
            Geometry::new(hull.hull.iter().map(|face| face.map(|it| hull.pose.transform(it))))
        }
        _ => Geometry::of(corners, source.triangles.clone()),
    };
    (it.shape, it.mesh) = (Shape::Mesh, Mesh::new(&geometry));
    match it.mesh {
        Some(_) => Ok(()),
        None => refuse(
            "none of its triangles is solid",
            "give it `kind = \"prop\"`, which is only seen",
        ),
    }
}
