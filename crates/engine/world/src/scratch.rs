//! Lists that borrow their memory, so that a steady tick allocates nothing.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem;
use std::ops::{Deref, DerefMut, Range};

/// Room from the start for what a few more neighbours or contacts would need.
const LEAST_ROOM: usize = 64;

/// Its type is beside it, since asking each box for that is a call.
type Shelf = (TypeId, Box<dyn Any>);

thread_local! {
    /// For each type of item, a `Vec<Vec<T>>` of empty lists. Only their capacity outlives a use.
    static SPARE: RefCell<Vec<Shelf>> = const { RefCell::new(Vec::new()) };
}

/// A `Vec` whose memory goes back to its thread when it is dropped. Most stay empty, so it borrows none
/// until it is first changed.
#[derive(Debug)]
pub struct Scratch<T: 'static>(Vec<T>);

#[inline(never)]
fn with_spare<T: 'static, R>(work: impl FnOnce(&mut Vec<Vec<T>>) -> R) -> Option<R> {
    let find = |shelves: &RefCell<Vec<Shelf>>| {
        let mut shelves = shelves.borrow_mut();
        let shelf = shelves.iter().position(|it| it.0 == TypeId::of::<T>()).unwrap_or_else(|| {
            shelves.push((TypeId::of::<T>(), Box::new(Vec::<Vec<T>>::new())));
            shelves.len() - 1
        });
        shelves[shelf].1.downcast_mut().map(work)
    };
    // The shelves are gone while the thread ends.
    SPARE.try_with(find).ok()?
}

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        if self.0.capacity() > 0 {
            self.0.clear();
            with_spare(|spare| spare.push(mem::take(&mut self.0)));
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
    fn deref_mut(&mut self) -> &mut Vec<T> {
        if self.0.capacity() == 0 {
            self.0 =
                with_spare(Vec::pop).flatten().unwrap_or_else(|| Vec::with_capacity(LEAST_ROOM));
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
        Items { left: 0..self.len(), list: self }
    }
}

pub struct Items<T: 'static> {
    list: Scratch<T>,
    left: Range<usize>,
}

impl<T: Clone> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.left.next().map(|index| self.list[index].clone())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T: Clone> DoubleEndedIterator for Items<T> {
    fn next_back(&mut self) -> Option<T> {
        self.left.next_back().map(|index| self.list[index].clone())
    }
}
