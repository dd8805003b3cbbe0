//! Every encoding, codec and page version under every kind of selection.

use arrow::array::{Int64Array, RecordBatch, StringArray};
use arrow::datatypes::{DataType, Field};
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::file::properties::{WriterPropertiesBuilder, WriterVersion};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::support::generate;
use crate::support::model::Table;
use crate::support::parts::{Page, Parts};
use crate::support::read::{assert_reads, assert_reads_any};
use crate::support::write::{self, VERSIONS, pages_of};

/// One type as a required column, a nullable one, and the elements of a list.
fn three_ways(rng: &mut StdRng, leaf: &DataType) -> RecordBatch {
    let fields = vec![
        Field::new("required", leaf.clone(), false),
        Field::new("nullable", leaf.clone(), true),
        Field::new_list("list", Field::new("element", leaf.clone(), true), true),
    ];
    generate::batch(rng, fields, 700)
}

/// Checks each type whose physical type can take `encoding`, or a dictionary for `None`.
fn assert_encoding(encoding: Option<Encoding>) {
    let mut rng = StdRng::seed_from_u64(1);
    let mut files = 0;
    for leaf in generate::leaf_types() {
        for version in VERSIONS {
            let batch = three_ways(&mut rng, &leaf);
            let schema = ArrowSchemaConverter::new().convert(&batch.schema());
            let fitting = generate::encodings(schema.unwrap().column(0).physical_type());
            let properties = pages_of(150).set_writer_version(version);
            let properties = match encoding {
                None => properties.set_dictionary_enabled(true),
                Some(encoding) if fitting.contains(&encoding) => properties.set_encoding(encoding),
                Some(_) => continue,
            };
            let file = write::file(&batch, properties);
            assert_reads_any(&file, format_args!("{leaf}, {version:?}"));
            files += 1;
        }
    }
    assert_ne!(files, 0);
}

#[test]
fn plain() {
    assert_encoding(Some(Encoding::PLAIN));
}

#[test]
fn dictionary() {
    assert_encoding(None);
}

#[test]
fn run_length_booleans() {
    assert_encoding(Some(Encoding::RLE));
}

#[test]
fn delta_binary_packed() {
    assert_encoding(Some(Encoding::DELTA_BINARY_PACKED));
}

#[test]
fn delta_length_byte_array() {
    assert_encoding(Some(Encoding::DELTA_LENGTH_BYTE_ARRAY));
}

#[test]
fn delta_byte_array() {
    assert_encoding(Some(Encoding::DELTA_BYTE_ARRAY));
}

#[test]
fn byte_stream_split() {
    assert_encoding(Some(Encoding::BYTE_STREAM_SPLIT));
}

#[test]
fn adaptive_lossless_floats() {
    assert_encoding(Some(Encoding::ALP));
}

#[test]
fn every_codec_in_both_page_versions_with_and_without_an_index() {
    for codec in write::codecs() {
        for (case, properties) in write::variants(pages_of(400)) {
            let properties = properties
                .set_compression(codec)
                .set_column_dictionary_enabled("name".into(), true);
            let file = write::file(&write::people(1000), properties);
            assert_reads_any(&file, format_args!("{codec}, {case}"));
        }
    }
}

#[test]
fn dictionary_indices_of_every_width() {
    let mut rng = StdRng::seed_from_u64(2);
    for bits in 0..=17 {
        let distinct = (1 << bits) / 2 + 1;
        let again = Vec::from_iter((0..3000).map(|_| rng.random_range(0..distinct)));
        let values = (0..distinct).chain(again).map(|n: i64| n * 1_000_003);
        let batch = write::column("value", Int64Array::from_iter_values(values));
        let file = write::file(&batch, pages_of(2000).set_dictionary_enabled(true));
        let whole = Table::of(&file);
        for step in [1, 2, 9, 200] {
            let rows = (distinct as u64 - 1..distinct as u64 + 3000).step_by(step);
            assert_reads(&file, &whole, &Vec::from_iter(rows), bits);
        }
    }
}

#[test]
fn a_dictionary_that_falls_back() {
    let names = (0..3000).map(|n| (n % 9 != 2).then(|| format!("distinct-{n}")));
    let batch = write::column("name", names.collect::<StringArray>());
    for (case, properties) in write::variants(pages_of(100)) {
        let properties = properties
            .set_dictionary_enabled(true)
            .set_dictionary_page_size_limit(10_000);
        let file = write::file(&batch, properties);
        let pages = &Parts::of(&file).chunks[0];
        assert!(pages[1].needs_dictionary() && !pages.last().is_some_and(Page::needs_dictionary));
        assert_reads_any(&file, case);
    }
}

#[test]
fn columns_whose_pages_end_at_different_rows() {
    let properties = pages_of(10)
        .set_column_data_page_row_count_limit("name".into(), 70)
        .set_column_data_page_row_count_limit(write::list_leaf("tags"), 330);
    assert_reads_any(&write::file(&write::people(2000), properties), "unequal");
}

#[test]
fn pages_of_one_row_and_row_groups_of_one_page() {
    for (case, properties) in write::variants(pages_of(1)) {
        let one_row = write::file(&write::people(200), properties.clone());
        assert_reads_any(&one_row, &case);
        let groups = properties.set_max_row_group_row_count(Some(1));
        assert_reads_any(&write::file(&write::people(200), groups), case);
    }
}

#[test]
fn pages_and_columns_of_nothing_but_nulls() {
    for kept in [0..0, 450..460] {
        let names = (0..1000).map(|n| kept.contains(&n).then_some("here"));
        let batch = write::column("name", names.collect::<StringArray>());
        for (case, properties) in write::variants(pages_of(100)) {
            for dictionary in [false, true] {
                let properties = properties.clone().set_dictionary_enabled(dictionary);
                let file = write::file(&batch, properties.set_compression(Compression::SNAPPY));
                assert_reads_any(&file, format_args!("{case}, dictionary {dictionary}"));
            }
        }
    }
}

/// Decompression may stop early in such a page, and must go on when a later batch wants more.
#[test]
fn pages_of_many_compressed_blocks() {
    let rows = 60_000;
    let large = |codec, version: WriterVersion| -> WriterPropertiesBuilder {
        let properties = pages_of(rows).set_data_page_size_limit(usize::MAX);
        properties
            .set_compression(codec)
            .set_writer_version(version)
    };
    let zstd = Compression::ZSTD(ZstdLevel::default());
    let whole = Table::of(&write::file(&write::people(rows as i32), pages_of(rows)));
    for codec in [zstd, Compression::SNAPPY, Compression::LZ4_RAW] {
        for version in VERSIONS {
            let file = write::file(&write::people(rows as i32), large(codec, version));
            let case = format!("{codec}, {version:?}");
            // 16,384 values of 8 bytes fill a zstd block.
            for row in [0, 16_383, 16_384, 32_768, 59_999] {
                assert_reads(&file, &whole, &[row], &case);
            }
            assert_reads(&file, &whole, &Vec::from_iter((0..50_000).step_by(3)), case);
        }
    }
}

#[test]
fn values_from_empty_to_larger_than_a_page() {
    let lengths = (0..70).chain([255, 256, 65_536, 0, 1_500_000, 1]);
    let texts = lengths.map(|length| Some("é".repeat(length / 2) + &"x".repeat(length % 2)));
    let batch = write::column("text", texts.collect::<StringArray>());
    for dictionary in [false, true] {
        let file = write::file(&batch, pages_of(25).set_dictionary_enabled(dictionary));
        assert_reads_any(&file, format_args!("dictionary {dictionary}"));
    }
}
