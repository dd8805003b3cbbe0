//! The block steps in AVX2 and BMI2.

use std::arch::x86_64::*;

use super::blocks::Blocks;
use crate::kernel::avx2::Avx2;

/// The widest index that a 32-bit lane holds at any bit offset.
const WIDEST_UNPACKED: usize = 25;

/// Four bits, each twice: the 32-bit lanes of four 64-bit values.
const DOUBLED: [u8; 16] = [
    0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f, 0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff,
];

impl Blocks for Avx2 {
    const DENSE: u32 = 12;

    #[inline(always)]
    fn extract(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pext_u64(word, mask) }
    }

    #[inline(always)]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        // SAFETY: `self` proves BMI2.
        unsafe { _pdep_u64(word, mask) }
    }

    #[inline(always)]
    fn above(self, levels: &[u8; 64], threshold: u8) -> u64 {
        let mut at_most = 0;
        for (half, levels) in levels.as_chunks::<32>().0.iter().enumerate() {
            // SAFETY: `self` proves AVX2, and the load is of the whole array.
            let bits = unsafe {
                let levels = _mm256_loadu_si256(levels.as_ptr().cast());
                let capped = _mm256_min_epu8(levels, _mm256_set1_epi8(threshold as i8));
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(capped, levels))
            };
            at_most |= u64::from(bits as u32) << (half * 32);
        }
        !at_most
    }

    #[inline(always)]
    unsafe fn compress<const W: usize>(self, from: *const u8, mask: u64, mut to: *mut u8) {
        let values = 32 / W;
        for step in 0..64 / values {
            let bits = (mask >> (step * values)) as u32 & !(!0 << values);
            // SAFETY: `self` proves AVX2. Each store starts no further into `to` than its
            // load starts into `from`, so both stay inside their 64 values.
            unsafe {
                let lanes = if W == 4 {
                    bits as u8
                } else {
                    DOUBLED[bits as usize]
                };
                let order = self.indexes_of(lanes);
                let block = _mm256_loadu_si256(from.add(step * 32).cast());
                let kept = _mm256_permutevar8x32_epi32(block, _mm256_cvtepu16_epi32(order));
                _mm256_storeu_si256(to.cast(), kept);
                to = to.add(bits.count_ones() as usize * W);
            }
        }
    }

    #[inline(always)]
    fn unpack(self, packed: &[u8], width: usize) -> Option<[u32; 64]> {
        if width > WIDEST_UNPACKED || packed.len() < 8 * width + 16 {
            return None;
        }
        let mut out = [0; 64];
        // SAFETY: `self` proves AVX2. The last load ends within `7.5 * width + 16` bytes.
        unsafe {
            // Eight indices take `width` bytes. The upper half of a vector loads from their middle.
            let (step, middle) = (width as i32, (width / 2 * 8) as i32);
            let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            let halves = _mm256_set_m128i(_mm_set1_epi32(middle), _mm_setzero_si128());
            let bits = _mm256_sub_epi32(_mm256_mullo_epi32(lanes, _mm256_set1_epi32(step)), halves);
            let first = _mm256_srli_epi32::<3>(bits);
            let bytes = _mm256_mullo_epi32(first, _mm256_set1_epi32(0x0101_0101));
            let bytes = _mm256_add_epi32(bytes, _mm256_set1_epi32(0x0302_0100));
            let shifts = _mm256_and_si256(bits, _mm256_set1_epi32(7));
            let keep = _mm256_set1_epi32(!(!0 << width));
            for (group, out) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let low = packed.as_ptr().add(group * width);
                let both = _mm256_loadu2_m128i(low.add(width / 2).cast(), low.cast());
                let indices = _mm256_srlv_epi32(_mm256_shuffle_epi8(both, bytes), shifts);
                _mm256_storeu_si256(out.as_mut_ptr().cast(), _mm256_and_si256(indices, keep));
            }
        }
        Some(out)
    }
}
