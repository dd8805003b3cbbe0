//! The natives of `RangeList` and `Selection`.
//!
//! Inputs are copied before they are checked, since another thread can change them.

use jni::objects::{JByteArray, JLongArray};

use super::call::Call;
use super::native::natives;
use super::raw::{copy_bytes, pinned};
use crate::error::{Error, Result};
use crate::{Format, Range, Selection};

natives!(
    /// It trusts that `out` has `room` longs.
    fn bitmap_to_ranges(
        call: &mut Call<'_>,
        bytes: JByteArray<'_>,
        offset: u32,
        length: u32,
        format: u32,
        out: JLongArray<'_>,
        room: u32,
    ) -> Result<u64> {
        let format = Format::from_code(format)?;
        let bytes = copy_bytes(call, &bytes, offset, length)?;
        pinned(call, &out, |out| {
            // SAFETY: Java cannot change this array meanwhile. `RangeList` never hands it out, and
            // writes to it only under the lock that it holds for this call.
            let out = unsafe { std::slice::from_raw_parts_mut(out.cast(), room as usize) };
            Ok(crate::bitmap_to_ranges(&bytes, format, as_ranges(out))? as u64)
        })
    }

    fn selection_from_bitmap(
        call: &mut Call<'_>,
        bytes: JByteArray<'_>,
        offset: u32,
        length: u32,
        format: u32,
    ) -> Result<Box<Selection>> {
        let format = Format::from_code(format)?;
        Selection::from_bitmap(&copy_bytes(call, &bytes, offset, length)?, format).map(Box::new)
    }

    fn selection_from_ranges(_: &mut Call<'_>, bounds: Vec<u64>) -> Result<Box<Selection>> {
        let mut bounds = bounds;
        if !bounds.len().is_multiple_of(2) {
            return Err(Error::invalid_argument("the last range has no end"));
        }
        Selection::from_ranges(as_ranges(&mut bounds)).map(Box::new)
    }

    fn selection_from_positions(_: &mut Call<'_>, positions: Vec<u64>) -> Result<Box<Selection>> {
        Selection::from_positions(&positions).map(Box::new)
    }

    fn selection_cardinality(_: &mut Call<'_>, selection: &Selection) -> Result<u64> {
        Ok(selection.cardinality())
    }

    fn selection_bound(_: &mut Call<'_>, selection: &Selection, last: bool) -> Result<u64> {
        let bound = if last {
            selection.last()
        } else {
            selection.first()
        };
        bound.ok_or_else(|| Error::invalid_argument("the selection is empty"))
    }

    fn selection_contains(_: &mut Call<'_>, selection: &Selection, position: u64) -> Result<bool> {
        Ok(selection.contains(position))
    }

    /// `operation` is one of the constants of Java's `Selection`.
    fn selection_combine(
        _: &mut Call<'_>,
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
        _: &mut Call<'_>,
        selection: &Selection,
        start: u64,
        length: u64,
    ) -> Result<Box<Selection>> {
        selection.slice(start, length).map(Box::new)
    }

    fn selection_serialize(
        _: &mut Call<'_>,
        selection: &Selection,
        format: u32,
    ) -> Result<Vec<u8>> {
        selection.serialize(Format::from_code(format)?)
    }
);

/// Leaves out a last bound that has no partner.
fn as_ranges(bounds: &mut [u64]) -> &mut [Range] {
    // SAFETY: a `Range` is two `u64`s, with C's layout.
    unsafe { std::slice::from_raw_parts_mut(bounds.as_mut_ptr().cast(), bounds.len() / 2) }
}
