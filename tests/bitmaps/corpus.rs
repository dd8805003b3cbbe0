//! Bitmaps that other programs wrote.

use std::path::PathBuf;
use std::{env, fs};

use rowsift::{Format, Selection};

use crate::model::{Set, check, decode::decode};
use crate::{hex, seeded};

/// The count, the ranges, the ends and the wrapping sum of the positions, as the table has them.
fn summary(selection: &Selection, ranges: usize) -> [String; 5] {
    let (mut reader, mut batch) = (selection.reader(), [0; 1000]);
    let (mut values, mut sum) = (0, 0u64);
    while let count @ 1.. = reader.next_positions(&mut batch) {
        values += count;
        sum = batch[..count]
            .iter()
            .fold(sum, |sum, &one| sum.wrapping_add(one));
    }
    let end = |end: Option<u64>| end.map_or("-".into(), |end| end.to_string());
    let (first, last) = (end(selection.first()), end(selection.last()));
    [
        values.to_string(),
        ranges.to_string(),
        first,
        last,
        sum.to_string(),
    ]
}

fn corpus() -> PathBuf {
    env::var_os("ROWSIFT_CORPUS")
        .expect("ROWSIFT_CORPUS is set")
        .into()
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn a_vector_that_trino_padded_is_read() {
    let bytes = fs::read(corpus().join("odd/deletion-vector-padded.bin")).unwrap();
    assert_holds(&bytes, Format::DeletionVector, &[9]);
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn every_row_of_the_corpus_gives_the_answers_of_croaring() {
    let corpus = corpus();
    let table = fs::read_to_string(corpus.join("bitmaps.tsv")).unwrap();
    let rows = Vec::from_iter(
        table
            .lines()
            .skip(1)
            .map(|row| Vec::from_iter(row.split('\t'))),
    );
    assert!(!rows.is_empty());
    let random = &mut seeded(0);
    for rows in rows.chunk_by(|one, next| one[0] == next[0]) {
        let file = fs::read(corpus.join(rows[0][0])).unwrap();
        for row in rows {
            let format = match row[1] {
                "roaring32" => Format::Roaring32,
                "roaring64" => Format::Roaring64,
                "deletion-vector" => Format::DeletionVector,
                other => panic!("{other} is not a format"),
            };
            let bytes = &file[row[2].parse().unwrap()..][..row[3].parse().unwrap()];
            let ranges = rowsift::bitmap_to_ranges(bytes, format, &mut []).unwrap();
            let selection = Selection::from_bitmap(bytes, format).unwrap();
            assert_eq!(summary(&selection, ranges), row[4..], "{row:?}");
            check::bitmap(bytes, format, decode(bytes, format).as_ref(), random);
        }
    }
}

pub fn assert_holds(bytes: &[u8], format: Format, positions: &[u64]) {
    let set = Set::from_iter(positions.iter().map(|&position| (position, position)));
    check::bitmap(bytes, format, Some(&set), &mut seeded(0));
}

#[test]
fn both_inline_layouts_of_delta_are_read() {
    for text in [
        "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",
        "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",
    ] {
        assert_holds(text.as_bytes(), Format::DeltaInline, &[3, 4, 7, 11, 18, 29]);
    }
}

#[test]
fn the_legacy_java_layout_is_read_in_unsigned_order_whichever_it_was_written_in() {
    let one = "3a300000 01000000 0000 0000 10000000 0100";
    let format = Format::Roaring64JavaLegacy;
    assert_holds(&hex(&format!("00 00000001 00000000 {one}")), format, &[1]);
    for bytes in [
        format!("00 00000002 00000000 {one} ffffffff {one}"),
        format!("01 00000002 ffffffff {one} 00000000 {one}"),
    ] {
        assert_holds(&hex(&bytes), format, &[1, 0xffff_ffff_0000_0001]);
    }
}
