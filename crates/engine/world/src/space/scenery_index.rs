//! The fixed solids in a grid, for a horde to look up. Rapier's tree takes several times as long.

use crate::math::higher;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::walk::Walker;
use super::{Nearby, Shape, Solid, Space};

/// Metres below a walker's reach within which a floor is still found, for one that is falling to it.
const DROP: f32 = 0.3;

/// Metres that a walker may go before its [`Clearing`] is looked for again.
const CLEARING: f32 = 0.5;

/// What was last found round one walker. It says what it is good for, so any walker may be given any.
#[derive(Clone, Copy, Default)]
pub struct Clearing {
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
        last: &mut Clearing,
    ) -> Option<f32> {
        let good_for = Some((space.fixed_revision, walker, feet.y, travel));
        if last.good_for != good_for
            || last.centre.distance_squared(feet.xz()) > CLEARING * CLEARING
        {
            let floor = self.floor_of_a_clearing(walker, feet, travel);
            *last = Clearing { good_for, centre: feet.xz(), floor };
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
