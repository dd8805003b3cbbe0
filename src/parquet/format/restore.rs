//! Gives fields the types that their writer had: from `ARROW:schema`, and from the annotations that
//! Arrow has extension types for.
//!
//! That entry is a serialized Arrow IPC schema. It may be stale, so each part of it is used only where
//! it fits the Parquet schema.

use arrow_schema::{DataType as ArrowType, TimeUnit as ArrowUnit};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::flatbuffer::{Table, Tables};
use crate::columnar::{
    DataType, EXTENSION_METADATA, EXTENSION_NAME, Field, Layout, Meaning, Physical, Tree,
};
use crate::error::{Error, Result};
use crate::memory::headroom;

/// The ids of the fields of Arrow's `Field` table.
const NAME: usize = 0;
const TYPE_CODE: usize = 2;
const TYPE: usize = 3;
const DICTIONARY: usize = 4;
const CHILDREN: usize = 5;
const METADATA: usize = 6;

/// The codes of Arrow's `Type` union.
mod code {
    pub(super) const NULL: u8 = 1;
    pub(super) const INT: u8 = 2;
    pub(super) const FLOAT: u8 = 3;
    pub(super) const BINARY: u8 = 4;
    pub(super) const UTF8: u8 = 5;
    pub(super) const BOOL: u8 = 6;
    pub(super) const DECIMAL: u8 = 7;
    pub(super) const DATE: u8 = 8;
    pub(super) const TIME: u8 = 9;
    pub(super) const TIMESTAMP: u8 = 10;
    pub(super) const LIST: u8 = 12;
    pub(super) const STRUCT: u8 = 13;
    pub(super) const FIXED_BINARY: u8 = 15;
    pub(super) const FIXED_LIST: u8 = 16;
    pub(super) const MAP: u8 = 17;
    pub(super) const DURATION: u8 = 18;
    pub(super) const LARGE_BINARY: u8 = 19;
    pub(super) const LARGE_UTF8: u8 = 20;
    pub(super) const LARGE_LIST: u8 = 21;
    pub(super) const BINARY_VIEW: u8 = 23;
    pub(super) const UTF8_VIEW: u8 = 24;
}

/// What a copied entry of metadata takes beside its text.
const ENTRY_BYTES: usize = 64;
/// Tables can share their strings, so what is copied out is held to this many times the schema.
const MOST_GROWTH: usize = 16;

/// `stored` is the value of `ARROW:schema`, if the file has one.
pub(crate) fn restore(tree: &Tree, stored: Option<&[u8]>) -> Result<Tree> {
    let restored = || {
        headroom::check_if_large(stored.map_or(0, <[u8]>::len) * (1 + MOST_GROWTH))?;
        let bytes = stored.map(|text| STANDARD.decode(text)).transpose();
        let bytes = bytes.map_err(Error::corrupt)?.unwrap_or_default();
        let written = stored.map(|_| schema_fields(&bytes)).transpose()?;
        let (mut fields, mut room) = (tree.to_vec(), bytes.len() * MOST_GROWTH);
        restore_all(&mut fields, written, true, &mut room)?;
        Ok(Tree::new(fields))
    };
    tree.walk(restored)
        .map_err(|error| error.within("ARROW:schema"))
}

fn schema_fields(bytes: &[u8]) -> Result<Tables<'_>> {
    // A length comes first, after four bytes of ones in all but the oldest.
    let framed = bytes.strip_prefix(&[0xff; 4]).unwrap_or(bytes);
    let message = Table::root(framed.get(4..).unwrap_or_default())?;
    match (message.scalar(1)?, message.table(2)?) {
        (Some([1]), Some(schema)) => schema.tables(1),
        _ => Err(Error::corrupt("it is not a schema")),
    }
}

/// Returns whether they all have exactly their written types now.
fn restore_all(
    fields: &mut [Field],
    written: Option<Tables<'_>>,
    are_named: bool,
    room: &mut usize,
) -> Result<bool> {
    let mut are_exact = written.is_some_and(|written| written.len == fields.len());
    for (index, field) in fields.iter_mut().enumerate() {
        let mut own = written.map_or(Ok(None), |written| written.get(index))?;
        if let Some(table) = own
            && are_named
            && table.string(NAME)? != field.name.as_bytes()
        {
            own = None;
        }
        are_exact &= restore_one(field, own, room)?;
    }
    Ok(are_exact)
}

fn restore_one(field: &mut Field, written: Option<Table<'_>>, room: &mut usize) -> Result<bool> {
    let meaning = field.stored.map(|stored| stored.meaning);
    if meaning == Some(Meaning::Enum) {
        field.data_type = DataType::Utf8;
    }
    let mut children = written.map(|table| table.tables(CHILDREN)).transpose()?;
    if let (DataType::Map(_), Some(entries)) = (&field.data_type, children) {
        children = entries
            .get(0)?
            .map(|entry| entry.tables(CHILDREN))
            .transpose()?;
    }
    let are_named = !field.is_repeated();
    let mut is_exact = restore_all(field.children_mut(), children, are_named, room)?;
    if let Some(written) = written {
        is_exact &= restore_type(field, written, room)?;
        let entries = written.tables(METADATA)?;
        for entry in (0..entries.len).filter_map(|index| entries.get(index).transpose()) {
            let entry = entry?;
            let pair = (text(entry.string(0)?, room)?, text(entry.string(1)?, room)?);
            if let (Some(key), Some(value)) = pair {
                field.form_mut().metadata.push((key, value));
            }
        }
    }
    if !is_exact {
        field.forget_extension();
    }
    let extension = match meaning {
        Some(Meaning::Uuid) => "arrow.uuid",
        Some(Meaning::Json) => "arrow.json",
        _ => return Ok(is_exact),
    };
    if !field.is_coded() && field.form_mut().extension().is_none() {
        let entries = [(EXTENSION_NAME, extension), (EXTENSION_METADATA, "")];
        (field.form_mut().metadata).extend(entries.map(|(key, value)| (key.into(), value.into())));
    }
    Ok(is_exact)
}

/// A copy of a string. The C Data Interface's producer here cannot carry one that is not UTF-8.
fn text(bytes: &[u8], room: &mut usize) -> Result<Option<String>> {
    let rest = room.checked_sub(ENTRY_BYTES + bytes.len());
    *room = rest.ok_or_else(|| Error::corrupt("its fields repeat far more text than it holds"))?;
    Ok(str::from_utf8(bytes).ok().map(str::to_owned))
}

/// Returns whether the field now has exactly its written type, but for its children.
fn restore_type(field: &mut Field, written: Table<'_>, room: &mut usize) -> Result<bool> {
    let (Some([code]), Some(details)) = (written.scalar(TYPE_CODE)?, written.table(TYPE)?) else {
        return Ok(false);
    };
    if written.table(DICTIONARY)?.is_some() {
        if let (Some(stored), DataType::Utf8 | DataType::Binary) =
            (&mut field.stored, &field.data_type)
        {
            stored.is_coded = true;
        }
        return Ok(false);
    }
    let (layout, is_exact) = match plain_layout(&field.data_type, code, details)? {
        Some(layout) => (layout, true),
        None => temporal_layout(field, code, details, room)?,
    };
    if layout != Layout::Usual {
        field.form_mut().layout = layout;
    }
    Ok(is_exact)
}

/// `None` unless the written type is this one in some layout, and has no unit of time.
fn plain_layout(stored: &DataType, code: u8, details: Table<'_>) -> Result<Option<Layout>> {
    let int = |id| Ok::<_, Error>(details.scalar(id)?.map(i32::from_le_bytes));
    Ok(Some(match (stored, code) {
        (DataType::Utf8, code::LARGE_UTF8)
        | (DataType::Binary, code::LARGE_BINARY)
        | (DataType::List(_), code::LARGE_LIST) => Layout::Large,
        (DataType::Utf8, code::UTF8_VIEW) | (DataType::Binary, code::BINARY_VIEW) => Layout::View,
        (DataType::List(_), code::FIXED_LIST) => match usize::try_from(int(0)?.unwrap_or(0)) {
            Ok(size) => Layout::FixedList(size),
            Err(_) => return Err(Error::corrupt("a list has a negative size")),
        },
        (DataType::Map(_), code::MAP) if details.scalar(0)? == Some([1]) => Layout::SortedMap,
        (&DataType::Decimal { precision, scale }, code::DECIMAL) => {
            let scale = scale.cast_signed();
            match (int(2)?.unwrap_or(128), precision) {
                (32, ..=9) => Layout::As(ArrowType::Decimal32(precision, scale)),
                (64, ..=18) => Layout::As(ArrowType::Decimal64(precision, scale)),
                (256, _) => Layout::As(ArrowType::Decimal256(precision, scale)),
                _ => Layout::Usual,
            }
        }
        (&DataType::Int { bits, signed }, code::INT)
            if int(0)? == Some(bits.into()) && (details.scalar(1)? == Some([1])) == signed =>
        {
            Layout::Usual
        }
        (DataType::Null, code::NULL)
        | (DataType::Boolean, code::BOOL)
        | (DataType::Float16 | DataType::Float32 | DataType::Float64, code::FLOAT)
        | (DataType::Utf8, code::UTF8)
        | (DataType::Binary, code::BINARY)
        | (DataType::FixedBinary(_), code::FIXED_BINARY)
        | (DataType::List(_), code::LIST)
        | (DataType::Map(_), code::MAP)
        | (DataType::Struct(_), code::STRUCT) => Layout::Usual,
        _ => return Ok(None),
    }))
}

/// The layout, and whether it is exactly the written type. Values keep their stored unit: pyarrow
/// stores seconds as milliseconds, and arrow-rs as plain integers.
fn temporal_layout(
    field: &Field,
    code: u8,
    details: Table<'_>,
    room: &mut usize,
) -> Result<(Layout, bool)> {
    use ArrowUnit::{Microsecond, Millisecond, Nanosecond, Second};
    if !matches!(
        code,
        code::DATE | code::TIME | code::TIMESTAMP | code::DURATION
    ) {
        return Ok((Layout::Usual, false));
    }
    let usual = i16::from(code != code::TIMESTAMP);
    let number = details.scalar(0)?.map_or(usual, i16::from_le_bytes) as usize;
    let Some(&unit) = [Second, Millisecond, Microsecond, Nanosecond].get(number) else {
        return Ok((Layout::Usual, false));
    };
    let mut zone = || {
        let zone = text(details.string(1)?, room)?;
        Ok::<_, Error>(
            zone.filter(|zone| !zone.is_empty() && !zone.contains('\0'))
                .map(Into::into),
        )
    };
    let is_int96 = field
        .stored
        .is_some_and(|stored| stored.physical == Physical::Int96);
    let exactly = |arrow| (Layout::As(arrow), true);
    Ok(match (&field.data_type, code) {
        (&DataType::Int { bits, signed: true }, _) => match (bits, code, unit) {
            (64, code::DURATION, _) => exactly(ArrowType::Duration(unit)),
            (64, code::TIMESTAMP, _) => exactly(ArrowType::Timestamp(unit, zone()?)),
            (64, code::DATE, Millisecond) => exactly(ArrowType::Date64),
            (32, code::TIME, Second) => exactly(ArrowType::Time32(Second)),
            _ => (Layout::Usual, false),
        },
        (&DataType::Timestamp { unit: stored, utc }, code::TIMESTAMP) if !is_int96 => {
            let (stored, zone) = (ArrowUnit::from(stored), zone()?);
            let is_exact = stored == unit && utc == zone.is_some();
            let zoned = zone
                .filter(|_| utc)
                .map(|zone| ArrowType::Timestamp(stored, Some(zone)));
            (zoned.map_or(Layout::Usual, Layout::As), is_exact)
        }
        (&DataType::Time(stored), code::TIME) => (Layout::Usual, ArrowUnit::from(stored) == unit),
        (DataType::Date, code::DATE) => (Layout::Usual, number == 0),
        _ => (Layout::Usual, false),
    })
}
