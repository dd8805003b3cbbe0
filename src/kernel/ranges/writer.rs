//! The ranges of one container after another, in one buffer.

use std::mem::MaybeUninit;

use super::entry;
use super::output::{Output, Range};
use crate::kernel::container::Container;

/// Writes the ranges of ascending containers while there is room, and joins those that touch.
pub(crate) struct RangeWriter<'a> {
    /// Firsts and lasts in turn. The first `written` are initialized, and that is an even number.
    edges: &'a mut [MaybeUninit<u64>],
    written: usize,
}

impl<'a> RangeWriter<'a> {
    pub(crate) fn new(out: Output<'a, Range>) -> Self {
        let len = out.len() * 2;
        // SAFETY: a `Range` is two `u64`s, with C's layout.
        let edges = unsafe { std::slice::from_raw_parts_mut(out.0.as_mut_ptr().cast(), len) };
        Self { edges, written: 0 }
    }

    /// How many ranges have been written.
    pub(crate) fn len(&self) -> usize {
        self.written / 2
    }

    pub(crate) fn is_full(&self) -> bool {
        self.written == self.edges.len()
    }

    /// The range that was written last.
    #[inline]
    pub(crate) fn latest(&self) -> Option<Range> {
        let [first, last] = self.edges[..self.written].last_chunk()?;
        // SAFETY: both are below `written`.
        let (first, last) = unsafe { (first.assume_init(), last.assume_init()) };
        Some(Range { first, last })
    }

    /// Adds `base` plus each value that is at least `from`. An array must hold no lower value, and
    /// runs must not touch, nor end before `from`.
    ///
    /// Returns the index of the range that holds its first value, or would if there were room.
    #[inline(always)]
    pub(crate) fn push(&mut self, base: u64, container: Container<'_>, from: u32) -> usize {
        let continues = |latest: &Range| latest.last.wrapping_add(1) == base;
        let joined = self.latest().filter(continues);
        let joined = joined.filter(|_| container.touches_start());
        let at = self.written - 2 * usize::from(joined.is_some());
        let room = &mut self.edges[at..];
        if room.is_empty() {
            return at / 2;
        }
        let added = entry::edges(container, from, base, room);
        if let Some(range) = joined {
            room[0].write(range.first);
        }
        self.written = at + added;
        at / 2
    }
}
