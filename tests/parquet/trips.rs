//! How few calls a lookup makes to a remote source.

use rowsift::{Counter, ParquetOptions};

use crate::support::layout::{Layout, needed, union};
use crate::support::model::Table;
use crate::support::read::{drain, options, reader, scanner, take};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

#[test]
fn a_file_remembers_the_pages_that_it_has_walked() {
    let properties = pages_of(100).set_column_dictionary_enabled("name".into(), true);
    let indexed = write::file(&write::people(30_000), properties.clone());
    let bare = write::file(
        &write::people(30_000),
        properties.set_offset_index_disabled(true),
    );
    let (layout, whole) = (Layout::of(&indexed), Table::of(&bare));
    let (file, recorder) = Recorder::open(&bare);
    take(&file, &[29_999], &ParquetOptions::new());
    for positions in [&[5][..], &[15_050, 20_001, 29_950]] {
        recorder.take_calls();
        take(&file, positions, &options(|o| o.merge_gap(0)))
            .assert_is(&whole.take(positions), "a later lookup");
        let calls = recorder.take_calls();
        assert_eq!(calls.len(), 1);
        assert_eq!(union(calls.concat()), needed(&layout.touched(positions)));
    }
}

#[test]
fn headers_that_came_with_a_lookup_are_remembered_too() {
    let bytes = write::file(
        &write::ids(30_000),
        pages_of(100).set_offset_index_disabled(true),
    );
    let (file, _recorder) = Recorder::open(&bytes);
    take(&file, &[0], &ParquetOptions::new());
    let mut later = reader(&file, &[29_000], &ParquetOptions::new());
    assert_eq!(drain(&mut later).unwrap().numbers(0), [29_000]);
    assert!(later.counter(Counter::BytesRead) < 900);
}

#[test]
fn one_round_serves_many_row_groups() {
    for (case, properties) in write::variants(pages_of(20).set_max_row_group_row_count(Some(40))) {
        let bytes = write::file(&write::people(20_000), properties);
        let whole = Table::of(&bytes);
        let scattered = Vec::from_iter((0..12).map(|n| n * 1601));
        for (positions, threads) in [(scattered, 1), (Vec::from_iter(0..20_000), 2)] {
            let (file, recorder) = Recorder::open(&bytes);
            assert_eq!(file.row_groups().len(), 500);
            take(&file, &positions, &options(|o| o.threads(threads)))
                .assert_is(&whole.take(&positions), &case);
            let calls = recorder.take_calls().len();
            assert!(calls <= 2, "{calls} calls; {case}");
        }
    }
}

#[test]
fn later_row_groups_stay_within_the_read_ahead() {
    let bytes = write::file(
        &write::ids(100_000),
        pages_of(500).set_max_row_group_row_count(Some(1000)),
    );
    let (file, _recorder) = Recorder::open(&bytes);
    let mut reader = scanner(&file, &options(|o| o.read_ahead(50_000)));
    let mut rows = 0;
    while let Some(batch) = reader.next_batch().unwrap() {
        rows += batch.rows() as u64;
        assert!(reader.counter(Counter::BytesRead) <= rows * 81 / 10 + 50_000);
    }
    // A round fills at least half of the read-ahead.
    let trips = reader.counter(Counter::RoundTrips);
    assert!(trips <= bytes.len() as u64 / 25_000, "{trips}");
}
