//! A spatial index over a list of circles. A query's cost does not grow with the length of the
//! list.

use glam::Vec2;

use super::grid::Grid;
use super::outline::nearest_on_segment;
use crate::Scratch;

/// Up to this many circles, a linear scan is faster than the grid.
const MAX_LINEAR_SCAN: usize = 16;
/// Circles up to this radius, in metres, always count as small enough for the grid.
const MIN_GRID_RADIUS: f32 = 0.5;
/// Metres added to a query's reach, to cover rounding in the caller's own, exact test.
const ROUNDING_MARGIN: f32 = 1e-3;

/// Finds the items of a list that are near a spot, given a bounding circle for each as seen from
/// above. Keep it between ticks to reuse its memory.
#[derive(Default)]
pub struct Nearby {
    /// The centre and radius of each item.
    circles: Vec<(Vec2, f32)>,
    grid: Grid,
    /// The list index of each point in the grid.
    gridded: Vec<usize>,
    /// No circle in the grid has a larger radius than this, in metres.
    max_grid_radius: f32,
    /// The list indices of the circles that are not in the grid. Every query tests these.
    ungridded: Vec<usize>,
}

impl Nearby {
    /// Replaces the contents with the given centres and radii.
    pub fn refill(&mut self, circles: impl IntoIterator<Item = (Vec2, f32)>) {
        self.circles.clear();
        self.circles.extend(circles);

        let count = self.circles.len();
        let total_radius: f32 = self.circles.iter().map(|&(_, radius)| radius).sum();
        // Circles above twice the mean radius stay out of the grid, so that a few large ones do not
        // widen every query.
        self.max_grid_radius = (2.0 * total_radius / count as f32).max(MIN_GRID_RADIUS);
        self.grid.reset(count, 2.0 * self.max_grid_radius);

        self.gridded.clear();
        self.ungridded.clear();
        for index in 0..count {
            self.insert(index);
        }
    }

    /// Appends a circle to the list. The grid keeps the size that the last refill gave it, so
    /// refill it once the list has grown a lot.
    pub(crate) fn push(&mut self, centre: Vec2, radius: f32) {
        self.circles.push((centre, radius));
        self.insert(self.circles.len() - 1);
    }

    /// Puts the circle at `index` of the list into the grid, or among those that are scanned.
    #[inline(always)]
    fn insert(&mut self, index: usize) {
        let (centre, radius) = self.circles[index];
        if self.circles.len() > MAX_LINEAR_SCAN && radius <= self.max_grid_radius {
            self.grid.push(centre);
            self.gridded.push(index);
        } else {
            self.ungridded.push(index);
        }
    }

    /// Calls `visit` with the index of each circle that is within `reach` of `spot`. The order is
    /// deterministic, but it is not the list's order.
    #[inline(always)]
    pub fn visit(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(usize)) {
        self.visit_candidates(spot, spot, reach, |index| {
            if self.is_within_reach(index, spot, reach) {
                visit(index);
            }
        });
    }

    /// Like [`Self::visit`], for the circles within `reach` of the segment between two spots.
    pub(crate) fn visit_along(
        &self,
        [from, to]: [Vec2; 2],
        reach: f32,
        mut visit: impl FnMut(usize),
    ) {
        self.visit_candidates(from.min(to), from.max(to), reach, |index| {
            let (centre, _) = self.circles[index];
            if self.is_within_reach(index, nearest_on_segment(centre, from, to), reach) {
                visit(index);
            }
        });
    }

    /// Whether the edge of the circle at `index` comes within `reach` metres of `spot`.
    #[inline(always)]
    fn is_within_reach(&self, index: usize, spot: Vec2, reach: f32) -> bool {
        let (centre, radius) = self.circles[index];
        let max_distance = radius + reach + ROUNDING_MARGIN;
        centre.distance_squared(spot) <= max_distance * max_distance
    }

    /// Visits every circle within `reach` of the rectangle from `low` to `high`, and some others.
    #[inline(always)]
    fn visit_candidates(&self, low: Vec2, high: Vec2, reach: f32, mut visit: impl FnMut(usize)) {
        for &index in &self.ungridded {
            visit(index);
        }
        if !self.gridded.is_empty() {
            let reach = reach + self.max_grid_radius + 2.0 * ROUNDING_MARGIN;
            self.grid.visit(low - reach, high + reach, |point| visit(self.gridded[point]));
        }
    }

    /// Returns the indices that [`Self::visit`] finds, in ascending order.
    pub fn find(&self, spot: Vec2, reach: f32) -> Scratch<usize> {
        let mut indices = Scratch::default();
        self.visit(spot, reach, |index| indices.push(index));
        indices.sort_unstable();
        indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn finds_exactly_the_circles_within_reach_whatever_their_sizes() {
        let mut random = Random::new(1);
        let mut nearby = Nearby::default();
        for count in 0..200 {
            let mut random_circle = |max_radius| {
                let centre = Vec2::new(random.within(30.0), random.within(30.0));
                (centre, random.range(0.0..max_radius))
            };
            let max_radii = (0..count).map(|index| if index % 9 == 0 { 20.0 } else { 1.0 });
            let circles = Vec::from_iter(max_radii.map(&mut random_circle));
            let (spot, reach) = random_circle(8.0);

            nearby.refill(circles.iter().copied());

            let expected = (0..count).filter(|&index| {
                let (centre, radius) = circles[index];
                centre.distance(spot) <= radius + reach + ROUNDING_MARGIN
            });
            assert_eq!(*nearby.find(spot, reach), Vec::from_iter(expected), "{count} circles");
        }
    }
}
