//! The loops over an array container. Those that write stop when their output is full, and return
//! how much they wrote.

use std::mem::MaybeUninit;

use super::output::{Output, Position};
use super::packed::InPage;
use super::steps::{LANES, MANY, Steps};
use super::widen::{AHEAD, LINE, prefetch, widen};
use crate::kernel::container::Le16;

/// How many pairs of neighbours are packed on the stack before they are widened.
const PASS: usize = 512;
/// How many lines of the output are asked for with each [`MANY`] pairs.
const EARLY_LINES: usize = 8;

/// Whether the values ascend strictly.
#[inline(always)]
pub(super) fn array_ascends(steps: impl Steps, values: &[Le16]) -> bool {
    steps.ascends(values)
}

/// How many maximal ranges an ascending array makes.
#[inline(always)]
pub(super) fn count_array_ranges(_: impl Steps, values: &[Le16]) -> u32 {
    let Some(nexts) = values.get(1..) else {
        return 0;
    };
    let is_gap =
        |(&value, &next)| u16::from_le_bytes(value).wrapping_add(1) != u16::from_le_bytes(next);
    let gaps = values.iter().zip(nexts).map(is_gap).map(u16::from);
    u32::from(gaps.fold(0, u16::wrapping_add)) + 1
}

/// The first value, then both sides of each gap, then the last value: so firsts and lasts in turn.
///
/// There are over [`LANES`] values, and `out` has an even length that is not 0.
#[inline(always)]
pub(super) fn array_edges(
    steps: impl Steps,
    values: &[Le16],
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let position = |value| base | u64::from(u16::from_le_bytes(value));
    let tail = values.last_chunk().expect("there is a whole step");
    let InPage(packed) = &mut InPage([MaybeUninit::uninit(); PASS]);
    out[0].write(position(values[0]));
    let (mut rest, mut written) = (values, 1);
    while rest.len() > 1 && written < out.len() {
        let pairs = (rest.len() - 1)
            .min((out.len() - written).next_multiple_of(LANES))
            .min(PASS);
        let (mut at, mut len) = (0, 0);
        let mut wanted = out.as_ptr().wrapping_add(written).wrapping_byte_add(AHEAD);
        while at + MANY <= pairs {
            // Memory would be idle while the pairs are packed.
            for _ in 0..EARLY_LINES {
                prefetch(wanted);
                wanted = wanted.wrapping_byte_add(LINE);
            }
            let (from, to) = (rest[at..].first_chunk(), packed[len..].first_chunk_mut());
            len += steps.many_gaps(from.expect("a step is left"), to.expect("a step fits"));
            at += MANY;
        }
        while at + LANES <= pairs {
            let (from, to) = (rest[at..].first_chunk(), packed[len..].first_chunk_mut());
            len += steps.gaps(from.expect("a step is left"), 0, to.expect("a step fits"));
            at += LANES;
        }
        if pairs % LANES != 0 {
            let to = packed[len..].first_chunk_mut().expect("a step fits");
            len += steps.gaps(tail, LANES - pairs % LANES, to);
        }
        rest = &rest[pairs..];
        // SAFETY: the steps have initialized `len` pairs.
        let edges = unsafe { std::slice::from_raw_parts(packed.as_ptr().cast(), 2 * len) };
        written += widen(steps, edges, [base; 2], &mut out[written..]);
    }
    if let Some(slot) = out.get_mut(written) {
        slot.write(position(tail[LANES]));
        written += 1;
    }
    written
}

/// [`array_edges`] for any number of values, one at a time.
#[inline(always)]
pub(super) fn few_array_edges(values: &[Le16], base: u64, out: &mut [MaybeUninit<u64>]) -> usize {
    let (ranges, mut len, mut continuing) = (out.as_chunks_mut::<2>().0, 0, None);
    for &value in values {
        let position = base | u64::from(u16::from_le_bytes(value));
        if continuing != Some(position) {
            let Some([first, _]) = ranges.get_mut(len) else {
                break;
            };
            first.write(position);
            len += 1;
        }
        ranges[len - 1][1].write(position);
        continuing = Some(position.wrapping_add(1));
    }
    2 * len
}

#[inline(always)]
pub(super) fn array_positions<T: Position>(
    _: impl Steps,
    values: &[Le16],
    base: u64,
    out: Output<'_, T>,
) -> usize {
    for (slot, &value) in out.0.iter_mut().zip(values) {
        slot.write(T::truncate(
            base.wrapping_add(u16::from_le_bytes(value).into()),
        ));
    }
    out.len().min(values.len())
}
