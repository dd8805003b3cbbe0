//! A batch as Arrow's arrays. Its buffers change owner, and are not copied.

use std::panic::AssertUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_data::ffi::FFI_ArrowArray;
use arrow_schema::{DataType as ArrowType, Field as ArrowField, FieldRef, SchemaRef};
use bytemuck::cast_slice;

use super::dictionary;
use super::layouts::relaid;
use super::schema::schema_of;
use crate::columnar::{Batch, Column, Values};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::memory::headroom::Meter;

/// About what a column's array takes beside its buffers, in small pieces.
const ARRAY_BYTES: usize = 1024;

/// The `struct ArrowArray` of the Arrow C Data Interface. Dropping it releases it, unless a
/// consumer has moved it out through a pointer.
#[derive(Debug)]
#[repr(C)]
pub struct ArrowArray {
    _exported: FFI_ArrowArray,
}

impl ArrowArray {
    /// An array with no `release`, which is also how a stream ends.
    pub(crate) fn released() -> Self {
        let _exported = FFI_ArrowArray::empty();
        Self { _exported }
    }
}

impl Batch {
    /// The batch as a struct array, whose type is the reader's
    /// [`schema`](crate::ParquetReader::schema).
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out, and
    /// [`Corrupt`](crate::ErrorKind::Corrupt) for a map with a null key, which Arrow cannot hold.
    pub fn into_arrow(self) -> Result<ArrowArray> {
        let rows = self.rows;
        self.export(|schema, columns| {
            let root = ArrayData::builder(ArrowType::Struct(schema.fields().clone()));
            // SAFETY: each column has this many rows, and its field's type.
            let root = unsafe { root.len(rows).child_data(columns).build_unchecked() };
            let _exported = FFI_ArrowArray::new(&root);
            Ok(ArrowArray { _exported })
        })
    }

    /// Hands its columns to `finish`, which may recurse through them.
    pub(super) fn export<T>(
        self,
        finish: impl FnOnce(&SchemaRef, Vec<ArrayData>) -> Result<T>,
    ) -> Result<T> {
        let mut export = Export {
            charge: Arc::new(self.charge),
            headroom: Meter::lazy(),
        };
        self.fields.walk(|| {
            let schema = schema_of(&self.fields);
            finish(schema, export.columns(self.columns, schema.fields())?)
        })
    }
}

struct Export {
    /// A consumer may keep one column longer than the rest, so each holds this.
    charge: Arc<Charge>,
    headroom: Meter,
}

impl Export {
    fn columns(&mut self, columns: Vec<Column>, fields: &[FieldRef]) -> Result<Vec<ArrayData>> {
        let pairs = columns.into_iter().zip(fields);
        pairs
            .map(|(column, field)| self.column(column, field))
            .collect()
    }

    fn column(&mut self, mut column: Column, field: &ArrowField) -> Result<ArrayData> {
        self.headroom.announce(ARRAY_BYTES, 0)?;
        if let ArrowType::Dictionary(..) = field.data_type() {
            dictionary::encode(&mut column)?;
        }
        let mut children = match (&mut column.values, field.data_type()) {
            (Values::Struct(children), ArrowType::Struct(fields)) => {
                self.columns(std::mem::take(children), fields)?
            }
            (
                Values::Repeated { children, .. },
                ArrowType::List(element)
                | ArrowType::LargeList(element)
                | ArrowType::FixedSizeList(element, _),
            ) => self.columns(std::mem::take(children), std::slice::from_ref(element))?,
            (Values::Repeated { children, .. }, ArrowType::Map(entries, _)) => {
                if children[0].null_count > 0 {
                    return Err(Error::corrupt(format_args!(
                        "the map `{}` has a null key, which Arrow cannot hold",
                        field.name()
                    )));
                }
                let pairs = Column::new(
                    children[0].len,
                    None,
                    Values::Struct(std::mem::take(children)),
                );
                vec![self.column(pairs, entries)?]
            }
            _ => Vec::new(),
        };
        let mut relaid = relaid(&column, field.data_type(), &mut self.headroom)?;
        if let Values::Fixed(values) = &mut column.values
            && let Some(others) = relaid.take()
        {
            *values = others;
        }
        let owner = Arc::new(AssertUnwindSafe((column, relaid, Arc::clone(&self.charge))));
        let (column, relaid, _) = &owner.0;
        // SAFETY: the bytes are `owner`'s, which never changes again.
        let lend = |bytes: &[u8]| unsafe {
            Buffer::from_custom_allocation(NonNull::from(bytes).cast(), bytes.len(), owner.clone())
        };
        let lend_offsets = |offsets| lend(relaid.as_deref().unwrap_or(cast_slice(offsets)));
        let buffers = match &column.values {
            _ if matches!(field.data_type(), ArrowType::FixedSizeList(..)) => Vec::new(),
            Values::Null | Values::Struct(_) => Vec::new(),
            Values::Bits(words) => vec![lend(cast_slice(words))],
            Values::Fixed(values) => vec![lend(values)],
            Values::Repeated { offsets, .. } => vec![lend_offsets(offsets)],
            Values::Bytes { offsets, data } => vec![lend_offsets(offsets), lend(data)],
            Values::Codes { codes, .. } => vec![lend(codes)],
            Values::Entries(_) => unreachable!("they have been given codes"),
        };
        if let (Values::Codes { dictionary, .. }, ArrowType::Dictionary(_, entry)) =
            (&column.values, field.data_type())
        {
            let buffers = vec![
                lend(cast_slice(&dictionary.offsets)),
                lend(&dictionary.data),
            ];
            let entries = ArrayData::builder((**entry).clone()).len(dictionary.len());
            // SAFETY: a dictionary is laid out as a column of its type, with its strings checked.
            children.push(unsafe { entries.buffers(buffers).build_unchecked() });
        }
        let validity = column.validity.as_ref();
        let validity =
            validity.map(|words| BooleanBuffer::new(lend(cast_slice(words)), 0, column.len));
        let array = ArrayData::builder(field.data_type().clone()).len(column.len);
        let array = array.buffers(buffers).child_data(children);
        // SAFETY: a column is laid out as Arrow lays out its type, with its nulls counted and its
        // strings checked. The tests validate exported arrays in full.
        Ok(unsafe {
            let nulls = validity.map(|bits| NullBuffer::new_unchecked(bits, column.null_count));
            array.nulls(nulls).build_unchecked()
        })
    }
}
