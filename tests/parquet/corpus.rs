//! Files that other programs wrote, from the directory that `ROWSIFT_CORPUS` names.

use std::path::PathBuf;
use std::{env, fs};

use bytes::Bytes;
use rowsift::ErrorKind::{Corrupt, LimitExceeded, Unsupported};
use rowsift::{Format, Int96, ParquetFile, ParquetOptions, ParquetReader, Selection};

use crate::support::model::{Table, Value, shape};
use crate::support::read::{assert_fails, assert_reads, assert_reads_any, drain};
use crate::support::read::{open, options, rows, selections};

/// Files on which a full read by the `parquet` crate fails, or is not the right answer.
const EXCEPTIONS: [&str; 5] = [
    "datapage_v1-corrupt-checksum",
    "dict-page-offset-zero",
    "int96_from_spark",
    "repeated_no_annotation",
    "uniform_encryption.parquet",
];

fn corpus() -> PathBuf {
    env::var_os("ROWSIFT_CORPUS")
        .expect("ROWSIFT_CORPUS is set")
        .into()
}

fn file(name: &str) -> Bytes {
    fs::read(corpus().join("parquet").join(name))
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn every_file_under_many_selections_equals_a_full_read_filtered() {
    let corpus = corpus();
    let mut files = 0;
    for entry in fs::read_dir(corpus.join("parquet")).unwrap() {
        let path = entry.unwrap().path();
        if !EXCEPTIONS.contains(&path.file_stem().unwrap().to_str().unwrap()) {
            assert_reads_any(&fs::read(&path).unwrap().into(), path.display());
            files += 1;
        }
    }
    assert!(files >= 20);
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn every_seventh_row_has_the_recorded_sum() {
    for (name, expected) in [
        ("alltypes_tiny_pages", (1043, 0, 3_807_207)),
        ("int32_with_null_pages", (143, 43, -15_045_959_228)),
        ("dict-page-offset-zero", (6, 0, 9312)),
        ("datapage_v1-uncompressed-checksum", (731, 0, 8_623_552_912)),
    ] {
        let file = file(&format!("{name}.parquet"));
        let sevenths = Vec::from_iter((3..open(&file).rows()).step_by(7));
        let table = rows(
            &file,
            Some(&sevenths),
            &options(|o| o.verify_checksums(true)),
        );
        let values = table.unwrap().integers(0);
        let nulls = values.iter().filter(|value| value.is_none()).count();
        let sum: i128 = values.iter().flatten().sum();
        assert_eq!((values.len(), nulls, sum), expected, "{name}");
    }
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn sparks_int96_in_microseconds() {
    let file = file("int96_from_spark.parquet");
    let micros = options(|o| o.int96(Int96::Micros));
    let expected = [
        Some(1_704_141_296_123_456),
        Some(1_704_070_800_000_000),
        Some(253_402_225_200_000_000),
        Some(1_735_599_600_000_000),
        None,
    ];
    let sound = rows(&file, Some(&[0, 1, 2, 3, 4]), &micros).unwrap();
    assert_eq!(sound.integers(0), expected);
}

/// The last row overflowed in Spark's writer, and lies 296,000 years before 1970.
#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn an_int96_past_the_range_of_microseconds_is_refused_and_is_read_in_other_units() {
    let file = file("int96_from_spark.parquet");
    let last = |unit| rows(&file, Some(&[5]), &options(|o| o.int96(unit)));
    assert_fails(
        last(Int96::Micros),
        LimitExceeded,
        "int96 timestamp -108302820 days",
    );
    let raw = last(Int96::Raw).unwrap().integers(0)[0].unwrap();
    let (nanos, days) = (i128::from(raw as i64), (raw >> 64) - 2_440_588);
    let micros = days * 86_400_000_000 + nanos.div_euclid(1000);
    assert_eq!(
        micros as i64, 9_089_380_393_200_000_000,
        "Spark's answer wraps"
    );
    assert_eq!(
        last(Int96::Millis).unwrap().integers(0),
        [Some(micros.div_euclid(1000))]
    );
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn row_groups_are_believed_over_a_footer_that_says_no_rows() {
    let file = file("repeated_no_annotation.parquet");
    assert_eq!(open(&file).rows(), 6);
    let table = rows(&file, None, &ParquetOptions::new()).unwrap();
    assert_eq!(table.numbers(0), [1, 2, 3, 4, 5, 6]);
    let last = rows(&file, Some(&[5]), &ParquetOptions::new()).unwrap();
    let phones = &last.rows[0].children()[1].children()[0];
    assert_eq!(phones.children().len(), 3);
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn a_wrong_checksum_is_found_only_when_asked_for() {
    let file = file("datapage_v1-corrupt-checksum.parquet");
    let verified = rows(&file, None, &options(|o| o.verify_checksums(true)));
    assert_fails(verified, Corrupt, "checksum");
    let unverified = rows(&file, None, &ParquetOptions::new()).unwrap();
    assert_eq!(unverified.rows.len(), 5120);
    // Each column has two pages, and one damaged value in one of them.
    let sound = Table::of(&self::file("datapage_v1-uncompressed-checksum.parquet"));
    for column in 0..2 {
        let pairs = unverified
            .integers(column)
            .into_iter()
            .zip(sound.integers(column));
        assert_eq!(pairs.filter(|(read, sound)| read != sound).count(), 1);
    }
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn an_encrypted_file_is_unsupported() {
    let file = file("uniform_encryption.parquet.encrypted");
    assert_fails(ParquetFile::open_memory(file), Unsupported, "encrypt");
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn deltas_deletion_vector_leaves_the_values_1_to_8() {
    let corpus = corpus();
    let stored = fs::read(corpus.join("bitmaps/delta-dv-small.bin")).unwrap();
    // The file's first byte is its version.
    let deleted = Selection::from_bitmap(&stored[1..], Format::DeletionVector).unwrap();
    let file = ParquetFile::open_path(corpus.join("parquet/delta-dv-small.parquet")).unwrap();
    let reader = ParquetReader::open(&file, None, Some(&deleted), &ParquetOptions::new());
    let table = drain(&mut reader.unwrap()).unwrap();
    assert_eq!(table.numbers(0), Vec::from_iter(1..=8));
}

fn odd(name: &str) -> Bytes {
    fs::read(corpus().join(format!("odd/{name}.parquet")))
        .unwrap()
        .into()
}

fn int(value: i32) -> Value {
    Value::Leaf(value.to_le_bytes().into())
}

fn text(value: &str) -> Value {
    Value::Leaf(value.into())
}

fn list<const N: usize>(elements: [Value; N]) -> Value {
    Value::List(elements.into())
}

/// Checks a file of one column: whole, under every kind of selection, and row by row.
#[track_caller]
fn assert_holds(name: &str, kind: &str, values: impl IntoIterator<Item = Value>) {
    let file = odd(name);
    let whole = rows(&file, None, &ParquetOptions::new());
    let whole = whole.unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(shape(&whole.fields).replace('?', ""), kind, "{name}");
    let expected = Table {
        fields: whole.fields.clone(),
        rows: Vec::from_iter(values.into_iter().map(|value| Value::Struct(vec![value]))),
    };
    whole.assert_is(&expected, name);
    let count = expected.rows.len() as u64;
    for positions in (0..count).map(|row| vec![row]).chain(selections(count)) {
        assert_reads(&file, &expected, &positions, name);
    }
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn odd_sizes_pages_and_lz4_blocks_are_read() {
    for name in [
        "chunk-size-omits-dictionary-header",
        "index-sizes-omit-header",
        "lz4-block-of-two-chunks",
        "unknown-page-type",
    ] {
        assert_holds(name, "a: Int32", (100..110).map(int));
    }
    let seven = Value::Leaf(7i64.to_le_bytes().into());
    assert_holds("parquet-go-one-row", "id: Int64", [seven]);
    assert_holds(
        "paimon-lz4-long-value",
        "s: Utf8",
        [text(&"x".repeat(300_000))],
    );
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn odd_encodings_are_read() {
    let extremes = [i32::MIN, i32::MAX, i32::MIN, 0];
    assert_holds("delta-int32-33-bits", "a: Int32", extremes.map(int));
    let with_null = [int(1), Value::Null, int(2), int(5)];
    assert_holds("delta-count-includes-nulls", "a: Int32", with_null);
    assert_holds("dictionary-width-0", "a: Int32", [7; 10].map(int));
    let words = ["abcd", "abce", "abcf", "abcg"];
    assert_holds("prefix-from-previous-page", "a: Utf8", words.map(text));
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn odd_lists_are_read() {
    let numbers = |row: &[i32]| Value::List(row.iter().copied().map(int).collect());
    let cut = [&[1, 2][..], &[3, 4, 5, 6], &[7]].map(numbers);
    assert_holds("row-over-three-pages", "a: list<Int32>", cut);
    let entry = |key| Value::Struct(vec![int(key), int(10 * key)]);
    let maps = list([list([entry(1), entry(2)]), list([entry(3)])]);
    assert_holds(
        "two-level-list-of-maps",
        "a: list<map<Int32, Int32>>",
        [maps],
    );
    let lists = list([list([int(1), Value::Null]), list([int(3)])]);
    assert_holds("two-level-list-of-lists", "a: list<list<Int32>>", [lists]);
}

/// The file holds the first thousand of numpy's random numbers from the seed 1.
#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn version_2_pages_that_deny_being_compressed_are_read() {
    let name = "pyarrow-2.0-v2-pages";
    let whole = rows(&odd(name), None, &ParquetOptions::new()).unwrap();
    let bits = whole.numbers(0);
    let ends = [0, 1, 999].map(|row| f64::from_bits(bits[row]));
    assert_eq!(
        ends,
        [0.417022004702574, 0.7203244934421581, 0.7744772660150796]
    );
    let sum: u128 = bits.iter().map(|&one| u128::from(one)).sum();
    assert_eq!(sum, 4_600_338_736_303_933_971_632);
    assert_holds(
        name,
        "a: Float64",
        bits.iter().map(|one| Value::Leaf(one.to_le_bytes().into())),
    );
}

#[test]
#[ignore = "needs ROWSIFT_CORPUS"]
fn a_brotli_stream_far_longer_than_its_page_is_refused() {
    let low = options(|o| o.memory_limit(16 << 20));
    assert_fails(
        rows(&odd("brotli-1-gib-window"), None, &low),
        Corrupt,
        "longer",
    );
}
