//! The quadtree, and bringing it up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::graph::{Graph, key};
use super::tile::{Grid, Leaf, Portal, Rect, TILE};
use crate::Pose;
use crate::math::lift;
use crate::space::outline::nearest_on_segment;
use crate::space::{Body, Category, Mesh, Shape, Solid};

/// The cells along the side of the whole tree, which holds any scene.
const WORLD: i32 = 1 << 20;
/// With more changes than this, all is made again.
const MOST_CHANGES: usize = 64;

/// A solid, and if it is a mesh, its triangles and its pose.
#[derive(Clone)]
pub struct Obstacle(pub Solid, pub Option<(Mesh, Pose)>);

impl Obstacle {
    /// Where rapier keeps a body does not change where it is.
    fn is_as(&self, other: &Self) -> bool {
        let plain = |it: &Self| Solid { body: Body { rigid: None, ..it.0.body }, ..it.0 };
        plain(self) == plain(other)
    }
}

#[derive(Clone)]
pub struct NavMesh {
    pub(super) grid: Grid,
    /// What it was made from, in id order.
    obstacles: Vec<Obstacle>,
    /// They cover the world, and are in Z order.
    leaves: BTreeMap<u64, Arc<Leaf>>,
    /// The portals from one leaf to the next along X or Y.
    seams: BTreeMap<[u64; 2], Arc<[Portal]>>,
    pub(super) graph: Arc<Graph>,
}

#[derive(Clone, Copy)]
struct Square {
    origin: IVec2,
    side: i32,
}

/// Some surfaces whose heights overlap, all across a square.
struct Layer {
    heights: [f32; 2],
    /// How many of them are over its middle, and whether they are all level.
    sheets: u32,
    is_level: bool,
    /// The highest is a box that covers the square, and may be stood on.
    boxed: Option<bool>,
}

impl NavMesh {
    pub(super) fn new(grid: Grid) -> Self {
        Self {
            grid,
            obstacles: Vec::new(),
            leaves: BTreeMap::new(),
            seams: BTreeMap::new(),
            graph: Arc::default(),
        }
    }

    pub(super) fn update(&mut self, all: &[Obstacle]) {
        let now = Vec::from_iter(
            all.iter().filter(|it| self.grid.walker.blocked_by.has(it.0.body.category)).cloned(),
        );
        let only_in = |these: &[Obstacle], others: &[Obstacle]| -> Vec<Solid> {
            let has = |it: &Obstacle| {
                let same_id = others[others.partition_point(|other| other.0.id < it.0.id)..].iter();
                same_id.take_while(|other| other.0.id == it.0.id).any(|other| other.is_as(it))
            };
            these.iter().filter(|it| !has(it)).map(|it| it.0).collect()
        };
        let changes = [only_in(&now, &self.obstacles), only_in(&self.obstacles, &now)].concat();
        if changes.is_empty() && !self.leaves.is_empty() {
            return;
        }
        if changes.len() > MOST_CHANGES {
            *self = Self::new(self.grid);
        }
        let (world, mut made) =
            (Square { origin: IVec2::splat(-WORLD / 2), side: WORLD }, Vec::new());
        self.visit(world, &Vec::from_iter(&now), &changes, &mut made);
        self.obstacles = now;
        self.join(&made);
        Arc::make_mut(&mut self.graph).fill(self.grid, &self.leaves, &self.seams);
    }

    /// The circle within which a solid can matter to a square.
    fn circle(&self, Square { origin, side }: Square) -> (Vec2, f32) {
        let half = side as f32 * self.grid.cell / 2.0;
        (
            origin.as_vec2() * self.grid.cell + half,
            half * 1.415 + self.grid.walker.radius + self.grid.cell,
        )
    }

    fn visit(
        &mut self,
        square @ Square { origin, side }: Square,
        near: &[&Obstacle],
        changes: &[Solid],
        made: &mut Vec<u64>,
    ) {
        let ((centre, reach), first) = (self.circle(square), key(origin));
        let is_near = |it: &Solid| it.outline.distance_to(centre) <= reach;
        let old = self.leaves.get(&first).map(|it| it.side).filter(|&it| it <= side);
        if old.is_some() && !changes.iter().any(is_near) {
            return;
        }
        let near = Vec::from_iter(near.iter().copied().filter(|it| is_near(&it.0)));
        let leaf = match self.open_rects(square, &near) {
            Some(rects) => Leaf { origin, side, rects, ..Leaf::default() },
            None if side == TILE => {
                let solids = near.iter().flat_map(|it| pieces(it, centre, reach)).map(|it| it.0);
                self.grid.tile(origin, &Vec::from_iter(solids))
            }
            None => {
                if old == Some(side) {
                    self.leaves.remove(&first);
                }
                for corner in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                    self.visit(
                        Square { origin: origin + corner * side / 2, side: side / 2 },
                        &near,
                        changes,
                        made,
                    );
                }
                return;
            }
        };
        self.leaves.extract_if(first..first + (side as u64).pow(2), |_, _| true).for_each(drop);
        self.leaves.insert(first, leaf.into());
        made.push(first);
    }

    /// A rectangle for each storey, if nothing in the square is in anyone's way.
    fn open_rects(&self, square: Square, near: &[&Obstacle]) -> Option<Vec<Rect>> {
        let ((centre, reach), mut layers) = (self.circle(square), Vec::new());
        // It is on no edge that anyone would draw.
        let probe = centre + Vec2::new(0.0137, 0.0291);
        for (solid, open_edges) in near.iter().flat_map(|it| pieces(it, centre, reach)) {
            let (heights, is_level) = ([solid.bottom, solid.top], solid.bottom == solid.top);
            layers.push(match solid.triangle {
                None if solid.outline.distance_to(centre) > -reach
                    || solid.slope.is_some()
                    || solid.body.shape == Shape::Ramp =>
                {
                    return None;
                }
                None => Layer {
                    heights,
                    sheets: 0,
                    is_level: true,
                    boxed: Some(solid.body.category != Category::WATER),
                },
                Some(it) => {
                    let [a, b, c] = it.corners.map(|it| it.xz());
                    let is_open = |(bit, (from, to)): (u8, _)| {
                        open_edges >> bit & 1 == 1
                            && nearest_on_segment(centre, from, to).distance(centre) <= reach
                    };
                    if !it.is_walkable() || (0..3).zip([(a, b), (b, c), (c, a)]).any(is_open) {
                        return None;
                    }
                    Layer {
                        heights,
                        sheets: u32::from(solid.distance_to(probe) == 0.0),
                        is_level,
                        boxed: None,
                    }
                }
            });
        }
        layers.sort_unstable_by(|a, b| a.heights[0].total_cmp(&b.heights[0]));
        layers.dedup_by(|next, layer| {
            let overlaps = next.heights[0] <= layer.heights[1] + 1e-3;
            if overlaps {
                layer.boxed =
                    if next.heights[1] > layer.heights[1] { next.boxed } else { layer.boxed };
                layer.is_level &= next.is_level;
                layer.sheets += next.sheets + u32::from(next.boxed.is_some());
                layer.heights[1] = layer.heights[1].max(next.heights[1]);
            }
            overlaps
        });
        let mut rects = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            let top = if layer.is_level { [layer.heights[1]; 2] } else { layer.heights };
            let roof = layers.get(index + 1).map_or([f32::MAX; 2], |it| {
                if it.is_level { [it.heights[0]; 2] } else { it.heights }
            });
            let height = self.grid.walker.height;
            match (roof[0] - top[1] >= height, roof[1] - top[0] < height) {
                _ if !layer.is_level && (layer.sheets != 1 || layer.boxed.is_some()) => {
                    return None;
                }
                (true, _) if layer.boxed != Some(false) => rects.push(Rect {
                    min: square.origin,
                    max: square.origin + square.side,
                    heights: top,
                    relief: None,
                }),
                (false, false) => return None,
                _ => {}
            }
        }
        Some(rects)
    }

    fn leaf_at(&self, cell: IVec2) -> Option<(u64, &Leaf)> {
        let is_inside = cell.min_element() >= -WORLD / 2 && cell.max_element() < WORLD / 2;
        self.leaves
            .range(..=key(cell))
            .next_back()
            .filter(|_| is_inside)
            .map(|(&key, leaf)| (key, &**leaf))
    }

    /// Finds the portals around each leaf that has been `made`, which are in Z order.
    fn join(&mut self, made: &[u64]) {
        let is_gone = |key: &u64| {
            let before = made[..made.partition_point(|it| it <= key)].last();
            before.is_some_and(|first| *key < first + (self.leaves[first].side as u64).pow(2))
        };
        let mut seams = std::mem::take(&mut self.seams);
        seams.retain(|pair, _| !pair.iter().any(is_gone));
        for (own, leaf) in
            made.iter().map(|it| (*it, &*self.leaves[it])).filter(|it| !it.1.rects.is_empty())
        {
            for (way, is_after) in
                IVec2::AXES.into_iter().flat_map(|way| [(way, true), (way, false)])
            {
                let along = IVec2::ONE - way;
                let mut cell = leaf.origin + if is_after { way * leaf.side } else { -way };
                while let Some((other, next)) =
                    self.leaf_at(cell).filter(|_| (cell - leaf.origin).dot(along) < leaf.side)
                {
                    let (pair, leaves) = if is_after {
                        ([own, other], [leaf, next])
                    } else {
                        ([other, own], [next, leaf])
                    };
                    if !next.rects.is_empty() {
                        seams
                            .entry(pair)
                            .or_insert_with(|| portals_between(self.grid, leaves, way).into());
                    }
                    cell += along * ((next.origin - cell).dot(along) + next.side);
                }
            }
        }
        self.seams = seams;
    }
}

/// The solid itself, or those of its triangles that are in a circle, each with its open edges.
fn pieces(
    &Obstacle(solid, ref mesh): &Obstacle,
    centre: Vec2,
    reach: f32,
) -> impl Iterator<Item = (Solid, u8)> {
    let bounds = [lift(centre - reach, -1e5), lift(centre + reach, 1e5)];
    let triangles = mesh.iter().flat_map(move |(mesh, pose)| mesh.within(*pose, bounds));
    let triangles = triangles
        .map(move |(corners, open)| (Solid::of_triangle(solid.id, solid.body, corners), open));
    triangles
        .filter(move |it| it.0.distance_to(centre) <= reach)
        .chain(mesh.is_none().then_some((solid, 0)))
}

/// `second` is next after `first` along `way`.
fn portals_between(grid: Grid, [first, second]: [&Leaf; 2], way: IVec2) -> Vec<Portal> {
    let (along, line) = (IVec2::ONE - way, second.origin.dot(way));
    let (from, to) = (
        first.origin.max(second.origin).dot(along),
        (first.origin + first.side).min(second.origin + second.side).dot(along),
    );
    // Each place on one side of the line: from where to where, its heights, and its rectangle.
    let side = |leaf: &Leaf, row: i32| -> Vec<([i32; 2], [f32; 2], u32)> {
        match &leaf.rim {
            None => {
                (0..).zip(&leaf.rects).map(|(index, it)| ([from, to], it.heights, index)).collect()
            }
            Some(rim) => (rim.iter().filter(|it| it.cell.dot(way) == row))
                .map(|it| ([it.cell.dot(along), it.cell.dot(along) + 1], [it.height; 2], it.rect))
                .collect(),
        }
    };
    let (mut portals, after) = (Vec::new(), side(second, line));
    for (span, [low, high], rect) in side(first, line - 1) {
        for &(other, [other_low, other_high], next) in &after {
            let shared = [span[0].max(other[0]), span[1].min(other[1])];
            if shared[0] < shared[1]
                && low <= other_high + grid.climb()
                && other_low <= high + grid.climb()
            {
                portals.push(Portal {
                    rects: [rect, next],
                    ends: shared.map(|it| way * line + along * it),
                });
            }
        }
    }
    Portal::joined(portals)
}
