//! The buffers of Arrow's types that a column does not have as it is.

use arrow_buffer::{ArrowNativeType, MutableBuffer, i256};
use arrow_data::ByteView;
use arrow_schema::DataType as ArrowType;

use crate::columnar::{Column, Values};
use crate::error::{Error, Result};
use crate::memory::headroom::Meter;

/// The most bytes that a view holds itself.
const INLINE: usize = 12;

/// What takes the place of a column's values or offsets, if `wanted` lays them out in another way.
pub(super) fn relaid(
    column: &Column,
    wanted: &ArrowType,
    headroom: &mut Meter,
) -> Result<Option<MutableBuffer>> {
    use ArrowType::{
        BinaryView, Decimal32, Decimal128, Decimal256, LargeBinary, LargeList, LargeUtf8, Utf8View,
    };
    let buffer = match (&column.values, wanted) {
        // Few consumers read Arrow's 64-bit decimals, so those are widened unless they were asked for.
        (Values::Fixed(values), Decimal128(..=18, _)) => collect(
            values
                .typed_data::<i64>()
                .iter()
                .map(|&value| i128::from(value)),
            headroom,
        ),
        (Values::Fixed(values), Decimal256(..=18, _)) => collect(
            values
                .typed_data::<i64>()
                .iter()
                .map(|&value| i256::from(value)),
            headroom,
        ),
        (Values::Fixed(values), Decimal256(..=38, _)) => collect(
            values
                .typed_data::<i128>()
                .iter()
                .map(|&value| i256::from_i128(value)),
            headroom,
        ),
        (Values::Fixed(values), Decimal32(..)) => {
            let values = values.typed_data::<i64>().iter();
            if values.clone().any(|&value| i32::try_from(value).is_err()) {
                return Err(Error::corrupt(
                    "a decimal is far larger than its precision allows",
                ));
            }
            collect(values.map(|&value| value as i32), headroom)
        }
        (Values::Bytes { offsets, .. }, LargeUtf8 | LargeBinary)
        | (Values::Repeated { offsets, .. }, LargeList(_)) => {
            collect(offsets.iter().map(|&offset| i64::from(offset)), headroom)
        }
        (Values::Bytes { offsets, data }, Utf8View | BinaryView) => {
            let views = offsets
                .windows(2)
                .map(|ends| view(data, ends[0] as usize, ends[1] as usize));
            collect(views, headroom)
        }
        _ => return Ok(None),
    };
    buffer.map(Some)
}

fn view(data: &[u8], start: usize, end: usize) -> u128 {
    let value = &data[start..end];
    if value.len() > INLINE {
        let view = ByteView::new(value.len() as u32, &value[..4]);
        return view.with_offset(start as u32).as_u128();
    }
    let mut bytes = [0; 16];
    bytes[0] = value.len() as u8;
    bytes[4..][..value.len()].copy_from_slice(value);
    u128::from_le_bytes(bytes)
}

fn collect<T: ArrowNativeType>(
    values: impl ExactSizeIterator<Item = T>,
    headroom: &mut Meter,
) -> Result<MutableBuffer> {
    let len = values.len() * size_of::<T>();
    headroom.announce(len, 0)?;
    // A vector's `extend` is vectorized, and a buffer's is not.
    let mut all = Vec::new();
    (all.try_reserve_exact(values.len())).map_err(|_| Error::out_of_memory(len))?;
    all.extend(values);
    Ok(all.into())
}
