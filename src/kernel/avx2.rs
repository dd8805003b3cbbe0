//! The steps in AVX2, which has no compress instruction: a table of bit indexes stands in for it.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::container::{Le16, Run};
use super::output::Position;
use super::packed::{Marks, PASS, Packed, Words};
use super::steps::{BIT_INDEXES, LANES, MANY, Scalar, Steps, WIDE, widen_each};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn new() -> Self {
        Self(())
    }

    #[inline(always)]
    fn indexes_of(self, byte: u8) -> __m128i {
        // SAFETY: a row of the table is 16 aligned bytes.
        unsafe { _mm_load_si128(BIT_INDEXES.0[usize::from(byte)].as_ptr().cast()) }
    }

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
            let order = _mm256_cvtepu16_epi32(self.indexes_of(apart));
            (_mm256_permutevar8x32_epi32(pairs, order), self.ones(apart))
        }
    }
}

impl Steps for Avx2 {
    type Eight = __m128i;

    const SPARSE_BYTES: usize = 6;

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
    fn changes(self, words: [u64; 8], mut before: u64) -> [u64; 8] {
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

    /// Moves the marked bytes together, each with its place, and packs them as if they were dense.
    #[inline(always)]
    fn pack_sparse(self, packed: &mut Packed<'_>, words: &Words, marks: &Marks, enough: usize) {
        let mut bytes: Words = [[0; 8]; _];
        let mut places = [MaybeUninit::<u16>::uninit(); 8 * (PASS + 1)];
        let (mut len, mut ahead) = (0, marks[0]);
        // SAFETY: `self` proves the instructions. Each of `PASS` words adds at most 8 to `len`, and
        // a store takes 8 from there. The last stores complete the last word that is read.
        unsafe {
            let (to_bytes, to_places) = (bytes.as_mut_ptr().cast::<u8>(), places.as_mut_ptr());
            let mut offsets = _mm_setzero_si128();
            for (words, &next) in words.as_chunks::<8>().0.iter().zip(&marks[1..]) {
                let marks = std::mem::replace(&mut ahead, next);
                for (at, word) in words.iter().enumerate() {
                    let marks = (marks >> (8 * at)) as u8;
                    let order = self.indexes_of(marks);
                    let word = _mm_loadl_epi64(word.as_ptr().cast());
                    let kept = _mm_shuffle_epi8(word, _mm_packus_epi16(order, order));
                    _mm_storel_epi64(to_bytes.add(len).cast(), kept);
                    let places = _mm_add_epi16(_mm_slli_epi16::<3>(order), offsets);
                    _mm_storeu_si128(to_places.add(len).cast(), places);
                    offsets = _mm_add_epi16(offsets, _mm_set1_epi16(64));
                    len += self.ones(marks);
                }
            }
            _mm_storel_epi64(to_bytes.add(len).cast(), _mm_setzero_si128());
            _mm_storeu_si128(to_places.add(len).cast(), _mm_setzero_si128());
            packed.push_words(
                self,
                &bytes,
                len.div_ceil(8),
                enough,
                #[inline(always)]
                |word, byte| {
                    let places = _mm_loadu_si128(to_places.add(8 * word).cast());
                    _mm_shuffle_epi8(places, _mm_set1_epi16(0x100 + 0x202 * byte as i16))
                },
            );
        }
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
