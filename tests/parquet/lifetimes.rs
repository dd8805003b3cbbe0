//! What keeps what alive, the Arrow stream, and that nothing is left behind.

use std::mem::transmute;
use std::sync::Arc;

use arrow::array::StructArray;
use arrow::error::ArrowError;
use arrow::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use rowsift::{ArrowArrayStream, ParquetFile, ParquetOptions, ParquetReader, live_bytes};

use crate::support::isolate::isolated;
use crate::support::model::{Table, values};
use crate::support::read::{drain, exact, next, open, options, reader, scanner};
use crate::support::recorder::{REFUSAL, Recorder};
use crate::support::write::{self, pages_of};
use crate::support::{heap, import};

fn stream(reader: ParquetReader) -> RecordBatchStreamReader {
    let stream = reader.into_stream();
    // SAFETY: both types have the layout of the C Stream Interface's `ArrowArrayStream`.
    let stream = unsafe { transmute::<ArrowArrayStream, FFI_ArrowArrayStream>(stream) };
    RecordBatchStreamReader::try_new(stream).unwrap()
}

#[test]
fn batches_outlive_the_reader_the_file_and_its_bytes() {
    let bytes = write::paged_people();
    let whole = Table::of(&bytes);
    let file = ParquetFile::open_memory(bytes.to_vec()).unwrap();
    let mut reader = scanner(&file, &options(|o| o.batch_size(77)));
    drop(file);
    let fields = import::fields(reader.schema().unwrap());
    let batches = Vec::from_iter(std::iter::from_fn(|| reader.next_batch().unwrap()));
    drop(reader);
    let arrays = batches.into_iter().map(|b| import::batch(b, &fields));
    let rows = arrays.flat_map(|array| values(&array)).collect();
    Table { fields, rows }.assert_is(&whole, "kept batches");
}

#[test]
fn a_source_is_let_go_with_its_last_reader() {
    let (file, recorder) = Recorder::open(&write::paged_people());
    let mut reader = scanner(&file, &options(|o| o.threads(2)));
    drop(file);
    let batch = reader.next_batch().unwrap();
    assert_eq!(recorder.owners(), 2);
    drop(reader);
    assert_eq!(recorder.owners(), 1);
    assert!(batch.is_some());
}

#[test]
fn a_stream_goes_on_from_the_readers_current_row() {
    let (bytes, odd) = (write::paged_people(), Vec::from_iter((1..3000).step_by(2)));
    let mut reader = reader(&open(&bytes), &odd, &options(|o| o.batch_size(100)));
    let fields = next(&mut reader).unwrap().fields;
    reader.skip(50).unwrap();
    let batches = stream(reader).map(|batch| StructArray::from(batch.unwrap()));
    let rows = batches.flat_map(|batch| values(&batch)).collect();
    Table { fields, rows }.assert_is(&Table::of(&bytes).take(&odd[150..]), "stream");
}

#[test]
fn a_stream_reports_the_cause_of_its_failure_every_time() {
    let (file, recorder) = Recorder::open(&write::paged_people());
    let mut stream = stream(scanner(&file, &exact()));
    stream.next().unwrap().unwrap();
    recorder.fail_after(0);
    for _ in 0..2 {
        let error: ArrowError = stream.next().unwrap().unwrap_err();
        assert!(error.to_string().contains(REFUSAL), "{error}");
    }
}

#[test]
fn live_bytes_follow_handles_and_batches() {
    isolated(|| {
        let (bytes, before) = (write::file(&write::ids(8000), pages_of(8000)), live_bytes());
        let file = open(&bytes);
        assert!(live_bytes() > before);
        let batch = scanner(&file, &ParquetOptions::new()).next_batch();
        drop(file);
        let array = batch.unwrap().unwrap().into_arrow().unwrap();
        assert!(live_bytes() >= before + 8 * 8000);
        drop(array);
        assert_eq!(live_bytes(), before);
    });
}

#[test]
fn early_closes_and_failing_reads_leave_nothing_behind() {
    isolated(|| {
        let properties = pages_of(20).set_compression(write::codecs()[2]);
        let bytes = write::file(&write::people(60), properties);
        let attempt = |round: usize| {
            let recorder = Recorder::new(&bytes);
            recorder.fail_after(round % 7);
            let file = ParquetFile::open_source(Arc::new(recorder))?;
            let threads = if round.is_multiple_of(101) { 2 } else { 1 };
            let mut reader = reader(&file, &[1, 30, 59], exact().batch_size(1).threads(threads));
            match round % 3 {
                0 => reader.next_batch().map(drop),
                1 => reader.skip(2).map(drop),
                _ => drain(&mut reader).map(drop),
            }
        };
        let failures = |rounds| (0..rounds).filter(|&round| attempt(round).is_err()).count();
        // The first rounds may set up what lasts for the process.
        failures(300);
        let before = (heap::live(), live_bytes());
        assert!((5000..95_000).contains(&failures(100_000)));
        assert_eq!((heap::live(), live_bytes()), before);
    });
}
