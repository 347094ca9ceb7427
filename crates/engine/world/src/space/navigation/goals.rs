//! The goals that followers have on one mesh, and the search from each.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::Graph;
use super::search::Search;

/// So many goals are searched from at once, on large islands and again on small ones.
const MOST_SEARCHES: usize = 8;
/// Nodes. A search of a smaller island is quick, and is not worth spreading over ticks.
pub const LARGE: u32 = 600;
const MOST_REMEMBERED: usize = 256;
/// Metres. A goal that is off the mesh is come as near to as can be, if that is this near.
const REACHES: [f32; 3] = [0.5, 3.0, 12.0];
/// Metres. A search is begun again only when its goal has left its node, or a square of this size.
const GRAIN: f32 = 2.0;

/// Where a route to a goal ends.
#[derive(Clone, Copy)]
pub struct End {
    pub node: u32,
    pub spot: Vec2,
    /// Metres from the goal.
    pub off: f32,
}

impl End {
    pub fn on(graph: &Graph, island: u32, goal: Vec3) -> Option<Self> {
        let (node, off) = REACHES
            .into_iter()
            .find_map(|reach| graph.nearest(goal, reach, |it| it.island == island))?;
        Some(Self { node, spot: graph.node(node).nearest(goal.xz()), off })
    }

    /// Where its search starts.
    pub fn source(self, graph: &Graph) -> Vec2 {
        graph.node(self.node).nearest(((self.spot / GRAIN).floor() + 0.5) * GRAIN)
    }
}

#[derive(Default)]
pub struct Goals {
    /// The last used comes last.
    searches: [[Search; MOST_SEARCHES]; 2],
    /// By island and goal.
    ends: Vec<(u32, Vec3, Option<End>)>,
}

impl Goals {
    pub fn reset(&mut self, graph: &Graph) {
        self.searches.as_flattened_mut().iter_mut().for_each(|it| it.reset(graph));
        self.ends.clear();
        self.ends.reserve(MOST_REMEMBERED);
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
        let known = searches.iter().position(|it| it.goal == Some(source));
        searches[known.unwrap_or(0)..].rotate_left(1);
        let [.., search] = searches;
        if known.is_none() {
            search.begin(graph, source);
        }
        search
    }
}
