//! The end of a file: the footer, its length and the magic number, and whatever came with them.

use std::ops::Range;

use bytes::Bytes;

use super::source::{ReadRequest, Storage};
use crate::error::{Error, Result};
use crate::memory::try_zeroed;
use crate::parquet::limits;

const MAGIC: &[u8] = b"PAR1";
const ENCRYPTED_MAGIC: &[u8] = b"PARE";
/// The footer's length, and the magic number.
const TRAILER: usize = 8;

pub(crate) struct FileTail {
    pub(crate) footer: Bytes,
    /// The bytes just ahead of the footer. In a small file they hold the offset indexes.
    before: Bytes,
    pub(crate) footer_offset: u64,
}

impl FileTail {
    pub(crate) fn read(storage: &Storage) -> Result<Self> {
        let size = storage.size();
        let guess = match storage {
            Storage::Memory(bytes) => bytes.len(),
            _ if storage.is_local() => 8 << 10,
            _ => 64 << 10,
        };
        check_size(size)?;
        let mut bytes = last_bytes(storage, size.min(guess as u64) as usize)?;
        let len = footer_len(&bytes, size)? + TRAILER;
        if len > bytes.len() {
            bytes = last_bytes(storage, len)?;
        }
        Ok(Self::split(bytes, len, size))
    }

    /// `held` is the footer alone, or the file's last bytes from the footer or earlier.
    pub(crate) fn from_held(held: &[u8], size: u64) -> Result<Self> {
        check_size(size)?;
        if !(held.ends_with(MAGIC) || held.ends_with(ENCRYPTED_MAGIC)) || held.len() < TRAILER {
            check_footer_len(held.len() as u64, size)?;
            return Ok(Self {
                footer: copy(held)?,
                before: Bytes::new(),
                footer_offset: size - (held.len() + TRAILER) as u64,
            });
        }
        let len = footer_len(held, size)? + TRAILER;
        if held.len() < len || held.len() as u64 > size {
            return Err(Error::invalid_argument(format_args!(
                "{} bytes cannot be the end of a file of {size} whose footer takes {len}",
                held.len()
            )));
        }
        let kept = held.len().min(len + (1 << 20));
        Ok(Self::split(copy(&held[held.len() - kept..])?, len, size))
    }

    /// These bytes of the file, if they came with the footer.
    pub(crate) fn get(&self, range: &Range<u64>) -> Option<Bytes> {
        let start = self.footer_offset - self.before.len() as u64;
        let within = |offset: u64| usize::try_from(offset.checked_sub(start)?).ok();
        let bytes = self.before.get(within(range.start)?..within(range.end)?)?;
        Some(self.before.slice_ref(bytes))
    }

    pub(crate) fn len(&self) -> usize {
        self.before.len() + self.footer.len()
    }

    fn split(bytes: Bytes, len: usize, size: u64) -> Self {
        let start = bytes.len() - len;
        Self {
            footer: bytes.slice(start..bytes.len() - TRAILER),
            before: bytes.slice(..start),
            footer_offset: size - len as u64,
        }
    }
}

fn check_size(size: u64) -> Result<()> {
    if size < (MAGIC.len() + TRAILER) as u64 {
        return Err(Error::corrupt(format_args!(
            "{size} bytes are too short for a Parquet file"
        )));
    }
    Ok(())
}

/// `bytes` ends with the trailer.
fn footer_len(bytes: &[u8], size: u64) -> Result<usize> {
    let (len, magic) = bytes[bytes.len() - TRAILER..]
        .split_first_chunk()
        .expect("it has eight");
    match magic {
        MAGIC => check_footer_len(u32::from_le_bytes(*len).into(), size),
        ENCRYPTED_MAGIC => Err(Error::unsupported(
            "the file is encrypted, and encryption is not supported",
        )),
        _ => Err(Error::corrupt(
            "not a Parquet file, or one cut short: it does not end in the magic number PAR1",
        )),
    }
}

fn check_footer_len(len: u64, size: u64) -> Result<usize> {
    if len > size - (MAGIC.len() + TRAILER) as u64 {
        return Err(Error::corrupt(format_args!(
            "a footer of {len} bytes does not fit in a file of {size}"
        )));
    }
    limits::within(len, limits::FOOTER_BYTES, "bytes in the footer")
}

fn last_bytes(storage: &Storage, len: usize) -> Result<Bytes> {
    if let Storage::Memory(bytes) = storage {
        return Ok(bytes.slice(bytes.len() - len..));
    }
    let mut bytes = try_zeroed(len)?;
    storage.read(&mut [ReadRequest {
        offset: storage.size() - len as u64,
        buffer: &mut bytes,
    }])?;
    Ok(bytes.into())
}

fn copy(bytes: &[u8]) -> Result<Bytes> {
    let mut copy = try_zeroed(bytes.len())?;
    copy.copy_from_slice(bytes);
    Ok(copy.into())
}
