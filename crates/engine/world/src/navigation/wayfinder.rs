//! A navigation mesh for a program that plays the game, such as the driver of a script's steps.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::build::NavMesh;
use super::maps::{Map, has_wide_level};
use super::obstacles::Obstacles;
use super::region::Region;
use super::routes::{island_at, waypoint_on};
use super::tile::NavGrid;
use super::work_budget::{WorkBudget, run_to_completion};
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Solid, Space};

/// Finds routes for one walker, on a navigation mesh of its own.
///
/// Unlike [`Routes`](super::Routes), it is not part of the simulation. Using it changes no hash, and
/// it rebuilds its mesh at once instead of over several ticks.
pub struct Wayfinder {
    walker: Walker,
    map: Map,
    region: Region,
}

impl Clone for Wayfinder {
    /// The copy shares the mesh, and has none of the cached searches.
    fn clone(&self) -> Self {
        Self { map: Map::new(self.map.mesh.clone()), ..*self }
    }
}

impl Wayfinder {
    /// Creates a wayfinder with an empty mesh, for [`Self::update`] to fill.
    pub fn new(walker: Walker) -> Self {
        let map = Map::new(NavMesh::new(NavGrid::new(walker)));
        Self { walker, map, region: Region::EVERYWHERE }
    }

    /// The size of walker that the routes are for.
    pub fn walker(&self) -> Walker {
        self.walker
    }

    /// Brings the mesh up to date with the scenery of `space`, and with the `movable` solids. In a
    /// very wide level, the mesh covers only the ground around `feet`.
    pub(crate) fn rebuild(&mut self, space: &Space, movable: &[Solid], feet: Vec3) {
        let obstacles = Obstacles::capture(space, movable);
        self.region = if has_wide_level(&obstacles) {
            self.region.following(feet)
        } else {
            Region::EVERYWHERE
        };

        let mut mesh = self.map.mesh.clone();
        run_to_completion(mesh.update(obstacles, self.region, &mut WorkBudget::default()));
        // The cached searches stay valid for as long as the graph is the same one.
        if Arc::ptr_eq(&mesh.graph, &self.map.mesh.graph) {
            self.map.mesh = mesh;
        } else {
            self.map = Map::new(mesh);
        }
    }

    /// The spot to head for on the way from `feet` to `goal`. `None` means that the walker should
    /// head straight for the goal, because either the way is clear or there is no route.
    pub fn next_waypoint(&mut self, feet: Vec3, goal: Vec3) -> Option<Vec2> {
        waypoint_on(&mut self.map, self.walker, feet, goal, None)
    }

    /// Finds a point of the ground to which there is a route from `feet`. The point must be within
    /// `radius` metres of `spot`, and between the two heights. The nearest is chosen, and then the
    /// highest.
    pub fn ground_near(
        &self,
        feet: Vec3,
        spot: Vec2,
        radius: f32,
        [low, high]: [f32; 2],
    ) -> Option<Vec3> {
        let graph = &self.map.mesh.graph;
        let island = island_at(graph, self.walker, feet)?;
        let candidates = graph.nodes_near(spot, radius).filter_map(|index| {
            let node = graph.node(index);
            let nearest = node.nearest(spot);
            let distance = nearest.distance(spot);
            let height = graph.height(index, nearest).unwrap_or(node.heights[1]);
            let is_suitable =
                node.island == island && distance <= radius && (low..=high).contains(&height);
            is_suitable.then_some((distance, lift(nearest, height)))
        });
        let best = candidates.min_by(|(a_distance, a), (b_distance, b)| {
            a_distance.total_cmp(b_distance).then(b.y.total_cmp(&a.y))
        });
        best.map(|(_, point)| point)
    }
}
