//! Reads what Java has encoded: codes of one byte, big-endian numbers, and bytes after their length.

use crate::error::{Error, Result};

pub(super) struct Encoded<'a>(pub(super) &'a [u8]);

impl<'a> Encoded<'a> {
    /// `None` at the end.
    pub(super) fn code(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub(super) fn number(&mut self) -> Result<u64> {
        let (&number, rest) = self.0.split_first_chunk().ok_or_else(garbled)?;
        self.0 = rest;
        Ok(u64::from_be_bytes(number))
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8]> {
        let len = self.number()? as usize;
        self.0.split_off(..len).ok_or_else(garbled)
    }

    pub(super) fn name(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| garbled())
    }
}

pub(super) fn garbled() -> Error {
    Error::internal("what Java encoded is garbled")
}
