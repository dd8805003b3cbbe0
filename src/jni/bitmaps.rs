//! The natives of `RangeList`, `Selection` and `SelectionReader`.
//!
//! Inputs are copied before they are checked, since another thread can change them. Outputs are
//! written straight into Java's arrays.

use super::env::{Array, Env, room_for};
use super::native::natives;
use crate::error::{Error, Result};
use crate::{Format, Range, Selection, SelectionReader};

natives!(
    fn bitmap_to_ranges(
        _: Env<'_>,
        bytes: Array<'_, u8>,
        offset: u32,
        length: u32,
        format: u32,
        out: Array<'_, u64>,
    ) -> Result<u64> {
        let format = Format::from_code(format)?;
        let bytes = bytes.copy(offset, length)?;
        let count = out.pinned(|out| crate::bitmap_to_ranges(&bytes, format, as_ranges(out)))??;
        Ok(count as u64)
    }

    fn selection_from_bitmap(
        _: Env<'_>,
        bytes: Array<'_, u8>,
        offset: u32,
        length: u32,
        format: u32,
    ) -> Result<Box<Selection>> {
        let format = Format::from_code(format)?;
        Selection::from_bitmap(&bytes.copy(offset, length)?, format).map(Box::new)
    }

    fn selection_from_ranges(_: Env<'_>, bounds: Array<'_, u64>) -> Result<Box<Selection>> {
        let mut bounds = copy_of(bounds)?;
        if bounds.len() % 2 != 0 {
            return Err(Error::invalid_argument("the last range has no end"));
        }
        Selection::from_ranges(as_ranges(&mut bounds)).map(Box::new)
    }

    fn selection_from_positions(_: Env<'_>, positions: Array<'_, u64>) -> Result<Box<Selection>> {
        Selection::from_positions(&copy_of(positions)?).map(Box::new)
    }

    fn selection_cardinality(_: Env<'_>, selection: &Selection) -> Result<u64> {
        Ok(selection.cardinality())
    }

    fn selection_bound(_: Env<'_>, selection: &Selection, last: bool) -> Result<u64> {
        let bound = if last {
            selection.last()
        } else {
            selection.first()
        };
        bound.ok_or_else(|| Error::invalid_argument("the selection is empty"))
    }

    fn selection_contains(_: Env<'_>, selection: &Selection, position: u64) -> Result<bool> {
        Ok(selection.contains(position))
    }

    /// `operation` is one of the constants of Java's `Selection`.
    fn selection_combine(
        _: Env<'_>,
        left: &Selection,
        right: &Selection,
        operation: u32,
    ) -> Result<Box<Selection>> {
        let combined = match operation {
            0 => left.and(right),
            1 => left.or(right),
            _ => left.and_not(right),
        };
        combined.map(Box::new)
    }

    fn selection_slice(
        _: Env<'_>,
        selection: &Selection,
        start: u64,
        length: u64,
    ) -> Result<Box<Selection>> {
        selection.slice(start, length).map(Box::new)
    }

    fn selection_serialize(_: Env<'_>, selection: &Selection, format: u32) -> Result<Vec<u8>> {
        selection.serialize(Format::from_code(format)?)
    }

    fn walk_open(_: Env<'_>, selection: &Selection) -> Result<Box<SelectionReader>> {
        Ok(Box::new(selection.reader()))
    }

    fn walk_positions(
        _: Env<'_>,
        reader: &mut SelectionReader,
        out: Array<'_, u64>,
        offset: u32,
        length: u32,
    ) -> Result<u32> {
        out.pinned_part(offset, length, |out| reader.next_positions(out) as u32)
    }

    /// `offset` and `length` count longs, and the result ranges.
    fn walk_ranges(
        _: Env<'_>,
        reader: &mut SelectionReader,
        out: Array<'_, u64>,
        offset: u32,
        length: u32,
    ) -> Result<u32> {
        out.pinned_part(offset, length, |out| {
            reader.next_ranges(as_ranges(out)) as u32
        })
    }

    fn walk_skip(_: Env<'_>, reader: &mut SelectionReader, count: u64) -> Result<u64> {
        Ok(reader.skip(count))
    }

    fn walk_seek(_: Env<'_>, reader: &mut SelectionReader, position: u64) -> Result<()> {
        reader.seek(position);
        Ok(())
    }

    fn walk_window_offsets(
        _: Env<'_>,
        reader: &mut SelectionReader,
        start: u64,
        length: u32,
        out: Array<'_, u32>,
    ) -> Result<u32> {
        out.pinned(|out| reader.window_offsets(start, length, out) as u32)
    }

    fn walk_window_mask(
        _: Env<'_>,
        reader: &mut SelectionReader,
        start: u64,
        length: u32,
        out: Array<'_, u64>,
    ) -> Result<u32> {
        let count = out.pinned_part(0, length.div_ceil(64), |words| {
            // The mask ends with its last byte, which need not end a word.
            if let Some(last) = words.last_mut() {
                *last = 0;
            }
            let count = reader.window_mask(start, length, bytemuck::cast_slice_mut(words));
            words
                .iter_mut()
                .for_each(|word| *word = u64::from_le(*word));
            count
        })??;
        Ok(count as u32)
    }
);

fn copy_of(array: Array<'_, u64>) -> Result<Vec<u64>> {
    let mut copy = room_for(array.len())?;
    array.pinned(|values| copy.extend_from_slice(values))?;
    Ok(copy)
}

/// Leaves out a last bound that has no partner.
fn as_ranges(bounds: &mut [u64]) -> &mut [Range] {
    // SAFETY: a `Range` is two `u64`s, with C's layout.
    unsafe { std::slice::from_raw_parts_mut(bounds.as_mut_ptr().cast(), bounds.len() / 2) }
}
