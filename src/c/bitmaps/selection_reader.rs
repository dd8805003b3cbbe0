//! Walking a selection in batches.

use std::mem::MaybeUninit;

use super::ranges::rowsift_range;
use super::rowsift_selection;
use crate::c::arguments::{buffer, exclusive, output, release, shared};
use crate::c::status::{self, ROWSIFT_INTERNAL, check_room, make, rowsift_error, rowsift_status};
use crate::error::{Error, Result};
use crate::kernel::Range;
use crate::selection::SelectionReader;

/// Reads a selection in ascending order, for a reader of any file format. Each call goes on from
/// where the last one left off, and they can be mixed freely. One thread at a time may use it.
pub struct rowsift_selection_reader {
    reader: SelectionReader,
    /// A call panicked, so the reader's place can no longer be trusted.
    broken: bool,
}

/// Runs an export that moves a reader.
///
/// # Safety
/// `reader` is NULL or live and not in use; `error` is NULL or writable.
#[inline]
unsafe fn advance(
    reader: *mut rowsift_selection_reader,
    error: *mut rowsift_error,
    body: impl FnOnce(&mut SelectionReader) -> Result<()>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        let status = status::run(error, || match exclusive(reader, "reader")? {
            handle if handle.broken => Err(Error::internal("an earlier call broke this reader")),
            handle => body(&mut handle.reader),
        });
        if let (ROWSIFT_INTERNAL, Some(handle)) = (status, reader.as_mut()) {
            handle.broken = true;
        }
        status
    }
}

/// The buffer of a call whose count of 0 means the end.
///
/// # Safety
/// As for [`buffer`].
unsafe fn batch<'a, T>(
    pointer: *mut T,
    capacity: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    if capacity == 0 {
        return Err(Error::invalid_argument(
            "`capacity` is 0, and a count of 0 would mean the end",
        ));
    }
    // SAFETY: the caller's promise.
    unsafe { buffer(pointer, capacity, name) }
}

/// Opens a reader that stands before the first position. It keeps the selection alive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_open(
    selection: *const rowsift_selection,
    out: *mut *mut rowsift_selection_reader,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            Ok(rowsift_selection_reader {
                reader: shared(selection, "selection")?.0.reader(),
                broken: false,
            })
        })
    }
}

/// Writes the next positions. `*count` is under `capacity` only at the end, and 0 from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_next(
    reader: *mut rowsift_selection_reader,
    positions: *mut u64,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let count = output(count, 0, "count");
        advance(reader, error, |reader| {
            let count = count?;
            *count = reader.write_positions(batch(positions, capacity, "positions")?.into());
            Ok(())
        })
    }
}

/// Writes the next ranges. `*count` is under `capacity` only at the end, and 0 from then on.
///
/// A range is never split between calls, but the first starts where the reader stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_next_ranges(
    reader: *mut rowsift_selection_reader,
    ranges: *mut rowsift_range,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules. A `rowsift_range` is laid out as a `Range`.
    unsafe {
        let count = output(count, 0, "count");
        advance(reader, error, |reader| {
            let count = count?;
            *count = reader.write_ranges(batch(ranges.cast::<Range>(), capacity, "ranges")?.into());
            Ok(())
        })
    }
}

/// Passes `rows` selected positions, without visiting them. `*skipped` is fewer only at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_skip(
    reader: *mut rowsift_selection_reader,
    rows: u64,
    skipped: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let skipped = output(skipped, 0, "skipped");
        advance(reader, error, |reader| {
            let skipped = skipped?;
            *skipped = reader.skip(rows);
            Ok(())
        })
    }
}

/// Moves, in either direction, to the first selected position at or after `position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_seek(
    reader: *mut rowsift_selection_reader,
    position: u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        advance(reader, error, |reader| {
            reader.seek(position);
            Ok(())
        })
    }
}

/// Writes the selected positions in the window of `len` from `start`, each less `start`. The window
/// may be anywhere, and the reader moves to its end.
///
/// `*count` is how many the window has, so a capacity of `len` is always enough. If it is more than
/// `capacity`, the status is BUFFER_TOO_SMALL and the reader is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_window_offsets(
    reader: *mut rowsift_selection_reader,
    start: u64,
    len: u32,
    offsets: *mut u32,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let count = output(count, 0, "count");
        let mut needed = 0;
        let status = advance(reader, error, |reader| {
            let count = count?;
            needed = reader.write_offsets(start, len, buffer(offsets, capacity, "offsets")?.into());
            *count = needed;
            Ok(())
        });
        check_room(status, needed, "offsets", capacity, error)
    }
}

/// Writes the window of `len` from `start` as an Arrow bit mask. The window may be anywhere, and
/// the reader moves to its end.
///
/// Bit `i % 8` of byte `i / 8` says whether `start + i` is selected, and the last byte's spare bits
/// are 0. `*count` is how many are set. A capacity under `(len + 7) / 8` bytes is INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_window_mask(
    reader: *mut rowsift_selection_reader,
    start: u64,
    len: u32,
    mask: *mut u8,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let count = output(count, 0, "count");
        advance(reader, error, |reader| {
            let count = count?;
            *count = reader.write_mask(start, len, buffer(mask, capacity, "mask")?.into())?;
            Ok(())
        })
    }
}

/// Releases a reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_reader_release(reader: *mut rowsift_selection_reader) {
    // SAFETY: the header's rules.
    unsafe { release(reader) }
}
