//! Finds the places to stand that are near the end of a teleport's aim.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::World;
use crate::math::lift;
use crate::player::on_foot::SOLE_FRACTION;
use crate::space::character_controller::{Walker, push_out};
use crate::space::{MAX_WALKABLE_GRADIENT, Mask, Solid};

/// The distances from the aim's end at which places are tried, as multiples of the body's radius.
const RING_RADII: [f32; 3] = [0.6, 1.2, 2.0];
const PLACES_PER_RING: u32 = 8;
/// A landing may be this many metres below the aim's end, so that an aim at a riser or at the foot
/// of a wall lands on the ground in front of it.
const MAX_DROP: f32 = 0.35;

/// Returns the places near `point` where the player could stand, with ground underfoot and room for
/// the body.
///
/// It tries `point` itself, and then rings of increasing radius around it. Each ring starts in the
/// horizontal direction `preferred`.
pub(super) fn places_near(
    world: &World,
    walker: Walker,
    point: Vec3,
    preferred: Vec2,
) -> impl Iterator<Item = Vec3> {
    // Gather the solids that a body on the outermost ring could touch.
    let search_radius = walker.radius * (RING_RADII[RING_RADII.len() - 1] + 1.0);
    let solids = walker.surroundings(world, point, search_radius.max(MAX_DROP));

    let preferred = preferred.normalize_or(Vec2::X);
    let ring = move |radius: f32| {
        (0..PLACES_PER_RING).map(move |index| {
            let (sin, cos) = libm::sincosf(TAU * index as f32 / PLACES_PER_RING as f32);
            preferred.rotate(Vec2::new(cos, sin)) * radius * walker.radius
        })
    };
    let offsets = [Vec2::ZERO].into_iter().chain(RING_RADII.into_iter().flat_map(ring));
    offsets.filter_map(move |offset| standing_place(walker, &solids, point + lift(offset, 0.0)))
}

/// Where the feet come to rest at or just beside `point`, if the body can stand there. It finds the
/// floor, pushes the body out of any walls, and then finds the floor again at the new spot.
fn standing_place(walker: Walker, solids: &[Solid], point: Vec3) -> Option<Vec3> {
    let near_floor = point.with_y(floor_height(walker, solids, point)?);
    let spot = push_out(near_floor.xz(), walker.radius, &walker.obstacles(solids, near_floor));
    // A wall may push the body aside by its radius. Any more means that `point` is inside the wall.
    if spot.distance(point.xz()) > walker.radius * 1.01 {
        return None;
    }

    // Find the floor under the middle of the feet at the new spot. Then probe with the whole width
    // of the feet, whose rim may rest higher, on the next stair.
    let on_floor = lift(spot, floor_height(walker, solids, lift(spot, near_floor.y))?);
    let (_, height) = walker.ground(solids, on_floor, walker.radius * SOLE_FRACTION)?;
    let feet = on_floor.with_y(height);
    (feet.y >= point.y - MAX_DROP && walker.has_room(solids, feet)).then_some(feet)
}

/// The height of the ground under the middle of the sole, if that ground is scenery and is level
/// enough to stand on.
fn floor_height(walker: Walker, solids: &[Solid], feet: Vec3) -> Option<f32> {
    let (solid, height) = walker.ground(solids, feet, walker.radius / 2.0)?;
    let is_level_enough = match (solid.triangle, solid.slope) {
        (Some(triangle), _) => triangle.is_walkable(),
        (None, Some((_, gradient))) => gradient.length() <= MAX_WALKABLE_GRADIENT,
        (None, None) => !solid.is_steep(),
    };
    (is_level_enough && Mask::SCENERY.has(solid.body.category)).then_some(height)
}
