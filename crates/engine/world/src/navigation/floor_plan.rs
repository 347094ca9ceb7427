//! [`FloorPlan`], which shows how the walkable ground of a level is divided into islands.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::NavMesh;
use super::graph::Node;
use super::obstacles::Obstacles;
use super::region::Region;
use super::tile::NavGrid;
use super::work_budget::{WorkBudget, run_to_completion};
use crate::space::Space;
use crate::space::character_controller::Walker;

/// One rectangle counts for at most this many square metres. Only empty ground makes larger ones,
/// and a wide, empty plane should not outweigh the level that stands on it.
const MAX_NODE_AREA: f32 = 16.0;
/// A plan's centre is a multiple of this many metres, so that its sides lie between tiles.
const ALIGNMENT: i32 = 4;

/// A navigation mesh of the fixed bodies around a spot, for one walker. It is never updated.
pub struct FloorPlan {
    mesh: NavMesh,
    /// The islands, by the [`Node::island`] of their nodes.
    islands: BTreeMap<u32, Island>,
}

/// A connected part of a [`FloorPlan`]. A walker can go from any place on it to any other.
#[derive(Default)]
pub struct Island {
    /// The area in square metres, in which wide, empty ground counts for less than it covers.
    pub area: f32,
    nodes: Vec<u32>,
}

/// A place on an [`Island`].
#[derive(Clone, Copy)]
pub struct FloorSample {
    pub spot: Vec2,
    /// The floor at `spot` is between these two heights.
    pub heights: [f32; 2],
    node: u32,
}

impl FloorPlan {
    /// Builds the plan of the ground within `reach` metres of `centre` along each axis, and groups
    /// that ground into islands. `reach` must be a multiple of 4, so that the plan's sides lie
    /// between tiles.
    pub fn new(space: &Space, walker: Walker, centre: Vec3, reach: i32) -> Self {
        let mut mesh = NavMesh::new(NavGrid::new(walker));
        let obstacles = Obstacles::capture(space, &[]);
        let region = Region::around(centre, reach, ALIGNMENT);
        run_to_completion(mesh.update(obstacles, region, &mut WorkBudget::default()));

        let mut islands = BTreeMap::<u32, Island>::new();
        for (index, node) in (0..).zip(&mesh.graph.nodes) {
            let island = islands.entry(node.island).or_default();
            island.area += counted_area(node);
            island.nodes.push(index);
        }
        Self { mesh, islands }
    }

    /// The islands, the largest first.
    pub fn islands(&self) -> Vec<&Island> {
        let mut islands = Vec::from_iter(self.islands.values());
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        islands
    }

    /// The place on the plan where `feet` stand, if there is one.
    pub fn sample_at(&self, feet: Vec3) -> Option<FloorSample> {
        let graph = &self.mesh.graph;
        let (node, _) = graph.nearest_node(feet, 2.0 * graph.cell_size, |_| true)?;
        Some(self.sample(node, graph.node(node).nearest(feet.xz())))
    }

    /// The island that a place is on.
    pub fn island_of(&self, sample: FloorSample) -> &Island {
        &self.islands[&self.mesh.graph.node(sample.node).island]
    }

    /// Spreads `count` places over an island, so that each stands for an equal share of its area.
    pub fn samples(&self, island: &Island, count: usize) -> Vec<FloorSample> {
        /// The steps of the R2 sequence, whose points cover the unit square evenly.
        const R2_STEP: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

        let share = island.area / count as f32;
        let mut samples = Vec::with_capacity(count);
        let mut area_so_far = 0.0;
        for &index in &island.nodes {
            let node = self.mesh.graph.node(index);
            area_so_far += counted_area(node);
            // Lay the nodes' areas end to end, and cut the total into equal shares. Each sample
            // goes in the node that holds the middle of its share.
            while (samples.len() as f32 + 0.5) * share < area_so_far {
                // The next point of the sequence places the sample within the node's rectangle.
                let fractions = (R2_STEP * samples.len() as f32 + 0.5).fract();
                let spot = node.nearest(node.min + (node.max - node.min) * fractions);
                samples.push(self.sample(index, spot));
            }
        }
        samples
    }

    /// Looks for the edge of the walkable ground in one direction. It walks in a straight line from
    /// `from`, by the horizontal displacement `motion`. Returns the place where an edge stops the
    /// walk, or `None` if the whole way is walkable.
    pub fn edge_towards(&self, from: FloorSample, motion: Vec2) -> Option<FloorSample> {
        let goal = from.spot + motion;
        let (node, stop) = self.mesh.graph.walk(from.node, from.spot, goal);
        (stop != goal).then(|| self.sample(node, self.mesh.graph.node(node).nearest(stop)))
    }

    /// The sample at `spot` in `node`. It has the floor's exact height if the mesh stores that, and
    /// otherwise the node's range of heights.
    fn sample(&self, node: u32, spot: Vec2) -> FloorSample {
        let graph = &self.mesh.graph;
        let heights = graph.height(node, spot).map_or(graph.node(node).heights, |y| [y; 2]);
        FloorSample { spot, heights, node }
    }
}

/// The area of a node in square metres, capped at [`MAX_NODE_AREA`].
fn counted_area(node: &Node) -> f32 {
    (node.max - node.min).element_product().min(MAX_NODE_AREA)
}
