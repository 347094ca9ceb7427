//! The pairs of bodies whose collisions are switched off for one tick.

use rapier3d_f64::prelude::ColliderHandle;

use crate::{Id, Scratch};

/// The pairs of entities that pass through each other during one tick.
#[derive(Default)]
pub(crate) struct IgnoredPairs(Scratch<(Id, Id, ColliderHandle)>);

impl IgnoredPairs {
    /// Lets a dynamic body pass through the entity `other`.
    pub(super) fn add(&mut self, id: Id, collider: ColliderHandle, other: Id) {
        self.0.push((id, other, collider));
    }

    /// Whether the dynamic body `id` passes through `other`. The list must have been sorted.
    pub(super) fn has(&self, id: Id, other: Id) -> bool {
        self.0.binary_search_by_key(&(id, other), |&(id, other, _)| (id, other)).is_ok()
    }

    /// Sorts the list, once every pair has been added.
    pub(super) fn sort(&mut self) {
        self.0.sort_unstable_by_key(|&(id, other, _)| (id, other));
    }

    /// The collider of the dynamic body in each pair.
    pub(super) fn colliders(&self) -> impl Iterator<Item = ColliderHandle> {
        self.0.iter().map(|&(.., collider)| collider)
    }
}
