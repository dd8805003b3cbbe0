//! From a mask to a list of numbers: positions, dictionary indices or list offsets.

use super::bits::{BitSlice, Ones, packed_at};
use super::blocks::Blocks;

/// Writes `first` plus the index of each set bit, and returns how many. `out` needs 64 to spare.
#[inline(always)]
pub(super) fn positions<C: Blocks>(
    cpu: C,
    mask: BitSlice<'_>,
    first: u32,
    out: &mut [u32],
) -> usize {
    let mut count = 0;
    for at in mask.steps() {
        let (word, first) = (mask.word(at), first + at as u32);
        let room = room(out, count);
        if word.count_ones() >= C::DENSE {
            let mut block = [0; 64];
            for (bit, position) in block.iter_mut().enumerate() {
                *position = first + bit as u32;
            }
            keep(cpu, &block, word, room);
        } else {
            for (slot, bit) in room.iter_mut().zip(Ones(word)) {
                *slot = first + bit as u32;
            }
        }
        count += word.count_ones() as usize;
    }
    count
}

/// Unpacks the `width`-bit indices that `mask` names, counting from index `first` of `packed`, and
/// returns how many. `out` needs 64 to spare.
#[inline(always)]
pub(super) fn unpack<C: Blocks>(
    cpu: C,
    packed: &[u8],
    width: usize,
    first: usize,
    mask: BitSlice<'_>,
    out: &mut [u32],
) -> usize {
    // Blocks start on a whole byte, so the first may begin before the mask does.
    let lead = first % 8;
    let mut count = 0;
    for at in (0..(lead + mask.len()).div_ceil(64)).map(|block| block * 64) {
        let word = match at.checked_sub(lead) {
            Some(start) => mask.word(start),
            None => mask.word(0) << lead,
        };
        if word == 0 {
            continue;
        }
        let packed = &packed[(first + at) / 8 * width..];
        let room = room(out, count);
        count += word.count_ones() as usize;
        if word.count_ones() >= C::DENSE
            && let Some(block) = cpu.unpack(packed, width)
        {
            keep(cpu, &block, word, room);
            continue;
        }
        for (slot, index) in room.iter_mut().zip(Ones(word)) {
            *slot = packed_at(packed, width, index);
        }
    }
    count
}

/// Appends, for each set bit of `marks` and then for the end, how many of `counted` come before it.
#[inline(always)]
pub(super) fn ranks(
    _: impl Blocks,
    marks: BitSlice<'_>,
    counted: BitSlice<'_>,
    out: &mut Vec<i32>,
) {
    let mut before = 0;
    for at in marks.steps() {
        let (mut marks, counted) = (marks.word(at), counted.word(at));
        let count = marks.count_ones() as usize;
        out.reserve(count);
        for slot in &mut out.spare_capacity_mut()[..count] {
            let below = marks.wrapping_sub(1) & !marks;
            slot.write((before + (counted & below).count_ones()) as i32);
            marks &= marks.wrapping_sub(1);
        }
        // SAFETY: that many were just written.
        unsafe { out.set_len(out.len() + count) };
        before += counted.count_ones();
    }
    out.push(before as i32);
}

#[inline(always)]
fn room(out: &mut [u32], used: usize) -> &mut [u32; 64] {
    out[used..].first_chunk_mut().expect("64 are to spare")
}

#[inline(always)]
fn keep(cpu: impl Blocks, block: &[u32; 64], mask: u64, out: &mut [u32; 64]) {
    if mask == !0 {
        *out = *block;
    } else {
        // SAFETY: they are two arrays of 64.
        unsafe { cpu.compress::<4>(block.as_ptr().cast(), mask, out.as_mut_ptr().cast()) };
    }
}
