//! The steps in AVX2, which has no compress instruction: a table of bit indexes stands in for it.

use std::arch::x86_64::*;

use super::container::Le16;
use super::steps::{BIT_INDEXES, Steps};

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
}

impl Steps for Avx2 {
    const PAIRS: usize = 8;

    #[inline(always)]
    unsafe fn bit_indexes(self, bits: u64, offset: u16, to: *mut u16) -> usize {
        let mut len = 0;
        // SAFETY: `self` proves the instructions. `len` is at most 56 at a store of eight values.
        unsafe {
            let mut offset = _mm_set1_epi16(offset as i16);
            for byte in bits.to_le_bytes() {
                let indexes = _mm_add_epi16(self.indexes_of(byte), offset);
                _mm_storeu_si128(to.add(len).cast(), indexes);
                offset = _mm_add_epi16(offset, _mm_set1_epi16(8));
                len += byte.count_ones() as usize;
            }
        }
        len
    }

    #[inline(always)]
    unsafe fn gaps(self, values: *const Le16, to: *mut u16) -> usize {
        // SAFETY: `self` proves the instructions; the caller, nine values and room for sixteen.
        unsafe {
            let these = _mm256_cvtepu16_epi32(_mm_loadu_si128(values.cast()));
            let next = _mm256_cvtepu16_epi32(_mm_loadu_si128(values.add(1).cast()));
            let apart = _mm256_cmpgt_epi32(_mm256_sub_epi32(next, these), _mm256_set1_epi32(1));
            let apart = _mm256_movemask_ps(_mm256_castsi256_ps(apart)) as u8;
            let pairs = _mm256_or_si256(these, _mm256_slli_epi32::<16>(next));
            let order = _mm256_cvtepu16_epi32(self.indexes_of(apart));
            _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(pairs, order));
            2 * apart.count_ones() as usize
        }
    }
}
