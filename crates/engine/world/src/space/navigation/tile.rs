//! The walkable rectangles of one square of the quadtree.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::work_budget::WorkBudget;
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Category, STEEPEST, Solid};

/// The cells along a tile's side.
pub const TILE: i32 = 16;
/// Metres. A crack in the floor this wide on each side of a cell's middle is no hole.
const CRACK: f32 = 0.04;

/// Metres by which the heights of a level rectangle may differ.
pub const LEVEL: f32 = 0.002;

/// Cells from `min` up to `max`, on one storey.
#[derive(Clone)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
    pub heights: [f32; 2],
    /// Of each cell, row by row, in a tile's rectangle that is not level.
    pub relief: Option<Arc<[f32]>>,
}

/// A stretch of the line between two rectangles, from one corner of cells to another.
#[derive(Clone, Copy, PartialEq)]
pub struct Portal {
    pub rects: [u32; 2],
    pub ends: [IVec2; 2],
}

/// A place to stand, in one cell.
#[derive(Clone, Copy)]
pub struct Span {
    pub cell: IVec2,
    pub height: f32,
    pub rect: u32,
}

#[derive(Default)]
pub struct Leaf {
    pub origin: IVec2,
    pub side: i32,
    pub rects: Vec<Rect>,
    pub portals: Vec<Portal>,
    /// Of a tile, the spans along its sides. An open square has none.
    pub rim: Option<Vec<Span>>,
}

/// A walker, and the cells that suit it.
#[derive(Clone, Copy, PartialEq)]
pub struct Grid {
    pub walker: Walker,
    /// In metres.
    pub cell: f32,
}

impl Grid {
    /// Walkers of about one size have the same.
    pub fn new(walker: Walker) -> Self {
        let rounded_up = |metres: f32, grain: f32| (metres / grain - 0.01).ceil() * grain;
        let radius = rounded_up(walker.radius, if walker.radius > 0.5 { 0.05 } else { 0.025 });
        let walker = Walker { radius, height: rounded_up(walker.height, 0.1), ..walker };
        Self { walker, cell: if radius < 0.15 { 0.0625 } else { 0.125 } }
    }

    /// The greatest difference in height between cells that are joined.
    pub fn climb(self) -> f32 {
        self.walker.step.max(self.cell * STEEPEST) + 0.002
    }

    pub fn middle(self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell
    }

    /// The cells of the tile at `origin` whose middles may be within `reach` of `solid`.
    fn cells_near(
        self,
        origin: IVec2,
        solid: &Solid,
        reach: f32,
    ) -> impl Iterator<Item = IVec2> + use<> {
        let corners = solid.triangle.map_or(solid.outline.corners(0.0), |it| {
            [0, 1, 2, 2].map(|corner| it.corners[corner].xz())
        });
        let [low, high] =
            [Vec2::min, Vec2::max].map(|pick| corners.into_iter().fold(corners[0], pick));
        let low = ((low - reach) / self.cell - 0.5).ceil().as_ivec2().max(origin);
        let high = ((high + reach) / self.cell - 0.5).floor().as_ivec2().min(origin + TILE - 1);
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
    }

    /// `solids` are all that come near the tile.
    pub async fn tile(self, origin: IVec2, solids: &[Solid], effort: &mut WorkBudget) -> Leaf {
        let mut spans = self.floors(origin, solids, effort).await;
        let (low, high) = spans.heights();
        let walker = self.walker;
        let mut is_blocked = vec![false; spans.all.len()];
        for solid in solids
            .iter()
            .filter(|it| it.top > low + walker.step && it.bottom < high + walker.height)
        {
            let mut tests = 0;
            for cell in self.cells_near(origin, solid, walker.radius) {
                for index in spans.in_cell(cell) {
                    if is_blocked[index] {
                        continue;
                    }
                    let feet = lift(self.middle(cell), spans.all[index].height);
                    let fits = |feet| walker.has_room(std::slice::from_ref(solid), feet);
                    // On a flight of boxes, its feet are already on the next one.
                    let fits_a_step_up = || {
                        let is_low =
                            solid.triangle.is_none() && solid.top <= feet.y + 2.0 * walker.step;
                        is_low
                            && walker
                                .ground(solids, feet, walker.radius / 2.0)
                                .is_some_and(|it| fits(feet.with_y(it.1)))
                    };
                    is_blocked[index] = !(fits(feet) || fits_a_step_up());
                    tests += 1;
                }
            }
            effort.spend(200 + tests * 50).await;
        }
        effort.spend(spans.all.len() * 120).await;
        let mut is_blocked = is_blocked.into_iter();
        spans.all.retain(|_| is_blocked.next() == Some(false));
        Spans::new(origin, spans.all).into_leaf(self)
    }

    async fn floors(self, origin: IVec2, solids: &[Solid], effort: &mut WorkBudget) -> Spans {
        let mut all = Vec::new();
        let is_a_floor = |it: &&Solid| {
            it.body.category != Category::WATER
                && !it.is_steep()
                && it.triangle.is_none_or(|it| it.is_walkable())
        };
        for solid in solids.iter().filter(is_a_floor) {
            let mut tests = 0;
            let over = self
                .cells_near(origin, solid, CRACK)
                .inspect(|_| tests += 1)
                .filter(|&cell| solid.distance_to(self.middle(cell)) <= CRACK);
            all.extend(over.map(|cell| Span {
                cell,
                height: solid.top_near(self.middle(cell)),
                rect: u32::MAX,
            }));
            effort.spend(50 + tests * 40).await;
        }
        effort.spend(all.len() * 60).await;
        all.sort_unstable_by(|a, b| {
            (a.cell.y, a.cell.x).cmp(&(b.cell.y, b.cell.x)).then(b.height.total_cmp(&a.height))
        });
        // Of floors within a step of each other, it stands on the highest.
        all.dedup_by(|lower, higher| {
            lower.cell == higher.cell && higher.height - lower.height <= self.climb()
        });
        Spans::new(origin, all)
    }
}

/// A tile's spans, row by row.
struct Spans {
    origin: IVec2,
    all: Vec<Span>,
    /// Where each cell's begin.
    starts: [u32; (TILE * TILE + 1) as usize],
}

impl Spans {
    fn new(origin: IVec2, all: Vec<Span>) -> Self {
        let mut starts = [0; _];
        all.iter().for_each(|span| starts[Self::number(span.cell - origin) + 1] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        Self { origin, all, starts }
    }

    fn number(cell: IVec2) -> usize {
        (cell.y * TILE + cell.x) as usize
    }

    fn heights(&self) -> (f32, f32) {
        self.all
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.height), high.max(it.height)))
    }

    fn in_cell(&self, cell: IVec2) -> std::ops::Range<usize> {
        match cell - self.origin {
            cell if cell.max_element() >= TILE => 0..0,
            cell => {
                self.starts[Self::number(cell)] as usize
                    ..self.starts[Self::number(cell) + 1] as usize
            }
        }
    }

    /// The span that is joined to this one, a cell along `way`.
    fn next(&self, grid: Grid, index: usize, way: IVec2) -> Option<usize> {
        let Span { cell, height, .. } = self.all[index];
        self.in_cell(cell + way).find(|&it| (self.all[it].height - height).abs() <= grid.climb())
    }

    fn into_leaf(mut self, grid: Grid) -> Leaf {
        let mut rects = Vec::new();
        for first in 0..self.all.len() {
            if self.all[first].rect == u32::MAX {
                rects.push(self.grow(grid, first, rects.len() as u32));
            }
        }
        let mut portals = Vec::new();
        for (index, span) in self.all.iter().enumerate() {
            for way in IVec2::AXES {
                let other = self
                    .next(grid, index, way)
                    .map(|it| self.all[it].rect)
                    .filter(|&it| it != span.rect);
                portals
                    .extend(other.map(|other| Portal::after(span.cell, way, [span.rect, other])));
            }
        }
        let is_on_the_rim = |it: &Span| {
            (it.cell - self.origin).to_array().iter().any(|it| [0, TILE - 1].contains(it))
        };
        let rim = self.all.iter().copied().filter(is_on_the_rim).collect();
        Leaf {
            origin: self.origin,
            side: TILE,
            rects,
            portals: Portal::joined(portals),
            rim: Some(rim),
        }
    }

    /// Takes as long a row as it can from `first`, and then as many more rows.
    fn grow(&mut self, grid: Grid, first: usize, rect: u32) -> Rect {
        let Span { cell: min, height, .. } = self.all[first];
        // So that no rectangle is on two storeys.
        let suits = |span: &Span| {
            span.rect == u32::MAX && (span.height - height).abs() <= grid.walker.height / 3.0
        };
        let step = |spans: &Self, from, way| {
            spans.next(grid, from, way).filter(|&it| suits(&spans.all[it]))
        };
        let mut row =
            Vec::from_iter(std::iter::successors(Some(first), |&it| step(self, it, IVec2::X)));
        let mut grown = Rect {
            min,
            max: min + IVec2::X * row.len() as i32,
            heights: [height; 2],
            relief: None,
        };
        let mut relief = Vec::new();
        loop {
            for &index in &row {
                self.all[index].rect = rect;
                relief.push(self.all[index].height);
                grown.heights = [
                    grown.heights[0].min(self.all[index].height),
                    grown.heights[1].max(self.all[index].height),
                ];
            }
            grown.max.y += 1;
            let next: Option<Vec<_>> = row.iter().map(|&it| step(self, it, IVec2::Y)).collect();
            match next.filter(|row| {
                row.windows(2).all(|it| self.next(grid, it[0], IVec2::X) == Some(it[1]))
            }) {
                Some(next) => row = next,
                None => {
                    return Rect {
                        relief: (grown.heights[1] - grown.heights[0] > LEVEL)
                            .then(|| relief.into()),
                        ..grown
                    };
                }
            }
        }
    }
}

impl Portal {
    /// Between a cell and the next along `way`, which is X or Y.
    pub fn after(cell: IVec2, way: IVec2, rects: [u32; 2]) -> Self {
        Self { rects, ends: [cell + way, cell + 1] }
    }

    /// The same, with those that continue each other made one.
    pub fn joined(mut portals: Vec<Self>) -> Vec<Self> {
        portals.sort_unstable_by_key(|it| (it.rects, it.ends.map(|it| it.to_array())));
        portals.dedup_by(|next, run| {
            let continues = next.rects == run.rects && next.ends[0] == run.ends[1];
            if continues {
                run.ends[1] = next.ends[1];
            }
            continues
        });
        portals
    }
}
