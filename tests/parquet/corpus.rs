//! Files that other programs wrote, from the directory that `ROWSIFT_CORPUS` names.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs, io};

use bytes::Bytes;
use rowsift::ErrorKind::{Corrupt, Unsupported};
use rowsift::{Format, Int96, ParquetFile, ParquetOptions, ParquetReader, Selection};

use crate::support::read::{assert_fails, assert_reads_any, drain, open, options, rows};

/// Files on which a full read by the `parquet` crate fails, or is not the right answer.
const EXCEPTIONS: [&str; 5] = [
    "datapage_v1-corrupt-checksum",
    "dict-page-offset-zero",
    "int96_from_spark",
    "repeated_no_annotation",
    "uniform_encryption.parquet",
];

fn corpus() -> Option<PathBuf> {
    let directory = env::var_os("ROWSIFT_CORPUS").filter(|path| !path.is_empty());
    if directory.is_none() {
        // `eprintln!` would be captured, and shown only if the test failed.
        let notice = b"SKIPPED: a test of the Parquet corpus, since ROWSIFT_CORPUS is unset\n";
        io::stderr().write_all(notice).unwrap();
    }
    directory.map(PathBuf::from)
}

fn file(name: &str) -> Option<Bytes> {
    let path = corpus()?.join("parquet").join(name);
    Some(fs::read(path).unwrap().into())
}

#[test]
fn every_file_under_many_selections_equals_a_full_read_filtered() {
    let Some(corpus) = corpus() else { return };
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
fn every_seventh_row_has_the_recorded_sum() {
    for (name, expected) in [
        ("alltypes_tiny_pages", (1043, 0, 3_807_207)),
        ("int32_with_null_pages", (143, 43, -15_045_959_228)),
        ("dict-page-offset-zero", (6, 0, 9312)),
        ("datapage_v1-uncompressed-checksum", (731, 0, 8_623_552_912)),
    ] {
        let Some(file) = file(&format!("{name}.parquet")) else {
            return;
        };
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
fn sparks_int96_in_microseconds() {
    let Some(file) = file("int96_from_spark.parquet") else {
        return;
    };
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
    // This one overflowed in Spark's writer.
    match rows(&file, Some(&[5]), &micros) {
        Ok(last) => assert_eq!(last.integers(0), [Some(9_089_380_393_200_000_000)]),
        Err(error) => assert!(error.to_string().contains("INT96"), "{error}"),
    }
}

#[test]
fn row_groups_are_believed_over_a_footer_that_says_no_rows() {
    let Some(file) = file("repeated_no_annotation.parquet") else {
        return;
    };
    assert_eq!(open(&file).rows(), 6);
    let table = rows(&file, None, &ParquetOptions::new()).unwrap();
    assert_eq!(table.numbers(0), [1, 2, 3, 4, 5, 6]);
    let last = rows(&file, Some(&[5]), &ParquetOptions::new()).unwrap();
    let phones = &last.rows[0].children()[1].children()[0];
    assert_eq!(phones.children().len(), 3);
}

#[test]
fn a_wrong_checksum_is_found_only_when_asked_for() {
    let Some(file) = file("datapage_v1-corrupt-checksum.parquet") else {
        return;
    };
    let verified = rows(&file, None, &options(|o| o.verify_checksums(true)));
    assert_fails(verified, Corrupt, "checksum");
    let unverified = rows(&file, None, &ParquetOptions::new()).unwrap();
    assert_eq!(unverified.rows.len(), 5120);
}

#[test]
fn an_encrypted_file_is_unsupported() {
    let Some(file) = file("uniform_encryption.parquet.encrypted") else {
        return;
    };
    assert_fails(ParquetFile::open_memory(file), Unsupported, "encrypt");
}

#[test]
fn deltas_deletion_vector_leaves_the_values_1_to_8() {
    let Some(corpus) = corpus() else { return };
    let stored = fs::read(corpus.join("bitmaps/delta-dv-small.bin")).unwrap();
    // The file's first byte is its version.
    let deleted = Selection::from_bitmap(&stored[1..], Format::DeletionVector).unwrap();
    let file = ParquetFile::open_path(corpus.join("parquet/delta-dv-small.parquet")).unwrap();
    let reader = ParquetReader::open(&file, None, Some(&deleted), &ParquetOptions::new());
    let table = drain(&mut reader.unwrap()).unwrap();
    assert_eq!(table.numbers(0), Vec::from_iter(1..=8));
}
