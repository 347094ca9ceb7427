//! What is near a place, and what lies along a line, among all bodies.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::body::WATER_REACH;
use super::physics::Cast;
use super::{Body, Hit, Mask, Solid, Space};
use crate::math::lift;
use crate::{Id, Scratch, World};

/// Rapier's broad phase is up to a tick behind whatever moves.
const STALE: f32 = 0.1;

impl Space {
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

    fn held_near(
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

impl World {
    pub fn solid(&self, id: Id) -> Option<Solid> {
        (self.space.fixed(id).copied())
            .or_else(|| Some(Solid::new(id, self.get(id)?, self.pose(id))))
    }

    /// At least the solids of `mask` that come within `reach` of `spot` between two heights, in id
    /// order.
    pub fn solids_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        let mut solids = self.throng_near(spot, reach + STALE, heights, mask);
        let held = self.space.held_near(spot, reach, heights, mask);
        solids.extend(held.filter_map(|id| self.solid(id)));
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    /// Exactly those, in id order, so that how the throng was indexed leaves no trace.
    pub(super) fn throng_near(
        &self,
        spot: Vec2,
        reach: f32,
        [low, high]: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        let mut solids = Scratch::default();
        self.space.throng.visit([spot; 2], reach, mask, |id| {
            solids.extend(self.solid(id).filter(|solid| {
                mask.has(solid.body.category)
                    && solid.bottom <= high
                    && low <= solid.top
                    && solid.outline.distance_to(spot) <= reach
            }));
        });
        solids.sort_unstable_by_key(|solid| solid.id);
        solids.dedup_by_key(|solid| solid.id);
        solids
    }

    /// The first body of `mask` on the way from one point to another.
    pub fn cast_ray(&self, from: Vec3, to: Vec3, mask: Mask) -> Option<Hit> {
        self.cast(Cast { from, to, radius: 0.0, overlap_counts: true }, mask)
    }

    /// Sweeps a ball. With `overlap_counts`, a body that it starts in is hit even as it leaves.
    pub fn cast_ball(
        &self,
        from: Vec3,
        to: Vec3,
        radius: f32,
        mask: Mask,
        overlap_counts: bool,
    ) -> Option<Hit> {
        self.cast(Cast { from, to, radius, overlap_counts }, mask)
    }

    fn cast(&self, cast: Cast, mask: Mask) -> Option<Hit> {
        let mut first = self.space.physics.cast(cast, mask);
        self.space.throng.visit([cast.from.xz(), cast.to.xz()], cast.radius, mask, |id| {
            let body = self.get::<Body>(id).filter(|body| mask.has(body.category));
            let hit = body.and_then(|body| cast.against(id, body, self.pose(id)));
            let is_earlier = |hit: &Hit| {
                first.is_none_or(|first| (hit.distance, hit.id) < (first.distance, first.id))
            };
            first = hit.filter(is_earlier).or(first);
        });
        first
    }
}
