//! Counts the heap, as a check on the library's own account of its memory.
//!
//! The figures are process-wide, so they mean something only in an isolated test.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static TOTAL: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call goes unchanged to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        TOTAL.fetch_add(layout.size(), Relaxed);
        let live = LIVE
            .fetch_add(layout.size(), Relaxed)
            .wrapping_add(layout.size());
        if live > PEAK.load(Relaxed) {
            PEAK.fetch_max(live, Relaxed);
        }
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn live() -> usize {
    LIVE.load(Relaxed)
}

/// The most that the heap grew while `body` ran, and what `body` returned.
pub fn peak_during<T>(body: impl FnOnce() -> T) -> (usize, T) {
    let before = live();
    PEAK.store(before, Relaxed);
    let result = body();
    (PEAK.load(Relaxed) - before, result)
}

/// The sum of all allocations while `body` ran, which bounds what it copied.
pub fn total_during(body: impl FnOnce()) -> usize {
    let before = TOTAL.load(Relaxed);
    body();
    TOTAL.load(Relaxed) - before
}
