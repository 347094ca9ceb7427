//! The fixed solids in a grid, for a horde to look up. Rapier's tree takes several times as long.

use glam::{Vec3, Vec3Swizzles};

use super::walk::Walker;
use super::{Nearby, Shape, Solid, Space};

/// Metres below a walker's reach within which a floor is still found, for one that is falling to it.
const DROP: f32 = 0.3;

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
            solid if !walker.blocked_by.has(solid.body.category) => {}
            solid if solid.body.shape == Shape::Mesh => {
                let pose = space.physics.pose(solid.body);
                space.triangles(solid, pose, spot, reach, heights).for_each(|it| visit(&it));
            }
            solid if solid.top < heights[0] - DROP || solid.bottom > heights[1] => {}
            solid => visit(solid),
        });
    }
}
