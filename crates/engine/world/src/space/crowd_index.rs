//! Finds crowd members, whose bodies are not in rapier. It only narrows a search: the caller must
//! then test the entities themselves.

use glam::Vec2;

use super::{Body, Mask, Nearby};
use crate::Id;

/// Metres added to each member's radius. It covers the rounding of positions far from the origin.
const ROUNDING_MARGIN: f32 = 0.01;

#[derive(Default)]
pub(crate) struct CrowdIndex {
    /// The entity of each circle in `nearby`. A member that has been despawned or moved keeps its
    /// old entry until the next refill.
    ids: Vec<Id>,
    nearby: Nearby,
    /// The number of entries just after the last refill.
    refilled_count: usize,
    /// The categories that the members have.
    categories: Mask,
}

impl CrowdIndex {
    /// Replaces every entry. Each member comes with its position, seen from above.
    pub fn refill<'a>(&mut self, members: impl Iterator<Item = (Id, &'a Body, Vec2)>) {
        self.ids.clear();
        self.categories = Mask::NONE;
        self.nearby.refill(members.map(|(id, body, spot)| {
            self.ids.push(id);
            self.categories = self.categories.with(&[body.category]);
            (spot, radius(body))
        }));
        self.refilled_count = self.ids.len();
    }

    /// Adds an entry for a member that is new, or has moved to `spot`.
    pub fn add(&mut self, id: Id, body: &Body, spot: Vec2) {
        self.ids.push(id);
        self.categories = self.categories.with(&[body.category]);
        self.nearby.push(spot, radius(body));
    }

    /// Whether the entries have doubled since the last refill, so that many may be out of date.
    pub fn needs_a_refill(&self) -> bool {
        self.ids.len() >= 2 * self.refilled_count
    }

    /// Whether any member may have a category in `mask`.
    pub fn has_any(&self, mask: Mask) -> bool {
        self.categories.intersects(mask)
    }

    /// Visits every member in `mask` that is within `reach` of a segment, and possibly others. They
    /// come in any order, and one may come more than once.
    pub fn visit(&self, segment: [Vec2; 2], reach: f32, mask: Mask, mut visit: impl FnMut(Id)) {
        if self.has_any(mask) {
            self.nearby.visit_along(segment, reach, |index| visit(self.ids[index]));
        }
    }
}

/// The radius of a circle that holds the member, seen from above.
fn radius(body: &Body) -> f32 {
    body.shape.bounding_radius(body.size) + ROUNDING_MARGIN
}
