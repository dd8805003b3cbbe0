//! Counters against what the source saw, and estimates against the counters.

use rowsift::Counter::{
    BytesRead, IndexBytes, PagesRead, PagesSkipped, PeakMemory, Requests, RoundTrips, Rows,
};
use rowsift::ParquetOptions;

use crate::support::layout::{Layout, total};
use crate::support::read::{drain, exact, options, reader, scanner, selections, summary};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

#[test]
fn counters_equal_what_the_source_saw() {
    let bytes = write::paged_people();
    let layout = Layout::of(&bytes);
    let narrow = options(|o| o.merge_gap(900).read_ahead(4000));
    for options in [exact(), narrow, ParquetOptions::new()] {
        for positions in selections(3000) {
            let (file, recorder) = Recorder::open(&bytes);
            let mut reader = reader(&file, &positions, &options);
            drain(&mut reader).unwrap();
            let all = recorder.take_calls();
            let calls = layout.page_calls(all.clone());
            let requests = calls.concat();
            for (counter, expected) in [
                (BytesRead, total(&requests)),
                (IndexBytes, total(&all.concat()) - total(&requests)),
                (Requests, requests.len() as u64),
                (RoundTrips, calls.len() as u64),
                (PagesRead, layout.touched(&positions).len() as u64),
                (Rows, positions.len() as u64),
            ] {
                let case = format!("{counter:?}, {}, {options:?}", summary(&positions));
                assert_eq!(reader.counter(counter), expected, "{case}");
            }
        }
    }
}

#[test]
fn pages_skipped_are_the_rest_of_the_row_groups_entered() {
    let properties = pages_of(100).set_max_row_group_row_count(Some(1000));
    let (file, _recorder) = Recorder::open(&write::file(&write::ids(3000), properties));
    let mut reader = reader(&file, &[5, 6, 450, 2999], &exact());
    assert_eq!(reader.estimate(PagesSkipped).unwrap(), 17);
    drain(&mut reader).unwrap();
    let pages = [PagesRead, PagesSkipped].map(|counter| reader.counter(counter));
    assert_eq!(pages, [3, 17]);
}

#[test]
fn an_estimate_reads_no_page_and_is_exact_with_an_index() {
    let bytes = write::paged_people();
    let layout = Layout::of(&bytes);
    let counters = [BytesRead, PagesRead, PagesSkipped, Rows];
    for options in [exact(), options(|o| o.merge_gap(0).limit(500))] {
        for positions in selections(3000) {
            let (file, recorder) = Recorder::open(&bytes);
            let mut reader = reader(&file, &positions, &options);
            let estimates = counters.map(|counter| reader.estimate(counter).unwrap());
            assert!(layout.page_calls(recorder.take_calls()).is_empty());
            assert_eq!(reader.counter(BytesRead), 0);
            drain(&mut reader).unwrap();
            let counted = counters.map(|counter| reader.counter(counter));
            assert_eq!(estimates, counted, "{}", summary(&positions));
        }
    }
}

#[test]
fn an_estimate_foresees_merging_and_memory() {
    let (file, _recorder) = Recorder::open(&write::paged_people());
    let scattered = Vec::from_iter((0..3000).step_by(410));
    let mut reader = reader(&file, &scattered, &ParquetOptions::new());
    let counters = [BytesRead, Requests, RoundTrips];
    let estimates = counters.map(|counter| reader.estimate(counter).unwrap());
    let memory = reader.estimate(PeakMemory).unwrap();
    drain(&mut reader).unwrap();
    assert_eq!(estimates, counters.map(|counter| reader.counter(counter)));
    let peak = reader.counter(PeakMemory);
    assert!((peak / 10..peak * 10).contains(&memory), "{memory}, {peak}");
}

#[test]
fn without_an_index_an_estimate_is_an_upper_bound() {
    let properties = pages_of(100).set_offset_index_disabled(true);
    let bytes = write::file(&write::people(3000), properties);
    for positions in selections(3000) {
        let (file, recorder) = Recorder::open(&bytes);
        let mut reader = reader(&file, &positions, &exact());
        let estimate = reader.estimate(BytesRead).unwrap();
        assert!(recorder.take_calls().is_empty());
        drain(&mut reader).unwrap();
        let read = reader.counter(BytesRead);
        assert_eq!(read, total(&recorder.take_calls().concat()));
        let bounds = read..=bytes.len() as u64;
        assert!(bounds.contains(&estimate), "{estimate}, {bounds:?}");
    }
}

#[test]
fn a_file_keeps_its_indexes_for_later_readers() {
    let (file, _recorder) = Recorder::open(&write::paged_people());
    let index_bytes = || {
        let mut reader = reader(&file, &[1500], &exact());
        drain(&mut reader).unwrap();
        reader.counter(IndexBytes)
    };
    assert_ne!(index_bytes(), 0);
    assert_eq!(index_bytes(), 0);
}

#[test]
fn skipped_rows_are_not_counted_as_returned() {
    let (file, _recorder) = Recorder::open(&write::paged_people());
    let mut reader = scanner(&file, &exact());
    reader.skip(2990).unwrap();
    assert_eq!([Rows, BytesRead].map(|c| reader.counter(c)), [0, 0]);
    drain(&mut reader).unwrap();
    assert_eq!(reader.counter(Rows), 10);
}
