//! Valid files, or files that every reader accepts, which the `parquet` crate would not write.

use arrow::array::Int32Array;
use arrow::datatypes::Field;
use bytes::Bytes;
use parquet::basic::{Compression, ZstdLevel};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rowsift::ErrorKind::{Corrupt, Unsupported};

use crate::support::model::Table;
use crate::support::parts::{self, Page, Parts, id};
use crate::support::read::{assert_fails, assert_same_rows, options, rows};
use crate::support::thrift::{Thrift, int32};
use crate::support::write::{self, VERSIONS, pages_of};
use crate::support::{generate, levels};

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
fn empty_pages_index_pages_and_unknown_pages_among_the_others() {
    let file = people(false);
    let mut parts = Parts::of(&file);
    let index_page = Page {
        header: Thrift::Struct(vec![(1, int32(1)), (2, int32(3)), (3, int32(3))]),
        body: vec![7; 3],
    };
    let mut unknown = index_page.clone();
    unknown.header.set(&[1], 77);
    for (kinds_of_level, pages) in parts.chunks.iter_mut().enumerate() {
        let mut empty = pages[1].clone();
        empty.header.set(&[id::DATA_V1, id::VALUES], 0);
        empty.set_body(vec![0; 4 * kinds_of_level]);
        pages.push(empty.clone());
        pages.splice(
            2..2,
            [
                empty.clone(),
                index_page.clone(),
                unknown.clone(),
                empty.clone(),
            ],
        );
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

/// parquet-mr up to 1.2.8 left the dictionary's header out. Other readers stop at the last value.
#[test]
fn column_chunks_whose_stated_size_is_off() {
    for (indexed, rows) in [(false, 300), (false, 301), (true, 301)] {
        let properties = pages_of(50).set_dictionary_enabled(true);
        let file = write::file(
            &write::people(rows),
            properties.set_offset_index_disabled(!indexed),
        );
        let parts = Parts::of(&file);
        for excess in [None, Some(1), Some(40)] {
            let altered = parts.with_footer(|footer| {
                for (column, pages) in (0..).zip(&parts.chunks) {
                    let mut header = Vec::new();
                    pages[0].header.write(&mut header);
                    let size = id::of_column(column, id::CHUNK_BYTES);
                    let right = footer.int(&size).unwrap();
                    footer.set(&size, right + excess.unwrap_or(-(header.len() as i64)));
                }
            });
            assert_same_rows(
                &altered,
                &file,
                &format!("{excess:?}, {rows} rows, index {indexed}"),
            );
        }
    }
}

/// parquet-java finds a chunk by its path, and Arrow C++ by its place.
#[test]
fn column_chunks_out_of_order_or_under_other_names() {
    let schema =
        ["a", "b", "c"].map(|name| format!("required group {name} {{ repeated int32 x; }}"));
    let file = levels::file(&schema.concat(), &[vec![(0, 1); 3]], true);
    let mut parts = Parts::of(&file);
    for (number, pages) in parts.chunks.iter_mut().enumerate() {
        *pages[0].body.last_mut().unwrap() = number as u8;
    }
    let columns = [id::ROW_GROUPS, 0, id::COLUMNS];
    let rotated = parts.with_footer(|footer| footer.items(&columns).rotate_left(1));
    assert_same_rows(&rotated, &parts.assemble(), "rotated");
    // The schema's names have moved along by one, so one path is left that names another column.
    let renamed = parts.with_footer(|footer| {
        for (column, name) in [(0, "old"), (1, "a")] {
            footer.items(&id::of_column(column, id::PATH))[0] = Thrift::Binary(name.into());
        }
    });
    assert_same_rows(&renamed, &parts.assemble(), "renamed");

    let lacking = parts.with_footer(|footer| drop(footer.items(&columns).remove(1)));
    let read = |name| rows(&lacking, None, &options(|o| o.column(&[name])));
    let expected = Table::of(&parts.assemble()).project(&[vec!["c".into()]]);
    read("c")
        .unwrap()
        .assert_is(&expected, "after a missing chunk");
    assert_fails(read("b"), Corrupt, "lacks");
}

#[test]
fn a_chunk_that_names_a_file_is_read_unless_it_cannot_be_here() {
    let file = people(true);
    let named = Parts::of(&file).with_footer(|footer| {
        *footer.at(&[id::ROW_GROUPS, 0, id::COLUMNS, 0, 1]) = Thrift::Binary(b"part-0".to_vec());
    });
    assert_same_rows(&named, &file, "its own file");
    let trailer = parts::footer(&named).len() + 8;
    let summary = [b"PAR1", &named[named.len() - trailer..]].concat().into();
    assert_fails(
        rows(&summary, None, &options(|o| o.column(&["id"]))),
        Unsupported,
        "another file",
    );
}

#[test]
fn a_row_group_with_no_rows_and_no_columns() {
    let file = people(true);
    let altered = Parts::of(&file).with_footer(|footer| {
        let empty = [
            (1, Thrift::List(Vec::new())),
            (2, Thrift::Int(6, 0)),
            (3, Thrift::Int(6, 0)),
        ];
        footer
            .items(&[id::ROW_GROUPS])
            .insert(0, Thrift::Struct(empty.into()));
    });
    assert_same_rows(&altered, &file, "an empty row group");
}

#[test]
fn checksums_stored_as_unsigned_numbers() {
    let file = people(true);
    let mut parts = Parts::of(&file);
    for page in parts.chunks.iter_mut().flatten() {
        *page.header.at(&[id::CHECKSUM]) = int32(crc32fast::hash(&page.body).into());
    }
    let read = rows(
        &parts.assemble(),
        None,
        &options(|o| o.verify_checksums(true)),
    );
    read.unwrap().assert_is(&Table::of(&file), "33 bits");
}
