//! Keeps the solid bodies that rules spawn from piling up on one spot. Each would touch every
//! other, so a tick's time and memory would grow with the square of their number.

use glam::{Vec3, Vec3Swizzles};

use crate::scene::Prefab;
use crate::space::{Body, Mask, Motion, Shape};
use crate::{Pose, PrefabId, Random, World};

/// How many bodies may be spawned inside each other. The physics separates this few by itself.
pub(super) const MAX_ON_ONE_SPOT: usize = 32;
/// The search distance is multiplied by this after each position that is rejected.
const SEARCH_GROWTH: f32 = 1.1;
/// The search gives up at this multiple of the body's size, which leaves room for millions of
/// bodies.
const MAX_SEARCH_IN_SIZES: f32 = 300.0;

/// Whether a solid at `pose` would join a pile of [`MAX_ON_ONE_SPOT`] or more.
pub(super) fn is_crowded(world: &World, prefab: &Prefab, pose: Pose) -> bool {
    count_overlaps(world, prefab, pose.pos) >= MAX_ON_ONE_SPOT
}

/// Finds a pose near `pose` at which a body of `prefab` overlaps nothing, and which is in line of
/// sight of `pose`. Returns `None` if there is no room.
///
/// It tries random offsets, and widens their range after each failure. A dynamic body may be placed
/// higher. All other bodies keep their height.
pub(super) fn free_place_near(
    world: &World,
    prefab_id: PrefabId,
    prefab: &Prefab,
    pose: Pose,
    random: &mut Random,
) -> Option<Pose> {
    let to_middle = Vec3::Y * prefab.size.y / 2.0;
    let size = prefab.size.max_element();
    let mut distance = size;

    while distance < size * MAX_SEARCH_IN_SIZES {
        let is_dynamic = prefab.motion == Some(Motion::Dynamic);
        let rise = if is_dynamic { random.range(0.0..distance) } else { 0.0 };
        let pos = pose.pos + Vec3::new(random.within(distance), rise, random.within(distance));
        // Whether the straight line from `pose` is clear, so that the body is not put behind a
        // wall. Only fixed scenery blocks the line, and other copies of this prefab do not.
        let is_in_sight = || {
            let is_fixed =
                |id| world.get(id).is_some_and(|body: Body| body.motion == Motion::Fixed);
            let is_ignored = |id| !is_fixed(id) || world.get(id) == Some(prefab_id);
            let from = pose.pos + to_middle;
            let to = pos + to_middle;
            world.space.physics.first_on_ray(from, to, Mask::SCENERY, is_ignored).is_none()
        };
        if count_overlaps(world, prefab, pos) == 0 && is_in_sight() {
            return Some(Pose { pos, ..pose });
        }
        distance *= SEARCH_GROWTH;
    }
    None
}

/// How many solids a body of `prefab` would overlap at `pos`, not counting the triangles of meshes.
fn count_overlaps(world: &World, prefab: &Prefab, pos: Vec3) -> usize {
    /// The share of a body's height at each end that may touch a floor or a ceiling.
    const MARGIN: f32 = 0.05;
    // The body is approximated by an upright cylinder, of radius `reach`, from `low` to `high`.
    let reach = prefab.shape.bounding_radius(prefab.size);
    let [low, high] = [MARGIN, 1.0 - MARGIN].map(|share| pos.y + prefab.size.y * share);
    let near = world.solids_near(pos.xz(), reach, [low, high], Mask::ALL);
    let overlapping = near.iter().filter(|solid| {
        solid.body.shape != Shape::Mesh
            && solid.bottom < high
            && low < solid.top
            && solid.outline.distance_to(pos.xz()) < reach
    });
    overlapping.count()
}
