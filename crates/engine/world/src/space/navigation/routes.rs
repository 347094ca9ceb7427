//! Where to head next.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::NavMesh;
use super::goals::{End, LARGE};
use super::graph::Graph;
use super::maps::{Map, Maps};
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::outline::nearest_on_segment;

/// Metres of route beyond which a follower heads for where its quarry lately was.
const FAR: f32 = 6.0;
/// The search from the next such place is got ready by so many nodes a tick, or on a larger island by
/// as many as finish it in so many ticks.
const SEARCHED_AHEAD: [u32; 2] = [500, 35];
/// Of so many corners ahead, it heads for the last that it can see.
const CORNERS_AHEAD: usize = 6;

/// Finds ways among all that is fixed. [`Tick::with_routes`](crate::Tick::with_routes) lends it.
#[derive(Default)]
pub struct Routes {
    pub(crate) maps: Maps,
}

/// A place on a navigation mesh. Moving from it costs far less than meeting the triangles does.
pub struct Foothold {
    graph: Arc<Graph>,
    node: u32,
    spot: Vec2,
}

impl Foothold {
    /// As near to `to` as it can slide.
    pub fn slide(&self, to: Vec2) -> Vec2 {
        self.graph.slide(self.node, self.spot, to).1
    }

    /// The height of the ground at a place that it has slid to, if the mesh knows it.
    pub fn height(&self, spot: Vec2) -> Option<f32> {
        let (node, spot) = self.graph.slide(self.node, self.spot, spot);
        self.graph.height(node, spot)
    }
}

impl Routes {
    /// Where `feet` are on the walker's mesh, if they stand on it or just beside it. Near a change
    /// that the mesh does not show yet, it is no guide.
    pub fn foothold(&mut self, walker: Walker, feet: Vec3) -> Option<Foothold> {
        if self.maps.are_behind_at(feet.xz(), 2.0 * walker.radius) {
            return None;
        }
        let NavMesh { graph, grid, .. } = &self.maps.of(walker).mesh;
        let beside = || {
            graph
                .nearest(feet, graph.cell * 1.5, |_| true)
                .filter(|it| graph.height(it.0, feet.xz()).is_some())
        };
        let node = graph.node_under(feet, grid.climb() * 1.5).or_else(|| Some(beside()?.0))?;
        let spot = feet.xz().clamp(graph.node(node).min, graph.node(node).max);
        Some(Foothold { graph: Arc::clone(graph), node, spot })
    }

    /// The next place to head for on the way to `goal`. `None` is straight at it: the way is clear,
    /// or there is none.
    ///
    /// `trail` has two places where a moving goal has lately been, the later of which will next take
    /// the earlier's place. Those far off go to the earlier, so a large search is seldom begun, and is
    /// spread over the ticks before it is needed.
    pub fn next_waypoint(
        &mut self,
        walker: Walker,
        feet: Vec3,
        goal: Vec3,
        trail: Option<[Vec3; 2]>,
    ) -> Option<Vec2> {
        let Map { mesh: NavMesh { graph, .. }, goals } = self.maps.of(walker);
        let graph = &**graph;
        let nearest = || {
            [0.2, walker.radius + 0.5]
                .into_iter()
                .find_map(|reach| graph.nearest(feet, reach, |_| true))
        };
        let node = graph.node_under(feet, 0.05).or_else(|| Some(nearest()?.0))?;
        let (island, from) = (graph.node(node).island, graph.node(node).nearest(feet.xz()));
        let mut far_off = None;
        if let Some([earlier, later]) = trail.filter(|_| graph.nodes.len() > LARGE as usize) {
            if graph.node(node).island_size > LARGE
                && !std::mem::replace(&mut goals.has_searched_ahead, true)
                && let Some(next) = goals.end(graph, island, later)
            {
                let search = goals.search(graph, next);
                let share = SEARCHED_AHEAD[0].max(graph.node(node).island_size / SEARCHED_AHEAD[1]);
                (0..share).try_for_each(|_| search.advance(graph));
            }
            far_off = match goals.end(graph, island, earlier) {
                Some(end) => (goals.search(graph, end).label(graph, node)?.cost + end.off > FAR)
                    .then_some((earlier, end)),
                None if feet.distance(goal) > FAR => return None,
                None => None,
            };
        }
        let (goal, last @ End { node: end, spot: target, off, .. }) =
            far_off.or_else(|| Some((goal, goals.end(graph, island, goal)?)))?;

        // What the goal stands on or in is not walked round, unless there is a way onto it.
        let (reached, stop) = graph.walk(node, from, goal.xz());
        let is_as_near = stop.distance(goal.xz())
            <= off + graph.cell + if off > walker.radius + graph.cell { 1.0 } else { 0.0 };
        if is_as_near
            && is_one_storey(graph, walker, [reached, end])
            && (off > graph.cell || stop == goal.xz())
        {
            return None;
        }

        let (source, search) = (last.source(graph), goals.search(graph, last));
        let own = search.label(graph, node)?;
        let (mut ahead, mut label) = (ArrayVec::<_, CORNERS_AHEAD>::new(), own);
        while !ahead.is_full() {
            let is_last = label.corner == source && label.via == end;
            ahead.push((label.via, if is_last { target } else { label.corner }));
            if is_last {
                break;
            }
            label = search.label(graph, label.via)?;
        }
        let sees = |&(via, corner): &(u32, Vec2)| {
            let (reached, stop) = graph.walk(node, from, corner);
            stop == corner
                && is_one_storey(graph, walker, [reached, via])
                && corner.distance(feet.xz()) > graph.cell / 2.0
        };
        let through_its_portal = || {
            let point = nearest_on_segment(from, own.window[0], own.window[1]);
            let next = graph.node(own.parent);
            point.clamp(next.min + graph.cell / 2.0, next.max - graph.cell / 2.0)
        };
        Some(ahead.into_iter().rfind(sees).map_or_else(through_its_portal, |it| it.1))
    }

    /// The points of a grid, `apart` metres wide, from which there is a way to `feet` on the first mesh.
    pub fn reachable(&self, feet: Vec3, apart: f32) -> Vec<Vec3> {
        let Some(graph) = self.maps.first().map(|it| &it.graph) else { return Vec::new() };
        let island = graph.nearest(feet, 1.0, |_| true).map(|it| graph.node(it.0).island);
        let mut places = Vec::new();
        for (number, node) in (0..).zip(&graph.nodes).filter(|it| Some(it.1.island) == island) {
            let [low, high] = [node.min, node.max].map(|it| (it / apart - 0.1).ceil().as_ivec2());
            for (x, z) in (low.x..high.x).flat_map(|x| (low.y..high.y).map(move |z| (x, z))) {
                let spot = (Vec2::new(x as f32, z as f32) + 0.1) * apart;
                places.push(lift(spot, graph.height(number, spot).unwrap_or(node.heights[1])));
            }
        }
        places
    }

    /// The corners of each rectangle within `reach` of `spot`, of the first mesh, for drawing. Each is
    /// at the height of its highest point.
    pub fn rectangles(&self, spot: Vec2, reach: f32) -> impl Iterator<Item = [Vec3; 4]> {
        self.maps.first().into_iter().flat_map(move |mesh| {
            let near =
                mesh.graph.nodes.iter().filter(move |it| it.nearest(spot).distance(spot) <= reach);
            near.map(|it| {
                [it.min, it.min.with_x(it.max.x), it.max, it.max.with_x(it.min.x)]
                    .map(|corner| lift(corner, it.heights[1]))
            })
        })
    }
}

fn is_one_storey(graph: &Graph, walker: Walker, nodes: [u32; 2]) -> bool {
    let ([low, high], [other_low, other_high]) =
        (graph.node(nodes[0]).heights, graph.node(nodes[1]).heights);
    let gap = walker.step.max(walker.height / 3.0);
    low <= other_high + gap && other_low <= high + gap
}
