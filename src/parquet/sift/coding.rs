//! How a column's stored values map to keys, which order as the values do.
//!
//! A string's key is itself. Any other value is first a number: an integer, a decimal's digits, or a
//! float's place among all floats of its width.

use arrow_buffer::i256;
use half::f16;

use super::key_set::{Cut, Key};
use crate::columnar::{DataType, Physical};
use crate::parquet::column::{JULIAN_DAY_OF_1970, NANOS_PER_DAY, from_big_endian};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coding {
    /// A struct, a list, a map, or a column of nothing but nulls.
    Opaque,
    Boolean,
    /// Little-endian in 4 or 8 bytes, of which the low `bits` count.
    Integer {
        width: usize,
        bits: u32,
        signed: bool,
    },
    /// A decimal as bytes.
    BigEndian,
    Int96,
    Float(FloatBits),
    Bytes,
}

/// The width of a float. Its ordinals start with -infinity, have -0 and +0 side by side, and end with
/// all the NaNs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct FloatBits(pub(super) u32);

impl Coding {
    pub(super) fn of(data_type: &DataType, physical: Physical) -> Self {
        let integer = |width, bits, signed| Self::Integer {
            width,
            bits,
            signed,
        };
        match (data_type, physical) {
            (DataType::Null, _) => Self::Opaque,
            (DataType::Float16, _) => Self::Float(FloatBits(16)),
            (_, Physical::Float) => Self::Float(FloatBits(32)),
            (_, Physical::Double) => Self::Float(FloatBits(64)),
            (_, Physical::Boolean) => Self::Boolean,
            (_, Physical::Int96) => Self::Int96,
            (&DataType::Int { bits, signed }, _) => {
                integer(if bits > 32 { 8 } else { 4 }, bits.into(), signed)
            }
            (_, Physical::Int32) => integer(4, 32, true),
            (_, Physical::Int64) => integer(8, 64, true),
            (DataType::Decimal { .. }, _) => Self::BigEndian,
            _ => Self::Bytes,
        }
    }

    /// The lowest and the highest number.
    pub(super) fn range(self) -> [i256; 2] {
        let (bits, signed) = match self {
            Self::Boolean => (1, false),
            Self::Integer { bits, signed, .. } => (bits, signed),
            Self::Float(FloatBits(bits)) => (bits, false),
            _ => return [i256::MIN, i256::MAX],
        };
        let lowest = if signed { -1 << (bits - 1) } else { 0 };
        [lowest, lowest + (1 << bits) - 1].map(i256::from_i128)
    }

    /// The place just below a number.
    pub(super) fn below(self, number: i256) -> Cut {
        match self.range() {
            [lowest, _] if number <= lowest => Cut::Start,
            [_, highest] if number > highest => Cut::End,
            _ => Cut::Below(Key::from(key_of(number))),
        }
    }

    /// The number of a stored value, unless that has the wrong length.
    #[inline]
    pub(super) fn number(self, stored: &[u8]) -> Option<i256> {
        let word = |width: usize| {
            let bytes = (stored.len() == width).then_some(stored)?;
            Some(
                bytes
                    .iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            )
        };
        Some(i256::from_i128(match self {
            Self::Boolean => word(1).filter(|&flag| flag <= 1)?.into(),
            Self::Integer {
                width,
                bits,
                signed,
            } => match word(width)? << (64 - bits) {
                high if signed => (high.cast_signed() >> (64 - bits)).into(),
                high => (high >> (64 - bits)).into(),
            },
            Self::Float(float) => float.ordinal(word(float.0 as usize / 8)?).into(),
            Self::Int96 => {
                let (time, day) = stored.split_first_chunk()?;
                let days = i64::from(i32::from_le_bytes(day.try_into().ok()?)) - JULIAN_DAY_OF_1970;
                i128::from(days) * i128::from(NANOS_PER_DAY) + i128::from(i64::from_le_bytes(*time))
            }
            Self::BigEndian => {
                let wide = from_big_endian(stored, stored.len(), stored.len());
                return wide.ok().map(i256::from_le_bytes);
            }
            Self::Opaque | Self::Bytes => return None,
        }))
    }

    /// The bytes that store a number of a type that fills its word.
    pub(super) fn stored(self, number: i256) -> Option<Key> {
        let (word, width) = match self {
            Self::Integer { width, bits, .. } if bits >= 32 => (number.as_i128() as u64, width),
            Self::Float(float) if float.0 >= 32 => {
                (float.bits(number.as_i128() as u64), float.0 as usize / 8)
            }
            _ => return None,
        };
        Some(word.to_le_bytes()[..width].into())
    }
}

#[inline]
pub(super) fn key_of(number: i256) -> [u8; 32] {
    let mut key = number.to_be_bytes();
    key[0] ^= 0x80;
    key
}

pub(super) fn number_of(key: &[u8]) -> i256 {
    let mut bytes: [u8; 32] = key.try_into().expect("it is a number's key");
    bytes[0] ^= 0x80;
    i256::from_be_bytes(bytes)
}

impl FloatBits {
    fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.0)
    }

    fn infinity(self) -> u64 {
        match self.0 {
            16 => f16::INFINITY.to_bits().into(),
            32 => f32::INFINITY.to_bits().into(),
            _ => f64::INFINITY.to_bits(),
        }
    }

    /// Reverses the order of the negative ones. Doing it twice undoes it.
    fn reversed(self, bits: u64) -> u64 {
        bits ^ ((bits >> (self.0 - 1)) * (self.all_ones() >> 1))
    }

    /// The reversed bits of -infinity.
    pub(super) fn lowest(self) -> u64 {
        self.reversed(self.infinity() | 1 << (self.0 - 1))
    }

    fn ordinal(self, bits: u64) -> u64 {
        self.reversed(bits).wrapping_sub(self.lowest()) & self.all_ones()
    }

    fn bits(self, ordinal: u64) -> u64 {
        self.reversed(ordinal.wrapping_add(self.lowest()) & self.all_ones())
    }

    pub(super) fn first_nan(self) -> u64 {
        self.ordinal(self.infinity()) + 1
    }

    pub(super) fn value(self, ordinal: u64) -> f64 {
        match (self.0, self.bits(ordinal)) {
            (16, bits) => f16::from_bits(bits as u16).to_f64(),
            (32, bits) => f32::from_bits(bits as u32).into(),
            (_, bits) => f64::from_bits(bits),
        }
    }
}
