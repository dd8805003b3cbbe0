//! The steps in NEON. The compiler vectorizes the portable checks of arrays and runs.

use std::arch::aarch64::*;
use std::mem::MaybeUninit;

use bytemuck::cast;

use super::output::Position;
use super::steps::{LANES, Steps, WIDE, widen_each};
use crate::kernel::container::{Le16, Le64, Run};
use crate::kernel::features::Neon;
use crate::kernel::vector::vector_of;

// SAFETY: each step stores whole vectors over `to`, and counts no more lanes than they have.
unsafe impl Steps for Neon {
    type Eight = uint16x8_t;

    #[inline(always)]
    fn splat(self, value: u16) -> uint16x8_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vdupq_n_u16(value) }
    }

    #[inline(always)]
    fn add(self, left: uint16x8_t, right: &[u16; 8]) -> uint16x8_t {
        // SAFETY: `self` proves the instructions.
        unsafe { vaddq_u16(left, cast(*right)) }
    }

    #[inline(always)]
    fn values(self, eight: uint16x8_t) -> [u16; 8] {
        cast(eight)
    }

    #[inline(always)]
    fn nonzero_bytes(self, words: [u64; 8]) -> u64 {
        let bytes: [uint8x16_t; 4] = cast(words);
        // SAFETY: `self` proves the instructions.
        self.bits_of_bytes(bytes.map(|bytes| unsafe { vtstq_u8(bytes, bytes) }))
    }

    #[inline(always)]
    fn changes(self, words: &[Le64; 8], before: u64) -> [u64; 8] {
        let (mut pairs, mut earlier): ([uint64x2_t; 4], _) = (cast(*words), cast([before; 2]));
        for pair in &mut pairs {
            // SAFETY: `self` proves the instructions.
            unsafe {
                let below = vextq_u64::<1>(std::mem::replace(&mut earlier, *pair), *pair);
                *pair = veorq_u64(*pair, vsriq_n_u64::<63>(vshlq_n_u64::<1>(*pair), below));
            }
        }
        cast(pairs)
    }

    #[inline(always)]
    fn gaps(
        self,
        values: &[Le16; LANES + 1],
        done: usize,
        to: &mut [MaybeUninit<[u16; 2]>; LANES],
    ) -> usize {
        let (these, next) = (vector_of(values), vector_of(&values[1..]));
        // SAFETY: `self` proves the instructions, and `to` is 32 bytes.
        unsafe {
            let apart = vcgtq_u16(vsubq_u16(next, these), vdupq_n_u16(1));
            let apart = self.bits_of_lanes(apart) & 0xff << done;
            let [these, next] = [these, next].map(|lanes| self.compress_lanes(lanes, apart));
            vst2q_u16(to.as_mut_ptr().cast(), uint16x8x2_t(these, next));
            self.ones(apart)
        }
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
        let bases = cast(bases);
        for (values, to) in values.chunks_exact(4).zip(to.chunks_exact_mut(4)) {
            // SAFETY: `self` proves the instructions, and the chunk of `to` is 32 bytes.
            unsafe {
                let (values, to) = (vmovl_u16(vector_of(values)), to.as_mut_ptr().cast::<u64>());
                vst1q_u64(to, vaddw_u32(bases, vget_low_u32(values)));
                vst1q_u64(to.add(2), vaddw_high_u32(bases, values));
            }
        }
    }

    #[inline(always)]
    fn run_ranges(self, runs: &[Run; LANES], base: u64, to: &mut [[MaybeUninit<u64>; 2]; LANES]) {
        let runs: [uint32x4_t; 2] = cast(*runs);
        // SAFETY: `self` proves the instructions.
        let edges = runs.map(|runs| unsafe { vaddq_u32(runs, vshlq_n_u32::<16>(runs)) });
        let to = to.as_flattened_mut().first_chunk_mut();
        self.widen(&cast(edges), [base; 2], to.expect("a run has two edges"));
    }
}
