//! Pages that are large beside the memory limit, as DuckDB and fastparquet write them.

use std::sync::Arc;

use arrow::array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use bytes::Bytes;
use parquet::basic::Compression;
use rowsift::ErrorKind::LimitExceeded;
use rowsift::{Counter, ParquetOptions};

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::model::Table;
use crate::support::read::{assert_fails, drain, exact, next, open, options, reader, scanner};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

const MIB: usize = 1 << 20;

fn one_page_each(batch: &RecordBatch, codec: Compression, is_indexed: bool) -> Bytes {
    let properties = pages_of(usize::MAX)
        .set_data_page_size_limit(usize::MAX)
        .set_offset_index_disabled(!is_indexed);
    write::file(batch, properties.set_compression(codec))
}

/// Thirty columns of one page each, in which row `n` of column `c` is `30 n + c`.
fn thirty_columns(rows: i64) -> Bytes {
    let column = |c| {
        let values: ArrayRef =
            Arc::new(Int64Array::from_iter_values((0..rows).map(|n| 30 * n + c)));
        (format!("c{c}"), values)
    };
    one_page_each(
        &RecordBatch::try_from_iter((0..30).map(column)).unwrap(),
        Compression::SNAPPY,
        false,
    )
}

#[test]
fn pages_that_do_not_fit_together_take_turns() {
    isolated(|| {
        // Together they take three times the limit.
        let bytes = thirty_columns(50_000);
        let options = options(|o| o.memory_limit(4 * MIB).batch_size(700));
        for file in [open(&bytes), Recorder::open(&bytes).0] {
            let mut scan = scanner(&file, &options);
            let (peak, ()) = heap::peak_during(|| while scan.next_batch().unwrap().is_some() {});
            assert!(peak <= 4 * MIB * 11 / 10, "{peak}");

            let (mut scan, mut row) = (scanner(&file, &options), 0);
            while row < 50_000 {
                let batch = next(&mut scan).unwrap();
                let rows = row..row + batch.rows.len() as u64;
                for c in [0, 17, 29] {
                    assert_eq!(
                        batch.numbers(c as usize),
                        Vec::from_iter(rows.clone().map(|n| 30 * n + c))
                    );
                }
                row = rows.end + scan.skip(333).unwrap();
            }
            assert_eq!(
                drain(&mut reader(&file, &[49_999], &options))
                    .unwrap()
                    .numbers(29),
                [1_499_999]
            );
        }
    });
}

#[test]
fn pages_that_would_be_opened_again_and_again_are_refused() {
    let file = open(&thirty_columns(100_000));
    let read = drain(&mut scanner(
        &file,
        &options(|o| o.memory_limit(5 * MIB / 4)),
    ));
    assert_fails(read, LimitExceeded, "memory limit");
}

/// Text that hardly compresses, in which the first `long` rows are fifty times as long as the rest.
fn texts(long: u64) -> RecordBatch {
    let word = |n: u64| {
        format!(
            "{:016x}",
            n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(n as u32)
        )
    };
    let text = |n: u64| {
        String::from_iter((0..if n < long { 2500 } else { 50 }).map(|i| word(n * 2500 + i)))
    };
    write::column("text", StringArray::from_iter_values((0..12_000).map(text)))
}

#[test]
fn a_row_near_the_start_of_a_huge_page_fetches_only_that_start() {
    let batch = texts(0);
    for codec in [
        Compression::UNCOMPRESSED,
        Compression::ZSTD(Default::default()),
    ] {
        for is_indexed in [false, true] {
            let bytes = one_page_each(&batch, codec, is_indexed);
            let (whole, file) = (Table::of(&bytes), Recorder::open(&bytes).0);
            for row in [1200, 11_999] {
                let mut reader = reader(&file, &[row], &exact());
                drain(&mut reader)
                    .unwrap()
                    .assert_is(&whole.take(&[row]), codec);
                let share = reader.counter(Counter::BytesRead) as f64 / bytes.len() as f64;
                assert!(share < row as f64 / 12_000.0 + 0.11, "{share} of {codec}");
            }
        }
    }
}

#[test]
fn a_start_that_falls_short_is_followed_by_the_whole_page() {
    let batch = texts(200);
    for codec in &write::codecs()[..3] {
        let bytes = one_page_each(&batch, *codec, false);
        let read = drain(&mut reader(
            &open(&bytes),
            &[3, 199],
            &ParquetOptions::new(),
        ));
        read.unwrap()
            .assert_is(&Table::of(&bytes).take(&[3, 199]), codec);
    }
}
