//! The block steps in AVX2.

use std::arch::x86_64::*;

use super::blocks::{Blocks, WIDEST_UNPACKED, expand_slots};
use crate::kernel::bit_indexes::indexes_of;
use crate::kernel::features::Avx2;
use crate::kernel::vector::vector_of;

/// Four bits, each twice: the 32-bit lanes of four 64-bit values.
const DOUBLED: [u8; 16] = [
    0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f, 0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff,
];

/// For each bit of a byte, how many are set up to it, itself included.
static RANKS: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) & ((2 << (at % 8)) - 1)).count_ones() as u8;
        at += 1;
    }
    table
};

impl Avx2 {
    #[inline(always)]
    fn ranks(self, bits: u8) -> __m256i {
        let ranks = i64::from_le_bytes(RANKS[usize::from(bits)]);
        // SAFETY: `self` proves the instructions.
        unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(ranks)) }
    }
}

// SAFETY: `compress` stores every named value, and nothing past the 64th slot.
unsafe impl Blocks for Avx2 {
    const DENSE: u32 = 12;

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
                let order = indexes_of(lanes);
                let block = _mm256_loadu_si256(from.add(step * 32).cast());
                let kept = _mm256_permutevar8x32_epi32(block, _mm256_cvtepu16_epi32(order));
                _mm256_storeu_si256(to.cast(), kept);
                to = to.add(bits.count_ones() as usize * W);
            }
        }
    }

    #[inline(always)]
    fn expand<const W: usize>(self, values: &mut [[u8; W]], mut from: usize, mask: u64, to: usize) {
        if !matches!(W, 4 | 8) {
            return expand_slots(values, from, mask, to, 64);
        }
        let (bytes, count) = (values.as_flattened_mut(), 32 / W);
        for step in (0..64 / count).rev() {
            let bits = (mask >> (step * count)) as usize & !(!0 << count);
            let lanes = if W == 4 { bits as u8 } else { DOUBLED[bits] };
            from -= bits.count_ones() as usize;
            let (dense, ranks) = (vector_of(&bytes[from * W..]), self.ranks(lanes));
            // SAFETY: `self` proves the instructions.
            let spread: [u8; 32] = bytemuck::cast(unsafe {
                // A lane that is present has one more up to it than below it.
                let below = self.ranks(lanes << 1);
                let is_null = _mm256_cmpeq_epi32(ranks, below);
                _mm256_andnot_si256(is_null, _mm256_permutevar8x32_epi32(dense, below))
            });
            bytes[to * W + step * 32..][..32].copy_from_slice(&spread);
        }
    }

    #[inline(always)]
    fn expand_ends(self, ends: &mut [i32], mut from: usize, mask: u64, to: usize) {
        for (step, bits) in mask.to_le_bytes().into_iter().enumerate().rev() {
            from -= bits.count_ones() as usize;
            let dense = vector_of(&ends[from + usize::from(bits & 1)..]);
            // SAFETY: `self` proves the instructions.
            let spread: [i32; 8] = bytemuck::cast(unsafe {
                _mm256_permutevar8x32_epi32(dense, self.ranks(bits & !1))
            });
            ends[to + 8 * step + 1..][..8].copy_from_slice(&spread);
        }
    }

    #[inline(always)]
    fn unpack_bytes(self, packed: &[u8], width: usize) -> Option<[u8; 64]> {
        if width > 4 || packed.len() < 32 {
            return None;
        }
        let mut out = [[0; 32]; 2];
        // SAFETY: `self` proves the instructions.
        unsafe {
            // Each word takes the bytes of eight values, and then its groups are halved three times.
            let words = bytemuck::cast([0, 1, 2, 3].map(|word: u8| [word; 8]));
            let starts = _mm256_mullo_epi16(words, _mm256_set1_epi16(width as i16));
            let order = _mm256_add_epi8(starts, _mm256_set1_epi32(0x0302_0100));
            for (half, out) in out.iter_mut().enumerate() {
                let stored = _mm256_broadcastsi128_si256(vector_of(&packed[4 * width * half..]));
                let mut words = _mm256_shuffle_epi8(stored, order);
                for (values, each_group) in [(4, 1), (2, 0x1_0000_0001), (1, 0x1_0001_0001_0001)] {
                    let low = _mm256_set1_epi64x(((1 << (values * width)) - 1) * each_group);
                    let apart = _mm256_set1_epi64x((values * (8 - width)) as i64);
                    let high = _mm256_sllv_epi64(low, _mm256_set1_epi64x(8 * values as i64));
                    let moved = _mm256_and_si256(_mm256_sllv_epi64(words, apart), high);
                    words = _mm256_or_si256(_mm256_and_si256(words, low), moved);
                }
                *out = bytemuck::cast::<_, [u8; 32]>(words);
            }
        }
        Some(bytemuck::cast(out))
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
