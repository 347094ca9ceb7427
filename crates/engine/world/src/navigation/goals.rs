//! Caches, for one mesh, where each goal lies on it and the search that runs outward from there.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::Graph;
use super::search::Search;
use crate::math::lift;

/// The number of searches that are cached for large islands, and again for small ones.
const MAX_SEARCHES: usize = 8;
/// An island with more nodes than this is large. Searching a smaller one is quick enough that it is
/// not worth spreading over several ticks.
pub const LARGE_ISLAND: u32 = 600;
const MAX_CACHED_DESTINATIONS: usize = 256;
/// A goal that is off the mesh is snapped to the nearest node. These radii, in metres, are tried in
/// turn, and a goal beyond the last has no route.
const SNAP_RADII: [f32; 3] = [0.5, 3.0, 12.0];
/// A search restarts only when its goal leaves its node, or a square of this width in metres.
const SOURCE_GRID: f32 = 2.0;
/// A search that has not been used for this many ticks is not carried over to a new mesh.
const IDLE_TICKS: u64 = 30;

/// The point on the mesh at which a route to a goal ends.
#[derive(Clone, Copy)]
pub struct Destination {
    pub node: u32,
    pub spot: Vec2,
    /// How far the goal is from the mesh, in metres.
    pub distance_to_goal: f32,
    /// The goal itself, which may be off the mesh.
    pub goal: Vec3,
}

impl Destination {
    /// Snaps `goal` to the nearest point of `island`, which is a connected part of the mesh.
    /// Returns `None` if the island is farther away than the last of [`SNAP_RADII`].
    fn find(graph: &Graph, island: u32, goal: Vec3) -> Option<Self> {
        let nearest_within =
            |radius| graph.nearest_node(goal, radius, |node| node.island == island);
        let (node, distance_to_goal) = SNAP_RADII.into_iter().find_map(nearest_within)?;
        Some(Self { node, spot: graph.node(node).nearest(goal.xz()), distance_to_goal, goal })
    }

    /// The spot at which the search for this destination starts. It is snapped to a coarse grid, so
    /// that a goal that moves a little keeps its search.
    pub fn search_source(self, graph: &Graph) -> Vec2 {
        let square_centre = ((self.spot / SOURCE_GRID).floor() + 0.5) * SOURCE_GRID;
        graph.node(self.node).nearest(square_centre)
    }
}

struct CachedSearch {
    search: Search,
    /// The destination that the search was last used for, and the tick of that use.
    last_use: Option<(Destination, u64)>,
}

struct CachedDestination {
    island: u32,
    goal: Vec3,
    destination: Option<Destination>,
}

/// The cached destinations and searches of one navigation mesh.
pub struct Goals {
    /// Each of these is ordered from the least to the most recently used.
    small_island_searches: [CachedSearch; MAX_SEARCHES],
    large_island_searches: [CachedSearch; MAX_SEARCHES],
    /// The results of [`Self::destination`], the oldest first.
    destinations: Vec<CachedDestination>,
    tick: u64,
    /// Whether a search has already been advanced ahead of need in this tick.
    pub has_searched_ahead: bool,
}

impl Goals {
    /// Creates empty caches, with their memory reserved so that later queries seldom allocate.
    pub fn new(graph: &Graph) -> Self {
        let unused_search = |_| CachedSearch { search: Search::new(graph), last_use: None };
        Self {
            small_island_searches: std::array::from_fn(unused_search),
            large_island_searches: std::array::from_fn(unused_search),
            destinations: Vec::with_capacity(MAX_CACHED_DESTINATIONS),
            tick: 0,
            has_searched_ahead: false,
        }
    }

    /// Counts one more tick, by which idle searches are recognised. Also clears
    /// `has_searched_ahead`, so that one search can be advanced early in this tick.
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.has_searched_ahead = false;
    }

    /// Repeats the old navmesh's recent path searches on a new mesh, before the new one replaces
    /// it. Otherwise they would all start from nothing at the switch, and make that tick slow.
    ///
    /// `self` and `graph` belong to the new mesh, and `old` and `old_graph` to the old one. Only
    /// searches on large islands (connected parts of the mesh) are repeated. Each node that is
    /// processed is deducted from `nodes_left`, and the work stops when that reaches zero.
    pub fn catch_up(
        &mut self,
        graph: &Graph,
        old: &Self,
        old_graph: &Graph,
        nodes_left: &mut usize,
    ) {
        // The most recently used come first, so the first unused or idle search ends the loop.
        for cached in old.large_island_searches.iter().rev() {
            let Some((old_destination, last_tick)) = cached.last_use else { break };
            let is_idle = last_tick + IDLE_TICKS <= old.tick;
            if is_idle {
                break;
            }

            // Islands are numbered afresh in each mesh, so find the one that is in the same place.
            let [_, floor_height] = old_graph.node(old_destination.node).heights;
            let point = lift(old_destination.spot, floor_height);
            let Some((node, _)) = graph.nearest_node(point, SNAP_RADII[1], |_| true) else {
                continue;
            };
            let island = graph.node(node).island;
            let Some(destination) = self.destination(graph, island, old_destination.goal) else {
                continue;
            };

            // Go twice as far as the old search, because a detour may have become longer.
            let wanted_progress = cached.search.nodes_popped * 2;
            let search = self.search(graph, destination);
            while *nodes_left > 0
                && search.nodes_popped < wanted_progress
                && search.advance(graph).is_some()
            {
                *nodes_left -= 1;
            }
        }
    }

    /// Returns the point of `island` at which a route to `goal` ends, or `None` if the goal is too
    /// far from that island. The result is cached, because a whole horde asks about the same goal.
    pub fn destination(&mut self, graph: &Graph, island: u32, goal: Vec3) -> Option<Destination> {
        let is_match = |cached: &&CachedDestination| cached.island == island && cached.goal == goal;
        if let Some(cached) = self.destinations.iter().rfind(is_match) {
            return cached.destination;
        }

        if self.destinations.len() == MAX_CACHED_DESTINATIONS {
            self.destinations.drain(..MAX_CACHED_DESTINATIONS / 2);
        }
        let destination = Destination::find(graph, island, goal);
        self.destinations.push(CachedDestination { island, goal, destination });
        destination
    }

    /// Returns the search that spreads outward from `destination`. If none is cached, the least
    /// recently used search is restarted from there.
    pub fn search(&mut self, graph: &Graph, destination: Destination) -> &mut Search {
        // Large and small islands have separate caches, so that cheap searches do not evict costly
        // ones.
        let searches = if graph.node(destination.node).island_size > LARGE_ISLAND {
            &mut self.large_island_searches
        } else {
            &mut self.small_island_searches
        };
        let source = (destination.node, destination.search_source(graph));
        let cached_index = searches.iter().position(|cached| cached.search.source == Some(source));

        // The cache runs from the least to the most recently used. Move the matching search to the
        // end. If none matches, move the first one there to be reused.
        searches[cached_index.unwrap_or(0)..].rotate_left(1);
        let [.., CachedSearch { search, last_use }] = searches;
        *last_use = Some((destination, self.tick));
        if cached_index.is_none() {
            search.restart(graph, source);
        }
        search
    }
}
