//! Stored bitmaps straight to ranges.

use crate::bitmap::{self, Format};
use crate::c::arguments::{buffer, output, slice};
use crate::c::status::{self, check_room, rowsift_error, rowsift_status};
use crate::error::Result;
use crate::kernel::Range;

/// The standard 32-bit Roaring format.
pub const ROWSIFT_FORMAT_ROARING32: u32 = 1;
/// The portable 64-bit Roaring format.
pub const ROWSIFT_FORMAT_ROARING64: u32 = 2;
/// What Java's Roaring64NavigableMap.serialize writes by default.
pub const ROWSIFT_FORMAT_ROARING64_JAVA_LEGACY: u32 = 3;
/// A deletion vector of Paimon, Iceberg or Delta: length, magic, bitmap and CRC-32. Bytes may
/// follow the record.
pub const ROWSIFT_FORMAT_DELETION_VECTOR: u32 = 4;
/// The Z85 text of a deletion vector that is inline in a Delta log, without a NUL.
pub const ROWSIFT_FORMAT_DELTA_INLINE: u32 = 5;

/// The positions from `first` to `last`, both included.
#[repr(C)]
pub struct rowsift_range {
    pub first: u64,
    pub last: u64,
}

/// The format that a caller names by `code`.
#[inline]
pub(super) fn format_of(code: u32) -> Result<Format> {
    const {
        assert!(ROWSIFT_FORMAT_ROARING32 == Format::Roaring32.code());
        assert!(ROWSIFT_FORMAT_ROARING64 == Format::Roaring64.code());
        assert!(ROWSIFT_FORMAT_ROARING64_JAVA_LEGACY == Format::Roaring64JavaLegacy.code());
        assert!(ROWSIFT_FORMAT_DELETION_VECTOR == Format::DeletionVector.code());
        assert!(ROWSIFT_FORMAT_DELTA_INLINE == Format::DeltaInline.code());
    }
    Format::from_code(code)
}

/// Writes a stored bitmap's exact, maximal ranges in ascending order, in one pass over `bytes`.
///
/// `format` is a ROWSIFT_FORMAT_ value. `*count` is the total number of ranges. If that is more
/// than `capacity`, the status is BUFFER_TOO_SMALL and `out` holds the first of them: so a capacity
/// of 0 checks and counts. A damaged bitmap is CORRUPT whatever the capacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rowsift_bitmap_to_ranges(
    bytes: *const u8,
    len: usize,
    format: u32,
    out: *mut rowsift_range,
    capacity: usize,
    count: *mut usize,
    error: *mut rowsift_error,
) -> rowsift_status {
    // SAFETY: the header's rules. A `rowsift_range` is laid out as a `Range`.
    unsafe {
        let count = output(count, 0, "count");
        let mut needed = 0;
        let status = status::run(error, || {
            let count = count?;
            let out = buffer(out.cast::<Range>(), capacity, "out")?.into();
            needed = bitmap::write_ranges(slice(bytes, len, "bytes")?, format_of(format)?, out)?;
            *count = needed;
            Ok(())
        });
        check_room(status, needed, "ranges", capacity, error)
    }
}
