//! Opening a Parquet file, and asking about it.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::sync::Arc;

use super::source::{Context, HostMemory, HostSource, rowsift_read_fn, rowsift_release_fn};
use crate::arrow::ArrowSchema;
use crate::c::arguments::{self, buffer, output, shared, slice, text};
use crate::c::status::{self, answer, check_room, make, rowsift_error, rowsift_status};
use crate::error::Result;
use crate::parquet::ParquetFile;

/// A Parquet file whose footer has been read. Any number of threads and readers may use it at once.
pub struct rowsift_parquet_file(pub(super) ParquetFile);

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

#[cfg(unix)]
fn path_of(text: &CStr) -> Result<&Path> {
    use std::os::unix::ffi::OsStrExt;
    Ok(Path::new(std::ffi::OsStr::from_bytes(text.to_bytes())))
}

#[cfg(not(unix))]
fn path_of(text: &CStr) -> Result<&Path> {
    arguments::utf8(text, "path").map(Path::new)
}

/// Opens a local file. On Windows `path` is UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_open_path(
    path: *const c_char,
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            ParquetFile::open_path(path_of(text(path, "path")?)?).map(rowsift_parquet_file)
        })
    }
}

/// Opens a file that is in memory, without copying it.
///
/// The bytes must live, unchanged, until `release` runs, which is once the file and all its readers
/// have been released. Batches do not need them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_open_memory(
    bytes: *const u8,
    len: usize,
    context: *mut c_void,
    release: rowsift_release_fn,
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules, and the bytes last as long as the context that goes with them.
    unsafe {
        let _context = Context::new(context, release);
        make(out, error, || {
            let bytes = slice(bytes, len, "bytes")?;
            ParquetFile::open_memory(HostMemory { bytes, _context }).map(rowsift_parquet_file)
        })
    }
}

/// Opens a file of `size` bytes in the host's own file system.
///
/// A host that holds the footer passes it, and nothing is read: either the Thrift FileMetaData, or
/// any run of the file's last bytes that holds it. Otherwise `footer_len` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_open_source(
    context: *mut c_void,
    size: u64,
    read: rowsift_read_fn,
    release: rowsift_release_fn,
    footer: *const u8,
    footer_len: usize,
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let context = Context::new(context, release);
        make(out, error, || {
            let source = Arc::new(HostSource::new(context, size, read)?);
            let file = match slice(footer, footer_len, "footer")? {
                [] => ParquetFile::open_source(source),
                footer => ParquetFile::open_with_footer(source, footer),
            };
            file.map(rowsift_parquet_file)
        })
    }
}

/// Makes a second handle on `file` that reads through another source, such as one with a query's
/// own credentials. The two share the footer and the offset indexes, and nothing is read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_with_source(
    file: *const rowsift_parquet_file,
    context: *mut c_void,
    read: rowsift_read_fn,
    release: rowsift_release_fn,
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let context = Context::new(context, release);
        make(out, error, || {
            let file = &shared(file, "file")?.0;
            let source = HostSource::new(context, file.size(), read)?;
            file.with_source(Arc::new(source)).map(rowsift_parquet_file)
        })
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
        let (count, mut needed) = (output(count, 0, "count"), 0);
        let status = status::run(error, || {
            let (count, groups) = (count?, shared(file, "file")?.0.row_groups());
            for (slot, group) in buffer(out, capacity, "out")?.iter_mut().zip(groups) {
                slot.write(rowsift_row_group {
                    first_row: group.first_row,
                    rows: group.rows,
                    offset: group.offset,
                    bytes: group.bytes,
                });
            }
            (*count, needed) = (groups.len(), groups.len());
            Ok(())
        });
        check_room(status, needed, "row groups", capacity, error)
    }
}

/// Releases a file. Its readers keep what they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_release(file: *mut rowsift_parquet_file) {
    // SAFETY: the header's rules.
    unsafe { arguments::release(file) }
}
