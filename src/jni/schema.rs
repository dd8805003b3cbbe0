//! Fields as the big-endian bytes that Java's `Field` reads.

use super::arrays::room_for;
use super::tree::parents_first;
use crate::columnar::{DataType, Field, Physical, TimeUnit};
use crate::error::Result;

/// The most that [`write`] adds to a field's name.
const FIELD_BYTES: usize = 25;

pub(super) fn encode(fields: &[Field]) -> Result<Vec<u8>> {
    let all = || parents_first(fields, Field::children);
    let bytes: usize = all().map(|field| FIELD_BYTES + field.name.len()).sum();
    let mut out = room_for(size_of::<u32>() + bytes)?;
    write_count(fields.len(), &mut out);
    all().for_each(|field| write(field, &mut out));
    Ok(out)
}

/// Its children follow it.
fn write(field: &Field, out: &mut Vec<u8>) {
    let (unit, utc) = match field.data_type {
        DataType::Time(unit) => (unit_code(unit), false),
        DataType::Timestamp { unit, utc } => (unit_code(unit), utc),
        _ => (0, false),
    };
    let (precision, scale) = match field.data_type {
        DataType::Decimal { precision, scale } => (precision, scale),
        _ => (0, 0),
    };
    write_count(field.name.len(), out);
    out.extend(field.name.as_bytes());
    out.extend([
        type_code(&field.data_type),
        field
            .stored
            .map_or(0, |stored| physical_code(stored.physical)),
        unit,
        field.nullable.into(),
        utc.into(),
        field.is_coded().into(),
        precision,
        scale,
        field.id.is_some().into(),
    ]);
    out.extend(field.id.into_iter().flat_map(i32::to_be_bytes));
    write_count(field.data_type.width().unwrap_or(0), out);
    write_count(field.children().len(), out);
}

/// Everything that is counted comes from a footer, whose own counts have 31 bits.
fn write_count(count: usize, out: &mut Vec<u8>) {
    out.extend((count as u32).to_be_bytes());
}

/// The ordinal of a `FieldType`.
fn type_code(data_type: &DataType) -> u8 {
    match *data_type {
        DataType::Null => 0,
        DataType::Boolean => 1,
        DataType::Int { bits, signed } => (bits / 8).ilog2() as u8 + if signed { 2 } else { 6 },
        DataType::Float16 => 10,
        DataType::Float32 => 11,
        DataType::Float64 => 12,
        DataType::Decimal { .. } => 13,
        DataType::Date => 14,
        DataType::Time(_) => 15,
        DataType::Timestamp { .. } => 16,
        DataType::Utf8 => 17,
        DataType::Binary => 18,
        DataType::FixedBinary(_) => 19,
        DataType::List(_) => 20,
        DataType::Map(_) => 21,
        DataType::Struct(_) => 22,
    }
}

/// One more than the ordinal of a `PhysicalType`.
fn physical_code(physical: Physical) -> u8 {
    match physical {
        Physical::Boolean => 1,
        Physical::Int32 => 2,
        Physical::Int64 => 3,
        Physical::Int96 => 4,
        Physical::Float => 5,
        Physical::Double => 6,
        Physical::ByteArray => 7,
        Physical::FixedBytes(_) => 8,
    }
}

fn unit_code(unit: TimeUnit) -> u8 {
    match unit {
        TimeUnit::Millis => 1,
        TimeUnit::Micros => 2,
        TimeUnit::Nanos => 3,
    }
}
