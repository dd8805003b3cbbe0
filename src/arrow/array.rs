//! A batch as an `ArrowArray`. Its buffers move into the array, and are not copied.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use crate::error::Result;
use crate::memory::Charge;
use crate::parquet::{Batch, Column, DataType, Field, Values, out_of_memory};

/// The `struct ArrowArray` of the Arrow C Data Interface. Dropping it releases it, unless a
/// consumer has moved it out through a pointer.
#[derive(Debug)]
#[repr(C)]
pub struct ArrowArray {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut ArrowArray,
    dictionary: *mut ArrowArray,
    release: Option<unsafe extern "C" fn(*mut ArrowArray)>,
    private_data: *mut c_void,
}

// SAFETY: it owns all that it points to, and none of that belongs to a thread.
unsafe impl Send for ArrowArray {}

/// What one array owns. A consumer may move a child out, and keep it longer than its parent.
struct Owned {
    buffers: [*const c_void; 3],
    child_pointers: Vec<*mut ArrowArray>,
    children: Vec<ArrowArray>,
    _column: Column,
    _charge: Arc<Charge>,
}

impl Batch {
    /// The batch as a struct array, whose type is the reader's
    /// [`schema`](crate::ParquetReader::schema).
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn into_arrow(self) -> Result<ArrowArray> {
        let charge = Arc::new(self.charge);
        let children = export_all(self.columns, &self.fields, &charge)?;
        Ok(ArrowArray::of_struct(self.rows, children, &charge))
    }
}

fn export_all(
    columns: Vec<Column>,
    fields: &[Field],
    charge: &Arc<Charge>,
) -> Result<Vec<ArrowArray>> {
    let pairs = columns.into_iter().zip(fields);
    pairs
        .map(|(column, field)| export(column, field, charge))
        .collect()
}

fn export(mut column: Column, field: &Field, charge: &Arc<Charge>) -> Result<ArrowArray> {
    let nested =
        |columns: &mut Vec<Column>| export_all(std::mem::take(columns), field.children(), charge);
    let children = match (&mut column.values, &field.data_type) {
        (Values::Repeated { offsets, children }, DataType::Map(_)) => {
            let entries = offsets[column.len] as usize;
            vec![ArrowArray::of_struct(entries, nested(children)?, charge)]
        }
        (Values::Repeated { children, .. } | Values::Struct(children), _) => nested(children)?,
        (Values::Fixed(values), DataType::Decimal { .. }) if field.data_type.width() == Some(8) => {
            *values = widen(values.typed_data())?;
            Vec::new()
        }
        _ => Vec::new(),
    };
    Ok(ArrowArray::new(column, children, charge))
}

/// Few consumers read Arrow's 64-bit decimals.
fn widen(decimals: &[i64]) -> Result<MutableBuffer> {
    let len = decimals.len() * size_of::<i128>();
    let mut wide = MutableBuffer::try_with_capacity(len).map_err(|_| out_of_memory(len))?;
    wide.extend(decimals.iter().map(|&decimal| i128::from(decimal)));
    Ok(wide)
}

impl ArrowArray {
    /// An array with no `release`, which is also how a stream ends.
    pub(crate) const fn released() -> Self {
        Self {
            length: 0,
            null_count: 0,
            offset: 0,
            n_buffers: 0,
            n_children: 0,
            buffers: null_mut(),
            children: null_mut(),
            dictionary: null_mut(),
            release: None,
            private_data: null_mut(),
        }
    }

    fn of_struct(len: usize, children: Vec<Self>, charge: &Arc<Charge>) -> Self {
        let column = Column {
            len,
            null_count: 0,
            validity: None,
            values: Values::Struct(Vec::new()),
        };
        Self::new(column, children, charge)
    }

    fn new(column: Column, children: Vec<Self>, charge: &Arc<Charge>) -> Self {
        let validity = column
            .validity
            .as_ref()
            .map_or(null(), |words| words.as_ptr().cast());
        let (n_buffers, second, third) = match &column.values {
            Values::Null => (0, null(), null()),
            Values::Struct(_) => (1, null(), null()),
            Values::Bits(words) => (2, words.as_ptr().cast(), null()),
            Values::Fixed(values) => (2, values.as_ptr().cast(), null()),
            Values::Repeated { offsets, .. } => (2, offsets.as_ptr().cast(), null()),
            Values::Bytes { offsets, data } => (3, offsets.as_ptr().cast(), data.as_ptr().cast()),
        };
        let (length, null_count) = (column.len as i64, column.null_count as i64);
        let private = Box::into_raw(Box::new(Owned {
            buffers: [validity, second, third],
            child_pointers: Vec::new(),
            children,
            _column: column,
            _charge: Arc::clone(charge),
        }));
        // SAFETY: it was just allocated, and nothing else points to it.
        let owned = unsafe { &mut *private };
        owned.child_pointers = owned.children.iter_mut().map(std::ptr::from_mut).collect();
        Self {
            length,
            null_count,
            offset: 0,
            n_buffers,
            n_children: owned.children.len() as i64,
            buffers: owned.buffers.as_mut_ptr(),
            children: owned.child_pointers.as_mut_ptr(),
            dictionary: null_mut(),
            release: Some(release),
            private_data: private.cast(),
        }
    }
}

unsafe extern "C" fn release(array: *mut ArrowArray) {
    // SAFETY: the interface passes the array that holds this callback, with its own private data.
    unsafe {
        if let Some(array) = array.as_mut().filter(|array| array.release.is_some()) {
            array.release = None;
            super::free::<Owned>(array.private_data);
        }
    }
}

impl Drop for ArrowArray {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: it has not been released.
            unsafe { release(self) };
        }
    }
}
