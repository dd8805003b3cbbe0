//! The steps in AVX-512, where one instruction compresses the indexes of a whole word's bits.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use bytemuck::cast;

use super::output::Position;
use super::packed::{PASS, Packed, Words};
use super::steps::{LANES, MANY, Steps, WIDE, count_up_each, widen_each};
use crate::kernel::container::{Le16, Le64, Run};
use crate::kernel::features::Avx512;
use crate::kernel::vector::vector_of;

/// A constant vector, from an expression for the byte at each index.
macro_rules! bytes {
    (|$at:ident| $byte:expr) => {
        cast::<[u8; 64], __m512i>(
            const {
                let (mut bytes, mut $at) = ([0; 64], 0);
                while $at < 64 {
                    bytes[$at] = ($byte) as u8;
                    $at += 1;
                }
                bytes
            },
        )
    };
}

/// The index of each word's lowest bit, twice. A broadcast from memory leaves the one port that
/// shuffles to the compress.
static FIRST_BITS: [i32; PASS] = {
    let (mut table, mut at) = ([0; PASS], 0);
    while at < PASS {
        table[at] = 64 * at as i32 * 0x0001_0001;
        at += 1;
    }
    table
};

impl Avx512 {
    /// [`Steps::pack_all`]. Unless `CROWDED`, it loses the bits of a word after the first 32.
    #[inline(always)]
    fn pack_words<const CROWDED: bool>(
        self,
        packed: &mut Packed<'_>,
        words: &Words,
        count: usize,
        enough: usize,
        meanwhile: impl Fn(usize),
    ) {
        packed.for_words(
            words,
            count,
            enough,
            #[inline(always)]
            |packed, at, word| {
                meanwhile(at);
                // SAFETY: `self` proves the instructions. There is room for 64 values, and without
                // `CROWDED` the caller has found that no word has over 32 bits.
                unsafe {
                    let first = _mm512_set1_epi32(FIRST_BITS[at]);
                    let indexes = _mm512_maskz_compress_epi8(word, bytes!(|at| at));
                    let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(indexes));
                    let low = _mm512_or_si512(low, first);
                    let ones = word.count_ones() as usize;
                    if CROWDED {
                        let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(indexes));
                        let both: [[u16; 32]; 2] = [cast(low), cast(_mm512_or_si512(high, first))];
                        packed.push::<64>(cast(both), ones);
                    } else {
                        packed.push::<32>(cast(low), ones);
                    }
                }
            },
        );
    }
}

// SAFETY: each step stores whole vectors over `to`, and counts no more lanes than they have.
unsafe impl Steps for Avx512 {
    const SPARSE_BYTES: usize = 1;

    type Eight = __m128i;

    #[inline(always)]
    fn splat(self, value: u16) -> __m128i {
        self.avx2().splat(value)
    }

    #[inline(always)]
    fn add(self, left: __m128i, right: &[u16; 8]) -> __m128i {
        self.avx2().add(left, right)
    }

    #[inline(always)]
    fn values(self, eight: __m128i) -> [u16; 8] {
        self.avx2().values(eight)
    }

    #[inline(always)]
    fn ones(self, byte: u8) -> usize {
        self.avx2().ones(byte)
    }

    #[inline(always)]
    fn nonzero_bytes(self, words: [u64; 8]) -> u64 {
        let words = vector_of(&words);
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_test_epi8_mask(words, words) }
    }

    #[inline(always)]
    fn changes(self, words: &[Le64; 8], before: u64) -> [u64; 8] {
        let words = vector_of(words);
        // SAFETY: `self` proves the instructions.
        cast(unsafe {
            let below = _mm512_alignr_epi64::<7>(words, _mm512_set1_epi64(before.cast_signed()));
            _mm512_xor_si512(words, _mm512_shldi_epi64::<1>(words, below))
        })
    }

    /// Whether a word has over 32 bits is asked once for the pass, since near half density a branch
    /// for each word cannot be predicted.
    #[inline(always)]
    fn pack_all(
        self,
        packed: &mut Packed<'_>,
        words: &Words,
        count: usize,
        enough: usize,
        meanwhile: impl Fn(usize),
    ) {
        // SAFETY: `self` proves the instructions.
        let is_crowded = unsafe {
            let mut most = _mm512_setzero_si512();
            for group in words[..PASS].chunks_exact(8) {
                most = _mm512_max_epu32(most, _mm512_popcnt_epi64(vector_of(group)));
            }
            _mm512_cmpgt_epu32_mask(most, _mm512_set1_epi32(32)) != 0
        };
        match is_crowded {
            true => self.pack_words::<true>(packed, words, count, enough, meanwhile),
            false => self.pack_words::<false>(packed, words, count, enough, meanwhile),
        }
    }

    #[inline(always)]
    fn ascends(self, values: &[Le16]) -> bool {
        const BLOCK: usize = 32;
        let Some(tail) = values.len().checked_sub(BLOCK + 1) else {
            return self.avx2().ascends(values);
        };
        // SAFETY: `self` proves the instructions, and no block starts after `tail`.
        unsafe {
            let (mut at, mut least) = (0, _mm512_set1_epi16(-1));
            while at < tail + BLOCK {
                let block = values.as_ptr().add(at.min(tail));
                let these = _mm512_loadu_si512(block.cast());
                let next = _mm512_loadu_si512(block.add(1).cast());
                least = _mm512_min_epu16(least, _mm512_subs_epu16(next, these));
                at += BLOCK;
            }
            _mm512_testn_epi16_mask(least, least) == 0
        }
    }

    #[inline(always)]
    fn measure_runs(self, runs: &[Run]) -> (u32, i32) {
        const BLOCK: usize = 16;
        let pairs = runs.len().saturating_sub(1);
        // SAFETY: `self` proves the instructions. A lane is loaded only if it is one of the pairs.
        unsafe {
            let (mut extras, mut least) = (_mm512_setzero_si512(), _mm512_set1_epi32(i32::MAX));
            for at in (0..pairs).step_by(BLOCK) {
                let lanes = _bzhi_u32(!0, (pairs - at).min(BLOCK) as u32) as u16;
                let these = _mm512_maskz_loadu_epi32(lanes, runs.as_ptr().add(at).cast());
                let next = _mm512_maskz_loadu_epi32(lanes, runs.as_ptr().add(at + 1).cast());
                let (low, extra) = (_mm512_set1_epi32(0xffff), _mm512_srli_epi32::<16>(these));
                let last = _mm512_add_epi32(_mm512_and_si512(these, low), extra);
                let step = _mm512_sub_epi32(_mm512_and_si512(next, low), last);
                least = _mm512_mask_min_epi32(least, lanes, least, step);
                extras = _mm512_add_epi32(extras, extra);
            }
            let extras = _mm512_reduce_add_epi32(extras).cast_unsigned();
            (
                extras.wrapping_add(pairs as u32),
                _mm512_reduce_min_epi32(least) - 1,
            )
        }
    }

    /// Loads everything before it stores anything, for the reason given in [`super::packed`].
    #[inline(always)]
    fn many_gaps(self, values: &[Le16; MANY + 1], to: &mut [MaybeUninit<[u16; 2]>; MANY]) -> usize {
        let halves = [0, 32].map(|at| (vector_of(&values[at..]), vector_of(&values[at + 1..])));
        let mut len = 0;
        for (these, next) in halves {
            // SAFETY: `self` proves the instructions, and no store adds more than its 16 pairs.
            unsafe {
                let apart =
                    _mm512_cmpgt_epu16_mask(_mm512_sub_epi16(next, these), _mm512_set1_epi16(1));
                // Each value with the one after it: from the start of `these`, and the end of `next`.
                let low = _mm512_permutexvar_epi8(bytes!(|at| at / 4 * 2 + at % 4), these);
                let high = _mm512_permutexvar_epi8(bytes!(|at| 30 + at / 4 * 2 + at % 4), next);
                for (pairs, apart) in [(low, apart as u16), (high, (apart >> 16) as u16)] {
                    let kept = _mm512_maskz_compress_epi32(apart, pairs);
                    _mm512_storeu_si512(to.as_mut_ptr().add(len).cast(), kept);
                    len += apart.count_ones() as usize;
                }
            }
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
        self.avx2().gaps(values, done, to)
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
        let bases = vector_of(&[bases; 4]);
        for (values, to) in values.chunks_exact(8).zip(to.chunks_exact_mut(8)) {
            // SAFETY: `self` proves the instructions. The chunks are 16 bytes and 64.
            unsafe {
                let values = _mm512_cvtepu16_epi64(_mm_loadu_si128(values.as_ptr().cast()));
                _mm512_storeu_si512(to.as_mut_ptr().cast(), _mm512_add_epi64(values, bases));
            }
        }
    }

    /// The compiler would make scatters of the portable loop.
    #[inline(always)]
    fn count_up<T: Position>(self, first: u64, to: &mut [[MaybeUninit<T>; LANES]]) {
        if size_of::<T>() != size_of::<u64>() {
            return count_up_each(first, to);
        }
        // SAFETY: `self` proves the instructions, and each chunk is 64 bytes.
        unsafe {
            let mut lanes = _mm512_add_epi64(cast([first; 8]), cast([0u64, 1, 2, 3, 4, 5, 6, 7]));
            for slots in to {
                _mm512_storeu_si512(slots.as_mut_ptr().cast(), lanes);
                lanes = _mm512_add_epi64(lanes, _mm512_set1_epi64(LANES as i64));
            }
        }
    }

    #[inline(always)]
    fn run_ranges(self, runs: &[Run; LANES], base: u64, to: &mut [[MaybeUninit<u64>; 2]; LANES]) {
        /// The two low bytes of each word.
        const LOWS: u64 = 0x0303_0303_0303_0303;
        // SAFETY: `self` proves the instructions. `runs` is 32 bytes, and `to` is 128.
        unsafe {
            let runs = _mm256_loadu_si256(runs.as_ptr().cast());
            let edges =
                _mm512_castsi256_si512(_mm256_add_epi32(runs, _mm256_slli_epi32::<16>(runs)));
            let base = _mm512_set1_epi64(base.cast_signed());
            let orders = [
                bytes!(|at| at / 8 * 2 + at % 2),
                bytes!(|at| 16 + at / 8 * 2 + at % 2),
            ];
            for (order, to) in orders.into_iter().zip(to.chunks_exact_mut(4)) {
                let ranges = _mm512_mask_permutexvar_epi8(base, LOWS, order, edges);
                _mm512_storeu_si512(to.as_mut_ptr().cast(), ranges);
            }
        }
    }
}
