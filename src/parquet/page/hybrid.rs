//! The hybrid of run-length encoding and bit-packing, which holds levels and dictionary indices.

use super::body::truncated;
use crate::error::Result;
use crate::kernel::gather::{Bits, packed_at, unpack_levels};
use crate::parquet::format::read_varint;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HybridRun {
    pub(crate) len: usize,
    /// The value that repeats, or `None` for packed values.
    pub(crate) repeated: Option<u32>,
    /// Where packed values start.
    pub(crate) offset: usize,
}

/// Reads the header of the run at `at`, and moves past the run. `width` is 1 to 32 bits.
#[inline(always)]
pub(super) fn next_run(
    bytes: &[u8],
    at: &mut usize,
    width: usize,
    what: &str,
) -> Result<HybridRun> {
    let header = read_varint(bytes, at).ok_or_else(|| truncated(what))?;
    let count = (header >> 1).min(u32::MAX.into()) as usize;
    let (offset, rest) = (*at, &bytes[*at..]);
    let (len, repeated) = if header & 1 == 0 {
        let len = width.div_ceil(8);
        if len > rest.len() {
            return Err(truncated(what));
        }
        *at += len;
        (count, Some(packed_at(rest, 8 * len, 0)))
    } else if count * width <= rest.len() {
        *at += count * width;
        (count * 8, None)
    } else {
        // Some writers leave out the padding of the last group of eight.
        *at = bytes.len();
        (rest.len() * 8 / width, None)
    };
    Ok(HybridRun {
        len,
        repeated,
        offset,
    })
}

/// Appends `count` values that are one bit wide, and returns the highest that it saw repeated.
pub(super) fn decode_bits(bytes: &[u8], count: usize, out: &mut Bits, what: &str) -> Result<u32> {
    let (mut at, mut left, mut highest) = (0, count, 0);
    while left > 0 {
        let run = next_run(bytes, &mut at, 1, what)?;
        let len = run.len.min(left);
        match run.repeated {
            Some(value) => out.push_run(value != 0, len),
            None => out.push_bytes(&bytes[run.offset..], len),
        }
        highest = highest.max(run.repeated.unwrap_or(0));
        left -= len;
    }
    Ok(highest)
}

/// How far past its values [`decode_bytes`] may write.
pub(super) const OVERRUN: usize = 64;

/// Writes `count` values of up to eight bits, one to a byte.
pub(super) fn decode_bytes(
    bytes: &[u8],
    width: usize,
    count: usize,
    out: &mut [u8],
    what: &str,
) -> Result<()> {
    let (mut at, mut filled) = (0, 0);
    while filled < count {
        let run = next_run(bytes, &mut at, width, what)?;
        let len = run.len.min(count - filled);
        let out = &mut out[filled..];
        match run.repeated {
            Some(value) if len <= OVERRUN => out[..OVERRUN].fill(value as u8),
            Some(value) => out[..len].fill(value as u8),
            None => unpack_levels(&bytes[run.offset..], width, len, out),
        }
        filled += len;
    }
    Ok(())
}
