//! Opening from a path, from memory and from a host's source, and what a source's failure does.

use std::error::Error as _;
use std::sync::Arc;
use std::{fs, io};

use parquet::file::metadata::KeyValue;
use rowsift::ErrorKind::{Corrupt, InvalidArgument, Io};
use rowsift::{ParquetFile, ParquetOptions};

use crate::support::layout::Layout;
use crate::support::model::Table;
use crate::support::parts::footer;
use crate::support::read::{assert_fails, drain, exact, open, reader, scanner, selections};
use crate::support::recorder::{REFUSAL, Recorder};
use crate::support::write::{self, pages_of};

#[test]
fn a_path_memory_and_a_source_give_the_same_rows() {
    for (case, properties) in write::variants(pages_of(3000)) {
        // Larger than the read-ahead of a local file.
        let bytes = write::file(&write::people(20_000), properties);
        let (whole, stored) = (Table::of(&bytes), tempfile::NamedTempFile::new().unwrap());
        fs::write(&stored, &bytes).unwrap();
        let path = ParquetFile::open_path(&stored).unwrap();
        for positions in &selections(20_000)[4..9] {
            let expected = whole.take(positions);
            for file in [&path, &open(&bytes), &Recorder::open(&bytes).0] {
                let read = drain(&mut reader(file, positions, &ParquetOptions::new()));
                read.unwrap().assert_is(&expected, &case);
            }
        }
    }
}

#[test]
fn a_file_describes_its_row_groups_and_metadata() {
    let pair = KeyValue::new("origin".into(), "census".to_owned());
    let flag = KeyValue::new("origin".into(), None);
    let properties = pages_of(100)
        .set_dictionary_enabled(true)
        .set_max_row_group_row_count(Some(400))
        .set_key_value_metadata(Some(vec![flag, pair]));
    let bytes = write::file(&write::people(1000), properties);
    let (file, metadata) = (open(&bytes), Layout::of(&bytes).metadata);
    assert_eq!(file.rows(), 1000);
    let spans = file.row_groups().iter().map(|g| (g.first_row, g.rows));
    assert_eq!(Vec::from_iter(spans), [(0, 400), (400, 400), (800, 200)]);
    for (ours, theirs) in file.row_groups().iter().zip(metadata.row_groups()) {
        assert_eq!(ours.offset, theirs.column(0).byte_range().0);
        assert_eq!(ours.bytes, theirs.compressed_size() as u64);
        assert_eq!(ours.uncompressed_bytes, theirs.total_byte_size() as u64);
    }
    let footer = metadata.file_metadata();
    assert_eq!(file.created_by(), footer.created_by().map(str::as_bytes));
    let entries = footer.key_value_metadata().unwrap().iter();
    let entries = entries.map(|entry| {
        (
            entry.key.as_bytes(),
            entry.value.as_deref().map(str::as_bytes),
        )
    });
    assert_eq!(Vec::from_iter(file.key_values()), Vec::from_iter(entries));
    assert_eq!(file.metadata("origin"), Some(&b"census"[..]));
    assert_eq!(file.metadata("absent"), None);
}

#[test]
fn a_path_that_is_no_file_is_named() {
    let directory = tempfile::tempdir().unwrap();
    let missing = ParquetFile::open_path(directory.path().join("absent.parquet"));
    assert_fails(missing, Io, "absent.parquet");
    assert_fails(ParquetFile::open_path(&directory), Io, "regular file");
}

#[test]
fn a_file_that_shrinks_after_it_is_opened_is_an_error() {
    let stored = tempfile::NamedTempFile::new().unwrap();
    fs::write(&stored, write::paged_people()).unwrap();
    let file = ParquetFile::open_path(&stored).unwrap();
    stored.as_file().set_len(100).unwrap();
    assert_fails(drain(&mut scanner(&file, &exact())), Io, "");
}

#[test]
fn a_small_footer_takes_one_round_trip_and_a_large_one_two() {
    for (padding, trips) in [(0, 1), (3 << 20, 2)] {
        let pair = KeyValue::new("padding".into(), "x".repeat(padding));
        let properties = pages_of(100).set_key_value_metadata(Some(vec![pair]));
        let recorder = Recorder::new(&write::file(&write::people(1000), properties));
        let file = ParquetFile::open_source(Arc::new(recorder.clone())).unwrap();
        assert_eq!(file.metadata("padding").unwrap().len(), padding);
        assert_eq!(recorder.take_calls().len(), trips);
    }
}

#[test]
fn a_footer_in_hand_is_not_read_again() {
    let bytes = write::paged_people();
    let tail = |length: usize| &bytes[bytes.len() - length..];
    let length = footer(&bytes).len();
    for held in [footer(&bytes), tail(length + 8), tail(length + 99), &bytes] {
        let recorder = Recorder::new(&bytes);
        let file = ParquetFile::open_with_footer(Arc::new(recorder.clone()), held).unwrap();
        assert!(recorder.take_calls().is_empty());
        let rows = drain(&mut reader(&file, &[7, 2999], &exact())).unwrap();
        assert_eq!(rows.numbers(0), [7, 2999]);
    }
    let source = Arc::new(Recorder::new(&bytes));
    let cut = ParquetFile::open_with_footer(source, &footer(&bytes)[..length / 2]);
    assert_fails(cut, Corrupt, "footer");
}

#[test]
fn a_query_can_bring_its_own_source() {
    let bytes = write::paged_people();
    let ((shared, first), second) = (Recorder::open(&bytes), Recorder::new(&bytes));
    let file = shared.with_source(Arc::new(second.clone())).unwrap();
    assert!(second.take_calls().is_empty());
    drop(shared);
    assert_eq!(first.owners(), 1, "the first source is let go");
    let rows = drain(&mut reader(&file, &[1234], &exact())).unwrap();
    assert_eq!(rows.numbers(0), [1234]);
    assert!(first.take_calls().is_empty() && !second.take_calls().is_empty());

    let shorter = Arc::new(Recorder::new(&bytes.slice(1..)));
    assert_fails(file.with_source(shorter), InvalidArgument, "bytes");
}

#[test]
fn a_source_that_fails_while_opening_is_the_cause_and_is_let_go() {
    let recorder = Recorder::new(&write::paged_people());
    recorder.fail_after(0);
    let file = ParquetFile::open_source(Arc::new(recorder.clone()));
    let error = assert_fails(file, Io, REFUSAL);
    let cause = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
    assert_eq!(cause.kind(), io::ErrorKind::PermissionDenied);
    assert_eq!(recorder.owners(), 1);
}

#[test]
fn a_failure_of_any_call_repeats_on_its_reader_and_touches_no_other() {
    let (bytes, rows) = (write::paged_people(), [3, 1500, 2999]);
    for threads in [1, 2] {
        let options = exact().threads(threads).clone();
        let (file, recorder) = Recorder::open(&bytes);
        drain(&mut reader(&file, &rows, &options)).unwrap();
        for calls in 0..recorder.take_calls().len() {
            let (file, recorder) = Recorder::open(&bytes);
            recorder.fail_after(calls);
            let mut failing = reader(&file, &rows, &options);
            let error = assert_fails(drain(&mut failing), Io, REFUSAL);
            assert!(error.source().is_some());
            assert_fails(failing.next_batch(), Io, REFUSAL);
            assert_fails(failing.skip(1), Io, REFUSAL);
            let other = drain(&mut reader(&file, &rows, &options)).unwrap();
            assert_eq!(other.numbers(0), rows);
        }
    }
}

#[test]
fn a_source_can_be_tested_with_requests_of_its_own() {
    let (mut first, mut second) = ([0; 2], [0; 3]);
    let mut requests = [
        rowsift::ReadRequest::new(1, &mut first),
        rowsift::ReadRequest::new(4, &mut second),
    ];
    rowsift::Source::read(&Recorder::new(&"0123456789".into()), &mut requests).unwrap();
    assert_eq!((&first, &second), (b"12", b"456"));
}
