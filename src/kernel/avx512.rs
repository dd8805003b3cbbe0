//! The steps in AVX-512.
//!
//! They compress within registers and then store, since compressing to memory is slow on Zen 4.

use std::arch::x86_64::*;

use super::container::Le16;
use super::steps::Steps;

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
    #[target_feature(enable = "avx512dq,avx512vbmi,avx512vbmi2,avx512vpopcntdq")]
    pub(super) fn new() -> Self {
        Self(())
    }
}

const BYTE_INDEXES: [u8; 64] = {
    let (mut indexes, mut at) = ([0; 64], 0);
    while at < 64 {
        indexes[at] = at as u8;
        at += 1;
    }
    indexes
};

impl Steps for Avx512 {
    const PAIRS: usize = 16;

    #[inline(always)]
    unsafe fn bit_indexes(self, bits: u64, offset: u16, to: *mut u16) -> usize {
        // SAFETY: `self` proves the instructions, and the caller promises room for 64 values.
        unsafe {
            let all = _mm512_loadu_si512(BYTE_INDEXES.as_ptr().cast());
            let indexes = _mm512_maskz_compress_epi8(bits, all);
            let offset = _mm512_set1_epi16(offset as i16);
            let low = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(indexes));
            let high = _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64::<1>(indexes));
            _mm512_storeu_si512(to.cast(), _mm512_add_epi16(low, offset));
            _mm512_storeu_si512(to.add(32).cast(), _mm512_add_epi16(high, offset));
        }
        bits.count_ones() as usize
    }

    #[inline(always)]
    unsafe fn gaps(self, values: *const Le16, to: *mut u16) -> usize {
        // SAFETY: `self` proves the instructions; the caller, 17 values and room for 32.
        unsafe {
            let these = _mm512_cvtepu16_epi32(_mm256_loadu_si256(values.cast()));
            let next = _mm512_cvtepu16_epi32(_mm256_loadu_si256(values.add(1).cast()));
            let apart =
                _mm512_cmpgt_epi32_mask(_mm512_sub_epi32(next, these), _mm512_set1_epi32(1));
            let pairs = _mm512_or_si512(these, _mm512_slli_epi32::<16>(next));
            _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi32(apart, pairs));
            2 * apart.count_ones() as usize
        }
    }
}
