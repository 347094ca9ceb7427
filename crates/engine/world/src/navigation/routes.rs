//! The navigation queries that games use: the next waypoint toward a goal, and moving on the mesh.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::NavMesh;
use super::goals::{Destination, Goals, LARGE_ISLAND};
use super::graph::{Graph, Node};
use super::maps::{Map, Maps};
use super::search::Label;
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::nearest_on_segment;

/// When its route is longer than this, in metres, a follower heads for where its goal recently was.
const FAR_ROUTE: f32 = 6.0;
/// A search that will be needed soon is advanced by at least this many nodes in each tick.
const SEARCH_AHEAD_NODES: u32 = 500;
/// On a larger island, that search is advanced fast enough to finish in about this many ticks.
const SEARCH_AHEAD_TICKS: u32 = 35;
/// A follower looks this many corners ahead along its route, and heads for the last that it can
/// see.
const CORNERS_AHEAD: usize = 6;

/// A walker is in a node if its feet are within this many metres of the node's floor, vertically.
const STANDING_TOLERANCE: f32 = 0.05;
/// A walker that is in no node looks this many metres for one at first, which is cheap.
const NEAR_SEARCH_RADIUS: f32 = 0.2;
/// If that fails, the walker looks this many metres beyond its own radius.
const FAR_SEARCH_MARGIN: f32 = 0.5;

/// Finds routes around the fixed bodies and doors. Borrow it with
/// [`Tick::with_routes`](crate::Tick::with_routes).
#[derive(Default)]
pub struct Routes {
    pub(crate) maps: Maps,
}

/// A position on a navigation mesh. Moving on the mesh is much cheaper than colliding with
/// triangles.
pub struct Foothold {
    graph: Arc<Graph>,
    node: u32,
    spot: Vec2,
}

impl Foothold {
    /// Moves toward `to`, sliding along the edges of the mesh, and returns the spot that is
    /// reached.
    pub fn slide(&self, to: Vec2) -> Vec2 {
        let (_, spot) = self.graph.slide(self.node, self.spot, to);
        spot
    }

    /// The height of the ground at a spot that [`Self::slide`] returned, if the mesh stores it.
    pub fn height(&self, spot: Vec2) -> Option<f32> {
        let (node, spot) = self.graph.slide(self.node, self.spot, spot);
        self.graph.height(node, spot)
    }
}

impl Routes {
    /// Locates `feet` on the walker's mesh, if they stand on it or just beside it. Returns `None`
    /// near a change that the mesh does not show yet, because the mesh is unreliable there.
    pub fn foothold(&mut self, walker: Walker, feet: Vec3) -> Option<Foothold> {
        if self.maps.are_stale_near(feet.xz(), 2.0 * walker.radius) {
            return None;
        }

        let NavMesh { graph, grid, .. } = &self.maps.for_walker(walker).mesh;
        // Feet that are just off the mesh take the nearest node, if the mesh stores its height.
        let node_beside = || {
            let (node, _) = graph.nearest_node(feet, graph.cell_size * 1.5, |_| true)?;
            graph.height(node, feet.xz()).is_some().then_some(node)
        };
        let node = graph.node_under(feet, grid.max_climb() * 1.5).or_else(node_beside)?;
        let spot = feet.xz().clamp(graph.node(node).min, graph.node(node).max);
        Some(Foothold { graph: Arc::clone(graph), node, spot })
    }

    /// Returns the next spot to head for on the way to `goal`. `None` means that the walker should
    /// head straight for the goal, because either the way is clear or there is no route.
    ///
    /// `trail` is an optimisation for a moving goal. It holds two of the goal's recent positions,
    /// `[earlier, later]`. From time to time, the caller moves `later` into `earlier` and records a
    /// new `later`.
    ///
    /// Distant walkers head for `earlier`, so their long search seldom restarts. Meanwhile the
    /// search for `later` is prepared, a little in each tick.
    pub fn next_waypoint(
        &mut self,
        walker: Walker,
        feet: Vec3,
        goal: Vec3,
        trail: Option<[Vec3; 2]>,
    ) -> Option<Vec2> {
        waypoint_on(self.maps.for_walker(walker), walker, feet, goal, trail)
    }

    /// Returns the points of a horizontal grid from which there is a route to `feet`. The points
    /// are `spacing` metres apart, and lie on the mesh of the scene's first size of walker.
    pub fn reachable(&self, feet: Vec3, spacing: f32) -> Vec<Vec3> {
        /// The grid is offset by this fraction of its spacing, to keep its points off the nodes'
        /// edges.
        const OFFSET: f32 = 0.1;

        let Some(NavMesh { graph, .. }) = self.maps.first_mesh() else { return Vec::new() };
        let Some((start, _)) = graph.nearest_node(feet, 1.0, |_| true) else { return Vec::new() };
        let island = graph.node(start).island;

        let mut points = Vec::new();
        for (index, node) in (0..).zip(&graph.nodes).filter(|(_, node)| node.island == island) {
            // The range of grid coordinates whose points fall inside the node.
            let low = (node.min / spacing - OFFSET).ceil().as_ivec2();
            let high = (node.max / spacing - OFFSET).ceil().as_ivec2();
            for x in low.x..high.x {
                for z in low.y..high.y {
                    let spot = (Vec2::new(x as f32, z as f32) + OFFSET) * spacing;
                    points.push(lift(spot, graph.height(index, spot).unwrap_or(node.heights[1])));
                }
            }
        }
        points
    }

    /// The corners of each rectangle of the first mesh that is within `reach` of `spot`, for
    /// drawing. Each rectangle is flat, at the height of its highest point.
    pub fn rectangles(&self, spot: Vec2, reach: f32) -> impl Iterator<Item = [Vec3; 4]> {
        let nodes = self.maps.first_mesh().into_iter().flat_map(|mesh| &mesh.graph.nodes);
        nodes.filter(move |node| node.nearest(spot).distance(spot) <= reach).map(top_corners)
    }
}

/// Does the work of [`Routes::next_waypoint`] on one map.
pub(super) fn waypoint_on(
    Map { mesh, goals }: &mut Map,
    walker: Walker,
    feet: Vec3,
    goal: Vec3,
    trail: Option<[Vec3; 2]>,
) -> Option<Vec2> {
    let follower = Follower::locate(&mesh.graph, walker, feet)?;
    let (goal, destination) = follower.choose_goal(goals, goal, trail)?;
    if follower.can_head_straight_for(goal, destination) {
        return None;
    }
    follower.waypoint_toward(goals, destination)
}

/// The connected part of the mesh that a walker at `feet` is on, or is nearest to.
pub(super) fn island_at(graph: &Graph, walker: Walker, feet: Vec3) -> Option<u32> {
    Follower::locate(graph, walker, feet).map(|follower| graph.node(follower.node).island)
}

/// The four corners of a node in order around it, at the height of its highest point.
fn top_corners(node: &Node) -> [Vec3; 4] {
    let Node { min, max, heights: [_, top], .. } = *node;
    [min, min.with_x(max.x), max, max.with_x(min.x)].map(|corner| lift(corner, top))
}

/// A walker that has asked for a waypoint, and where it is on its mesh.
struct Follower<'a> {
    graph: &'a Graph,
    walker: Walker,
    feet: Vec3,
    /// The node that the walker is in, or else the nearest one.
    node: u32,
    /// The point of `node` that is nearest to `feet`.
    spot: Vec2,
}

impl<'a> Follower<'a> {
    /// Finds the node that a walker stands in, or else the nearest one. Returns `None` if the
    /// walker is too far from the mesh.
    fn locate(graph: &'a Graph, walker: Walker, feet: Vec3) -> Option<Self> {
        let nearest_within =
            |radius| graph.nearest_node(feet, radius, |_| true).map(|(node, _)| node);
        let node = graph
            .node_under(feet, STANDING_TOLERANCE)
            .or_else(|| nearest_within(NEAR_SEARCH_RADIUS))
            .or_else(|| nearest_within(walker.radius + FAR_SEARCH_MARGIN))?;
        Some(Self { graph, walker, feet, node, spot: graph.node(node).nearest(feet.xz()) })
    }

    /// Chooses the point to route to. Returns that point and the place on the mesh where the route
    /// ends, or `None` if there is no route.
    ///
    /// The point is normally `goal`. But each time that a goal moves, its path search must restart,
    /// which is slow on a large mesh. So a distant follower heads for where the goal recently was.
    ///
    /// `trail` holds two such recent positions, `[earlier, later]`. The follower heads for
    /// `earlier`, while the search for `later` is prepared to take over from it.
    fn choose_goal(
        &self,
        goals: &mut Goals,
        goal: Vec3,
        trail: Option<[Vec3; 2]>,
    ) -> Option<(Vec3, Destination)> {
        let graph = self.graph;
        let island = graph.node(self.node).island;

        if let Some([earlier, later]) = trail
            && graph.nodes.len() > LARGE_ISLAND as usize
        {
            self.search_ahead(goals, later);
            if let Some(destination) = goals.destination(graph, island, earlier) {
                // A node's label holds the length of the shortest path from it to the destination.
                let label = goals.search(graph, destination).label(graph, self.node)?;
                let route_length = label.cost + destination.distance_to_goal;
                if route_length > FAR_ROUTE {
                    return Some((earlier, destination));
                }
            } else if self.feet.distance(goal) > FAR_ROUTE {
                // The goal was out of reach a moment ago, and is too far off to search for afresh.
                return None;
            }
        }
        Some((goal, goals.destination(graph, island, goal)?))
    }

    /// Does a part of the path search for `future_goal`, so that no one tick has to do all of it
    /// when that goal is needed.
    ///
    /// It does nothing on a small island (a connected part of the mesh), where a search is quick.
    /// It also does nothing if another follower has already done this tick's part.
    fn search_ahead(&self, goals: &mut Goals, future_goal: Vec3) {
        let Node { island, island_size, .. } = *self.graph.node(self.node);
        if island_size <= LARGE_ISLAND || goals.has_searched_ahead {
            return;
        }
        goals.has_searched_ahead = true;

        let Some(destination) = goals.destination(self.graph, island, future_goal) else { return };
        let search = goals.search(self.graph, destination);
        let nodes_this_tick = SEARCH_AHEAD_NODES.max(island_size / SEARCH_AHEAD_TICKS);
        for _ in 0..nodes_this_tick {
            if search.advance(self.graph).is_none() {
                break;
            }
        }
    }

    /// Whether walking straight at `goal` gets about as near to it as following the route would.
    ///
    /// A goal can be off the mesh, for example on top of a crate. The route then ends beside the
    /// crate, and this test keeps a follower from circling the crate to reach that exact spot.
    fn can_head_straight_for(&self, goal: Vec3, destination: Destination) -> bool {
        let cell_size = self.graph.cell_size;
        let goal_off_mesh = destination.distance_to_goal;
        let (stop_node, stop) = self.graph.walk(self.node, self.spot, goal.xz());

        // If even the route ends too far away to touch the goal, a metre more makes no difference.
        let is_out_of_reach = goal_off_mesh > self.walker.radius + cell_size;
        let slack = if is_out_of_reach { 1.0 } else { 0.0 };
        // A cell's width is allowed too, since that is the resolution of the mesh.
        let gets_as_near = stop.distance(goal.xz()) <= goal_off_mesh + cell_size + slack;
        // A goal that is on the mesh must be reached exactly, or a thin wall may be in between.
        let may_stop_short = goal_off_mesh > cell_size;
        gets_as_near
            && self.are_on_same_storey(stop_node, destination.node)
            && (may_stop_short || stop == goal.xz())
    }

    /// Returns the spot to head for on the route to `destination`. That is the farthest of the
    /// route's next few corners that is in sight, or else a spot in the route's next node. Returns
    /// `None` if there is no route.
    fn waypoint_toward(&self, goals: &mut Goals, destination: Destination) -> Option<Vec2> {
        let graph = self.graph;
        let source = destination.search_source(graph);
        let search = goals.search(graph, destination);
        let own_label = search.label(graph, self.node)?;

        // Each node's label gives the next corner of its route, and the node in which that corner
        // lies. Follow that chain.
        let mut corners = ArrayVec::<_, CORNERS_AHEAD>::new();
        let mut label = own_label;
        while !corners.is_full() {
            let is_last_corner = label.corner == source && label.corner_node == destination.node;
            if is_last_corner {
                // The search's source is only near the destination, so aim for the real spot.
                corners.push((label.corner_node, destination.spot));
                break;
            }
            corners.push((label.corner_node, label.corner));
            label = search.label(graph, label.corner_node)?;
        }

        match corners.into_iter().rfind(|&(node, corner)| self.can_aim_at(node, corner)) {
            Some((_, corner)) => Some(corner),
            None => Some(self.spot_beyond_window(&own_label)),
        }
    }

    /// Whether the walker can go straight to `corner`, which is in `node`, and is not already
    /// there.
    fn can_aim_at(&self, node: u32, corner: Vec2) -> bool {
        let (stop_node, stop) = self.graph.walk(self.node, self.spot, corner);
        stop == corner
            && self.are_on_same_storey(stop_node, node)
            && corner.distance(self.feet.xz()) > self.graph.cell_size / 2.0
    }

    /// Returns a waypoint just inside the next node of the route, for a walker that can see none of
    /// the route's corners.
    ///
    /// `label` is the search's result for the walker's node. Its *window* is the part of the edge
    /// shared with the next node from which the route's next corner is in sight. The waypoint is
    /// the window's nearest point to the walker, moved half a cell into that node.
    fn spot_beyond_window(&self, label: &Label) -> Vec2 {
        let on_window = nearest_on_segment(self.spot, label.window[0], label.window[1]);
        let next = self.graph.node(label.parent);
        let half_cell = self.graph.cell_size / 2.0;
        on_window.clamp(next.min + half_cell, next.max - half_cell)
    }

    /// Whether the floors of two nodes are close enough in height that neither lies over the other.
    fn are_on_same_storey(&self, node: u32, other_node: u32) -> bool {
        let [low, high] = self.graph.node(node).heights;
        let [other_low, other_high] = self.graph.node(other_node).heights;
        // One storey's floor can vary by a step, or by a third of the walker's height, which is the
        // most that it may rise within a node. The ranges must overlap, allowing for that much.
        let max_gap = self.walker.step.max(self.walker.height / 3.0);
        low <= other_high + max_gap && other_low <= high + max_gap
    }
}
