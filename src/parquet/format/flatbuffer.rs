//! FlatBuffers tables, read in place, with every offset checked as it is followed.

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    bytes: &'a [u8],
    at: usize,
}

/// A vector of tables. It is empty if its field is absent.
#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    bytes: &'a [u8],
    first: usize,
    pub(super) len: usize,
}

fn outside() -> Error {
    Error::corrupt("an offset leads outside it")
}

fn load<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N]> {
    let rest = bytes.get(at..).ok_or_else(outside)?;
    rest.first_chunk().copied().ok_or_else(outside)
}

/// Where the offset that is stored at `at` leads.
fn follow(bytes: &[u8], at: usize) -> Result<usize> {
    let offset = u32::from_le_bytes(load(bytes, at)?);
    at.checked_add(offset as usize).ok_or_else(outside)
}

impl<'a> Table<'a> {
    pub(super) fn root(bytes: &'a [u8]) -> Result<Self> {
        follow(bytes, 0).map(|at| Self { bytes, at })
    }

    /// The little-endian bytes of a number.
    pub(super) fn scalar<const N: usize>(self, id: usize) -> Result<Option<[u8; N]>> {
        self.field(id)?.map(|at| load(self.bytes, at)).transpose()
    }

    pub(super) fn table(self, id: usize) -> Result<Option<Self>> {
        Ok(self.target(id)?.map(|at| Self { at, ..self }))
    }

    pub(super) fn string(self, id: usize) -> Result<&'a [u8]> {
        let (first, len) = self.vector(id, 1)?;
        Ok(&self.bytes[first..first + len])
    }

    pub(super) fn tables(self, id: usize) -> Result<Tables<'a>> {
        let (bytes, (first, len)) = (self.bytes, self.vector(id, 4)?);
        Ok(Tables { bytes, first, len })
    }

    /// Where the elements of a vector start, and their number.
    fn vector(self, id: usize, width: usize) -> Result<(usize, usize)> {
        let Some(at) = self.target(id)? else {
            return Ok((0, 0));
        };
        let len = u32::from_le_bytes(load(self.bytes, at)?) as usize;
        let fits = len <= (self.bytes.len() - at - 4) / width;
        fits.then_some((at + 4, len)).ok_or_else(outside)
    }

    fn target(self, id: usize) -> Result<Option<usize>> {
        self.field(id)?.map(|at| follow(self.bytes, at)).transpose()
    }

    fn field(self, id: usize) -> Result<Option<usize>> {
        let back = i32::from_le_bytes(load(self.bytes, self.at)?) as isize;
        let vtable = self
            .at
            .checked_add_signed(back.wrapping_neg())
            .ok_or_else(outside)?;
        let entry =
            |at| load(self.bytes, vtable + at).map(|two| usize::from(u16::from_le_bytes(two)));
        let slot = 4 + 2 * id;
        let offset = if slot + 2 <= entry(0)? {
            entry(slot)?
        } else {
            0
        };
        Ok((offset > 0).then(|| self.at + offset))
    }
}

impl<'a> Tables<'a> {
    pub(super) fn get(self, index: usize) -> Result<Option<Table<'a>>> {
        let bytes = self.bytes;
        let table = || follow(bytes, self.first + 4 * index).map(|at| Table { bytes, at });
        (index < self.len).then(table).transpose()
    }
}
