//! Compressed pages that parquet-java or Arrow C++ reads, and the `parquet` crate would not write.

use std::io::Write;

use bytes::Bytes;
use flate2::write::{GzEncoder, ZlibEncoder};
use rowsift::ErrorKind::{Corrupt, LimitExceeded};
use rowsift::ParquetOptions;

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, assert_same_rows, drain, open, options, reader, rows};
use crate::support::thrift::Thrift;
use crate::support::write::{self, VERSIONS, pages_of};

const GZIP: i64 = 2;
const BROTLI: i64 = 4;
const LZ4: i64 = 5;

fn plain() -> Bytes {
    write::file(&write::ids(900), pages_of(300))
}

/// The file of `plain`, with each page stored as `compress` makes it.
fn compressed(codec: i64, compress: impl Fn(&[u8]) -> Vec<u8>) -> Bytes {
    let mut parts = Parts::of(&plain());
    for page in &mut parts.chunks[0] {
        page.set_stored(compress(&page.body));
    }
    parts.with_footer(|footer| footer.set(&id::of_column(0, id::CODEC), codec))
}

/// What Hadoop's BlockCompressorStream writes, with an empty block after each.
fn hadoop(page: &[u8], block: usize, chunk: usize) -> Vec<u8> {
    let sized = |len: usize, bytes: &[u8]| [&(len as u32).to_be_bytes(), bytes].concat();
    let chunk_of = |bytes: &[u8]| {
        let stored = lz4_flex::block::compress(bytes);
        sized(stored.len(), &stored)
    };
    let block_of = |bytes: &[u8]| {
        let chunks = Vec::from_iter(bytes.chunks(chunk).flat_map(chunk_of));
        [sized(bytes.len(), &chunks), sized(0, &[])].concat()
    };
    page.chunks(block).flat_map(block_of).collect()
}

#[test]
fn hadoop_blocks_of_any_number_of_chunks() {
    for (block, chunk) in [(9999, 9999), (9999, 1000), (700, 700), (700, 99)] {
        let file = compressed(LZ4, |page| hadoop(page, block, chunk));
        assert_same_rows(
            &file,
            &plain(),
            &format!("blocks of {block}, chunks of {chunk}"),
        );
    }
    let short = compressed(LZ4, |page| hadoop(&page[1..], 700, 99));
    assert_fails(rows(&short, None, &ParquetOptions::new()), Corrupt, "lz4");
}

#[test]
fn the_older_lz4_as_a_frame_or_a_bare_block() {
    let frame = |page: &[u8]| {
        let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
        encoder.write_all(page).unwrap();
        encoder.finish().unwrap()
    };
    assert_same_rows(&compressed(LZ4, frame), &plain(), "a frame");
    assert_same_rows(
        &compressed(LZ4, lz4_flex::block::compress),
        &plain(),
        "a block",
    );
}

#[test]
fn gzip_in_several_members_or_with_a_zlib_header() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Default::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let zlib = |bytes: &[u8]| {
        let mut encoder = ZlibEncoder::new(Vec::new(), Default::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let members = compressed(GZIP, |page| page.chunks(1000).flat_map(gzip).collect());
    assert_same_rows(&members, &plain(), "members");
    assert_same_rows(&compressed(GZIP, zlib), &plain(), "zlib");
}

#[test]
fn bytes_after_a_whole_stream() {
    for codec in &write::codecs()[2..6] {
        let file = write::file(&write::ids(900), pages_of(300).set_compression(*codec));
        let mut parts = Parts::of(&file);
        for page in &mut parts.chunks[0] {
            page.set_stored([&page.body[..], &[0; 9]].concat());
        }
        assert_same_rows(&parts.assemble(), &file, &codec.to_string());
    }
}

/// A decoder's window grows in steps, and none of them may be taken for damage.
#[test]
fn pages_of_megabytes_in_every_codec() {
    for rows in [70_000, 140_000, 280_000, 560_000] {
        for codec in write::codecs() {
            let one_page = pages_of(rows).set_data_page_size_limit(usize::MAX);
            let file = write::file(&write::ids(rows as i64), one_page.set_compression(codec));
            let ends = [0, rows as u64 - 1];
            let read = drain(&mut reader(&open(&file), &ends, &ParquetOptions::new()));
            assert_eq!(read.unwrap().numbers(0), ends, "{codec}");
        }
    }
}

const IS_COMPRESSED: [i16; 2] = [id::DATA_V2, 7];

/// Arrow C++ wrote them up to 2.0.
#[test]
fn version_2_pages_that_are_compressed_and_marked_as_not() {
    for codec in &write::codecs()[1..] {
        let properties = pages_of(300).set_writer_version(VERSIONS[1]);
        let file = write::file(&write::people(900), properties.set_compression(*codec));
        for writer in ["parquet-cpp version 1.5.1-SNAPSHOT", "another"] {
            let mut parts = Parts::of(&file).written_by(writer);
            for page in parts.chunks.iter_mut().flatten() {
                *page.header.at(&IS_COMPRESSED) = Thrift::Bool(false);
            }
            assert_same_rows(&parts.assemble(), &file, &format!("{codec}, {writer}"));
        }
    }
}

#[test]
fn such_a_page_that_is_just_as_long_as_its_values() {
    let file = write::file(
        &write::ids(900),
        pages_of(300).set_writer_version(VERSIONS[1]),
    );
    let mut parts = Parts::of(&file).written_by("parquet-cpp version 1.5.1-SNAPSHOT");
    for page in &mut parts.chunks[0] {
        let mut stored = hadoop(&page.body, 9999, 9999);
        assert!(stored.len() < page.body.len());
        stored.resize(page.body.len(), 0);
        page.set_stored(stored);
        *page.header.at(&IS_COMPRESSED) = Thrift::Bool(false);
    }
    let altered = parts.with_footer(|footer| footer.set(&id::of_column(0, id::CODEC), LZ4));
    assert_same_rows(&altered, &file, "equal sizes");
}

/// A page of `len` bytes whose stream has a window of 1 GiB, and repeats one byte for 640 MiB.
fn brotli_bomb(len: i64) -> Bytes {
    let metablock = [
        0xff, 0xff, 0xff, 0x01, 0x80, 0x00, 0x88, 0xc7, 0x02, 0x22, 0xf7, 0xfe, 0x1f,
    ];
    let mut parts = Parts::of(&plain());
    let page = &mut parts.chunks[0][0];
    page.set_stored([vec![0x11, 0x1e], metablock.repeat(40)].concat());
    page.header.set(&[id::UNCOMPRESSED_SIZE], len);
    parts.with_footer(|footer| footer.set(&id::of_column(0, id::CODEC), BROTLI))
}

#[test]
fn a_brotli_window_comes_out_of_the_memory_limit() {
    isolated(|| {
        let options = options(|o| o.memory_limit(16 << 20));
        for (len, kind, cause) in [
            (2400, Corrupt, "longer"),
            (12 << 20, LimitExceeded, "memory limit"),
        ] {
            let file = brotli_bomb(len);
            let (heap, read) = heap::peak_during(|| rows(&file, None, &options));
            assert_fails(read, kind, cause);
            assert!(heap < 16 << 20, "{heap}");
        }
    });
}
