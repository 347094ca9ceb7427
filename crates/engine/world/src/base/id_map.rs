//! A map that is keyed by entity id.

use std::collections::BTreeMap;

use crate::Id;

/// Ids below this are stored in an array. That covers the largest scene, and hours of spawning.
const ARRAY_IDS: u32 = 1 << 20;

/// A map from [`Id`] to `T` that iterates in id order.
///
/// Ids are never reused, so they keep growing during a run. Small ids index an array, which is
/// fastest. Larger ones go into a tree, so that memory does not grow with the largest id.
#[derive(Debug, Clone)]
pub struct IdMap<T> {
    small_ids: Vec<Option<T>>,
    large_ids: BTreeMap<Id, T>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { small_ids: Vec::new(), large_ids: BTreeMap::new() }
    }
}

impl<T> IdMap<T> {
    /// Returns the value for `id`, if there is one.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&T> {
        match self.small_ids.get(id.0 as usize) {
            Some(slot) => slot.as_ref(),
            None => self.large_ids.get(&id),
        }
    }

    /// Returns the value for `id`, after inserting `default` if there was none.
    pub fn get_or_insert(&mut self, id: Id, default: T) -> &mut T {
        if id.0 >= ARRAY_IDS {
            return self.large_ids.entry(id).or_insert(default);
        }
        self.array_slot(id).get_or_insert(default)
    }

    /// Sets the value for `id`, replacing any earlier one.
    pub fn insert(&mut self, id: Id, value: T) {
        if id.0 >= ARRAY_IDS {
            self.large_ids.insert(id, value);
        } else {
            *self.array_slot(id) = Some(value);
        }
    }

    /// Returns the slot for an id below [`ARRAY_IDS`], growing the array to reach it.
    fn array_slot(&mut self, id: Id) -> &mut Option<T> {
        let index = id.0 as usize;
        if index >= self.small_ids.len() {
            self.small_ids.resize_with(index + 1, || None);
        }
        &mut self.small_ids[index]
    }

    /// Removes the value for `id`, and returns it.
    pub fn remove(&mut self, id: Id) -> Option<T> {
        match self.small_ids.get_mut(id.0 as usize) {
            Some(slot) => slot.take(),
            None => self.large_ids.remove(&id),
        }
    }

    /// Iterates over the ids that have a value, in ascending order.
    pub fn ids(&self) -> impl Iterator<Item = Id> {
        let small_ids = (0..).zip(&self.small_ids).filter(|(_, slot)| slot.is_some());
        small_ids.map(|(index, _)| Id(index)).chain(self.large_ids.keys().copied())
    }

    /// Iterates over the values, in id order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.small_ids.iter().flatten().chain(self.large_ids.values())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insert_replaces_a_value_on_either_side_of_the_array_limit() {
        let mut map = IdMap::default();
        for id in [ARRAY_IDS - 1, ARRAY_IDS].map(Id) {
            map.insert(id, 1_u8);
            map.insert(id, 2);
            assert_eq!(map.get(id), Some(&2));
        }
        assert_eq!(map.small_ids.len(), ARRAY_IDS as usize);
        assert_eq!(map.large_ids.len(), 1);
    }

    #[test]
    fn small_and_large_ids_behave_alike() {
        let ids = [u32::MAX, 3, ARRAY_IDS, 1, 1 << 25].map(Id);
        let mut map = IdMap::default();
        for id in ids {
            map.insert(id, 0);
            map.insert(id, id.0);
            assert_eq!(*map.get_or_insert(id, 7), id.0);
        }
        assert_eq!(map.small_ids.len(), 4);

        assert_eq!(map.remove(Id(3)), Some(3));
        assert_eq!(map.remove(Id(1 << 25)), Some(1 << 25));
        assert_eq!(map.get(Id(3)), None);
        assert_eq!(map.get(Id(u32::MAX)), Some(&u32::MAX));
        assert_eq!(Vec::from_iter(map.ids()), [1, ARRAY_IDS, u32::MAX].map(Id));
        assert_eq!(Vec::from_iter(map.values().copied()), [1, ARRAY_IDS, u32::MAX]);
    }
}
