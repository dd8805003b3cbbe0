//! Short ways to open a reader and to drain it.

use std::fmt::Display;

use bytes::Bytes;
use rowsift::{Error, ErrorKind, ParquetFile, ParquetOptions, ParquetReader, Result, Selection};

use super::import;
use super::model::{Table, values};
use super::recorder::Recorder;

pub fn selection(positions: &[u64]) -> Selection {
    Selection::from_positions(positions).unwrap()
}

pub fn open(file: &Bytes) -> ParquetFile {
    ParquetFile::open_memory(file.clone()).unwrap()
}

/// Default options, after `change`.
pub fn options(change: impl FnOnce(&mut ParquetOptions) -> &mut ParquetOptions) -> ParquetOptions {
    let mut options = ParquetOptions::default();
    change(&mut options);
    options
}

/// Options under which a reader fetches exactly the pages that it needs, when it needs them.
pub fn exact() -> ParquetOptions {
    options(|o| o.merge_gap(0).read_ahead(0))
}

/// A reader of the rows at `positions`.
pub fn reader(file: &ParquetFile, positions: &[u64], options: &ParquetOptions) -> ParquetReader {
    ParquetReader::open(file, Some(&selection(positions)), None, options).unwrap()
}

/// The rows at `positions`, in that order.
pub fn take(file: &ParquetFile, positions: &[u64], options: &ParquetOptions) -> Table {
    drain(&mut ParquetReader::open_take(file, positions, options).unwrap()).unwrap()
}

/// The positions of a selection.
pub fn listed(selection: &Selection) -> Vec<u64> {
    let mut positions = vec![0; selection.cardinality() as usize];
    selection.reader().next_positions(&mut positions);
    positions
}

/// A reader of every row.
pub fn scanner(file: &ParquetFile, options: &ParquetOptions) -> ParquetReader {
    ParquetReader::open(file, None, None, options).unwrap()
}

/// The next batch, or a table with no rows at the end.
pub fn next(reader: &mut ParquetReader) -> Result<Table> {
    let fields = import::fields(reader.schema()?);
    let batch = reader.next_batch()?;
    let rows = batch.map_or_else(Vec::new, |batch| values(&import::batch(batch, &fields)));
    Ok(Table { fields, rows })
}

/// Every row that the reader has left.
pub fn drain(reader: &mut ParquetReader) -> Result<Table> {
    let fields = import::fields(reader.schema()?);
    let mut rows = Vec::new();
    while let Some(batch) = reader.next_batch()? {
        rows.extend(values(&import::batch(batch, &fields)));
    }
    assert!(reader.next_batch()?.is_none(), "the end repeats");
    Ok(Table { fields, rows })
}

/// Opens a file and reads the rows at `positions`, or all of them.
pub fn rows(file: &Bytes, positions: Option<&[u64]>, options: &ParquetOptions) -> Result<Table> {
    let file = ParquetFile::open_memory(file.clone())?;
    let include = positions.map(selection);
    let mut reader = ParquetReader::open(&file, include.as_ref(), None, options)?;
    drain(&mut reader)
}

/// Checks that the rows at `positions` are those of `whole`.
#[track_caller]
pub fn assert_reads(file: &Bytes, whole: &Table, positions: &[u64], case: impl Display) {
    let case = format!("{case}, {}", summary(positions));
    let read = rows(file, Some(positions), &ParquetOptions::default());
    let read = read.unwrap_or_else(|error| panic!("{case}: {error}"));
    read.assert_is(&whole.take(positions), case);
}

/// Enough of a selection to know it by.
pub fn summary(positions: &[u64]) -> String {
    let start = &positions[..positions.len().min(6)];
    format!("{} rows from {start:?}", positions.len())
}

/// Selections of every kind, for a file of `rows` rows.
pub fn selections(rows: u64) -> Vec<Vec<u64>> {
    let rules: [&dyn Fn(u64) -> bool; 12] = [
        &|_| false,
        &|_| true,
        &|row| row == 0,
        &|row| row == rows / 2,
        &|row| row == rows - 1,
        &|row| row == 0 || row == rows - 1,
        &|row| row % 2 == 1,
        &|row| row % 7 == 3,
        &|row| row % 10 != 0,
        &|row| row % 97 == 5,
        &|row| row / 65 % 3 == 1,
        &|row| row > rows / 3 && (row < rows / 2 || row % 41 == 0),
    ];
    let chosen = rules.map(|rule| (0..rows).filter(|&row| rule(row)).collect());
    chosen.into()
}

/// Checks that `result` is an error of `kind` whose message holds `cause`, in any case.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, kind: ErrorKind, cause: &str) -> Error {
    let Err(error) = result else {
        panic!("expected {kind:?}, naming {cause:?}, but the call succeeded");
    };
    assert_eq!(error.kind(), kind, "{error}");
    let message = error.to_string().to_lowercase();
    assert!(message.contains(cause), "{cause:?} is not in {message:?}");
    error
}

/// Checks every kind of selection against a full read of `file`.
#[track_caller]
pub fn assert_reads_any(file: &Bytes, case: impl Display) {
    let whole = Table::of(file);
    for positions in selections(whole.rows.len() as u64) {
        assert_reads(file, &whole, &positions, &case);
    }
}

/// Default options that project these paths.
pub fn projecting(paths: &[Vec<String>]) -> ParquetOptions {
    let mut options = ParquetOptions::new();
    for path in paths {
        options.column(&Vec::from_iter(path.iter().map(String::as_str)));
    }
    options
}

/// Checks that `altered` has the rows of `original`, under every kind of selection: from memory, and
/// from a source in small batches, with and without read-ahead and threads.
#[track_caller]
pub fn assert_same_rows(altered: &Bytes, original: &Bytes, case: &str) {
    let whole = Table::of(original);
    for positions in selections(whole.rows.len() as u64) {
        assert_reads(altered, &whole, &positions, case);
        for options in [
            exact().batch_size(7),
            ParquetOptions::new().batch_size(64).threads(2),
        ] {
            let case = format!("{case}, from a source, {}", summary(&positions));
            let read = drain(&mut reader(&Recorder::open(altered).0, &positions, options));
            let read = read.unwrap_or_else(|error| panic!("{case}: {error}"));
            read.assert_is(&whole.take(&positions), case);
        }
    }
}
