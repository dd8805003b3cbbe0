//! A bitset to positions, or to the firsts and lasts of its ranges.
//!
//! It goes in passes. Each marks the bytes that have anything to give, packs the indexes of their
//! bits on the stack as 16-bit values, and widens as many as the caller has room for.
//! The count of marks says exactly whether skipping the other bytes pays, so no density is slow.

use std::mem::MaybeUninit;

use super::output::{Output, Position};
use super::packed::{InPage, PASS, Packed};
use super::steps::Steps;
use super::widen::{AHEAD, LINE, prefetch, widen};
use crate::kernel::container::{Le64, UNIVERSE, WORDS};

/// Eight words, whose bytes one word can mark.
type Group = [Le64; 8];

const GROUP_BITS: usize = 512;

/// `words` without their lowest `count` bits.
#[inline(always)]
fn without_lowest(words: &Group, count: usize) -> Group {
    std::array::from_fn(|at| {
        let kept = u64::MAX.unbounded_shl(count.saturating_sub(64 * at) as u32);
        (u64::from_le_bytes(words[at]) & kept).to_le_bytes()
    })
}

/// The indexes of the set bits from `from` on, or with `EDGES`, of those that start or end a run.
#[inline(always)]
fn expand<const EDGES: bool, T: Position, S: Steps>(
    steps: S,
    words: &[Le64; WORDS],
    from: usize,
    base: u64,
    out: &mut [MaybeUninit<T>],
) -> usize {
    let mut values = InPage([MaybeUninit::uninit(); _]);
    let mut bits = [Le64::default(); PASS + 1];
    let (start, mut behind) = (from - from % GROUP_BITS, from % GROUP_BITS);
    let (mut before, mut written, mut latest) = (0, 0, 0);
    let mut in_a_lull = false;
    for (index, pass) in words[start / 64..].chunks(PASS).enumerate() {
        let room = out.len() - written;
        if room == 0 {
            break;
        }
        // Within a long run or a long gap, one comparison settles a pass.
        let unchanged = if EDGES && before >> 63 == 1 {
            u64::MAX
        } else {
            0
        };
        let differences = |sum, &word| sum | (u64::from_le_bytes(word) ^ unchanged);
        if in_a_lull && pass.iter().fold(0, differences) == 0 {
            continue;
        }
        let (mut marks, mut marked) = ([0; _], 0);
        let groups = pass.as_chunks::<8>().0.iter().zip(bits.as_chunks_mut().0);
        for ((group, bits), marks) in groups.zip(&mut marks) {
            let group = match std::mem::take(&mut behind) {
                0 => group,
                count => &without_lowest(group, count),
            };
            let words = match EDGES {
                true => steps.changes(group, before),
                false => group.map(u64::from_le_bytes),
            };
            before = u64::from_le_bytes(group[7]);
            (*bits, *marks) = (words.map(u64::to_le_bytes), steps.nonzero_bytes(words));
            marked += marks.count_ones() as usize;
        }
        let mut packed = Packed::new(&mut values.0);
        if marked > pass.len() * S::SPARSE_BYTES {
            let wanted = out.as_ptr().wrapping_add(written).wrapping_byte_add(AHEAD);
            // Memory would be idle while the pass is packed. Two thirds of the lines that it is likely
            // to fill are asked for meanwhile, at an even pace, and widening asks for the rest.
            let pace = (marked.max(latest) * size_of::<T>() / (3 * PASS)).min(LINE);
            steps.pack_all(&mut packed, &bits, pass.len(), room, |word| {
                if EDGES {
                    prefetch(wanted.wrapping_byte_add(2 * word * pace));
                    prefetch(wanted.wrapping_byte_add((2 * word + 1) * pace));
                }
            });
        } else if marked > pass.len() {
            steps.pack_sparse(&mut packed, &bits, &marks, room);
        } else if marked > 0 {
            steps.pack_marked(&mut packed, &bits, &marks, room);
        }
        let base = base.wrapping_add((start + index * PASS * 64) as u64);
        // Every second change is the bit after a run, and the run's last is one less.
        let last = base.wrapping_sub(EDGES.into());
        let bases = if written % 2 == 0 {
            [base, last]
        } else {
            [last, base]
        };
        written += widen(steps, packed.values(), bases, &mut out[written..]);
        (in_a_lull, latest) = (marked == 0, packed.values().len());
    }
    written
}

/// Writes firsts and lasts in turn, from `from` on, and returns how many. `out` has an even length.
#[inline(always)]
pub(super) fn bitset_edges(
    steps: impl Steps,
    words: &[Le64; WORDS],
    from: u32,
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let written = expand::<true, _, _>(steps, words, from as usize, base, out);
    if written % 2 == 1 {
        out[written].write(base + u64::from(UNIVERSE - 1));
    }
    written.next_multiple_of(2)
}

/// Returns how many positions it wrote, and the value to go on from: [`UNIVERSE`] if there was room left.
#[inline(always)]
pub(super) fn bitset_positions<T: Position>(
    steps: impl Steps,
    words: &[Le64; WORDS],
    from: u32,
    base: u64,
    out: Output<'_, T>,
) -> (usize, u32) {
    let written = expand::<false, _, _>(steps, words, from as usize, base, out.0);
    let next = match out.0.last() {
        Some(_) if written < out.len() => UNIVERSE,
        // SAFETY: all of `out` was written.
        Some(last) => u32::from(unsafe { last.assume_init() }.above(base)) + 1,
        None => from,
    };
    (written, next)
}
