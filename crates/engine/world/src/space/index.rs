//! Where every body is: in rapier, among the scenery, or in the crowd index.

use glam::Vec2;

use super::body::WATER_REACH;
use super::crowd_index::CrowdIndex;
use super::{Body, Mask, Motion, Physics, Solid};
use crate::math::lift;
use crate::{Id, Pose};

/// Rapier's broad phase is up to a tick behind whatever moves.
pub const STALE: f32 = 0.1;

/// All that takes up room. Only `physics` is state. The rest follows from the entities, and is made again after a restore.
pub struct Space {
    /// The dynamic bodies.
    pub physics: Physics,
    pub(crate) crowd: CrowdIndex,
    /// By id.
    pub(super) fixed: Vec<Option<Solid>>,
    /// Counts the changes to `fixed`, so that caches of it know when to rebuild.
    pub(super) fixed_revision: u64,
}

impl Space {
    pub(crate) fn new(physics: Physics) -> Self {
        Self { physics, crowd: CrowdIndex::default(), fixed: Vec::new(), fixed_revision: 0 }
    }

    pub(crate) fn fixed(&self, id: Id) -> Option<&Solid> {
        self.fixed.get(id.0 as usize)?.as_ref()
    }

    pub(crate) fn set_fixed(&mut self, id: Id, solid: Option<Solid>) {
        self.fixed.resize(self.fixed.len().max(id.0 as usize + 1), None);
        self.fixed[id.0 as usize] = solid;
        self.fixed_revision += 1;
    }

    pub(crate) fn note(&mut self, id: Id, body: Body, pose: Pose) {
        if body.motion == Motion::Fixed {
            self.set_fixed(id, Some(Solid::new(id, body, pose)));
        } else if body.rigid.is_none() {
            self.crowd.add(id, &body, pose.spot());
        }
    }

    /// At least the fixed solids of `mask` within `reach` of `spot` between two heights, in any order.
    pub(crate) fn scenery_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> impl Iterator<Item = &Solid> {
        self.held_near(spot, reach, heights, mask).filter_map(|id| self.fixed(id))
    }

    pub(crate) fn held_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> impl Iterator<Item = Id> {
        let low = lift(spot - reach - STALE, heights[0] - WATER_REACH);
        self.physics.within(low, lift(spot + reach + STALE, heights[1]), mask)
    }
}
