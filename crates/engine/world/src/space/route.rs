//! Shortest ways round fixed obstacles, over a graph of the corners that see each other.
//!
//! All of it is derived from the world, so it is a cache: never saved, and never part of a result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::walk::{Walker, push_out};
use super::{Outline, Solid, Space};
use crate::Scratch;
use crate::math::lift;

/// Routes consider this many obstacles, the first in the scene. The rest still block.
const MOST_OBSTACLES: usize = 1024;
/// Walkers of one size on one level share a map, and this many maps are kept.
const MOST_MAPS: usize = 32;
/// Shares of the walker's radius: corners stand a little wide, and sight lines may graze.
const CORNER_CLEARANCE: f32 = 1.05;
const SIGHT_CLEARANCE: f32 = 0.95;

/// Finds ways round fixed obstacles. Keep it from tick to tick for its maps.
#[derive(Default)]
pub struct Routes {
    fixed: Vec<Solid>,
    /// The count of fixed-body changes at which `fixed` was read.
    revision: Option<u64>,
    maps: Vec<Map>,
}

impl Routes {
    /// The next place to head for on the way to `goal`. `None` is straight at it: the way is clear,
    /// or there is none.
    pub fn detour(
        &mut self,
        space: &Space,
        walker: Walker,
        feet: Vec3,
        goal: Vec3,
    ) -> Option<Vec2> {
        if self.revision.replace(space.fixed_revision) != Some(space.fixed_revision) {
            self.fixed = space.fixed.iter().flatten().copied().collect();
            self.maps.clear();
        }
        let level = (feet.y / walker.step.max(0.01) * 2.0).round();
        let known = self.maps.iter().position(|map| (map.walker, map.level) == (walker, level));
        let index = known.unwrap_or_else(|| {
            self.maps.truncate(MOST_MAPS - 1);
            self.maps.push(Map::new(&self.fixed, walker, level));
            self.maps.len() - 1
        });
        self.maps[index].waypoint(feet.xz(), goal)
    }
}

struct Map {
    walker: Walker,
    /// The height of the feet, in half steps.
    level: f32,
    obstacles: Vec<Outline>,
    tops: Vec<f32>,
    corners: Vec<Corner>,
    /// The goal that the corners' costs lead to.
    goal: Option<Vec2>,
    /// Empty between searches, and kept for its memory.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

struct Corner {
    spot: Vec2,
    /// The obstacle's two edges that meet here.
    edges: [Vec2; 2],
    neighbours: Vec<usize>,
    /// The length of the shortest way on from here.
    cost: f32,
}

impl Corner {
    /// A shortest way only ever wraps round a corner; it never heads into one.
    fn is_grazed_by(&self, direction: Vec2) -> bool {
        direction.perp_dot(self.edges[0]) * direction.perp_dot(self.edges[1]) >= -1e-3
    }
}

impl Map {
    fn new(fixed: &[Solid], walker: Walker, level: f32) -> Self {
        let feet = level * walker.step.max(0.01) / 2.0;
        let in_the_way = |solid: &&Solid| {
            // A ramp that can be climbed is a way up, so its low end decides.
            let solid = solid.met_at(feet);
            let lowest_top = solid.outline.corners(0.0).map(|corner| solid.top_near(corner));
            walker.blocked_by.has(solid.body.category)
                && lowest_top.into_iter().all(|top| top > feet + walker.step)
                && solid.bottom < feet + walker.height
        };
        let in_the_way = fixed.iter().filter(in_the_way).take(MOST_OBSTACLES);
        let (obstacles, tops) = in_the_way.map(|solid| (solid.outline, solid.top)).unzip();
        let mut map = Self {
            walker,
            level,
            obstacles,
            tops,
            corners: Vec::new(),
            goal: None,
            queue: BinaryHeap::new(),
        };
        let has_ground = |spot| {
            let ground = walker.ground(fixed, lift(spot, feet), walker.radius / 2.0);
            ground.is_some_and(|(_, top)| top >= feet - walker.step)
        };

        for obstacle in &map.obstacles {
            let spots = obstacle.corners(walker.radius * CORNER_CLEARANCE);
            for (index, &spot) in spots.iter().enumerate() {
                if map.sees(spot, spot) && has_ground(spot) {
                    let edges = [1, 3].map(|turn| (spots[(index + turn) % 4] - spot).normalize());
                    map.corners.push(Corner {
                        spot,
                        edges,
                        neighbours: Vec::new(),
                        cost: f32::INFINITY,
                    });
                }
            }
        }
        for a in 0..map.corners.len() {
            for b in 0..a {
                let (first, second) = (&map.corners[a], &map.corners[b]);
                let direction = (second.spot - first.spot).normalize_or_zero();
                if first.is_grazed_by(direction)
                    && second.is_grazed_by(direction)
                    && map.sees(first.spot, second.spot)
                {
                    map.corners[a].neighbours.push(b);
                    map.corners[b].neighbours.push(a);
                }
            }
        }
        map.queue.reserve(map.corners.iter().map(|corner| corner.neighbours.len() + 1).sum());
        map
    }

    fn sees(&self, from: Vec2, to: Vec2) -> bool {
        let clearance = self.walker.radius * SIGHT_CLEARANCE;
        !self.obstacles.iter().any(|obstacle| obstacle.blocks(from, to, clearance))
    }

    fn waypoint(&mut self, from: Vec2, standing: Vec3) -> Option<Vec2> {
        // What the goal stands on is to be climbed, by a ramp or steps, and not walked round.
        let (goal, clearance) = (standing.xz(), self.walker.radius * SIGHT_CLEARANCE);
        let is_underfoot = |obstacle: &Outline, top: f32| {
            top <= standing.y + self.walker.step && obstacle.distance_to(goal) < clearance
        };
        let mut obstacles = self.obstacles.iter().zip(&self.tops);
        if !obstacles.any(|(obstacle, &top)| {
            obstacle.blocks(from, goal, clearance) && !is_underfoot(obstacle, top)
        }) {
            return None;
        }
        // The head sways all the time; a coarse goal lets the costs stand for many ticks.
        let goal = push_out((goal * 8.0).round() / 8.0, self.walker.radius, &self.obstacles);
        if self.sees(from, goal) {
            return Some(goal);
        }
        if self.goal.replace(goal) != Some(goal) {
            self.spread_costs(goal);
        }
        let arrived = self.walker.radius * 0.02;
        let mut ways: Scratch<_> = (self.corners.iter())
            .filter(|corner| corner.cost.is_finite() && from.distance(corner.spot) > arrived)
            // Of two corners in line, the farther one saves a needless stop.
            .map(|corner| (from.distance(corner.spot) + corner.cost * 1.001, corner.spot))
            .collect();
        ways.sort_unstable_by_key(|&(cost, spot)| [cost, spot.x, spot.y].map(f32::to_bits));
        ways.into_iter().map(|(_, spot)| spot).find(|&spot| self.sees(from, spot))
    }

    /// Dijkstra's search, outward from the goal. Positive floats order as their bits do.
    fn spread_costs(&mut self, goal: Vec2) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.extend(
            (self.corners.iter().enumerate())
                .filter(|(_, corner)| self.sees(corner.spot, goal))
                .map(|(index, corner)| Reverse((corner.spot.distance(goal).to_bits(), index))),
        );
        self.corners.iter_mut().for_each(|corner| corner.cost = f32::INFINITY);
        while let Some(Reverse((cost, index))) = queue.pop() {
            if self.corners[index].cost.is_finite() {
                continue;
            }
            self.corners[index].cost = f32::from_bits(cost);
            let Corner { spot, cost, neighbours, .. } = &self.corners[index];
            for &next in neighbours.iter().filter(|&&next| self.corners[next].cost.is_infinite()) {
                queue.push(Reverse((
                    (cost + spot.distance(self.corners[next].spot)).to_bits(),
                    next,
                )));
            }
        }
        self.queue = queue;
    }
}
