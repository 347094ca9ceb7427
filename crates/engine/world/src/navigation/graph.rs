//! The navigation mesh as a graph for searching. Its nodes are the rectangles of all of the
//! quadtree's leaves, and its links are their portals. Coordinates are in metres.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::quadtree::{Leaves, Portal, Square, morton_key};
use super::seams::Seam;
use super::tile::{LEVEL_TOLERANCE, NavGrid};
use super::work_budget::WorkBudget;

/// The [`Node::island`] of a node that the flood fill has not reached yet.
const NO_ISLAND: u32 = u32::MAX;
/// Metres of rounding error that are allowed for at the edge of a node or the end of a portal.
const EDGE_TOLERANCE: f32 = 1e-3;
/// A walk that would leave a node within this fraction of its end is taken to end in that node.
const FRACTION_TOLERANCE: f32 = 1e-5;
/// A query is clamped to this many cells from the origin, which keeps it inside the quadtree.
const MAX_QUERY_CELL: i32 = 400_000;
/// The base-2 logarithm of the width, in cells, of the largest square that a query looks up.
const MAX_QUERY_LEVEL: u32 = 18;

// The costs of the steps of building a graph, in the estimated nanoseconds of `WorkBudget::spend`.
const LEAF_COST: usize = 100;
const ADD_NODE_COST: usize = 120;
const SEAM_COST: usize = 100;
const SEAM_PORTAL_COST: usize = 30;
const COUNT_LINKS_COST: usize = 10;
const RESERVE_LINKS_COST: usize = 50;
const FILL_LINKS_COST: usize = 20;
const FLOOD_NODE_COST: usize = 25;

/// A walkable rectangle.
#[derive(Clone)]
pub struct Node {
    pub min: Vec2,
    pub max: Vec2,
    /// The lowest and the highest height of the floor.
    pub heights: [f32; 2],
    /// The floor's height in each cell, row by row. Only a tile's uneven rectangles have this.
    cell_heights: Option<Arc<[f32]>>,
    /// The node's range of the graph's links.
    links: Range<u32>,
    /// The node's connected component, which is identified by the index of its first node.
    pub island: u32,
    pub index_in_island: u32,
    /// The number of nodes in the island.
    pub island_size: u32,
}

/// A portal, seen from one of its two nodes.
#[derive(Clone, Copy, Default)]
pub struct Link {
    /// The node on the other side.
    pub to: u32,
    /// The ends of the portal. The one with the lower coordinate is first.
    pub ends: [Vec2; 2],
}

/// Where the nodes of one leaf of the quadtree begin.
struct LeafStart {
    key: u64,
    first_node: u32,
}

/// The walkable rectangles of a navigation mesh, and the portals between them.
#[derive(Default)]
pub struct Graph {
    /// The nodes, leaf by leaf in Morton order.
    pub nodes: Vec<Node>,
    links: Vec<Link>,
    /// The leaves, sorted by key.
    leaves: Vec<LeafStart>,
    /// The width of a cell, in metres.
    pub cell_size: f32,
}

impl Node {
    /// The nearest point to `spot` that is safely inside the node.
    pub fn nearest(&self, spot: Vec2) -> Vec2 {
        spot.clamp(self.min + EDGE_TOLERANCE, self.max - EDGE_TOLERANCE)
    }

    /// The horizontal plus the vertical distance to `feet`. Being below the floor counts double,
    /// because being above it is normal during a jump.
    fn distance_to(&self, feet: Vec3) -> f32 {
        let above = feet.y - self.heights[1];
        let below = self.heights[0] - feet.y;
        let vertical = above.max(below * 2.0).max(0.0);
        self.nearest(feet.xz()).distance(feet.xz()) + vertical
    }
}

// Construction.
impl Graph {
    /// Builds the graph from the quadtree's `leaves`, and from the `seams` that hold the portals
    /// between leaves.
    pub async fn new(
        grid: NavGrid,
        leaves: &Leaves,
        seams: &[Seam],
        budget: &mut WorkBudget,
    ) -> Self {
        let mut graph = Self { cell_size: grid.cell_size, ..Self::default() };
        let portals = graph.add_nodes(leaves, seams, budget).await;
        graph.add_links(&portals, budget).await;
        graph.find_islands(budget).await;
        graph
    }

    /// Adds a graph node for each walkable rectangle in the quadtree's `leaves`, and returns all of
    /// the portals. A portal is an edge at which a walker can cross between two rectangles.
    ///
    /// A leaf holds the portals between its own rectangles, and a seam holds those between two
    /// leaves. Both number the rectangles within their leaf, so the returned portals are renumbered
    /// to use node indices.
    async fn add_nodes(
        &mut self,
        leaves: &Leaves,
        seams: &[Seam],
        budget: &mut WorkBudget,
    ) -> Vec<Portal> {
        let cell_size = self.cell_size;
        let mut portals = Vec::new();
        for (&key, leaf) in leaves {
            let first_node = self.nodes.len() as u32;
            self.leaves.push(LeafStart { key, first_node });
            self.nodes.extend(leaf.rects.iter().map(|rect| Node {
                min: rect.min.as_vec2() * cell_size,
                max: rect.max.as_vec2() * cell_size,
                heights: rect.heights,
                cell_heights: rect.cell_heights.clone(),
                links: 0..0,
                island: NO_ISLAND,
                index_in_island: 0,
                island_size: 0,
            }));
            portals.extend(leaf.portals.iter().map(|portal| renumber(portal, [first_node; 2])));
            budget.spend(LEAF_COST + leaf.rects.len() * ADD_NODE_COST).await;
        }

        for seam in seams {
            let first_nodes = seam.leaves.map(|key| {
                let leaf = self.leaves.partition_point(|leaf| leaf.key < key);
                self.leaves[leaf].first_node
            });
            portals.extend(seam.portals.iter().map(|portal| renumber(portal, first_nodes)));
            budget.spend(SEAM_COST + seam.portals.len() * SEAM_PORTAL_COST).await;
        }
        portals
    }

    /// Adds a link in each direction for each portal. A counting sort groups the links by the node
    /// that they leave.
    async fn add_links(&mut self, portals: &[Portal], budget: &mut WorkBudget) {
        // Count each node's links. The count is kept in `links.end` for now.
        for portal in portals {
            for node in portal.rects {
                self.nodes[node as usize].links.end += 1;
            }
            budget.spend(COUNT_LINKS_COST).await;
        }

        // Set aside that many links for each node, and give it an empty range at their start.
        self.links.reserve_exact(2 * portals.len());
        for node in &mut self.nodes {
            let first = self.links.len() as u32;
            self.links.resize((first + node.links.end) as usize, Link::default());
            node.links = first..first;
            budget.spend(RESERVE_LINKS_COST).await;
        }

        // Fill in the links, growing each range as it goes.
        for &Portal { rects: [a, b], ends } in portals {
            let ends = ends.map(|end| end.as_vec2() * self.cell_size);
            for (from, to) in [(a, b), (b, a)] {
                let range = &mut self.nodes[from as usize].links;
                self.links[range.end as usize] = Link { to, ends };
                range.end += 1;
            }
            budget.spend(FILL_LINKS_COST).await;
        }
    }

    /// Labels each node with its island (connected component), its index in that island and the
    /// island's size. It runs a flood fill from each node in turn.
    async fn find_islands(&mut self, budget: &mut WorkBudget) {
        let mut stack = Vec::new();
        for seed in 0..self.nodes.len() as u32 {
            let mut filled = 0;
            stack.push(seed);
            while let Some(index) = stack.pop() {
                let node = &mut self.nodes[index as usize];
                if node.island == NO_ISLAND {
                    node.island = seed;
                    node.index_in_island = filled;
                    filled += 1;
                    let neighbours = self.links(index).iter().map(|link| link.to);
                    stack.extend(neighbours.filter(|&next| self.node(next).island == NO_ISLAND));
                }
                budget.spend(FLOOD_NODE_COST).await;
            }

            // Set the seed's island size. If the seed began a new island, `filled` is that size.
            // Otherwise an earlier fill had reached it and `filled` is zero, so the size is copied
            // from the island's first node.
            let first_node = self.node(self.node(seed).island);
            self.nodes[seed as usize].island_size = filled.max(first_node.island_size);
        }
    }
}

/// Converts a portal's rectangle indices to node indices, given the first node of each one's leaf.
fn renumber(portal: &Portal, first_nodes: [u32; 2]) -> Portal {
    Portal {
        rects: [first_nodes[0] + portal.rects[0], first_nodes[1] + portal.rects[1]],
        ..*portal
    }
}

// Queries.
impl Graph {
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    /// The links that lead out of `node`.
    pub fn links(&self, node: u32) -> &[Link] {
        let Range { start, end } = self.node(node).links;
        &self.links[start as usize..end as usize]
    }

    /// The height of the ground at `spot` in `node`. Returns `None` if the node is uneven and has
    /// no heights for its cells. That is the case for a large square of sloping terrain, for which
    /// the mesh stores only a range of heights.
    pub fn height(&self, node: u32, spot: Vec2) -> Option<f32> {
        let node = self.node(node);
        let [low, high] = node.heights;
        let Some(cell_heights) = &node.cell_heights else {
            return (high - low <= LEVEL_TOLERANCE).then_some(high);
        };

        // `position` is in cells, measured from the centre of the node's first cell. The height is
        // interpolated bilinearly between the cells `before` and `after` it.
        let last_cell = ((node.max - node.min) / self.cell_size).as_ivec2() - 1;
        let position = (spot - node.min) / self.cell_size - 0.5;

        // Clamp `before` so that both cells lie inside the node.
        let before = position.as_ivec2().min(last_cell - 1).max(IVec2::ZERO);
        let after = (before + 1).min(last_cell);
        let fraction = position - before.as_vec2();

        let height_of = |x: i32, z: i32| cell_heights[(z * (last_cell.x + 1) + x) as usize];
        let along_row = |z: i32| lerp(height_of(before.x, z), height_of(after.x, z), fraction.x);
        let height = lerp(along_row(before.y), along_row(after.y), fraction.y);
        // Near the node's edge that extrapolates, so the result is kept close to the node's range.
        Some(height.clamp(low - self.cell_size / 4.0, high + self.cell_size / 4.0))
    }

    /// The coordinates of the cell that contains `spot`.
    fn cell_at(&self, spot: Vec2) -> IVec2 {
        (spot / self.cell_size).floor().as_ivec2()
    }

    /// The index of the first quadtree leaf whose Morton key is greater than `key`. If there is
    /// none, it is the number of leaves.
    fn leaf_after(&self, key: u64) -> usize {
        self.leaves.partition_point(|leaf| leaf.key <= key)
    }

    /// The first node of the leaf at `index`, or the number of nodes if that is past the last leaf.
    fn first_node_of_leaf(&self, index: usize) -> u32 {
        self.leaves.get(index).map_or(self.nodes.len() as u32, |leaf| leaf.first_node)
    }

    /// The node that `feet` stand in, if its floor is within `tolerance` metres of them vertically.
    pub fn node_under(&self, feet: Vec3, tolerance: f32) -> Option<u32> {
        let spot = feet.xz();
        // The last leaf that starts at or before the spot's cell contains that cell.
        let leaf = self.leaf_after(morton_key(self.cell_at(spot))).checked_sub(1)?;
        let mut candidates = self.first_node_of_leaf(leaf)..self.first_node_of_leaf(leaf + 1);
        let is_at_feet = |height: f32| (height - feet.y).abs() <= tolerance;
        candidates.find(|&index| {
            let node = self.node(index);
            let contains_spot = spot.cmpge(node.min).all() && spot.cmple(node.max).all();
            contains_spot && self.height(index, spot).is_some_and(is_at_feet)
        })
    }

    /// Every node within `reach` of `spot`, and possibly others. A node may be listed more than
    /// once.
    pub fn nodes_near(&self, spot: Vec2, reach: f32) -> impl Iterator<Item = u32> {
        let limit = IVec2::splat(MAX_QUERY_CELL);
        let low = self.cell_at(spot - reach).clamp(-limit, limit);
        let high = self.cell_at(spot + reach).clamp(-limit, limit);

        // Choose the level of the quadtree at which up to four squares cover the circle. A square
        // at that level is 2^level cells wide, so shifting converts between cells and squares.
        let width = (high - low).max_element() as u32;
        let level = width.next_power_of_two().ilog2().min(MAX_QUERY_LEVEL);
        let first = low >> level;
        let last = high >> level;
        let square_at = move |x, z| Square { origin: IVec2::new(x, z) << level, side: 1 << level };
        let squares =
            (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| square_at(x, z)));
        squares.flat_map(|square| self.nodes_in(square))
    }

    /// The nodes of every leaf that overlaps `square`. They are one contiguous range, because the
    /// nodes are stored in Morton order.
    fn nodes_in(&self, square: Square) -> Range<u32> {
        let keys = square.key_range();
        // The leaf that contains the square's first cell may start before the square.
        let first_leaf = self.leaf_after(keys.start).saturating_sub(1);
        let end_leaf = self.leaf_after(keys.end - 1);
        self.first_node_of_leaf(first_leaf)..self.first_node_of_leaf(end_leaf)
    }

    /// The nearest node within `reach` of `feet` that satisfies `accept`, and its distance by
    /// [`Node::distance_to`]. Ties go to the lower index.
    pub fn nearest_node(
        &self,
        feet: Vec3,
        reach: f32,
        accept: impl Fn(&Node) -> bool,
    ) -> Option<(u32, f32)> {
        self.nodes_near(feet.xz(), reach)
            .filter(|&node| accept(self.node(node)))
            .map(|node| (node, self.node(node).distance_to(feet)))
            .filter(|&(_, distance)| distance <= reach)
            .min_by(|(a, a_distance), (b, b_distance)| {
                a_distance.total_cmp(b_distance).then(a.cmp(b))
            })
    }

    /// A raycast along the mesh. Walks straight from `from`, which is in `node`, toward `to`.
    /// Returns the node and the spot at which the walk arrives or is stopped.
    pub fn walk(&self, mut node: u32, from: Vec2, to: Vec2) -> (u32, Vec2) {
        let motion = to - from;
        let mut previous_node = None;
        loop {
            // For each axis, find the fraction of the motion at which it would leave the node.
            let Node { min, max, .. } = *self.node(node);
            let far_sides = Vec2::select(motion.cmpgt(Vec2::ZERO), max, min);
            let exit_fractions =
                Vec2::select(motion.cmpeq(Vec2::ZERO), Vec2::INFINITY, (far_sides - from) / motion);
            let ends_in_node = exit_fractions.min_element() >= 1.0 - FRACTION_TOLERANCE;
            if ends_in_node {
                return (node, to);
            }

            // The walk continues only if a portal on that side of the node contains the exit.
            let exit = from + motion * exit_fractions.min_element();
            let exit_axis = exit_fractions.min_position();
            let side_axis = 1 - exit_axis;
            let is_crossed = |link: &&Link| {
                let [start, end] = link.ends;
                let exit_side = far_sides[exit_axis];
                let is_on_exit_side = start[exit_axis] == exit_side && end[exit_axis] == exit_side;
                let extent = start[side_axis] - EDGE_TOLERANCE..=end[side_axis] + EDGE_TOLERANCE;
                let leads_back = Some(link.to) == previous_node;
                is_on_exit_side && extent.contains(&exit[side_axis]) && !leads_back
            };
            let Some(link) = self.links(node).iter().find(is_crossed) else {
                return (node, exit);
            };
            previous_node = Some(node);
            node = link.to;
        }
    }

    /// Like [`Self::walk`], but after being stopped it slides along the edge of the mesh, one axis
    /// at a time.
    pub fn slide(&self, node: u32, from: Vec2, to: Vec2) -> (u32, Vec2) {
        let (mut node, mut spot) = self.walk(node, from, to);
        // X is tried a second time, because sliding along Y may have cleared a corner.
        for axis in [Vec2::X, Vec2::Y, Vec2::X] {
            if spot != to {
                // Step just inside the node, and walk the remaining distance along this axis only.
                let start = self.node(node).nearest(spot);
                (node, spot) = self.walk(node, start, start + (to - start) * axis);
            }
        }
        // A blocked walk ends on the node's very edge, so it is moved just inside.
        (node, if spot == to { spot } else { self.node(node).nearest(spot) })
    }
}

fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}
