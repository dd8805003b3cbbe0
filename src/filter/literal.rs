//! The values that a column is compared with.

use crate::error::{Error, Result};

/// The widest column has 32.
const WIDEST_NUMBER: usize = 256;

/// A value that a column is compared with.
///
/// Any of the three kinds of number may be compared with any column of numbers, dates, times or
/// timestamps, by exact value. A date is a number of days since 1970, and a time or a timestamp is a
/// number of seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal<'a> {
    /// False is below true.
    Boolean(bool),
    /// `integer / 10^scale`.
    Number {
        /// Its digits.
        integer: i64,
        /// How many of them follow the point. It may be negative.
        scale: i32,
    },
    /// The same for an integer of up to 256 bytes.
    WideNumber {
        /// Little-endian two's complement.
        bytes: &'a [u8],
        /// How many digits follow the point. It may be negative.
        scale: i32,
    },
    /// NaN equals NaN and is above every number, and -0.0 equals 0.0.
    Float(f64),
    /// For strings and binaries, which compare as unsigned bytes.
    Bytes(&'a [u8]),
}

impl From<bool> for Literal<'_> {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<i64> for Literal<'_> {
    fn from(integer: i64) -> Self {
        Self::Number { integer, scale: 0 }
    }
}

impl From<f64> for Literal<'_> {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl<'a> From<&'a str> for Literal<'a> {
    fn from(text: &'a str) -> Self {
        Self::Bytes(text.as_bytes())
    }
}

/// A literal that owns its bytes.
pub(crate) enum Value {
    Boolean(bool),
    Number(i64, i32),
    WideNumber(Box<[u8]>, i32),
    Float(f64),
    Bytes(Box<[u8]>),
}

impl Literal<'_> {
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::WideNumber { bytes, .. } | Self::Bytes(bytes) => bytes.len(),
            _ => 0,
        }
    }

    pub(super) fn to_value(self) -> Result<Value> {
        Ok(match self {
            Self::Boolean(value) => Value::Boolean(value),
            Self::Number { integer, scale } => Value::Number(integer, scale),
            Self::WideNumber { bytes, .. } if bytes.len() > WIDEST_NUMBER => {
                return Err(Error::limit_exceeded(format_args!(
                    "a number of {} bytes is past the limit of {WIDEST_NUMBER}",
                    bytes.len()
                )));
            }
            Self::WideNumber { bytes, scale } => Value::WideNumber(bytes.into(), scale),
            Self::Float(value) => Value::Float(value),
            Self::Bytes(bytes) => Value::Bytes(bytes.into()),
        })
    }
}

impl Value {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Boolean(_) => "a boolean",
            Self::Bytes(_) => "bytes",
            _ => "a number",
        }
    }
}
