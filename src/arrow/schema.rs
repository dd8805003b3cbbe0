//! Fields as an `ArrowSchema`. docs/parquet.md has the table of types.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

use crate::error::{Error, Result};
use crate::parquet::{DataType, Field, ParquetFile, ParquetReader, TimeUnit};

const NULLABLE: i64 = 2;
const FIELD_ID_KEY: &str = "PARQUET:field_id";

/// The `struct ArrowSchema` of the Arrow C Data Interface. Dropping it releases it, unless a
/// consumer has moved it out through a pointer.
#[derive(Debug)]
#[repr(C)]
pub struct ArrowSchema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *mut *mut ArrowSchema,
    dictionary: *mut ArrowSchema,
    release: Option<unsafe extern "C" fn(*mut ArrowSchema)>,
    private_data: *mut c_void,
}

// SAFETY: it owns all that it points to, and none of that belongs to a thread.
unsafe impl Send for ArrowSchema {}

struct Owned {
    format: CString,
    name: CString,
    metadata: Option<Vec<u8>>,
    child_pointers: Vec<*mut ArrowSchema>,
    children: Vec<ArrowSchema>,
}

impl ParquetFile {
    /// Every column, as a struct. A field id is in its field's metadata, as `PARQUET:field_id`.
    ///
    /// # Errors
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if a name holds a NUL.
    pub fn schema(&self) -> Result<ArrowSchema> {
        ArrowSchema::of_struct("", export_all(self.fields())?)
    }
}

impl ParquetReader {
    /// The type of this reader's batches, in the form of [`ParquetFile::schema`].
    pub fn schema(&self) -> Result<ArrowSchema> {
        ArrowSchema::of_struct("", export_all(self.fields())?)
    }
}

fn export_all(fields: &[Field]) -> Result<Vec<ArrowSchema>> {
    fields.iter().map(export).collect()
}

fn export(field: &Field) -> Result<ArrowSchema> {
    let mut children = export_all(field.children())?;
    if let DataType::Map(_) = field.data_type {
        children[0].flags = 0;
        children = vec![ArrowSchema::of_struct("entries", children)?];
    }
    let mut schema = ArrowSchema::new(format(&field.data_type), &field.name, field.id, children)?;
    if field.nullable || matches!(field.data_type, DataType::Null) {
        schema.flags = NULLABLE;
    }
    Ok(schema)
}

fn format(data_type: &DataType) -> String {
    let letter = |unit| match unit {
        TimeUnit::Millis => 'm',
        TimeUnit::Micros => 'u',
        TimeUnit::Nanos => 'n',
    };
    match *data_type {
        DataType::Null => "n".into(),
        DataType::Boolean => "b".into(),
        DataType::Int { bits, signed } => {
            let letters = if signed {
                ['c', 's', 'i', 'l']
            } else {
                ['C', 'S', 'I', 'L']
            };
            letters[(bits / 8).ilog2() as usize].into()
        }
        DataType::Float16 => "e".into(),
        DataType::Float32 => "f".into(),
        DataType::Float64 => "g".into(),
        DataType::Decimal {
            precision: precision @ ..=38,
            scale,
        } => format!("d:{precision},{scale}"),
        DataType::Decimal { precision, scale } => format!("d:{precision},{scale},256"),
        DataType::Date => "tdD".into(),
        DataType::Time(unit) => format!("tt{}", letter(unit)),
        DataType::Timestamp { unit, utc } => {
            format!("ts{}:{}", letter(unit), if utc { "UTC" } else { "" })
        }
        DataType::Utf8 => "u".into(),
        DataType::Binary => "z".into(),
        DataType::FixedBinary(width) => format!("w:{width}"),
        DataType::List(_) => "+l".into(),
        DataType::Map(_) => "+m".into(),
        DataType::Struct(_) => "+s".into(),
    }
}

/// A count of pairs, then each key and value after its length.
fn field_id_metadata(id: i32) -> Vec<u8> {
    let mut bytes = 1i32.to_ne_bytes().to_vec();
    for text in [FIELD_ID_KEY, &id.to_string()] {
        bytes.extend((text.len() as i32).to_ne_bytes());
        bytes.extend(text.as_bytes());
    }
    bytes
}

impl ArrowSchema {
    pub(crate) const fn released() -> Self {
        Self {
            format: null(),
            name: null(),
            metadata: null(),
            flags: 0,
            n_children: 0,
            children: null_mut(),
            dictionary: null_mut(),
            release: None,
            private_data: null_mut(),
        }
    }

    fn of_struct(name: &str, children: Vec<Self>) -> Result<Self> {
        Self::new("+s".into(), name, None, children)
    }

    fn new(format: String, name: &str, id: Option<i32>, children: Vec<Self>) -> Result<Self> {
        let name = CString::new(name).map_err(|_| {
            Error::unsupported(format_args!(
                "Arrow cannot carry the NUL in the name {name:?}"
            ))
        })?;
        let private = Box::into_raw(Box::new(Owned {
            format: CString::new(format).expect("no format has a NUL"),
            metadata: id.map(field_id_metadata),
            child_pointers: Vec::new(),
            name,
            children,
        }));
        // SAFETY: it was just allocated, and nothing else points to it.
        let owned = unsafe { &mut *private };
        owned.child_pointers = owned.children.iter_mut().map(std::ptr::from_mut).collect();
        Ok(Self {
            format: owned.format.as_ptr(),
            name: owned.name.as_ptr(),
            metadata: owned
                .metadata
                .as_ref()
                .map_or(null(), |bytes| bytes.as_ptr().cast()),
            flags: 0,
            n_children: owned.children.len() as i64,
            children: owned.child_pointers.as_mut_ptr(),
            dictionary: null_mut(),
            release: Some(release),
            private_data: private.cast(),
        })
    }
}

unsafe extern "C" fn release(schema: *mut ArrowSchema) {
    // SAFETY: the interface passes the schema that holds this callback, with its own private data.
    unsafe {
        if let Some(schema) = schema.as_mut().filter(|schema| schema.release.is_some()) {
            schema.release = None;
            super::free::<Owned>(schema.private_data);
        }
    }
}

impl Drop for ArrowSchema {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: it has not been released.
            unsafe { release(self) };
        }
    }
}
