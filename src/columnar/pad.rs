//! Gives every list of a fixed size its elements, as Arrow lays them out. Parquet stores none for a
//! list that is null, or is inside something null.

use super::batch::{Column, Values};
use super::field::Field;
use super::form::Layout;
use super::pick::{Picker, Span};
use crate::error::{Error, Result};
use crate::memory::Lease;

/// Whether a field is such a list, or holds one.
pub(crate) fn has_fixed_lists(field: &Field) -> bool {
    matches!(field.layout(), Layout::FixedList(_)) || field.children().iter().any(has_fixed_lists)
}

/// Checks and pads the lists in a column, at the cost of `lease`. It recurses once for each level.
pub(crate) fn pad_fixed_lists(field: &Field, column: &mut Column, lease: &mut Lease) -> Result<()> {
    pad(field, column, &[], lease)
        .map_err(|error| error.within(format_args!("column `{}`", field.name)))
}

/// `is_hidden` is empty, or says which of the column's values are inside something null.
fn pad(field: &Field, column: &mut Column, is_hidden: &[bool], lease: &mut Lease) -> Result<()> {
    if !has_fixed_lists(field) {
        return Ok(());
    }
    let mut scratch = lease.budget().lease();
    let mut hides = scratch.vec(column.len)?;
    hides.extend((0..column.len).map(|at| is_hidden.get(at) == Some(&true) || column.is_null(at)));
    if let Layout::FixedList(size) = *field.layout() {
        fill(field, column, size, &hides, lease)?;
        let inner = column.children()[0].len;
        let has_inner = hides.contains(&true) && has_fixed_lists(&field.children()[0]);
        let mut each = scratch.vec(if has_inner { inner } else { 0 })?;
        each.extend((0..inner).filter(|_| has_inner).map(|at| hides[at / size]));
        hides = each;
    } else if field.is_repeated() {
        hides.clear();
    }
    let (Values::Repeated { children, .. } | Values::Struct(children)) = &mut column.values else {
        return Ok(());
    };
    let mut pairs = field.children().iter().zip(children);
    pairs.try_for_each(|(field, child)| pad(field, child, &hides, lease))
}

fn fill(
    field: &Field,
    column: &mut Column,
    size: usize,
    is_null: &[bool],
    lease: &mut Lease,
) -> Result<()> {
    let Values::Repeated { offsets, .. } = &column.values else {
        unreachable!("it is a list");
    };
    let mut scratch = lease.budget().lease();
    let mut spans = scratch.vec(column.len)?;
    for (ends, &is_null) in offsets.windows(2).zip(is_null) {
        match (ends[1] - ends[0]) as usize {
            len if len == size => Span::new(0, ends[0] as usize, size).append_to(&mut spans),
            0 if is_null => Span::blanks(size).append_to(&mut spans),
            len => {
                return Err(Error::corrupt(format_args!(
                    "a list has {len} elements, and ARROW:schema says that each has {size}"
                )));
            }
        }
    }
    if offsets[column.len] as usize == column.len.saturating_mul(size) {
        return Ok(());
    }
    let mut picker = Picker::new(lease.budget().lease(), usize::MAX);
    let padded = picker.children(field, &[column], &spans)?;
    lease.absorb(&mut picker.into_lease());
    if let Values::Repeated { offsets, children } = &mut column.values {
        *children = padded;
        (offsets.iter_mut().enumerate()).for_each(|(at, offset)| *offset = (at * size) as i32);
    }
    Ok(())
}
