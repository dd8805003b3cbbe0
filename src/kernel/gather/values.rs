//! Copies of the wanted values to the end of a buffer, which has room for them and [`SLACK`] more.

use std::mem::MaybeUninit;

use arrow_buffer::MutableBuffer;

use super::bits::{BitSlice, Ones};
use super::blocks::Blocks;

/// How far past its result a copy may write.
pub(crate) const SLACK: usize = 512;
/// Longer values are copied one by one.
pub(crate) const LONGEST_MOVE: usize = 128;

/// Values of varying length. Value `i` starts at `starts[i]`, and ends `gap` before the next does.
#[derive(Clone, Copy)]
pub(crate) struct Spans<'a> {
    pub(crate) data: &'a [u8],
    pub(crate) starts: &'a [u32],
    pub(crate) gap: u32,
    /// Picks the size of the moves. A longer value is still copied whole.
    pub(crate) longest: usize,
}

/// The unwritten end of a buffer. What has been written joins the buffer when this is dropped.
struct Spare<'a> {
    start: *mut u8,
    len: usize,
    capacity: usize,
    buffer: &'a mut MutableBuffer,
}

impl<'a> Spare<'a> {
    #[inline(always)]
    fn new(buffer: &'a mut MutableBuffer) -> Self {
        Self {
            start: buffer.as_mut_ptr(),
            len: buffer.len(),
            capacity: buffer.capacity(),
            buffer,
        }
    }

    /// Room for `len` bytes and the slack.
    ///
    /// # Safety
    /// The caller writes those `len` bytes.
    #[inline(always)]
    unsafe fn claim(&mut self, len: usize) -> *mut u8 {
        assert!(len + SLACK <= self.capacity - self.len, "room was reserved");
        self.len += len;
        // SAFETY: checked just above.
        unsafe { self.start.add(self.len - len) }
    }

    /// Appends `data[at..at + len]`, in one move of `MOVE` bytes where that is enough.
    #[inline(always)]
    fn push<const MOVE: usize>(&mut self, data: &[u8], at: usize, len: usize) {
        if len <= MOVE && at + MOVE <= data.len() {
            // SAFETY: `data` has `MOVE` bytes there, and the slack is longer than any move.
            unsafe { (self.claim(len)).copy_from_nonoverlapping(data.as_ptr().add(at), MOVE) };
        } else {
            let value = &data[at..at + len];
            // SAFETY: the copy is of what was claimed.
            unsafe {
                self.claim(len)
                    .copy_from_nonoverlapping(value.as_ptr(), len)
            };
        }
    }

    /// Appends values for as long as each takes one move, writes their ends, and returns how many.
    #[inline(always)]
    fn push_short<const MOVE: usize>(
        &mut self,
        spans: Spans<'_>,
        indices: &[u32],
        ends: &mut [MaybeUninit<i32>],
    ) -> usize {
        let fitting = indices
            .len()
            .min(ends.len())
            .min((self.capacity - self.len) / MOVE);
        let (count, near_end) = (
            spans.starts.len().saturating_sub(1),
            (spans.data.len() + 1).saturating_sub(MOVE),
        );
        let (mut done, mut end) = (0, self.len);
        while done < fitting && (indices[done] as usize) < count {
            // SAFETY: the index is that of a value, so it has a start and a next.
            let [at, next] = unsafe {
                *spans
                    .starts
                    .as_ptr()
                    .add(indices[done] as usize)
                    .cast::<[u32; 2]>()
            };
            let (at, len) = (
                at as usize,
                next.wrapping_sub(at).wrapping_sub(spans.gap) as usize,
            );
            if len > MOVE || at >= near_end {
                break;
            }
            // SAFETY: a move follows `at`, and there is room for a move for each that is fitting.
            unsafe {
                self.start
                    .add(end)
                    .copy_from_nonoverlapping(spans.data.as_ptr().add(at), MOVE)
            };
            end += len;
            ends[done].write(end as i32);
            done += 1;
        }
        self.len = end;
        done
    }
}

impl Drop for Spare<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: whatever was claimed has been written.
        unsafe { self.buffer.set_len(self.len) };
    }
}

/// Copies the `width`-byte values that `mask` names.
#[inline(always)]
pub(super) fn copy_masked(
    cpu: impl Blocks,
    values: &[u8],
    width: usize,
    mask: BitSlice<'_>,
    out: &mut MutableBuffer,
) {
    match width {
        4 => masked::<4, _>(cpu, values, 4, mask, out),
        8 => masked::<8, _>(cpu, values, 8, mask, out),
        _ => masked::<16, _>(cpu, values, width, mask, out),
    }
}

#[inline(always)]
fn masked<const MOVE: usize, C: Blocks>(
    cpu: C,
    values: &[u8],
    width: usize,
    mask: BitSlice<'_>,
    out: &mut MutableBuffer,
) {
    let mut spare = Spare::new(out);
    for at in mask.steps() {
        let word = mask.word(at);
        let count = word.count_ones();
        let block = &values[at * width..];
        if count == 64 {
            spare.push::<0>(block, 0, 64 * width);
        } else if MOVE <= 8 && count >= C::DENSE && block.len() >= 64 * MOVE {
            // SAFETY: the block is whole, and the slack holds 64 values of 8 bytes.
            unsafe {
                cpu.compress::<MOVE>(block.as_ptr(), word, spare.claim(count as usize * MOVE))
            };
        } else {
            for bit in Ones(word) {
                spare.push::<MOVE>(block, bit * width, width);
            }
        }
    }
}

/// Copies the `width`-byte values at `indices`, unless one is out of range. `width` is not 0.
#[inline(always)]
pub(super) fn copy_indexed(
    cpu: impl Blocks,
    values: &[u8],
    width: usize,
    indices: &[u32],
    out: &mut MutableBuffer,
) -> bool {
    if !are_below(cpu, indices, values.len() / width) {
        return false;
    }
    let mut spare = Spare::new(out);
    match width {
        // SAFETY: every index is that of a whole value.
        4 => unsafe { indexed::<u32>(values, indices, &mut spare) },
        // SAFETY: likewise.
        8 => unsafe { indexed::<u64>(values, indices, &mut spare) },
        // SAFETY: likewise.
        ..=16 => unsafe { overlapping(values, width, indices, &mut spare) },
        _ => {
            for &index in indices {
                spare.push::<16>(values, index as usize * width, width);
            }
        }
    }
    true
}

/// # Safety
/// `values` has a `T` at each of `indices`, and any bytes are a `T`.
#[inline(always)]
unsafe fn indexed<T>(values: &[u8], indices: &[u32], spare: &mut Spare<'_>) {
    // SAFETY: the caller's promise, and one value is written for each that is claimed.
    unsafe {
        let to = spare.claim(indices.len() * size_of::<T>()).cast::<T>();
        for (slot, &index) in indices.iter().enumerate() {
            let from = values.as_ptr().cast::<T>().add(index as usize);
            to.add(slot).write_unaligned(from.read_unaligned());
        }
    }
}

/// Moves 16 bytes for each value, of which the next move overwrites those that are too many.
///
/// # Safety
/// `values` has `width` bytes, at most 16, at each of `indices`.
#[inline(always)]
unsafe fn overlapping(values: &[u8], width: usize, indices: &[u32], spare: &mut Spare<'_>) {
    // The last values are moved from a copy with room after them.
    let near_end = values.len().saturating_sub(16);
    let mut end = [0; 32];
    end[..values.len() - near_end].copy_from_slice(&values[near_end..]);
    let bases = [values.as_ptr(), end.as_ptr().wrapping_sub(near_end)];
    // SAFETY: 16 bytes follow each value's start in the base that it is read from. One value is
    // written for each that is claimed, and the slack is longer than a move.
    unsafe {
        let to = spare.claim(indices.len() * width);
        for (slot, &index) in indices.iter().enumerate() {
            let at = index as usize * width;
            let from = bases[usize::from(at >= near_end)].wrapping_add(at);
            to.add(slot * width).copy_from_nonoverlapping(from, 16);
        }
    }
}

#[inline(always)]
pub(super) fn are_below(_: impl Blocks, indices: &[u32], count: usize) -> bool {
    let mut highest = 0;
    for &index in indices {
        highest = highest.max(index);
    }
    indices.is_empty() || (highest as usize) < count
}

/// The total length of the values at `indices`.
#[inline(always)]
pub(super) fn span_bytes(_: impl Blocks, spans: Spans<'_>, indices: &[u32]) -> usize {
    let mut bytes = 0;
    for &index in indices {
        bytes += span(spans, index).1;
    }
    bytes
}

/// Copies the values at `indices`, and appends to `ends` where each one ends in `out`.
#[inline(always)]
pub(super) fn copy_spans(
    _: impl Blocks,
    spans: Spans<'_>,
    indices: &[u32],
    ends: &mut Vec<i32>,
    out: &mut MutableBuffer,
) {
    match spans.longest {
        ..=16 => spanned::<16>(spans, indices, ends, out),
        17..=32 => spanned::<32>(spans, indices, ends, out),
        33..=64 => spanned::<64>(spans, indices, ends, out),
        _ => spanned::<LONGEST_MOVE>(spans, indices, ends, out),
    }
}

#[inline(always)]
fn spanned<const MOVE: usize>(
    spans: Spans<'_>,
    indices: &[u32],
    ends: &mut Vec<i32>,
    out: &mut MutableBuffer,
) {
    let mut spare = Spare::new(out);
    let room = &mut ends.spare_capacity_mut()[..indices.len()];
    let mut done = 0;
    while done < indices.len() {
        done += spare.push_short::<MOVE>(spans, &indices[done..], &mut room[done..]);
        if let Some(&index) = indices.get(done) {
            let (at, len) = span(spans, index);
            spare.push::<0>(spans.data, at, len);
            room[done].write(spare.len as i32);
            done += 1;
        }
    }
    // SAFETY: that many were just written.
    unsafe { ends.set_len(ends.len() + indices.len()) };
}

#[inline(always)]
fn span(spans: Spans<'_>, index: u32) -> (usize, usize) {
    let &[start, end] = &spans.starts[index as usize..index as usize + 2] else {
        unreachable!("the slice has two");
    };
    (start as usize, (end - start - spans.gap) as usize)
}
