//! DELTA_BINARY_PACKED, and the lengths of DELTA_LENGTH_BYTE_ARRAY.
//!
//! The arithmetic is 64-bit and wraps, whatever the column's width, as it does in parquet-java. So
//! an INT32 column may have deltas of 33 bits, which DuckDB and arrow-go write and the `parquet`
//! crate refuses.

use bytemuck::Pod;
use bytes::Bytes;

use super::body::truncated;
use super::plain::{Counts, OwnedSpans};
use crate::error::{Error, Result};
use crate::memory::Lease;
use crate::parquet::format::read_varint;
use crate::parquet::limits;

const WHAT: &str = "DELTA blocks";

/// The low bits of a sum.
pub(super) trait Integer: Pod + Send {
    fn truncate(sum: u64) -> Self;
}

impl Integer for u32 {
    fn truncate(sum: u64) -> Self {
        sum as Self
    }
}

impl Integer for u64 {
    fn truncate(sum: u64) -> Self {
        sum
    }
}

/// Decodes the needed numbers, with room for one more. Returns them and the bytes after the last
/// block.
pub(super) fn integers<T: Integer>(
    bytes: &Bytes,
    counts: Counts,
    lease: &mut Lease,
) -> Result<(Vec<T>, Bytes)> {
    let mut at = 0;
    let number = |at: &mut usize| read_varint(bytes, at).ok_or_else(|| truncated(WHAT));
    let signed =
        |at: &mut usize| number(at).map(|zigzag| zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
    let (block, miniblocks, count) = (number(&mut at)?, number(&mut at)?, number(&mut at)?);
    let miniblock = miniblock_len(block, miniblocks)?;
    // Some writers count the nulls too.
    if count < counts.all as u64 || count > limits::PAGE_VALUES as u64 {
        return Err(Error::corrupt(format_args!(
            "a DELTA header counts {count} values, and the page has {}",
            counts.all
        )));
    }
    let mut sum = signed(&mut at)?;
    // Numbers are unpacked eight at a time.
    let mut numbers = lease.vec(counts.needed + 8)?;
    numbers.push(T::truncate(sum));
    let mut left = (count as usize).saturating_sub(1);
    while left > 0 {
        let least = signed(&mut at)?;
        let widths = bytes[at..]
            .get(..miniblocks as usize)
            .ok_or_else(|| truncated(WHAT))?;
        at += widths.len();
        // The widths of miniblocks that hold nothing may be anything.
        for width in widths
            .iter()
            .take(left.div_ceil(miniblock))
            .map(|&width| usize::from(width))
        {
            let wanted = counts.needed.saturating_sub(numbers.len()).min(miniblock);
            let packed = bytes.get(at..).unwrap_or_default();
            if width > 64 {
                return Err(Error::corrupt(format_args!(
                    "deltas cannot be {width} bits wide"
                )));
            } else if packed.len() * 8 < wanted * width {
                return Err(truncated(WHAT));
            }
            sum = add_up(packed, width, wanted.div_ceil(8), least, sum, &mut numbers);
            at += width * miniblock / 8;
        }
        left = left.saturating_sub(block as usize);
    }
    numbers.truncate(counts.needed);
    // The padding of the last miniblock may be missing.
    Ok((numbers, bytes.slice(at.min(bytes.len())..)))
}

/// Decodes DELTA_LENGTH_BYTE_ARRAY.
pub(super) fn spans(bytes: &Bytes, counts: Counts, lease: &mut Lease) -> Result<OwnedSpans> {
    let (mut starts, data) = integers::<u32>(bytes, counts, lease)?;
    let mut end = 0;
    for start in &mut starts {
        end += std::mem::replace(start, end as u32) as usize;
    }
    if end > data.len() {
        return Err(truncated("values"));
    }
    starts.push(end as u32);
    Ok(OwnedSpans::new(data, starts, 0))
}

/// The format asks for a multiple of 32, and parquet-java for one of 8.
fn miniblock_len(block: u64, miniblocks: u64) -> Result<usize> {
    limits::within(block, limits::DELTA_BLOCK_VALUES, "values in a DELTA block")?;
    match block.checked_div(miniblocks) {
        Some(len) if len > 0 && len % 8 == 0 && len * miniblocks == block => Ok(len as usize),
        _ => Err(Error::corrupt(format_args!(
            "a DELTA block of {block} values cannot have {miniblocks} miniblocks"
        ))),
    }
}

/// Appends the running sum of `groups` groups of eight packed deltas, and returns where it got to.
#[inline]
fn add_up<T: Integer>(
    packed: &[u8],
    width: usize,
    groups: usize,
    least: u64,
    mut sum: u64,
    out: &mut Vec<T>,
) -> u64 {
    /// A group, and a load that starts in its last byte.
    const REACH: usize = 64 + 16;
    let mask = u64::MAX.checked_shr(64 - width as u32).unwrap_or(0);
    // A word holds the low 57 bits of any delta.
    let fits_word = width <= 57 || size_of::<T>() == 4;
    let mut padded;
    for group in 0..groups {
        let rest = &packed[group * width..];
        let bytes = match rest.first_chunk::<REACH>() {
            Some(bytes) => bytes,
            None => {
                padded = [0; REACH];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mut eight = [T::truncate(0); 8];
        for (index, number) in eight.iter_mut().enumerate() {
            let (from, shift) = (&bytes[index * width / 8 % 64..], index * width % 8);
            let delta = match fits_word {
                true => u64::from_le_bytes(*from.first_chunk().expect("it is in reach")) >> shift,
                false => {
                    (u128::from_le_bytes(*from.first_chunk().expect("it is in reach")) >> shift)
                        as u64
                }
            };
            sum = sum.wrapping_add(least.wrapping_add(delta & mask));
            *number = T::truncate(sum);
        }
        out.extend_from_slice(&eight);
    }
    sum
}
