//! A spatial hash grid of points. A query's cost does not grow with the number of points.

use glam::Vec2;

/// Marks the end of a cell's linked list.
const END: u32 = u32::MAX;

/// A grid of square cells whose coordinates wrap around, so that it has no bounds. Points are
/// numbered in the order that they are pushed, and each cell keeps its points in a linked list.
#[derive(Default)]
pub(super) struct Grid {
    cells_per_metre: f32,
    /// The width of the grid, in cells. It is a power of two.
    side: u32,
    /// For each cell, the last point that was pushed into it.
    heads: Vec<u32>,
    /// For each point, the next point in its cell's list.
    next_in_cell: Vec<u32>,
}

impl Grid {
    /// Empties the grid, and sizes it for about `count` points.
    pub fn reset(&mut self, count: usize, cell_metres: f32) {
        self.cells_per_metre = cell_metres.max(1e-3).recip();
        // This gives at least about two cells for each point.
        self.side = (2 * count as u32).isqrt().next_power_of_two();
        self.heads.clear();
        self.heads.resize((self.side * self.side) as usize, END);
        self.next_in_cell.clear();
    }

    /// Adds a point, at the front of its cell's list.
    pub fn push(&mut self, spot: Vec2) {
        let [x, y] = self.cell_coordinates(spot);
        let cell = self.cell_index(x, y);
        self.next_in_cell.push(self.heads[cell]);
        self.heads[cell] = self.next_in_cell.len() as u32 - 1;
    }

    /// Visits every point in the rectangle from `low` to `high`, and possibly others. No point is
    /// visited twice.
    pub fn visit(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize)) {
        let low = self.cell_coordinates(low);
        let high = self.cell_coordinates(high);
        // A span longer than the grid would wrap around and visit cells twice.
        let span = |axis: usize| low[axis]..(high[axis] + 1).min(low[axis] + i64::from(self.side));

        for y in span(1) {
            for x in span(0) {
                let mut point = self.heads[self.cell_index(x, y)];
                while point != END {
                    visit(point as usize);
                    point = self.next_in_cell[point as usize];
                }
            }
        }
    }

    /// The column and row of the cell that holds `spot`, before they are wrapped.
    ///
    /// They are truncated, which is faster than flooring and only makes the cells along the axes
    /// twice as wide.
    fn cell_coordinates(&self, spot: Vec2) -> [i64; 2] {
        (spot * self.cells_per_metre).to_array().map(|coordinate| i64::from(coordinate as i32))
    }

    /// The index in `heads` of the cell at column `x` and row `y`.
    fn cell_index(&self, x: i64, y: i64) -> usize {
        // `side` is a power of two, so the mask takes the coordinate modulo `side`.
        let wrap = |coordinate: i64| coordinate as u32 & (self.side - 1);
        (wrap(y) * self.side + wrap(x)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn each_point_in_a_rectangle_is_visited_once_whatever_the_sizes() {
        let mut random = Random::new(1);
        let mut grid = Grid::default();
        for count in 0..300 {
            let extent = random.range(0.1..80.0);
            let cell_metres = random.range(0.05..5.0);
            let mut random_point = || Vec2::new(random.within(extent), random.within(extent));
            let points = Vec::from_iter((0..count).map(|_| random_point()));
            let [a, b] = [random_point(), random_point()];

            grid.reset(count, cell_metres);
            for &point in &points {
                grid.push(point);
            }
            let mut visits = vec![0; count];
            grid.visit(a.min(b), a.max(b), |index| visits[index] += 1);

            for (point, visits) in points.into_iter().zip(visits) {
                let is_inside = point.clamp(a.min(b), a.max(b)) == point;
                assert!(visits == 1 || visits == 0 && !is_inside, "{count} points");
            }
        }
    }
}
