//! An altered Parquet file, after four bytes that choose how it is read, on every kernel.
//!
//! It may be refused. Otherwise its batches are valid Arrow, a selection's or a take's rows are those
//! of a scan, and a filter selects only rows that it was offered. The library must never panic, call
//! it an internal error, hang or outgrow its limit.
#![no_main]

use std::io;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::{ArrayRef, make_array};
use libfuzzer_sys::fuzz_target;
use rowsift::{
    Cache, Counter, ErrorKind, Filter, Int96, Literal, Op, ParquetFile, ParquetOptions,
    ParquetReader, Precision, ReadRequest, Result, Selection, Source,
};

/// A few bytes can hold billions of rows.
const MOST_ROWS: u64 = 600;

struct Host(Vec<u8>);

impl Source for Host {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, requests: &mut [ReadRequest<'_>]) -> io::Result<()> {
        let mut end = 0;
        for ReadRequest { offset, buffer, .. } in requests {
            assert!(*offset >= end && !buffer.is_empty());
            buffer.copy_from_slice(&self.0[*offset as usize..][..buffer.len()]);
            end = *offset + buffer.len() as u64;
        }
        Ok(())
    }
}

/// Each of the reader's remaining rows, as an array of its own.
fn rows(mut reader: ParquetReader) -> Result<Vec<ArrayRef>> {
    let mut schema = reader.schema()?;
    // SAFETY: `schema` is a live `ArrowSchema`, which `from_raw` leaves released.
    let schema = unsafe { FFI_ArrowSchema::from_raw((&raw mut schema).cast()) };
    let mut rows = Vec::new();
    while let Some(batch) = reader.next_batch()? {
        let mut array = batch.into_arrow()?;
        // SAFETY: `array` is a live `ArrowArray` of the reader's schema.
        let data = unsafe { from_ffi(FFI_ArrowArray::from_raw((&raw mut array).cast()), &schema) };
        let data = data.expect("a batch can be imported");
        data.validate_full().expect("a batch is valid");
        let array = make_array(data);
        rows.extend((0..array.len()).map(|row| array.slice(row, 1)));
    }
    Ok(rows)
}

/// Tests the first columns, whatever their types, so that their statistics, column indexes, Bloom
/// filters and dictionaries are read. These may lie, so the rows cannot be checked.
fn select(
    file: &ParquetFile,
    include: &Selection,
    options: &ParquetOptions,
    choices: [u8; 3],
) -> Result<()> {
    let op = [Op::Eq, Op::Lt, Op::Ge, Op::Ne, Op::In][usize::from(choices[0] / 4) % 5];
    let literals = [
        Literal::from(i64::from(choices[1].cast_signed())),
        Literal::Bytes(&choices[1..usize::from(choices[2] % 4).max(1)]),
        Literal::from(choices[1] > 127),
    ];
    let mut schema = file.schema()?;
    // SAFETY: `schema` is a live `ArrowSchema`, which `from_raw` leaves released.
    let schema = unsafe { FFI_ArrowSchema::from_raw((&raw mut schema).cast()) };
    for column in schema.children().take(2).filter_map(FFI_ArrowSchema::name) {
        let is_null = Filter::test(&[column], Op::IsNull, &[])?;
        let tests = literals
            .iter()
            .map(|&literal| Filter::test(&[column], op, &[literal]));
        for filter in tests.chain([is_null.not(), Ok(is_null)]) {
            let precision = [Precision::Exact, Precision::Pages][usize::from(choices[2] >> 7)];
            match file.select(&filter?, Some(include), None, options, precision) {
                Ok(selected) => assert_eq!(selected.and_not(include)?.cardinality(), 0),
                Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
            }
        }
    }
    Ok(())
}

fn read([flags, step, run, batch]: [u8; 4], bytes: &[u8]) -> Result<()> {
    let flag = |bit: u8| flags >> bit & 1 == 1;
    let file = match flag(0) {
        true => ParquetFile::open_source(Arc::new(Host(bytes.to_vec())))?,
        false => ParquetFile::open_memory(bytes.to_vec())?,
    };
    let mut options = ParquetOptions::new();
    options.limit(MOST_ROWS).memory_limit(4 << 20);
    options.strings_as_binary(flag(1)).verify_checksums(flag(2));
    options.int96(if flag(3) { Int96::Raw } else { Int96::Micros });
    options
        .restore_types(batch % 4 == 1)
        .string_views(batch % 8 == 2);
    let scanned = rows(ParquetReader::open(&file, None, None, &options)?);

    let wanted = |row: &u64| row % (u64::from(step) + 1) <= u64::from(run % 16).pow(2);
    let mut positions = Vec::from_iter((0..file.rows().min(MOST_ROWS)).filter(wanted));
    let include = Selection::from_positions(&positions)?;
    options.batch_size(usize::from(batch) + 1);
    options.threads(if flags >> 5 == 7 { 2 } else { 1 });
    options.ignore_offset_index(flags >> 5 == 6);
    if flag(4) {
        options.read_ahead(0).merge_gap(0);
    }
    if step % 4 == 3 {
        options.cache(&Cache::new(usize::from(run) << 8));
    }
    select(&file, &include, &options, [step, run, batch])?;
    let mut reader = if step % 2 == 1 {
        positions.reverse();
        ParquetReader::open_take(&file, &positions, &options)?
    } else {
        ParquetReader::open(&file, Some(&include), None, &options)?
    };
    reader.estimate(Counter::BytesRead)?;
    let skipped = reader.skip(u64::from(run / 16))? as usize;
    let (selected, scanned) = (rows(reader)?, scanned?);
    let expected = positions[skipped..].iter();
    let expected = expected.map(|&position| &scanned[position as usize]);
    assert!(
        selected.iter().eq(expected),
        "a selection differs from a scan"
    );
    Ok(())
}

/// libFuzzer's hook aborts on any panic, but those in the `parquet` crate's decoders are caught
/// and reported as damage.
fn allow_panics_in_decoders() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        if !["/parquet-", "/bytes-"]
            .iter()
            .any(|name| file.contains(name))
        {
            abort(panic);
        }
    }));
}

fuzz_target!(init: allow_panics_in_decoders(), |input: &[u8]| {
    rowsift::for_each_kernel(|| {
        if let Some((&choices, bytes)) = input.split_first_chunk()
            && let Err(error) = read(choices, bytes)
        {
            assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
        }
    });
});
