//! Containers to positions, and to the edges of their ranges: first, last, first, last.
//!
//! Arrays and bitsets go in two stages. The first packs 16-bit values into a block on the stack,
//! with stores that may overshoot; the second widens exactly as many as the caller has room for.
//! Every function here stops when its output is full, and returns how much it wrote.

use std::mem::MaybeUninit;

use super::container::{Le16, Le64, Run, SPAN, WORDS, run_bounds};
use super::output::{Output, Position};
use super::steps::{STEP_ROOM, Scalar, Steps};

/// How many values are packed before they are widened.
const BLOCK: usize = 512;

/// Packed values. The first `len` are initialized.
struct Block<'a> {
    values: &'a mut [MaybeUninit<u16>; BLOCK + STEP_ROOM],
    len: usize,
}

impl Block<'_> {
    /// Whether the block is short of both its own size and `room`. If so, a step fits at `end`.
    #[inline(always)]
    fn wants_more(&self, room: usize) -> bool {
        self.len < room.min(BLOCK)
    }

    #[inline(always)]
    fn end(&mut self) -> *mut u16 {
        self.values.as_mut_ptr().wrapping_add(self.len).cast()
    }

    #[inline(always)]
    fn push(&mut self, value: Le16) {
        self.values[self.len].write(u16::from_le_bytes(value));
        self.len += 1;
    }

    /// Empties the block into `to`, and returns how many values fitted.
    #[inline(always)]
    fn drain<T: Position>(
        &mut self,
        steps: impl Steps,
        bases: [u64; 2],
        to: &mut [MaybeUninit<T>],
    ) -> usize {
        let len = std::mem::take(&mut self.len).min(to.len());
        // SAFETY: that many values are initialized.
        let values = unsafe { std::slice::from_raw_parts(self.values.as_ptr().cast(), len) };
        steps.widen(values, bases, &mut to[..len]);
        len
    }
}

#[inline(always)]
pub(super) fn array_edges<S: Steps>(
    steps: S,
    mut values: &[Le16],
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let Some(&first) = values.first() else {
        return 0;
    };
    let mut block = Block {
        values: &mut [MaybeUninit::uninit(); _],
        len: 0,
    };
    block.push(first);
    let mut written = 0;
    while !values.is_empty() && written < out.len() {
        let room = out.len() - written;
        while values.len() > S::PAIRS && block.wants_more(room) {
            // SAFETY: the loop's condition.
            block.len += unsafe { steps.gaps(values.as_ptr(), block.end()) };
            values = &values[S::PAIRS..];
        }
        while values.len() > 1 && block.wants_more(room) {
            // SAFETY: the loop's condition.
            block.len += unsafe { Scalar.gaps(values.as_ptr(), block.end()) };
            values = &values[1..];
        }
        if let &[last] = values {
            block.push(last);
            values = &[];
        }
        written += block.drain(steps, [base; 2], &mut out[written..]);
    }
    written
}

/// The indexes of a bitset's set bits, or with `EDGES`, of the bits that start or end a run.
#[inline(always)]
fn expand_bitset<const EDGES: bool, T: Position>(
    steps: impl Steps,
    words: &[Le64; WORDS],
    from: u32,
    base: u64,
    out: &mut [MaybeUninit<T>],
) -> usize {
    let mut block = Block {
        values: &mut [MaybeUninit::uninit(); _],
        len: 0,
    };
    let (mut at, mut wanted) = (from as usize / 64, !0 << (from % 64));
    let (mut carry, mut written) = (0, 0);
    while at < WORDS && written < out.len() {
        let room = out.len() - written;
        while at < WORDS && block.wants_more(room) {
            let word = u64::from_le_bytes(words[at]) & std::mem::replace(&mut wanted, !0);
            let bits = if EDGES {
                word ^ (word << 1 | carry)
            } else {
                word
            };
            carry = word >> 63;
            if bits != 0 {
                // SAFETY: the loop's condition.
                block.len += unsafe { steps.bit_indexes(bits, at as u16 * 64, block.end()) };
            }
            at += 1;
        }
        // Every second change is the bit after a run, and the run's last is one less.
        let last = base.wrapping_sub(EDGES.into());
        let bases = [[base, last], [last, base]][written % 2];
        written += block.drain(steps, bases, &mut out[written..]);
    }
    written
}

/// `out` has an even length.
#[inline(always)]
pub(super) fn bitset_edges(
    steps: impl Steps,
    words: &[Le64; WORDS],
    from: u32,
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let written = expand_bitset::<true, _>(steps, words, from, base, out);
    if written % 2 == 1 {
        out[written].write(base + u64::from(SPAN - 1));
    }
    written.next_multiple_of(2)
}

/// The first run is cut to start no lower than `from`.
#[inline(always)]
pub(super) fn run_edges(
    _: impl Steps,
    runs: &[Run],
    from: u32,
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let (ranges, _) = out.as_chunks_mut::<2>();
    for ([first, last], &run) in ranges.iter_mut().zip(runs) {
        let (start, end) = run_bounds(run);
        first.write(base | u64::from(start));
        last.write(base | u64::from(end - 1));
    }
    if let (Some([first, _]), Some(&run)) = (ranges.first_mut(), runs.first()) {
        first.write(base | u64::from(run_bounds(run).0.max(from)));
    }
    2 * ranges.len().min(runs.len())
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

/// Also returns the value to go on from, which is [`SPAN`] if `out` was not filled.
#[inline(always)]
pub(super) fn bitset_positions<T: Position>(
    steps: impl Steps,
    words: &[Le64; WORDS],
    from: u32,
    base: u64,
    out: Output<'_, T>,
) -> (usize, u32) {
    let written = expand_bitset::<false, _>(steps, words, from, base, out.0);
    let next = match out.0.last() {
        Some(_) if written < out.len() => SPAN,
        // SAFETY: all of `out` was written.
        Some(last) => u32::from(unsafe { last.assume_init() }.above(base)) + 1,
        None => from,
    };
    (written, next)
}

/// Starts no lower than `from`. Also returns how many runs it finished, and the value to go on from.
#[inline(always)]
pub(super) fn run_positions<T: Position>(
    _: impl Steps,
    runs: &[Run],
    from: u32,
    base: u64,
    out: Output<'_, T>,
) -> (usize, usize, u32) {
    const LANES: usize = 8;
    let mut written = 0;
    for (finished, &run) in runs.iter().enumerate() {
        let (start, end) = run_bounds(run);
        let start = start.max(from);
        let room = &mut out.0[written..];
        let len = room.len().min((end - start) as usize);
        let first = base.wrapping_add(start.into());
        let position = |at: usize| MaybeUninit::new(T::truncate(first.wrapping_add(at as u64)));
        // Whole vectors where there is room, since the next run overwrites the excess.
        if let Some(room) = room.get_mut(..len.next_multiple_of(LANES)) {
            let mut lanes: [u64; LANES] = std::array::from_fn(|at| first.wrapping_add(at as u64));
            for slots in room.as_chunks_mut::<LANES>().0 {
                *slots = lanes.map(|lane| MaybeUninit::new(T::truncate(lane)));
                lanes = lanes.map(|lane| lane.wrapping_add(LANES as u64));
            }
        } else {
            for (at, slot) in room[..len].iter_mut().enumerate() {
                *slot = position(at);
            }
        }
        written += len;
        if start + (len as u32) < end {
            return (written, finished, start + len as u32);
        }
    }
    (written, runs.len(), SPAN)
}
