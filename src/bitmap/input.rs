//! Takes fields off the front of stored bytes. Running out is an error that names the field.

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(super) fn rest(self) -> &'a [u8] {
        self.0
    }

    #[inline]
    pub(super) fn bytes(&mut self, len: usize, what: &str) -> Result<&'a [u8]> {
        let left = self.0.len();
        let taken = self.0.split_off(..len);
        taken.ok_or_else(|| truncated(what, len, left))
    }

    /// `count` fields of `N` bytes each. `count` is at most 65,536.
    #[inline]
    pub(super) fn list<const N: usize>(
        &mut self,
        count: usize,
        what: &str,
    ) -> Result<&'a [[u8; N]]> {
        Ok(self.bytes(count * N, what)?.as_chunks().0)
    }

    #[inline]
    pub(super) fn field<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        Ok(self.list(1, what)?[0])
    }

    /// Checks that nothing is left.
    #[inline]
    pub(super) fn finish(self) -> Result<()> {
        match self.0.len() {
            0 => Ok(()),
            left => Err(Error::corrupt(format_args!(
                "{left} bytes are left over after the bitmap"
            ))),
        }
    }
}

#[cold]
fn truncated(what: &str, len: usize, left: usize) -> Error {
    Error::corrupt(format_args!(
        "truncated: {len} bytes are needed for {what}, and {left} are left"
    ))
}
