//! Where the bodies are that rapier does not hold. It is a cache, and only narrows a search: whoever
//! asks it goes on to look at the entities themselves.

use glam::Vec2;

use super::grid::Grid;
use super::outline::nearest_on_segment;
use super::{Body, Mask};
use crate::Id;

/// About what a cast or a walker asks for at once.
const CELL_METRES: f32 = 1.5;

#[derive(Default)]
pub struct CrowdIndex {
    /// One that has gone, or has been placed elsewhere, stays here until the next refill.
    members: Vec<(Id, Vec2)>,
    grid: Grid,
    greatest_reach: f32,
    categories: Mask,
}

impl CrowdIndex {
    pub fn refill<'a>(&mut self, bodies: impl Iterator<Item = (Id, &'a Body, Vec2)>) {
        self.members.clear();
        (self.greatest_reach, self.categories) = (0.0, Mask::NONE);
        bodies.for_each(|(id, body, spot)| self.list(id, body, spot));
        self.regrid();
    }

    pub fn add(&mut self, id: Id, body: &Body, spot: Vec2) {
        self.list(id, body, spot);
        if self.grid.is_full() { self.regrid() } else { self.grid.push(spot) }
    }

    /// Visits at least those of `mask` that come within `reach` of a segment, in any order.
    pub fn visit(&self, [from, to]: [Vec2; 2], reach: f32, mask: Mask, mut visit: impl FnMut(Id)) {
        if !self.categories.meets(mask) {
            return;
        }
        // Wide enough for a square as well as a circle, and for rounding.
        let reach = (reach + self.greatest_reach) * 1.5;
        self.grid.visit(from.min(to) - reach, from.max(to) + reach, |index| {
            let (id, spot) = self.members[index];
            if nearest_on_segment(spot, from, to).distance_squared(spot) <= reach * reach {
                visit(id);
            }
        });
    }

    fn list(&mut self, id: Id, body: &Body, spot: Vec2) {
        self.members.push((id, spot));
        self.greatest_reach = self.greatest_reach.max(body.shape.reach(body.size));
        self.categories = self.categories.with(&[body.category]);
    }

    fn regrid(&mut self) {
        self.grid.reset(self.members.len(), CELL_METRES);
        self.members.iter().for_each(|&(_, spot)| self.grid.push(spot));
    }
}
