//! A counting allocator that knows who asked. Linking it makes it the global allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::mem::ManuallyDrop;

thread_local! {
    /// `None` while this thread is not watched, and while a note is being taken. With nothing to drop,
    /// it needs no allocation to set up.
    static NOTES: Cell<Option<ManuallyDrop<Vec<Backtrace>>>> = const { Cell::new(None) };
}

struct Watchful;

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

// SAFETY: every request goes on to the system's allocator unchanged. Growing comes through `alloc`.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(mut notes) = NOTES.take() {
            notes.push(Backtrace::force_capture());
            NOTES.set(Some(notes));
        }
        // SAFETY: as our caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as our caller promises.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The call stack of each allocation that this thread makes in `work`.
pub fn made_in(work: impl FnOnce()) -> Vec<String> {
    NOTES.set(Some(ManuallyDrop::default()));
    work();
    let notes = NOTES.take().map(ManuallyDrop::into_inner);
    notes.iter().flatten().map(Backtrace::to_string).collect()
}

#[test]
fn it_sees_each_allocation_and_growth_with_its_caller() {
    #[inline(never)]
    fn grow() {
        let mut list = std::hint::black_box(vec![0_u8]);
        list.reserve(1000);
        std::hint::black_box(list);
    }
    let stacks = made_in(grow);
    assert!(stacks.len() == 2 && stacks.iter().all(|it| it.contains("grow")), "{stacks:?}");
    assert_eq!(made_in(|| _ = std::hint::black_box([0; 9])), [""; 0]);
}
