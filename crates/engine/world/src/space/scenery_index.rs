//! A grid of the fixed solids, for a horde's lookups. Rapier's tree takes several times as long.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::character_controller::Walker;
use super::{Nearby, Shape, Solid, Space};
use crate::math::higher;

/// A lookup extends this many metres below a walker's range, to find the floor that it is falling
/// to.
const FALL_MARGIN: f32 = 0.3;
/// A [`FloorCache`] is valid within this many metres of where it was filled.
const CACHE_RADIUS: f32 = 0.5;
/// Metres added to the area that a [`FloorCache`] checks, to cover rounding.
const ROUNDING_MARGIN: f32 = 0.01;

/// The result of a walker's last floor lookup. It records the query that it answers, so it is safe
/// to use any cache with any walker.
#[derive(Clone, Copy, Default)]
pub struct FloorCache {
    query: Option<FloorQuery>,
    centre: Vec2,
    floor: Option<f32>,
}

/// Everything that a floor lookup depends on, apart from the walker's spot.
#[derive(Clone, Copy, PartialEq)]
struct FloorQuery {
    scenery_revision: u64,
    walker: Walker,
    feet_height: f32,
    travel: f32,
}

/// A spatial index of the fixed solids. Keep it between ticks: it is rebuilt only when they change.
#[derive(Default)]
pub struct SceneryIndex {
    /// The revision of the scenery that is indexed.
    revision: Option<u64>,
    /// The fixed solids, in id order.
    solids: Vec<Solid>,
    nearby: Nearby,
}

impl SceneryIndex {
    /// Rebuilds the index if the scenery has changed. Call it in each tick, before any lookup.
    pub fn refresh(&mut self, space: &Space) {
        if self.revision == Some(space.fixed_revision) {
            return;
        }
        self.revision = Some(space.fixed_revision);
        self.solids.clear();
        self.solids.extend(space.fixed.values().flatten());

        let bounding_circle =
            |solid: &Solid| (solid.outline.centre, solid.outline.bounding_radius());
        self.nearby.refill(self.solids.iter().map(bounding_circle));
    }

    /// A fast path for a walker on open ground. Returns the floor's height if a move of up to
    /// `travel` metres can meet only [level floor](Solid::is_a_floor).
    ///
    /// On `None`, the caller must examine the solids with [`Self::visit`]. The test is
    /// conservative, so that also happens when other scenery is merely close. `cache` keeps the
    /// answer while the walker stays near the same spot.
    #[inline]
    pub fn open_floor(
        &self,
        space: &Space,
        walker: Walker,
        feet: Vec3,
        travel: f32,
        cache: &mut FloorCache,
    ) -> Option<f32> {
        let scenery_revision = space.fixed_revision;
        let query = Some(FloorQuery { scenery_revision, walker, feet_height: feet.y, travel });
        if cache.query != query
            || cache.centre.distance_squared(feet.xz()) > CACHE_RADIUS * CACHE_RADIUS
        {
            let floor = self.find_open_floor(walker, feet, travel);
            *cache = FloorCache { query, centre: feet.xz(), floor };
        }
        cache.floor
    }

    /// The floor's height, if the ground is open for a walker anywhere within the cache's radius.
    #[inline(never)]
    fn find_open_floor(&self, walker: Walker, feet: Vec3, travel: f32) -> Option<f32> {
        let range = travel + CACHE_RADIUS + ROUNDING_MARGIN;
        let heights = walker.heights(feet, travel);

        let mut floor = None;
        let mut is_open = true;
        self.nearby.visit(feet.xz(), walker.influence_radius() + range, |index| {
            let solid = &self.solids[index];
            if can_affect(solid, walker, heights) {
                is_open &= solid.body.shape != Shape::Mesh && solid.is_a_floor(walker, feet, range);
                floor = higher(floor, Some(solid.top));
            }
        });
        if is_open { floor } else { None }
    }

    /// Calls `visit` with the fixed solids that can affect a move of up to `travel` metres, in any
    /// order. A mesh is visited as one solid for each nearby triangle.
    #[inline]
    pub fn visit(
        &self,
        space: &Space,
        walker: Walker,
        feet: Vec3,
        travel: f32,
        mut visit: impl FnMut(&Solid),
    ) {
        let spot = feet.xz();
        let reach = walker.influence_radius() + travel;
        let heights = walker.heights(feet, travel);
        self.nearby.visit(spot, reach, |index| {
            let solid = &self.solids[index];
            if !can_affect(solid, walker, heights) {
                return;
            }
            if solid.body.shape == Shape::Mesh {
                let pose = space.physics.pose(solid.body);
                for triangle in space.triangles(solid, pose, spot, reach, heights) {
                    visit(&triangle);
                }
            } else {
                visit(solid);
            }
        });
    }
}

/// Whether the solid blocks the walker and is within the range of heights. A mesh skips the height
/// test, because its triangles are tested one by one.
fn can_affect(solid: &Solid, walker: Walker, [low, high]: [f32; 2]) -> bool {
    let is_within_heights = solid.top >= low - FALL_MARGIN && solid.bottom <= high;
    walker.blocked_by.has(solid.body.category)
        && (solid.body.shape == Shape::Mesh || is_within_heights)
}

impl Solid {
    /// Whether the solid is level, is at most one step above `feet`, and extends at least `travel`
    /// metres from them in every direction.
    #[inline]
    pub fn is_a_floor(&self, walker: Walker, feet: Vec3, travel: f32) -> bool {
        self.body.shape != Shape::Ramp
            && self.slope.is_none()
            && self.triangle.is_none()
            && self.top <= feet.y + walker.step
            && self.outline.distance_to(feet.xz()) <= -travel
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::space::Mask;
    use crate::{Random, Registry, Sandbox, Scene, Sim};

    /// A floor that is scattered with low and tall blocks.
    fn scattered_blocks(random: &mut Random) -> Sim {
        let mut text =
            "[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [30, 1, 30]\n".to_owned();
        for height in [0.05, 0.2, 2.0].repeat(6) {
            let x = random.within(14.0);
            let z = random.within(14.0);
            let side = random.range(0.3..6.0);
            let placement = format!("pos = [{x}, 0, {z}]\nsize = [{side}, {height}, {side}]");
            writeln!(text, "[[entity]]\nkind = 'block'\n{placement}").unwrap();
        }
        let registry = Registry::of::<Sandbox>();
        let scene = Scene::parse_with("blocks", text.as_bytes(), &mut |_| Ok(None), &registry);
        Sim::new(scene.unwrap().into(), 0)
    }

    #[test]
    fn a_cached_floor_matches_a_fresh_lookup() {
        let mut random = Random::new(1);
        let sim = scattered_blocks(&mut random);
        let space = &sim.world().space;
        let mut index = SceneryIndex::default();
        index.refresh(space);

        let mut cache = FloorCache::default();
        let mut steps_in_the_open = 0;
        for _ in 0..200 {
            let size = Vec3::new(random.range(0.2..1.5), 1.5, 0.0);
            let walker = Walker::new(size, 0.25, Mask::SCENERY);
            let mut feet = Vec3::new(random.within(16.0), 0.0, random.within(16.0));
            let step = Vec3::new(random.within(0.1), 0.0, random.within(0.1));
            for _ in 0..100 {
                feet += step;
                let Some(cached) = index.open_floor(space, walker, feet, 0.2, &mut cache) else {
                    continue;
                };

                let mut floor = None;
                index.visit(space, walker, feet, 0.2, |solid| {
                    assert!(solid.is_a_floor(walker, feet, 0.2), "at {feet}");
                    floor = higher(floor, Some(solid.top));
                });
                assert_eq!(floor, Some(cached), "at {feet}");
                steps_in_the_open += 1;
            }
        }
        assert!((2000..18_000).contains(&steps_in_the_open), "{steps_in_the_open}");
    }
}
