//! Opening a Parquet file.

use std::ffi::CStr;
use std::path::Path;
use std::sync::Arc;

use libc::{c_char, c_void};

use super::source::{Context, HostMemory, HostSource, rowsift_read_fn, rowsift_release_fn};
use crate::c::arguments::{self, shared, slice, text};
use crate::c::status::{make, rowsift_error, rowsift_status};
use crate::error::Result;
use crate::parquet::ParquetFile;

/// A Parquet file whose footer has been read. Any number of threads and readers may use it at once.
pub struct rowsift_parquet_file(pub(super) ParquetFile);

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
        let context = Context::new(context, release);
        make(out, error, || {
            let memory = HostMemory::new(context, slice(bytes, len, "bytes")?);
            ParquetFile::open_memory(memory).map(rowsift_parquet_file)
        })
    }
}

/// Opens a file of `size` bytes in the host's own file system, where a request may cross a network.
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
        let source = HostSource::new(Context::new(context, release), size, read, false);
        open_source(source, (footer, footer_len), out, error)
    }
}

/// The same for a source whose requests are as cheap as a local disk's. It is read as a path is: a
/// little at a time, with no unwanted bytes between pages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_open_local_source(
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
        let source = HostSource::new(Context::new(context, release), size, read, true);
        open_source(source, (footer, footer_len), out, error)
    }
}

/// # Safety
/// The header's rules.
unsafe fn open_source(
    source: Result<HostSource>,
    (footer, footer_len): (*const u8, usize),
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        make(out, error, || {
            let source = Arc::new(source?);
            let file = match slice(footer, footer_len, "footer")? {
                [] => ParquetFile::open_source(source),
                footer => ParquetFile::open_with_footer(source, footer),
            };
            file.map(rowsift_parquet_file)
        })
    }
}

/// Makes a second handle on `file` that reads through another source, such as one with a query's
/// own credentials. The two share the footer and the offset indexes, and nothing is read. Its
/// requests are taken to cross a network.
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
            let source = HostSource::new(context, file.size(), read, false)?;
            file.with_source(Arc::new(source)).map(rowsift_parquet_file)
        })
    }
}

/// Makes a second handle on `file`, with a name of up to 16 KiB by which a cache finds its pages again
/// after the file has been reopened. Without one, they are found only through this opening.
///
/// The name must change whenever the file's bytes do, as a path with an ETag or a version does. The
/// file's size and footer, and for a path its modification time, are checked as well.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_with_identity(
    file: *const rowsift_parquet_file,
    identity: *const u8,
    len: usize,
    out: *mut *mut rowsift_parquet_file,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (file, identity) = (&shared(file, "file")?.0, slice(identity, len, "identity")?);
            file.with_identity(identity).map(rowsift_parquet_file)
        })
    }
}

/// Releases a file. Its readers keep what they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_file_release(file: *mut rowsift_parquet_file) {
    // SAFETY: the header's rules.
    unsafe { arguments::release(file) }
}
