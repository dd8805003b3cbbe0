//! Prints a stored bitmap's ranges, then the rows that it names.

use std::error::Error;
use std::{env, fs, mem, slice};

use arrow_data::ffi::FFI_ArrowArray;
use rowsift::{Batch, Format, ParquetFile, ParquetOptions, ParquetReader, Range, Selection};

fn print_batch(batch: Batch) -> rowsift::Result<()> {
    let rows = batch.rows();
    // SAFETY: both types are the C data interface's `ArrowArray`.
    let batch: FFI_ArrowArray = unsafe { mem::transmute(batch.into_arrow()?) };
    // SAFETY: the sample's first columns are an int64 and a string, laid out as Arrow says.
    let (ids, offsets, names) = unsafe {
        let ids = slice::from_raw_parts(batch.child(0).buffer(1).cast::<i64>(), rows);
        let offsets = slice::from_raw_parts(batch.child(1).buffer(1).cast::<i32>(), rows + 1);
        let names = slice::from_raw_parts(batch.child(1).buffer(2), offsets[rows] as usize);
        (ids, offsets, names)
    };
    for (id, span) in ids.iter().zip(offsets.windows(2)) {
        let name = &names[span[0] as usize..span[1] as usize];
        println!("{id} {}", String::from_utf8_lossy(name));
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, bitmap, path] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: consumer BITMAP PARQUET".into());
    };
    let bitmap = fs::read(bitmap)?;
    let mut ranges = [Range::default(); 8];
    let count = rowsift::bitmap_to_ranges(&bitmap, Format::Roaring32, &mut ranges)?;
    for range in &ranges[..count] {
        println!("{}..{}", range.first, range.last);
    }

    let rows = Selection::from_bitmap(&bitmap, Format::Roaring32)?;
    let file = ParquetFile::open_path(path)?;
    let mut reader = ParquetReader::open(&file, Some(&rows), None, &ParquetOptions::new())?;
    while let Some(batch) = reader.next_batch()? {
        print_batch(batch)?;
    }
    Ok(())
}
