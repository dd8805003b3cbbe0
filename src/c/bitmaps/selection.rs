//! Making selections, asking about them and writing them back.

use super::ranges::{format_of, rowsift_range};
use crate::c::arguments::{buffer, output, release, shared, slice};
use crate::c::status::{self, answer, check_room, rowsift_error, rowsift_status};
use crate::error::Result;
use crate::kernel::{Output, Range};
use crate::selection::Selection;

/// An immutable set of 64-bit row positions. Any number of threads may use it at once.
pub struct rowsift_selection(pub(crate) Selection);

/// Runs an export that makes a selection.
///
/// # Safety
/// `out` and `error` are NULL or writable.
unsafe fn make(
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
    body: impl FnOnce() -> Result<Selection>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe { status::make(out, error, || body().map(rowsift_selection)) }
}

/// Runs an export that makes a selection from two others.
///
/// # Safety
/// `left` and `right` are NULL or live; `out` and `error` are NULL or writable.
unsafe fn combine(
    left: *const rowsift_selection,
    right: *const rowsift_selection,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
    operation: fn(&Selection, &Selection) -> Result<Selection>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        make(out, error, || {
            operation(&shared(left, "left")?.0, &shared(right, "right")?.0)
        })
    }
}

/// Runs an export that looks for one position.
///
/// # Safety
/// `selection` is NULL or live; the other pointers are NULL or writable.
unsafe fn find(
    selection: *const rowsift_selection,
    position: *mut u64,
    found: *mut bool,
    error: *mut rowsift_error,
    search: fn(&Selection) -> Option<u64>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        let position = output(position, 0, "position");
        let found = output(found, false, "found");
        status::run(error, || {
            let (position, found) = (position?, found?);
            if let Some(value) = search(&shared(selection, "selection")?.0) {
                (*position, *found) = (value, true);
            }
            Ok(())
        })
    }
}

/// Checks a stored bitmap in full, and copies it. `format` is a ROWSIFT_FORMAT_ value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_from_bitmap(
    bytes: *const u8,
    len: usize,
    format: u32,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            Selection::from_bitmap(slice(bytes, len, "bytes")?, format_of(format)?)
        })
    }
}

/// The positions in any of `ranges`, which may be unsorted and may overlap.
///
/// INVALID_ARGUMENT if a range ends before it starts. LIMIT_EXCEEDED if the ranges cross more than
/// 2^22 multiples of 65,536, as one range of more than 2^38 positions can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_from_ranges(
    ranges: *const rowsift_range,
    count: usize,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules. A `rowsift_range` is laid out as a `Range`.
    unsafe {
        make(out, error, || {
            Selection::from_ranges(slice(ranges.cast::<Range>(), count, "ranges")?)
        })
    }
}

/// The given positions, which may be unsorted and may repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_from_positions(
    positions: *const u64,
    count: usize,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            Selection::from_positions(slice(positions, count, "positions")?)
        })
    }
}

/// Releases a selection. Its readers go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_release(selection: *mut rowsift_selection) {
    // SAFETY: the header's rules.
    unsafe { release(selection) }
}

/// How many positions are selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_cardinality(
    selection: *const rowsift_selection,
    cardinality: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((cardinality, 0, "cardinality"), error, || {
            Ok(shared(selection, "selection")?.0.cardinality())
        })
    }
}

/// The lowest position. `*found` is false if the selection is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_first(
    selection: *const rowsift_selection,
    position: *mut u64,
    found: *mut bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { find(selection, position, found, error, Selection::first) }
}

/// The highest position. `*found` is false if the selection is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_last(
    selection: *const rowsift_selection,
    position: *mut u64,
    found: *mut bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { find(selection, position, found, error, Selection::last) }
}

/// Whether `position` is selected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_contains(
    selection: *const rowsift_selection,
    position: u64,
    found: *mut bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((found, false, "found"), error, || {
            Ok(shared(selection, "selection")?.0.contains(position))
        })
    }
}

/// A new selection of the positions that are in both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_and(
    left: *const rowsift_selection,
    right: *const rowsift_selection,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { combine(left, right, out, error, Selection::and) }
}

/// A new selection of the positions that are in either.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_or(
    left: *const rowsift_selection,
    right: *const rowsift_selection,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { combine(left, right, out, error, Selection::or) }
}

/// A new selection of the positions that are in `left` and not in `right`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_and_not(
    left: *const rowsift_selection,
    right: *const rowsift_selection,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { combine(left, right, out, error, Selection::and_not) }
}

/// A new selection of the positions in the window of `len` from `start`, each less `start`: so a
/// file's own positions, from a table's row ids. A window that passes 2^64 stops there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_slice(
    selection: *const rowsift_selection,
    start: u64,
    len: u64,
    out: *mut *mut rowsift_selection,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            shared(selection, "selection")?.0.slice(start, len)
        })
    }
}

/// Writes a selection as ROWSIFT_FORMAT_ROARING32 or ROWSIFT_FORMAT_ROARING64.
///
/// `*len` is the size in bytes. If that is more than `capacity`, the status is BUFFER_TOO_SMALL.
/// INVALID_ARGUMENT for another format, or if a position does not fit in 32 bits when it must.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_selection_serialize(
    selection: *const rowsift_selection,
    format: u32,
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let len = output(len, 0, "len");
        let mut needed = 0;
        let status = status::run(error, || {
            let (len, mut out) = (len?, Output::<u8>::from(buffer(out, capacity, "out")?));
            let selection = shared(selection, "selection")?;
            let bytes = selection.0.serialize(format_of(format)?)?;
            if bytes.len() <= capacity {
                out.copy_in(0, &bytes);
            }
            needed = bytes.len();
            *len = needed;
            Ok(())
        });
        check_room(status, needed, "bytes", capacity, error)
    }
}
