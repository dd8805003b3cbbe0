//! The block steps in AVX-512, which compresses and expands a vector by a mask.
//!
//! It does so between registers. Zen 4 runs the forms that go to memory in microcode.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::blocks::{Blocks, WIDEST_UNPACKED, expand_slots};
use crate::kernel::features::Avx512;
use crate::kernel::vector::vector_of;

/// The index of each 32-bit lane.
const LANE_INDEXES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

// SAFETY: `compress` stores every named value, and nothing past the 64th slot.
unsafe impl Blocks for Avx512 {
    const DENSE: u32 = 4;

    #[inline(always)]
    fn above(self, levels: &[u8; 64], threshold: u8) -> u64 {
        // SAFETY: `self` proves the instructions.
        unsafe {
            _mm512_cmpgt_epu8_mask(vector_of(levels), _mm512_set1_epi8(threshold.cast_signed()))
        }
    }

    #[inline(always)]
    unsafe fn compress<const W: usize>(self, from: *const u8, mask: u64, mut to: *mut u8) {
        let values = 64 / W;
        for step in 0..W {
            let bits = mask >> (step * values) & !(!0 << values);
            // SAFETY: `self` proves the instructions. Each store starts no further into `to` than
            // its load starts into `from`, so both stay inside their 64 values.
            unsafe {
                let block = _mm512_loadu_si512(from.add(step * 64).cast());
                let kept = match W {
                    4 => _mm512_maskz_compress_epi32(bits as u16, block),
                    _ => _mm512_maskz_compress_epi64(bits as u8, block),
                };
                _mm512_storeu_si512(to.cast(), kept);
                to = to.add(bits.count_ones() as usize * W);
            }
        }
    }

    #[inline(always)]
    fn expand<const W: usize>(self, values: &mut [[u8; W]], mut from: usize, mask: u64, to: usize) {
        if !matches!(W, 1 | 2 | 4 | 8) {
            return expand_slots(values, from, mask, to, 64);
        }
        let (bytes, lanes) = (values.as_flattened_mut(), 64 / W);
        for step in (0..W).rev() {
            let bits = mask >> (step * lanes) & !0 >> (64 - lanes);
            from -= bits.count_ones() as usize;
            let dense = vector_of(&bytes[from * W..]);
            // SAFETY: `self` proves the instructions.
            let spread = unsafe {
                match W {
                    1 => _mm512_maskz_expand_epi8(bits, dense),
                    2 => _mm512_maskz_expand_epi16(bits as u32, dense),
                    4 => _mm512_maskz_expand_epi32(bits as u16, dense),
                    _ => _mm512_maskz_expand_epi64(bits as u8, dense),
                }
            };
            bytes[to * W + step * 64..][..64].copy_from_slice(&cast::<_, [u8; 64]>(spread));
        }
    }

    #[inline(always)]
    fn expand_ends(self, ends: &mut [i32], mut from: usize, mask: u64, to: usize) {
        // A slot's end is as far after the first slot's as there are bits between, its own included.
        let between = vector_of(&LANE_INDEXES.map(|lane| (2u32 << lane) - 2));
        for step in (0..4).rev() {
            let bits = (mask >> (16 * step)) as u16;
            from -= bits.count_ones() as usize;
            let dense = vector_of(&ends[from + usize::from(bits & 1)..]);
            // SAFETY: `self` proves the instructions.
            let spread: [i32; 16] = cast(unsafe {
                let bits = _mm512_and_si512(_mm512_set1_epi32(bits.into()), between);
                _mm512_permutexvar_epi32(_mm512_popcnt_epi32(bits), dense)
            });
            ends[to + 16 * step + 1..][..16].copy_from_slice(&spread);
        }
    }

    #[inline(always)]
    fn unpack_bytes(self, packed: &[u8], width: usize) -> Option<[u8; 64]> {
        let packed = cast(*packed.first_chunk::<64>()?);
        // Each word takes the `width` bytes of eight values, and each of its bytes one of those.
        let words = cast([0, 1, 2, 3, 4, 5, 6, 7].map(|word: u8| [word; 8]));
        let bytes = cast([[0u8, 1, 2, 3, 4, 5, 6, 7]; 8]);
        // SAFETY: `self` proves the instructions.
        Some(cast(unsafe {
            let widths = _mm512_set1_epi16(width as i16);
            let order = _mm512_add_epi8(_mm512_mullo_epi16(words, widths), bytes);
            let eights = _mm512_permutexvar_epi8(order, packed);
            let values = _mm512_multishift_epi64_epi8(_mm512_mullo_epi16(bytes, widths), eights);
            _mm512_and_si512(values, _mm512_set1_epi8(!(!0 << width) as i8))
        }))
    }

    #[inline(always)]
    fn unpack(self, packed: &[u8], width: usize) -> Option<[u32; 64]> {
        if width > WIDEST_UNPACKED || packed.len() < 8 * width {
            return None;
        }
        let mut out = [0; 64];
        // SAFETY: `self` proves the instructions. Sixteen indices take `2 * width` bytes, and each
        // of the four loads is masked to those.
        unsafe {
            let bits =
                _mm512_mullo_epi32(vector_of(&LANE_INDEXES), _mm512_set1_epi32(width as i32));
            let first = _mm512_srli_epi32::<3>(bits);
            let bytes = _mm512_mullo_epi32(first, _mm512_set1_epi32(0x0101_0101));
            let bytes = _mm512_add_epi32(bytes, _mm512_set1_epi32(0x0302_0100));
            let shifts = _mm512_and_si512(bits, _mm512_set1_epi32(7));
            let keep = _mm512_set1_epi32(!(!0 << width));
            for (group, out) in out.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                let from = packed.as_ptr().add(2 * width * group);
                let stored = _mm512_maskz_loadu_epi8(!(!0 << (2 * width)), from.cast());
                let indices = _mm512_srlv_epi32(_mm512_permutexvar_epi8(bytes, stored), shifts);
                *out = cast(_mm512_and_si512(indices, keep));
            }
        }
        Some(out)
    }
}
