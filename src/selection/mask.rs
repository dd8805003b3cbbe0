//! A window of a selection as a bit mask, built from whole words wherever the container has them.

use super::store::{Part, Store};
use crate::kernel::{Container, Le16, Le64, run_bounds};

impl Store {
    /// Overwrites `len.div_ceil(64)` words: bit `i` says whether `start + i` is selected.
    pub(super) fn fill_mask(&self, near: usize, start: u64, len: usize, words: &mut [u64]) {
        let words = &mut words[..len.div_ceil(64)];
        words.fill(0);
        for part in self.window(near, start, len as u64) {
            let first = (part.keyed.key << 16) + u64::from(part.from);
            part.set_bits(words, (first - start) as usize);
        }
    }
}

impl Part<'_> {
    /// Sets a bit for each value, with the value `from` at bit `at`. No bit from `at` on is set yet.
    pub(super) fn set_bits(self, words: &mut [u64], at: usize) {
        let (from, to) = (self.from as usize, self.to as usize);
        match self.trimmed() {
            Container::Array(values) => set_values(words, values, at.wrapping_sub(from)),
            Container::Bitset(source) => copy_bits(words, at, source, from, to),
            Container::Runs(runs) => {
                for (start, end) in runs.iter().map(|&run| run_bounds(run)) {
                    let (start, end) = (from.max(start as usize), to.min(end as usize));
                    set_interval(words, at + (start - from), at + (end - from));
                }
            }
        }
    }
}

fn set_values(words: &mut [u64], values: &[Le16], shift: usize) {
    for &value in values {
        let bit = shift.wrapping_add(u16::from_le_bytes(value).into());
        words[bit / 64] |= 1 << (bit % 64);
    }
}

/// Sets the bits `start..end`, of which there is at least one.
#[inline]
pub(super) fn set_interval(words: &mut [u64], start: usize, end: usize) {
    let last = end - 1;
    let (head, tail) = (!0 << (start % 64), !0 >> (63 - last % 64));
    match &mut words[start / 64..=last / 64] {
        [only] => *only |= head & tail,
        [first, between @ .., last] => {
            *first |= head;
            match between.len() {
                0 => {}
                // A call of `memset` would cost more than these.
                len @ ..=8 => (0..8).for_each(|at| between[at.min(len - 1)] = !0),
                _ => between.fill(!0),
            }
            *last |= tail;
        }
        [] => {}
    }
}

/// Copies the bits `from..to` of `source` to `words`, from bit `at` on.
fn copy_bits(words: &mut [u64], at: usize, source: &[Le64], mut from: usize, to: usize) {
    let mut index = at / 64;
    if !at.is_multiple_of(64) {
        let len = (64 - at % 64).min(to - from);
        words[index] |= few_bits(source, from, len) << (at % 64);
        from += len;
        index += 1;
    }
    let (whole, shift) = ((to - from) / 64, from % 64);
    let targets = words[index..index + whole].iter_mut();
    let lows = source[from / 64..]
        .iter()
        .map(|&word| u64::from_le_bytes(word));
    if shift == 0 {
        targets.zip(lows).for_each(|(target, low)| *target = low);
    } else {
        for ((target, low), &high) in targets.zip(lows).zip(&source[from / 64 + 1..]) {
            *target = low >> shift | u64::from_le_bytes(high) << (64 - shift);
        }
    }
    from += whole * 64;
    if from < to {
        words[index + whole] = few_bits(source, from, to - from);
    }
}

/// `len` bits from bit `from` on, where `len` is under 64.
fn few_bits(source: &[Le64], from: usize, len: usize) -> u64 {
    let word = |index: usize| u64::from_le_bytes(source.get(index).copied().unwrap_or_default());
    let both = u128::from(word(from / 64)) | u128::from(word(from / 64 + 1)) << 64;
    (both >> (from % 64)) as u64 & !(!0 << len)
}
