//! Reading the selected rows of a Parquet file.

use super::file::rowsift_parquet_file;
use super::options::{given_or_default, rowsift_parquet_options};
use crate::arrow::{ArrowArray, ArrowArrayStream, ArrowSchema};
use crate::c::arguments::{exclusive, null, output, release, shared, slice};
use crate::c::bitmaps::rowsift_selection;
use crate::c::status::{self, answer, make, rowsift_error, rowsift_status};
use crate::parquet::{Counter, ParquetReader};

/// Reads the selected or taken rows of a file. One thread uses it at a time.
pub struct rowsift_parquet_reader(ParquetReader);

/// Bytes fetched for pages, merged gaps included.
pub const ROWSIFT_COUNTER_BYTES_READ: u32 = 0;
/// Byte ranges fetched for pages.
pub const ROWSIFT_COUNTER_REQUESTS: u32 = 1;
/// Calls to the read function for pages. Each carries one or more requests.
pub const ROWSIFT_COUNTER_ROUND_TRIPS: u32 = 2;
/// Bytes fetched for offset indexes, which the file then keeps for all its readers.
pub const ROWSIFT_COUNTER_INDEX_BYTES: u32 = 3;
/// Data pages fetched.
pub const ROWSIFT_COUNTER_PAGES_READ: u32 = 4;
/// Data pages passed over, in the projected columns of the row groups that were entered.
pub const ROWSIFT_COUNTER_PAGES_SKIPPED: u32 = 5;
/// Rows returned.
pub const ROWSIFT_COUNTER_ROWS: u32 = 6;
/// The most bytes held at once.
pub const ROWSIFT_COUNTER_PEAK_MEMORY: u32 = 7;

// The header needs the numbers spelled out.
const _: () = {
    assert!(ROWSIFT_COUNTER_BYTES_READ == Counter::BytesRead as u32);
    assert!(ROWSIFT_COUNTER_REQUESTS == Counter::Requests as u32);
    assert!(ROWSIFT_COUNTER_ROUND_TRIPS == Counter::RoundTrips as u32);
    assert!(ROWSIFT_COUNTER_INDEX_BYTES == Counter::IndexBytes as u32);
    assert!(ROWSIFT_COUNTER_PAGES_READ == Counter::PagesRead as u32);
    assert!(ROWSIFT_COUNTER_PAGES_SKIPPED == Counter::PagesSkipped as u32);
    assert!(ROWSIFT_COUNTER_ROWS == Counter::Rows as u32);
    assert!(ROWSIFT_COUNTER_PEAK_MEMORY == Counter::PeakMemory as u32);
};

/// Passes on the `status` of a call that could move `reader`, and makes an internal failure repeat.
///
/// # Safety
/// `reader` is NULL, or live and not in use.
unsafe fn moved(reader: *mut rowsift_parquet_reader, status: rowsift_status) -> rowsift_status {
    // SAFETY: the caller's promise.
    if let (status::ROWSIFT_INTERNAL, Some(reader)) = (status, unsafe { reader.as_mut() }) {
        reader.0.poison();
    }
    status
}

/// Prepares to read the rows that are in `include` and not in `exclude`, and reads nothing yet.
///
/// A NULL `include` is every row, a NULL `exclude` is none, and NULL `options` are every column and
/// every default. A position past the end of the file, or an unknown column, is INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_open(
    file: *const rowsift_parquet_file,
    include: *const rowsift_selection,
    exclude: *const rowsift_selection,
    options: *const rowsift_parquet_options,
    out: *mut *mut rowsift_parquet_reader,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let [include, exclude] = [include, exclude].map(|given| Some(&given.as_ref()?.0));
            let options = &given_or_default(options);
            ParquetReader::open(&shared(file, "file")?.0, include, exclude, options)
                .map(rowsift_parquet_reader)
        })
    }
}

/// Prepares to read the rows at `count` positions, in that order, and reads nothing yet. They may
/// repeat, and are copied. One past the end of the file is INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_open_take(
    file: *const rowsift_parquet_file,
    positions: *const u64,
    count: usize,
    options: *const rowsift_parquet_options,
    out: *mut *mut rowsift_parquet_reader,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        make(out, error, || {
            let (file, positions) = (
                &shared(file, "file")?.0,
                slice(positions, count, "positions")?,
            );
            ParquetReader::open_take(file, positions, &given_or_default(options))
                .map(rowsift_parquet_reader)
        })
    }
}

/// Writes the type of the reader's batches: a struct of the projected columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_schema(
    reader: *const rowsift_parquet_reader,
    out: *mut ArrowSchema,
    error: *mut rowsift_error,
) -> rowsift_status {
    let out = (out, ArrowSchema::released(), "out");
    // SAFETY: the header's rules.
    unsafe { answer(out, error, || shared(reader, "reader")?.0.schema()) }
}

/// Writes the next rows as a struct array, which the caller releases and which may outlive the
/// reader. It is never empty, may be short anywhere, and has offset 0 at every level.
///
/// At the end `*rows` is 0 and `batch->release` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_next(
    reader: *mut rowsift_parquet_reader,
    batch: *mut ArrowArray,
    rows: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let batch = output(batch, ArrowArray::released(), "batch");
        let rows = output(rows, 0, "rows");
        let status = status::run(error, || {
            let (batch, rows) = (batch?, rows?);
            (*batch, *rows) = exclusive(reader, "reader")?.0.next_array()?;
            Ok(())
        });
        moved(reader, status)
    }
}

/// Passes over `rows` selected rows without reading them. `*skipped` is fewer only at the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_skip(
    reader: *mut rowsift_parquet_reader,
    rows: u64,
    skipped: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let status = answer((skipped, 0, "skipped"), error, || {
            exclusive(reader, "reader")?.0.skip(rows)
        });
        moved(reader, status)
    }
}

/// Changes the most rows in a batch, from the next one on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_set_batch_size(
    reader: *mut rowsift_parquet_reader,
    rows: usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let status = status::run(error, || {
            exclusive(reader, "reader")?.0.set_batch_size(rows)
        });
        moved(reader, status)
    }
}

/// Writes what the read has cost so far, by a ROWSIFT_COUNTER_ value. It works after a failure too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_counter(
    reader: *const rowsift_parquet_reader,
    counter: u32,
    value: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        answer((value, 0, "value"), error, || {
            Ok(shared(reader, "reader")?
                .0
                .counter(Counter::from_code(counter)?))
        })
    }
}

/// Writes what the whole read costs, with nothing skipped. It fetches offset indexes, and no page.
///
/// With offset indexes, rows and pages are exact, and so are bytes if the merge gap is 0. Without
/// them, pages and bytes are upper bounds. The rest is approximate. It takes no account of a
/// cache, nor of a take that needs several passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_estimate(
    reader: *mut rowsift_parquet_reader,
    counter: u32,
    value: *mut u64,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules.
    unsafe {
        let status = answer((value, 0, "value"), error, || {
            exclusive(reader, "reader")?
                .0
                .estimate(Counter::from_code(counter)?)
        });
        moved(reader, status)
    }
}

/// Turns the reader into a stream that goes on from the current row. It consumes the reader,
/// whatever the status.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_into_stream(
    reader: *mut rowsift_parquet_reader,
    out: *mut ArrowArrayStream,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules, by which the reader came from `make` and is not used again.
    unsafe {
        let reader = (!reader.is_null()).then(|| Box::from_raw(reader));
        answer((out, ArrowArrayStream::released(), "out"), error, || {
            Ok(reader.ok_or_else(|| null("reader"))?.0.into_stream())
        })
    }
}

/// Releases a reader, and waits for its threads to end. Its batches stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_parquet_reader_release(reader: *mut rowsift_parquet_reader) {
    // SAFETY: the header's rules.
    unsafe { release(reader) }
}
