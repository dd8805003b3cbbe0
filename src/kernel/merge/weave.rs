//! The union of two arrays of like size, a block at a time through a merging network.
//!
//! The next block comes from the side whose next value is lower. It is merged with the higher half of
//! the merge before, and nothing that is still to come is below the lower half.

use std::hint::select_unpredictable;

use super::comparisons::{BLOCK, Block, Comparisons};
use crate::kernel::container::Le16;

const HIGHEST: Le16 = [0xff; 2];

/// One instruction set's merging network.
pub(super) trait Network: Comparisons {
    /// The lower and the higher half of two ascending blocks, both ascending.
    ///
    /// It is a bitonic merge. `other` is reversed, and each round orders the lanes of the two blocks
    /// in pairs. Interleaving the lesser with the greater lines up the next round's pairs.
    fn merge(self, one: &Block, other: &Block) -> [Block; 2];

    /// The values of `block` but its first, and then the first of `next`.
    fn followers(self, block: &Block, next: &Block) -> Block;
}

/// Writes the values that are in either array, and returns how many. Neither is empty.
///
/// `out` and `scratch` have room for both arrays and four blocks.
#[inline(always)]
pub(super) fn weave(
    cpu: impl Network,
    [left, right]: [&[Le16]; 2],
    scratch: &mut [Le16],
    out: &mut [Le16],
) -> usize {
    let left_blocks = pad(left, scratch);
    let right_blocks = pad(right, &mut scratch[(left_blocks + 1) * BLOCK..]);
    let blocks: &[Block] = scratch.as_chunks().0;
    let [mut low, mut high] = cpu.merge(&blocks[0], &blocks[left_blocks + 1]);
    let (mut at_left, mut at_right, mut len) = (1, left_blocks + 2, 0);
    for _ in 2..left_blocks + right_blocks {
        let first = |at: usize| u16::from_le_bytes(blocks[at][0]);
        let is_left = first(at_left) <= first(at_right);
        let block = &blocks[select_unpredictable(is_left, at_left, at_right)];
        at_left += usize::from(is_left);
        at_right += usize::from(!is_left);
        let [next, rest] = cpu.merge(&high, block);
        len += keep_distinct(cpu, &low, &next, &mut out[len..]);
        (low, high) = (next, rest);
    }
    len += keep_distinct(cpu, &low, &high, &mut out[len..]);
    len += keep_distinct(cpu, &high, &[HIGHEST; BLOCK], &mut out[len..]);
    // That dropped the highest value along with the padding.
    out[len] = HIGHEST;
    len + usize::from([left.last(), right.last()].contains(&Some(&HIGHEST)))
}

/// Copies `values`, and returns how many blocks they take. The rest of those, and one block more,
/// get the highest value. That sorts last, and a side that has ended loses to any other value.
#[inline(always)]
fn pad(values: &[Le16], to: &mut [Le16]) -> usize {
    to[..values.len()].copy_from_slice(values);
    to[values.len()..][..2 * BLOCK].fill(HIGHEST);
    values.len().div_ceil(BLOCK)
}

/// Writes each value of `block` that differs from the one after it, and returns how many.
#[inline(always)]
fn keep_distinct(cpu: impl Network, block: &Block, next: &Block, out: &mut [Le16]) -> usize {
    let followers = cpu.followers(block, next);
    let mut len = 0;
    for (values, followers) in block.as_chunks().0.iter().zip(followers.as_chunks().0) {
        let to = out[len..].first_chunk_mut().expect("a step fits");
        len += cpu.keep(values, [values, followers], false, to);
    }
    len
}
