//! A damaged file gives an error or the right rows: never a panic, and never other rows.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow::array::{Array, ArrayRef, Int32Array, ListArray, StructArray};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::Field;
use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::file::properties::WriterPropertiesBuilder;
use rowsift::ErrorKind::{Corrupt, Internal, Unsupported};
use rowsift::{ParquetFile, ParquetOptions};

use crate::support::isolate::isolated;
use crate::support::model::Table;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, options, rows};
use crate::support::thrift::Thrift;
use crate::support::write::{self, pages_of};

const SOME: [u64; 3] = [1, 25, 59];

fn people(properties: WriterPropertiesBuilder) -> Bytes {
    let properties = properties.set_column_dictionary_enabled("name".into(), true);
    write::file(&write::people(60), properties)
}

/// Reads all rows, a few, and all with dictionaries. Returns what was read without an error.
#[track_caller]
fn survive(file: &Bytes, case: &str) -> [Option<Table>; 3] {
    [(None, false), (Some(&SOME[..]), false), (None, true)].map(|(positions, coded)| {
        let options = options(|o| o.memory_limit(64 << 20).limit(1000).dictionaries(coded));
        let result = catch_unwind(AssertUnwindSafe(|| rows(file, positions, &options)));
        let result = result.unwrap_or_else(|_| panic!("a panic on {case}"));
        let refused = result.inspect_err(|e| assert_ne!(e.kind(), Internal, "{e}; {case}"));
        refused.ok()
    })
}

#[track_caller]
fn assert_right_or_refused(file: &Bytes, whole: &Table, case: &str) {
    let expected = [whole.clone(), whole.take(&SOME), whole.clone()];
    for (read, expected) in survive(file, case).into_iter().zip(expected) {
        read.inspect(|read| read.assert_is(&expected, case));
    }
}

/// Calls `check` with each integer of `tree` and each wrong value for it.
fn each_wrong_integer(tree: &Thrift, mut check: impl FnMut(&[i16], i64)) {
    for path in tree.paths() {
        let Some(right) = tree.int(&path) else {
            continue;
        };
        let extremes = [0, -1, i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN];
        for wrong in [right - 1, right + 1].into_iter().chain(extremes) {
            check(&path, wrong);
        }
    }
}

#[test]
fn what_is_not_parquet_is_refused() {
    let file = people(pages_of(20));
    for length in 0..file.len() {
        let cut = ParquetFile::open_memory(file.slice(..length));
        assert_fails(cut, Corrupt, "");
    }
    let text = ParquetFile::open_memory(b"id,name\n1,first\n2,second\n");
    assert_fails(text, Corrupt, "parquet");
    let encrypted = [&file[..file.len() - 4], b"PARE"].concat();
    assert_fails(ParquetFile::open_memory(encrypted), Unsupported, "encrypt");
}

#[test]
fn any_wrong_or_missing_field_of_the_footer() {
    isolated(|| {
        for (variant, properties) in write::variants(pages_of(20)) {
            let file = people(properties);
            let (whole, parts) = (Table::of(&file), Parts::of(&file));
            each_wrong_integer(&parts.footer, |path, wrong| {
                let file = parts.with_footer(|footer| footer.set(path, wrong));
                let case = format!("{path:?} = {wrong}, {variant}");
                // Another schema, or fewer rows, is simply another file.
                match path {
                    [id::SCHEMA, ..] | [id::ROW_GROUPS, _, id::GROUP_ROWS] => {
                        drop(survive(&file, &case));
                    }
                    _ => assert_right_or_refused(&file, &whole, &case),
                }
            });
            for path in parts.footer.paths() {
                let file = parts.with_footer(|footer| footer.remove(&path));
                survive(&file, &format!("no {path:?}, {variant}"));
            }
        }
    });
}

#[test]
fn any_wrong_or_missing_field_of_an_offset_index() {
    isolated(|| {
        for version in write::VERSIONS {
            let file = people(pages_of(20).set_writer_version(version));
            let (whole, parts) = (Table::of(&file), Parts::of(&file));
            for chunk in 0..parts.chunks.len() {
                each_wrong_integer(parts.index(chunk), |path, wrong| {
                    let file = parts.with_index(chunk, |index| index.set(path, wrong));
                    let case = format!("chunk {chunk}, {path:?} = {wrong}, {version:?}");
                    assert_right_or_refused(&file, &whole, &case);
                });
                for path in parts.index(chunk).paths() {
                    let file = parts.with_index(chunk, |index| index.remove(&path));
                    let case = format!("chunk {chunk}, no {path:?}, {version:?}");
                    assert_right_or_refused(&file, &whole, &case);
                }
            }
        }
    });
}

#[test]
fn any_wrong_or_missing_field_of_a_page_header() {
    isolated(|| {
        for codec in &write::codecs()[..3] {
            for (variant, properties) in write::variants(pages_of(20).set_compression(*codec)) {
                let parts = Parts::of(&people(properties));
                for (chunk, page) in [(0, 1), (1, 0), (1, 2), (2, 1)] {
                    let case = format!("page {page} of chunk {chunk}, {codec}, {variant}");
                    let altered = |change: &dyn Fn(&mut Thrift)| {
                        let mut parts = parts.clone();
                        change(&mut parts.chunks[chunk][page].header);
                        parts.assemble()
                    };
                    let header = &parts.chunks[chunk][page].header;
                    each_wrong_integer(header, |path, wrong| {
                        let file = altered(&|header| header.set(path, wrong));
                        survive(&file, &format!("{path:?} = {wrong}, {case}"));
                    });
                    for path in header.paths() {
                        let file = altered(&|header| header.remove(&path));
                        survive(&file, &format!("no {path:?}, {case}"));
                    }
                }
            }
        }
    });
}

#[test]
fn any_wrong_byte_of_a_file() {
    isolated(|| {
        let deltas = pages_of(30)
            .set_writer_version(write::VERSIONS[1])
            .set_encoding(Encoding::DELTA_BINARY_PACKED)
            .set_column_encoding("name".into(), Encoding::DELTA_BYTE_ARRAY);
        let unindexed = pages_of(30).set_offset_index_disabled(true);
        let files = [
            people(pages_of(30)),
            people(unindexed.set_compression(write::codecs()[2])),
            write::file(&write::people(60), deltas),
        ];
        for (number, file) in files.iter().enumerate() {
            for (at, flip) in (0..file.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
                let mut bytes = file.to_vec();
                bytes[at] ^= flip;
                survive(&bytes.into(), &format!("file {number}, {at} ^ {flip}"));
            }
        }
    });
}

#[test]
fn a_page_cut_short_at_any_length_is_never_padded() {
    for version in write::VERSIONS {
        let file = people(pages_of(20).set_writer_version(version));
        let (whole, parts) = (Table::of(&file), Parts::of(&file));
        for (chunk, page) in [(0, 1), (1, 0), (1, 2), (2, 1)] {
            let body = &parts.chunks[chunk][page].body;
            for length in 0..body.len() {
                let mut parts = parts.clone();
                parts.chunks[chunk][page].set_body(body[..length].to_vec());
                let case = format!("{length} bytes of page {page} of chunk {chunk}, {version:?}");
                assert_right_or_refused(&parts.assemble(), &whole, &case);
            }
        }
    }
}

#[test]
fn every_codec_refuses_a_page_of_another_size_than_declared() {
    for codec in &write::codecs()[1..] {
        let file = write::file(&write::ids(60), pages_of(60).set_compression(*codec));
        let mut parts = Parts::of(&file);
        parts.chunks[0][0].header.set(&[id::UNCOMPRESSED_SIZE], 480);
        let sound = rows(&parts.assemble(), None, &ParquetOptions::new());
        assert_eq!(sound.unwrap().numbers(0), Vec::from_iter(0..60), "{codec}");
        for size in [0, 479, 481, 100_000] {
            let mut parts = Parts::of(&file);
            let header = &mut parts.chunks[0][0].header;
            header.set(&[id::UNCOMPRESSED_SIZE], size);
            let error = rows(&parts.assemble(), None, &ParquetOptions::new()).err();
            let error = error.unwrap_or_else(|| panic!("{codec} passes as {size} bytes"));
            assert_fails::<()>(Err(error), Corrupt, "page");
        }
        parts.chunks[0][0].body.fill(0xfe);
        let garbled = rows(&parts.assemble(), None, &ParquetOptions::new());
        assert_fails(garbled, Corrupt, "id");
    }
}

#[test]
fn checksums_catch_a_flipped_bit_in_any_page_that_is_decoded() {
    let verify = options(|o| o.verify_checksums(true));
    for (case, properties) in write::variants(pages_of(20)) {
        let file = people(properties);
        let parts = Parts::of(&file).with_checksums();
        let sound = rows(&parts.assemble(), None, &verify).unwrap();
        sound.assert_is(&Table::of(&file), case);
        for (chunk, page) in [(0, 0), (1, 0), (1, 2), (2, 2)] {
            let mut parts = parts.clone();
            *parts.chunks[chunk][page].body.last_mut().unwrap() ^= 1;
            assert_fails(rows(&parts.assemble(), None, &verify), Corrupt, "checksum");
        }
    }
}

#[test]
fn a_dictionary_index_past_the_dictionary_is_refused() {
    let file = write::file(&write::ids(60), pages_of(60).set_dictionary_enabled(true));
    let mut parts = Parts::of(&file);
    let dictionary = &mut parts.chunks[0][0];
    dictionary.set_body(dictionary.body[..8 * 59].to_vec());
    dictionary.header.set(&[id::DICTIONARY, id::VALUES], 59);
    let all = Vec::from_iter(0..60);
    for positions in [&all[..], &[59]] {
        let read = rows(&parts.assemble(), Some(positions), &ParquetOptions::new());
        assert_fails(read, Corrupt, "dictionary");
    }
    parts.chunks[0].remove(0);
    let missing = rows(&parts.assemble(), None, &ParquetOptions::new());
    assert_fails(missing, Corrupt, "dictionary");
}

#[test]
fn a_column_with_fewer_rows_than_its_row_group_is_refused() {
    for (_, properties) in write::variants(pages_of(20)) {
        let file = Parts::of(&people(properties))
            .with_footer(|footer| footer.set(&[id::ROW_GROUPS, 0, id::GROUP_ROWS], 61));
        for column in ["id", "name", "tags"] {
            for positions in [None, Some(&[60][..])] {
                let read = rows(&file, positions, &options(|o| o.column(&[column])));
                assert_fails(read, Corrupt, column);
            }
        }
    }
}

#[test]
fn an_unknown_codec_or_encoding_is_unsupported() {
    let mut parts = Parts::of(&write::file(&write::ids(60), pages_of(60)));
    let codec = [id::ROW_GROUPS, 0, id::COLUMNS, 0, id::METADATA, id::CODEC];
    let lzo = parts.with_footer(|footer| footer.set(&codec, 3));
    assert_fails(rows(&lzo, None, &ParquetOptions::new()), Unsupported, "lzo");
    let header = &mut parts.chunks[0][0].header;
    header.set(&[id::DATA_V1, id::V1_ENCODING], 99);
    let unknown = rows(&parts.assemble(), None, &ParquetOptions::new());
    assert_fails(unknown, Unsupported, "encoding");
}

#[test]
fn an_offset_index_of_no_pages_is_not_believed() {
    let file = people(pages_of(20));
    for chunk in 0..3 {
        let emptied = |index: &mut Thrift| index.items(&[id::LOCATIONS]).clear();
        let altered = Parts::of(&file).with_index(chunk, emptied);
        assert_right_or_refused(&altered, &Table::of(&file), "no pages");
    }
}

/// The leaves under one list each repeat its shape, and Arrow has room for only one.
#[test]
fn leaves_that_disagree_about_their_list_are_refused() {
    let file = |lengths: [usize; 2]| {
        let numbers = Int32Array::from_iter_values(0..lengths.iter().sum::<usize>() as i32);
        let leaves = ["a", "b"].map(|name| (name, Arc::new(numbers.clone()) as ArrayRef));
        let pairs = StructArray::try_from(leaves.to_vec()).unwrap();
        let element = Field::new("element", pairs.data_type().clone(), false);
        let offsets = OffsetBuffer::from_lengths(lengths);
        let lists = ListArray::new(element.into(), offsets, Arc::new(pairs), None);
        Parts::of(&write::file(&write::column("pairs", lists), pages_of(2)))
    };
    for lengths in [[2, 1], [1, 1], [1, 9], [0, 3]] {
        let mut parts = file([1, 2]);
        parts.chunks[1] = file(lengths).chunks.remove(1);
        let read = rows(&parts.assemble(), None, &ParquetOptions::new());
        assert_fails(read, Corrupt, "pairs");
    }
}
