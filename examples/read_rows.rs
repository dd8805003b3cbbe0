//! Reads the given rows of the sample file into Arrow's batches, and prints their names.
//!
//! usage: read_rows SAMPLE.parquet POSITION...

use std::error::Error;

use arrow_array::RecordBatchReader;
use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use roaring::RoaringTreemap;
use rowsift::{ParquetFile, ParquetOptions, ParquetReader, Selection};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments
        .next()
        .ok_or("usage: read_rows SAMPLE.parquet POSITION...")?;
    let hits: RoaringTreemap = arguments
        .map(|n| n.parse::<u64>())
        .collect::<Result<_, _>>()?;

    let file = ParquetFile::open_path(path)?;
    let include = Selection::try_from(&hits)?;
    let mut options = ParquetOptions::new();
    options.position_column("position");
    let reader = ParquetReader::open(&file, Some(&include), None, &options)?;

    let batches: Box<dyn RecordBatchReader + Send> = reader.try_into()?;
    for batch in batches {
        let batch = batch?;
        let names = batch["name"].as_string::<i32>();
        let positions = batch["position"].as_primitive::<UInt64Type>();
        for row in 0..batch.num_rows() {
            println!("  position {}: {}", positions.value(row), names.value(row));
        }
    }
    Ok(())
}
