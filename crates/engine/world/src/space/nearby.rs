//! Finds which of a list's things are near a place, in time that does not grow with the list.

use glam::Vec2;

use super::grid::Grid;
use crate::Scratch;

/// So few are quicker to look through than to sort into cells.
const FEW: usize = 16;
const LEAST_REACH: f32 = 0.5;

/// A circle for each thing of a list, as seen from above. Keep it from tick to tick for its memory.
#[derive(Default)]
pub struct Nearby {
    circles: Vec<(Vec2, f32)>,
    grid: Grid,
    /// Places in the list: of those in the grid, which reach no farther than `widest`, and of the rest.
    in_the_grid: Vec<usize>,
    widest: f32,
    others: Vec<usize>,
}

impl Nearby {
    /// Takes the centre and the radius of each.
    pub fn refill(&mut self, circles: impl IntoIterator<Item = (Vec2, f32)>) {
        self.circles.clear();
        self.circles.extend(circles);
        let (count, radii) = (self.circles.len(), self.circles.iter().map(|it| it.1));
        self.widest = (2.0 * radii.sum::<f32>() / count as f32).max(LEAST_REACH);
        self.grid.reset(count, 2.0 * self.widest);
        self.in_the_grid.clear();
        self.others.clear();
        for (place, &(centre, radius)) in self.circles.iter().enumerate() {
            if count > FEW && radius <= self.widest {
                self.grid.push(centre);
                self.in_the_grid.push(place);
            } else {
                self.others.push(place);
            }
        }
    }

    /// Visits the place of each whose circle is within `reach` of `spot`. The order follows from the
    /// list, but is not the list's.
    #[inline(always)]
    pub fn visit(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(usize)) {
        let mut look = |place: usize| {
            // A millimetre more, for the rounding of whoever measures the things themselves.
            let (centre, together) = (self.circles[place].0, self.circles[place].1 + reach + 1e-3);
            if centre.distance_squared(spot) <= together * together {
                visit(place);
            }
        };
        self.others.iter().for_each(|&place| look(place));
        if !self.in_the_grid.is_empty() {
            let reach = reach + self.widest + 2e-3;
            self.grid.visit(spot - reach, spot + reach, |it| look(self.in_the_grid[it]));
        }
    }

    /// The same places, in the list's order.
    pub fn find(&self, spot: Vec2, reach: f32) -> Scratch<usize> {
        let mut places = Scratch::default();
        self.visit(spot, reach, |place| places.push(place));
        places.sort_unstable();
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn just_those_within_reach_are_found_whatever_their_sizes() {
        let (mut random, mut nearby) = (Random::new(1), Nearby::default());
        for case in 0..200 {
            let mut circle = |most| {
                (Vec2::new(random.within(30.0), random.within(30.0)), random.range(0.0..most))
            };
            let circles =
                Vec::from_iter((0..case).map(|it| circle(if it % 9 == 0 { 20.0 } else { 1.0 })));
            let (spot, reach) = circle(8.0);
            nearby.refill(circles.iter().copied());
            let near = (0..case)
                .filter(|&it| circles[it].0.distance(spot) <= circles[it].1 + reach + 1e-3);
            assert_eq!(*nearby.find(spot, reach), Vec::from_iter(near), "case {case}");
        }
    }
}
