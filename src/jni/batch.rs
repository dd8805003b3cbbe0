//! Copies a batch into the arrays of a Java `BatchStorage`, which describes their order.

use super::convert::Objects;
use super::env::Env;
use crate::Batch;
use crate::error::Result;
use crate::parquet::{Column, Values};

/// For each column, parents first: its values, its nulls, and the bytes of its three buffers.
pub(super) fn shape(batch: &Batch, out: &mut Vec<u64>) -> Result<()> {
    out.clear();
    visit(&batch.columns, &mut |column| {
        out.extend([column.len as u64, column.null_count as u64]);
        out.extend(buffers(column).map(|buffer| buffer.len() as u64));
        Ok(())
    })
}

/// # Safety
/// For each buffer that is not empty, `arrays` has a primitive array of at least as many bytes.
pub(super) unsafe fn copy(env: Env<'_>, batch: &Batch, arrays: &Objects<'_>) -> Result<()> {
    let mut slots = 0..;
    visit(&batch.columns, &mut |column| {
        for (buffer, slot) in buffers(column).into_iter().zip(&mut slots) {
            if buffer.is_empty() {
                continue;
            }
            // SAFETY: the caller vouches for the array and its size.
            unsafe {
                env.with_element(arrays.0, slot, |array| {
                    env.pinned(array, |start| {
                        let start = start.cast::<u8>();
                        start.copy_from_nonoverlapping(buffer.as_ptr(), buffer.len());
                    })
                })?;
            }
        }
        Ok(())
    })
}

fn visit(columns: &[Column], visitor: &mut impl FnMut(&Column) -> Result<()>) -> Result<()> {
    for column in columns {
        visitor(column)?;
        if let Values::Repeated { children, .. } | Values::Struct(children) = &column.values {
            visit(children, visitor)?;
        }
    }
    Ok(())
}

/// Validity, offsets and values. Those that the column lacks are empty.
fn buffers(column: &Column) -> [&[u8]; 3] {
    use bytemuck::cast_slice;

    let validity = cast_slice(column.validity.as_deref().unwrap_or_default());
    match &column.values {
        Values::Null | Values::Struct(_) => [validity, &[], &[]],
        Values::Bits(words) => [validity, &[], cast_slice(words)],
        Values::Fixed(values) => [validity, &[], values],
        Values::Bytes { offsets, data } => [validity, cast_slice(offsets), data],
        Values::Repeated { offsets, .. } => [validity, cast_slice(offsets), &[]],
    }
}
