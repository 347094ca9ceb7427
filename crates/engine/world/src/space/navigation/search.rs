//! Dijkstra's search outward from a goal, which a whole horde shares.
//!
//! It goes only as far as someone has asked, and always in the same order, so what it has found does
//! not depend on who asked first. Distances are those of a taut string: each node keeps the last
//! corner on its way, and the stretch of its portal that sees that corner.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::graph::Graph;
use crate::space::outline::nearest_on_segment;

/// Nodes. In a scene with no more, a search allocates nothing.
const RESERVED: usize = 4096;

#[derive(Clone, Copy, Default)]
pub struct Label {
    /// The search that last reached it, and whether that has finished with it.
    stamp: u32,
    is_settled: bool,
    pub cost: f32,
    pub corner: Vec2,
    /// The node in which the way turns at `corner`, and the length of the way on from there.
    pub via: u32,
    beyond: f32,
    pub parent: u32,
    pub window: [Vec2; 2],
}

pub struct Search {
    pub goal: Option<(u32, Vec2)>,
    /// How many nodes it has taken from its queue.
    pub taken: u32,
    stamp: u32,
    /// By the nodes' ranks in the goal's island.
    labels: Vec<Label>,
    /// Positive floats are in the order of their bits.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Search {
    pub fn new(graph: &Graph) -> Self {
        let room = graph.nodes.len().min(RESERVED);
        let (labels, queue) = (Vec::with_capacity(room), BinaryHeap::with_capacity(room));
        Self { goal: None, taken: 0, stamp: 0, labels, queue }
    }

    pub fn begin(&mut self, graph: &Graph, (node, spot): (u32, Vec2)) {
        (self.goal, self.taken, self.stamp) = (Some((node, spot)), 0, self.stamp + 1);
        self.labels
            .resize(self.labels.len().max(graph.node(node).island_size as usize), Label::default());
        self.labels[graph.node(node).rank as usize] = Label {
            stamp: self.stamp,
            corner: spot,
            via: node,
            parent: node,
            window: [spot; 2],
            ..Label::default()
        };
        self.queue.clear();
        self.queue.push(Reverse((0, node)));
    }

    /// `node` must be on the goal's island.
    pub fn label(&mut self, graph: &Graph, node: u32) -> Option<Label> {
        while !self.known(graph, node).is_some_and(|it| it.is_settled) {
            self.advance(graph)?;
        }
        self.known(graph, node)
    }

    /// Takes one node from the queue, if there is one.
    pub fn advance(&mut self, graph: &Graph) -> Option<()> {
        let Reverse((_, next)) = self.queue.pop()?;
        self.taken += 1;
        if !std::mem::replace(&mut self.labels[graph.node(next).rank as usize].is_settled, true) {
            self.expand(graph, next);
        }
        Some(())
    }

    fn known(&self, graph: &Graph, node: u32) -> Option<Label> {
        Some(self.labels[graph.node(node).rank as usize]).filter(|it| it.stamp == self.stamp)
    }

    fn expand(&mut self, graph: &Graph, node: u32) {
        let from = self.labels[graph.node(node).rank as usize];
        for link in graph.links(node) {
            let known = self.known(graph, link.to);
            if known.is_some_and(|it| it.is_settled) {
                continue;
            }
            // A way keeps to the middles of cells, which are known to have room.
            let inward = (link.ends[1] - link.ends[0]).signum()
                * (link.ends[1] - link.ends[0]).min(Vec2::splat(graph.cell))
                / 2.0;
            let portal = [link.ends[0] + inward, link.ends[1] - inward];
            let mut label = Label { is_settled: false, parent: node, window: portal, ..from };
            match in_view(from.corner, from.window, portal) {
                Some(window) => label.window = window,
                None => {
                    let length = |turn: Vec2| {
                        from.corner.distance(turn)
                            + turn.distance(nearest_on_segment(turn, portal[0], portal[1]))
                    };
                    let turn =
                        from.window[usize::from(length(from.window[1]) < length(from.window[0]))];
                    (label.corner, label.via, label.beyond) =
                        (turn, node, from.beyond + from.corner.distance(turn));
                }
            }
            let nearest = nearest_on_segment(label.corner, label.window[0], label.window[1]);
            label.cost = (label.beyond + label.corner.distance(nearest)).max(from.cost);
            if known.is_none_or(|it| label.cost < it.cost) {
                self.labels[graph.node(link.to).rank as usize] = label;
                self.queue.push(Reverse((label.cost.to_bits(), link.to)));
            }
        }
    }
}

/// The part of `portal` that is seen from `eye` through `window`. An eye on the window's line sees all
/// of it if it is in the window, and none if not.
fn in_view(eye: Vec2, window: [Vec2; 2], portal @ [from, to]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    let [a, b] = window.map(|it| it - eye);
    let turn = a.perp_dot(b);
    if turn.abs() < 1e-6 {
        return (a.dot(b) <= 0.0).then_some(portal);
    }
    let mut shares = [0.0_f32, 1.0];
    for side in [a.perp() * turn.signum(), -b.perp() * turn.signum()] {
        match [from, to].map(|it| side.dot(it - eye)) {
            [start, end] if start < 0.0 && end < 0.0 => return None,
            [start, end] if start < 0.0 => shares[0] = shares[0].max(start / (start - end)),
            [start, end] if end < 0.0 => shares[1] = shares[1].min(start / (start - end)),
            _ => {}
        }
    }
    (shares[0] <= shares[1]).then(|| shares.map(|share| from.lerp(to, share)))
}
