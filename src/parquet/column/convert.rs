//! From stored values to the types of a batch. Only selected values get here, so only they are
//! checked.

use arrow_buffer::MutableBuffer;

use super::dense::{Dense, DenseValues};
use crate::columnar::{DataType, Physical, TimeUnit};
use crate::error::{Error, Result};
use crate::parquet::leaf::Leaf;

pub(crate) const JULIAN_DAY_OF_1970: i64 = 2_440_588;
pub(crate) const NANOS_PER_DAY: i64 = 86_400_000_000_000;

/// `slots` counts the nulls that will join the values, so that a new buffer has room for them.
pub(super) fn convert(leaf: &Leaf, dense: &mut Dense, slots: usize) -> Result<()> {
    let width = leaf.data_type.width().unwrap_or(0);
    match (&leaf.data_type, leaf.physical) {
        // A dictionary is checked before it is shared.
        _ if dense.holds_codes() => Ok(()),
        (DataType::Utf8, _) => check_utf8(&dense.values),
        (DataType::Int { bits: 8, .. }, _) => map(dense, slots, |v: [u8; 4]| Ok([v[0]])),
        (DataType::Int { bits: 16, .. }, _) => map(dense, slots, |v: [u8; 4]| Ok([v[0], v[1]])),
        (&DataType::Timestamp { unit, .. }, Physical::Int96) => match unit {
            TimeUnit::Nanos => map(dense, slots, since_1970::<1>),
            TimeUnit::Micros => map(dense, slots, since_1970::<1000>),
            TimeUnit::Millis => map(dense, slots, since_1970::<1_000_000>),
        },
        (DataType::Decimal { .. }, Physical::Int64) if width == 8 => Ok(()),
        (DataType::Decimal { .. }, physical) => match width {
            8 => decimals::<8>(dense, slots, physical),
            16 => decimals::<16>(dense, slots, physical),
            _ => decimals::<32>(dense, slots, physical),
        },
        _ => Ok(()),
    }
}

fn check_utf8(values: &DenseValues) -> Result<()> {
    let DenseValues::Bytes { offsets, data } = values else {
        unreachable!("strings are byte arrays");
    };
    let ends_are_whole = |text: &str| offsets.iter().all(|&at| text.is_char_boundary(at as usize));
    if data.is_ascii() || simdutf8::basic::from_utf8(data).is_ok_and(ends_are_whole) {
        return Ok(());
    }
    Err(Error::corrupt(
        "a string is not UTF-8; it can be read with strings as binary",
    ))
}

/// An INT96 is the nanoseconds of a day, then its Julian number. The result counts `NANOS` at a time.
fn since_1970<const NANOS: i64>(value: [u8; 12]) -> Result<[u8; 8]> {
    let [time @ .., d0, d1, d2, d3] = value;
    let days = i64::from(i32::from_le_bytes([d0, d1, d2, d3])) - JULIAN_DAY_OF_1970;
    let time = i64::from_le_bytes(time).div_euclid(NANOS);
    let instant = i128::from(days) * i128::from(NANOS_PER_DAY / NANOS) + i128::from(time);
    i64::try_from(instant).map(i64::to_le_bytes).map_err(|_| {
        Error::limit_exceeded(format_args!(
            "an INT96 timestamp {days} days from 1970 does not fit in 64 bits; \
             it can be read in a coarser unit, or raw"
        ))
    })
}

fn decimals<const W: usize>(dense: &mut Dense, slots: usize, physical: Physical) -> Result<()> {
    match physical {
        Physical::Int32 => map(dense, slots, |v| {
            Ok(widen::<W>(i32::from_le_bytes(v).into()))
        }),
        Physical::Int64 => map(dense, slots, |v| Ok(widen::<W>(i64::from_le_bytes(v)))),
        _ => replace(dense, slots, |values, out: &mut [[u8; W]]| {
            let done = match values {
                DenseValues::Fixed {
                    width: width @ 1..=8,
                    data,
                } => from_words(data, *width, out),
                _ => 0,
            };
            for (index, slot) in out.iter_mut().enumerate().skip(done) {
                *slot = match values {
                    DenseValues::Fixed { width, data } => {
                        from_big_endian(data, (index + 1) * width, *width)?
                    }
                    DenseValues::Bytes { offsets, data } => {
                        let (start, end) = (offsets[index] as usize, offsets[index + 1] as usize);
                        from_big_endian(data, end, end - start)?
                    }
                    DenseValues::Bits(_) => unreachable!("a decimal is not a boolean"),
                };
            }
            Ok(())
        }),
    }
}

#[inline]
fn widen<const W: usize>(value: i64) -> [u8; W] {
    let mut wide = [(value >> 63) as u8; W];
    wide[..8].copy_from_slice(&value.to_le_bytes());
    wide
}

/// Converts big-endian numbers of `width` bytes while a whole word can be loaded, and says how many.
fn from_words<const W: usize>(data: &[u8], width: usize, out: &mut [[u8; W]]) -> usize {
    let words = data.windows(8).step_by(width);
    let pairs = out.iter_mut().zip(words);
    let done = pairs.len();
    pairs.for_each(|(slot, word)| {
        let word = i64::from_be_bytes(word.try_into().expect("a window is a word"));
        *slot = widen(word >> (64 - 8 * width));
    });
    done
}

/// The two's complement number in the `len` bytes that end at `end`.
#[inline(always)]
pub(crate) fn from_big_endian<const W: usize>(
    data: &[u8],
    end: usize,
    len: usize,
) -> Result<[u8; W]> {
    if (1..=8).contains(&len)
        && let Some(&last) = data[..end].last_chunk::<8>()
    {
        let unused = 64 - 8 * len;
        return Ok(widen(i64::from_be_bytes(last) << unused >> unused));
    }
    if (1..=W.min(16)).contains(&len)
        && let Some(&last) = data[..end].last_chunk::<16>()
    {
        let unused = 128 - 8 * len;
        let value = i128::from_be_bytes(last) << unused >> unused;
        let mut wide = [(value >> 127) as u8; W];
        wide[..W.min(16)].copy_from_slice(&value.to_le_bytes()[..W.min(16)]);
        return Ok(wide);
    }
    let (excess, digits) = data[end - len..end].split_at(len.saturating_sub(W));
    let sign = digits
        .first()
        .map_or(0, |&top| (top.cast_signed() >> 7).cast_unsigned());
    if excess.iter().any(|&byte| byte != sign) {
        return Err(Error::corrupt(
            "a decimal is far larger than its precision allows",
        ));
    }
    let mut wide = [sign; W];
    wide.iter_mut()
        .zip(digits.iter().rev())
        .for_each(|(to, &from)| *to = from);
    Ok(wide)
}

#[inline]
fn map<const FROM: usize, const TO: usize>(
    dense: &mut Dense,
    slots: usize,
    convert: impl Fn([u8; FROM]) -> Result<[u8; TO]>,
) -> Result<()> {
    replace(dense, slots, |values, out| {
        let DenseValues::Fixed { data, .. } = values else {
            unreachable!("the physical type has a width");
        };
        let mut pairs = out.iter_mut().zip(data.as_chunks().0);
        pairs.try_for_each(|(slot, &value)| convert(value).map(|value| *slot = value))
    })
}

/// Puts as many values of `W` bytes in the place of the old ones.
fn replace<const W: usize>(
    dense: &mut Dense,
    slots: usize,
    fill: impl FnOnce(&DenseValues, &mut [[u8; W]]) -> Result<()>,
) -> Result<()> {
    let mut lease = dense.lease.budget().lease();
    let mut data = MutableBuffer::new(0);
    lease.reserve_bytes(&mut data, slots * W)?;
    data.extend_zeros(dense.len * W);
    fill(&dense.values, data.as_chunks_mut().0)?;
    (dense.values, dense.lease) = (DenseValues::Fixed { width: W, data }, lease);
    Ok(())
}
