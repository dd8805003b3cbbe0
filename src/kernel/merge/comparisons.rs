//! The innermost steps of a merge, and their portable versions.

use crate::kernel::container::{Interval, Le16};
use crate::kernel::features::Scalar;

/// How many values are compared with the other side at a time.
pub(super) const BLOCK: usize = 16;
/// How many of the other side they are compared with, and how many values are filtered at a time.
pub(super) const STRIDE: usize = 8;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) type Block = [Le16; BLOCK];

/// Up to a block of values, and then zeros.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
pub(super) fn padded(values: &[Le16]) -> Block {
    values.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [[0; 2]; BLOCK];
        padded[..values.len()].copy_from_slice(values);
        padded
    })
}

/// One instruction set's steps. Only safe code uses what they return.
pub(super) trait Comparisons: Copy {
    /// Adds to each value's `hits` how many of `others` hold it; or with `RANK`, are not below it.
    #[inline(always)]
    fn add_hits<const RANK: bool, T: Interval, const N: usize>(
        self,
        values: &[Le16],
        others: &[T; N],
        hits: &mut [u16; BLOCK],
    ) {
        for (hits, &value) in hits.iter_mut().zip(values) {
            let value = u16::from_le_bytes(value);
            for other in others {
                let [start, extra] = other.start_and_extra();
                *hits += u16::from(match RANK {
                    true => value <= other.highest(),
                    false => value.wrapping_sub(start) <= extra,
                });
            }
        }
    }

    /// Writes the values at which `left` and `right` are equal, or those at which they are not, and
    /// returns how many.
    #[inline(always)]
    fn keep(
        self,
        values: &[Le16; STRIDE],
        [left, right]: [&[Le16; STRIDE]; 2],
        if_equal: bool,
        to: &mut [Le16; STRIDE],
    ) -> usize {
        let mut len = 0;
        for (at, &value) in values.iter().enumerate() {
            to[len] = value;
            len += usize::from((left[at] == right[at]) == if_equal);
        }
        len
    }

    /// Unites two arrays of like size as `weave::weave` does, if it has a merging network. The
    /// compiler makes a slower one than none from portable code.
    #[inline(always)]
    fn weave(
        self,
        _sides: [&[Le16]; 2],
        _scratch: &mut [Le16],
        _out: &mut [Le16],
    ) -> Option<usize> {
        None
    }
}

impl Comparisons for Scalar {}
