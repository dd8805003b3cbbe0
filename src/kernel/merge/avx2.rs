//! The steps of a merge in AVX2.

use std::arch::x86_64::*;

use super::comparisons::{BLOCK, Block, Comparisons, STRIDE, padded};
use super::weave::{Network, weave};
use crate::kernel::bit_indexes::indexes_of;
use crate::kernel::container::{Interval, Le16};
use crate::kernel::features::Avx2;
use crate::kernel::vector::vector_of;

impl Avx2 {
    /// The lesser and the greater of each pair of lanes.
    #[inline(always)]
    fn order(self, [one, other]: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the instructions.
        unsafe { [_mm256_min_epu16(one, other), _mm256_max_epu16(one, other)] }
    }

    /// The low halves, and the high halves.
    #[inline(always)]
    fn transpose(self, [one, other]: [__m256i; 2]) -> [__m256i; 2] {
        // SAFETY: `self` proves the instructions.
        unsafe {
            [
                _mm256_permute2x128_si256::<0x20>(one, other),
                _mm256_permute2x128_si256::<0x31>(one, other),
            ]
        }
    }
}

impl Comparisons for Avx2 {
    #[inline(always)]
    fn add_hits<const RANK: bool, T: Interval, const N: usize>(
        self,
        values: &[Le16],
        others: &[T; N],
        hits: &mut [u16; BLOCK],
    ) {
        let lanes: __m256i = bytemuck::cast(padded(values));
        let mut sums = bytemuck::cast(*hits);
        for other in others {
            let [start, extra] = other.start_and_extra();
            // SAFETY: `self` proves the instructions.
            unsafe {
                let splat = |value: u16| bytemuck::cast([value; BLOCK]);
                let excess = match RANK {
                    true => _mm256_subs_epu16(lanes, splat(other.highest())),
                    false => _mm256_subs_epu16(_mm256_sub_epi16(lanes, splat(start)), splat(extra)),
                };
                sums = _mm256_sub_epi16(sums, _mm256_cmpeq_epi16(excess, splat(0)));
            }
        }
        *hits = bytemuck::cast(sums);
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
        unsafe {
            let equal = _mm_cmpeq_epi16(bytemuck::cast(*left), bytemuck::cast(*right));
            let equal = _mm_movemask_epi8(_mm_packs_epi16(equal, equal)) as u8;
            let kept = if if_equal { equal } else { !equal };
            let lows = _mm_mullo_epi16(indexes_of(kept), _mm_set1_epi16(0x0202));
            let order = _mm_add_epi16(lows, _mm_set1_epi16(0x0100));
            *to = bytemuck::cast(_mm_shuffle_epi8(bytemuck::cast(*values), order));
            kept.count_ones() as usize
        }
    }

    #[inline(always)]
    fn weave(self, sides: [&[Le16]; 2], scratch: &mut [Le16], out: &mut [Le16]) -> Option<usize> {
        Some(weave(self, sides, scratch, out))
    }
}

impl Network for Avx2 {
    #[inline(always)]
    fn followers(self, block: &Block, next: &Block) -> Block {
        let block = vector_of(block);
        // SAFETY: `self` proves the instructions.
        bytemuck::cast(unsafe {
            let middle = _mm256_permute2x128_si256::<0x21>(block, vector_of(next));
            _mm256_alignr_epi8::<2>(middle, block)
        })
    }

    /// Interleaving stays within a vector's halves. So after the first round, the lower block goes
    /// to the low halves and the higher to the high ones.
    #[inline(always)]
    fn merge(self, one: &Block, other: &Block) -> [Block; 2] {
        let backwards = [[14u8, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1]; 2];
        // SAFETY: `self` proves the instructions.
        unsafe {
            let other = _mm256_shuffle_epi8(vector_of(other), vector_of(&backwards));
            let other = _mm256_permute4x64_epi64::<0x4e>(other);
            let mut pair = self.transpose(self.order([vector_of(one), other]));
            for _ in 0..BLOCK.ilog2() {
                let [low, high] = self.order(pair);
                pair = [
                    _mm256_unpacklo_epi16(low, high),
                    _mm256_unpackhi_epi16(low, high),
                ];
            }
            bytemuck::cast(self.transpose(pair))
        }
    }
}
