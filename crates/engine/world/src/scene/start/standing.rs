//! Tests whether the player can stand at a point of the scenery.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::World;
use crate::math::lift;
use crate::space::Solid;
use crate::space::character_controller::Walker;

/// The player's step height, in metres.
pub(super) const STEP_HEIGHT: f32 = 0.3;
/// A surface within this many metres of the feet is the floor under them.
const FLOOR_TOLERANCE: f32 = 0.01;
/// A surface that is more than this many metres overhead is taken for the sky, and not a ceiling.
const HIGHEST_CEILING: f32 = 30.0;
/// A range of heights that holds any scene, in metres.
pub(super) const EVERY_HEIGHT: [f32; 2] = [-1e5, 1e5];

/// Whether the player fits at `feet`, with walkable floor on all four sides.
pub(super) fn can_stand(world: &World, walker: Walker, feet: Vec3) -> bool {
    let solids = walker.surroundings(world, feet, walker.radius);
    // Whether there is walkable floor, within one step up or down, at the edge of the player's body
    // in `direction`.
    let has_floor_towards = |direction: Vec2| {
        let floor = walker.ground(&solids, feet + lift(direction * walker.radius, 0.0), 0.0);
        floor.is_some_and(|(solid, top)| {
            solid.triangle.is_none_or(|triangle| triangle.is_walkable())
                && (top - feet.y).abs() < walker.step
        })
    };
    // The body must fit, and the ground under it must not be higher than the feet.
    walker.has_room(&solids, feet)
        && walker.ground(&solids, feet, 0.0).is_some_and(|(_, top)| top < feet.y + FLOOR_TOLERANCE)
        && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(has_floor_towards)
}

/// The solids that are directly above or below `spot`.
pub(super) fn column_at(world: &World, walker: Walker, spot: Vec2) -> Vec<Solid> {
    let mut column = world.solids_near(spot, 0.0, EVERY_HEIGHT, walker.blocked_by).to_vec();
    column.retain(|solid| solid.distance_to(spot) <= 0.0);
    column
}

/// Whether `feet` is outside every closed mesh. `column` holds the solids above and below it.
///
/// The floor must face up, and the nearest surface overhead must not. An upward face overhead would
/// be the top of a solid that encloses the feet.
pub(super) fn is_outside(column: &[Solid], feet: Vec3) -> bool {
    let is_underfoot = |solid: &Solid| (solid.top_near(feet.xz()) - feet.y).abs() < FLOOR_TOLERANCE;
    column.iter().any(|solid| is_underfoot(solid) && faces_up(solid))
        && !ceiling(column, feet).is_some_and(faces_up)
}

/// The nearest ceiling above `feet`, among the triangles of `column`, which holds the solids
/// directly above and below that point.
///
/// A surface that is low enough to step onto is not a ceiling. Nor is one higher than
/// [`HIGHEST_CEILING`], which is taken for the sky.
pub(super) fn ceiling(column: &[Solid], feet: Vec3) -> Option<&Solid> {
    let height = |solid: &Solid| solid.top_near(feet.xz()) - feet.y;
    let overhead = column.iter().filter(|solid| {
        (STEP_HEIGHT..HIGHEST_CEILING).contains(&height(solid))
            // A vertical triangle has no finite slope, and cannot be a ceiling.
            && solid.triangle.is_some_and(|triangle| triangle.rise.is_finite())
    });
    overhead.min_by(|a, b| height(a).total_cmp(&height(b)))
}

/// Whether the front of a triangle is its upper side. It is true for any other solid.
pub(super) fn faces_up(solid: &Solid) -> bool {
    solid.triangle.is_none_or(|triangle| front_normal(triangle.corners).y > 0.0)
}

/// The normal on a triangle's front. Its length is twice the triangle's area.
pub(super) fn front_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
