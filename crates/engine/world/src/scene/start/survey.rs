//! Judges how much of an island of walkable ground is meant to be walked on.
//!
//! A floor has things standing on it, so a walk across it mostly ends at a wall. A walk across a
//! table or the top of a wall ends at a drop. A roof has a floor under it and nothing over it.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::standing::{can_stand, ceiling, column_at, faces_up, front_normal};
use crate::World;
use crate::math::{heading, lift};
use crate::navigation::{FloorPlan, FloorSample, Island};
use crate::space::character_controller::Walker;

/// The number of places that are examined on each island.
const SAMPLES: usize = 64;
/// The number of straight walks that are taken from each place.
const DIRECTIONS: u8 = 8;
/// The length of each walk, in metres.
const WALK_METRES: f32 = 12.0;
/// The edge of an island is examined this many metres beyond where a walk stops. That is more than
/// the diagonal of a navigation mesh's cell.
const BEYOND_EDGE: f32 = 0.2;
/// A roof is at most this many metres above the floor under it.
const TALLEST_STOREY: f32 = 20.0;
/// A floor may be this many metres above or below the level's contents, which may hover over it.
const CONTENTS_MARGIN: f32 = 2.0;

/// What a place to stand is part of. Earlier variants make better starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ground {
    /// A floor among walls or furniture.
    Floor,
    /// Empty ground, or the top of something.
    Bare,
    Roof,
    /// The inside of a closed solid.
    Enclosed,
    /// A surface that is above or below everything in the level.
    Sky,
}

impl Ground {
    /// The weight that a square metre of this ground has in an island's score. No weight is zero,
    /// since a level may have no better ground to start on.
    fn worth(self) -> f32 {
        match self {
            Self::Floor => 1.0,
            Self::Bare => 0.1,
            Self::Roof => 0.01,
            Self::Enclosed => 1e-3,
            Self::Sky => 1e-9,
        }
    }
}

/// The places on one island at which the player can stand.
pub(super) struct Survey {
    places: Vec<(Ground, Vec3)>,
    /// The square metres that each place stands for.
    area_per_place: f32,
}

impl Survey {
    /// The area of the island, weighted by its [`Ground::worth`]. It is at most [`Island::area`].
    pub fn score(&self) -> f32 {
        self.places.iter().map(|(ground, _)| ground.worth()).sum::<f32>() * self.area_per_place
    }

    /// The square metres of the island whose ground is at least as good a start as `worst`. With
    /// [`Ground::Sky`], the worst of all, that is all the ground on which the player can stand.
    pub fn area_at_least(&self, worst: Ground) -> f32 {
        let count = self.places.iter().filter(|&&(ground, _)| ground <= worst).count();
        count as f32 * self.area_per_place
    }

    /// The place on the island's best ground that is nearest to the origin.
    pub fn best_place(&self) -> Option<Vec3> {
        let best = self.places.iter().min_by(|(a_ground, a), (b_ground, b)| {
            a_ground.cmp(b_ground).then(a.length_squared().total_cmp(&b.length_squared()))
        });
        best.map(|&(_, feet)| feet)
    }
}

/// The number of walks from one place that end in each way.
#[derive(Default)]
struct WalkEnds {
    walls: u8,
    /// The walls that are met from their front, as they are from outside a solid.
    wall_fronts: u8,
    drops: u8,
}

/// Examines the islands of a floor plan.
pub(super) struct Surveyor<'a> {
    /// The scenery that `plan` was made from.
    pub world: &'a World,
    pub walker: Walker,
    pub plan: FloorPlan,
    /// The lowest and the highest point of everything in the level but its sky.
    pub contents_heights: [f32; 2],
}

impl Surveyor<'_> {
    /// Takes `SAMPLES` points from all over `island`, a connected area of walkable ground. Each
    /// point at which the player can stand is classified as a floor, a roof and so on.
    pub fn survey(&self, island: &Island) -> Survey {
        let mut places = Vec::new();
        for sample in self.plan.samples(island, SAMPLES) {
            let feet = self.feet_at(sample);
            if can_stand(self.world, self.walker, feet) {
                places.push((self.ground_at(sample, feet), feet));
            }
        }
        Survey { places, area_per_place: island.area / SAMPLES as f32 }
    }

    /// Surveys the island that `feet` stand on, if the plan shows one there.
    pub fn survey_at(&self, feet: Vec3) -> Option<Survey> {
        Some(self.survey(self.plan.island_of(self.plan.sample_at(feet)?)))
    }

    /// The exact point on the floor at a sample of the floor plan.
    ///
    /// A sample gives only a rough range of heights. This finds the highest surface at the sample's
    /// spot within half a step of that range. If there is none, it uses the top of the range.
    fn feet_at(&self, FloorSample { spot, heights: [low, high], .. }: FloorSample) -> Vec3 {
        let margin = self.walker.step / 2.0;
        let heights = [low - margin, high + margin];
        let solids = self.world.solids_near(spot, 0.0, heights, self.walker.blocked_by);
        let under_spot = solids.iter().filter(|solid| solid.distance_to(spot) <= 0.0);
        let tops = under_spot.map(|solid| solid.top_near(spot));
        let floor = tops.filter(|top| (heights[0]..=heights[1]).contains(top)).reduce(f32::max);
        lift(spot, floor.unwrap_or(high))
    }

    /// Classifies the place at `sample`, whose exact position is `feet`.
    ///
    /// Ordinary ground counts as a floor if straight walks from it end at walls at least as often
    /// as at drops. On a table or the top of a wall, they mostly end at drops.
    fn ground_at(&self, sample: FloorSample, feet: Vec3) -> Ground {
        let [lowest, highest] = self.contents_heights;
        if feet.y < lowest - CONTENTS_MARGIN || feet.y > highest + CONTENTS_MARGIN {
            return Ground::Sky;
        }

        let ends = self.walk_around(sample);
        if self.is_enclosed(feet, &ends) {
            Ground::Enclosed
        } else if self.is_roof(feet) {
            Ground::Roof
        } else if ends.walls > 0 && ends.walls >= ends.drops {
            Ground::Floor
        } else {
            Ground::Bare
        }
    }

    /// Whether `feet` seem to be inside a closed solid. From inside, a solid's triangles are all
    /// seen from behind. `ends` counts the walls that were met by walking outwards from `feet`.
    ///
    /// Two things must hold. The surface overhead must be seen from behind, which means that it
    /// faces up. At least half of the walls must be seen from behind too, since the first test
    /// alone would also pass in a room whose roof is a single sheet.
    fn is_enclosed(&self, feet: Vec3, ends: &WalkEnds) -> bool {
        let column = column_at(self.world, self.walker, feet.xz());
        let is_under_a_back_face = ceiling(&column, feet).is_some_and(faces_up);
        is_under_a_back_face && 2 * ends.wall_fronts <= ends.walls
    }

    /// Whether `feet` are on a roof: there is no ceiling above them, and there is a walkable floor
    /// below them. That floor must be at least the player's height down, and not inside a solid.
    fn is_roof(&self, feet: Vec3) -> bool {
        let spot = feet.xz();
        let column = column_at(self.world, self.walker, spot);
        if ceiling(&column, feet).is_some() {
            return false;
        }

        let storey_below = feet.y - TALLEST_STOREY..feet.y - self.walker.height;
        let tops = column.iter().map(|solid| solid.top_near(spot));
        tops.filter(|top| storey_below.contains(top)).any(|top| {
            let below = lift(spot, top);
            let sample = self.plan.sample_at(below);
            sample.is_some_and(|sample| !self.is_enclosed(below, &self.walk_around(sample)))
        })
    }

    /// Walks in straight lines from `from`, in evenly spaced directions, and counts how many of the
    /// walks end at a wall and how many at a drop. A walk that meets neither is not counted.
    fn walk_around(&self, from: FloorSample) -> WalkEnds {
        let walker = self.walker;
        let mut ends = WalkEnds::default();
        for index in 0..DIRECTIONS {
            // The half step keeps the walks from running along the edges of the plan's rectangles.
            let direction = heading(TAU * (f32::from(index) + 0.5) / f32::from(DIRECTIONS));
            let Some(edge) = self.plan.edge_towards(from, direction * WALK_METRES) else {
                continue;
            };
            let feet = self.feet_at(edge);
            // To see what stopped the walk, try the player's body just past the edge.
            let beyond = feet + lift(direction * BEYOND_EDGE, 0.0);
            let solids = walker.surroundings(self.world, beyond, walker.radius);

            let mut walls = solids.iter().filter(|&solid| !walker.has_room(&[*solid], beyond));
            let body_middle = feet + Vec3::Y * walker.height / 2.0;
            let is_facing_us =
                |corners: [Vec3; 3]| front_normal(corners).dot(body_middle - corners[0]) > 0.0;
            // The walk ended at a wall if any solid is in the body's way.
            if walls.clone().next().is_some() {
                ends.walls += 1;
                if walls.any(|wall| wall.triangle.is_none_or(|face| is_facing_us(face.corners))) {
                    ends.wall_fronts += 1;
                }
                continue;
            }

            // With no wall, the walk ended at a drop if the ground falls away by more than a step.
            // If the floor goes on instead, the walk has only reached the edge of the mapped area.
            let floor = walker.ground(&solids, beyond, 0.0);
            if floor.is_none_or(|(_, top)| top < feet.y - walker.step) {
                ends.drops += 1;
            }
        }
        ends
    }
}
