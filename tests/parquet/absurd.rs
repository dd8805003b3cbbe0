//! Small files that claim absurd sizes. Each is refused at once: in a process with capped memory
//! and time, and without the heap growing.

use std::io;
use std::sync::Arc;

use arrow::array::{ListArray, StringArray};
use arrow::datatypes::Int32Type;
use bytes::Bytes;
use parquet::basic::Encoding;
use rowsift::ErrorKind::{Corrupt, LimitExceeded};
use rowsift::{ParquetFile, ParquetOptions, ReadRequest, Source};

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, drain, open, options, reader, rows};
use crate::support::thrift::{Thrift, int32, varint};
use crate::support::write::{self, pages_of};

const HUGE: i64 = i32::MAX as i64;
/// A field id that parquet.thrift does not use.
const UNKNOWN: i16 = 100;

#[track_caller]
fn assert_refused(file: &Bytes, case: &str) {
    let options = options(|o| o.memory_limit(16 << 20));
    let (heap, result) = heap::peak_during(|| rows(file, None, &options));
    let error = result.err().unwrap_or_else(|| panic!("{case} was read"));
    let kind = error.kind();
    assert!(matches!(kind, Corrupt | LimitExceeded), "{case}: {error}");
    assert!(heap < 32 << 20, "{case} took {heap} bytes");
}

fn ids() -> Parts {
    Parts::of(&write::file(&write::ids(10), pages_of(10)))
}

fn strings(encoding: Encoding) -> Parts {
    let batch = write::column("text", StringArray::from(vec!["text"; 10]));
    Parts::of(&write::file(&batch, pages_of(10).set_encoding(encoding)))
}

/// The head of a Thrift list of `count` items of a wire type, with no items after it.
fn list_head(wire: u8, count: u64) -> Thrift {
    Thrift::Raw(9, [vec![0xf0 | wire], varint(count)].concat())
}

#[test]
fn a_footer_past_its_limit_is_not_fetched() {
    /// A terabyte of zeros that ends like a Parquet file with a footer of 2 GiB.
    struct Vast;
    impl Source for Vast {
        fn size(&self) -> u64 {
            1 << 40
        }
        fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
            let buffer = &mut *requests[0].buffer;
            assert!(buffer.len() <= 1 << 20);
            buffer.fill(0);
            *buffer.last_chunk_mut().unwrap() = *b"\xff\xff\xff\x7fPAR1";
            Ok(())
        }
    }
    isolated(|| {
        let file = ParquetFile::open_source(Arc::new(Vast));
        assert_fails(file, LimitExceeded, "footer");
        let longer_than_the_file = Bytes::from_static(b"PAR1\xff\xff\xff\x01PAR1");
        assert_refused(&longer_than_the_file, "a long footer");
    });
}

#[test]
fn lists_and_strings_longer_than_the_bytes_that_hold_them() {
    isolated(|| {
        let columns = [id::ROW_GROUPS, 0, id::COLUMNS];
        for count in [900_000, HUGE as u64, u64::MAX] {
            for path in [&[id::SCHEMA][..], &[id::ROW_GROUPS], &columns, &[UNKNOWN]] {
                for wire in [1, 5, 12] {
                    let file = ids().with_footer(|f| *f.at(path) = list_head(wire, count));
                    assert_refused(&file, &format!("{count} of type {wire} at {path:?}"));
                }
            }
            let name = Thrift::Raw(8, varint(count));
            let file = ids().with_footer(|footer| *footer.at(&[id::SCHEMA, 1, 4]) = name);
            assert_refused(&file, "a long name");
            let mut parts = ids();
            *parts.chunks[0][0].header.at(&[UNKNOWN]) = list_head(1, count);
            assert_refused(&parts.assemble(), "a long list in a page header");
        }
    });
}

#[test]
fn an_offset_index_that_claims_billions_of_pages() {
    isolated(|| {
        let pages = list_head(12, HUGE as u64);
        let file = ids().with_index(0, |index| *index.at(&[id::LOCATIONS]) = pages);
        let (heap, read) = heap::peak_during(|| rows(&file, Some(&[3]), &ParquetOptions::new()));
        assert_eq!(read.unwrap().numbers(0), [3]);
        assert!(heap < 1 << 20);
    });
}

#[test]
fn thrift_nested_a_million_deep() {
    isolated(|| {
        let structs = Thrift::Raw(12, vec![0x1c; 1_000_000]);
        let lists = Thrift::Raw(9, vec![0x19; 1_000_000]);
        for deep in [structs, lists] {
            let file = ids().with_footer(|footer| *footer.at(&[UNKNOWN]) = deep.clone());
            assert_refused(&file, "a deep footer");
            let mut parts = ids();
            *parts.chunks[0][0].header.at(&[UNKNOWN]) = deep;
            assert_refused(&parts.assemble(), "a deep page header");
        }
    });
}

/// The file of `ids`, with its column inside `depth` required groups of `children` each.
fn nested(depth: usize, children: i64) -> Bytes {
    let name = Thrift::Binary(b"group".to_vec());
    let group = Thrift::Struct(vec![(3, int32(0)), (4, name), (5, int32(children))]);
    ids().with_footer(|footer| {
        let schema = footer.items(&[id::SCHEMA]);
        schema.splice(1..1, vec![group; depth]);
    })
}

#[test]
fn a_schema_too_deep_or_too_wide() {
    isolated(|| {
        let deep = ParquetFile::open_memory(nested(100_000, 1));
        assert_fails(deep, LimitExceeded, "limit");
        assert_refused(&nested(1, HUGE), "a wide group");
        assert_refused(&nested(100, 900_000), "many wide groups");
    });
}

#[test]
fn pages_that_claim_gigabytes_or_billions_of_values() {
    isolated(|| {
        for codec in write::codecs() {
            let properties = pages_of(10).set_dictionary_enabled(true);
            let file = write::file(&write::ids(10), properties.set_compression(codec));
            let compressed = codec != write::codecs()[0];
            for (page, path) in [
                (0, &[id::DICTIONARY, id::VALUES][..]),
                (1, &[id::DATA_V1, id::VALUES]),
                (1, &[id::COMPRESSED_SIZE]),
                (0, &[id::UNCOMPRESSED_SIZE]),
                (1, &[id::UNCOMPRESSED_SIZE]),
            ] {
                // Past the stated limits, and just inside them.
                for size in [HUGE, 250_000_000] {
                    let mut parts = Parts::of(&file);
                    parts.chunks[0][page].header.set(path, size);
                    if compressed || path != [id::UNCOMPRESSED_SIZE] {
                        assert_refused(&parts.assemble(), &format!("{codec}, {path:?} = {size}"));
                    }
                }
            }
        }
    });
}

#[test]
fn delta_headers_that_claim_terabytes() {
    isolated(|| {
        let integers = pages_of(10).set_encoding(Encoding::DELTA_BINARY_PACKED);
        let files = [
            Parts::of(&write::file(&write::ids(10), integers)),
            strings(Encoding::DELTA_LENGTH_BYTE_ARRAY),
            strings(Encoding::DELTA_BYTE_ARRAY),
        ];
        // Values in a block, miniblocks in a block, values in all, and the first of them.
        for header in [
            [128, 4, 1 << 40, 0],
            [128, 4, 200_000_000, 0],
            [1 << 40, 4, 10, 0],
            [1 << 40, 1 << 35, 10, 0],
            [128, 0, 10, 0],
            [0, 4, 10, 0],
        ] {
            for (number, mut parts) in files.clone().into_iter().enumerate() {
                parts.chunks[0][0].set_body(header.map(varint).concat());
                assert_refused(&parts.assemble(), &format!("{header:?} in file {number}"));
            }
        }
        // Ten lengths of zero, whose block has no bits, and then a second absurd header.
        let prefixes = [[128, 4, 10, 0].map(varint).concat(), vec![0; 5]].concat();
        let suffixes = [128, 4, 1 << 40, 0].map(varint).concat();
        let mut parts = strings(Encoding::DELTA_BYTE_ARRAY);
        parts.chunks[0][0].set_body([prefixes, suffixes].concat());
        assert_refused(&parts.assemble(), "absurd suffixes");
    });
}

#[test]
fn a_string_or_a_fixed_width_that_claims_gigabytes() {
    isolated(|| {
        for length in [HUGE as u32, u32::MAX] {
            let mut parts = strings(Encoding::PLAIN);
            parts.chunks[0][0].body[..4].copy_from_slice(&length.to_le_bytes());
            assert_refused(&parts.assemble(), "a long string");
        }
        // Nulls take no room in a page, and their full width in a batch.
        let nulls = write::column("text", StringArray::new_null(10));
        let file = Parts::of(&write::file(&nulls, pages_of(10))).with_footer(|footer| {
            let leaf = [(1, 7), (2, HUGE), (3, 1)].map(|(id, value)| (id, int32(value)));
            let name = (4, Thrift::Binary(b"text".to_vec()));
            *footer.at(&[id::SCHEMA, 1]) = Thrift::Struct([&leaf[..], &[name]].concat());
            footer.set(&[id::ROW_GROUPS, 0, id::COLUMNS, 0, id::METADATA, 1], 7);
        });
        assert_refused(&file, "a wide value");
    });
}

#[test]
fn one_row_of_a_quarter_of_a_billion_nulls() {
    isolated(|| {
        let list = ListArray::from_iter_primitive::<Int32Type, _, _>([Some([None])]);
        let mut parts = Parts::of(&write::file(&write::column("list", list), pages_of(1)));
        let run = |length: u64, level: u8| [varint(length << 1), vec![level]].concat();
        let framed = |runs: Vec<u8>| [(runs.len() as u32).to_le_bytes().to_vec(), runs].concat();
        let values = 250_000_000;
        let repetition = framed([run(1, 0), run(values - 1, 1)].concat());
        let page = &mut parts.chunks[0][0];
        page.set_body([repetition, framed(run(values, 1))].concat());
        page.header.set(&[id::DATA_V1, id::VALUES], values as i64);
        assert_refused(&parts.assemble(), "a long list");
    });
}

#[test]
fn a_row_group_that_claims_quintillions_of_rows() {
    isolated(|| {
        let claim = |rows| {
            ids().with_footer(|footer| footer.set(&[id::ROW_GROUPS, 0, id::GROUP_ROWS], rows))
        };
        assert_refused(&claim(i64::MAX), "the most rows");
        for bits in (28..60).step_by(2) {
            assert_refused(&claim(1 << bits), &format!("2^{bits} rows"));
        }
        assert_refused(&claim(-1), "fewer than no rows");
        // With no column to contradict it the claim stands, and must cost nothing per row.
        let last = (1 << 40) - 1;
        let positions = options(|o| o.no_columns().position_column("position"));
        let mut reader = reader(&open(&claim(1 << 40)), &[0, last], &positions);
        assert_eq!(drain(&mut reader).unwrap().numbers(0), [0, last]);

        let overflowing = Parts::of(&claim(i64::MAX)).with_footer(|footer| {
            let groups = footer.items(&[id::ROW_GROUPS]);
            *groups = vec![groups[0].clone(); 3];
        });
        assert_refused(&overflowing, "more rows than positions");
    });
}

#[test]
fn a_brotli_window_of_a_gigabyte_is_not_allocated() {
    isolated(|| {
        let mut parts = ids();
        let page = &mut parts.chunks[0][0];
        let (first, second) = page.body.split_at(40);
        // The large-window mark and 30 bits of window, two stored blocks of 40 bytes, and the end.
        let (head, block, end) = ([0x11, 0x1e, 0x4e, 0x00, 0x02], [0x38, 0x01, 0x08], [0x03]);
        page.body = [&head[..], first, &block, second, &end].concat();
        let stored = page.body.len() as i64;
        page.header.set(&[id::COMPRESSED_SIZE], stored);
        let codec = [id::ROW_GROUPS, 0, id::COLUMNS, 0, id::METADATA, id::CODEC];
        let file = parts.with_footer(|footer| footer.set(&codec, 4));
        let (heap, read) = heap::peak_during(|| rows(&file, None, &ParquetOptions::new()));
        assert_eq!(read.unwrap().numbers(0), Vec::from_iter(0..10));
        assert!(heap < 1 << 20, "{heap}");
    });
}
