//! An offset index is a hint. One that is wrong costs time, and never a row.

use bytes::Bytes;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::ErrorKind::Corrupt;
use rowsift::{Counter, ParquetOptions};

use crate::support::levels;
use crate::support::model::Table;
use crate::support::parts::{Parts, id};
use crate::support::read::{
    assert_fails, assert_reads, assert_same_rows, drain, next, open, options, reader, rows,
};
use crate::support::recorder::Recorder;
use crate::support::thrift::Thrift;
use crate::support::write::{self, pages_of};

fn people() -> Bytes {
    write::file(
        &write::people(300),
        pages_of(50).set_column_dictionary_enabled("name".into(), true),
    )
}

/// Changes a field of each page's location, given the page's number and the right value.
fn with_locations(
    parts: &Parts,
    chunk: usize,
    field: i16,
    wrong: impl Fn(usize, i64) -> i64,
) -> Bytes {
    parts.with_index(chunk, |index| {
        for (page, location) in index.items(&[id::LOCATIONS]).iter_mut().enumerate() {
            location.set(&[field], wrong(page, location.int(&[field]).unwrap()));
        }
    })
}

#[test]
fn indexes_that_real_writers_get_wrong() {
    let (file, parts) = (people(), Parts::of(&people()));
    for (chunk, pages) in parts.chunks.iter().enumerate() {
        let data = &pages[usize::from(pages[0].is_dictionary())..];
        let bodies = with_locations(&parts, chunk, id::PAGE_BYTES, |page, _| {
            data[page].body.len() as i64
        });
        assert_same_rows(&bodies, &file, "sizes without the headers");
        let zeros = with_locations(&parts, chunk, id::FIRST_ROW, |_, _| 0);
        assert_same_rows(&zeros, &file, "first rows of 0");
        let place = [
            id::ROW_GROUPS,
            0,
            id::COLUMNS,
            chunk as i16,
            id::INDEX_OFFSET,
        ];
        for offset in [4, file.len() as i64, 1 << 50] {
            let misplaced = parts.with_footer(|footer| footer.set(&place, offset));
            assert_same_rows(&misplaced, &file, &format!("an index at {offset}"));
        }
        let emptied = parts.with_index(chunk, |index| index.items(&[id::LOCATIONS]).clear());
        assert_same_rows(&emptied, &file, "no pages");
    }
}

/// Only the first page has a row of two values, so each of the others agrees with such an index.
#[test]
fn an_index_that_counts_values_in_place_of_rows() {
    let mut pages = vec![vec![(0, 1); 10]; 5];
    pages[0].push((1, 1));
    let file = levels::file("repeated int32 a;", &pages, true);
    let parts = Parts::of(&file).written_by("parquet-go version latest");
    let altered = with_locations(&parts, 0, id::FIRST_ROW, |page, row| {
        row + i64::from(page > 0)
    });
    for row in 0..50 {
        assert_reads(&altered, &Table::of(&file), &[row], "one row");
    }
    assert_same_rows(&altered, &file, "values");
}

#[test]
fn an_index_that_goes_wrong_in_the_middle_of_a_read() {
    let (file, parts) = (people(), Parts::of(&people()));
    for chunk in 0..3 {
        let altered = with_locations(&parts, chunk, id::FIRST_ROW, |page, row| {
            row + 3 * i64::from(page == 3)
        });
        assert_same_rows(&altered, &file, "one boundary");
    }
}

/// The pages from the second to the fourth agree with an index that has them three rows late.
fn shifted() -> Bytes {
    let late = |page, row| row + 3 * i64::from((1..=4).contains(&page));
    with_locations(&Parts::of(&people()), 0, id::FIRST_ROW, late)
}

#[test]
fn a_read_that_an_index_has_misled_fails_once_that_shows() {
    let mut reader = reader(
        &open(&shifted()),
        &[120, 230],
        &options(|o| o.batch_size(1)),
    );
    next(&mut reader).unwrap();
    assert_fails(next(&mut reader), Corrupt, "offset index that is wrong");
}

#[test]
fn an_index_that_is_ignored_is_never_fetched() {
    let (file, _recorder) = Recorder::open(&shifted());
    let ignoring = options(|o| o.ignore_offset_index(true));
    for is_cached in [false, true] {
        let mut ignorant = reader(&file, &[120], &ignoring);
        let expected = Table::of(&people()).take(&[120]);
        drain(&mut ignorant)
            .unwrap()
            .assert_is(&expected, is_cached);
        assert_eq!(ignorant.counter(Counter::IndexBytes), 0);
        drain(&mut reader(&file, &[0], &ParquetOptions::new())).unwrap();
    }
}

#[test]
fn pages_that_disagree_with_their_index_and_their_row_group_are_damaged() {
    for values in [49, 51] {
        let mut parts = Parts::of(&people());
        parts.chunks[0][1]
            .header
            .set(&[id::DATA_V1, id::VALUES], values);
        let read = rows(&parts.assemble(), Some(&[60, 170]), &ParquetOptions::new());
        assert_fails(read, Corrupt, "rows than its row group");
    }
}

/// Lists of the numbers from 0 up, and the same with pages of `page` values, wherever rows end.
/// `first_row` gives the index's entry for a page, from the rows begun before it and whether it
/// starts inside one.
fn split_rows(lengths: &[usize], page: usize, first_row: fn(i64, bool) -> i64) -> (Parts, Bytes) {
    let entries = lengths
        .iter()
        .flat_map(|&len| (0..len).map(|at| (i16::from(at > 0), 1)));
    let entries = Vec::from_iter(entries);
    let whole = levels::file("repeated int32 a;", std::slice::from_ref(&entries), false);
    // No writer at hand splits a row, so each page is written as rows of one value and then mended.
    let singles = Vec::from_iter(entries.chunks(page).map(|page| vec![(0, 1); page.len()]));
    let mut parts = Parts::of(&levels::file("repeated int32 a;", &singles, true));
    for (stored, entries) in parts.chunks[0].iter_mut().zip(entries.chunks(page)) {
        let runs = Vec::from_iter(
            entries
                .iter()
                .flat_map(|&(repetition, _)| [2, repetition as u8]),
        );
        let rest = &stored.body[4 + usize::from(stored.body[0])..];
        stored.set_body([&(runs.len() as u32).to_le_bytes(), &runs[..], rest].concat());
    }
    parts
        .footer
        .set(&[id::ROW_GROUPS, 0, id::GROUP_ROWS], lengths.len() as i64);
    let altered = with_locations(&parts, 0, id::FIRST_ROW, |number, _| {
        let begun = entries[..number * page]
            .iter()
            .filter(|entry| entry.0 == 0)
            .count();
        first_row(begun as i64, entries[number * page].0 > 0)
    });
    (Parts::of(&altered), whole)
}

/// arrow-go and early arrow-rs split rows although they write an index.
#[test]
fn a_row_that_spans_pages_comes_back_whole_under_any_selection() {
    let mut rng = StdRng::seed_from_u64(3);
    let conventions: [fn(i64, bool) -> i64; 2] =
        [|begun, _| begun, |begun, inside| begun - i64::from(inside)];
    for case in 0..60 {
        let longest = [2, 4, 25][case % 3];
        let lengths = Vec::from_iter((0..20).map(|_| rng.random_range(1..=longest)));
        let (parts, whole) = split_rows(&lengths, rng.random_range(3..12), conventions[case % 2]);
        let writer = ["parquet-go version 18.4.1", "parquet-rs version 36.0.0"][case / 2 % 2];
        let parts = parts.written_by(writer);
        let index = [id::ROW_GROUPS, 0, id::COLUMNS, 0, id::INDEX_OFFSET];
        for file in [
            parts.assemble(),
            parts.with_footer(|footer| footer.remove(&index)),
        ] {
            for row in 0..20 {
                assert_reads(
                    &file,
                    &Table::of(&whole),
                    &[row],
                    format_args!("case {case}"),
                );
            }
            assert_same_rows(&file, &whole, &format!("case {case}"));
        }
    }
}

#[test]
fn an_unknown_writers_next_page_is_fetched_only_for_a_last_row() {
    let parts = Parts::of(&people()).written_by("unknown");
    let file = open(&parts.assemble());
    let third = parts
        .index(2)
        .int(&[id::LOCATIONS, 2, id::FIRST_ROW])
        .unwrap() as u64;
    for (row, pages) in [(third - 2, 1), (third - 1, 2), (third, 1), (299, 1)] {
        let mut reader = reader(&file, &[row], &options(|o| o.column(&["tags"])));
        assert_eq!(reader.estimate(Counter::PagesRead).unwrap(), pages);
        let expected = Table::of(&people())
            .project(&[vec!["tags".into()]])
            .take(&[row]);
        drain(&mut reader).unwrap().assert_is(&expected, row);
        assert_eq!(reader.counter(Counter::PagesRead), pages);
    }
}

#[test]
fn an_index_that_lists_the_dictionary_or_leaves_out_a_page() {
    let (file, parts) = (people(), Parts::of(&people()));
    let without_first = parts.with_index(0, |index| {
        index.items(&[id::LOCATIONS]).remove(0);
        index.set(&[id::LOCATIONS, 0, id::FIRST_ROW], 0);
    });
    assert_same_rows(&without_first, &file, "no first page");
    let start = Parts::of(&parts.assemble())
        .footer
        .int(&id::of_column(1, id::DICTIONARY_OFFSET))
        .unwrap();
    let with_dictionary = parts.with_index(1, |index| {
        let pages = index.items(&[id::LOCATIONS]);
        let mut dictionary: Thrift = pages[0].clone();
        dictionary.set(
            &[id::PAGE_BYTES],
            pages[0].int(&[id::PAGE_OFFSET]).unwrap() - start,
        );
        dictionary.set(&[id::PAGE_OFFSET], start);
        pages.insert(0, dictionary);
    });
    assert_same_rows(&with_dictionary, &file, "a dictionary");
}
