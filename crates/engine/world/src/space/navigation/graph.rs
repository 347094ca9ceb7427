//! The rectangles and their portals as one list, for searching.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::tile::{Grid, LEVEL, Leaf, Portal};
use super::work_budget::WorkBudget;

/// A cell's place in Z order, in which each square of the quadtree is one range.
pub fn key(cell: IVec2) -> u64 {
    let spread = |number: i32| {
        let steps = [
            (16, 0x0000_ffff_0000_ffff),
            (8, 0x00ff_00ff_00ff_00ff),
            (4, 0x0f0f_0f0f_0f0f_0f0f),
            (2, 0x3333_3333_3333_3333),
            (1, 0x5555_5555_5555_5555),
        ];
        steps.into_iter().fold(u64::from((number + (1 << 19)) as u32), |bits, (shift, mask)| {
            (bits | bits << shift) & mask
        })
    };
    spread(cell.x) | spread(cell.y) << 1
}

/// The portals from one leaf to the next along X or Y, by the keys of both.
pub type Seam = ([u64; 2], Arc<[Portal]>);

#[derive(Clone)]
pub struct Node {
    pub min: Vec2,
    pub max: Vec2,
    pub heights: [f32; 2],
    relief: Option<Arc<[f32]>>,
    links: Range<u32>,
    /// Nodes with a way between them have the same.
    pub island: u32,
    /// Its place among those of its island, and how many they are.
    pub rank: u32,
    pub island_size: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Link {
    pub to: u32,
    /// The lesser first.
    pub ends: [Vec2; 2],
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    links: Vec<Link>,
    /// Each leaf's key, and its first node.
    leaves: Vec<(u64, u32)>,
    pub cell: f32,
}

impl Node {
    pub fn nearest(&self, spot: Vec2) -> Vec2 {
        spot.clamp(self.min + 1e-3, self.max - 1e-3)
    }
}

impl Graph {
    pub async fn new(
        grid: Grid,
        leaves: &BTreeMap<u64, Arc<Leaf>>,
        seams: &[Seam],
        effort: &mut WorkBudget,
    ) -> Self {
        let mut graph = Self { cell: grid.cell, ..Self::default() };
        let portals = graph.list_nodes(leaves, seams, effort).await;
        graph.link(&portals, effort).await;
        graph.find_islands(effort).await;
        graph
    }

    /// Gives the portals, which are then between nodes.
    async fn list_nodes(
        &mut self,
        leaves: &BTreeMap<u64, Arc<Leaf>>,
        seams: &[Seam],
        effort: &mut WorkBudget,
    ) -> Vec<Portal> {
        let (cell, mut portals) = (self.cell, Vec::new());
        let metres = |corner: IVec2| corner.as_vec2() * cell;
        for (&key, leaf) in leaves {
            let first = self.nodes.len() as u32;
            self.leaves.push((key, first));
            self.nodes.extend(leaf.rects.iter().map(|it| Node {
                min: metres(it.min),
                max: metres(it.max),
                heights: it.heights,
                relief: it.relief.clone(),
                rank: 0,
                island_size: 0,
                links: 0..0,
                island: u32::MAX,
            }));
            let numbered = |it: &Portal| Portal { rects: it.rects.map(|it| first + it), ..*it };
            portals.extend(leaf.portals.iter().map(numbered));
            effort.spend(100 + leaf.rects.len() * 120).await;
        }
        for (pair, seam) in seams {
            let firsts =
                pair.map(|key| self.leaves[self.leaves.partition_point(|it| it.0 < key)].1);
            let numbered = |it: &Portal| Portal {
                rects: [firsts[0] + it.rects[0], firsts[1] + it.rects[1]],
                ..*it
            };
            portals.extend(seam.iter().map(numbered));
            effort.spend(100 + seam.len() * 30).await;
        }
        portals
    }

    async fn link(&mut self, portals: &[Portal], effort: &mut WorkBudget) {
        for portal in portals {
            portal.rects.iter().for_each(|&node| self.nodes[node as usize].links.end += 1);
            effort.spend(10).await;
        }
        self.links.reserve_exact(2 * portals.len());
        for node in &mut self.nodes {
            let first = self.links.len() as u32;
            self.links.resize((first + node.links.end) as usize, Link::default());
            node.links = first..first;
            effort.spend(50).await;
        }
        for &Portal { rects: [a, b], ends } in portals {
            let ends = ends.map(|it| it.as_vec2() * self.cell);
            for (from, to) in [(a, b), (b, a)] {
                let links = &mut self.nodes[from as usize].links;
                self.links[links.end as usize] = Link { to, ends };
                links.end += 1;
            }
            effort.spend(20).await;
        }
    }

    async fn find_islands(&mut self, effort: &mut WorkBudget) {
        let mut open = Vec::new();
        for island in 0..self.nodes.len() as u32 {
            let mut size = 0;
            open.push(island);
            while let Some(node) = open.pop() {
                if self.nodes[node as usize].island == u32::MAX {
                    self.nodes[node as usize].island = island;
                    (self.nodes[node as usize].rank, size) = (size, size + 1);
                    let next = self.links(node).iter().map(|it| it.to);
                    open.extend(next.filter(|&it| self.node(it).island == u32::MAX));
                }
                effort.spend(25).await;
            }
            // An island is called by its first node, so that has been counted by now.
            let first = self.nodes[island as usize].island as usize;
            self.nodes[island as usize].island_size = size.max(self.nodes[first].island_size);
        }
    }

    /// The ground's height in a node, unless that is uneven open ground.
    pub fn height(&self, node: u32, spot: Vec2) -> Option<f32> {
        let Node { min, max, heights: [low, high], ref relief, .. } = *self.node(node);
        let Some(relief) = relief else { return (high - low <= LEVEL).then_some(high) };
        let (last, at) = (((max - min) / self.cell).as_ivec2() - 1, (spot - min) / self.cell - 0.5);
        let near = at.as_ivec2().min(last - 1).max(IVec2::ZERO);
        let (far, along) = ((near + 1).min(last), at - near.as_vec2());
        let row = |z: i32| {
            let [a, b] = [near.x, far.x].map(|x| relief[(z * (last.x + 1) + x) as usize]);
            a + (b - a) * along.x
        };
        let height = row(near.y) + (row(far.y) - row(near.y)) * along.y;
        Some(height.clamp(low - self.cell / 4.0, high + self.cell / 4.0))
    }

    /// The node that `feet` stand in, give or take `leeway` in height.
    pub fn node_under(&self, feet: Vec3, leeway: f32) -> Option<u32> {
        let (spot, cell) = (feet.xz(), (feet.xz() / self.cell).floor().as_ivec2());
        let leaf = self.leaves.partition_point(|it| it.0 <= key(cell));
        let end = self.leaves.get(leaf).map_or(self.nodes.len() as u32, |it| it.1);
        (self.leaves.get(leaf.checked_sub(1)?)?.1..end).find(|&it| {
            let Node { min, max, .. } = *self.node(it);
            spot.cmpge(min).all()
                && spot.cmple(max).all()
                && self.height(it, spot).is_some_and(|height| (height - feet.y).abs() <= leeway)
        })
    }

    /// As [`Self::walk`], but it slides along what stops it.
    pub fn slide(&self, node: u32, from: Vec2, to: Vec2) -> (u32, Vec2) {
        let (mut node, mut at) = self.walk(node, from, to);
        for axis in [Vec2::X, Vec2::Y, Vec2::X] {
            if at != to {
                at = self.node(node).nearest(at);
                (node, at) = self.walk(node, at, at + (to - at) * axis);
            }
        }
        (node, if at == to { at } else { self.node(node).nearest(at) })
    }

    pub fn node(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }

    pub fn links(&self, node: u32) -> &[Link] {
        let Range { start, end } = self.node(node).links;
        &self.links[start as usize..end as usize]
    }

    /// At least the nodes within `reach` of `spot`. One may come more than once.
    pub fn near(&self, spot: Vec2, reach: f32) -> impl Iterator<Item = u32> {
        // Up to four squares of the quadtree hold the circle, and each is one run of nodes.
        let [low, high] = [spot - reach, spot + reach].map(|it| {
            (it / self.cell).floor().as_ivec2().clamp(IVec2::splat(-400_000), IVec2::splat(400_000))
        });
        let shift = ((high - low).max_element() as u32).next_power_of_two().ilog2().min(18);
        let rows = (low.y >> shift..=high.y >> shift).flat_map(move |z| {
            (low.x >> shift..=high.x >> shift).map(move |x| IVec2::new(x, z) << shift)
        });
        rows.flat_map(move |corner| {
            let after = |key: u64| self.leaves.partition_point(|it| it.0 <= key);
            let first =
                |leaf: usize| self.leaves.get(leaf).map_or(self.nodes.len() as u32, |it| it.1);
            first(after(key(corner)).saturating_sub(1))
                ..first(after(key(corner) + (1 << (2 * shift)) - 1))
        })
    }

    /// The nearest node that `suits` within `reach`, and how far off it is. Being under a floor
    /// counts for more than being over it, as in a jump.
    pub fn nearest(
        &self,
        feet: Vec3,
        reach: f32,
        suits: impl Fn(&Node) -> bool,
    ) -> Option<(u32, f32)> {
        let distance = |node: &Node| {
            let height = (feet.y - node.heights[1]).max((node.heights[0] - feet.y) * 2.0).max(0.0);
            node.nearest(feet.xz()).distance(feet.xz()) + height
        };
        let found = self.near(feet.xz(), reach).filter(|&it| suits(self.node(it)));
        let found = found.map(|it| (it, distance(self.node(it)))).filter(|it| it.1 <= reach);
        found.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    }

    /// Walks straight from a point of `node` toward `to`, and gives the node and the point at which
    /// it arrives or is stopped.
    pub fn walk(&self, mut node: u32, from: Vec2, to: Vec2) -> (u32, Vec2) {
        let (way, mut behind) = (to - from, u32::MAX);
        loop {
            let Node { min, max, .. } = *self.node(node);
            let edge = Vec2::select(way.cmpgt(Vec2::ZERO), max, min);
            let shares = Vec2::select(way.cmpeq(Vec2::ZERO), Vec2::INFINITY, (edge - from) / way);
            if shares.min_element() >= 1.0 - 1e-5 {
                return (node, to);
            }
            let (axis, exit) = (shares.min_position(), from + way * shares.min_element());
            let is_crossed = |link: &&Link| {
                link.ends.iter().all(|it| it[axis] == edge[axis])
                    && (link.ends[0][1 - axis] - 1e-3..=link.ends[1][1 - axis] + 1e-3)
                        .contains(&exit[1 - axis])
                    && link.to != behind
            };
            match self.links(node).iter().find(is_crossed) {
                Some(link) => (behind, node) = (node, link.to),
                None => return (node, exit),
            }
        }
    }
}
