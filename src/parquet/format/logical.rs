//! From a column's annotation and physical type to what its values mean.
//!
//! docs/parquet.md has this as a table. An annotation that does not fit its type is ignored.

use super::thrift::{FALSE, I8, I32, Parsed, STRUCT, TRUE, ThriftReader};
use crate::columnar::{DataType, Meaning, Physical, TimeUnit};

/// A logical type or a converted type, as far as it changes how a column is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Annotation {
    #[default]
    None,
    Unknown,
    Text,
    Json,
    Enum,
    Bson,
    Uuid,
    Map,
    List,
    Decimal {
        precision: i32,
        scale: i32,
    },
    Date,
    Time(TimeUnit),
    Timestamp(TimeUnit, bool),
    Int(u8, bool),
    Null,
    Float16,
}

impl Annotation {
    pub(super) fn from_converted(code: i32, precision: i32, scale: i32) -> Self {
        match code {
            0 => Self::Text,
            4 => Self::Enum,
            19 => Self::Json,
            20 => Self::Bson,
            1 | 2 => Self::Map,
            3 => Self::List,
            5 => Self::Decimal { precision, scale },
            6 => Self::Date,
            7 => Self::Time(TimeUnit::Millis),
            8 => Self::Time(TimeUnit::Micros),
            9 => Self::Timestamp(TimeUnit::Millis, true),
            10 => Self::Timestamp(TimeUnit::Micros, true),
            11..=14 => Self::Int(8 << (code - 11), false),
            15..=18 => Self::Int(8 << (code - 15), true),
            _ => Self::Unknown,
        }
    }

    /// Reads the LogicalType union.
    pub(super) fn parse(reader: &mut ThriftReader<'_>) -> Parsed<Self> {
        let mut annotation = Self::None;
        reader.fields(|reader, id, kind| {
            if kind != STRUCT {
                return reader.skip(kind);
            }
            let [first, second] = parameters(reader)?;
            let units = [TimeUnit::Millis, TimeUnit::Micros, TimeUnit::Nanos];
            let unit = units.get(second.wrapping_sub(1) as usize);
            annotation = match (id, unit) {
                (1, _) => Self::Text,
                (4, _) => Self::Enum,
                (12, _) => Self::Json,
                (13, _) => Self::Bson,
                (14, _) => Self::Uuid,
                (2, _) => Self::Map,
                (3, _) => Self::List,
                (5, _) => Self::Decimal {
                    scale: first,
                    precision: second,
                },
                (6, _) => Self::Date,
                (7, Some(&unit)) => Self::Time(unit),
                (8, Some(&unit)) => Self::Timestamp(unit, first == 1),
                (10, _) => Self::Int(first as u8, second == 1),
                (11, _) => Self::Null,
                (15, _) => Self::Float16,
                _ => Self::Unknown,
            };
            Ok(())
        })?;
        Ok(annotation)
    }

    #[inline]
    pub(super) fn data_type(self, physical: Physical) -> DataType {
        let int = |bits| DataType::Int { bits, signed: true };
        self.annotated(physical).unwrap_or(match physical {
            Physical::Boolean => DataType::Boolean,
            Physical::Int32 => int(32),
            Physical::Int64 => int(64),
            Physical::Int96 => DataType::Timestamp {
                unit: TimeUnit::Nanos,
                utc: false,
            },
            Physical::Float => DataType::Float32,
            Physical::Double => DataType::Float64,
            Physical::ByteArray => DataType::Binary,
            Physical::FixedBytes(width) => DataType::FixedBinary(width),
        })
    }

    #[inline]
    pub(super) fn meaning(self, physical: Physical) -> Meaning {
        match (self, physical) {
            (Self::None, _) | (Self::Bson, Physical::ByteArray) => Meaning::Usual,
            (Self::Enum, Physical::ByteArray) => Meaning::Enum,
            (Self::Json, Physical::ByteArray) => Meaning::Json,
            (Self::Uuid, Physical::FixedBytes(16)) => Meaning::Uuid,
            (
                Self::Decimal {
                    precision: 77.., ..
                },
                _,
            ) => Meaning::WideDecimal,
            _ if self.annotated(physical).is_some() => Meaning::Usual,
            _ => Meaning::Unknown,
        }
    }

    /// The type that it gives a column, if it fits and changes it.
    #[inline]
    fn annotated(self, physical: Physical) -> Option<DataType> {
        use Physical::{ByteArray, FixedBytes, Int32, Int64};
        Some(match (self, physical) {
            (Self::Null, _) => DataType::Null,
            (Self::Text | Self::Json, ByteArray) => DataType::Utf8,
            (Self::Decimal { precision, scale }, Int32 | Int64 | ByteArray | FixedBytes(1..))
                if (1..=76).contains(&precision) && (0..=precision).contains(&scale) =>
            {
                DataType::Decimal {
                    precision: precision as u8,
                    scale: scale as u8,
                }
            }
            (Self::Date, Int32) => DataType::Date,
            (Self::Time(unit @ TimeUnit::Millis), Int32)
            | (Self::Time(unit @ (TimeUnit::Micros | TimeUnit::Nanos)), Int64) => {
                DataType::Time(unit)
            }
            (Self::Timestamp(unit, utc), Int64) => DataType::Timestamp { unit, utc },
            (Self::Int(bits @ (8 | 16 | 32), signed), Int32)
            | (Self::Int(bits @ 64, signed), Int64) => DataType::Int { bits, signed },
            (Self::Float16, FixedBytes(2)) => DataType::Float16,
            _ => return None,
        })
    }
}

/// The first two fields of a logical type, as numbers: a flag is 0 or 1, and a union its choice.
fn parameters(reader: &mut ThriftReader<'_>) -> Parsed<[i32; 2]> {
    let mut parameters = [0; 2];
    reader.fields(|reader, id, kind| {
        let Some(parameter) = parameters.get_mut((id as usize).wrapping_sub(1)) else {
            return reader.skip(kind);
        };
        match kind {
            TRUE | FALSE => *parameter = i32::from(kind == TRUE),
            I8 => *parameter = reader.byte()?.into(),
            I32 => *parameter = reader.i32()?,
            STRUCT => reader.fields(|reader, choice, kind| {
                *parameter = choice.into();
                reader.skip(kind)
            })?,
            _ => reader.skip(kind)?,
        }
        Ok(())
    })?;
    Ok(parameters)
}
