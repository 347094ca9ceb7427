//! Keeps the solids that rules spawn from piling up on one spot. Each would touch every other, so a
//! tick's time and memory would grow by the square of their number.

use glam::{Vec3, Vec3Swizzles};

use crate::prefab::Prefab;
use crate::space::{Body, Mask, Motion, Shape};
use crate::{Pose, PrefabId, Random, World};

/// This many solids may be spawned inside each other. The physics parts so few by itself.
pub(super) const MOST_ON_ONE_SPOT: usize = 32;
/// After each place that is taken, the search looks this many times as far.
const WIDENING: f32 = 1.1;
/// The search ends this many times the body's size away. That is room for millions.
const FARTHEST_IN_SIZES: f32 = 300.0;

/// Whether a solid at `pose` would join a pile of [`MOST_ON_ONE_SPOT`] or more.
pub(super) fn is_crowded(world: &World, prefab: &Prefab, pose: Pose) -> bool {
    overlaps(world, prefab, pose.pos) >= MOST_ON_ONE_SPOT
}

/// A free place near `pose` and in sight of it, or `None` if there is no room. Loose bodies may be put
/// higher, and all others stay at their height.
pub(super) fn free_place_near(
    world: &World,
    (prefab_id, prefab): (PrefabId, &Prefab),
    pose: Pose,
    random: &mut Random,
) -> Option<Pose> {
    let to_middle = Vec3::Y * prefab.size.y / 2.0;
    let size = prefab.size.max_element();
    let mut distance = size;
    while distance < size * FARTHEST_IN_SIZES {
        let is_loose = prefab.motion == Some(Motion::Dynamic);
        let rise = if is_loose { random.range(0.0..distance) } else { 0.0 };
        let pos = pose.pos + Vec3::new(random.within(distance), rise, random.within(distance));
        let is_in_the_same_room = || {
            let is_fixed =
                |id| world.get(id).is_some_and(|body: Body| body.motion == Motion::Fixed);
            let is_ignored = |id| !is_fixed(id) || world.get(id) == Some(prefab_id);
            let [from, to] = [pose.pos + to_middle, pos + to_middle];
            world.space.physics.first_on_ray(from, to, Mask::SCENERY, is_ignored).is_none()
        };
        if overlaps(world, prefab, pos) == 0 && is_in_the_same_room() {
            return Some(Pose { pos, ..pose });
        }
        distance *= WIDENING;
    }
    None
}

/// How many solids a body of `prefab` would overlap at `pos`, apart from the triangles of levels.
fn overlaps(world: &World, prefab: &Prefab, pos: Vec3) -> usize {
    /// The share of a body's height at each end that may touch a floor or a ceiling.
    const MARGIN: f32 = 0.05;
    let reach = prefab.shape.reach(prefab.size);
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
