//! Which bytes a reader asks its source for, and in how many trips.

use std::ops::Range;
use std::sync::Arc;

use arrow::array::{ArrayRef, Int32Array, RecordBatch, StringArray};
use bytes::Bytes;
use rowsift::{Counter, ParquetOptions};

use crate::support::layout::{Layout, needed, total, union};
use crate::support::model::Table;
use crate::support::parts::Parts;
use crate::support::read::{
    drain, exact, next, options, reader, rows, scanner, selections, summary,
};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

/// The calls for pages that reading the rows at `positions` makes.
fn calls(file: &Bytes, positions: &[u64], options: &ParquetOptions) -> Vec<Vec<Range<u64>>> {
    let (opened, recorder) = Recorder::open(file);
    let table = drain(&mut reader(&opened, positions, options)).unwrap();
    assert_eq!(table.rows.len(), positions.len());
    Layout::of(file).page_calls(recorder.take_calls())
}

#[track_caller]
fn assert_fetches_only_touched_pages(file: &Bytes, positions: &[u64], options: &ParquetOptions) {
    let requests = calls(file, positions, options).concat();
    let expected = needed(&Layout::of(file).touched(positions));
    assert_eq!(union(requests.clone()), expected, "{}", summary(positions));
    assert_eq!(total(&requests), total(&expected), "no byte comes twice");
}

#[test]
fn exactly_the_touched_pages_are_fetched() {
    let file = write::paged_people();
    for positions in selections(3000) {
        assert_fetches_only_touched_pages(&file, &positions, &exact());
        assert_fetches_only_touched_pages(&file, &positions, exact().batch_size(7));
        assert_fetches_only_touched_pages(&file, &positions, &options(|o| o.merge_gap(0)));
        assert_fetches_only_touched_pages(&file, &positions, exact().threads(2));
    }
}

#[test]
fn a_page_between_two_hits_is_never_fetched() {
    let file = write::file(&write::ids(300), pages_of(100));
    let pages = Layout::of(&file).pages;
    let requests = calls(&file, &[99, 200], &exact()).concat();
    assert_eq!(requests, [pages[0].bytes.clone(), pages[2].bytes.clone()]);
}

#[test]
fn a_dictionary_is_decoded_only_if_a_touched_page_needs_it() {
    let names = StringArray::from_iter_values((0..3000).map(|n| format!("distinct-{n}")));
    let properties = pages_of(100)
        .set_dictionary_enabled(true)
        .set_dictionary_page_size_limit(10_000);
    let file = write::file(&write::column("name", names), properties);
    let mut parts = Parts::of(&file);
    parts.chunks[0][0].body.fill(0xff);
    let read = |row| rows(&parts.assemble(), Some(&[row]), &exact());
    let expected = Table::of(&file).take(&[2999]);
    read(2999).unwrap().assert_is(&expected, "the last row");
    assert!(read(0).is_err());
}

#[test]
fn opening_a_reader_reads_nothing() {
    let (file, recorder) = Recorder::open(&write::paged_people());
    let reader = scanner(&file, &ParquetOptions::new());
    reader.schema().unwrap();
    assert!(recorder.take_calls().is_empty());
}

#[test]
fn skip_fetches_no_page_that_it_passes_over() {
    let bytes = write::paged_people();
    let (layout, (file, recorder)) = (Layout::of(&bytes), Recorder::open(&bytes));
    let mut reader = scanner(&file, exact().batch_size(1));
    let mut rows = Vec::new();
    for skip in [3, 700, 1500, 0] {
        reader.skip(skip).unwrap();
        rows.extend(next(&mut reader).unwrap().numbers(0));
    }
    assert_eq!(rows, [3, 704, 2205, 2206]);
    let requests = layout.page_calls(recorder.take_calls()).concat();
    assert_eq!(union(requests), needed(&layout.touched(&rows)));
}

#[test]
fn nothing_past_a_limit_is_read_ahead() {
    let bytes = write::paged_people();
    let (layout, (file, recorder)) = (Layout::of(&bytes), Recorder::open(&bytes));
    drain(&mut scanner(&file, &options(|o| o.limit(2).merge_gap(0)))).unwrap();
    let requests = layout.page_calls(recorder.take_calls()).concat();
    assert_eq!(union(requests), needed(&layout.touched(&[0, 1])));
}

#[test]
fn requests_merge_across_a_gap_no_wider_than_the_option() {
    let file = write::file(&write::ids(300), pages_of(100));
    let pages = Layout::of(&file).pages;
    let gap = (pages[1].bytes.end - pages[1].bytes.start) as usize;
    let requests = |gap| calls(&file, &[0, 299], &options(|o| o.merge_gap(gap))).concat();
    assert_eq!(requests(gap - 1).len(), 2);
    let merged = requests(gap);
    assert_eq!(merged.len(), 1);
    assert_eq!(merged[0], pages[0].bytes.start..pages[2].bytes.end);
}

#[test]
fn read_ahead_bounds_what_is_fetched_early() {
    let bytes = write::file(&write::ids(100_000), pages_of(500));
    let page = total(&needed(&Layout::of(&bytes).touched(&[0])));
    for budget in [10_000, 100_000] {
        let (file, _recorder) = Recorder::open(&bytes);
        let options = options(|o| o.read_ahead(budget as usize).batch_size(1));
        let mut reader = reader(&file, &Vec::from_iter((0..100_000).step_by(1000)), &options);
        next(&mut reader).unwrap();
        let fetched = reader.counter(Counter::BytesRead);
        assert!((budget / 2..=budget + page).contains(&fetched), "{fetched}");
    }
}

#[test]
fn scattered_rows_take_a_few_round_trips_per_row_group() {
    let scattered = Vec::from_iter((0..3000).step_by(41));
    for (case, properties) in write::variants(pages_of(10)) {
        let properties = properties.set_max_row_group_row_count(Some(1000));
        let bytes = write::file(&write::people(3000), properties);
        for threads in [1, 2] {
            let (file, recorder) = Recorder::open(&bytes);
            let options = options(|o| o.batch_size(4).threads(threads));
            drain(&mut reader(&file, &scattered, &options)).unwrap();
            let requests = recorder.take_calls().concat().len();
            assert!(requests <= 2 * 3, "{requests} requests; {case}");
        }
    }
}

#[test]
fn one_column_of_a_thousand_reads_only_its_own_index_and_page() {
    let column = |n| {
        let values: ArrayRef = Arc::new(Int32Array::from_iter_values(n..n + 40));
        (format!("c{n}"), values)
    };
    let batch = RecordBatch::try_from_iter((0..1000).map(column)).unwrap();
    let bytes = write::file(&batch, pages_of(10));
    let (layout, (file, recorder)) = (Layout::of(&bytes), Recorder::open(&bytes));
    let mut reader = reader(&file, &[25], options(|o| o.column(&["c617"])).merge_gap(0));
    assert_eq!(drain(&mut reader).unwrap().numbers(0), [642]);

    let chunk = layout.metadata.row_group(0).column(617);
    let start = chunk.offset_index_offset().unwrap() as u64;
    let index = start..start + chunk.offset_index_length().unwrap() as u64;
    let page = layout.touched(&[25])[617].bytes.clone();
    assert_eq!(recorder.take_calls().concat(), [index, page]);
}

#[test]
fn without_an_index_untouched_row_groups_and_columns_are_not_fetched() {
    let properties = pages_of(100)
        .set_offset_index_disabled(true)
        .set_max_row_group_row_count(Some(1000));
    let file = write::file(&write::people(3000), properties);
    let layout = Layout::of(&file);
    let (start, length) = layout.metadata.row_group(1).column(1).byte_range();
    let requests = calls(&file, &[1500], &options(|o| o.column(&["name"]))).concat();
    let inside = |range: &Range<u64>| start <= range.start && range.end <= start + length;
    assert!(requests.iter().all(inside), "{requests:?}");
}
