//! Which rows come back: include, exclude, limit, split, skip and batch sizes.

use bytes::Bytes;
use rowsift::ErrorKind::InvalidArgument;
use rowsift::{ParquetOptions, ParquetReader};

use crate::support::read::{assert_fails, drain, next, open, options, reader, scanner, selection};
use crate::support::write::{self, pages_of};

/// A file whose one column holds the row number.
fn numbered(rows: i64, group_rows: usize) -> Bytes {
    let properties = pages_of(50).set_max_row_group_row_count(Some(group_rows));
    write::file(&write::ids(rows), properties)
}

/// The rows that come back, after a check that each has its own position beside it.
fn chosen(
    file: &Bytes,
    include: Option<&[u64]>,
    exclude: Option<&[u64]>,
    mut options: ParquetOptions,
) -> Vec<u64> {
    let (include, exclude) = (include.map(selection), exclude.map(selection));
    let options = options.position_column("position");
    let reader = ParquetReader::open(&open(file), include.as_ref(), exclude.as_ref(), options);
    let table = drain(&mut reader.unwrap()).unwrap();
    assert_eq!(table.numbers(0), table.numbers(1));
    table.numbers(0)
}

fn batch_sizes(reader: &mut ParquetReader) -> Vec<usize> {
    let batches = std::iter::from_fn(|| reader.next_batch().unwrap());
    batches.map(|batch| batch.rows()).collect()
}

#[test]
fn a_row_past_the_first_batch_has_its_own_position() {
    let batches = options(|o| o.batch_size(2048));
    let rows = chosen(&numbered(5000, 5000), Some(&[2760]), None, batches);
    assert_eq!(rows, [2760]);
}

#[test]
fn exclusion_applies_to_the_included_rows() {
    let file = numbered(10, 10);
    let rows = chosen(&file, Some(&[2, 4, 5]), Some(&[4]), ParquetOptions::new());
    assert_eq!(rows, [2, 5]);
}

#[test]
fn an_empty_selection_differs_from_none() {
    let file = numbered(10, 10);
    let pairs = |include, exclude| chosen(&file, include, exclude, options(|o| o.batch_size(2)));
    assert_eq!(pairs(None, Some(&[3])), [0, 1, 2, 4, 5, 6, 7, 8, 9]);
    assert_eq!(pairs(Some(&[3]), None), [3]);
    assert_eq!(pairs(Some(&[]), None), [0u64; 0]);
    assert_eq!(pairs(Some(&[3]), Some(&[3])), [0u64; 0]);
    assert_eq!(pairs(None, None), Vec::from_iter(0..10));
    assert_eq!(pairs(None, Some(&[])), Vec::from_iter(0..10));
}

#[test]
fn a_limit_counts_rows_after_exclusion() {
    let file = numbered(10, 4);
    let first = |rows| chosen(&file, None, Some(&[0, 1, 2]), options(|o| o.limit(rows)));
    assert_eq!(first(3), [3, 4, 5]);
    assert_eq!(first(0), [0u64; 0]);
    assert_eq!(first(u64::MAX), Vec::from_iter(3..10));
}

#[test]
fn skipped_rows_count_against_the_limit() {
    let mut reader = scanner(&open(&numbered(100, 30)), &options(|o| o.limit(40)));
    assert_eq!(reader.skip(38).unwrap(), 38);
    assert_eq!(drain(&mut reader).unwrap().numbers(0), [38, 39]);
    let mut reader = scanner(&open(&numbered(100, 30)), &options(|o| o.limit(40)));
    assert_eq!(reader.skip(41).unwrap(), 40);
}

#[test]
fn a_split_keeps_the_positions_of_the_whole_file() {
    let file = numbered(200, 100);
    let second = open(&file).row_groups()[1];
    let split = options(|o| o.split(second.offset, second.bytes));
    let rows = chosen(&file, None, Some(&[199]), split);
    assert_eq!(rows, Vec::from_iter(100..199));
}

#[test]
fn splits_that_cover_a_file_return_every_row_once() {
    for (group_rows, splits) in [(1000, 4), (90, 2), (90, 7), (90, 100)] {
        let file = numbered(1000, group_rows);
        let length = (file.len() as u64).div_ceil(splits);
        let split = |n| chosen(&file, None, None, options(|o| o.split(n * length, length)));
        let rows: Vec<u64> = (0..splits).flat_map(split).collect();
        assert_eq!(rows, Vec::from_iter(0..1000), "{splits} splits");
    }
}

#[test]
fn a_row_group_belongs_to_the_split_that_holds_its_midpoint() {
    let file = numbered(300, 100);
    let second = open(&file).row_groups()[1];
    let middle = second.offset + second.bytes / 2;
    let split = |offset, length| chosen(&file, None, None, options(|o| o.split(offset, length)));
    assert_eq!(split(middle, 1), Vec::from_iter(100..200));
    assert_eq!(split(middle, 0), [0u64; 0]);
    assert_eq!(split(0, middle), Vec::from_iter(0..100));
    assert_eq!(split(middle + 1, u64::MAX), Vec::from_iter(200..300));
    assert_eq!(split(u64::MAX, u64::MAX), [0u64; 0]);
}

#[test]
fn a_position_past_the_end_is_refused_by_number() {
    let (file, defaults) = (open(&numbered(100, 100)), ParquetOptions::new());
    for position in [100, 1 << 32, u64::MAX] {
        let past = selection(&[5, position]);
        for (include, exclude) in [(Some(&past), None), (None, Some(&past))] {
            let reader = ParquetReader::open(&file, include, exclude, &defaults);
            assert_fails(reader, InvalidArgument, &position.to_string());
        }
    }
}

#[test]
fn skip_counts_selected_rows_and_stops_at_the_end() {
    let thirds = Vec::from_iter((0..1000).step_by(3));
    let pairs = options(|o| o.batch_size(2));
    let mut reader = reader(&open(&numbered(1000, 300)), &thirds, &pairs);
    assert_eq!(reader.skip(0).unwrap(), 0);
    assert_eq!(next(&mut reader).unwrap().numbers(0), [0, 3]);
    assert_eq!(reader.skip(200).unwrap(), 200);
    assert_eq!(next(&mut reader).unwrap().numbers(0), [606, 609]);
    assert_eq!(reader.skip(u64::MAX).unwrap(), 130);
    assert_eq!(reader.skip(u64::MAX).unwrap(), 0);
    assert!(reader.next_batch().unwrap().is_none());
}

#[test]
fn batches_are_full_until_their_row_group_ends() {
    let odd = Vec::from_iter((1..1000).step_by(2));
    let options = options(|o| o.batch_size(128));
    let mut reader = reader(&open(&numbered(1000, 600)), &odd, &options);
    assert_eq!(batch_sizes(&mut reader), [128, 128, 44, 128, 72]);
}

#[test]
fn the_batch_size_can_change_between_batches() {
    for threads in [1, 2] {
        let options = options(|o| o.batch_size(10).threads(threads));
        let mut reader = scanner(&open(&numbered(100, 100)), &options);
        let mut rows = next(&mut reader).unwrap().numbers(0);
        reader.set_batch_size(3).unwrap();
        assert_fails(reader.set_batch_size(0), InvalidArgument, "batch size");
        rows.extend(next(&mut reader).unwrap().numbers(0));
        assert_eq!(rows, Vec::from_iter(0..13));
        reader.set_batch_size(usize::MAX).unwrap();
        let rest = drain(&mut reader).unwrap().numbers(0);
        assert_eq!(rest, Vec::from_iter(13..100));
    }
}

#[test]
fn options_out_of_range_are_refused_by_name() {
    let file = open(&numbered(10, 10));
    for (options, name) in [
        (options(|o| o.batch_size(0)), "batch size"),
        (options(|o| o.threads(0)), "threads"),
        (options(|o| o.threads(usize::MAX)), "threads"),
        (options(|o| o.memory_limit(0)), "memory limit"),
    ] {
        let reader = ParquetReader::open(&file, None, None, &options);
        assert_fails(reader, InvalidArgument, name);
    }
}

#[test]
fn the_largest_value_of_every_size_is_accepted() {
    let most = usize::MAX;
    let sizes = options(|o| {
        let o = o.batch_size(most).read_ahead(most);
        o.merge_gap(most).memory_limit(most)
    });
    let rows = chosen(&numbered(1000, 300), Some(&[1, 500, 999]), None, sizes);
    assert_eq!(rows, [1, 500, 999]);
}

#[test]
fn a_file_of_no_rows_has_a_schema_and_no_batches() {
    let file = open(&numbered(0, 10));
    assert_eq!(file.rows(), 0);
    let table = drain(&mut scanner(&file, &ParquetOptions::new())).unwrap();
    assert_eq!((table.fields.len(), table.rows.len()), (1, 0));
}

#[test]
fn every_kind_of_container_selects_across_row_groups() {
    // An array, a bitset, runs, nothing and a full container, none aligned with a row group.
    let rule = |row: &u64| match row >> 16 {
        0 => row % 101 == 7,
        1 => row.count_ones() % 2 == 1,
        2 => row % 5000 < 3000,
        3 => false,
        _ => true,
    };
    let (rows, others): (Vec<u64>, Vec<u64>) = (0..340_000).partition(rule);
    let properties = pages_of(7000).set_max_row_group_row_count(Some(99_991));
    let file = write::file(&write::ids(340_000), properties);
    assert!(chosen(&file, Some(&rows), None, ParquetOptions::new()) == rows);
    assert!(chosen(&file, None, Some(&rows), ParquetOptions::new()) == others);
}
