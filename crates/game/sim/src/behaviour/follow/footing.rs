//! The scenery that one follower can meet in one tick.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::lift;
use crate::space::walk::{Walker, slide};
use crate::space::{Shape, Solid, Space};

pub(super) struct GroundCache {
    pub walker: Walker,
    pub feet: Vec3,
    /// The farthest that it can go.
    travel: f32,
    /// The highest level floor that it cannot walk off. In the open there is nothing else to mind.
    floor: Option<f32>,
    /// The rest, in a list that all followers share.
    solids: Range<u32>,
}

impl GroundCache {
    /// `moving` are the bodies, other than scenery and followers, that may block a follower.
    pub fn new(
        space: &Space,
        moving: &[Solid],
        walker: Walker,
        feet: Vec3,
        travel: f32,
        shared: &mut Vec<Solid>,
    ) -> Self {
        let (first, mut floor) = (shared.len(), None);
        for solid in walker.unsorted_scenery(space, feet, travel) {
            let is_a_floor = solid.body.shape != Shape::Ramp
                && solid.top <= feet.y + walker.step
                && solid.outline.distance_to(feet.xz()) <= -travel;
            match is_a_floor {
                true => floor = higher(floor, Some(solid.top)),
                false => shared.push(*solid),
            }
        }
        let is_in_the_way = |solid: &&Solid| {
            walker.blocked_by.has(solid.body.category)
                && solid.outline.distance_to(feet.xz()) <= walker.radius + travel
        };
        // It does not step onto what moves, however low that is.
        let met = moving.iter().filter(is_in_the_way).filter(|solid| solid.top > feet.y);
        shared.extend(met.map(|solid| Solid { top: solid.top + walker.step, ..*solid }));
        shared[first..].sort_unstable_by_key(|solid| solid.id);
        Self { walker, feet, travel, floor, solids: first as u32..shared.len() as u32 }
    }

    /// As far toward `spot` as the scenery lets it go.
    pub fn slide(&self, shared: &[Solid], spot: Vec2) -> Vec2 {
        let from = self.feet.xz();
        let motion = (spot - from).clamp_length_max(self.travel);
        match self.own(shared) {
            [] => from + motion,
            solids => {
                slide(from, motion, self.walker.radius, &self.walker.obstacles(solids, self.feet))
            }
        }
    }

    /// The height of what it would stand on or fall to at `spot`.
    pub fn ground(&self, shared: &[Solid], spot: Vec2) -> Option<f32> {
        let (feet, sole) = (lift(spot, self.feet.y), self.walker.radius / 2.0);
        higher(self.floor, self.walker.ground(self.own(shared), feet, sole).map(|(_, top)| top))
    }

    fn own<'a>(&self, shared: &'a [Solid]) -> &'a [Solid] {
        &shared[self.solids.start as usize..self.solids.end as usize]
    }
}

fn higher(a: Option<f32>, b: Option<f32>) -> Option<f32> {
    // Unlike `max`, it tells the two zeros apart, which the hash does too.
    a.into_iter().chain(b).max_by(f32::total_cmp)
}
