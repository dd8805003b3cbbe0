//! Counting and checking. These are reductions without branches, which the compiler vectorizes.

use super::container::{Le16, Le64, Run, SPAN, run_bounds};
use super::steps::Steps;

/// What a container holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Survey {
    pub(crate) cardinality: u32,
    /// How many maximal ranges its values make.
    pub(crate) ranges: u32,
}

/// `None` unless there are values and they ascend strictly.
#[inline(always)]
pub(super) fn survey_array(_: impl Steps, values: &[Le16]) -> Option<Survey> {
    let (mut least_step, mut gaps) = (u16::MAX, 0u16);
    for (&value, &next) in values.iter().zip(values.get(1..)?) {
        let step = u16::from_le_bytes(next).saturating_sub(u16::from_le_bytes(value));
        least_step = least_step.min(step);
        gaps = gaps.wrapping_add(u16::from(step > 1));
    }
    (least_step > 0).then_some(Survey {
        cardinality: values.len() as u32,
        ranges: u32::from(gaps) + 1,
    })
}

#[inline(always)]
pub(super) fn survey_bitset(_: impl Steps, words: &[Le64]) -> Survey {
    // Both counts share one sum: the bits in its low half, the starts of ranges in its high half.
    let tally = |word: u64, before: u64| {
        let starts = word & !(word << 1 | before >> 63);
        u64::from(word.count_ones()) | u64::from(starts.count_ones()) << 32
    };
    let mut sum = tally(u64::from_le_bytes(words[0]), 0);
    for (&before, &word) in words.iter().zip(&words[1..]) {
        sum += tally(u64::from_le_bytes(word), u64::from_le_bytes(before));
    }
    Survey {
        cardinality: sum as u32,
        ranges: (sum >> 32) as u32,
    }
}

/// `None` unless there are runs, and they ascend without overlap inside the container.
#[inline(always)]
pub(super) fn survey_runs(_: impl Steps, runs: &[Run]) -> Option<Survey> {
    let (last_start, last_end) = run_bounds(*runs.last()?);
    let (mut cardinality, mut ranges, mut least_gap) = (last_end - last_start, 1u32, 0);
    for (&run, &next) in runs.iter().zip(&runs[1..]) {
        let (start, end) = run_bounds(run);
        let gap = run_bounds(next).0 as i32 - end as i32;
        least_gap = least_gap.min(gap);
        ranges = ranges.wrapping_add(u32::from(gap > 0));
        cardinality = cardinality.wrapping_add(end - start);
    }
    (least_gap == 0 && last_end <= SPAN).then_some(Survey {
        cardinality,
        ranges,
    })
}

#[inline(always)]
pub(super) fn count_bits(_: impl Steps, words: &[Le64]) -> u64 {
    let ones = |&word| u64::from(u64::from_ne_bytes(word).count_ones());
    words.iter().map(ones).fold(0, u64::wrapping_add)
}

#[inline(always)]
pub(super) fn count_in_runs(_: impl Steps, runs: &[Run]) -> u32 {
    let extra = |&run| u32::from_le_bytes(run) >> 16;
    runs.iter().map(extra).fold(0, u32::wrapping_add) + runs.len() as u32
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
