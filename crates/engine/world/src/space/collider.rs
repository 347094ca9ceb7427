//! Converts shapes, poses and masks to rapier's types.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::shape::Shape as ParryShape;
use rapier3d_f64::prelude::{
    Capsule, Collider, Group, InteractionGroups, InteractionTestMode, QueryFilter, RigidBodyHandle,
    SharedShape,
};

use super::{Body, Mask, Part, Parts, Shape};
use crate::{Id, Pose};

/// The collision group that casts and other queries belong to. The stand-ins of crowd members
/// filter it out, because queries find crowd members through the crowd index.
pub(crate) const QUERIES: Group = Group::GROUP_32;
/// The group that the player's own queries belong to instead. Whatever the player holds filters it
/// out. See [`Mask::past_held`].
pub(crate) const PLAYER_QUERIES: Group = Group::GROUP_8;
/// The number of capsules in the chain that approximates a ring.
const RING_LINKS: u32 = 12;

/// Builds the collision shape for a body of `size`. The shape's origin is the body's centre.
pub(crate) fn collision_shape(shape: Shape, size: Vec3, parts: Option<&Parts>) -> SharedShape {
    let single_part = [Part::new(shape, size, Pose::IDENTITY)];
    let raise_by_half = |height: f32| Isometry::from_translation((Vec3::Y * height / 2.0).into());

    let mut pieces = Vec::new();
    for part in parts.map_or(&single_part[..], |parts| &parts.0) {
        // Go from the body's centre down to its base, then to the part's base, and up to the part's
        // centre.
        let part_centre = raise_by_half(-size.y) * isometry(part.pose) * raise_by_half(part.size.y);
        for (pose, piece) in convex_pieces(part) {
            pieces.push((part_centre * pose, piece));
        }
    }

    match &pieces[..] {
        [(_, only)] if parts.is_none() => only.clone(),
        _ => SharedShape::compound(pieces),
    }
}

/// Gives `collider` the shape of `body`.
pub(crate) fn set_collision_shape(collider: &mut Collider, body: Body, parts: Option<&Parts>) {
    let half = body.size.as_dvec3() / 2.0;
    collider.set_translation_wrt_parent(DVec3::Y * half.y);

    // The player's capsule changes height in almost every tick, so it is resized without allocating.
    let is_one_capsule = parts.is_none() && body.shape == Shape::Capsule && half.y >= half.x;
    if is_one_capsule && let Some(capsule) = collider.shape_mut().as_capsule_mut() {
        *capsule = Capsule::new_y(half.y - half.x, half.x);
    } else {
        collider.set_shape(collision_shape(body.shape, body.size, parts));
    }
}

/// The convex shapes that make up a part, each with its pose relative to the part's centre.
fn convex_pieces(part: &Part) -> Vec<(Isometry, SharedShape)> {
    let half = part.size.as_dvec3() / 2.0;
    let cuboid = || SharedShape::cuboid(half.x, half.y, half.z);
    // If the points are too flat to have a hull, a box is just as good.
    let hull = |points: &[DVec3]| SharedShape::convex_hull(points).unwrap_or_else(cuboid);

    let shape = match part.shape {
        Shape::Mesh | Shape::Hull => cuboid(),
        Shape::Box if part.hull.is_empty() => cuboid(),
        Shape::Box => {
            let corners = part.hull.as_flattened().iter();
            hull(&Vec::from_iter(corners.map(|corner| corner.as_dvec3() - DVec3::Y * half.y)))
        }
        Shape::Ramp => {
            let DVec3 { y, z, .. } = half;
            // Each side of the wedge is a triangle: low at +Z, and full height at −Z.
            let side = |x| [DVec3::new(x, -y, z), DVec3::new(x, -y, -z), DVec3::new(x, y, -z)];
            hull([side(-half.x), side(half.x)].as_flattened())
        }
        // A ring with no room for a hole, or a capsule wider than it is tall, becomes a cylinder.
        Shape::Ring if half.x > 2.0 * half.y => return ring_links(half.x, half.y),
        Shape::Capsule if half.y >= half.x => SharedShape::capsule_y(half.y - half.x, half.x),
        Shape::Capsule | Shape::Cylinder | Shape::Ring => SharedShape::cylinder(half.y, half.x),
        Shape::Ball => SharedShape::ball(half.x),
    };
    vec![(Isometry::IDENTITY, shape)]
}

/// A closed chain of capsules around the Y axis.
fn ring_links(outer_radius: f64, tube_radius: f64) -> Vec<(Isometry, SharedShape)> {
    let rotation =
        |link: u32| DQuat::from_rotation_y(TAU * f64::from(link) / f64::from(RING_LINKS));
    let [from, to] = [0, 1].map(|link| rotation(link) * DVec3::X * (outer_radius - tube_radius));
    let capsule = SharedShape::capsule(from, to, tube_radius);
    (0..RING_LINKS)
        .map(|link| (Isometry::from_parts(DVec3::ZERO, rotation(link)), capsule.clone()))
        .collect()
}

/// The convex pieces of a collider's shape, each with its pose in the shape's frame. A compound
/// shape gives its children, and any other shape gives only itself.
pub(crate) fn pieces_of(
    shape: &dyn ParryShape,
) -> impl Iterator<Item = (Isometry, &dyn ParryShape)> {
    let compound = shape.as_compound();
    let children = compound.into_iter().flat_map(|compound| compound.shapes());
    let whole = compound.is_none().then_some((Isometry::IDENTITY, shape));
    children.map(|(pose, piece)| (*pose, &**piece)).chain(whole)
}

/// A point well inside a convex shape, in the shape's own frame.
pub(crate) fn middle_of(piece: &dyn ParryShape) -> DVec3 {
    match piece.as_convex_polyhedron() {
        Some(hull) => hull.points().iter().sum::<DVec3>() / hull.points().len() as f64,
        None => piece.compute_local_aabb().center(),
    }
}

/// The distance from a collider's origin to the farthest corner of its bounding box, in metres.
pub(crate) fn outer_radius(collider: &Collider) -> f64 {
    let bounds = collider.shape().compute_local_aabb();
    bounds.mins.abs().max(bounds.maxs.abs()).length()
}

/// Half the thickness of the collider's thinnest convex piece, in metres. That is the least
/// distance from a piece's middle to its surface. For a convex hull, it is an underestimate.
pub(crate) fn inner_radius(collider: &Collider) -> f64 {
    let of_piece = |(_, piece): (Isometry, &dyn ParryShape)| {
        let half_thickness = piece.compute_local_aabb().half_extents().min_element();
        // A hull's middle can be much nearer to its surface than to its bounding box. A
        // tetrahedron's is only a quarter of the way up, and its other faces slope inward.
        if piece.as_convex_polyhedron().is_some() {
            half_thickness / 4.0
        } else {
            half_thickness.min(piece.ccd_thickness())
        }
    };
    pieces_of(collider.shape()).map(of_piece).fold(f64::MAX, f64::min)
}

/// Converts a pose to rapier's double-precision type.
pub(crate) fn isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.pos.into(), pose.rot.as_dquat().normalize())
}

/// The pose of the centre of a body whose base is at `pose`.
pub(crate) fn centre_pose(body: Body, pose: Pose) -> Isometry {
    isometry(pose) * Isometry::from_translation((Vec3::Y * body.size.y / 2.0).into())
}

/// The entity that owns a collider.
pub(crate) fn id_of(collider: &Collider) -> Id {
    Id(collider.user_data as u32)
}

/// The rapier collision groups of the categories in `mask`.
pub(crate) fn group(mask: Mask) -> Group {
    Group::from_bits_retain(mask.0)
}

/// Creates rapier's collision groups for a collider or a query. Two of those interact only if each
/// one's `filter` includes one of the other's `memberships`.
pub(crate) fn interaction_groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

/// A filter for a query that finds the categories in `mask`.
pub(crate) fn query_filter(mask: Mask) -> QueryFilter<'static> {
    let membership = if mask.is_past_held() { PLAYER_QUERIES } else { QUERIES };
    QueryFilter::new().groups(interaction_groups(membership, group(mask)))
}

/// The handle of a body in rapier. Panics for a crowd member.
pub(crate) fn handle(body: Body) -> RigidBodyHandle {
    body.rigid.expect("rapier holds every body but those of crowd members")
}
