//! Builds a tile, the smallest square of the quadtree. It finds where a walker can stand in each
//! cell, and merges those places into rectangles.

use std::iter::successors;
use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::quadtree::{Leaf, Portal, Rect, Span, Square};
use super::work_budget::WorkBudget;
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Category, MAX_WALKABLE_GRADIENT, Solid};

/// The width of a tile, in cells.
pub const TILE_CELLS: i32 = 16;
/// A floor within this many metres of a cell's centre supports the cell, so that cracks are not
/// holes.
const CRACK_TOLERANCE: f32 = 0.04;
/// A rectangle is level if its heights differ by no more than this, in metres.
pub const LEVEL_TOLERANCE: f32 = 0.002;
/// The [`Span::rect`] of a span that no rectangle covers yet.
const NO_RECT: u32 = u32::MAX;

// The costs of the steps of building a tile, in the estimated nanoseconds of `WorkBudget::spend`.
const FLOOR_SOLID_COST: usize = 50;
const FLOOR_TEST_COST: usize = 40;
const SORT_SPAN_COST: usize = 60;
const BLOCKING_SOLID_COST: usize = 200;
const ROOM_TEST_COST: usize = 50;
const MERGE_SPAN_COST: usize = 120;

/// The parameters of a navigation mesh: the walker that it is for, and a cell size to suit.
#[derive(Clone, Copy, PartialEq)]
pub struct NavGrid {
    pub walker: Walker,
    /// The width of a cell, in metres.
    pub cell_size: f32,
}

impl NavGrid {
    /// Chooses the grid for a walker. The walker's size is rounded up, so that walkers of similar
    /// sizes get equal grids and can share a mesh.
    pub fn new(walker: Walker) -> Self {
        // The 0.01 keeps a size that is already a whole number of steps from rounding up again.
        let round_up = |metres: f32, step: f32| (metres / step - 0.01).ceil() * step;
        let radius_step = if walker.radius > 0.5 { 0.05 } else { 0.025 };
        let radius = round_up(walker.radius, radius_step);
        let height = round_up(walker.height, 0.1);
        // A thin walker gets finer cells, so that the mesh shows the narrow gaps that it fits.
        let cell_size = if radius < 0.15 { 0.0625 } else { 0.125 };
        Self { walker: Walker { radius, height, ..walker }, cell_size }
    }

    /// The largest difference in height between two connected cells, in metres.
    pub fn max_climb(self) -> f32 {
        /// Metres that are allowed for rounding error.
        const TOLERANCE: f32 = 0.002;
        let steepest_slope_rise = self.cell_size * MAX_WALKABLE_GRADIENT;
        self.walker.step.max(steepest_slope_rise) + TOLERANCE
    }

    /// The centre of a cell, in metres.
    fn cell_centre(self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_size
    }

    /// The centre and radius of the circle within which a solid can affect a square.
    pub fn influence_circle(self, square: Square) -> (Vec2, f32) {
        /// √2, rounded up.
        const DIAGONAL: f32 = 1.415;
        let half_side = square.side as f32 * self.cell_size / 2.0;
        let centre = square.origin.as_vec2() * self.cell_size + half_side;
        (centre, half_side * DIAGONAL + self.walker.radius + self.cell_size)
    }

    /// The cells of the tile at `origin` whose centres may be within `reach` of `solid`.
    fn cells_near(
        self,
        origin: IVec2,
        solid: &Solid,
        reach: f32,
    ) -> impl Iterator<Item = IVec2> + use<> {
        let corners = match solid.triangle {
            // The last corner is repeated, so that both arms give four.
            Some(triangle) => [0, 1, 2, 2].map(|index| triangle.corners[index].xz()),
            None => solid.outline.corners(0.0),
        };
        let low = corners.into_iter().fold(corners[0], Vec2::min) - reach;
        let high = corners.into_iter().fold(corners[0], Vec2::max) + reach;

        // The cells whose centres lie from `low` to `high`, clipped to the tile.
        let first = (low / self.cell_size - 0.5).ceil().as_ivec2().max(origin);
        let last = (high / self.cell_size - 0.5).floor().as_ivec2().min(origin + TILE_CELLS - 1);
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
    }

    /// Builds the tile at `origin`. It finds every floor in each cell, drops those on which the
    /// walker has no room, and merges the rest into rectangles. `solids` must include every solid
    /// that can affect the tile.
    pub async fn build_tile(
        self,
        origin: IVec2,
        solids: &[Solid],
        budget: &mut WorkBudget,
    ) -> Leaf {
        let mut spans = self.find_floors(origin, solids, budget).await;
        let is_blocked = self.find_blocked(&spans, solids, budget).await;
        budget.spend(spans.all.len() * MERGE_SPAN_COST).await;

        // `retain` visits the spans in order, so each one takes its own flag from the iterator.
        let mut is_blocked = is_blocked.into_iter();
        spans.all.retain(|_| is_blocked.next() == Some(false));
        Spans::new(origin, spans.all).into_leaf(self)
    }

    /// Makes a span (a cell and a height) for each floor in each cell of the tile, whether or not
    /// the walker has room to stand there.
    async fn find_floors(self, origin: IVec2, solids: &[Solid], budget: &mut WorkBudget) -> Spans {
        let mut spans = Vec::new();
        for solid in solids {
            let is_floor = solid.body.category != Category::WATER
                && !solid.is_steep()
                && solid.triangle.is_none_or(|triangle| triangle.is_walkable());
            if !is_floor {
                continue;
            }

            let mut tests = 0;
            for cell in self.cells_near(origin, solid, CRACK_TOLERANCE) {
                let centre = self.cell_centre(cell);
                if solid.distance_to(centre) <= CRACK_TOLERANCE {
                    spans.push(Span { cell, height: solid.top_near(centre), rect: NO_RECT });
                }
                tests += 1;
            }
            budget.spend(FLOOR_SOLID_COST + tests * FLOOR_TEST_COST).await;
        }
        budget.spend(spans.len() * SORT_SPAN_COST).await;

        // Sort row by row, and from the highest floor down within each cell.
        spans.sort_unstable_by(|a, b| {
            (a.cell.y, a.cell.x).cmp(&(b.cell.y, b.cell.x)).then(b.height.total_cmp(&a.height))
        });
        // Where floors are within a step of each other, a walker stands on the highest.
        spans.dedup_by(|lower, higher| {
            lower.cell == higher.cell && higher.height - lower.height <= self.max_climb()
        });
        Spans::new(origin, spans)
    }

    /// Returns one flag for each span (a floor in one cell of the tile), in the order of
    /// `spans.all`. The flag is true if some solid leaves the walker no room to stand there.
    async fn find_blocked(
        self,
        spans: &Spans,
        solids: &[Solid],
        budget: &mut WorkBudget,
    ) -> Vec<bool> {
        let [lowest_floor, highest_floor] = spans.heights();
        let mut is_blocked = vec![false; spans.all.len()];
        for solid in solids {
            // Skip a solid that is low enough to step onto from every floor, or that is above the
            // walker's head on all of them.
            let can_block = solid.top > lowest_floor + self.walker.step
                && solid.bottom < highest_floor + self.walker.height;
            if !can_block {
                continue;
            }

            let mut tests = 0;
            for cell in self.cells_near(spans.origin, solid, self.walker.radius) {
                for index in spans.in_cell(cell) {
                    if !is_blocked[index] {
                        let feet = lift(self.cell_centre(cell), spans.all[index].height);
                        is_blocked[index] = !self.fits_beside(solid, feet, solids);
                        tests += 1;
                    }
                }
            }
            budget.spend(BLOCKING_SOLID_COST + tests * ROOM_TEST_COST).await;
        }
        is_blocked
    }

    /// Whether `solid` leaves the walker room to stand at `feet`. `all_solids` are used to find the
    /// ground that the walker would really rest on.
    fn fits_beside(self, solid: &Solid, feet: Vec3, all_solids: &[Solid]) -> bool {
        let walker = self.walker;
        let fits_at = |feet| walker.has_room(std::slice::from_ref(solid), feet);
        if fits_at(feet) {
            return true;
        }

        // On stairs made of boxes, the walker's sole may already rest on the next stair. From
        // there, the stair after that is no obstacle.
        let is_low_box = solid.triangle.is_none() && solid.top <= feet.y + 2.0 * walker.step;
        if !is_low_box {
            return false;
        }

        // Find the height that the walker would really rest at, and test again from there.
        let sole_radius = walker.radius / 2.0;
        let ground = walker.ground(all_solids, feet, sole_radius);
        ground.is_some_and(|(_, height)| fits_at(feet.with_y(height)))
    }
}

/// The spans of one tile, indexed by cell.
struct Spans {
    origin: IVec2,
    /// The spans, sorted by cell in row-major order.
    all: Vec<Span>,
    /// The index in `all` at which each cell's spans begin, followed by the number of spans.
    cell_starts: [u32; (TILE_CELLS * TILE_CELLS + 1) as usize],
}

impl Spans {
    /// Indexes the spans of the tile at `origin`. They must already be sorted by cell, row by row.
    fn new(origin: IVec2, all: Vec<Span>) -> Self {
        // Count each cell's spans in the entry after its own. A running sum then gives the starts.
        let mut cell_starts = [0; _];
        for span in &all {
            cell_starts[Self::cell_index(span.cell - origin) + 1] += 1;
        }
        for cell in 1..cell_starts.len() {
            cell_starts[cell] += cell_starts[cell - 1];
        }
        Self { origin, all, cell_starts }
    }

    /// The row-major index of a cell, whose coordinates are relative to the tile's origin.
    fn cell_index(local_cell: IVec2) -> usize {
        (local_cell.y * TILE_CELLS + local_cell.x) as usize
    }

    /// The heights of the lowest and the highest span.
    fn heights(&self) -> [f32; 2] {
        let heights = || self.all.iter().map(|span| span.height);
        [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)]
    }

    /// The indices of a cell's spans. Empty if the cell is past the far side of the tile.
    fn in_cell(&self, cell: IVec2) -> Range<usize> {
        let local_cell = cell - self.origin;
        if local_cell.max_element() >= TILE_CELLS {
            return 0..0;
        }
        let index = Self::cell_index(local_cell);
        self.cell_starts[index] as usize..self.cell_starts[index + 1] as usize
    }

    /// Returns the index of the span that a walker can step to from the span at `index`, by moving
    /// one cell along `axis`. A span is a place to stand: a cell and a floor height. Returns `None`
    /// if that cell has no floor within climbing height.
    fn neighbour(&self, grid: NavGrid, index: usize, axis: IVec2) -> Option<usize> {
        let Span { cell, height, .. } = self.all[index];
        self.in_cell(cell + axis)
            .find(|&other| (self.all[other].height - height).abs() <= grid.max_climb())
    }

    /// Turns a tile's spans (places to stand, one cell each) into a leaf of the quadtree. It merges
    /// them into rectangles, and finds the portals between those. The spans on the tile's border
    /// are kept, for connecting the leaf to its neighbours.
    fn into_leaf(mut self, grid: NavGrid) -> Leaf {
        let mut rects = Vec::new();
        for first in 0..self.all.len() {
            if self.all[first].rect == NO_RECT {
                rects.push(self.grow_rect(grid, first, rects.len() as u32));
            }
        }

        let is_on_border = |span: &Span| {
            let local_cell = span.cell - self.origin;
            local_cell.min_element() == 0 || local_cell.max_element() == TILE_CELLS - 1
        };
        Leaf {
            origin: self.origin,
            side: TILE_CELLS,
            rects,
            portals: self.portals(grid),
            border: Some(self.all.iter().copied().filter(is_on_border).collect()),
        }
    }

    /// The portals between connected spans that are in different rectangles.
    fn portals(&self, grid: NavGrid) -> Vec<Portal> {
        let mut portals = Vec::new();
        for (index, span) in self.all.iter().enumerate() {
            for axis in IVec2::AXES {
                let Some(neighbour) = self.neighbour(grid, index, axis) else { continue };
                let other_rect = self.all[neighbour].rect;
                if other_rect != span.rect {
                    portals.push(Portal::after_cell(span.cell, axis, [span.rect, other_rect]));
                }
            }
        }
        Portal::merge_adjacent(portals)
    }

    /// Merges spans (places to stand, one cell each) into a rectangle, greedily, starting from the
    /// span at index `first`.
    ///
    /// It takes the longest possible row along X, and then as many further whole rows as it can.
    /// Each span that it covers is marked with `rect_index`, so that no other rectangle takes it.
    fn grow_rect(&mut self, grid: NavGrid, first: usize, rect_index: u32) -> Rect {
        let Span { cell: min, height: first_height, .. } = self.all[first];
        // The limit on height keeps a rectangle from spanning two storeys.
        let can_take = |span: &Span| {
            span.rect == NO_RECT && (span.height - first_height).abs() <= grid.walker.height / 3.0
        };
        let free_neighbour = |spans: &Self, index, axis| {
            spans.neighbour(grid, index, axis).filter(|&other| can_take(&spans.all[other]))
        };

        let first_row = successors(Some(first), |&index| free_neighbour(self, index, IVec2::X));
        let mut row = Vec::from_iter(first_row);

        // `max` is exclusive. Its Y grows by one as each row is taken.
        let mut max = min + IVec2::X * row.len() as i32;
        let mut low = first_height;
        let mut high = first_height;
        let mut cell_heights = Vec::new();
        loop {
            for &index in &row {
                let span = &mut self.all[index];
                span.rect = rect_index;
                cell_heights.push(span.height);
                low = low.min(span.height);
                high = high.max(span.height);
            }
            max.y += 1;

            // The next row is taken only if every span of this row has a free neighbour in it.
            let next_row: Option<Vec<_>> =
                row.iter().map(|&index| free_neighbour(self, index, IVec2::Y)).collect();
            match next_row {
                Some(next_row) if self.is_connected_row(grid, &next_row) => row = next_row,
                _ => break,
            }
        }

        let is_uneven = high - low > LEVEL_TOLERANCE;
        Rect {
            min,
            max,
            heights: [low, high],
            cell_heights: is_uneven.then(|| cell_heights.into()),
        }
    }

    /// Whether each span of `row` connects to the next one along X.
    fn is_connected_row(&self, grid: NavGrid, row: &[usize]) -> bool {
        row.windows(2).all(|pair| self.neighbour(grid, pair[0], IVec2::X) == Some(pair[1]))
    }
}
