//! The ground and the obstacles that one follower can touch in one tick.
//!
//! They are collected once, because crowd separation tests several positions for each follower.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::moving_bodies::{MovingBodies, MovingBody};
use crate::DT;
use crate::math::{approach, higher, lift};
use crate::navigation::Foothold;
use crate::space::character_controller::{Walker, slide};
use crate::space::{FloorCache, Motion, SceneryIndex, Shape, Solid, Space};

/// The steepest ground that a follower keeps its feet on, in metres of height per metre walked.
pub(super) const STEEPEST_SLOPE: f32 = 1.2;
/// The speed at which a follower that is slightly off the navmesh moves onto it, in m/s.
const SETTLING_SPEED: f32 = 0.5;

/// Where a [`GroundCache`] looks for solids.
pub(super) struct Surroundings<'a> {
    pub space: &'a Space,
    pub scenery_index: &'a SceneryIndex,
    pub floor_cache: &'a mut FloorCache,
    pub moving_bodies: &'a MovingBodies,
}

/// One follower's surroundings for one tick.
///
/// To avoid allocating, all followers keep their solids in one list, which methods take as
/// `shared_solids`.
pub(super) struct GroundCache {
    pub walker: Walker,
    /// The follower's position at the start of the tick.
    pub feet: Vec3,
    /// The farthest that the follower can move in this tick, in metres.
    max_travel: f32,
    /// The height of the highest level floor that the follower cannot walk off in this tick. On
    /// open ground, this floor is the only thing nearby.
    floor: Option<f32>,
    /// All other nearby solids, as a range of the shared list.
    solids: Range<u32>,
    /// The follower's place on the navmesh. In a mesh level, this replaces both `floor` and
    /// `solids`, unless the follower is in the air or near a moving body.
    pub foothold: Option<Foothold>,
}

impl GroundCache {
    /// Finds the solids within `max_travel` of the follower, and appends them to `shared_solids`.
    ///
    /// `foothold` is the follower's place on the navmesh, if it has one. When the navmesh alone
    /// describes the surroundings, no solids are collected.
    #[inline(always)]
    pub fn new(
        surroundings: Surroundings<'_>,
        walker: Walker,
        feet: Vec3,
        max_travel: f32,
        foothold: Option<Foothold>,
        shared_solids: &mut Vec<Solid>,
    ) -> Self {
        let Surroundings { space, scenery_index, floor_cache, moving_bodies } = surroundings;
        let reach = walker.radius + max_travel;

        // The navmesh is enough, as long as every nearby moving body is below or above the
        // follower.
        if foothold.is_some() {
            let mut is_clear = true;
            moving_bodies.visit_near(feet.xz(), reach, |MovingBody { solid, .. }| {
                is_clear &=
                    solid.top <= feet.y - walker.step || solid.bottom >= feet.y + walker.height;
            });
            if is_clear {
                return Self { walker, feet, max_travel, floor: None, solids: 0..0, foothold };
            }
        }

        // Collect the fixed scenery. On open ground, that is only a level floor.
        let first = shared_solids.len();
        let mut floor = scenery_index.open_floor(space, walker, feet, max_travel, floor_cache);
        if floor.is_none() {
            scenery_index.visit(space, walker, feet, max_travel, |solid| {
                if solid.is_a_floor(walker, feet, max_travel) {
                    floor = higher(floor, Some(solid.top));
                } else {
                    shared_solids.push(*solid);
                }
            });
        }

        // Add the moving bodies. A mesh platform adds its nearby triangles.
        moving_bodies.visit_near(feet.xz(), reach, |body| {
            let MovingBody { solid, platform, .. } = body;
            if !walker.blocked_by.has(solid.body.category) {
                return;
            }
            match platform {
                Some(platform) if solid.body.shape == Shape::Mesh => {
                    let heights = [feet.y - reach, feet.y + walker.height];
                    shared_solids.extend(space.triangles(
                        solid,
                        platform.pose,
                        feet.xz(),
                        reach,
                        heights,
                    ));
                }
                _ => shared_solids.push(body.solid_for(walker, feet)),
            }
        });

        // Sorting makes the result independent of the order in which the solids were found.
        let has_several_solids = shared_solids.len() > first + 1;
        if has_several_solids {
            shared_solids[first..].sort_unstable_by_key(|solid| solid.id);
        }
        let solids = first as u32..shared_solids.len() as u32;
        Self { walker, feet, max_travel, floor, solids, foothold: None }
    }

    /// Where the follower ends up if it moves towards `spot` and slides along any obstacles.
    #[inline]
    pub fn slide(&self, shared_solids: &[Solid], spot: Vec2) -> Vec2 {
        let from = self.feet.xz();
        let motion = (spot - from).clamp_length_max(self.max_travel);
        if let Some(foothold) = &self.foothold {
            // The result is limited to the length of the step, plus a little. A follower that is
            // slightly off the navmesh then drifts onto it instead of jumping there.
            let on_navmesh = foothold.slide(from + motion);
            return from.move_towards(on_navmesh, motion.length() + SETTLING_SPEED * DT);
        }

        let solids = self.own_solids(shared_solids);
        if solids.is_empty() {
            return from + motion;
        }
        slide(from, motion, self.walker.radius, &self.walker.obstacles(solids, self.feet))
    }

    /// Whether the only thing within the follower's reach is the level floor that it stands on.
    pub fn is_in_the_open(&self) -> bool {
        self.solids.is_empty() && self.floor == Some(self.feet.y)
    }

    /// Whether a dynamic body is within the follower's reach.
    pub fn has_a_dynamic_body(&self, shared_solids: &[Solid]) -> bool {
        self.own_solids(shared_solids).iter().any(|solid| solid.body.motion == Motion::Dynamic)
    }

    /// The nearest point to `spot` that the follower can reach in this tick, ignoring obstacles.
    pub fn clamp_to_travel(&self, spot: Vec2) -> Vec2 {
        self.feet.xz() + (spot - self.feet.xz()).clamp_length_max(self.max_travel)
    }

    /// The height of the ground that the follower would stand on, or fall to, at `spot`.
    #[inline]
    pub fn ground_height(&self, shared_solids: &[Solid], spot: Vec2) -> Option<f32> {
        if let Some(foothold) = &self.foothold {
            // The height changes no faster than on the steepest slope, so that stairs are smooth.
            let max_change = spot.distance(self.feet.xz()) * STEEPEST_SLOPE + SETTLING_SPEED * DT;
            let navmesh_height = foothold.height(spot).unwrap_or(self.feet.y);
            return Some(approach(self.feet.y, navmesh_height, max_change));
        }
        if self.solids.is_empty() {
            return self.floor;
        }

        // Otherwise the ground is the level floor or the top of a solid under the feet, whichever
        // is higher.
        let feet = lift(spot, self.feet.y);
        let sole_radius = self.walker.radius / 2.0;
        let ground = self.walker.ground(self.own_solids(shared_solids), feet, sole_radius);
        higher(self.floor, ground.map(|(_, top)| top))
    }

    /// This follower's part of the list that all followers share.
    fn own_solids<'a>(&self, shared_solids: &'a [Solid]) -> &'a [Solid] {
        &shared_solids[self.solids.start as usize..self.solids.end as usize]
    }
}
