//! The list of 16-bit indexes that a pass over a bitset makes of its set bits.
//!
//! Where a store goes depends on the bytes before it. So the bytes are loaded a word ahead of their
//! stores: a processor that may not load past a store of unknown address, as in many clouds, would
//! otherwise wait out a load for each.

use std::mem::MaybeUninit;

use crate::kernel::container::Le64;

/// How many words a pass over a bitset takes.
pub(super) const PASS: usize = 64;

/// A pass's words, and one to load ahead.
pub(super) type Words = [Le64; PASS + 1];
/// A bit for each byte of a pass that is not zero, and a word to load ahead.
pub(super) type Marks = [u64; PASS / 8 + 1];

/// Scratch that starts a page. A store across two is very slow, and stores that
/// overlap cross the same place many times.
#[repr(align(4096))]
pub(super) struct InPage<T>(pub(super) T);

/// The indexes of a pass's set bits. The first `len` are initialized.
pub(super) struct Packed<'a> {
    values: &'a mut [MaybeUninit<u16>; PASS * 64],
    len: usize,
}

impl<'a> Packed<'a> {
    #[inline(always)]
    pub(super) fn new(values: &'a mut [MaybeUninit<u16>; PASS * 64]) -> Self {
        Self { values, len: 0 }
    }

    #[inline(always)]
    pub(super) fn values(&self) -> &[u16] {
        // SAFETY: that many are initialized.
        unsafe { std::slice::from_raw_parts(self.values.as_ptr().cast(), self.len) }
    }

    /// Appends the first `count` of `values`.
    ///
    /// # Safety
    /// There is room for all of `values`, and `count` is at most that many.
    #[inline(always)]
    pub(super) unsafe fn push<const N: usize>(&mut self, values: [u16; N], count: usize) {
        let end = self.values.as_mut_ptr().wrapping_add(self.len);
        // SAFETY: the caller's promise.
        unsafe { end.cast::<[u16; N]>().write(values) };
        self.len += count;
    }

    /// Has `push` append the bits of the first `count` words, or of enough to make `enough` values.
    /// It gets each word with its index, and there is room for 64 values.
    #[inline(always)]
    pub(super) fn for_words(
        &mut self,
        words: &Words,
        count: usize,
        enough: usize,
        push: impl Fn(&mut Self, usize, u64),
    ) {
        let enough = enough.min(self.values.len() - 63);
        let mut ahead = u64::from_le_bytes(words[0]);
        for at in 0..count.min(PASS) {
            if self.len >= enough {
                break;
            }
            push(
                self,
                at,
                std::mem::replace(&mut ahead, u64::from_le_bytes(words[at + 1])),
            );
        }
    }

    /// Has `push` append the bits of the marked bytes, or enough of them to make `enough` values.
    /// It gets each byte with its index, and there is room for eight values from each.
    #[inline(always)]
    pub(super) fn for_marked(
        &mut self,
        words: &Words,
        marks: &Marks,
        enough: usize,
        push: impl Fn(&mut Self, usize, u8),
    ) {
        let enough = enough.min(self.values.len() - 511);
        for (group, mut marks) in marks[..PASS / 8].iter().copied().enumerate() {
            if self.len >= enough {
                break;
            }
            while marks != 0 {
                let at = 64 * group + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                push(self, at, words.as_flattened()[at]);
            }
        }
    }
}
