//! The crowd's broad phase. It finds the pairs of overlapping circles, in an order that does not
//! depend on the order of the input.

use std::mem;
use std::ops::Range;

use glam::Vec2;
use wide::f32x8;

use crate::Id;

/// The grid is at least this many cells wide, so that a cell's eight neighbours are all distinct.
const MIN_SIDE: usize = 4;
/// The number of circles that one SIMD test covers. Most runs of neighbours are shorter.
const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub spot: Vec2,
    pub radius: f32,
    /// Must be unique. It orders the circles within a cell.
    pub id: Id,
}

/// Finds overlapping circles with a uniform grid.
///
/// The circles are sorted by cell, in row-major order, so a circle's neighbours lie in a few short
/// runs of memory. Cell coordinates wrap around, so the grid has no bounds. A *giant* is a circle
/// that is wider than a cell. Giants take a slower path, so that one does not enlarge every cell.
#[derive(Default)]
pub(super) struct Pairs {
    /// The input index of each circle, in sorted order.
    pub order: Vec<u32>,
    /// The overlapping pairs, as indices into `order`.
    pub found: Vec<[u32; 2]>,
    input: Vec<Circle>,
    /// The cell index of each circle in `input`.
    input_cells: Vec<u32>,
    sorted: Vec<Circle>,
    columns: Columns,
    /// The index in `sorted` at which each cell's circles begin, followed by the number of circles.
    cell_starts: Vec<u32>,
    /// The width of a cell, in metres.
    cell_size: f32,
    /// The width of the grid, in cells. It is a power of two.
    side: usize,
}

/// The sorted circles as a structure of arrays, padded so that a SIMD load can start at any circle.
#[derive(Default)]
struct Columns {
    xs: Vec<f32>,
    ys: Vec<f32>,
    radii: Vec<f32>,
}

impl Columns {
    /// Replaces the columns with the positions and radii of `circles`. A circle larger than
    /// `max_radius` is a giant, which is paired separately. It is moved to infinity here, where it
    /// overlaps nothing.
    fn refill(&mut self, circles: &[Circle], max_radius: f32) {
        let x_unless_giant = |circle: &Circle| {
            if circle.radius > max_radius { f32::INFINITY } else { circle.spot.x }
        };
        refill_padded(&mut self.xs, circles.iter().map(x_unless_giant));
        refill_padded(&mut self.ys, circles.iter().map(|circle| circle.spot.y));
        refill_padded(&mut self.radii, circles.iter().map(|circle| circle.radius));
    }
}

/// Replaces a column's contents with `values`, followed by enough zeros for a SIMD load to start at
/// the last value.
fn refill_padded(column: &mut Vec<f32>, values: impl Iterator<Item = f32>) {
    column.clear();
    column.extend(values);
    column.extend([0.0; LANES]);
}

/// Groups circles by their grid cell, with a stable counting sort. `cells[i]` is the cell of circle
/// `i`.
///
/// Afterwards `order` lists the circles' indices cell by cell, and `starts[cell]` is where that
/// cell's circles begin in `order`.
#[inline]
fn counting_sort(cells: &[u32], cell_count: usize, order: &mut Vec<u32>, starts: &mut Vec<u32>) {
    // Count each cell's circles in entry `cell + 2`. Each of the next two steps moves a cell's
    // start down by one entry, so that it ends in entry `cell`.
    starts.clear();
    starts.resize(cell_count + 2, 0);
    for &cell in cells {
        starts[cell as usize + 2] += 1;
    }

    // A running sum then leaves each cell's start in entry `cell + 1`.
    let mut sum = 0;
    for start in starts.iter_mut() {
        sum += *start;
        *start = sum;
    }

    // Place each circle, using entry `cell + 1` as its cell's write cursor. The cursor stops at the
    // end of `cell`. That is the start of cell `cell + 1`, which is what the entry must finally
    // hold.
    order.resize(cells.len(), 0);
    for (index, &cell) in (0..).zip(cells) {
        let cursor = &mut starts[cell as usize + 1];
        order[*cursor as usize] = index;
        *cursor += 1;
    }
}

impl Pairs {
    /// Finds every pair of overlapping circles. Afterwards `order` holds the circles' sorted order,
    /// and `found` holds the pairs.
    #[inline(never)]
    pub fn find(&mut self, circles: impl ExactSizeIterator<Item = Circle>) {
        self.input.clear();
        self.input.extend(circles);
        self.choose_grid();
        self.sort_by_cell();
        self.columns.refill(&self.sorted, self.cell_size / 2.0);

        let mut found = mem::take(&mut self.found);
        found.clear();
        // Reserve enough for the densest packing, so that a crowd does not allocate as it closes
        // in.
        found.reserve(4 * self.sorted.len());

        let cell_count = self.side * self.side;
        let starts = &self.cell_starts[..];
        for (index, (circle, &input_index)) in self.sorted.iter().zip(&self.order).enumerate() {
            // A circle that is wider than a cell can reach beyond the adjacent cells.
            let is_giant = circle.radius > self.cell_size / 2.0;
            if is_giant {
                self.pair_giant(index, &mut found);
                continue;
            }

            // To find each pair once, a circle is tested only against those ahead of it: the rest
            // of its own cell, the next cell, and the three cells below.
            let cell = self.input_cells[input_index as usize] as usize;
            let below_left = cell + self.side - 1;
            let stays_in_grid = below_left + 3 <= cell_count;
            if stays_in_grid {
                // Consecutive cells hold one contiguous run of the sorted circles.
                let beside = index + 1..starts[cell + 2] as usize;
                let below = starts[below_left] as usize..starts[below_left + 3] as usize;
                self.pair_with_run(index, circle, beside, &mut found);
                self.pair_with_run(index, circle, below, &mut found);
            } else {
                // Near the end of the grid, each run of cells may wrap around to its start.
                let [beside, wrapped_beside] = self.runs(cell, 2);
                let [below, wrapped_below] = self.runs(below_left, 3);
                for run in [index + 1..beside.end, below, wrapped_beside, wrapped_below] {
                    self.pair_with_run(index, circle, run, &mut found);
                }
            }
        }
        self.found = found;
    }

    /// Tests `circle`, which is at `index`, against a range of the sorted circles, eight at a time.
    /// Each pair that overlaps is added to `found`.
    #[inline(always)]
    fn pair_with_run(
        &self,
        index: usize,
        circle: &Circle,
        run: Range<usize>,
        found: &mut Vec<[u32; 2]>,
    ) {
        let mut first = run.start;
        while first < run.end {
            let load = |column: &[f32]| {
                f32x8::from(*column[first..].first_chunk::<LANES>().expect("it is padded"))
            };
            let dx = load(&self.columns.xs) - circle.spot.x;
            let dy = load(&self.columns.ys) - circle.spot.y;
            let radius_sum = load(&self.columns.radii) + circle.radius;

            // Each mask has one bit for each lane. Lanes past the end of the run are ignored.
            let lanes_in_run = !(u32::MAX << (run.end - first).min(LANES));
            let mut overlapping =
                (dx * dx + dy * dy).simd_lt(radius_sum * radius_sum).to_bitmask() & lanes_in_run;
            while overlapping != 0 {
                let lane = overlapping.trailing_zeros();
                found.push([index as u32, first as u32 + lane]);
                // This clears the lowest set bit.
                overlapping &= overlapping - 1;
            }
            first += LANES;
        }
    }

    /// Pairs the giant at `index`, which is a circle wider than a cell, with each smaller circle
    /// that overlaps it. The larger circle of a pair is the one that finds it, so that ordinary
    /// circles need not search farther.
    fn pair_giant(&self, index: usize, found: &mut Vec<[u32; 2]>) {
        let giant = self.sorted[index];
        let is_pair = |&other_index: &usize| {
            let other = self.sorted[other_index];
            let radius_sum = other.radius + giant.radius;
            // Between equal radii, the index decides.
            let is_smaller = (other.radius, other_index) < (giant.radius, index);
            is_smaller && giant.spot.distance_squared(other.spot) < radius_sum * radius_sum
        };
        // A smaller circle that overlaps has its centre within two radii. The rest is for rounding.
        let reach = 2.01 * giant.radius;
        self.visit_runs_near(giant.spot, reach, |run| {
            found.extend(run.filter(is_pair).map(|other_index| [index as u32, other_index as u32]));
        });
    }

    /// Chooses the size and the number of the grid's cells.
    ///
    /// A cell is as wide as the largest circle, but at most twice as wide as the mean circle, so
    /// that one huge circle does not enlarge every cell. The grid has roughly one cell for each
    /// circle.
    fn choose_grid(&mut self) {
        // Radii are summed in whole millimetres, because an integer sum does not depend on the
        // order.
        let mut total_mm = 0;
        let mut largest_mm = 0;
        for circle in &self.input {
            // The extra 2 mm outweigh the truncation, so a cell is never too small for its circle.
            let radius_mm = (circle.radius * 1000.0) as u32 + 2;
            total_mm += u64::from(radius_mm);
            largest_mm = radius_mm.max(largest_mm);
        }
        let twice_mean_mm = 2 * total_mm / self.input.len().max(1) as u64;
        let cell_radius_mm = u64::from(largest_mm).min(twice_mean_mm);

        const DIAMETER_METRES_PER_RADIUS_MM: f32 = 0.002;
        self.cell_size = DIAMETER_METRES_PER_RADIUS_MM * cell_radius_mm.max(1) as f32;
        self.side = self.input.len().isqrt().next_power_of_two().max(MIN_SIDE);
    }

    /// Sorts the circles by cell with a counting sort, and by id within each cell.
    fn sort_by_cell(&mut self) {
        let mut cells = mem::take(&mut self.input_cells);
        cells.clear();
        let cell_of = |circle: &Circle| self.cell_index(self.cell_coordinates(circle.spot)) as u32;
        cells.extend(self.input.iter().map(cell_of));

        let Self { input, sorted, order, cell_starts, .. } = self;
        counting_sort(&cells, self.side * self.side, order, cell_starts);

        // The input is usually in id order. The counting sort is stable, so each cell then is too.
        if !input.is_sorted_by_key(|circle| circle.id) {
            for cell in order.chunk_by_mut(|&a, &b| cells[a as usize] == cells[b as usize]) {
                cell.sort_unstable_by_key(|&index| input[index as usize].id);
            }
        }

        sorted.clear();
        sorted.extend(order.iter().map(|&index| input[index as usize]));
        self.input_cells = cells;
    }

    /// The column and row of the cell that holds `spot`. It truncates because that is faster than
    /// flooring, and the only effect is that the cells along the axes are twice as wide.
    fn cell_coordinates(&self, spot: Vec2) -> [i32; 2] {
        (spot * self.cell_size.recip()).as_ivec2().to_array()
    }

    /// The row-major index of a cell. The index wraps around, so any coordinates are valid, and
    /// distant cells may share one.
    fn cell_index(&self, [x, y]: [i32; 2]) -> usize {
        let unwrapped = (y as usize).wrapping_mul(self.side).wrapping_add(x as usize);
        self.wrap(unwrapped)
    }

    /// Returns a cell index modulo the number of cells. That is a power of two, so a mask does it.
    #[inline]
    fn wrap(&self, cell: usize) -> usize {
        cell & (self.side * self.side - 1)
    }

    /// Returns the ranges of the sorted circles that lie in `count` consecutive cells. The second
    /// range is empty unless those cells wrap around the end of the grid.
    fn runs(&self, first_cell: usize, count: usize) -> [Range<usize>; 2] {
        let cell_count = self.side * self.side;
        let first_cell = self.wrap(first_cell);
        let end_cell = first_cell + count;
        let start_of = |cell: usize| self.cell_starts[cell] as usize;
        let before_wrap = start_of(first_cell)..start_of(end_cell.min(cell_count));
        let wrapped_cell_count = end_cell.saturating_sub(cell_count);
        let after_wrap = 0..start_of(wrapped_cell_count);
        [before_wrap, after_wrap]
    }

    /// Calls `visit` with ranges of indices into the sorted circles. The ranges do not overlap.
    /// Together they include every circle whose centre is within `reach` metres of `spot`, and
    /// possibly others.
    fn visit_runs_near(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>)) {
        let [left, top] = self.cell_coordinates(spot - reach);
        let [right, bottom] = self.cell_coordinates(spot + reach);
        let width = right.abs_diff(left) as usize + 1;
        let height = bottom.abs_diff(top) as usize + 1;
        // An area larger than the grid would wrap onto itself, so visit every circle once instead.
        if width.max(height) > self.side {
            visit(0..self.sorted.len());
            return;
        }

        for row in top..=bottom {
            for run in self.runs(self.cell_index([left, row]), width) {
                visit(run);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    fn find_id_pairs(pairs: &mut Pairs, circles: &[Circle]) -> Vec<[Id; 2]> {
        pairs.find(circles.iter().copied());
        let id_at = |index: u32| circles[pairs.order[index as usize] as usize].id;
        pairs.found.iter().map(|pair| pair.map(id_at)).collect()
    }

    fn brute_force_id_pairs(circles: &[Circle]) -> Vec<[Id; 2]> {
        let mut found = Vec::new();
        for a in circles {
            for b in circles {
                if a.id < b.id && a.spot.distance_squared(b.spot) < (a.radius + b.radius).powi(2) {
                    found.push([a.id, b.id]);
                }
            }
        }
        found
    }

    #[test]
    fn finds_exactly_the_overlapping_pairs_in_the_same_order_for_any_input_order() {
        let mut random = Random::new(1);
        let mut pairs = Pairs::default();
        for count in 0..200 {
            let extent = random.range(0.1..30.0);
            let giant_radius = random.range(0.3..8.0);
            let mut circles = Vec::from_iter((0..count).map(|id| Circle {
                spot: Vec2::new(random.within(extent), random.within(extent)),
                radius: random.range(0.05..if id % 17 == 0 { giant_radius } else { 0.4 }),
                id: Id(id),
            }));
            let expected = brute_force_id_pairs(&circles);

            let mut found = find_id_pairs(&mut pairs, &circles);
            circles.reverse();
            assert_eq!(find_id_pairs(&mut pairs, &circles), found, "{count} circles");

            for pair in &mut found {
                pair.sort();
            }
            found.sort();
            assert_eq!(found, expected, "{count} circles");
        }
    }
}
