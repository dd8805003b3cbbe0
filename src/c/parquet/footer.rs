//! What a Parquet file's footer says.

use std::ptr::null;

use super::file::rowsift_parquet_file;
use crate::arrow::ArrowSchema;
use crate::c::arguments::{buffer, output, shared};
use crate::c::status::{self, answer, check_room, rowsift_error, rowsift_status};
use crate::parquet::ParquetFile;

/// Where a row group lies, among the rows and among the bytes of its file.
#[repr(C)]
pub struct rowsift_row_group {
    /// The position of its first row.
    pub first_row: u64,
    /// The number of its rows.
    pub rows: u64,
    /// The offset of its first page.
    pub offset: u64,
    /// Its stored length. The split that holds `offset + bytes / 2` reads it.
    pub bytes: u64,
}

/// Bytes of a footer. They do not end in a NUL, and live until their file's handle is released.
#[repr(C)]
pub struct rowsift_bytes {
    /// NULL if the footer has none, which is not the same as an empty string.
    pub data: *const u8,
    /// Their number.
    pub len: usize,
}

/// An entry of a footer's key-value metadata.
#[repr(C)]
pub struct rowsift_key_value {
    /// Never absent.
    pub key: rowsift_bytes,
    /// May be absent.
    pub value: rowsift_bytes,
}

impl From<Option<&[u8]>> for rowsift_bytes {
    fn from(bytes: Option<&[u8]>) -> Self {
        let (data, len) = bytes.map_or((null(), 0), |bytes| (bytes.as_ptr(), bytes.len()));
        Self { data, len }
    }
}

/// Runs an export that writes a list of `things` about a file, and counts those that do not fit too.
///
/// # Safety
/// The header's rules.
unsafe fn list<'a, T, I: Iterator<Item = T>>(
    file: *const rowsift_parquet_file,
    (out, capacity, count): (*mut T, usize, *mut usize),
    error: *mut rowsift_error,
    things: &str,
    items: impl FnOnce(&'a ParquetFile) -> I,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        let (count, mut needed) = (output(count, 0, "count"), 0);
        let status = status::run(error, || {
            let (count, items) = (count?, items(&shared(file, "file")?.0));
            let mut slots = buffer(out, capacity, "out")?.iter_mut();
            for item in items {
                slots.next().map(|slot| slot.write(item));
                needed += 1;
            }
            *count = needed;
            Ok(())
        });
        check_room(status, needed, things, capacity, error)
    }
}

/// Writes every column, as a struct. A field id is in its field's metadata, as PARQUET:field_id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_schema(
    file: *const rowsift_parquet_file,
    out: *mut ArrowSchema,
    error: *mut rowsift_error,
) -> rowsift_status {
    let out = (out, ArrowSchema::released(), "out");
    // SAFETY: the header's rules.
    unsafe { answer(out, error, || shared(file, "file")?.0.schema()) }
}

/// Writes the number of rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_rows(
    file: *const rowsift_parquet_file,
    rows: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((rows, 0, "rows"), error, || {
            Ok(shared(file, "file")?.0.rows())
        })
    }
}

/// Writes the row groups, in the order of their rows. `*count` is their number; if that is more
/// than `capacity`, the status is BUFFER_TOO_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_row_groups(
    file: *const rowsift_parquet_file,
    out: *mut rowsift_row_group,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        list(file, (out, capacity, count), error, "row groups", |file| {
            file.row_groups().iter().map(|group| rowsift_row_group {
                first_row: group.first_row,
                rows: group.rows,
                offset: group.offset,
                bytes: group.bytes,
            })
        })
    }
}

/// Writes the length of each row group's pages before compression, as the file's writer states it,
/// or else 0. The order and `*count` are those of rowsift_parquet_file_row_groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_uncompressed_sizes(
    file: *const rowsift_parquet_file,
    out: *mut u64,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        list(file, (out, capacity, count), error, "row groups", |file| {
            file.row_groups()
                .iter()
                .map(|group| group.uncompressed_bytes)
        })
    }
}

/// Writes the footer's key-value metadata, in its stored order. A key may repeat. `*count` is the
/// number of entries; if that is more than `capacity`, the status is BUFFER_TOO_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_key_values(
    file: *const rowsift_parquet_file,
    out: *mut rowsift_key_value,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        list(file, (out, capacity, count), error, "entries", |file| {
            file.key_values().map(|(key, value)| rowsift_key_value {
                key: Some(key).into(),
                value: value.into(),
            })
        })
    }
}

/// Writes the name of the file's writer, such as "parquet-mr version 1.16.0 (build 402c381)". It may
/// be absent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_created_by(
    file: *const rowsift_parquet_file,
    out: *mut rowsift_bytes,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((out, None.into(), "out"), error, || {
            Ok(shared(file, "file")?.0.created_by().into())
        })
    }
}
