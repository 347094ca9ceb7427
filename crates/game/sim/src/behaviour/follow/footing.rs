//! The scenery that one follower can meet in one tick.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{approach, higher, lift};
use crate::space::character_controller::{Walker, slide};
use crate::space::navigation::Foothold;
use crate::space::{FloorCache, Nearby, SceneryIndex, Shape, Solid, Space};
use crate::{DT, Pose};

/// Metres a second.
const SETTLING: f32 = 0.5;

pub(super) struct GroundCache {
    pub walker: Walker,
    pub feet: Vec3,
    /// The farthest that it can go.
    travel: f32,
    /// The highest level floor that it cannot walk off. In the open there is nothing else to mind.
    floor: Option<f32>,
    /// The rest, in a list that all followers share.
    solids: Range<u32>,
    /// In a level, this takes the place of both, unless it is in the air or near something that moves.
    pub foothold: Option<Foothold>,
}

/// A body, other than scenery and followers, that may block a follower.
pub(super) struct Moving {
    pub solid: Solid,
    /// Where a platform is, and how far it has moved in this tick.
    pub platform: Option<(Pose, Vec3)>,
}

/// All of those, in id order.
#[derive(Default)]
pub(super) struct AllMoving {
    pub list: Vec<Moving>,
    nearby: Nearby,
}

impl AllMoving {
    pub fn refill(&mut self, moving: impl Iterator<Item = Moving>) {
        self.list.clear();
        self.list.extend(moving);
        self.list.sort_unstable_by_key(|it| it.solid.id);
        let circle = |it: &Moving| {
            let motion = it.platform.map_or(0.0, |it| it.1.length());
            (it.solid.outline.centre, it.solid.outline.reach() + motion)
        };
        self.nearby.refill(self.list.iter().map(circle));
    }

    /// How far the first platform that one stood on at `feet` takes them along.
    pub fn carries(&self, feet: Vec3, sole: f32, step: f32) -> Option<Vec3> {
        let near = self.nearby.find(feet.xz(), sole);
        near.iter().find_map(|&it| self.list[it].carries(feet, sole, step))
    }

    #[inline]
    fn visit(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(&Moving)) {
        self.nearby.visit(spot, reach, |it| {
            if self.list[it].solid.outline.distance_to(spot) <= reach {
                visit(&self.list[it]);
            }
        });
    }
}

impl Moving {
    /// How far it takes along one who stood at `feet` before it moved.
    fn carries(&self, feet: Vec3, sole: f32, step: f32) -> Option<Vec3> {
        let (_, motion) = self.platform?;
        let (feet, solid) = (feet + motion, &self.solid);
        let below = solid.top_near(feet.xz()) - feet.y;
        let is_on_it = if solid.body.shape == Shape::Mesh {
            below > -step && feet.y > solid.bottom
        } else {
            below.abs() < 0.01
        };
        (solid.outline.distance_to(feet.xz()) <= sole && is_on_it).then_some(motion)
    }
}

impl GroundCache {
    #[inline(always)]
    pub fn new(
        (space, index, clearing): (&Space, &SceneryIndex, &mut FloorCache),
        moving: &AllMoving,
        walker: Walker,
        feet: Vec3,
        travel: f32,
        foothold: Option<Foothold>,
        shared: &mut Vec<Solid>,
    ) -> Self {
        let reach = walker.radius + travel;
        if foothold.is_some() {
            let mut is_clear = true;
            moving.visit(feet.xz(), reach, |Moving { solid, .. }| {
                is_clear &=
                    solid.top <= feet.y - walker.step || solid.bottom >= feet.y + walker.height;
            });
            if is_clear {
                return Self { walker, feet, travel, floor: None, solids: 0..0, foothold };
            }
        }
        let (first, mut floor) =
            (shared.len(), index.open_floor(space, walker, feet, travel, clearing));
        if floor.is_none() {
            index.visit(space, walker, feet, travel, |solid| {
                match solid.is_a_floor(walker, feet, travel) {
                    true => floor = higher(floor, Some(solid.top)),
                    false => shared.push(*solid),
                }
            });
        }
        moving.visit(feet.xz(), reach, |&Moving { ref solid, platform }| {
            match platform {
                _ if !walker.blocked_by.has(solid.body.category) => {}
                Some((pose, _)) if solid.body.shape == Shape::Mesh => {
                    shared.extend(space.triangles(
                        solid,
                        pose,
                        feet.xz(),
                        reach,
                        [feet.y - reach, feet.y + walker.height],
                    ));
                }
                Some(_) => shared.push(*solid),
                // It steps onto nothing else that moves, however low that is.
                None => shared.extend(
                    (solid.top > feet.y)
                        .then_some(Solid { top: solid.top + walker.step, ..*solid }),
                ),
            }
        });
        if shared.len() > first + 1 {
            shared[first..].sort_unstable_by_key(|solid| solid.id);
        }
        Self {
            walker,
            feet,
            travel,
            floor,
            solids: first as u32..shared.len() as u32,
            foothold: None,
        }
    }

    /// As far toward `spot` as the scenery lets it go.
    #[inline]
    pub fn slide(&self, shared: &[Solid], spot: Vec2) -> Vec2 {
        let from = self.feet.xz();
        let motion = (spot - from).clamp_length_max(self.travel);
        if let Some(foothold) = &self.foothold {
            return from
                .move_towards(foothold.slide(from + motion), motion.length() + SETTLING * DT);
        }
        match self.own(shared) {
            [] => from + motion,
            solids => {
                slide(from, motion, self.walker.radius, &self.walker.obstacles(solids, self.feet))
            }
        }
    }

    /// Whether all within its reach is level floor at its feet.
    pub fn is_in_the_open(&self) -> bool {
        self.solids.is_empty() && self.floor == Some(self.feet.y)
    }

    /// Within its reach.
    pub fn toward(&self, spot: Vec2) -> Vec2 {
        self.feet.xz() + (spot - self.feet.xz()).clamp_length_max(self.travel)
    }

    /// The height of what it would stand on or fall to at `spot`.
    #[inline]
    pub fn ground(&self, shared: &[Solid], spot: Vec2) -> Option<f32> {
        if let Some(foothold) = &self.foothold {
            // It rises and sinks no faster than on the steepest slope, so stairs do not jolt it.
            let most = spot.distance(self.feet.xz()) * 1.2 + SETTLING * DT;
            return Some(approach(self.feet.y, foothold.height(spot).unwrap_or(self.feet.y), most));
        }
        if self.solids.is_empty() {
            return self.floor;
        }
        let (feet, sole) = (lift(spot, self.feet.y), self.walker.radius / 2.0);
        higher(self.floor, self.walker.ground(self.own(shared), feet, sole).map(|(_, top)| top))
    }

    fn own<'a>(&self, shared: &'a [Solid]) -> &'a [Solid] {
        &shared[self.solids.start as usize..self.solids.end as usize]
    }
}
