//! Selections from stored bitmaps, ranges and positions, and back to stored bitmaps.

use std::borrow::Cow;

use super::builder::{Builder, clear_for, out_of_memory};
use super::intervals::append_run;
use super::set::Selection;
use crate::bitmap::{self, Format};
use crate::error::{Error, Result};
use crate::kernel::{Range, Run, UNIVERSE, WORDS};

/// The most containers that ranges may reach beyond those that they start in. A range takes 16
/// bytes to ask for up to 2^48 of them, and each costs 36.
const MAX_SPANNED_CONTAINERS: u64 = 1 << 22;

/// With more positions than this in a container, setting bits beats building runs.
const FEW_POSITIONS: usize = 256;

impl Selection {
    /// Checks a stored bitmap in full, and copies it.
    ///
    /// # Errors
    /// [`Corrupt`](crate::ErrorKind::Corrupt) if the bytes are damaged or are not in `format`.
    pub fn from_bitmap(bytes: &[u8], format: Format) -> Result<Self> {
        let mut builder = Builder::default();
        let mut size = Some(bitmap::extent(bytes, format));
        bitmap::visit(bytes, format, |keyed| {
            if let Some(size) = size.take() {
                builder.reserve(0, size)?;
            }
            builder.push(keyed)
        })?;
        Ok(builder.finish())
    }

    /// The positions in any of `ranges`, which may be unsorted and may overlap.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if a range ends before it starts.
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if the ranges cross more than 2^22
    /// multiples of 65,536, as one range of more than 2^38 positions can.
    pub fn from_ranges(ranges: &[Range]) -> Result<Self> {
        if let Some(index) = ranges.iter().position(|range| range.last < range.first) {
            let Range { first, last } = ranges[index];
            return Err(Error::invalid_argument(format_args!(
                "range {index} ends at {last}, before its start at {first}"
            )));
        }
        let ranges = sorted(ranges, |range| range.first)?;
        let spanned = merged(&ranges).map(|range| (range.last >> 16) - (range.first >> 16));
        let spanned: u64 = spanned.sum();
        if spanned > MAX_SPANNED_CONTAINERS {
            return Err(Error::limit_exceeded(format_args!(
                "the ranges span {spanned} containers of 65536 positions, \
                 and the limit is {MAX_SPANNED_CONTAINERS}"
            )));
        }
        let mut builder = Builder::default();
        builder.reserve(
            spanned as usize + 1,
            (spanned as usize + 1) * size_of::<Run>(),
        )?;
        let (mut open_key, mut runs) = (0, Vec::new());
        for Range { first, last } in merged(&ranges) {
            for key in first >> 16..(last >> 16) + 1 {
                if key != open_key {
                    builder.push_runs(std::mem::replace(&mut open_key, key), &runs)?;
                    runs.clear();
                }
                let start = first.saturating_sub(key << 16) as u32;
                let end = (last - (key << 16)).min(u64::from(UNIVERSE - 1)) as u32 + 1;
                runs.try_reserve(1).map_err(out_of_memory)?;
                append_run(&mut runs, start, end);
            }
        }
        builder.push_runs(open_key, &runs)?;
        Ok(builder.finish())
    }

    /// The given positions, which may be unsorted and may repeat.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn from_positions(positions: &[u64]) -> Result<Self> {
        let positions = sorted(positions, |&position| position)?;
        let mut builder = Builder::default();
        let mut runs = Vec::new();
        for group in positions.chunk_by(|one, next| one >> 16 == next >> 16) {
            let key = group[0] >> 16;
            let values = group.iter().map(|&position| u32::from(position as u16));
            if group.len() <= FEW_POSITIONS {
                clear_for(&mut runs, group.len())?;
                values.for_each(|value| append_run(&mut runs, value, value + 1));
                builder.push_runs(key, &runs)?;
            } else {
                let mut words = [0; WORDS];
                values.for_each(|value| words[value as usize / 64] |= 1 << (value % 64));
                builder.push_words(key, &mut words)?;
            }
        }
        Ok(builder.finish())
    }

    /// The selection as a standard bitmap: [`Format::Roaring32`] or [`Format::Roaring64`].
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for another format, or if a position
    /// does not fit in 32 bits when it must.
    pub fn serialize(&self, format: Format) -> Result<Vec<u8>> {
        let write = match (format, self.last()) {
            (Format::Roaring32, Some(last)) if last > u32::MAX.into() => {
                return Err(Error::invalid_argument(format_args!(
                    "position {last} does not fit in ROARING32: use ROARING64"
                )));
            }
            (Format::Roaring32, _) => bitmap::write_roaring32,
            (Format::Roaring64, _) => bitmap::write_roaring64,
            _ => {
                return Err(Error::invalid_argument(format_args!(
                    "a selection is written as ROARING32 or ROARING64, not as {}",
                    format.name()
                )));
            }
        };
        let count = self.0.entries.len();
        let (mut containers, mut bytes) = (Vec::new(), Vec::new());
        containers.try_reserve_exact(count).map_err(out_of_memory)?;
        containers.extend(self.0.iter_from(0));
        // At worst each container has a bucket and a header of its own.
        let most = 8 + 20 * count + self.0.data.len();
        bytes.try_reserve_exact(most).map_err(out_of_memory)?;
        write(&containers, &mut bytes);
        Ok(bytes)
    }
}

/// Copies `items` only if they are out of order.
fn sorted<T: Copy>(items: &[T], key: impl Fn(&T) -> u64) -> Result<Cow<'_, [T]>> {
    if items.is_sorted_by_key(&key) {
        return Ok(Cow::Borrowed(items));
    }
    let mut copy = Vec::new();
    copy.try_reserve_exact(items.len()).map_err(out_of_memory)?;
    copy.extend_from_slice(items);
    copy.sort_unstable_by_key(key);
    Ok(Cow::Owned(copy))
}

/// Joins the ranges that overlap, given in order of their starts.
fn merged(ranges: &[Range]) -> impl Iterator<Item = Range> {
    let mut ranges = ranges.iter().peekable();
    std::iter::from_fn(move || {
        let mut range = *ranges.next()?;
        while let Some(next) = ranges.next_if(|next| next.first <= range.last) {
            range.last = range.last.max(next.last);
        }
        Some(range)
    })
}
