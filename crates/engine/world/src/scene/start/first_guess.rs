//! Finds a place to stand at the origin or near it, without asking what that place is part of.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::standing::{can_stand, column_at, front_normal, is_outside};
use crate::World;
use crate::space::character_controller::Walker;

/// At most this many candidates are tried, the cheapest first.
const MAX_CANDIDATES: usize = 5000;
/// Scales the cost of triangles, so that any floor above or below the origin is tried before them.
const OFF_ORIGIN_PENALTY: f32 = 1e6;
/// A triangle counts as a floor if the cosine of its slope is more than this.
const MIN_FLOOR_COSINE: f32 = 0.8;
/// A triangle gains no more preference once twice its area in square metres reaches this.
const AMPLE_DOUBLE_AREA: f32 = 4.0;

/// A point on a floor where the player might start.
struct Candidate {
    feet: Vec3,
    /// Lower is better.
    cost: f32,
}

/// Finds a position at or near the origin where the player, whose body is `walker`, can stand.
/// `triangles` are those of the meshes in `world`.
///
/// Floors directly above or below the origin are tried first, starting with the nearest. The
/// centres of the triangles are tried next, preferring large ones near the origin. A position that
/// is not inside a closed mesh is chosen if there is one.
pub(super) fn find(
    world: &World,
    walker: Walker,
    triangles: impl Iterator<Item = [Vec3; 3]>,
) -> Option<Vec3> {
    let mut candidates = Vec::new();
    for solid in column_at(world, walker, Vec2::ZERO) {
        let feet = Vec3::Y * solid.top_near(Vec2::ZERO);
        candidates.push(Candidate { feet, cost: feet.y.abs() });
    }
    candidates.extend(triangles.filter_map(triangle_candidate));
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    candidates.truncate(MAX_CANDIDATES);

    let positions = candidates.iter().map(|candidate| candidate.feet);
    let mut standable = positions.filter(|&feet| can_stand(world, walker, feet));
    let outside =
        standable.clone().find(|&feet| is_outside(&column_at(world, walker, feet.xz()), feet));
    // If the model's triangles are wound the wrong way, every position seems to be inside a solid.
    outside.or_else(|| standable.next())
}

/// A candidate at the centre of a triangle, if the triangle is flat enough to be a floor. Its cost
/// rises with its distance from the origin, and falls with the triangle's area.
fn triangle_candidate([a, b, c]: [Vec3; 3]) -> Option<Candidate> {
    let centre = (a + b + c) / 3.0;
    let normal = front_normal([a, b, c]);
    let is_floor = normal.y.abs() > normal.length() * MIN_FLOOR_COSINE;
    is_floor.then(|| {
        // The normal's Y is twice the area of the triangle as seen from above.
        let double_area = normal.y.abs().min(AMPLE_DOUBLE_AREA);
        Candidate { feet: centre, cost: OFF_ORIGIN_PENALTY * (1.0 + centre.length()) / double_area }
    })
}
