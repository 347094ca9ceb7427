//! An allocator for tests, which reports a thread's allocations and their callers. Linking this crate
//! makes it the global allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::mem::ManuallyDrop;

thread_local! {
    /// `None` while this thread is not watched, and while a note is being taken. With nothing to drop,
    /// it needs no allocation to set up.
    static NOTES: Cell<Option<ManuallyDrop<Vec<Backtrace>>>> = const { Cell::new(None) };
    /// The bytes that this thread has allocated, less those that it has freed.
    static BYTES_IN_USE: Cell<isize> = const { Cell::new(0) };
    /// The highest that `BYTES_IN_USE` has been.
    static PEAK_BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Watchful;

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

// SAFETY: every request goes on to the system's allocator unchanged. Growing comes through `alloc`.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES_IN_USE.set(BYTES_IN_USE.get().wrapping_add_unsigned(layout.size()));
        PEAK_BYTES.set(PEAK_BYTES.get().max(BYTES_IN_USE.get()));
        if let Some(mut notes) = NOTES.take() {
            notes.push(Backtrace::force_capture());
            NOTES.set(Some(notes));
        }
        // SAFETY: as our caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_IN_USE.set(BYTES_IN_USE.get().wrapping_sub_unsigned(layout.size()));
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

/// The most memory that this thread's allocations in `work` took at one time, in bytes.
pub fn peak_bytes_in(work: impl FnOnce()) -> usize {
    BYTES_IN_USE.set(0);
    PEAK_BYTES.set(0);
    work();
    PEAK_BYTES.get().unsigned_abs()
}

#[test]
fn the_peak_leaves_out_memory_that_was_freed_earlier() {
    let peak = peak_bytes_in(|| {
        drop(std::hint::black_box(vec![0_u8; 1000]));
        drop(std::hint::black_box(vec![0_u8; 600]));
    });
    assert_eq!(peak, 1000);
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
    assert!(stacks.len() == 2 && stacks.iter().all(|stack| stack.contains("grow")), "{stacks:?}");
    assert_eq!(made_in(|| _ = std::hint::black_box([0; 9])), [""; 0]);
}
