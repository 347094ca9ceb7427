//! [`NavMesh`], and how it is rebuilt incrementally when the obstacles change.

use std::mem;
use std::sync::Arc;

use super::graph::Graph;
use super::obstacles::{Obstacle, Obstacles, PIECE_COST, pieces_in_circle};
use super::open_square::open_rects;
use super::quadtree::{Leaf, Leaves, Square, morton_key};
use super::region::{Coverage, Region};
use super::seams::{Seam, update_seams};
use super::tile::{NavGrid, TILE_CELLS};
use super::work_budget::WorkBudget;
use crate::space::Solid;

// The costs of the steps of a rebuild, in the estimated nanoseconds of `WorkBudget::spend`.
const FILTER_OBSTACLE_COST: usize = 60;
const COPY_LEAF_COST: usize = 60;
const VISIT_SQUARE_COST: usize = 200;
const REBUILD_SQUARE_COST: usize = 1000;
const DISTANCE_TEST_COST: usize = 10;

/// The navigation mesh for one size of walker. Clones share all of their memory.
#[derive(Clone)]
pub struct NavMesh {
    pub grid: NavGrid,
    /// The obstacles that the mesh was built from.
    obstacles: Obstacles,
    /// The part of the ground that the mesh covers.
    region: Region,
    leaves: Arc<Leaves>,
    /// The seams, sorted by the keys of their leaves.
    seams: Arc<Vec<Seam>>,
    pub graph: Arc<Graph>,
}

/// The obstacles and the changed solids that are near one square of the quadtree.
struct Surroundings<'a> {
    obstacles: Vec<&'a Obstacle>,
    changes: Vec<&'a Solid>,
}

impl NavMesh {
    /// Creates an empty mesh, for [`Self::update`] to fill.
    pub fn new(grid: NavGrid) -> Self {
        Self {
            grid,
            obstacles: Obstacles::default(),
            region: Region::EVERYWHERE,
            leaves: Arc::default(),
            seams: Arc::default(),
            graph: Arc::default(),
        }
    }

    /// Brings the mesh up to date with `obstacles`, and makes it cover `region`. It rebuilds only
    /// the leaves that are near a change, or that enter or leave the region.
    pub async fn update(&mut self, obstacles: Obstacles, region: Region, budget: &mut WorkBudget) {
        let old_region = mem::replace(&mut self.region, region);
        let changes = self.obstacles.changes(&obstacles);
        self.obstacles = obstacles.clone();

        // Only the categories that block this walker affect its mesh.
        let mask = self.grid.walker.blocked_by;
        let relevant = Surroundings {
            obstacles: obstacles
                .iter()
                .filter(|obstacle| mask.has(obstacle.solid.body.category))
                .collect(),
            changes: changes.iter().filter(|solid| mask.has(solid.body.category)).collect(),
        };
        budget.spend(relevant.obstacles.len() * FILTER_OBSTACLE_COST).await;
        let was_built = !self.leaves.is_empty();
        if was_built && relevant.changes.is_empty() && region == old_region {
            return;
        }

        // The map is copied one leaf at a time, so that a large copy is spread over several ticks.
        let mut leaves = Leaves::new();
        for (&key, leaf) in self.leaves.iter() {
            leaves.insert(key, Arc::clone(leaf));
            budget.spend(COPY_LEAF_COST).await;
        }
        let regions = [old_region, region];
        let rebuilt = rebuild_leaves(self.grid, &mut leaves, regions, relevant, budget).await;
        self.leaves = leaves.into();

        self.seams =
            update_seams(self.grid, &self.leaves, &self.seams, &rebuilt, budget).await.into();
        self.graph = Graph::new(self.grid, &self.leaves, &self.seams, budget).await.into();
    }
}

/// Brings the leaves of the navmesh's quadtree up to date, and returns the keys of the new leaves
/// in ascending order.
///
/// It descends the tree depth first. A leaf is rebuilt if it is missing, if a changed solid is near
/// it, or if the old and the new region cover it differently. `everything` holds all of the
/// obstacles and changes, and each level of the descent keeps only the nearby ones.
async fn rebuild_leaves(
    grid: NavGrid,
    leaves: &mut Leaves,
    [old_region, region]: [Region; 2],
    everything: Surroundings<'_>,
    budget: &mut WorkBudget,
) -> Vec<u64> {
    let mut rebuilt = Vec::new();
    // Each square to visit, with the surroundings of its parent.
    let mut stack = vec![(Square::ROOT, Arc::new(everything))];
    while let Some((square, parent)) = stack.pop() {
        let Square { origin, side } = square;
        let key = morton_key(origin);
        let (centre, radius) = grid.influence_circle(square);
        let is_near = |solid: &Solid| solid.outline.distance_to(centre) <= radius;

        let changes = Vec::from_iter(parent.changes.iter().copied().filter(|solid| is_near(solid)));
        budget.spend(VISIT_SQUARE_COST + parent.changes.len() * DISTANCE_TEST_COST).await;
        // Find out whether the old tree has this square. A key identifies only a corner, which
        // nested squares share. An old leaf of the same size at this key is the square itself, and
        // a smaller one is its first part. A larger one is being split, so the square is new.
        let old_side = leaves.get(&key).map(|leaf| leaf.side);
        let is_already_built = old_side.is_some_and(|old_side| old_side <= side);
        let coverage = region.coverage(square, grid.cell_size);
        let is_covered_as_before = coverage == old_region.coverage(square, grid.cell_size)
            && region.has_same_heights_as(old_region);
        if is_already_built && is_covered_as_before && changes.is_empty() {
            continue;
        }

        let obstacles: Vec<_> =
            parent.obstacles.iter().copied().filter(|obstacle| is_near(&obstacle.solid)).collect();
        budget.spend(REBUILD_SQUARE_COST + parent.obstacles.len() * DISTANCE_TEST_COST).await;

        // A square outside the region is an empty leaf. One that straddles its edge is split.
        let leaf = match coverage {
            Coverage::Nothing => Some(Leaf { origin, side, ..Leaf::default() }),
            Coverage::Part(_) => None,
            Coverage::Whole => build_leaf(grid, region, square, &obstacles, budget).await,
        };
        // `None` means that the square cannot be one leaf, and must be split.
        if let Some(leaf) = leaf {
            // The new leaf replaces all of the old leaves inside its square.
            leaves.extract_if(square.key_range(), |_, _| true).for_each(drop);
            leaves.insert(key, leaf.into());
            rebuilt.push(key);
        } else {
            // If the square was a leaf, its quarters replace it.
            if old_side == Some(side) {
                leaves.remove(&key);
            }
            let surroundings = Arc::new(Surroundings { obstacles, changes });
            // Pushing in reverse visits the quarters in the order of their keys.
            for quarter in square.quarters().into_iter().rev() {
                stack.push((quarter, Arc::clone(&surroundings)));
            }
        }
    }
    rebuilt
}

/// Tries to build a square of the navmesh's quadtree as one leaf.
///
/// Open ground of any size becomes one walkable rectangle for each storey. A square with obstacles
/// becomes a *tile*, which is tested cell by cell, but only if it is of the smallest size. For a
/// larger square with obstacles this returns `None`, and the caller must split it.
async fn build_leaf(
    grid: NavGrid,
    region: Region,
    square: Square,
    obstacles: &[&Obstacle],
    budget: &mut WorkBudget,
) -> Option<Leaf> {
    let Square { origin, side } = square;
    if let Some(rects) = open_rects(grid, region, square, obstacles, budget).await {
        return Some(Leaf { origin, side, rects, ..Leaf::default() });
    }
    if side != TILE_CELLS {
        return None;
    }

    let (centre, radius) = grid.influence_circle(square);
    let mut solids = Vec::new();
    for piece in pieces_in_circle(obstacles, centre, radius) {
        if let Some(piece) = piece
            && region.overlaps_heights_of(&piece.solid)
        {
            solids.push(piece.solid);
        }
        budget.spend(PIECE_COST).await;
    }
    Some(grid.build_tile(origin, &solids, budget).await)
}
