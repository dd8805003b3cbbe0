//! The formats by name.

use crate::error::{Error, Result};

/// How a bitmap is stored. The caller names it; rowsift never guesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The standard 32-bit Roaring format.
    Roaring32,
    /// The portable 64-bit Roaring format.
    Roaring64,
    /// What Java's `Roaring64NavigableMap.serialize` writes by default.
    Roaring64JavaLegacy,
    /// A deletion vector of Paimon, Iceberg or Delta: length, magic, bitmap and CRC-32. Bytes may
    /// follow the record.
    DeletionVector,
    /// The Z85 text of a deletion vector that is inline in a Delta log.
    DeltaInline,
}

impl Format {
    /// In the order of their codes, which start at 1.
    pub(super) const ALL: [Self; 5] = [
        Self::Roaring32,
        Self::Roaring64,
        Self::Roaring64JavaLegacy,
        Self::DeletionVector,
        Self::DeltaInline,
    ];

    /// The number that C and Java know it by.
    pub(crate) const fn code(self) -> u32 {
        self as u32 + 1
    }

    /// The format that C and Java know by `code`.
    #[inline]
    pub(crate) fn from_code(code: u32) -> Result<Self> {
        let format = Self::ALL.get(code.wrapping_sub(1) as usize).copied();
        format.ok_or_else(|| {
            Error::invalid_argument(format_args!("{code} is not a format: they run from 1 to 5"))
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Roaring32 => "ROARING32",
            Self::Roaring64 => "ROARING64",
            Self::Roaring64JavaLegacy => "ROARING64_JAVA_LEGACY",
            Self::DeletionVector => "DELETION_VECTOR",
            Self::DeltaInline => "DELTA_INLINE",
        }
    }
}

/// How many of `bytes` the bitmap can take up. Only a deletion vector may be followed by more.
pub(crate) fn extent(bytes: &[u8], format: Format) -> usize {
    match (format, bytes.first_chunk()) {
        (Format::DeletionVector, Some(&length)) => {
            bytes.len().min(u32::from_be_bytes(length) as usize)
        }
        _ => bytes.len(),
    }
}
