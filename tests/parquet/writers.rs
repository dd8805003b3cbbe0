//! Valid files, or files that every reader accepts, which the `parquet` crate would not write.

use arrow::array::Int32Array;
use arrow::datatypes::Field;
use bytes::Bytes;
use parquet::basic::{Compression, ZstdLevel};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::support::generate;
use crate::support::model::Table;
use crate::support::parts::{Page, Parts, id};
use crate::support::read::{assert_reads, selections};
use crate::support::thrift::{Thrift, int32};
use crate::support::write::{self, VERSIONS, pages_of};

/// Checks that `altered` has the rows of `original`, under every kind of selection.
#[track_caller]
fn assert_same_rows(altered: &Bytes, original: &Bytes, case: &str) {
    let whole = Table::of(original);
    for positions in selections(whole.rows.len() as u64) {
        assert_reads(altered, &whole, &positions, case);
    }
}

fn people(indexed: bool) -> Bytes {
    let properties = pages_of(50).set_column_dictionary_enabled("name".into(), true);
    write::file(
        &write::people(300),
        properties.set_offset_index_disabled(!indexed),
    )
}

/// fastparquet ends every page with eight zeros.
#[test]
fn pages_with_padding_after_their_values() {
    let mut rng = StdRng::seed_from_u64(5);
    for leaf in generate::leaf_types() {
        for dictionary in [false, true] {
            let field = Field::new("value", leaf.clone(), true);
            let batch = generate::batch(&mut rng, vec![field], 100);
            let file = write::file(&batch, pages_of(40).set_dictionary_enabled(dictionary));
            let mut parts = Parts::of(&file);
            for page in &mut parts.chunks[0] {
                page.set_body([&page.body[..], &[0; 8]].concat());
            }
            let case = format!("{leaf}, dictionary {dictionary}");
            assert_same_rows(&parts.assemble(), &file, &case);
        }
    }
}

#[test]
fn levels_in_the_deprecated_encoding() {
    let is_present = |row: usize| row % 3 != 1 && !row.is_multiple_of(8);
    let values = (0..45).map(|row| is_present(row).then_some(row as i32));
    let batch = write::column("value", values.collect::<Int32Array>());
    let file = write::file(&batch, pages_of(45));
    let mut parts = Parts::of(&file);
    let page = &mut parts.chunks[0][0];
    let mut levels = [0; 6];
    for row in (0..45).filter(|&row| is_present(row)) {
        levels[row / 8] |= 0x80 >> (row % 8);
    }
    let hybrid_end = 4 + usize::from(page.body[0]);
    page.set_body([&levels, &page.body[hybrid_end..]].concat());
    let (definition_encoding, bit_packed) = (3, 4);
    let header = &mut page.header;
    header.set(&[id::DATA_V1, definition_encoding], bit_packed);
    assert_same_rows(&parts.assemble(), &file, "BIT_PACKED");
}

#[test]
fn empty_pages_and_index_pages_among_the_others() {
    let file = people(false);
    let mut parts = Parts::of(&file);
    let index_page = Page {
        header: Thrift::Struct(vec![(1, int32(1)), (2, int32(3)), (3, int32(3))]),
        body: vec![7; 3],
    };
    for (kinds_of_level, pages) in parts.chunks.iter_mut().enumerate() {
        let mut empty = pages[1].clone();
        empty.header.set(&[id::DATA_V1, id::VALUES], 0);
        empty.set_body(vec![0; 4 * kinds_of_level]);
        pages.push(empty.clone());
        pages.splice(2..2, [empty.clone(), index_page.clone(), empty.clone()]);
        pages.insert(usize::from(pages[0].is_dictionary()), empty);
    }
    assert_same_rows(&parts.assemble(), &file, "empty pages");
}

#[test]
fn empty_row_groups_among_the_others() {
    let file = write::paged_people();
    let altered = Parts::of(&file).with_footer(|footer| {
        let groups = footer.items(&[id::ROW_GROUPS]);
        let mut empty = groups[0].clone();
        empty.set(&[id::GROUP_ROWS], 0);
        for column in empty.items(&[id::COLUMNS]) {
            column.remove(&[id::INDEX_OFFSET]);
            column.remove(&[id::METADATA, id::DICTIONARY_OFFSET]);
            column.set(&[id::METADATA, id::DATA_OFFSET], 0);
            column.set(&[id::METADATA, id::CHUNK_BYTES], 0);
        }
        for place in [3, 1, 1, 0] {
            groups.insert(place, empty.clone());
        }
    });
    assert_same_rows(&altered, &file, "empty row groups");
}

/// Older versions of parquet-java give only a data offset, which is then the dictionary's.
#[test]
fn a_dictionary_that_the_footer_does_not_announce() {
    for indexed in [false, true] {
        let file = people(indexed);
        for stated in [None, Some(0)] {
            let altered = Parts::of(&file).with_footer(|footer| {
                let chunk = footer.at(&[id::ROW_GROUPS, 0, id::COLUMNS, 1, id::METADATA]);
                let start = chunk.int(&[id::DICTIONARY_OFFSET]).unwrap();
                chunk.set(&[id::DATA_OFFSET], start);
                chunk.remove(&[id::ENCODING_STATISTICS]);
                match stated {
                    Some(offset) => chunk.set(&[id::DICTIONARY_OFFSET], offset),
                    None => chunk.remove(&[id::DICTIONARY_OFFSET]),
                }
            });
            assert_same_rows(&altered, &file, &format!("{stated:?}, index {indexed}"));
        }
    }
}

#[test]
fn only_some_columns_have_an_offset_index() {
    let file = people(true);
    for column in 0..3 {
        let altered = Parts::of(&file).with_footer(|footer| {
            footer.remove(&[id::ROW_GROUPS, 0, id::COLUMNS, column, id::INDEX_OFFSET]);
        });
        assert_same_rows(&altered, &file, &format!("no index on column {column}"));
    }
}

/// Statistics that nobody truncated make a header as long as its values.
#[test]
fn a_page_header_of_a_megabyte() {
    for indexed in [false, true] {
        let file = people(indexed);
        let mut parts = Parts::of(&file);
        let statistics = Thrift::Struct(vec![(1, Thrift::Binary(vec![b'z'; 1 << 20]))]);
        for pages in &mut parts.chunks {
            *pages[2].header.at(&[id::DATA_V1, 5]) = statistics.clone();
        }
        assert_same_rows(&parts.assemble(), &file, &format!("index {indexed}"));
    }
}

#[test]
fn a_zstd_page_of_several_frames() {
    let file = write::file(&write::ids(3000), pages_of(3000));
    let mut parts = Parts::of(&file);
    let page = &mut parts.chunks[0][0];
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9];
    let frame = |part: &[u8]| {
        let mut frame = Vec::with_capacity(zstd_safe::compress_bound(part.len()));
        zstd_safe::compress(&mut frame, part, 1).unwrap();
        [&frame[..], &skippable].concat()
    };
    page.body = page.body.chunks(7001).flat_map(frame).collect();
    let stored = page.body.len() as i64;
    page.header.set(&[id::COMPRESSED_SIZE], stored);
    let codec = [id::ROW_GROUPS, 0, id::COLUMNS, 0, id::METADATA, id::CODEC];
    let altered = parts.with_footer(|footer| footer.set(&codec, 6));
    assert_same_rows(&altered, &file, "four frames");
}

#[test]
fn version_2_pages_left_uncompressed_in_a_compressed_column() {
    let properties = pages_of(50).set_writer_version(VERSIONS[1]);
    let raw = write::file(&write::people(300), properties.clone());
    let zstd = properties.set_compression(Compression::ZSTD(ZstdLevel::default()));
    let mut parts = Parts::of(&write::file(&write::people(300), zstd));
    for (pages, raw) in parts.chunks.iter_mut().zip(Parts::of(&raw).chunks) {
        let is_compressed = [id::DATA_V2, 7];
        pages[3] = raw[3].clone();
        *pages[3].header.at(&is_compressed) = Thrift::Bool(false);
    }
    assert_same_rows(&parts.assemble(), &raw, "one page in each column");
}
