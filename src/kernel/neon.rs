//! What NEON lacks and every family needs: a comparison as bits, and lanes compressed by bits.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::bit_indexes::BIT_INDEXES;
use super::features::Neon;

impl Neon {
    /// A bit for each byte of four comparisons.
    #[inline(always)]
    pub(super) fn bits_of_bytes(self, [a, b, c, d]: [uint8x16_t; 4]) -> u64 {
        let weights = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
        // SAFETY: `self` proves the instructions.
        unsafe {
            let low = vpaddq_u8(vandq_u8(a, weights), vandq_u8(b, weights));
            let high = vpaddq_u8(vandq_u8(c, weights), vandq_u8(d, weights));
            let halves = vpaddq_u8(low, high);
            vgetq_lane_u64::<0>(cast(vpaddq_u8(halves, halves)))
        }
    }

    /// A bit for each lane of a comparison.
    #[inline(always)]
    pub(super) fn bits_of_lanes(self, lanes: uint16x8_t) -> u8 {
        let weights = cast([1u16, 2, 4, 8, 16, 32, 64, 128]);
        // SAFETY: `self` proves the instructions.
        unsafe { vaddvq_u16(vandq_u16(lanes, weights)) as u8 }
    }

    /// The lanes that `bits` names, moved down side by side.
    #[inline(always)]
    pub(super) fn compress_lanes(self, lanes: uint16x8_t, bits: u8) -> uint16x8_t {
        let indexes = cast(BIT_INDEXES.0[usize::from(bits)]);
        // SAFETY: `self` proves the instructions.
        unsafe {
            let order = vmlaq_n_u16(vdupq_n_u16(0x0100), indexes, 0x0202);
            cast(vqtbl1q_u8(cast(lanes), cast(order)))
        }
    }
}
