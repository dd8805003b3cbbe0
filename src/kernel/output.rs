//! The caller's buffers. C need not have initialized them, so what we have not written is never read.

use std::mem::MaybeUninit;
use std::slice::SliceIndex;

use super::container::Container;
use super::entry;

/// The positions from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Range {
    /// The lowest position.
    pub first: u64,
    /// The highest position.
    pub last: u64,
}

/// A type that positions are written as. Narrow ones keep the low bits.
pub(crate) trait Position: Copy {
    fn truncate(position: u64) -> Self;

    /// The value that was added to `base` to make this position.
    fn above(self, base: u64) -> u16;
}

macro_rules! positions {
    ($($type:ty),*) => {$(
        impl Position for $type {
            #[inline(always)]
            fn truncate(position: u64) -> Self {
                position as Self
            }

            #[inline(always)]
            fn above(self, base: u64) -> u16 {
                (self as u16).wrapping_sub(base as u16)
            }
        }
    )*};
}
positions!(u16, u32, u64);

/// Room that is only ever given initialized values. Make one with `.into()`.
pub(crate) struct Output<'a, T>(pub(super) &'a mut [MaybeUninit<T>]);

impl<'a, T: Copy> From<&'a mut [MaybeUninit<T>]> for Output<'a, T> {
    fn from(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self(room)
    }
}

impl<'a, T: Copy> From<&'a mut [T]> for Output<'a, T> {
    fn from(values: &'a mut [T]) -> Self {
        // SAFETY: the layouts are the same, and an `Output` de-initializes nothing.
        Self(unsafe { &mut *(std::ptr::from_mut(values) as *mut [MaybeUninit<T>]) })
    }
}

impl<T: Copy> Output<'_, T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn part(
        &mut self,
        range: impl SliceIndex<[MaybeUninit<T>], Output = [MaybeUninit<T>]>,
    ) -> Output<'_, T> {
        Output(&mut self.0[range])
    }

    /// Writes `values` from index `at` on.
    pub(crate) fn copy_in(&mut self, at: usize, values: &[T]) {
        for (slot, &value) in self.0[at..at + values.len()].iter_mut().zip(values) {
            slot.write(value);
        }
    }
}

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
