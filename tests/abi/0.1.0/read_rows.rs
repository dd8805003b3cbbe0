//! Reads the given rows of a Parquet file into the `arrow` crate's batches, and prints them.
//!
//! usage: read_rows PATH POSITION...

use std::error::Error;

use arrow::array::{Array, RecordBatchReader, StructArray};
use arrow::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow::util::display::array_value_to_string;
use rowsift::{ParquetFile, ParquetOptions, ParquetReader, Selection};

/// rowsift names no version of `arrow` in its API, so any version can import its stream.
#[allow(unsafe_code)]
fn import(reader: ParquetReader) -> Result<impl RecordBatchReader, Box<dyn Error>> {
    let mut stream = reader.into_stream();
    // SAFETY: `stream` is a live `ArrowArrayStream`, which `from_raw` leaves released.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw((&raw mut stream).cast()) };
    Ok(RecordBatchStreamReader::try_new(stream)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: read_rows PATH POSITION...")?;
    let positions: Vec<u64> = arguments.map(|n| n.parse()).collect::<Result<_, _>>()?;

    let file = ParquetFile::open_path(path)?;
    let include = Selection::from_positions(&positions)?;
    let mut options = ParquetOptions::new();
    options.position_column("position");
    let reader = ParquetReader::open(&file, Some(&include), None, &options)?;

    for batch in import(reader)? {
        let rows = StructArray::from(batch?);
        for row in 0..rows.len() {
            println!("{}", array_value_to_string(&rows, row)?);
        }
    }
    Ok(())
}
