//! The steps of a merge in NEON, where a block is two vectors.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::comparisons::{BLOCK, Block, Comparisons, STRIDE, padded};
use super::weave::{Network, weave};
use crate::kernel::container::{Interval, Le16};
use crate::kernel::features::Neon;

type Halves = [uint16x8_t; 2];

impl Comparisons for Neon {
    #[inline(always)]
    fn add_hits<const RANK: bool, T: Interval, const N: usize>(
        self,
        values: &[Le16],
        others: &[T; N],
        hits: &mut [u16; BLOCK],
    ) {
        let (lanes, mut sums): (Halves, Halves) = (cast(padded(values)), cast(*hits));
        for other in others {
            let [start, extra] = other.start_and_extra();
            for (sums, lanes) in sums.iter_mut().zip(lanes) {
                // SAFETY: `self` proves the instructions.
                unsafe {
                    let is_hit = match RANK {
                        true => vcleq_u16(lanes, vdupq_n_u16(other.highest())),
                        false => {
                            vcleq_u16(vsubq_u16(lanes, vdupq_n_u16(start)), vdupq_n_u16(extra))
                        }
                    };
                    *sums = vsubq_u16(*sums, is_hit);
                }
            }
        }
        *hits = cast(sums);
    }

    #[inline(always)]
    fn keep(
        self,
        values: &[Le16; STRIDE],
        [left, right]: [&[Le16; STRIDE]; 2],
        if_equal: bool,
        to: &mut [Le16; STRIDE],
    ) -> usize {
        // SAFETY: `self` proves the instructions.
        let equal = self.bits_of_lanes(unsafe { vceqq_u16(cast(*left), cast(*right)) });
        let kept = if if_equal { equal } else { !equal };
        *to = cast(self.compress_lanes(cast(*values), kept));
        kept.count_ones() as usize
    }

    #[inline(always)]
    fn weave(self, sides: [&[Le16]; 2], scratch: &mut [Le16], out: &mut [Le16]) -> Option<usize> {
        Some(weave(self, sides, scratch, out))
    }
}

impl Network for Neon {
    #[inline(always)]
    fn followers(self, block: &Block, next: &Block) -> Block {
        let [[low, high], [next, _]]: [Halves; 2] = cast([*block, *next]);
        // SAFETY: `self` proves the instructions.
        cast(unsafe { [vextq_u16::<1>(low, high), vextq_u16::<1>(high, next)] })
    }

    #[inline(always)]
    fn merge(self, one: &Block, other: &Block) -> [Block; 2] {
        let backwards = cast([14u8, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1]);
        let [low, high]: [uint8x16_t; 2] = cast(*other);
        // SAFETY: `self` proves the instructions.
        let other = [high, low].map(|half| unsafe { vqtbl1q_u8(half, backwards) });
        let mut both: [Halves; 2] = [cast(*one), cast(other)];
        for _ in 0..=BLOCK.ilog2() {
            let [one, other] = both;
            // SAFETY: `self` proves the instructions.
            both = [0, 1].map(|at| unsafe {
                let (low, high) = (vminq_u16(one[at], other[at]), vmaxq_u16(one[at], other[at]));
                [vzip1q_u16(low, high), vzip2q_u16(low, high)]
            });
        }
        cast(both)
    }
}
