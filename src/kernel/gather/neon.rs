//! The block steps in NEON, where a table lookup moves bytes.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::blocks::{Blocks, WIDEST_UNPACKED, expand_slots};
use crate::kernel::features::Neon;
use crate::kernel::vector::vector_of;

/// For each choice among a vector's values of `width` bytes, where their bytes are, and how many.
const fn orders(width: usize) -> [([u8; 16], usize); 16] {
    let (mut orders, mut bits) = ([([0; 16], 0); 16], 0);
    while bits < 16 {
        let ((order, len), mut byte) = (&mut orders[bits], 0);
        while byte < 16 {
            if bits >> (byte / width) & 1 == 1 {
                order[*len] = byte as u8;
                *len += 1;
            }
            byte += 1;
        }
        bits += 1;
    }
    orders
}

/// The opposite of [`orders`]. A value that is not chosen is zero, or with `repeats`, is the one
/// before it, and then the first is always taken.
const fn spreads(width: usize, repeats: bool) -> [([u8; 16], usize); 16] {
    let (mut spreads, mut bits) = ([([0xff; 16], 0); 16], 0usize);
    while bits < 16 {
        let ((order, count), mut byte) = (&mut spreads[bits], 0);
        while byte < 16 {
            let taken = bits | repeats as usize;
            let rank = (taken & ((2 << (byte / width)) - 1)).count_ones() as usize;
            if repeats || bits >> (byte / width) & 1 == 1 {
                order[byte] = ((rank - 1) * width + byte % width) as u8;
            }
            byte += 1;
        }
        *count = (bits & ((1 << (16 / width)) - 1)).count_ones() as usize;
        bits += 1;
    }
    spreads
}

// SAFETY: `compress` stores every named value, and nothing past the 64th slot.
unsafe impl Blocks for Neon {
    const DENSE: u32 = 24;

    #[inline(always)]
    fn above(self, levels: &[u8; 64], threshold: u8) -> u64 {
        let (levels, threshold): ([uint8x16_t; 4], _) = (cast(*levels), cast([threshold; 16]));
        // SAFETY: `self` proves the instructions.
        self.bits_of_bytes(levels.map(|levels| unsafe { vcgtq_u8(levels, threshold) }))
    }

    #[inline(always)]
    unsafe fn compress<const W: usize>(self, from: *const u8, mask: u64, mut to: *mut u8) {
        let (values, orders) = (16 / W, &const { orders(W) });
        for step in 0..64 / values {
            let (order, len) = orders[(mask >> (step * values)) as usize & 15];
            // SAFETY: `self` proves the instructions. Each store starts no further into `to` than
            // its load starts into `from`, so both stay inside their 64 values.
            unsafe {
                vst1q_u8(to, vqtbl1q_u8(vld1q_u8(from.add(step * 16)), cast(order)));
                to = to.add(len);
            }
        }
    }

    #[inline(always)]
    fn expand<const W: usize>(self, values: &mut [[u8; W]], mut from: usize, mask: u64, to: usize) {
        if !matches!(W, 4 | 8) {
            return expand_slots(values, from, mask, to, 64);
        }
        let (bytes, spreads) = (values.as_flattened_mut(), &const { spreads(W, false) });
        for step in (0..4 * W).rev() {
            let (order, count) = spreads[(mask >> (step * 16 / W)) as usize & 15];
            from -= count;
            // SAFETY: `self` proves the instructions.
            let spread = unsafe { vqtbl1q_u8(vector_of(&bytes[from * W..]), cast(order)) };
            bytes[to * W + step * 16..][..16].copy_from_slice(&cast::<_, [u8; 16]>(spread));
        }
    }

    #[inline(always)]
    fn expand_ends(self, ends: &mut [i32], mut from: usize, mask: u64, to: usize) {
        let spreads = &const { spreads(4, true) };
        for step in (0..16).rev() {
            let bits = (mask >> (4 * step)) as usize & 15;
            let (order, count) = spreads[bits];
            from -= count;
            // SAFETY: `self` proves the instructions.
            let spread = unsafe { vqtbl1q_u8(vector_of(&ends[from + (bits & 1)..]), cast(order)) };
            ends[to + 4 * step + 1..][..4].copy_from_slice(&cast::<_, [i32; 4]>(spread));
        }
    }

    #[inline(always)]
    fn unpack(self, packed: &[u8], width: usize) -> Option<[u32; 64]> {
        if width > WIDEST_UNPACKED || packed.len() < 8 * width + 16 {
            return None;
        }
        // Eight indices take `width` bytes. The second four are loaded from their middle.
        let halves = [0, 4].map(|first| {
            let bits = [0, 1, 2, 3].map(|lane| (first * width % 8 + lane * width) as i32);
            let bytes = bits.map(|bit| bit / 8 * 0x0101_0101 + 0x0302_0100);
            (first * width / 8, bytes, bits.map(|bit| -(bit % 8)))
        });
        let mut out = [[[0; 4]; 2]; 8];
        for (group, out) in out.iter_mut().enumerate() {
            for (out, (start, bytes, shifts)) in out.iter_mut().zip(halves) {
                let stored = vector_of(&packed[group * width + start..]);
                // SAFETY: `self` proves the instructions.
                *out = cast::<_, [u32; 4]>(unsafe {
                    let indices = vshlq_u32(cast(vqtbl1q_u8(stored, cast(bytes))), cast(shifts));
                    vandq_u32(indices, vdupq_n_u32(!(!0 << width)))
                });
            }
        }
        Some(cast(out))
    }
}
