//! Turns set bits into a list of their 16-bit indexes, a byte at a time, by table.
//!
//! Where a store goes depends on the bytes before it. So the bytes are loaded a word ahead of their
//! stores: a processor that may not load past a store of unknown address, as in many clouds, would
//! otherwise wait out a load for each.

use std::mem::MaybeUninit;

use super::container::Le64;
use super::steps::{BIT_INDEXES, Steps};

/// How many words a pass over a bitset takes.
pub(super) const PASS: usize = 64;

/// A pass's words, and one to load ahead.
pub(super) type Words = [Le64; PASS + 1];
/// A bit for each byte of a pass that is not zero, and a word to load ahead.
pub(super) type Marks = [u64; PASS / 8 + 1];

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

    /// Appends `offsets` plus the index of each set bit of `byte`.
    ///
    /// # Safety
    /// There is room for eight more values.
    #[inline(always)]
    unsafe fn push_byte<S: Steps>(&mut self, steps: S, byte: u8, offsets: S::Eight) {
        let indexes = steps.values(steps.add(offsets, &BIT_INDEXES.0[usize::from(byte)]));
        // SAFETY: the caller's promise.
        unsafe {
            self.values
                .as_mut_ptr()
                .add(self.len)
                .cast::<[u16; 8]>()
                .write(indexes)
        };
        self.len += steps.ones(byte);
    }

    /// Appends the bits of the first `count` words, or enough of them to make `enough` values.
    /// `offsets` gives the index of a byte's lowest bit, from the places of its word and of itself.
    #[inline(always)]
    pub(super) fn push_words<S: Steps>(
        &mut self,
        steps: S,
        words: &Words,
        count: usize,
        enough: usize,
        offsets: impl Fn(usize, usize) -> S::Eight,
    ) {
        let enough = enough.min(self.values.len() - 63);
        let mut ahead = u64::from_le_bytes(words[0]);
        for at in 0..count.min(PASS) {
            if self.len >= enough {
                break;
            }
            let word = std::mem::replace(&mut ahead, u64::from_le_bytes(words[at + 1]));
            for byte in 0..8 {
                // SAFETY: there was room for 64, and each byte adds at most eight.
                unsafe { self.push_byte(steps, (word >> (8 * byte)) as u8, offsets(at, byte)) };
            }
        }
    }

    /// Appends the bits of the marked bytes, or enough of them to make `enough` values.
    #[inline(always)]
    pub(super) fn push_marked(
        &mut self,
        steps: impl Steps,
        words: &Words,
        marks: &Marks,
        enough: usize,
    ) {
        let enough = enough.min(self.values.len() - 511);
        for (group, mut marks) in marks[..PASS / 8].iter().copied().enumerate() {
            if self.len >= enough {
                break;
            }
            while marks != 0 {
                let at = 64 * group + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                // SAFETY: there was room for 512, and each of 64 bytes adds at most eight.
                unsafe {
                    self.push_byte(steps, words.as_flattened()[at], steps.splat(8 * at as u16))
                };
            }
        }
    }
}
