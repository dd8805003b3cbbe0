//! The caller's buffers. C need not have initialized them, so what we have not written is never read.

use std::mem::MaybeUninit;
use std::slice::SliceIndex;

use bytemuck::Pod;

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
///
/// Vectors are stored over them, which is sound because any bytes make a [`Pod`].
pub(crate) trait Position: Pod {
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
