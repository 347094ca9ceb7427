//! Finds the circles that touch, in an order that does not depend on the order they came in.

use std::ops::Range;

use glam::Vec2;
use wide::f32x8;

use crate::Id;

/// So that a cell's eight neighbours are all different cells.
const LEAST_SIDE: usize = 4;
/// So many circles are tested together, which is more than most runs have.
const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub spot: Vec2,
    pub reach: f32,
    /// No two have the same.
    pub id: Id,
}

/// Circles are sorted into square cells, row after row, and the rows wrap round so that there are no
/// bounds. Neighbours are then in a few short runs of memory.
#[derive(Default)]
pub(super) struct Pairs {
    /// The place that each had among those given, in the order of the cells.
    pub order: Vec<u32>,
    /// By their places in `order`.
    pub found: Vec<[u32; 2]>,
    given: Vec<Circle>,
    circles: Vec<Circle>,
    /// Their X, Y and reach, with some padding. A giant is put where nothing touches it.
    columns: [Vec<f32>; 3],
    /// Where each cell's circles begin, and at last their number.
    starts: Vec<u32>,
    /// The cell of each that was given.
    slots: Vec<u32>,
    cell: f32,
    /// In cells; a power of two.
    side: usize,
}

impl Pairs {
    #[inline(never)]
    pub fn find(&mut self, given: impl ExactSizeIterator<Item = Circle>) {
        self.sort(given);
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        // Room for the closest packing, so that a crowd does not allocate as it closes in.
        found.reserve(4 * self.circles.len());
        let (cells, starts) = (self.side * self.side, &self.starts[..]);
        for (a, (own, &place)) in self.circles.iter().zip(&self.order).enumerate() {
            if own.reach > self.cell / 2.0 {
                self.pair_a_giant(a, &mut found);
                continue;
            }
            // Each looks only ahead: to the end of the next cell, and at the three cells below.
            let slot = self.slots[place as usize] as usize;
            let below = slot + self.side - 1;
            if below + 3 <= cells {
                self.pair(a, own, a + 1..starts[slot + 2] as usize, &mut found);
                self.pair(a, own, starts[below] as usize..starts[below + 3] as usize, &mut found);
                continue;
            }
            let ([beside, wrapped], [below, wrapped_below]) =
                (self.runs(slot, 2), self.runs(below, 3));
            for others in [a + 1..beside.end, below, wrapped, wrapped_below] {
                self.pair(a, own, others, &mut found);
            }
        }
        self.found = found;
    }

    #[inline(always)]
    fn pair(&self, a: usize, own: &Circle, others: Range<usize>, found: &mut Vec<[u32; 2]>) {
        let mut first = others.start;
        while first < others.end {
            let lanes = |column: usize| {
                f32x8::from(
                    *self.columns[column][first..].first_chunk::<LANES>().expect("it is padded"),
                )
            };
            let (x, y, together) =
                (lanes(0) - own.spot.x, lanes(1) - own.spot.y, lanes(2) + own.reach);
            let mut touching = (x * x + y * y).simd_lt(together * together).to_bitmask()
                & !(u32::MAX << (others.end - first).min(LANES));
            while touching != 0 {
                found.push([a as u32, first as u32 + touching.trailing_zeros()]);
                touching &= touching - 1;
            }
            first += LANES;
        }
    }

    /// The larger of two finds the pair, so one giant does not widen everyone's search.
    fn pair_a_giant(&self, a: usize, found: &mut Vec<[u32; 2]>) {
        let own = self.circles[a];
        let touches = |&b: &usize| {
            let (other, together) = (self.circles[b], self.circles[b].reach + own.reach);
            (other.reach, b) < (own.reach, a)
                && own.spot.distance_squared(other.spot) < together * together
        };
        self.around(own.spot, 2.01 * own.reach, |run| {
            found.extend(run.filter(touches).map(|b| [a as u32, b as u32]))
        });
    }

    fn sort(&mut self, circles: impl ExactSizeIterator<Item = Circle>) {
        let (mut given, mut slots) =
            (std::mem::take(&mut self.given), std::mem::take(&mut self.slots));
        given.clear();
        given.extend(circles);
        // Whole millimetres add up the same in any order.
        let millimetres = given.iter().map(|it| (it.reach * 1000.0) as u32 + 2);
        let (sum, most) =
            millimetres.fold((0, 0), |(sum, most), it| (sum + u64::from(it), it.max(most)));
        let widest = u64::from(most).min(2 * sum / given.len().max(1) as u64);
        self.cell = 0.002 * widest.max(1) as f32;
        self.side = given.len().isqrt().next_power_of_two().max(LEAST_SIDE);
        slots.clear();
        slots.extend(given.iter().map(|it| self.slot(self.cell_of(it.spot)) as u32));

        let Self { starts, circles, order, columns, .. } = self;
        starts.clear();
        starts.resize(self.side * self.side + 2, 0);
        slots.iter().for_each(|&slot| starts[slot as usize + 2] += 1);
        let mut sum = 0;
        for start in starts.iter_mut() {
            sum += *start;
            *start = sum;
        }
        order.resize(slots.len(), 0);
        for (place, &slot) in (0..).zip(&slots) {
            let next = &mut starts[slot as usize + 1];
            order[*next as usize] = place;
            *next += 1;
        }
        // A horde is mostly given in the order of its ids, and then so is each cell.
        if !given.is_sorted_by_key(|it| it.id) {
            let cells = order.chunk_by_mut(|&a, &b| slots[a as usize] == slots[b as usize]);
            cells.for_each(|cell| cell.sort_unstable_by_key(|&it| given[it as usize].id));
        }
        circles.clear();
        circles.extend(order.iter().map(|&it| given[it as usize]));

        columns.iter_mut().for_each(Vec::clear);
        let ([xs, ys, reaches], widest) = (columns, self.cell / 2.0);
        xs.extend(
            circles.iter().map(|it| if it.reach > widest { f32::INFINITY } else { it.spot.x }),
        );
        ys.extend(circles.iter().map(|it| it.spot.y));
        reaches.extend(circles.iter().map(|it| it.reach));
        [xs, ys, reaches].into_iter().for_each(|it| it.extend([0.0; LANES]));
        (self.given, self.slots) = (given, slots);
    }

    /// Rounding toward zero makes the cells on the axes twice as wide, and is faster than flooring.
    fn cell_of(&self, spot: Vec2) -> [i32; 2] {
        (spot * self.cell.recip()).as_ivec2().to_array()
    }

    fn slot(&self, [x, y]: [i32; 2]) -> usize {
        (y as usize).wrapping_mul(self.side).wrapping_add(x as usize) & (self.side * self.side - 1)
    }

    /// The circles of `count` cells in a row. The second run is empty unless they wrap.
    fn runs(&self, first: usize, count: usize) -> [Range<usize>; 2] {
        let cells = self.side * self.side;
        let (first, start) = (first & (cells - 1), |slot: usize| self.starts[slot] as usize);
        [
            start(first)..start((first + count).min(cells)),
            0..start((first + count).saturating_sub(cells)),
        ]
    }

    /// Visits, once each, at least the circles whose middles are within `reach` of `spot`.
    fn around(&self, spot: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>)) {
        let ([left, top], [right, bottom]) =
            (self.cell_of(spot - reach), self.cell_of(spot + reach));
        let width = right.abs_diff(left) as usize + 1;
        if width.max(bottom.abs_diff(top) as usize + 1) > self.side {
            return visit(0..self.circles.len());
        }
        (top..=bottom).flat_map(|row| self.runs(self.slot([left, row]), width)).for_each(visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn just_the_pairs_that_touch_are_found_and_in_one_order_however_they_are_given() {
        let (mut random, mut pairs) = (Random::new(1), Pairs::default());
        for case in 0..200 {
            let (extent, giant) = (random.range(0.1..30.0), random.range(0.3..8.0));
            let mut circles = Vec::from_iter((0..case).map(|id| Circle {
                spot: Vec2::new(random.within(extent), random.within(extent)),
                reach: random.range(0.05..if id % 17 == 0 { giant } else { 0.4 }),
                id: Id(id),
            }));
            let mut ids_found = |circles: &[Circle]| {
                pairs.find(circles.iter().copied());
                let id = |place: u32| circles[pairs.order[place as usize] as usize].id;
                Vec::from_iter(pairs.found.iter().map(|it| it.map(id)))
            };
            let mut found = ids_found(&circles);
            let all = circles.iter().flat_map(|a| circles.iter().map(move |b| (a, b)));
            let touching = all.filter(|(a, b)| {
                a.id < b.id && a.spot.distance_squared(b.spot) < (a.reach + b.reach).powi(2)
            });
            let touching = Vec::from_iter(touching.map(|(a, b)| [a.id, b.id]));
            circles.reverse();
            assert_eq!(ids_found(&circles), found, "case {case}");
            found.iter_mut().for_each(|pair| pair.sort());
            found.sort();
            assert_eq!(found, touching, "case {case}");
        }
    }
}
