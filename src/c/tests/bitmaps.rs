//! The exports for stored bitmaps, selections and their readers.

use std::ffi::CStr;
use std::mem::take;
use std::ptr::{dangling_mut, null_mut};

use super::survives;
use crate::c::bitmaps::{ranges::*, selection::*, selection_reader::*};
use crate::c::status::{ROWSIFT_INTERNAL, ROWSIFT_OK, rowsift_error};
use crate::panic::injection;

const BITMAP: [u8; 11] = [0x3b, 0x30, 0, 0, 0, 0, 0, 0, 0, 7, 0];

/// The handles and outputs of one call.
struct Call {
    selection: *mut rowsift_selection,
    reader: *mut rowsift_selection_reader,
    made: *mut rowsift_selection,
    opened: *mut rowsift_selection_reader,
    count: usize,
    number: u64,
    found: bool,
    room: [u64; 16],
}

impl Call {
    /// Its outputs hold what no failure leaves in them.
    fn new() -> Self {
        let (mut selection, mut reader) = (null_mut(), null_mut());
        // SAFETY: the arguments are live.
        let statuses = unsafe {
            [
                rowsift_selection_from_positions(&7, 1, &mut selection, null_mut()),
                rowsift_selection_reader_open(selection, &mut reader, null_mut()),
            ]
        };
        assert_eq!(statuses, [ROWSIFT_OK; 2]);
        Self {
            selection,
            reader,
            made: dangling_mut(),
            opened: dangling_mut(),
            count: 1,
            number: 1,
            found: true,
            room: [0; 16],
        }
    }

    /// A reader that the call could move stays failed, and no other does.
    fn check_after(self, name: &str, arguments: &str) {
        // SAFETY: the reader is live.
        let status = unsafe { rowsift_selection_reader_seek(self.reader, 0, null_mut()) };
        assert_eq!(
            status == ROWSIFT_INTERNAL,
            arguments.contains("reader"),
            "{name}"
        );
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // SAFETY: each is live or NULL.
        unsafe {
            rowsift_selection_reader_release(self.reader);
            rowsift_selection_release(self.selection);
        }
    }
}

pub(super) fn inject_behind_fallible_exports() -> Vec<&'static str> {
    let (bytes, len) = (BITMAP.as_ptr(), BITMAP.len());
    let range = rowsift_range { first: 1, last: 2 };
    inject! { call:
        rowsift_bitmap_to_ranges(bytes, len, 1, call.room.as_mut_ptr().cast(), 8, &mut call.count)
            [count];
        rowsift_selection_from_bitmap(bytes, len, 1, &mut call.made) [made];
        rowsift_selection_from_ranges(&range, 1, &mut call.made) [made];
        rowsift_selection_from_positions(&7, 1, &mut call.made) [made];
        rowsift_selection_cardinality(call.selection, &mut call.number) [number];
        rowsift_selection_first(call.selection, &mut call.number, &mut call.found) [number, found];
        rowsift_selection_last(call.selection, &mut call.number, &mut call.found) [number, found];
        rowsift_selection_contains(call.selection, 7, &mut call.found) [found];
        rowsift_selection_and(call.selection, call.selection, &mut call.made) [made];
        rowsift_selection_or(call.selection, call.selection, &mut call.made) [made];
        rowsift_selection_and_not(call.selection, call.selection, &mut call.made) [made];
        rowsift_selection_slice(call.selection, 0, 9, &mut call.made) [made];
        rowsift_selection_serialize(call.selection, 1, call.room.as_mut_ptr().cast(), 128,
            &mut call.count) [count];
        rowsift_selection_reader_open(call.selection, &mut call.opened) [opened];
        rowsift_selection_reader_next(call.reader, call.room.as_mut_ptr(), 8, &mut call.count)
            [count];
        rowsift_selection_reader_next_ranges(call.reader, call.room.as_mut_ptr().cast(), 8,
            &mut call.count) [count];
        rowsift_selection_reader_skip(call.reader, 1, &mut call.number) [number];
        rowsift_selection_reader_seek(call.reader, 1) [];
        rowsift_selection_reader_window_offsets(call.reader, 0, 8, call.room.as_mut_ptr().cast(),
            8, &mut call.count) [count];
        rowsift_selection_reader_window_mask(call.reader, 0, 8, call.room.as_mut_ptr().cast(), 8,
            &mut call.count) [count];
    }
}

pub(super) fn inject_behind_releases() -> Vec<&'static str> {
    let mut call = Call::new();
    // SAFETY: each handle is live, and is not used again.
    unsafe {
        survives(|| rowsift_selection_release(take(&mut call.selection)));
        survives(|| rowsift_selection_reader_release(take(&mut call.reader)));
    }
    vec![
        "rowsift_selection_release",
        "rowsift_selection_reader_release",
    ]
}
