//! A spatial index of crowd members, whose bodies are not in rapier. It is a cache that only
//! narrows a search: the caller must then test the entities themselves.

use glam::Vec2;

use super::grid::Grid;
use super::outline::nearest_on_segment;
use super::{Body, Mask};
use crate::Id;

/// The width of a cell, which is about the size of a typical query by a cast or a walker.
const CELL_METRES: f32 = 1.5;

#[derive(Default)]
pub struct CrowdIndex {
    /// A member that has been despawned or moved keeps its old entry until the next refill.
    members: Vec<(Id, Vec2)>,
    grid: Grid,
    /// The largest bounding radius of any member, in metres.
    max_radius: f32,
    /// The categories that the members have.
    categories: Mask,
}

impl CrowdIndex {
    pub fn refill<'a>(&mut self, bodies: impl Iterator<Item = (Id, &'a Body, Vec2)>) {
        self.members.clear();
        self.max_radius = 0.0;
        self.categories = Mask::NONE;
        for (id, body, spot) in bodies {
            self.push_member(id, body, spot);
        }
        self.rebuild_grid();
    }

    pub fn add(&mut self, id: Id, body: &Body, spot: Vec2) {
        self.push_member(id, body, spot);
        if self.grid.is_full() {
            self.rebuild_grid();
        } else {
            self.grid.push(spot);
        }
    }

    /// Visits every member in `mask` that is within `reach` of a segment, and possibly others, in
    /// any order.
    pub fn visit(&self, [from, to]: [Vec2; 2], reach: f32, mask: Mask, mut visit: impl FnMut(Id)) {
        if !self.categories.intersects(mask) {
            return;
        }

        // The factor is a little over √2, to cover the corners of a square as well as rounding.
        let reach = (reach + self.max_radius) * 1.5;
        self.grid.visit(from.min(to) - reach, from.max(to) + reach, |index| {
            let (id, spot) = self.members[index];
            if nearest_on_segment(spot, from, to).distance_squared(spot) <= reach * reach {
                visit(id);
            }
        });
    }

    fn push_member(&mut self, id: Id, body: &Body, spot: Vec2) {
        self.members.push((id, spot));
        self.max_radius = self.max_radius.max(body.shape.bounding_radius(body.size));
        self.categories = self.categories.with(&[body.category]);
    }

    fn rebuild_grid(&mut self) {
        self.grid.reset(self.members.len(), CELL_METRES);
        for &(_, spot) in &self.members {
            self.grid.push(spot);
        }
    }
}
