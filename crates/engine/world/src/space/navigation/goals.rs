//! The goals that followers have on one mesh, and the search from each.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::Graph;
use super::search::Search;
use crate::math::lift;

/// So many goals are searched from at once, on large islands and again on small ones.
const MOST_SEARCHES: usize = 8;
/// Nodes. A search of a smaller island is quick, and is not worth spreading over ticks.
pub const LARGE: u32 = 600;
const MOST_REMEMBERED: usize = 256;
/// Metres. A goal that is off the mesh is come as near to as can be, if that is this near.
const REACHES: [f32; 3] = [0.5, 3.0, 12.0];
/// Metres. A search is begun again only when its goal has left its node, or a square of this size.
const GRAIN: f32 = 2.0;
/// Ticks. A search that nobody has asked for this long is not carried over to a new mesh.
const FORGOTTEN_AFTER: u64 = 30;

/// Where a route to a goal ends.
#[derive(Clone, Copy)]
pub struct End {
    pub node: u32,
    pub spot: Vec2,
    /// Metres from the goal.
    pub off: f32,
    goal: Vec3,
}

impl End {
    pub fn on(graph: &Graph, island: u32, goal: Vec3) -> Option<Self> {
        let (node, off) = REACHES
            .into_iter()
            .find_map(|reach| graph.nearest(goal, reach, |it| it.island == island))?;
        Some(Self { node, spot: graph.node(node).nearest(goal.xz()), off, goal })
    }

    /// Where its search starts.
    pub fn source(self, graph: &Graph) -> Vec2 {
        graph.node(self.node).nearest(((self.spot / GRAIN).floor() + 0.5) * GRAIN)
    }
}

/// The end that a search was last asked for, and the tick.
type LastUse = Option<(End, u64)>;

pub struct Goals {
    /// Of small islands, and of large ones. The last used comes last.
    searches: [[(Search, LastUse); MOST_SEARCHES]; 2],
    /// By island and goal.
    ends: Vec<(u32, Vec3, Option<End>)>,
    tick: u64,
    pub has_searched_ahead: bool,
}

impl Goals {
    pub fn new(graph: &Graph) -> Self {
        Self {
            searches: [(); 2].map(|()| [(); _].map(|()| (Search::new(graph), None))),
            ends: Vec::with_capacity(MOST_REMEMBERED),
            tick: 0,
            has_searched_ahead: false,
        }
    }

    pub fn begin_tick(&mut self) {
        (self.tick, self.has_searched_ahead) = (self.tick + 1, false);
    }

    /// Takes the large searches that are in use on an older mesh as far on this one, by up to
    /// `budget` nodes.
    pub fn catch_up(
        &mut self,
        graph: &Graph,
        (old, its_graph): (&Self, &Graph),
        budget: &mut usize,
    ) {
        for (theirs, used) in old.searches[1].iter().rev() {
            let Some((end, _)) = used.filter(|it| it.1 + FORGOTTEN_AFTER > old.tick) else { break };
            let place = lift(end.spot, its_graph.node(end.node).heights[1]);
            let island =
                graph.nearest(place, REACHES[1], |_| true).map(|it| graph.node(it.0).island);
            let Some(end) = island.and_then(|it| self.end(graph, it, end.goal)) else { continue };
            let search = self.search(graph, end);
            // A way round may have grown longer.
            while *budget > 0 && search.taken < theirs.taken * 2 && search.advance(graph).is_some()
            {
                *budget -= 1;
            }
        }
    }

    /// As [`End::on`], for a goal that is asked about again and again.
    pub fn end(&mut self, graph: &Graph, island: u32, goal: Vec3) -> Option<End> {
        if let Some(known) = self.ends.iter().rfind(|it| (it.0, it.1) == (island, goal)) {
            return known.2;
        }
        if self.ends.len() == MOST_REMEMBERED {
            self.ends.drain(..MOST_REMEMBERED / 2);
        }
        self.ends.push_mut((island, goal, End::on(graph, island, goal))).2
    }

    pub fn search(&mut self, graph: &Graph, end: End) -> &mut Search {
        let (searches, source) = (
            &mut self.searches[usize::from(graph.node(end.node).island_size > LARGE)],
            (end.node, end.source(graph)),
        );
        let known = searches.iter().position(|it| it.0.goal == Some(source));
        searches[known.unwrap_or(0)..].rotate_left(1);
        let [.., (search, used)] = searches;
        *used = Some((end, self.tick));
        if known.is_none() {
            search.begin(graph, source);
        }
        search
    }
}
