//! The options of a Parquet reader.

use std::borrow::Cow;

use libc::c_char;

use super::cache::rowsift_cache;
use crate::c::arguments::{exclusive, names, release, shared, text, utf8};
use crate::c::status::{self, make, rowsift_error, rowsift_status};
use crate::error::Result;
use crate::parquet::{Int96, ParquetOptions};

/// What a reader returns, and the bounds it works within. A reader checks and copies them when it
/// opens. Threads may share options that none of them is changing.
pub struct rowsift_parquet_options(pub(super) ParquetOptions);

/// INT96 as nanoseconds since 1970: the default. A year outside 1677 to 2262 is LIMIT_EXCEEDED.
pub const ROWSIFT_INT96_NANOS: u32 = 0;
/// INT96 as microseconds since 1970, rounded down.
pub const ROWSIFT_INT96_MICROS: u32 = 1;
/// INT96 as milliseconds since 1970, rounded down.
pub const ROWSIFT_INT96_MILLIS: u32 = 2;
/// INT96 as its 12 bytes: nanoseconds of the day, then the Julian day, both little-endian.
pub const ROWSIFT_INT96_RAW: u32 = 3;

// The header needs the numbers spelled out.
const _: () = {
    assert!(ROWSIFT_INT96_NANOS == Int96::Nanos as u32);
    assert!(ROWSIFT_INT96_MICROS == Int96::Micros as u32);
    assert!(ROWSIFT_INT96_MILLIS == Int96::Millis as u32);
    assert!(ROWSIFT_INT96_RAW == Int96::Raw as u32);
};

/// # Safety
/// `options` is NULL, or lives for `'a`.
pub(super) unsafe fn given_or_default<'a>(
    options: *const rowsift_parquet_options,
) -> Cow<'a, ParquetOptions> {
    // SAFETY: the caller's promise.
    unsafe { options.as_ref() }.map_or_else(Cow::default, |options| Cow::Borrowed(&options.0))
}

/// Runs an export that changes options.
///
/// # Safety
/// `options` is NULL or live, and `error` is NULL or writable.
unsafe fn change(
    options: *mut rowsift_parquet_options,
    error: *mut rowsift_error,
    body: impl FnOnce(&mut ParquetOptions) -> Result<&mut ParquetOptions>,
) -> rowsift_status {
    // SAFETY: the caller's promise.
    unsafe {
        status::run(error, || {
            body(&mut exclusive(options, "options")?.0).map(drop)
        })
    }
}

/// Makes options with every column and every default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_new(
    out: *mut *mut rowsift_parquet_options,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            Ok(rowsift_parquet_options(ParquetOptions::new()))
        })
    }
}

/// Adds a field to the projection, by the `depth` UTF-8 names that lead to it.
///
/// Fields come back in the order in which they were first added, at every level. The step under a
/// list is "element", and those under a map are "key" and "value". A map keeps both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_add_column(
    options: *mut rowsift_parquet_options,
    path: *const *const c_char,
    depth: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.column(&names(path, depth)?))
        })
    }
}

/// Adds the field with this id, at any depth, to the projection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_add_field_id(
    options: *mut rowsift_parquet_options,
    id: i32,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.field_id(id))) }
}

/// Empties the projection, for a caller that wants only counts or positions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_no_columns(
    options: *mut rowsift_parquet_options,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.no_columns())) }
}

/// Sets the most rows in a batch. The default is 8,192.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_batch_size(
    options: *mut rowsift_parquet_options,
    rows: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.batch_size(rows))) }
}

/// Adds a last column of this name, which holds each row's position in the file as a uint64.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_position_column(
    options: *mut rowsift_parquet_options,
    name: *const c_char,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.position_column(utf8(text(name, "name")?, "name")?))
        })
    }
}

/// Stops after this many rows, counted after exclusion. Skipped rows count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_limit(
    options: *mut rowsift_parquet_options,
    rows: u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.limit(rows))) }
}

/// Reads only the row groups whose midpoint lies in this range of the file's bytes. Positions
/// still count from the start of the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_split(
    options: *mut rowsift_parquet_options,
    offset: u64,
    length: u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.split(offset, length))) }
}

/// Sets how INT96 timestamps are returned, as a ROWSIFT_INT96_ value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_int96(
    options: *mut rowsift_parquet_options,
    unit: u32,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.int96(Int96::from_code(unit)?))
        })
    }
}

/// Returns strings as binaries, without checking that they are UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_strings_as_binary(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.strings_as_binary(enabled))
        })
    }
}

/// Returns every string and binary, at any depth, as an Arrow dictionary with 32-bit codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_dictionaries(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.dictionaries(enabled))) }
}

/// Returns every string and binary, at any depth, as Arrow's views. Dictionaries come before this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_string_views(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.string_views(enabled))) }
}

/// Returns the types that the file's writer had. ARROW:schema gives durations, zones, fixed-size
/// lists, large types, views, dictionaries and field metadata. UUID and JSON get their extension
/// types, and ENUM is text. A decimal of over 76 digits is then UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_restore_types(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.restore_types(enabled))) }
}

/// Takes open pages from this cache, and leaves there those that are opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_cache(
    options: *mut rowsift_parquet_options,
    cache: *const rowsift_cache,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.cache(&shared(cache, "cache")?.0))
        })
    }
}

/// Checks the CRC of each page that is decoded and has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_verify_checksums(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.verify_checksums(enabled))
        })
    }
}

/// Finds pages by their headers alone, as if the file had no offset index. An index that disagrees
/// with the pages that are read is dropped anyway. This is for one that is wrong only about pages
/// that a read passes over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_ignore_offset_index(
    options: *mut rowsift_parquet_options,
    enabled: bool,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        change(options, error, |options| {
            Ok(options.ignore_offset_index(enabled))
        })
    }
}

/// Sets the most bytes that are fetched before they are needed, merged gaps included.
///
/// The default is 64 MiB for a source. For a path or memory it is 256 KiB, or 8 MiB with threads.
/// It never exceeds an eighth of the memory limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_read_ahead(
    options: *mut rowsift_parquet_options,
    bytes: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.read_ahead(bytes))) }
}

/// Sets the most unwanted bytes that are read to join two requests into one. The default is 1 MiB
/// for a source, and 0 for a path or memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_merge_gap(
    options: *mut rowsift_parquet_options,
    bytes: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.merge_gap(bytes))) }
}

/// Sets the most bytes that a reader holds in pages and unfinished batches. The default is 2 GiB.
/// Batches end early to stay inside it, and a read that cannot fit is LIMIT_EXCEEDED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_memory_limit(
    options: *mut rowsift_parquet_options,
    bytes: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.memory_limit(bytes))) }
}

/// Sets how many threads decode, the caller's included, up to 256. The default of 1 starts none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_set_threads(
    options: *mut rowsift_parquet_options,
    threads: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe { change(options, error, |options| Ok(options.threads(threads))) }
}

/// Releases options. Readers that were opened with them do not need them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_options_release(options: *mut rowsift_parquet_options) {
    // SAFETY: the header's rules.
    unsafe { release(options) }
}
