//! The fixed solids in a grid, for a horde to look up. Rapier's tree takes several times as long.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::character_controller::Walker;
use super::{Nearby, Shape, Solid, Space};
use crate::math::higher;

/// Metres below a walker's reach within which a floor is still found, for one that is falling to it.
const DROP: f32 = 0.3;

/// Metres that a walker may go before its [`FloorCache`] is looked for again.
const CLEARING: f32 = 0.5;

/// What was last found round one walker. It says what it is good for, so any walker may be given any.
#[derive(Clone, Copy, Default)]
pub struct FloorCache {
    /// The scenery's revision, the walker, the height of its feet and its travel.
    good_for: Option<(u64, Walker, f32, f32)>,
    centre: Vec2,
    floor: Option<f32>,
}

/// Keep it from tick to tick: it is made again only when the scenery changes.
#[derive(Default)]
pub struct SceneryIndex {
    revision: Option<u64>,
    /// In id order.
    solids: Vec<Solid>,
    nearby: Nearby,
}

impl SceneryIndex {
    /// Call it in each tick, before the lookups.
    pub fn refresh(&mut self, space: &Space) {
        if self.revision.replace(space.fixed_revision) != Some(space.fixed_revision) {
            self.solids.clear();
            self.solids.extend(space.fixed.iter().flatten());
            self.nearby
                .refill(self.solids.iter().map(|it| (it.outline.centre, it.outline.reach())));
        }
    }

    /// The height of the floor, where all that [`Self::visit`] would find is [level floor](Solid::is_a_floor).
    /// Close to anything else it may be `None` even so.
    #[inline]
    pub fn open_floor(
        &self,
        space: &Space,
        walker: Walker,
        feet: Vec3,
        travel: f32,
        last: &mut FloorCache,
    ) -> Option<f32> {
        let good_for = Some((space.fixed_revision, walker, feet.y, travel));
        if last.good_for != good_for
            || last.centre.distance_squared(feet.xz()) > CLEARING * CLEARING
        {
            let floor = self.floor_of_a_clearing(walker, feet, travel);
            *last = FloorCache { good_for, centre: feet.xz(), floor };
        }
        last.floor
    }

    #[inline(never)]
    fn floor_of_a_clearing(&self, walker: Walker, feet: Vec3, travel: f32) -> Option<f32> {
        // With a centimetre more for rounding.
        let (wide, heights) = (travel + CLEARING + 0.01, walker.heights(feet, travel));
        let (mut floor, mut is_clear) = (None, true);
        self.nearby.visit(feet.xz(), walker.reach() + wide, |place| {
            let solid = &self.solids[place];
            if matters(solid, walker, heights) {
                is_clear &= solid.body.shape != Shape::Mesh && solid.is_a_floor(walker, feet, wide);
                floor = higher(floor, Some(solid.top));
            }
        });
        floor.filter(|_| is_clear)
    }

    /// Calls `visit` with the fixed solids that matter to a move of up to `travel`, in any order.
    #[inline]
    pub fn visit(
        &self,
        space: &Space,
        walker: Walker,
        feet: Vec3,
        travel: f32,
        mut visit: impl FnMut(&Solid),
    ) {
        let (spot, reach, heights) =
            (feet.xz(), walker.reach() + travel, walker.heights(feet, travel));
        self.nearby.visit(spot, reach, |place| match &self.solids[place] {
            solid if !matters(solid, walker, heights) => {}
            solid if solid.body.shape == Shape::Mesh => {
                let pose = space.physics.pose(solid.body);
                space.triangles(solid, pose, spot, reach, heights).for_each(|it| visit(&it));
            }
            solid => visit(solid),
        });
    }
}

/// A mesh's triangles are judged one by one.
fn matters(solid: &Solid, walker: Walker, [low, high]: [f32; 2]) -> bool {
    walker.blocked_by.has(solid.body.category)
        && (solid.body.shape == Shape::Mesh || solid.top >= low - DROP && solid.bottom <= high)
}

impl Solid {
    /// Whether it is level, no more than a step up, and cannot be walked off within `travel`.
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

    #[test]
    fn a_kept_clearing_gives_just_what_a_new_lookup_would() {
        let mut random = Random::new(1);
        let mut text =
            "[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [30, 1, 30]\n".to_owned();
        for height in [0.05, 0.2, 2.0].repeat(6) {
            let ([x, z], side) = ([(); 2].map(|()| random.within(14.0)), random.range(0.3..6.0));
            let place = format!("pos = [{x}, 0, {z}]\nsize = [{side}, {height}, {side}]");
            writeln!(text, "[[entity]]\nkind = 'block'\n{place}").unwrap();
        }
        let scene =
            Scene::parse_with("it", text.as_bytes(), &mut |_| Ok(None), &Registry::of::<Sandbox>());
        let sim = Sim::new(scene.unwrap().into(), 0);
        let (space, mut index) = (&sim.world().space, SceneryIndex::default());
        index.refresh(space);

        let (mut clearing, mut in_the_open) = (FloorCache::default(), 0);
        for _ in 0..200 {
            let walker =
                Walker::new(Vec3::new(random.range(0.2..1.5), 1.5, 0.0), 0.25, Mask::SCENERY);
            let mut feet = Vec3::new(random.within(16.0), 0.0, random.within(16.0));
            let step = Vec3::new(random.within(0.1), 0.0, random.within(0.1));
            for _ in 0..100 {
                feet += step;
                let Some(kept) = index.open_floor(space, walker, feet, 0.2, &mut clearing) else {
                    continue;
                };
                let mut floor = None;
                index.visit(space, walker, feet, 0.2, |solid| {
                    assert!(solid.is_a_floor(walker, feet, 0.2), "at {feet}");
                    floor = higher(floor, Some(solid.top));
                });
                assert_eq!(floor, Some(kept), "at {feet}");
                in_the_open += 1;
            }
        }
        assert!((2000..18_000).contains(&in_the_open), "{in_the_open}");
    }
}
