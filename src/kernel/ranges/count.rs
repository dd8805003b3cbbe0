//! Counting in a bitset. These are reductions without branches, which the compiler vectorizes.

use super::steps::Steps;
use crate::kernel::container::Le64;

/// [`count_bitset_ranges`], but it may stop at any count from `enough` up.
#[inline(always)]
pub(super) fn count_ranges_up_to(steps: impl Steps, words: &[Le64], enough: usize) -> usize {
    /// A first word, and then whole vectors.
    const STRIDE: usize = 1 + 128;
    let (mut ranges, mut open) = (0, 0);
    for words in words.chunks(STRIDE) {
        ranges += count_bitset_ranges(steps, words) as usize - usize::from(open & words[0][0]);
        if ranges >= enough {
            break;
        }
        open = words[words.len() - 1][7] >> 7;
    }
    ranges
}

/// How many maximal ranges the set bits make.
#[inline(always)]
pub(super) fn count_bitset_ranges(_: impl Steps, words: &[Le64]) -> u32 {
    let starts = |word: Le64, before: Le64| {
        let (word, before) = (u64::from_le_bytes(word), u64::from_le_bytes(before));
        u64::from((word & !(word << 1 | before >> 63)).count_ones())
    };
    let pairs = words[1..].iter().zip(words);
    let later = pairs.map(|(&word, &before)| starts(word, before));
    later.fold(starts(words[0], [0; 8]), u64::wrapping_add) as u32
}

#[inline(always)]
pub(super) fn count_bits(_: impl Steps, words: &[Le64]) -> u64 {
    let ones = |&word| u64::from(u64::from_ne_bytes(word).count_ones());
    words.iter().map(ones).fold(0, u64::wrapping_add)
}

/// The index of the set bit that has `n` others between `from` and itself; or, if there is none,
/// how many bits are set from `from` on.
#[inline(always)]
pub(super) fn nth_bit(steps: impl Steps, words: &[Le64], from: u32, n: u32) -> Result<u32, u32> {
    const STRIDE: usize = 32;
    let mut at = from as usize / 64;
    let mut word = u64::from_le_bytes(*words.get(at).ok_or(0u32)?) & !0 << (from % 64);
    let mut left = n;
    while word.count_ones() <= left {
        left -= word.count_ones();
        at += 1;
        if at.is_multiple_of(STRIDE) {
            for block in words[at..].as_chunks::<STRIDE>().0 {
                let ones = count_bits(steps, block) as u32;
                if ones > left {
                    break;
                }
                left -= ones;
                at += STRIDE;
            }
        }
        word = u64::from_le_bytes(*words.get(at).ok_or(n - left)?);
    }
    let mut bit = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (word >> bit & ((1 << width) - 1)).count_ones();
        let passed = u32::from(below <= left);
        left -= below * passed;
        bit += width * passed;
    }
    Ok(at as u32 * 64 + bit)
}
