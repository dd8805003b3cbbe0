//! Thrift's compact protocol, read in place.

use super::skip;
pub(super) use super::wire::*;
use crate::error::Error;

/// Parquet's own structures are under 10 deep.
const MAX_DEPTH: u32 = 32;

/// Why a structure could not be read.
pub(super) enum Fault {
    /// More bytes might complete it.
    Truncated,
    Refused(Error),
}

pub(super) type Parsed<T> = Result<T, Fault>;

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Truncated => Self::corrupt("truncated: a value runs past the end"),
            Fault::Refused(error) => error,
        }
    }
}

#[cold]
pub(super) fn invalid<T>(why: impl std::fmt::Display) -> Parsed<T> {
    Err(Error::corrupt(why).into())
}

/// The value of a field that the format requires.
pub(super) fn required<T>(value: Option<T>, name: &str) -> Parsed<T> {
    value.map_or_else(|| invalid(format_args!("`{name}` is missing")), Ok)
}

#[derive(Clone)]
pub(super) struct ThriftReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> ThriftReader<'a> {
    pub(super) fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub(super) fn position(&self) -> usize {
        self.at
    }

    pub(super) fn rest(&self) -> usize {
        self.bytes.len() - self.at
    }

    /// Reads a struct. `field` gets each id and type, and must read or skip the value.
    #[inline]
    pub(super) fn fields(
        &mut self,
        mut field: impl FnMut(&mut Self, i16, u8) -> Parsed<()>,
    ) -> Parsed<()> {
        let mut id = 0i16;
        loop {
            let head = self.byte()?;
            if head & 0xf == 0 {
                return Ok(());
            }
            id = match head >> 4 {
                0 => self.i64()? as i16,
                step => id.wrapping_add(step.into()),
            };
            field(self, id, head & 0xf)?;
        }
    }

    /// Starts a list of structs, and returns their number, which the bytes left can hold.
    pub(super) fn structs(&mut self) -> Parsed<usize> {
        match self.list()? {
            (count, kind) if kind == STRUCT || count == 0 => Ok(count),
            _ => invalid("a list holds the wrong type"),
        }
    }

    #[inline]
    pub(super) fn byte(&mut self) -> Parsed<u8> {
        let byte = *self.bytes.get(self.at).ok_or(Fault::Truncated)?;
        self.at += 1;
        Ok(byte)
    }

    #[inline]
    pub(super) fn i64(&mut self) -> Parsed<i64> {
        let zigzag = self.varint()?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline]
    pub(super) fn i32(&mut self) -> Parsed<i32> {
        i32::try_from(self.i64()?).or_else(|_| invalid("a 32-bit number is out of range"))
    }

    /// A size, a count or an offset.
    #[inline]
    pub(super) fn size(&mut self, name: &str) -> Parsed<u64> {
        let size = self.i64()?;
        u64::try_from(size).or_else(|_| invalid(format_args!("`{name}` is negative: {size}")))
    }

    #[inline]
    pub(super) fn binary(&mut self) -> Parsed<&'a [u8]> {
        let len = self.varint()?;
        self.take(len)
    }

    /// Passes over the value of a field.
    #[inline]
    pub(super) fn skip(&mut self, kind: u8) -> Parsed<()> {
        self.at = match skip::field(self.bytes, self.at, kind, MAX_DEPTH) {
            end if end <= self.bytes.len() => end,
            skip::TOO_DEEP => return invalid("Thrift values are nested too deeply"),
            skip::UNKNOWN_TYPE => return invalid("a Thrift value has no known type"),
            _ => return Err(Fault::Truncated),
        };
        Ok(())
    }

    /// Starts a list, and returns the number and the type of its elements.
    #[inline]
    pub(super) fn list(&mut self) -> Parsed<(usize, u8)> {
        let head = self.byte()?;
        let count = match head >> 4 {
            15 => self.varint()?,
            short => short.into(),
        };
        if count > (self.bytes.len() - self.at) as u64 {
            return Err(Fault::Truncated);
        }
        Ok((count as usize, head & 0xf))
    }

    #[inline]
    fn take(&mut self, len: u64) -> Parsed<&'a [u8]> {
        let len = usize::try_from(len).map_err(|_| Fault::Truncated)?;
        let taken = self.bytes[self.at..].get(..len).ok_or(Fault::Truncated)?;
        self.at += len;
        Ok(taken)
    }

    #[inline]
    fn varint(&mut self) -> Parsed<u64> {
        match read_varint(self.bytes, &mut self.at) {
            Some(value) => Ok(value),
            None if self.at == self.bytes.len() => Err(Fault::Truncated),
            None => invalid("a number is over ten bytes long"),
        }
    }
}
