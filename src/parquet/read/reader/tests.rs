//! A panic in the middle of a read, on the caller's thread or on a worker, fails that reader alone.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use crate::columnar::Values;
use crate::{ErrorKind, ParquetFile, ParquetOptions, ParquetReader, Result, panic};

const ROWS: i64 = 1000;
const COLUMNS: usize = 4;
const PAGES: usize = COLUMNS * 10;

/// Every column holds the row number, in three row groups.
fn file() -> ParquetFile {
    let numbers: ArrayRef = Arc::new(Int64Array::from_iter_values(0..ROWS));
    let columns = (0..COLUMNS).map(|n| (format!("c{n}"), Arc::clone(&numbers)));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder()
        .set_max_row_group_row_count(Some(400))
        .set_data_page_row_count_limit(100)
        .set_write_batch_size(100);
    let writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build()));
    let mut writer = writer.unwrap();
    writer.write(&batch).unwrap();
    ParquetFile::open_memory(writer.into_inner().unwrap()).unwrap()
}

/// Reads while `before_page` runs ahead of each page's decoding. Checks that the rows are right as
/// far as they go, and that a failure is internal and lasts. Returns whether the read ended.
fn survives(
    file: &ParquetFile,
    threads: usize,
    before_page: impl Fn() + Send + Sync + 'static,
) -> bool {
    let mut options = ParquetOptions::new();
    options.batch_size(70).threads(threads);
    let mut reader = ParquetReader::open(file, None, None, &options).unwrap();
    Arc::get_mut(&mut reader.source.fetcher.workspace)
        .unwrap()
        .before_page = Some(Box::new(before_page));
    let mut row = 0;
    let mut read = || -> Result<()> {
        while let Some(batch) = panic::guard(|| reader.next_batch())? {
            let expected = Vec::from_iter(row..row + batch.rows() as i64);
            for column in &batch.columns {
                assert!(
                    matches!(&column.values, Values::Fixed(n) if n.typed_data::<i64>() == expected)
                );
            }
            row += batch.rows() as i64;
        }
        Ok(())
    };
    let [first, again] = [read(), read()].map(|read| read.map_err(|error| error.kind()));
    assert_eq!(first, again);
    assert_eq!(
        first,
        if row == ROWS {
            Ok(())
        } else {
            Err(ErrorKind::Internal)
        }
    );
    first.is_ok()
}

#[test]
fn a_panic_at_any_page() {
    let file = file();
    for threads in [1, 3] {
        for page in 0..PAGES {
            let pages = AtomicUsize::new(0);
            let from_there_on = move || assert!(pages.fetch_add(1, Relaxed) < page, "injected");
            assert!(!survives(&file, threads, from_there_on));
        }
        assert!(survives(&file, threads, || ()));
    }
}

#[test]
fn a_panic_on_every_worker() {
    let (file, panics) = (file(), Arc::new(AtomicUsize::new(0)));
    thread_local!(static IS_CALLER: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    IS_CALLER.set(true);
    // A page that a worker only decodes ahead is decoded again, so it takes a few reads to fail one.
    let mut reads = (0..10_000).map(|_| {
        let panics = Arc::clone(&panics);
        survives(&file, 3, move || match IS_CALLER.get() {
            true => thread::yield_now(),
            false => panic!("injected, after {} others", panics.fetch_add(1, Relaxed)),
        })
    });
    assert!(reads.any(|survived| !survived));
    assert_ne!(panics.load(Relaxed), 0);
}
