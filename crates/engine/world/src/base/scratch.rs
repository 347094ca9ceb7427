//! Temporary lists with pooled memory, so that a typical tick does not allocate.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem;
use std::ops::{Deref, DerefMut, Range};

/// The capacity of a new buffer. It is large enough that a few more neighbours or contacts than
/// usual do not cause a reallocation.
const INITIAL_CAPACITY: usize = 64;

/// The spare buffers for one item type `T`.
struct Pool {
    /// The id of `T`. Storing it here saves a virtual call on each box during a search.
    item_type: TypeId,
    /// A `Vec<Vec<T>>`. The buffers are empty, and are kept only for their capacity.
    buffers: Box<dyn Any>,
}

thread_local! {
    static POOLS: RefCell<Vec<Pool>> = const { RefCell::new(Vec::new()) };
}

/// A `Vec` that borrows its buffer from a thread-local pool, and returns the buffer when dropped.
///
/// Most of these lists stay empty, so the buffer is not borrowed until the first mutable access.
#[derive(Debug)]
pub struct Scratch<T: 'static>(Vec<T>);

/// Calls `action` with this thread's spare buffers for `T`. Returns `None` while the thread is
/// exiting, when its pools have already been destroyed.
#[inline(never)]
fn with_spare_buffers<T: 'static, R>(action: impl FnOnce(&mut Vec<Vec<T>>) -> R) -> Option<R> {
    let use_pool = |pools: &RefCell<Vec<Pool>>| {
        let mut pools = pools.borrow_mut();
        let existing = pools.iter().position(|pool| pool.item_type == TypeId::of::<T>());
        let index = existing.unwrap_or_else(|| {
            let buffers = Box::new(Vec::<Vec<T>>::new());
            pools.push(Pool { item_type: TypeId::of::<T>(), buffers });
            pools.len() - 1
        });
        pools[index].buffers.downcast_mut().map(action)
    };
    POOLS.try_with(use_pool).ok()?
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Drop for Scratch<T> {
    /// Empties the buffer and returns it to the pool, if one was borrowed.
    fn drop(&mut self) {
        if self.0.capacity() > 0 {
            self.0.clear();
            with_spare_buffers(|spare| spare.push(mem::take(&mut self.0)));
        }
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Scratch<T> {
    /// Gives mutable access, first borrowing a buffer from the pool if the list has none yet.
    fn deref_mut(&mut self) -> &mut Vec<T> {
        if self.0.capacity() == 0 {
            let spare = with_spare_buffers(Vec::pop).flatten();
            self.0 = spare.unwrap_or_else(|| Vec::with_capacity(INITIAL_CAPACITY));
        }
        &mut self.0
    }
}

impl<T> FromIterator<T> for Scratch<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.extend(items);
        list
    }
}

impl<T: Clone> IntoIterator for Scratch<T> {
    type Item = T;
    type IntoIter = Items<T>;

    fn into_iter(self) -> Items<T> {
        Items { remaining: 0..self.len(), list: self }
    }
}

/// The owning iterator of a [`Scratch`]. It clones the items, so that the buffer can go back to its
/// pool.
pub struct Items<T: 'static> {
    list: Scratch<T>,
    remaining: Range<usize>,
}

impl<T: Clone> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.remaining.next().map(|index| self.list[index].clone())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }
}

impl<T: Clone> DoubleEndedIterator for Items<T> {
    fn next_back(&mut self) -> Option<T> {
        self.remaining.next_back().map(|index| self.list[index].clone())
    }
}
