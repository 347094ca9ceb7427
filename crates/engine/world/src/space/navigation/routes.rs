//! Where to head next.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::{NavMesh, Obstacle};
use super::goals::{End, Goals, LARGE};
use super::graph::Graph;
use super::tile::Grid;
use crate::math::lift;
use crate::space::outline::nearest_on_segment;
use crate::space::walk::Walker;
use crate::space::{Solid, Space};

/// Walkers of about one size share a mesh, and so many meshes are kept.
const MOST_MESHES: usize = 32;
/// Metres of route beyond which a follower heads for where its quarry lately was.
const FAR: f32 = 6.0;
/// Nodes a tick by which the search from the next such place is got ready.
const SEARCHED_AHEAD: u32 = 500;
/// Of so many corners ahead, it heads for the last that it can see.
const CORNERS_AHEAD: usize = 6;

/// Finds ways among all that is fixed. It lives in a world's [cache](crate::World::cache), and
/// [`World::with_routes`](crate::World::with_routes) gives it up to date.
#[derive(Default)]
pub struct Routes {
    /// The count of fixed-body changes at which `obstacles` was read, and the doors as they then were.
    revision: Option<u64>,
    doors: Vec<Solid>,
    obstacles: Vec<Obstacle>,
    maps: Vec<Map>,
}

struct Map {
    mesh: NavMesh,
    is_stale: bool,
    goals: Goals,
    has_searched_ahead: bool,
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
    /// `doors` are what is in the way besides the fixed bodies.
    pub(crate) fn refresh(&mut self, space: &Space, doors: &[Solid]) {
        self.maps.iter_mut().for_each(|map| map.has_searched_ahead = false);
        if self.revision.replace(space.fixed_revision) == Some(space.fixed_revision)
            && self.doors == doors
        {
            return;
        }
        doors.clone_into(&mut self.doors);
        let with_mesh = |it: &Solid| {
            Obstacle(
                *it,
                space.meshes.get(&it.id).map(|mesh| (mesh.clone(), space.physics.pose(it.body))),
            )
        };
        self.obstacles = space.fixed.iter().flatten().chain(doors).map(with_mesh).collect();
        self.obstacles.sort_by_key(|it| it.0.id);
        self.maps.iter_mut().for_each(|map| map.is_stale = true);
    }

    /// Makes the meshes for some walkers, or takes them from `made`, and leaves them there too.
    pub(crate) fn prepare(
        &mut self,
        walkers: impl Iterator<Item = Walker>,
        made: &mut Vec<NavMesh>,
    ) {
        self.maps = made.drain(..).map(Map::new).collect();
        for walker in walkers {
            if self.maps.len() < MOST_MESHES {
                self.map(walker);
            }
        }
        made.extend(self.maps.iter().map(|it| it.mesh.clone()));
    }

    fn map(&mut self, walker: Walker) -> &mut Map {
        let rounded_up = |metres: f32, grain: f32| (metres / grain - 0.01).ceil() * grain;
        let grain = if walker.radius > 0.5 { 0.05 } else { 0.025 };
        let grid = Grid::new(Walker {
            radius: rounded_up(walker.radius, grain),
            height: rounded_up(walker.height, 0.1),
            ..walker
        });
        let index = self.maps.iter().position(|it| it.mesh.grid == grid).unwrap_or_else(|| {
            self.maps.truncate(MOST_MESHES - 1);
            self.maps.push(Map::new(NavMesh::new(grid)));
            self.maps.len() - 1
        });
        let map = &mut self.maps[index];
        if std::mem::take(&mut map.is_stale) {
            map.mesh.update(&self.obstacles);
            map.goals.reset(&map.mesh.graph);
        }
        map
    }

    /// Where `feet` are on the walker's mesh, if they stand on it or just beside it.
    pub fn foothold(&mut self, walker: Walker, feet: Vec3) -> Option<Foothold> {
        let NavMesh { graph, grid, .. } = &self.map(walker).mesh;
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
    pub fn detour(
        &mut self,
        walker: Walker,
        feet: Vec3,
        goal: Vec3,
        trail: Option<[Vec3; 2]>,
    ) -> Option<Vec2> {
        let Map { mesh: NavMesh { graph, .. }, goals, has_searched_ahead, .. } = self.map(walker);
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
                && !std::mem::replace(has_searched_ahead, true)
                && let Some(next) = goals.end(graph, island, later)
            {
                let search = goals.search(graph, next);
                (0..SEARCHED_AHEAD).try_for_each(|_| search.advance(graph));
            }
            far_off = match goals.end(graph, island, earlier) {
                Some(end) => (goals.search(graph, end).label(graph, node)?.cost + end.off > FAR)
                    .then_some((earlier, end)),
                None if feet.distance(goal) > FAR => return None,
                None => None,
            };
        }
        let (goal, last @ End { node: end, spot: target, off }) =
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
        let Some(graph) = self.maps.first().map(|it| &it.mesh.graph) else { return Vec::new() };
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
        self.maps.iter().take(1).flat_map(move |Map { mesh, .. }| {
            let near =
                mesh.graph.nodes.iter().filter(move |it| it.nearest(spot).distance(spot) <= reach);
            near.map(|it| {
                [it.min, it.min.with_x(it.max.x), it.max, it.max.with_x(it.min.x)]
                    .map(|corner| lift(corner, it.heights[1]))
            })
        })
    }
}

impl Map {
    fn new(mesh: NavMesh) -> Self {
        Self { mesh, is_stale: true, goals: Goals::default(), has_searched_ahead: false }
    }
}

fn is_one_storey(graph: &Graph, walker: Walker, nodes: [u32; 2]) -> bool {
    let ([low, high], [other_low, other_high]) =
        (graph.node(nodes[0]).heights, graph.node(nodes[1]).heights);
    let gap = walker.step.max(walker.height / 3.0);
    low <= other_high + gap && other_low <= high + gap
}
