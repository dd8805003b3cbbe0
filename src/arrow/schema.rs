//! Fields as Arrow's. docs/parquet.md has the table of types.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{DataType as ArrowType, Field as ArrowField, Fields, Schema, SchemaRef};

use crate::columnar::{DataType, Field, Layout, TimeUnit, Tree};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::parquet::{ParquetFile, ParquetReader};

const FIELD_ID_KEY: &str = "PARQUET:field_id";

/// The `struct ArrowSchema` of the Arrow C Data Interface. Dropping it releases it, unless a
/// consumer has moved it out through a pointer.
#[derive(Debug)]
#[repr(C)]
pub struct ArrowSchema {
    _exported: FFI_ArrowSchema,
}

impl ArrowSchema {
    pub(crate) fn released() -> Self {
        let _exported = FFI_ArrowSchema::empty();
        Self { _exported }
    }
}

impl ParquetFile {
    /// Every column, as a struct. A field id is in its field's metadata, as `PARQUET:field_id`.
    ///
    /// # Errors
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if a name holds a NUL.
    pub fn schema(&self) -> Result<ArrowSchema> {
        export(self.fields())
    }
}

impl ParquetReader {
    /// The type of this reader's batches, in the form of [`ParquetFile::schema`].
    pub fn schema(&self) -> Result<ArrowSchema> {
        export(self.fields())
    }
}

fn export(tree: &Tree) -> Result<ArrowSchema> {
    tree.walk(|| {
        let exported = FFI_ArrowSchema::try_from(schema_of(tree).as_ref());
        match exported.and_then(|root| root.with_name("")) {
            Ok(_exported) => Ok(ArrowSchema { _exported }),
            Err(error) => Err(name_with_nul(tree).map_or(Error::internal(error), |name| {
                Error::unsupported(format_args!(
                    "Arrow cannot carry the NUL in the name {name:?}"
                ))
            })),
        }
    })
}

fn name_with_nul(fields: &[Field]) -> Option<&str> {
    fields
        .iter()
        .find_map(|field| match field.name.contains('\0') {
            true => Some(&*field.name),
            false => name_with_nul(field.children()),
        })
}

/// Call it inside [`Tree::walk`].
pub(super) fn schema_of(tree: &Tree) -> &SchemaRef {
    let make = || {
        let fields = Fields::from_iter(tree.iter().map(field));
        let charge = Charge::new(fields.size());
        (Arc::new(Schema::new(fields)), charge)
    };
    &tree.arrow.get_or_init(make).0
}

fn field(field: &Field) -> ArrowField {
    use ArrowType::{Binary, Dictionary, FixedSizeList, Int32, List, Map, Utf8};
    let nullable = field.nullable || matches!(field.data_type, DataType::Null);
    let data_type = match (data_type(&field.data_type), field.layout()) {
        (values, _) if field.is_coded() => Dictionary(Int32.into(), values.into()),
        (Utf8, Layout::Large) => ArrowType::LargeUtf8,
        (Utf8, Layout::View) => ArrowType::Utf8View,
        (Binary, Layout::Large) => ArrowType::LargeBinary,
        (Binary, Layout::View) => ArrowType::BinaryView,
        (List(element), Layout::Large) => ArrowType::LargeList(element),
        (List(element), &Layout::FixedList(size)) => FixedSizeList(element, size as i32),
        (Map(entries, _), Layout::SortedMap) => Map(entries, true),
        (_, Layout::As(other)) => other.clone(),
        (usual, _) => usual,
    };
    let plain = ArrowField::new(&*field.name, data_type, nullable);
    if field.id.is_none() && field.form.is_none() {
        return plain;
    }
    let written = field.form.iter().flat_map(|form| &form.metadata).cloned();
    let id = field.id.map(|id| (FIELD_ID_KEY.to_owned(), id.to_string()));
    plain.with_metadata(HashMap::<_, _>::from_iter(written.chain(id)))
}

fn data_type(data_type: &DataType) -> ArrowType {
    use ArrowType::{Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64};
    let unit_of = arrow_schema::TimeUnit::from;
    match *data_type {
        DataType::Null => ArrowType::Null,
        DataType::Boolean => ArrowType::Boolean,
        DataType::Int { bits, signed } => {
            let widths = match signed {
                true => [Int8, Int16, Int32, Int64],
                false => [UInt8, UInt16, UInt32, UInt64],
            };
            widths[(bits / 8).ilog2() as usize].clone()
        }
        DataType::Float16 => ArrowType::Float16,
        DataType::Float32 => ArrowType::Float32,
        DataType::Float64 => ArrowType::Float64,
        DataType::Decimal { precision, scale } => match precision {
            ..=38 => ArrowType::Decimal128(precision, scale.cast_signed()),
            _ => ArrowType::Decimal256(precision, scale.cast_signed()),
        },
        DataType::Date => ArrowType::Date32,
        DataType::Time(unit @ TimeUnit::Millis) => ArrowType::Time32(unit_of(unit)),
        DataType::Time(unit) => ArrowType::Time64(unit_of(unit)),
        DataType::Timestamp { unit, utc } => {
            ArrowType::Timestamp(unit_of(unit), utc.then(|| "UTC".into()))
        }
        DataType::Utf8 => ArrowType::Utf8,
        DataType::Binary => ArrowType::Binary,
        DataType::FixedBinary(width) => ArrowType::FixedSizeBinary(width as i32),
        DataType::List(ref element) => ArrowType::List(field(element).into()),
        DataType::Map(ref entry) => {
            let entry = vec![field(&entry[0]).with_nullable(false), field(&entry[1])];
            ArrowType::Map(
                ArrowField::new_struct("entries", entry, false).into(),
                false,
            )
        }
        DataType::Struct(ref fields) => ArrowType::Struct(fields.iter().map(field).collect()),
    }
}
