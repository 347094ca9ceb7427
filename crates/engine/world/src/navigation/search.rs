//! Dijkstra's search outward from a goal, which a whole horde shares.
//!
//! The search is lazy: it goes only as far as the queries need. It always visits nodes in the same
//! order, so its results do not depend on who asked first.
//!
//! Paths are any-angle, like a taut string. Each node stores the next corner on the way to the
//! goal, and its *window*: the part of its portal from which that corner is in sight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::graph::{Graph, Link};
use crate::space::nearest_on_segment;

/// A search reserves memory for this many nodes, so that on a smaller mesh it never allocates
/// again.
const RESERVED_NODES: usize = 4096;

/// The best known path from one node to the goal.
#[derive(Clone, Copy, Default)]
pub struct Label {
    /// The run of the search that wrote the label. Labels from earlier runs are ignored.
    generation: u32,
    /// Whether the label is final.
    is_settled: bool,
    /// The length of the path from the window to the goal, in metres.
    pub cost: f32,
    /// The first point at which the path turns, or the search's source if the path is straight.
    pub corner: Vec2,
    /// The node in which the path turns at `corner`. Its label continues the path.
    pub corner_node: u32,
    /// The length of the path from `corner` to the goal, in metres.
    corner_cost: f32,
    /// The next node on the way to the goal.
    pub parent: u32,
    /// The part of the portal to `parent` from which `corner` is in sight.
    pub window: [Vec2; 2],
}

/// A resumable Dijkstra search that spreads outward from one goal.
pub struct Search {
    /// The node and the spot that the search spreads from, or `None` if it has never been started.
    pub source: Option<(u32, Vec2)>,
    /// The number of nodes that this run has taken from the queue.
    pub nodes_popped: u32,
    /// Incremented by each restart, so that the labels need not be cleared.
    generation: u32,
    /// The label of each node in the source's island, by its `index_in_island`.
    labels: Vec<Label>,
    /// The open nodes, as `(cost bits, node)`. Non-negative floats sort like their bits.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Search {
    /// Creates a search that has not been started, with memory reserved for `graph`.
    pub fn new(graph: &Graph) -> Self {
        let capacity = graph.nodes.len().min(RESERVED_NODES);
        Self {
            source: None,
            nodes_popped: 0,
            generation: 0,
            labels: Vec::with_capacity(capacity),
            queue: BinaryHeap::with_capacity(capacity),
        }
    }

    /// Discards all results, and starts again from `spot` in `node`.
    pub fn restart(&mut self, graph: &Graph, (node, spot): (u32, Vec2)) {
        self.source = Some((node, spot));
        self.nodes_popped = 0;
        self.generation += 1;

        let island_size = graph.node(node).island_size as usize;
        self.labels.resize(self.labels.len().max(island_size), Label::default());
        // The source's own path has no length. Its corner and its window are the spot itself.
        self.labels[label_index(graph, node)] = Label {
            generation: self.generation,
            corner: spot,
            corner_node: node,
            parent: node,
            window: [spot; 2],
            ..Label::default()
        };

        self.queue.clear();
        self.queue.push(Reverse((0, node)));
    }

    /// Returns the *label* of `node`: the length and the next corner of its shortest path to the
    /// goal. The search is run only until that label is final. `node` must be on the same island
    /// (connected part of the mesh) as the search's source.
    pub fn label(&mut self, graph: &Graph, node: u32) -> Option<Label> {
        while !self.current_label(graph, node).is_some_and(|label| label.is_settled) {
            self.advance(graph)?;
        }
        self.current_label(graph, node)
    }

    /// Processes one node from the queue. Returns `None` if the queue is empty.
    pub fn advance(&mut self, graph: &Graph) -> Option<()> {
        let Reverse((_, node)) = self.queue.pop()?;
        self.nodes_popped += 1;

        // A node is queued again each time that its label improves, but it is expanded only once.
        let label = &mut self.labels[label_index(graph, node)];
        if !label.is_settled {
            label.is_settled = true;
            self.expand(graph, node);
        }
        Some(())
    }

    /// The label of `node`, if this run has reached it.
    fn current_label(&self, graph: &Graph, node: u32) -> Option<Label> {
        let label = self.labels[label_index(graph, node)];
        (label.generation == self.generation).then_some(label)
    }

    /// The relaxation step of Dijkstra's algorithm. For each unsettled neighbour of `node`, it
    /// computes the path through `node`. If that is the shortest so far, it stores the path and
    /// queues the neighbour.
    fn expand(&mut self, graph: &Graph, node: u32) {
        let own = self.labels[label_index(graph, node)];
        for link in graph.links(node) {
            let existing = self.current_label(graph, link.to);
            if existing.is_some_and(|existing| existing.is_settled) {
                continue;
            }

            let label = own.extend_through(node, shrunk_portal(link, graph.cell_size));
            if existing.is_none_or(|existing| label.cost < existing.cost) {
                self.labels[label_index(graph, link.to)] = label;
                self.queue.push(Reverse((label.cost.to_bits(), link.to)));
            }
        }
    }
}

impl Label {
    /// Extends a path by one node, away from the goal. `self` describes the path from `node` to the
    /// goal. The result describes the path from the neighbour on the other side of `portal`.
    ///
    /// A path is like a taut string. `corner` is where it next turns, and `window` is the part of
    /// the node's exit from which that corner is in sight. If the corner can also be seen from
    /// `portal`, the neighbour heads for the same corner. Otherwise the path gains a new corner.
    #[inline]
    fn extend_through(&self, node: u32, portal: [Vec2; 2]) -> Self {
        let mut label = Self { is_settled: false, parent: node, window: portal, ..*self };
        if let Some(window) = visible_part(self.corner, self.window, portal) {
            label.window = window;
        } else {
            // The corner is out of sight, so the path must bend around one end of this node's
            // window. Choose the end that gives the shorter path.
            let length_via = |turn: Vec2| {
                let on_portal = nearest_on_segment(turn, portal[0], portal[1]);
                self.corner.distance(turn) + turn.distance(on_portal)
            };
            let [first, second] = self.window;
            let turn = if length_via(second) < length_via(first) { second } else { first };
            label.corner = turn;
            label.corner_node = node;
            label.corner_cost = self.corner_cost + self.corner.distance(turn);
        }

        // Dijkstra's algorithm needs costs that never decrease along a path.
        let on_window = nearest_on_segment(label.corner, label.window[0], label.window[1]);
        label.cost = (label.corner_cost + label.corner.distance(on_window)).max(self.cost);
        label
    }
}

/// The index of a node's label. A search stays on one island, so it stores labels only for that
/// island's nodes.
fn label_index(graph: &Graph, node: u32) -> usize {
    graph.node(node).index_in_island as usize
}

/// A link's portal, less half a cell at each end. Only the centres of cells are known to have room
/// for the walker, so paths keep to them.
fn shrunk_portal(link: &Link, cell_size: f32) -> [Vec2; 2] {
    let [start, end] = link.ends;
    let along = end - start;
    // A portal is parallel to an axis, so `along` is zero in one coordinate and at least a cell in
    // the other. The inset is therefore half a cell along the portal, and zero across it.
    let inset = along.signum() * along.min(Vec2::splat(cell_size)) / 2.0;
    [start + inset, end - inset]
}

/// Returns the part of the segment `portal` that can be seen from `eye` through the segment
/// `window`, or `None` if no part can.
fn visible_part(eye: Vec2, window: [Vec2; 2], portal: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let [a, b] = window.map(|end| end - eye);
    // The sign of `winding` tells whether `b` is to the left or the right of `a`.
    let winding = a.perp_dot(b);
    let is_in_line_with_window = winding.abs() < 1e-6;
    if is_in_line_with_window {
        // An eye on the window itself sees everything. An eye beyond its ends sees it edge-on.
        let is_on_window = a.dot(b) <= 0.0;
        return is_on_window.then_some(portal);
    }

    // The view through the window is a wedge, whose sides run from the eye through `a` and `b`.
    // Clip the portal against each side, where `inward` is that side's normal into the wedge. The
    // visible part is tracked as fractions of the portal's length.
    let mut min_fraction = 0.0_f32;
    let mut max_fraction = 1.0_f32;
    for inward in [a.perp() * winding.signum(), -b.perp() * winding.signum()] {
        // How far each end of the portal is inside this side. If only one end is outside, the
        // portal crosses the side at the fraction `start / (start - end)`.
        let [start, end] = portal.map(|point| inward.dot(point - eye));
        if start < 0.0 && end < 0.0 {
            return None;
        } else if start < 0.0 {
            min_fraction = min_fraction.max(start / (start - end));
        } else if end < 0.0 {
            max_fraction = max_fraction.min(start / (start - end));
        }
    }

    let [from, to] = portal;
    (min_fraction <= max_fraction)
        .then(|| [from.lerp(to, min_fraction), from.lerp(to, max_fraction)])
}
