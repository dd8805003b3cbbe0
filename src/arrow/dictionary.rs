//! Codes for values that came without any, since an Arrow column has one type in every batch.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use crate::columnar::{Column, Dictionary, Values};
use crate::error::{Error, Result};
use crate::memory::{headroom, try_reserve};

/// Gives a column of strings or binaries codes, unless it has them. Each value becomes one entry:
/// pandas, for one, refuses a dictionary that repeats any.
pub(super) fn encode(column: &mut Column) -> Result<()> {
    let (offsets, data) = match &column.values {
        Values::Bytes { offsets, data } => (offsets, data),
        Values::Entries(entries) => (&entries.offsets, &entries.data),
        _ => return Ok(()),
    };
    let scratch = column.len * 2 * size_of::<(&[u8], i32)>();
    headroom::check_if_large(scratch + data.len())?;
    let buffer = |len| MutableBuffer::try_with_capacity(len).map_err(|_| Error::out_of_memory(len));
    let (mut known, mut codes) = (HashMap::new(), buffer(column.len * size_of::<i32>())?);
    let reserved = known.try_reserve(column.len);
    reserved.map_err(|_| Error::out_of_memory(scratch))?;
    let (mut ends, mut bytes) = (vec![0], buffer(data.len())?);
    try_reserve(&mut ends, column.len)?;
    for (at, span) in offsets.windows(2).enumerate() {
        if column.is_null(at) {
            codes.push(0_i32);
            continue;
        }
        let value = &data[span[0] as usize..span[1] as usize];
        codes.push(*known.entry(value).or_insert_with(|| {
            bytes.extend_from_slice(value);
            ends.push(bytes.len() as i32);
            ends.len() as i32 - 2
        }));
    }
    let dictionary = Arc::new(Dictionary::new(ends, bytes));
    column.values = Values::Codes { codes, dictionary };
    Ok(())
}
