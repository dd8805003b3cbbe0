//! From one mask to another: rows to level entries, entries to values, and levels to masks.
//!
//! Each function appends to its `out`.

use super::bits::{BitSlice, Bits, low_bits};
use super::blocks::Blocks;
use super::moves::Moves;

#[inline(always)]
pub(super) fn count(_: impl Copy, bits: BitSlice<'_>) -> usize {
    let (words, before, after) = bits.stored();
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return 0;
    };
    let mut count = 0;
    for word in words {
        count += word.count_ones() as usize;
    }
    count - ((first & before).count_ones() + (last & after).count_ones()) as usize
}

/// The index of the set bit that has `n` others before it, or the length if there is none.
#[inline(always)]
pub(super) fn nth(cpu: impl Moves, bits: BitSlice<'_>, mut n: usize) -> usize {
    for at in bits.steps() {
        let word = bits.word(at);
        match n.checked_sub(word.count_ones() as usize) {
            Some(rest) => n = rest,
            None => return at + cpu.deposit(1 << n, word).trailing_zeros() as usize,
        }
    }
    bits.len()
}

/// The `bits` that `mask` names.
#[inline(always)]
pub(super) fn extract(cpu: impl Moves, bits: BitSlice<'_>, mask: BitSlice<'_>, out: &mut Bits) {
    let count = count(cpu, mask);
    let mut out = out.append(count);
    let mut push = |bits, mask: u64| out.push(cpu.extract(bits, mask), mask.count_ones() as usize);
    let ((from, others, _), (words, before, after)) = (bits.stored(), mask.stored());
    if others == before
        && bits.len() >= mask.len()
        && let [first, middle @ .., last] = words
    {
        // Both start at the same bit of a word, as two masks over one page do.
        push(from[0], first & !before);
        let is_sparse = count < words.len() / 8;
        for (&bits, &word) in from[1..].iter().zip(middle) {
            if !is_sparse || word != 0 {
                push(bits, word);
            }
        }
        return push(from[words.len() - 1], last & !after);
    }
    for at in mask.steps() {
        push(bits.word(at), mask.word(at));
    }
}

/// `mask`, with each set bit replaced by the next of `bits`.
#[inline(always)]
pub(super) fn deposit(cpu: impl Moves, bits: BitSlice<'_>, mask: BitSlice<'_>, out: &mut Bits) {
    let mut out = out.append(mask.len());
    let mut used = 0;
    for (word, len) in mask.words() {
        out.push(cpu.deposit(bits.word(used), word), len);
        used += word.count_ones() as usize;
    }
}

/// Each of `bits`, repeated from its set bit of `starts` up to the next.
#[inline(always)]
pub(super) fn stretch(cpu: impl Moves, bits: BitSlice<'_>, starts: BitSlice<'_>, out: &mut Bits) {
    let mut out = out.append(starts.len());
    let (mut used, mut carry) = (0, 0);
    for (starts, len) in starts.words() {
        let chosen = cpu.deposit(bits.word(used), starts);
        used += starts.count_ones() as usize;
        // A bit added to a run of ones carries to its end, and only an unchosen start ends a run.
        let open = !(starts ^ chosen);
        let seeds = chosen | carry & open;
        let filled = (open.wrapping_add(seeds) ^ open | seeds) & open;
        carry = filled >> 63;
        out.push(filled & low_bits(len), len);
    }
}

/// A bit for each level, set if it is above `threshold`.
#[inline(always)]
pub(super) fn above(cpu: impl Blocks, levels: &[u8], threshold: u8, out: &mut Bits) {
    let mut out = out.append(levels.len());
    let (blocks, rest) = levels.as_chunks::<64>();
    for block in blocks {
        out.push(cpu.above(block, threshold), 64);
    }
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    out.push(cpu.above(&last, threshold), rest.len());
}
