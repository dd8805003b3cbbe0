//! A file's columns as a tree of named, typed fields.
//!
//! Levels follow from the tree alone: a nullable field adds a definition level, and a list or a
//! map adds a definition level and a repetition level.

use std::sync::Arc;

use super::form::{Form, Layout};
use crate::error::{Error, Result};

/// A column, or a part of a nested one.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: Arc<str>,
    pub(crate) id: Option<i32>,
    pub(crate) nullable: bool,
    pub(crate) data_type: DataType,
    /// Where the values are stored. Nested fields and the position column have none.
    pub(crate) stored: Option<StoredColumn>,
    /// `None` unless an option asks for more than the Parquet schema says.
    pub(crate) form: Option<Arc<Form>>,
}

/// The column of the file that holds a field's values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredColumn {
    /// Its place among the column chunks of a row group.
    pub(crate) column: usize,
    pub(crate) physical: Physical,
    /// Whether the reader was asked for its strings or binaries as codes and a dictionary.
    pub(crate) is_coded: bool,
    pub(crate) meaning: Meaning,
}

/// What a column's annotation says that its [`DataType`] does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Usual,
    Enum,
    Json,
    Uuid,
    /// A decimal of more digits than Arrow holds, which comes as its bytes.
    WideDecimal,
    /// An annotation that is unknown or does not fit, so its writer may order values in any way.
    Unknown,
}

/// How Parquet stores a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Physical {
    Boolean,
    Int32,
    Int64,
    Int96,
    Float,
    Double,
    ByteArray,
    FixedBytes(usize),
}

/// What a value means.
#[derive(Clone, Debug)]
pub(crate) enum DataType {
    Null,
    Boolean,
    Int {
        bits: u8,
        signed: bool,
    },
    Float16,
    Float32,
    Float64,
    Decimal {
        precision: u8,
        scale: u8,
    },
    /// Days since 1970.
    Date,
    Time(TimeUnit),
    Timestamp {
        unit: TimeUnit,
        utc: bool,
    },
    Utf8,
    Binary,
    FixedBinary(usize),
    List(Box<Field>),
    /// The key, then the value. Some writers declare the key nullable, and a few store nulls in it.
    Map(Box<[Field; 2]>),
    Struct(Vec<Field>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeUnit {
    Millis,
    Micros,
    Nanos,
}

impl Field {
    pub(crate) fn children(&self) -> &[Field] {
        match &self.data_type {
            DataType::List(element) => std::slice::from_ref(element),
            DataType::Map(entry) => &entry[..],
            DataType::Struct(fields) => fields,
            _ => &[],
        }
    }

    pub(crate) fn children_mut(&mut self) -> &mut [Field] {
        match &mut self.data_type {
            DataType::List(element) => std::slice::from_mut(element),
            DataType::Map(entry) => &mut entry[..],
            DataType::Struct(fields) => fields,
            _ => &mut [],
        }
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.form
            .as_ref()
            .map_or(&Layout::Usual, |form| &form.layout)
    }

    pub(crate) fn form_mut(&mut self) -> &mut Form {
        Arc::make_mut(self.form.get_or_insert_default())
    }

    /// Call it when the field's type changes, or that of anything inside it.
    pub(crate) fn forget_extension(&mut self) {
        if self
            .form
            .as_ref()
            .is_some_and(|form| form.extension().is_some())
        {
            self.form_mut().forget_extension();
        }
    }

    pub(crate) fn is_coded(&self) -> bool {
        self.stored.is_some_and(|stored| stored.is_coded)
    }

    pub(crate) fn is_repeated(&self) -> bool {
        matches!(self.data_type, DataType::List(_) | DataType::Map(_))
    }
}

impl Physical {
    /// `width` is the schema element's `type_length`.
    pub(crate) fn from_code(code: i32, width: Option<i32>) -> Result<Self> {
        Ok(match (code, width) {
            (0, _) => Self::Boolean,
            (1, _) => Self::Int32,
            (2, _) => Self::Int64,
            (3, _) => Self::Int96,
            (4, _) => Self::Float,
            (5, _) => Self::Double,
            (6, _) => Self::ByteArray,
            (7, Some(width @ 0..)) => Self::FixedBytes(width as usize),
            (7, _) => return Err(Error::corrupt("a fixed-length column has no valid length")),
            _ => {
                return Err(Error::corrupt(format_args!(
                    "{code} is not a physical type"
                )));
            }
        })
    }

    pub(crate) fn has_code(self, code: i32) -> bool {
        let width = self.width().map(|width| width as i32);
        Self::from_code(code, width).is_ok_and(|physical| physical == self)
    }

    /// The bytes of one value, if all have the same whole number of them.
    pub(crate) fn width(self) -> Option<usize> {
        match self {
            Self::Boolean | Self::ByteArray => None,
            Self::Int32 | Self::Float => Some(4),
            Self::Int64 | Self::Double => Some(8),
            Self::Int96 => Some(12),
            Self::FixedBytes(width) => Some(width),
        }
    }
}

impl DataType {
    /// The bytes of one value in a batch, for the types that come as `Values::Fixed`.
    ///
    /// A decimal of up to 18 digits takes 8 bytes here, and is widened only on its way to Arrow.
    pub(crate) fn width(&self) -> Option<usize> {
        Some(match *self {
            Self::Int { bits, .. } => usize::from(bits / 8),
            Self::Float16 => 2,
            Self::Float32 | Self::Date | Self::Time(TimeUnit::Millis) => 4,
            Self::Float64 | Self::Time(_) | Self::Timestamp { .. } => 8,
            Self::Decimal {
                precision: ..=18, ..
            } => 8,
            Self::Decimal {
                precision: ..=38, ..
            } => 16,
            Self::Decimal { .. } => 32,
            Self::FixedBinary(width) => width,
            _ => return None,
        })
    }
}

impl From<TimeUnit> for arrow_schema::TimeUnit {
    fn from(unit: TimeUnit) -> Self {
        match unit {
            TimeUnit::Millis => Self::Millisecond,
            TimeUnit::Micros => Self::Microsecond,
            TimeUnit::Nanos => Self::Nanosecond,
        }
    }
}
