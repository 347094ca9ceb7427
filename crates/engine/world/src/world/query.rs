//! What is near a place, and what lies along a line, among all bodies.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::World;
use crate::space::character_controller::Walker;
use crate::space::{Body, Cast, Hit, Mask, STALE, Shape, Solid};
use crate::{Id, Scratch};

/// Metres. What is stopped by a surface stays this far off it, which no rounding undoes.
const STAND_OFF: f32 = 0.005;

impl World {
    /// An entity's body in its place, if it has one.
    pub fn solid(&self, id: Id) -> Option<Solid> {
        match self.space.fixed(id) {
            &[only] => Some(only),
            _ => Some(Solid::new(id, self.get(id)?, self.pose(id))),
        }
    }

    /// At least the solids of `mask` that come within `reach` of `spot` between two heights, in id
    /// order. A fixed body has one for each of its parts, and a mesh one for each triangle.
    pub fn solids_near(
        &self,
        spot: Vec2,
        reach: f32,
        heights: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        let mut solids = self.crowd_near(spot, reach + STALE, heights, mask);
        for id in self.space.ids_near(spot, reach, heights, mask) {
            match (self.solid(id), self.space.fixed(id)) {
                (Some(whole), _) if whole.body.shape == Shape::Mesh => {
                    solids.extend(self.space.triangles(
                        &whole,
                        self.pose(id),
                        spot,
                        reach,
                        heights,
                    ));
                }
                (whole, []) => solids.extend(whole),
                (_, parts) => solids.extend_from_slice(parts),
            }
        }
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }

    /// Exactly those, in id order, so that how the crowd index was indexed leaves no trace.
    pub(crate) fn crowd_near(
        &self,
        spot: Vec2,
        reach: f32,
        [low, high]: [f32; 2],
        mask: Mask,
    ) -> Scratch<Solid> {
        let mut solids = Scratch::default();
        self.space.crowd.visit([spot; 2], reach, mask, |id| {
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

    /// A raycast: the first body of `mask` on the way from one point to another.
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
        self.space.crowd.visit([cast.from.xz(), cast.to.xz()], cast.radius, mask, |id| {
            let body = self.get::<Body>(id).filter(|body| mask.has(body.category));
            let hit = body.and_then(|body| cast.against(id, body, self.pose(id)));
            let is_earlier = |hit: &Hit| {
                first.is_none_or(|first| (hit.distance, hit.id) < (first.distance, first.id))
            };
            first = hit.filter(is_earlier).or(first);
        });
        first
    }

    /// `to`, or the point just short of the scenery that is on the way to it. From inside
    /// scenery there is no near side to keep to.
    pub fn stop_short(&self, from: Vec3, to: Vec3) -> Vec3 {
        match self.cast_ray(from, to, Mask::SCENERY).filter(|hit| hit.distance > 0.0) {
            Some(hit) => from.move_towards(to, hit.distance) + hit.normal * STAND_OFF,
            None => to,
        }
    }
}

impl Walker {
    /// The solids that matter to a move of up to `travel` in any direction.
    pub fn surroundings(self, world: &World, feet: Vec3, travel: f32) -> Scratch<Solid> {
        let heights = self.heights(feet, travel);
        world.solids_near(feet.xz(), self.reach() + travel, heights, self.blocked_by)
    }

    /// Those of its surroundings that never move, in id order.
    pub fn scenery(self, world: &World, feet: Vec3, travel: f32) -> Scratch<Solid> {
        let mut solids = Scratch::default();
        let (reach, heights) = (self.reach() + travel, self.heights(feet, travel));
        world
            .space
            .visit_scenery(feet.xz(), reach, heights, self.blocked_by, |it| solids.push(*it));
        solids.sort_unstable_by_key(|solid| solid.id);
        solids
    }
}
