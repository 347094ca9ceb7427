//! The quadtree, and bringing it up to date.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::graph::{Graph, Seam, key};
use super::obstacles::{Obstacle, Obstacles};
use super::tile::{Grid, Leaf, Portal, Rect, TILE};
use super::work_budget::WorkBudget;
use crate::space::outline::nearest_on_segment;
use crate::space::{Category, Shape, Solid};

/// The cells along the side of the whole tree, which holds any scene.
const WORLD: i32 = 1 << 20;
type Leaves = BTreeMap<u64, Arc<Leaf>>;

/// The [`WorkBudget`] of finding a triangle near a square.
const A_PIECE: usize = 350;

/// Copies share all their memory.
#[derive(Clone)]
pub struct NavMesh {
    pub grid: Grid,
    /// What it was made from.
    obstacles: Obstacles,
    /// They cover the world, and are in Z order.
    leaves: Arc<Leaves>,
    /// In the order of their keys.
    seams: Arc<Vec<Seam>>,
    pub graph: Arc<Graph>,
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
    pub fn new(grid: Grid) -> Self {
        let (obstacles, leaves, seams, graph) = Default::default();
        Self { grid, obstacles, leaves, seams, graph }
    }

    pub async fn update(&mut self, obstacles: Obstacles, effort: &mut WorkBudget) {
        let blocks = {
            let mask = self.grid.walker.blocked_by;
            move |it: &Solid| mask.has(it.body.category)
        };
        let changes = std::mem::replace(&mut self.obstacles, obstacles.clone()).changes(&obstacles);
        let changes = Vec::from_iter(changes.iter().filter(|it| blocks(it)));
        let near = Vec::from_iter(obstacles.iter().filter(|it| blocks(&it.0)));
        effort.spend(near.len() * 60).await;
        if changes.is_empty() && !self.leaves.is_empty() {
            return;
        }
        let mut leaves = Leaves::new();
        for (&key, leaf) in self.leaves.iter() {
            leaves.insert(key, Arc::clone(leaf));
            effort.spend(60).await;
        }
        let made = self.remake(&mut leaves, near, changes, effort).await;
        self.leaves = leaves.into();
        self.join(&made, effort).await;
        self.graph = Graph::new(self.grid, &self.leaves, &self.seams, effort).await.into();
    }

    /// The circle within which a solid can matter to a square.
    fn circle(&self, Square { origin, side }: Square) -> (Vec2, f32) {
        let half = side as f32 * self.grid.cell / 2.0;
        (
            origin.as_vec2() * self.grid.cell + half,
            half * 1.415 + self.grid.walker.radius + self.grid.cell,
        )
    }

    /// Gives the keys of those that it made, in Z order.
    async fn remake(
        &self,
        leaves: &mut Leaves,
        obstacles: Vec<&Obstacle>,
        changes: Vec<&Solid>,
        effort: &mut WorkBudget,
    ) -> Vec<u64> {
        let world = Square { origin: IVec2::splat(-WORLD / 2), side: WORLD };
        let (mut open, mut made) = (vec![(world, Arc::new((obstacles, changes)))], Vec::new());
        while let Some((square @ Square { origin, side }, around)) = open.pop() {
            let ((centre, reach), first) = (self.circle(square), key(origin));
            let is_near = |it: &Solid| it.outline.distance_to(centre) <= reach;
            let changes = Vec::from_iter(around.1.iter().copied().filter(|it| is_near(it)));
            effort.spend(200 + around.1.len() * 10).await;
            let old = leaves.get(&first).map(|it| it.side).filter(|&it| it <= side);
            if old.is_some() && changes.is_empty() {
                continue;
            }
            let near = Vec::from_iter(around.0.iter().copied().filter(|it| is_near(&it.0)));
            effort.spend(1000 + around.0.len() * 10).await;
            let leaf = match self.open_rects(square, &near, effort).await {
                Some(rects) => Leaf { origin, side, rects, ..Leaf::default() },
                None if side == TILE => {
                    let mut solids = Vec::new();
                    for piece in pieces(&near, centre, reach) {
                        solids.extend(piece.map(|it| it.0));
                        effort.spend(A_PIECE).await;
                    }
                    self.grid.tile(origin, &solids, effort).await
                }
                None => {
                    if old == Some(side) {
                        leaves.remove(&first);
                    }
                    let (around, side) = (Arc::new((near, changes)), side / 2);
                    open.extend([IVec2::ONE, IVec2::Y, IVec2::X, IVec2::ZERO].map(|corner| {
                        (Square { origin: origin + corner * side, side }, Arc::clone(&around))
                    }));
                    continue;
                }
            };
            leaves.extract_if(first..first + (side as u64).pow(2), |_, _| true).for_each(drop);
            leaves.insert(first, leaf.into());
            made.push(first);
        }
        made
    }

    /// A rectangle for each storey, if nothing in the square is in anyone's way.
    async fn open_rects(
        &self,
        square: Square,
        near: &[&Obstacle],
        effort: &mut WorkBudget,
    ) -> Option<Vec<Rect>> {
        let ((centre, reach), mut layers) = (self.circle(square), Vec::new());
        // It is on no edge that anyone would draw.
        let probe = centre + Vec2::new(0.0137, 0.0291);
        for piece in pieces(near, centre, reach) {
            effort.spend(A_PIECE).await;
            let Some((solid, open_edges)) = piece else { continue };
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
    async fn join(&mut self, made: &[u64], effort: &mut WorkBudget) {
        let is_gone = |key: &u64| {
            let before = made[..made.partition_point(|it| it <= key)].last();
            before.is_some_and(|first| *key < first + (self.leaves[first].side as u64).pow(2))
        };
        let (mut seams, mut new) = (Vec::with_capacity(self.seams.len()), BTreeMap::new());
        for seam in self.seams.iter() {
            seams.extend(Some(seam).filter(|(pair, _)| !pair.iter().any(is_gone)).cloned());
            effort.spend(80).await;
        }
        for &own in made {
            let leaf = &*self.leaves[&own];
            if leaf.rects.is_empty() {
                continue;
            }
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
                        new.entry(pair)
                            .or_insert_with(|| portals_between(self.grid, leaves, way).into());
                    }
                    cell += along * ((next.origin - cell).dot(along) + next.side);
                    effort.spend(2000).await;
                }
            }
        }
        seams.extend(new);
        seams.sort_by_key(|it| it.0);
        self.seams = seams.into();
    }
}

/// Each solid itself, or at least those of its triangles that are in a circle, each with its open
/// edges. One that turns out to be outside is `None`, since finding that is work too.
fn pieces<'a>(
    near: &'a [&'a Obstacle],
    centre: Vec2,
    reach: f32,
) -> impl Iterator<Item = Option<(Solid, u8)>> + Send + Sync + 'a {
    near.iter().flat_map(move |&&Obstacle(solid, ref mesh)| {
        let triangles = mesh.iter().flat_map(move |(mesh, pose)| mesh.near(*pose, centre, reach));
        let triangles = triangles.map(move |(corners, open)| {
            let triangle = Solid::of_triangle(solid.id, solid.body, corners);
            (triangle.distance_to(centre) <= reach).then_some((triangle, open))
        });
        triangles.chain(mesh.is_none().then_some(Some((solid, 0))))
    })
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
