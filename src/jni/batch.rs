//! Copies a batch into the arrays of a Java `BatchStorage`, which describes their order.
//!
//! The caller may have kept those arrays, and can change them meanwhile, so no slice is made of one.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, cast_slice};
use jni::Env;
use jni::objects::{JObjectArray, JPrimitiveArray, ReleaseMode, TypeArray};

use super::arrays::room_for;
use super::failure::Fallible;
use super::tree::parents_first;
use crate::Batch;
use crate::columnar::{Column, DataType, Dictionary, Field, Values};
use crate::error::Result;
use crate::memory::try_reserve;

const BUFFERS: usize = 5;

/// The dictionary that Java has for each column, parents first. A weak reference keeps another from
/// taking its address.
#[derive(Default)]
pub(super) struct Sent(Vec<Weak<Dictionary>>);

impl Sent {
    /// The column's dictionary, unless Java has it.
    fn lacks<'a>(&self, at: usize, column: &'a Column) -> Option<&'a Arc<Dictionary>> {
        let (Values::Codes { dictionary, .. } | Values::Entries(dictionary)) = &column.values
        else {
            return None;
        };
        let sent = self.0.get(at).map(Weak::as_ptr);
        (sent != Some(Arc::as_ptr(dictionary))).then_some(dictionary)
    }

    fn note(&mut self, at: usize, dictionary: &Arc<Dictionary>) -> Result<()> {
        if at >= self.0.len() {
            let more = at + 1 - self.0.len();
            try_reserve(&mut self.0, more)?;
            self.0.resize(at + 1, Weak::new());
        }
        self.0[at] = Arc::downgrade(dictionary);
        Ok(())
    }
}

/// For each column, parents first: its values, its nulls, and the bytes of each of its buffers.
pub(super) fn shape(batch: &Batch, sent: &Sent, out: &mut Vec<u64>) -> Result<()> {
    if out.capacity() == 0 {
        // Every batch of a reader has the same columns.
        *out = room_for((2 + BUFFERS) * columns(batch).count())?;
    }
    out.clear();
    for (at, column) in columns(batch).enumerate() {
        out.extend([column.len as u64, column.null_count as u64]);
        out.extend(buffers(column, sent.lacks(at, column)).map(|buffer| buffer.len() as u64));
    }
    Ok(())
}

/// # Safety
/// `arrays` are those that `BatchStorage` has prepared for `fields`, which are the batch's.
pub(super) unsafe fn copy(
    env: &mut Env<'_>,
    batch: &Batch,
    fields: &[Field],
    sent: &mut Sent,
    arrays: &JObjectArray<'_>,
) -> Fallible<()> {
    // Freeing references by the frame takes fewer calls into the JVM than one by one.
    const FRAME_COLUMNS: usize = 64;
    let fields = parents_first(fields, Field::children);
    let mut rest = columns(batch).zip(fields).enumerate().peekable();
    while rest.peek().is_some() {
        env.with_local_frame(BUFFERS * FRAME_COLUMNS, |env| -> Fallible<()> {
            for (at, (column, field)) in rest.by_ref().take(FRAME_COLUMNS) {
                let unsent = sent.lacks(at, column);
                let [validity, offsets, values, entry_offsets, entries] = buffers(column, unsent);
                let put_values = match (&field.data_type, field.data_type.width()) {
                    (DataType::Float32, _) => put::<f32>,
                    (DataType::Float64, _) => put::<f64>,
                    (DataType::Boolean, _) => put::<i64>,
                    (DataType::FixedBinary(_), _) | (_, None | Some(1)) => put::<i8>,
                    (_, Some(2)) => put::<i16>,
                    (_, Some(4)) => put::<i32>,
                    _ => put::<i64>,
                };
                // SAFETY: `BatchStorage.column` chooses the same types.
                unsafe {
                    put::<i64>(env, arrays, BUFFERS * at, validity)?;
                    put::<i32>(env, arrays, BUFFERS * at + 1, offsets)?;
                    put_values(env, arrays, BUFFERS * at + 2, values)?;
                    put::<i32>(env, arrays, BUFFERS * at + 3, entry_offsets)?;
                    put::<i8>(env, arrays, BUFFERS * at + 4, entries)?;
                }
                if let Some(dictionary) = unsent {
                    sent.note(at, dictionary)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// # Safety
/// Unless `buffer` is empty, `arrays` has an array of `E` in that slot.
unsafe fn put<E: TypeArray + Pod>(
    env: &mut Env<'_>,
    arrays: &JObjectArray<'_>,
    slot: usize,
    buffer: &[u8],
) -> Fallible<()> {
    /// From here on, `memcpy` gains more on the JVM's own copy than pinning costs.
    const PINNED_BYTES: usize = 2048;
    if buffer.is_empty() {
        return Ok(());
    }
    let values: &[E] = cast_slice(buffer);
    let array = arrays.get_element(env, slot)?.into_raw();
    // SAFETY: the caller vouches for the type.
    let array = unsafe { JPrimitiveArray::<E>::from_raw(env, array) };
    if buffer.len() < PINNED_BYTES {
        return Ok(array.set_region(env, 0, values)?);
    }
    // SAFETY: the JVM is not called while it is pinned, and it is written only through its pointer.
    unsafe {
        let pinned = array.get_elements_critical(env, ReleaseMode::CopyBack)?;
        assert!(values.len() <= pinned.len(), "the array fits the shape");
        pinned
            .as_ptr()
            .copy_from_nonoverlapping(values.as_ptr(), values.len());
    }
    Ok(())
}

fn columns(batch: &Batch) -> impl Iterator<Item = &Column> {
    parents_first(&batch.columns, Column::children)
}

/// Validity, offsets or codes, values, then a dictionary's offsets and bytes. Those that the column
/// lacks are empty.
fn buffers<'a>(column: &'a Column, unsent: Option<&'a Arc<Dictionary>>) -> [&'a [u8]; BUFFERS] {
    let validity = cast_slice(column.validity.as_deref().unwrap_or_default());
    let [offsets, values]: [&[u8]; 2] = match &column.values {
        Values::Null | Values::Struct(_) | Values::Entries(_) => [&[], &[]],
        Values::Bits(words) => [&[], cast_slice(words)],
        Values::Fixed(values) => [&[], values],
        Values::Bytes { offsets, data } => [cast_slice(offsets), data],
        Values::Codes { codes, .. } => [codes, &[]],
        Values::Repeated { offsets, .. } => [cast_slice(offsets), &[]],
    };
    match unsent {
        Some(new) => [
            validity,
            offsets,
            values,
            cast_slice(&new.offsets),
            &new.data,
        ],
        None => [validity, offsets, values, &[], &[]],
    }
}
