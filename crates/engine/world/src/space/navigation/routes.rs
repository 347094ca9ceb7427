//! Where to head next.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::build::{NavMesh, Obstacle};
use super::graph::Graph;
use super::search::Search;
use super::tile::Grid;
use crate::math::lift;
use crate::space::outline::nearest_on_segment;
use crate::space::walk::Walker;
use crate::space::{Solid, Space};

/// Walkers of about one size share a mesh, and so many meshes are kept.
const MOST_MESHES: usize = 32;
/// So many goals are searched from at once, on each.
const MOST_GOALS: usize = 8;
/// Metres. A goal that is off the mesh is come as near to as can be, if that is this near.
const GOAL_REACHES: [f32; 3] = [0.5, 3.0, 12.0];
/// Metres. A search is begun again only when its goal has left a square of this size.
const GOAL_GRAIN: f32 = 2.0;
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
    /// The last used comes last, here and in each one's searches.
    maps: Vec<Map>,
}

struct Map {
    mesh: NavMesh,
    is_stale: bool,
    searches: Vec<Search>,
}

impl Routes {
    /// `doors` are what is in the way besides the fixed bodies.
    pub(crate) fn refresh(&mut self, space: &Space, doors: &[Solid]) {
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
            map.searches.iter_mut().for_each(|it| it.reset(&map.mesh.graph));
        }
        map
    }

    /// The next place to head for on the way to `goal`. `None` is straight at it: the way is clear,
    /// or there is none.
    pub fn detour(&mut self, walker: Walker, feet: Vec3, goal: Vec3) -> Option<Vec2> {
        let Map { mesh: NavMesh { graph, .. }, searches, .. } = self.map(walker);
        let (node, _) = [0.2, walker.radius + 0.5]
            .into_iter()
            .find_map(|reach| graph.nearest(feet, reach, |_| true))?;
        let (island, from) = (graph.node(node).island, graph.node(node).nearest(feet.xz()));
        let (end, off) = GOAL_REACHES
            .into_iter()
            .find_map(|reach| graph.nearest(goal, reach, |it| it.island == island))?;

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

        let target = graph.node(end).nearest(goal.xz());
        let source =
            (end, graph.node(end).nearest(((target / GOAL_GRAIN).floor() + 0.5) * GOAL_GRAIN));
        let known = searches.iter().position(|it| it.goal == Some(source));
        searches[known.unwrap_or(0)..].rotate_left(1);
        let search = searches.last_mut()?;
        if known.is_none() {
            search.begin(source);
        }

        let own = search.label(graph, node)?;
        let (mut ahead, mut label) = (ArrayVec::<_, CORNERS_AHEAD>::new(), own);
        while !ahead.is_full() {
            let is_last = label.corner == source.1 && label.via == end;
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
        Self {
            mesh,
            is_stale: true,
            searches: (0..MOST_GOALS).map(|_| Search::default()).collect(),
        }
    }
}

fn is_one_storey(graph: &Graph, walker: Walker, nodes: [u32; 2]) -> bool {
    let ([low, high], [other_low, other_high]) =
        (graph.node(nodes[0]).heights, graph.node(nodes[1]).heights);
    let gap = walker.step.max(walker.height / 3.0);
    low <= other_high + gap && other_low <= high + gap
}
