//! Fields as the big-endian bytes that Java's `Field` reads.

use arrow_schema::{DataType as ArrowType, TimeUnit as ArrowUnit};

use super::arrays::room_for;
use super::tree::parents_first;
use crate::columnar::{DataType, Field, Layout, Physical};
use crate::error::Result;

/// The most that [`write`] adds to a field's texts.
const FIELD_BYTES: usize = 37;
/// The ordinals of some `FieldType`s.
const TIME: u8 = 15;
const TIMESTAMP: u8 = 16;
const DURATION: u8 = 23;

pub(super) fn encode(fields: &[Field]) -> Result<Vec<u8>> {
    let all = || parents_first(fields, Field::children);
    let bytes = all().map(|field| FIELD_BYTES + texts(field).map(str::len).iter().sum::<usize>());
    let mut out = room_for(size_of::<u32>() + bytes.sum::<usize>())?;
    write_count(fields.len(), &mut out);
    all().for_each(|field| write(field, &mut out));
    Ok(out)
}

/// Its name, its time zone and its extension type. Those that it lacks are empty.
fn texts(field: &Field) -> [&str; 3] {
    let zone = match (field.layout(), &field.data_type) {
        (Layout::As(ArrowType::Timestamp(_, Some(zone))), _) => zone,
        (_, DataType::Timestamp { utc: true, .. }) => "UTC",
        _ => "",
    };
    let extension = field.form.as_ref().and_then(|form| form.extension());
    [&field.name, zone, extension.unwrap_or_default()]
}

/// Its children follow it.
fn write(field: &Field, out: &mut Vec<u8>) {
    let (code, unit) = match (field.layout(), &field.data_type) {
        (&Layout::As(ArrowType::Duration(unit)), _) => (DURATION, Some(unit)),
        (&Layout::As(ArrowType::Timestamp(unit, _)), _) => (TIMESTAMP, Some(unit)),
        (&Layout::As(ArrowType::Time32(unit)), _) => (TIME, Some(unit)),
        (_, timed @ &(DataType::Time(unit) | DataType::Timestamp { unit, .. })) => {
            (type_code(timed), Some(unit.into()))
        }
        (_, other) => (type_code(other), None),
    };
    let (precision, scale) = match field.data_type {
        DataType::Decimal { precision, scale } => (precision, scale),
        _ => (0, 0),
    };
    for text in texts(field) {
        write_count(text.len(), out);
        out.extend(text.as_bytes());
    }
    out.extend([
        code,
        field
            .stored
            .map_or(0, |stored| physical_code(stored.physical)),
        unit.map_or(0, unit_code),
        field.nullable.into(),
        field.is_coded().into(),
        precision,
        scale,
        field.id.is_some().into(),
    ]);
    out.extend(field.id.into_iter().flat_map(i32::to_be_bytes));
    write_count(field.data_type.width().unwrap_or(0), out);
    out.extend(
        match *field.layout() {
            Layout::FixedList(size) => size as i32,
            _ => -1,
        }
        .to_be_bytes(),
    );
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
        DataType::Time(_) => TIME,
        DataType::Timestamp { .. } => TIMESTAMP,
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

fn unit_code(unit: ArrowUnit) -> u8 {
    match unit {
        ArrowUnit::Millisecond => 1,
        ArrowUnit::Microsecond => 2,
        ArrowUnit::Nanosecond => 3,
        ArrowUnit::Second => 4,
    }
}
