//! The steps in AVX2, which has no compress instruction: a table of bit indexes stands in for it.

mod sparse;

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::output::Position;
use super::packed::{Marks, Packed, Words};
use super::steps::{LANES, MANY, Steps, WIDE, widen_each};
use crate::kernel::bit_indexes::indexes_of;
use crate::kernel::container::{Le16, Le64, Run};
use crate::kernel::features::{Avx2, Scalar};

impl Avx2 {
    /// The pairs that [`Steps::gaps`] writes, and how many they are.
    #[inline(always)]
    fn find_gaps(self, values: &[Le16], done: usize) -> (__m256i, usize) {
        let values = &values[..=LANES];
        // SAFETY: `self` proves the instructions, and there are nine values.
        unsafe {
            let these = _mm256_cvtepu16_epi32(_mm_loadu_si128(values.as_ptr().cast()));
            let next = _mm256_cvtepu16_epi32(_mm_loadu_si128(values[1..].as_ptr().cast()));
            let apart = _mm256_cmpgt_epi32(_mm256_sub_epi32(next, these), _mm256_set1_epi32(1));
            let apart = _mm256_movemask_ps(_mm256_castsi256_ps(apart)) as u8 & 0xff << done;
            let pairs = _mm256_or_si256(these, _mm256_slli_epi32::<16>(next));
            let order = _mm256_cvtepu16_epi32(indexes_of(apart));
            (_mm256_permutevar8x32_epi32(pairs, order), self.ones(apart))
        }
    }
}

// SAFETY: each step stores whole vectors over `to`, and counts no more lanes than they have.
unsafe impl Steps for Avx2 {
    type Eight = __m128i;

    #[inline(always)]
    fn splat(self, value: u16) -> __m128i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm_set1_epi16(value.cast_signed()) }
    }

    #[inline(always)]
    fn add(self, left: __m128i, right: &[u16; 8]) -> __m128i {
        // SAFETY: `self` proves the instructions, and `right` is 16 bytes.
        unsafe { _mm_add_epi16(left, _mm_loadu_si128(right.as_ptr().cast())) }
    }

    #[inline(always)]
    fn values(self, eight: __m128i) -> [u16; 8] {
        bytemuck::cast(eight)
    }

    #[inline(always)]
    fn ones(self, byte: u8) -> usize {
        u64::from(byte).count_ones() as usize
    }

    #[inline(always)]
    fn nonzero_bytes(self, words: [u64; 8]) -> u64 {
        let [low, high]: [__m256i; 2] = bytemuck::cast(words);
        // SAFETY: `self` proves the instructions.
        unsafe {
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, _mm256_setzero_si256()));
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, _mm256_setzero_si256()));
            !(u64::from(low.cast_unsigned()) | u64::from(high.cast_unsigned()) << 32)
        }
    }

    #[inline(always)]
    fn changes(self, words: &[Le64; 8], mut before: u64) -> [u64; 8] {
        let words = words.map(u64::from_le_bytes);
        let mut halves: [__m256i; 2] = bytemuck::cast(words);
        for (half, words) in halves.iter_mut().zip(words.as_chunks::<4>().0) {
            let below = bytemuck::cast([before, words[0], words[1], words[2]]);
            before = words[3];
            // SAFETY: `self` proves the instructions.
            unsafe {
                let carries = _mm256_srli_epi64::<63>(below);
                let shifted = _mm256_or_si256(_mm256_add_epi64(*half, *half), carries);
                *half = _mm256_xor_si256(*half, shifted);
            }
        }
        bytemuck::cast(halves)
    }

    #[inline(always)]
    fn pack_sparse(self, packed: &mut Packed<'_>, words: &Words, marks: &Marks, enough: usize) {
        sparse::pack(self, packed, words, marks, enough);
    }

    #[inline(always)]
    fn ascends(self, values: &[Le16]) -> bool {
        const BLOCK: usize = 16;
        let Some(tail) = values.len().checked_sub(BLOCK + 1) else {
            return Scalar.ascends(values);
        };
        // SAFETY: `self` proves the instructions, and no block starts after `tail`.
        unsafe {
            let (mut at, mut least) = (0, _mm256_set1_epi16(-1));
            while at < tail + BLOCK {
                let block = values.as_ptr().add(at.min(tail));
                let these = _mm256_loadu_si256(block.cast());
                let next = _mm256_loadu_si256(block.add(1).cast());
                least = _mm256_min_epu16(least, _mm256_subs_epu16(next, these));
                at += BLOCK;
            }
            _mm256_movemask_epi8(_mm256_cmpeq_epi16(least, _mm256_setzero_si256())) == 0
        }
    }

    /// Loads everything before it stores anything, for the reason given in [`super::packed`].
    #[inline(always)]
    fn many_gaps(self, values: &[Le16; MANY + 1], to: &mut [MaybeUninit<[u16; 2]>; MANY]) -> usize {
        let mut found = [(bytemuck::Zeroable::zeroed(), 0); MANY / LANES];
        for (step, found) in found.iter_mut().enumerate() {
            *found = self.find_gaps(&values[step * LANES..], 0);
        }
        let mut len = 0;
        for (pairs, count) in found {
            // SAFETY: `self` proves the instructions, and no step adds more pairs than it stores.
            unsafe { _mm256_storeu_si256(to.as_mut_ptr().add(len).cast(), pairs) };
            len += count;
        }
        len
    }

    #[inline(always)]
    fn gaps(
        self,
        values: &[Le16; LANES + 1],
        done: usize,
        to: &mut [MaybeUninit<[u16; 2]>; LANES],
    ) -> usize {
        let (pairs, count) = self.find_gaps(values, done);
        // SAFETY: `self` proves the instructions, and `to` is 32 bytes.
        unsafe { _mm256_storeu_si256(to.as_mut_ptr().cast(), pairs) };
        count
    }

    #[inline(always)]
    fn widen<T: Position>(
        self,
        values: &[u16; WIDE],
        bases: [u64; 2],
        to: &mut [MaybeUninit<T>; WIDE],
    ) {
        if size_of::<T>() != size_of::<u64>() {
            return widen_each(values, bases, to);
        }
        let bases = bytemuck::cast([bases; 2]);
        for (values, to) in values.chunks_exact(4).zip(to.chunks_exact_mut(4)) {
            // SAFETY: `self` proves the instructions. The chunks are 8 bytes and 32.
            unsafe {
                let values = _mm256_cvtepu16_epi64(_mm_loadl_epi64(values.as_ptr().cast()));
                _mm256_storeu_si256(to.as_mut_ptr().cast(), _mm256_add_epi64(values, bases));
            }
        }
    }

    #[inline(always)]
    fn run_ranges(self, runs: &[Run; LANES], base: u64, to: &mut [[MaybeUninit<u64>; 2]; LANES]) {
        /// Moves each of four 16-bit values, from byte `first` on, into a word of its own.
        const fn spread(first: i64) -> __m256i {
            let word = -1 << 16 | (first + 1) << 8 | first;
            // SAFETY: any bits make a vector.
            unsafe { transmute([word, word + 0x202, word + 0x404, word + 0x606]) }
        }
        for (runs, to) in runs.chunks_exact(4).zip(to.chunks_exact_mut(4)) {
            // SAFETY: `self` proves the instructions. The chunks are 16 bytes and 64.
            unsafe {
                let runs = _mm256_broadcastsi128_si256(_mm_loadu_si128(runs.as_ptr().cast()));
                let edges = _mm256_add_epi32(runs, _mm256_slli_epi32::<16>(runs));
                for (half, order) in const { [spread(0), spread(8)] }.into_iter().enumerate() {
                    let lows = _mm256_shuffle_epi8(edges, order);
                    let ranges = _mm256_or_si256(lows, _mm256_set1_epi64x(base.cast_signed()));
                    _mm256_storeu_si256(to[2 * half..].as_mut_ptr().cast(), ranges);
                }
            }
        }
    }
}
