//! Finds the points in a rectangle, in time that does not grow with the number of points.

use glam::Vec2;

const END: u32 = u32::MAX;

/// Square cells that wrap round, so that it has no bounds. Points are numbered as they come.
#[derive(Default)]
pub(super) struct Grid {
    cells_a_metre: f32,
    /// In cells; a power of two.
    side: u32,
    /// The last point put in each cell, and for each point the one before it there.
    last: Vec<u32>,
    earlier: Vec<u32>,
}

impl Grid {
    /// Empties it, and sizes it for about `count` points.
    pub fn reset(&mut self, count: usize, cell_metres: f32) {
        self.cells_a_metre = cell_metres.max(1e-3).recip();
        self.side = (2 * count as u32).isqrt().next_power_of_two();
        self.last.clear();
        self.last.resize((self.side * self.side) as usize, END);
        self.earlier.clear();
    }

    /// Whether so many have come since the reset that its cells are crowded.
    pub fn is_full(&self) -> bool {
        self.earlier.len() >= self.last.len()
    }

    pub fn push(&mut self, spot: Vec2) {
        let [x, y] = self.cell(spot);
        let slot = self.slot(x, y);
        self.earlier.push(self.last[slot]);
        self.last[slot] = self.earlier.len() as u32 - 1;
    }

    /// Visits, once each, at least the points from `low` to `high`.
    pub fn visit(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize)) {
        let (low, high) = (self.cell(low), self.cell(high));
        let span = |axis: usize| low[axis]..(high[axis] + 1).min(low[axis] + i64::from(self.side));
        for y in span(1) {
            for x in span(0) {
                let mut point = self.last[self.slot(x, y)];
                while point != END {
                    visit(point as usize);
                    point = self.earlier[point as usize];
                }
            }
        }
    }

    /// Rounding toward zero makes the cells on the axes twice as wide, and is faster than flooring.
    fn cell(&self, spot: Vec2) -> [i64; 2] {
        (spot * self.cells_a_metre).to_array().map(|at| i64::from(at as i32))
    }

    fn slot(&self, x: i64, y: i64) -> usize {
        let wrap = |at: i64| at as u32 & (self.side - 1);
        (wrap(y) * self.side + wrap(x)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn each_point_in_a_rectangle_is_visited_once_whatever_the_sizes() {
        let (mut random, mut grid) = (Random::new(1), Grid::default());
        for case in 0..300 {
            let (extent, cell) = (random.range(0.1..80.0), random.range(0.05..5.0));
            let mut point = || Vec2::new(random.within(extent), random.within(extent));
            let (points, [a, b]) = (Vec::from_iter((0..case).map(|_| point())), [point(), point()]);
            grid.reset(case, cell);
            points.iter().for_each(|&spot| grid.push(spot));
            let mut visits = vec![0; case];
            grid.visit(a.min(b), a.max(b), |index| visits[index] += 1);
            for (spot, visits) in points.into_iter().zip(visits) {
                let is_inside = spot.clamp(a.min(b), a.max(b)) == spot;
                assert!(visits == 1 || visits == 0 && !is_inside, "case {case}");
            }
        }
    }
}
