//! Work and memory grow with the job. Work is counted as bytes allocated, since copies need them.

use std::sync::Arc;

use arrow::array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use bytes::Bytes;
use rowsift::{Counter, ParquetFile, ParquetOptions, ParquetReader};

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::model::Table;
use crate::support::parts::{self, element};
use crate::support::read::{drain, open, options, scanner};
use crate::support::write::{self, pages_of};

const MIB: usize = 1 << 20;

/// `numbers` columns of row numbers, and then columns of strings of the lengths that `len` gives.
fn table(rows: usize, numbers: usize, texts: usize, len: impl Fn(usize, usize) -> usize) -> Bytes {
    let number: ArrayRef = Arc::new(Int64Array::from_iter_values(0..rows as i64));
    let text = |column| -> ArrayRef {
        Arc::new(StringArray::from_iter_values(
            (0..rows).map(|row| "x".repeat(len(column, row))),
        ))
    };
    let columns = vec![number; numbers]
        .into_iter()
        .chain((0..texts).map(text));
    let batch = RecordBatch::try_from_iter(columns.enumerate().map(|(n, c)| (format!("c{n}"), c)));
    let mut properties = pages_of(20_000).set_dictionary_page_size_limit(4 * MIB);
    for column in numbers..numbers + texts {
        properties =
            properties.set_column_dictionary_enabled(format!("c{column}").as_str().into(), true);
    }
    write::file(&batch.unwrap(), properties)
}

/// The number of batches, the bytes that they hold in all, and the bytes allocated meanwhile.
fn scan(file: &Bytes, options: &ParquetOptions) -> [usize; 3] {
    let (mut reader, mut batches, mut held) = (scanner(&open(file), options), 0, 0);
    let allocated = heap::total_during(|| {
        while let Some(batch) = reader.next_batch().unwrap() {
            let before = heap::live();
            drop(batch);
            (batches, held) = (batches + 1, held + before - heap::live());
        }
    });
    [batches, held, allocated]
}

#[test]
fn a_last_column_of_long_repeats_does_not_cut_every_batch_short() {
    isolated(|| {
        let file = table(8000, 300, 1, |_, row| 10_000 + row % 3);
        let data = 8000 * (300 * 8 + 10_000);
        for (limit, most_batches) in [(2048 * MIB, 2), (64 * MIB, 25)] {
            let [batches, held, allocated] = scan(&file, &options(|o| o.memory_limit(limit)));
            assert!(batches <= most_batches, "{batches} batches");
            assert!(held < data * 5 / 4, "{held} bytes hold {data}");
            assert!(allocated < data * 3, "{allocated} bytes for {data}");
        }
    });
}

#[test]
fn columns_that_take_turns_to_end_batches_copy_no_row_often() {
    isolated(|| {
        let file = table(6000, 100, 20, |column, row| {
            if row % 400 == column * 20 { 100_000 } else { 1 }
        });
        let data = 6000 * (100 * 8 + 20 * 5) + 300 * 100_000;
        let options = options(|o| o.memory_limit(32 * MIB));
        let [batches, held, allocated] = scan(&file, &options);
        assert!(
            held < 2 * data + batches * 120 * 1024,
            "{held} bytes hold {data}"
        );
        assert!(
            allocated < 8 * data,
            "{allocated} bytes for {data} in {batches} batches"
        );
        drain(&mut scanner(&open(&file), &options))
            .unwrap()
            .assert_is(&Table::of(&file), "turns");
    });
}

#[test]
fn one_long_entry_in_a_dictionary_costs_only_itself() {
    isolated(|| {
        let file = table(
            200_000,
            0,
            1,
            |_, row| if row == 77 { 900_000 } else { row % 9 },
        );
        let [batches, held, _] = scan(&file, &ParquetOptions::new());
        assert_eq!(batches, 200_000usize.div_ceil(8192));
        assert!(held < 2 * (200_000 * 8 + 900_000), "{held}");
    });
}

/// The cap on time is what fails if names are searched for one by one.
#[test]
fn a_quarter_of_a_million_columns_projected_by_name() {
    isolated(|| {
        let count = 250_000;
        let columns = (0..count).map(|n| element(&format!("column-{n:06}"), n, 0));
        let file = open(&parts::with_schema(count, columns.collect(), 1));
        let mut options = ParquetOptions::new();
        for n in (0..count).rev() {
            options.column(&[&format!("column-{n:06}")]);
        }
        let reader = scanner(&file, &options);
        let fields = crate::support::import::fields(reader.schema().unwrap());
        assert_eq!(
            (fields.len(), fields[0].name().as_str()),
            (count, "column-249999")
        );
    });
}

#[test]
fn a_deep_and_wide_schema_takes_memory_in_proportion() {
    isolated(|| {
        let count = 100_000;
        let groups = (1..=120)
            .map(|depth| element("group", count + depth, if depth < 120 { 1 } else { count }));
        let columns = (0..count).map(|n| element(&format!("c{n}"), n, 0));
        let bytes = parts::with_schema(1, groups.chain(columns).collect(), 1);
        for (options, times) in [
            (options(|o| o.field_id(7)), 10),
            (ParquetOptions::new(), 25),
        ] {
            let (heap, _) = heap::peak_during(|| {
                let file = ParquetFile::open_memory(bytes.clone()).unwrap();
                ParquetReader::open(&file, None, None, &options)
                    .unwrap()
                    .counter(Counter::Rows)
            });
            assert!(
                heap < times * bytes.len(),
                "{heap} for a footer of {}",
                bytes.len()
            );
        }
    });
}
