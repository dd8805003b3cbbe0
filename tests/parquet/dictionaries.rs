//! Strings and binaries as codes. `properties` checks their values in random files at any depth.

use std::collections::HashSet;

use arrow::array::{
    Array, AsArray, BinaryArray, DictionaryArray, ListBuilder, StringArray, StringBuilder,
};
use arrow::datatypes::{DataType, Int32Type};
use bytes::Bytes;
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::WriterPropertiesBuilder;
use rowsift::{Counter, ErrorKind, ParquetOptions, ParquetReader};

use crate::support::import;
use crate::support::model::{Table, values};
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, open, options, reader, rows, scanner, selections};
use crate::support::write::{self, pages_of};

fn coded(batch_size: usize) -> ParquetOptions {
    options(|o| o.dictionaries(true).batch_size(batch_size))
}

fn with_dictionary(page_rows: usize) -> WriterPropertiesBuilder {
    pages_of(page_rows).set_dictionary_enabled(true)
}

fn strings(
    rows: usize,
    value: impl Fn(usize) -> String,
    properties: WriterPropertiesBuilder,
) -> Bytes {
    let strings = StringArray::from_iter_values((0..rows).map(value));
    write::file(&write::column("s", strings), properties)
}

/// The first column of every batch. They outlive the reader.
fn columns(mut reader: ParquetReader) -> Vec<DictionaryArray<Int32Type>> {
    let fields = import::fields(reader.schema().unwrap());
    let batches = std::iter::from_fn(|| reader.next_batch().unwrap());
    let column = |batch| {
        import::batch(batch, &fields)
            .column(0)
            .as_dictionary()
            .clone()
    };
    batches.map(column).collect()
}

fn address(column: &DictionaryArray<Int32Type>) -> *const u8 {
    column.values().as_string::<i32>().value_data().as_ptr()
}

fn assert_values(columns: &[DictionaryArray<Int32Type>], expected: &Table) {
    let read = Vec::from_iter(columns.iter().flat_map(|column| values(column)));
    let expected = expected.rows.iter().map(|row| row.children()[0].clone());
    assert!(read == Vec::from_iter(expected));
}

#[test]
fn the_batches_of_a_row_group_share_its_dictionary() {
    let groups = with_dictionary(300).set_max_row_group_row_count(Some(1000));
    let file = strings(3000, |n| format!("{}-{}", n / 1000, n % 28), groups);
    let columns = columns(scanner(&open(&file), &coded(100)));
    assert_values(&columns, &Table::of(&file));
    let addresses = Vec::from_iter(columns.iter().map(address));
    let runs = addresses.chunk_by(|a, b| a == b).map(<[_]>::len);
    assert_eq!(Vec::from_iter(runs), [10, 10, 10]);
}

#[test]
fn long_repeats_take_no_room_in_a_batch() {
    let file = strings(8000, |n| format!("{:2048}", n % 28), with_dictionary(1000));
    let peak = |options: &ParquetOptions| {
        let mut reader = scanner(&open(&file), options);
        assert_eq!(reader.next_batch().unwrap().unwrap().rows(), 8000);
        reader.counter(Counter::PeakMemory)
    };
    assert!(peak(&ParquetOptions::new()) > 8000 * 2048);
    // The dictionary counts, and so do the codes.
    assert!((28 * 2048 + 8000 * 4..400_000).contains(&peak(&coded(8192))));
}

#[test]
fn a_lookup_gets_only_the_entries_that_it_names() {
    let file = strings(
        4000,
        |n| format!("value {}", n % 1000),
        with_dictionary(500),
    );
    let positions = [5, 1005, 3999];
    let columns = columns(reader(&open(&file), &positions, &coded(100)));
    assert_values(&columns, &Table::of(&file).take(&positions));
    assert_eq!(columns[0].keys().values(), &[0, 0, 1]);
    assert_eq!(columns[0].values().len(), 2);
}

#[test]
fn a_dictionary_that_fits_only_once_is_not_shared() {
    let file = strings(2000, |n| format!("{:1000}", n % 500), with_dictionary(500));
    let columns = columns(scanner(&open(&file), coded(100).memory_limit(1 << 20)));
    assert_values(&columns, &Table::of(&file));
    assert!(columns.iter().all(|column| column.values().len() <= 100));
}

#[test]
fn a_chunk_that_turns_plain_keeps_its_type_and_repeats_no_entry() {
    let small = with_dictionary(100).set_dictionary_page_size_limit(1000);
    let file = strings(1000, |n| format!("value {}", n / 4), small);
    let pages = &Parts::of(&file).chunks[0];
    let coded_pages = pages.iter().filter(|page| page.needs_dictionary());
    let counts = coded_pages.filter_map(|page| page.header.int(&[id::DATA_V1, id::VALUES]));
    let coded_rows = counts.sum::<i64>() as usize;
    assert!((100..1000).contains(&coded_rows));

    let columns = columns(scanner(&open(&file), &coded(8192)));
    assert_values(&columns, &Table::of(&file));
    let lens = Vec::from_iter(columns.iter().map(Array::len));
    assert_eq!(lens, [coded_rows, 1000 - coded_rows]);
    for column in columns {
        let entries = column.values().as_string::<i32>();
        assert_eq!(entries.len(), column.len() / 4);
        assert_eq!(HashSet::<_>::from_iter(entries).len(), entries.len());
    }
}

#[test]
fn only_strings_and_binaries_change_their_type() {
    let file = open(&write::paged_people());
    let types = |options: &ParquetOptions| {
        let fields = import::fields(scanner(&file, options).schema().unwrap());
        Vec::from_iter(fields.iter().map(|field| field.data_type().clone()))
    };
    let of = |entries: DataType| DataType::Dictionary(DataType::Int32.into(), entries.into());
    let mut expected = types(&ParquetOptions::new());
    expected[1] = of(DataType::Utf8);
    assert_eq!(types(&coded(1)), expected);
    expected[1] = of(DataType::Binary);
    assert_eq!(types(coded(1).strings_as_binary(true)), expected);
}

#[test]
fn a_bad_string_fails_only_a_read_that_wants_it() {
    let value = |n| ByteArray::from(if n == 7 { vec![0xc1] } else { vec![b'a'] });
    let stored = Vec::from_iter((0..100).map(value));
    let file = write::declared::<ByteArrayType>("binary s (UTF8)", &stored, with_dictionary(100));
    let good = Vec::from_iter(8..100);
    assert_eq!(rows(&file, Some(&good), &coded(10)).unwrap().rows.len(), 92);
    assert_fails(rows(&file, None, &coded(10)), ErrorKind::Corrupt, "utf-8");
}

#[test]
fn a_code_past_the_dictionary_is_an_error() {
    let stored = BinaryArray::from_iter_values((0..100).map(|n| [n % 3]));
    let mut parts = Parts::of(&write::file(
        &write::column("b", stored),
        with_dictionary(100),
    ));
    // Two bits wide, and one run of 100 threes.
    parts.chunks[0][1].set_body(vec![2, 200, 1, 3]);
    let read = rows(&parts.assemble(), None, &coded(10));
    assert_fails(read, ErrorKind::Corrupt, "past the end of the dictionary");
}

/// With no offset index, a version 1 page may end inside a row, and the next be encoded otherwise.
#[test]
fn rows_that_are_part_codes_and_part_values() {
    const WORDS: [&str; 3] = ["zero", "one", "two"];
    // Each entry's repetition level and code.
    let entries =
        (0..60).flat_map(|row| (0..=row % 9).map(move |at| (u8::from(at > 0), (row + at) % 3)));
    let entries: Vec<(u8, u8)> = entries.collect();
    let mut lists = ListBuilder::new(StringBuilder::new());
    for row in entries.chunk_by(|_, next| next.0 == 1) {
        lists.append_value(row.iter().map(|entry| Some(WORDS[usize::from(entry.1)])));
    }
    let batch = write::column("list", lists.finish());
    let file = write::file(&batch, with_dictionary(60).set_offset_index_disabled(true));
    let whole = Table::of(&file);

    for page_entries in [1, 4, 31] {
        let mut parts = Parts::of(&file);
        let template = parts.chunks[0].pop().unwrap();
        for (number, entries) in entries.chunks(page_entries).enumerate() {
            let runs = |level: fn(&(u8, u8)) -> u8| {
                entries.iter().flat_map(move |entry| [2, level(entry)])
            };
            let len = (2 * entries.len() as u32).to_le_bytes();
            let mut body = Vec::from_iter(len.into_iter().chain(runs(|entry| entry.0)));
            body.extend(len.into_iter().chain(runs(|_| 2)));
            let mut page = template.clone();
            if number % 3 == 1 {
                page.header.set(&[id::DATA_V1, id::V1_ENCODING], 0);
                for word in entries.iter().map(|entry| WORDS[usize::from(entry.1)]) {
                    body.extend(
                        (word.len() as u32)
                            .to_le_bytes()
                            .into_iter()
                            .chain(word.bytes()),
                    );
                }
            } else {
                body.extend([2].into_iter().chain(runs(|entry| entry.1)));
            }
            page.set_body(body);
            page.header
                .set(&[id::DATA_V1, id::VALUES], entries.len() as i64);
            parts.chunks[0].push(page);
        }
        let mixed = parts.assemble();
        for positions in selections(60) {
            let read = rows(&mixed, Some(&positions), &coded(7)).unwrap();
            read.assert_is(
                &whole.take(&positions),
                format_args!("pages of {page_entries}"),
            );
        }
    }
}
