//! Shapes, poses and masks in rapier's terms.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::prelude::{
    Collider, Group, InteractionGroups, InteractionTestMode, QueryFilter, RigidBodyHandle,
    SharedShape,
};

use super::{Body, Mask, Part, Parts, Shape};
use crate::{Id, Pose};

/// The group that queries belong to. Stand-ins shun it, since the crowd index answers for them.
pub const QUERIES: Group = Group::GROUP_32;
/// A ring is a chain of so many capsules.
const RING_LINKS: u32 = 12;

/// About the middle of a body of `size`.
pub fn geometry(shape: Shape, size: Vec3, parts: Option<&Parts>) -> SharedShape {
    let whole = [Part::new(shape, size, Pose::IDENTITY)];
    let mut pieces = Vec::new();
    for part in parts.map_or(&whole[..], |it| &it.0) {
        let lift = |height: f32| Isometry::from_translation((Vec3::Y * height / 2.0).into());
        let middle = lift(-size.y) * isometry(part.pose) * lift(part.size.y);
        pieces.extend(convex_pieces(part).into_iter().map(|(pose, shape)| (middle * pose, shape)));
    }
    match &pieces[..] {
        [(_, only)] if parts.is_none() => only.clone(),
        _ => SharedShape::compound(pieces),
    }
}

/// About the part's middle.
fn convex_pieces(part: &Part) -> Vec<(Isometry, SharedShape)> {
    let DVec3 { x, y, z } = part.size.as_dvec3() / 2.0;
    let cuboid = || SharedShape::cuboid(x, y, z);
    // What is too flat to have a hull is as good as a box.
    let hull = |points: &[DVec3]| SharedShape::convex_hull(points).unwrap_or_else(cuboid);
    let shape = match part.shape {
        Shape::Mesh | Shape::Hull => cuboid(),
        Shape::Box if part.hull.is_empty() => cuboid(),
        Shape::Box => {
            let corners = part.hull.as_flattened().iter();
            hull(&Vec::from_iter(corners.map(|it| it.as_dvec3() - DVec3::Y * y)))
        }
        Shape::Ramp => {
            let side = |x| [DVec3::new(x, -y, z), DVec3::new(x, -y, -z), DVec3::new(x, y, -z)];
            hull([side(-x), side(x)].as_flattened())
        }
        Shape::Ring if x > 2.0 * y => {
            let turn =
                |link: u32| DQuat::from_rotation_y(TAU * f64::from(link) / f64::from(RING_LINKS));
            let [from, to] = [0, 1].map(|link| turn(link) * DVec3::X * (x - y));
            let link = SharedShape::capsule(from, to, y);
            let placed = |index| (Isometry::from_parts(DVec3::ZERO, turn(index)), link.clone());
            return (0..RING_LINKS).map(placed).collect();
        }
        Shape::Capsule if y >= x => SharedShape::capsule_y(y - x, x),
        Shape::Capsule | Shape::Cylinder | Shape::Ring => SharedShape::cylinder(y, x),
        Shape::Ball => SharedShape::ball(x),
    };
    vec![(Isometry::IDENTITY, shape)]
}

pub fn isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(pose.pos.into(), pose.rot.as_dquat().normalize())
}

pub fn middle(body: Body, pose: Pose) -> Isometry {
    isometry(pose) * Isometry::from_translation((Vec3::Y * body.size.y / 2.0).into())
}

pub fn id_of(collider: &Collider) -> Id {
    Id(collider.user_data as u32)
}

pub fn group(mask: Mask) -> Group {
    Group::from_bits_retain(mask.0)
}

pub fn groups(own: Group, meets: Group) -> InteractionGroups {
    InteractionGroups::new(own, meets, InteractionTestMode::And)
}

pub fn filter(mask: Mask) -> QueryFilter<'static> {
    QueryFilter::new().groups(groups(QUERIES, group(mask)))
}

pub fn handle(body: Body) -> RigidBodyHandle {
    body.rigid.expect("rapier holds every body but those of crowd members")
}
