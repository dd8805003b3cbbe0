//! Memory stays near one batch and its pages, by the heap's count as well as the reader's.

use std::sync::Arc;

use arrow::array::{ArrayRef, Int64Array, ListArray, RecordBatch, StringArray};
use arrow::datatypes::Int32Type;
use bytes::Bytes;
use parquet::basic::Encoding;
use rowsift::ErrorKind::LimitExceeded;
use rowsift::{Counter, ParquetFile, ParquetOptions, ParquetReader, Selection};

use crate::support::isolate::isolated;
use crate::support::parts::{self, Parts, id};
use crate::support::read::{assert_fails, open, options, rows, scanner, selection};
use crate::support::recorder::Recorder;
use crate::support::thrift::varint;
use crate::support::write::{self, pages_of};
use crate::support::{heap, levels};

const MIB: usize = 1 << 20;

/// The rows of a read from a host's source, the heap's peak, and the reader's own peak.
fn measure(file: &Bytes, include: Option<&Selection>, options: &ParquetOptions) -> [usize; 3] {
    let (file, recorder) = Recorder::open(file);
    let (heap, (rows, counted)) = heap::peak_during(|| {
        let mut reader = ParquetReader::open(&file, include, None, options).unwrap();
        while reader.next_batch().unwrap().is_some() {
            recorder.take_calls();
        }
        let rows = reader.counter(Counter::Rows);
        (rows, reader.counter(Counter::PeakMemory))
    });
    [rows as usize, heap, counted as usize]
}

/// Checks that a read of every row fits a limit of 8 MiB.
#[track_caller]
fn assert_fits_the_limit(file: &Bytes, rows: usize) {
    for threads in [1, 3] {
        let options = options(|o| o.memory_limit(8 * MIB).threads(threads));
        let [read, heap, counted] = measure(file, None, &options);
        assert_eq!(read, rows);
        assert!(counted <= 8 * MIB, "counted {counted}, {threads} threads");
        assert!(heap <= 8 * MIB * 11 / 10, "heap {heap}, {threads} threads");
    }
}

#[test]
fn a_large_row_group_is_never_held_whole() {
    isolated(|| {
        let one_group = pages_of(10_000).set_max_row_group_row_count(None);
        for (case, properties) in write::variants(one_group) {
            let file = write::file(&write::ids(4_000_000), properties);
            let [rows, heap, counted] = measure(&file, None, &options(|o| o.read_ahead(MIB)));
            assert_eq!(rows, 4_000_000);
            assert!(heap < 3 * MIB, "{heap} of {}; {case}", file.len());
            // The heap does not see a buffer that an earlier reader left.
            assert!((heap / 2..3 * MIB).contains(&counted), "{counted}, {heap}");
        }
    });
}

#[test]
fn every_other_row_costs_no_selector_per_run() {
    isolated(|| {
        let zeros = write::column("zero", Int64Array::from_value(0, 4_000_000));
        let properties = pages_of(20_000).set_dictionary_enabled(true);
        let file = write::file(&zeros, properties.set_max_row_group_row_count(None));
        let include = selection(&Vec::from_iter((0..4_000_000).step_by(2)));
        let [rows, heap, _] = measure(&file, Some(&include), &ParquetOptions::new());
        assert_eq!(rows, 2_000_000);
        assert!(heap < 2 * 4_000_000 / 8, "{heap} is over two bits a row");
    });
}

#[test]
fn batches_of_long_strings_end_early() {
    isolated(|| {
        let text = "x".repeat(100_000);
        let batch = write::column("text", StringArray::from(vec![text.as_str(); 400]));
        assert_fits_the_limit(&write::file(&batch, pages_of(4)), 400);
        // In these two, one small page holds all 40 MB.
        let whole = || pages_of(400).set_data_page_size_limit(usize::MAX);
        let dictionary = whole().set_dictionary_enabled(true);
        assert_fits_the_limit(&write::file(&batch, dictionary), 400);
        let prefixes = whole().set_encoding(Encoding::DELTA_BYTE_ARRAY);
        assert_fits_the_limit(&write::file(&batch, prefixes), 400);
    });
}

#[test]
fn batches_of_long_lists_end_early() {
    isolated(|| {
        let lists = (0..400).map(|_| Some(std::iter::repeat_n(Some(7), 20_000)));
        let lists = ListArray::from_iter_primitive::<Int32Type, _, _>(lists);
        let properties = pages_of(10).set_dictionary_enabled(true);
        assert_fits_the_limit(&write::file(&write::column("list", lists), properties), 400);
    });
}

#[test]
fn one_long_dictionary_entry_does_not_cut_every_batch_short() {
    let long = "x".repeat(2 * MIB);
    let texts = (0..5000).map(|row| if row == 4999 { &long[..] } else { "short" });
    let batch = write::column("text", StringArray::from_iter_values(texts));
    let properties = pages_of(5000).set_dictionary_enabled(true);
    let file = open(&write::file(&batch, properties));
    let options = options(|o| o.memory_limit(7 * MIB));
    let mut reader = ParquetReader::open(&file, None, None, &options).unwrap();
    let rows = reader.next_batch().unwrap().unwrap().rows();
    assert!(rows > 1000, "a batch of {rows}");
}

/// A request that was merged is one buffer, which any of its pages keeps alive.
#[test]
fn many_columns_with_dictionaries_stay_inside_the_limit() {
    isolated(|| {
        let column = |n: i64| {
            let values = (0..200_000).map(|row| (row * 7919 + n) % (2 << (n % 10)));
            let values: ArrayRef = Arc::new(Int64Array::from_iter_values(values));
            (format!("c{n}"), values)
        };
        let batch = RecordBatch::try_from_iter((0..60).map(column)).unwrap();
        let file = write::file(&batch, pages_of(5000).set_dictionary_enabled(true));
        assert_fits_the_limit(&file, 200_000);
    });
}

#[test]
fn a_huge_batch_size_stays_inside_the_limit() {
    isolated(|| {
        let properties = pages_of(10_000).set_max_row_group_row_count(None);
        let file = write::file(&write::ids(3_000_000), properties);
        let mut options = options(|o| o.memory_limit(8 * MIB).batch_size(usize::MAX));
        let [rows, heap, _] = measure(&file, None, options.position_column("position"));
        assert_eq!(rows, 3_000_000);
        assert!(heap <= 8 * MIB * 11 / 10, "{heap}");
    });
}

#[test]
fn pages_of_one_value_stay_inside_the_limit() {
    isolated(|| {
        for indexed in [false, true] {
            let properties = pages_of(1).set_offset_index_disabled(!indexed);
            assert_fits_the_limit(
                &write::file(&write::ids(100_000), properties.clone()),
                100_000,
            );
            let groups = properties.set_max_row_group_row_count(Some(20_000));
            assert_fits_the_limit(&write::file(&write::ids(200_000), groups), 200_000);
        }
    });
}

/// Whether or not the read fits, the heap must stay within a tenth of the limit.
fn fits(file: &ParquetFile, limit: usize) -> bool {
    let mut reader = scanner(file, &options(|o| o.memory_limit(limit)));
    let (heap, read) = heap::peak_during(|| {
        while reader.next_batch()?.is_some() {}
        Ok(())
    });
    assert!(
        heap <= limit + limit / 10,
        "{heap} under a limit of {limit}"
    );
    let fits = read.is_ok();
    if !fits {
        assert_fails(read, LimitExceeded, "memory limit");
    }
    fits
}

#[test]
fn what_thousands_of_columns_take_is_counted() {
    isolated(|| {
        let nested = (0..2000)
            .map(|n| format!("optional group g{n} {{ repeated group a {{ optional int32 b; }} }}"));
        let nested = levels::file(
            &String::from_iter(nested),
            &vec![vec![(0, 3), (1, 2)]; 3],
            true,
        );
        for file in [parts::wide(3000), nested] {
            let outcomes =
                Vec::from_iter((2..=24).map(|limit| fits(&Recorder::open(&file).0, limit * MIB)));
            assert!(!outcomes[0] && outcomes[22], "{outcomes:?}");
        }
    });
}

#[test]
fn one_row_may_take_two_thirds_of_the_limit() {
    isolated(|| {
        let (pages, values) = (176, 16_384);
        let file = levels::file(
            "repeated int32 a;",
            &vec![vec![(0, 1); values]; pages],
            false,
        );
        let mut parts = Parts::of(&file);
        for (number, page) in parts.chunks[0].iter_mut().enumerate() {
            let runs = [
                vec![2, u8::from(number > 0)],
                varint((values as u64 - 1) << 1),
                vec![1],
            ]
            .concat();
            let rest = &page.body[4 + usize::from(page.body[0])..];
            page.set_body([&(runs.len() as u32).to_le_bytes(), &runs[..], rest].concat());
        }
        let file = parts.with_footer(|footer| footer.set(&[id::ROW_GROUPS, 0, id::GROUP_ROWS], 1));
        let file = open(&file);
        let outcomes = [8, 11, 12, 16, 24, 40].map(|limit| fits(&file, limit * MIB));
        assert_eq!(outcomes, [false, false, false, true, true, true]);
    });
}

#[test]
fn a_page_that_cannot_fit_is_an_error_that_names_the_limit() {
    let properties = pages_of(100_000).set_compression(write::codecs()[2]);
    let file = write::file(&write::ids(100_000), properties);
    for threads in [1, 2] {
        let options = options(|o| o.memory_limit(100_000).threads(threads));
        assert_fails(rows(&file, None, &options), LimitExceeded, "memory limit");
    }
}

/// Arrow's offsets are 32 bits wide.
#[test]
#[ignore = "needs 3 GiB of memory"]
fn a_batch_ends_before_a_column_passes_two_gibibytes() {
    let text = "x".repeat(MIB);
    let batch = write::column("text", StringArray::from(vec![text.as_str(); 100]));
    let properties = pages_of(100)
        .set_dictionary_enabled(true)
        .set_dictionary_page_size_limit(4 * MIB);
    let file = open(&write::batches(&vec![batch; 22], properties));
    let unlimited = options(|o| o.memory_limit(usize::MAX));
    let mut reader = ParquetReader::open(&file, None, None, &unlimited).unwrap();
    while let Some(batch) = reader.next_batch().unwrap() {
        assert!(batch.rows() < 2048);
    }
    assert_eq!(reader.counter(Counter::Rows), 2200);
}
