//! Rows in the caller's order. `properties` takes rows from random files too.

use arrow::array::StringArray;
use rowsift::ErrorKind::InvalidArgument;
use rowsift::{Counter, ParquetOptions, ParquetReader};

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::model::Table;
use crate::support::read::{assert_fails, exact, open, options, take};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

const MIB: usize = 1 << 20;

#[test]
fn rows_come_in_the_callers_order_with_their_repeats() {
    let bytes = write::paged_people();
    let (whole, file) = (Table::of(&bytes), open(&bytes));
    for positions in [
        &[][..],
        &[7],
        &[7, 7],
        &[1, 2, 2999],
        &[2999, 0, 1500, 0, 1, 2, 2999],
    ] {
        let taken = take(
            &file,
            positions,
            &options(|o| o.position_column("at").batch_size(3)),
        );
        taken.assert_is(
            &whole.take(positions).with_positions("at", positions),
            format!("{positions:?}"),
        );
    }
}

#[test]
fn a_position_past_the_end_is_named() {
    let taken = ParquetReader::open_take(
        &open(&write::paged_people()),
        &[5, 3000, 1],
        &ParquetOptions::new(),
    );
    assert_fails(taken, InvalidArgument, "position 3000, at index 1");
}

#[test]
fn the_split_comes_before_the_limit() {
    let file = open(&write::paged_people());
    let second = file.row_groups()[1];
    let options = options(|o| o.split(second.offset, second.bytes).limit(2));
    assert_eq!(
        take(&file, &[5, 1900, 2500, 1100, 1200], &options).numbers(0),
        [1900, 1100]
    );
}

#[test]
fn a_page_is_fetched_once_however_often_its_rows_are_named() {
    let (file, _recorder) = Recorder::open(&write::file(&write::ids(300), pages_of(100)));
    let positions = [250, 3, 251, 3, 4, 250];
    let mut reader = ParquetReader::open_take(&file, &positions, exact().batch_size(1)).unwrap();
    let counters = [Counter::PagesRead, Counter::Rows];
    assert_eq!(
        counters.map(|counter| reader.estimate(counter).unwrap()),
        [2, 6]
    );
    while reader.next_batch().unwrap().is_some() {}
    assert_eq!(counters.map(|counter| reader.counter(counter)), [2, 6]);
}

#[test]
fn a_take_of_any_length_stays_within_the_memory_limit() {
    isolated(|| {
        // 20 MB of rows, with one of 300 KB that the second take repeats.
        let text = |n: u64| {
            format!("{n:0$}", if n == 9 { 1 } else { 1000 }).repeat(if n == 9 {
                300_000
            } else {
                1
            })
        };
        let texts = StringArray::from_iter_values((0..20_000).map(text));
        let file = open(&write::file(&write::column("text", texts), pages_of(100)));
        let scattered = Vec::from_iter((0..60_000).map(|n| n * 7919 % 20_000));
        for positions in [scattered, vec![9; 500]] {
            let options = options(|o| o.memory_limit(4 * MIB));
            let mut reader = ParquetReader::open_take(&file, &positions, &options).unwrap();
            let (peak, ()) = heap::peak_during(|| while reader.next_batch().unwrap().is_some() {});
            assert_eq!(reader.counter(Counter::Rows), positions.len() as u64);
            assert!(peak <= 4 * MIB * 11 / 10, "{peak}");
        }
    });
}
