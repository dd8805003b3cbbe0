//! Builds the lists, maps and structs above finished leaves.
//!
//! A field has a slot wherever an entry starts an element of the nearest list above it, or a row.
//! The first leaf under a field gives its nulls and offsets, and the others must agree on the offsets.

use super::finish::{Finished, among};
use crate::columnar::{Column, Field, Values};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, Bits};
use crate::memory::Lease;
use crate::parquet::leaf::Depth;
use crate::parquet::page::Levels;

/// Consumes the leaves of a top-level field from the front of `leaves`. The column's memory moves to
/// `lease`.
pub(crate) fn assemble(
    field: &Field,
    rows: usize,
    leaves: &mut &mut [Finished],
    lease: &mut Lease,
) -> Result<Column> {
    let column = build(field, Depth::default(), rows, leaves, lease);
    column.map_err(|error| error.within(format_args!("column `{}`", field.name)))
}

fn build(
    field: &Field,
    above: Depth,
    len: usize,
    leaves: &mut &mut [Finished],
    lease: &mut Lease,
) -> Result<Column> {
    if field.stored.is_some() {
        let leaf = leaves
            .split_off_first_mut()
            .expect("every leaf was finished");
        lease.absorb(&mut leaf.lease);
        let column = leaf.column.take().expect("a leaf is used once");
        return check_len(column.len, len).map(|()| column);
    }
    let (levels, inside) = (&leaves[0].levels, above.inside(field));
    let mut scratch = lease.budget().lease();
    let slots = slots_at(levels, above, &mut scratch)?;
    check_len(gather::count(slots.all()), len)?;
    let valid = levels
        .reaching(above.valid_level(field))
        .filter(|_| field.nullable);
    let validity = valid
        .map(|valid| among(valid, Some(&slots), lease))
        .transpose()?;
    let offsets = field.is_repeated().then(|| -> Result<Vec<i32>> {
        check_continuations(levels, above, inside)?;
        let mut offsets = lease.vec(len + 1)?;
        gather::ranks(
            slots.all(),
            slots_at(levels, inside, &mut scratch)?.all(),
            &mut offsets,
        );
        Ok(offsets)
    });
    let offsets = offsets.transpose()?;
    let inner_len = offsets
        .as_ref()
        .map_or(len, |offsets| offsets[len] as usize);
    let has_siblings = inside.repetition > 0 && field.children().len() > 1;
    let (mut children, mut first_shape) = (Vec::new(), None);
    for child in field.children() {
        if has_siblings {
            let shape = shape(&leaves[0].levels, inside, &mut scratch)?;
            match &first_shape {
                Some(first) if *first != shape => return Err(disagreement()),
                Some(_) => {}
                None => first_shape = Some(shape),
            }
        }
        children.push(build(child, inside, inner_len, leaves, lease)?);
    }
    let values = match offsets {
        Some(offsets) => Values::Repeated { offsets, children },
        None => Values::Struct(children),
    };
    Ok(Column::new(len, validity, values))
}

fn check_len(found: usize, expected: usize) -> Result<()> {
    (found == expected).then_some(()).ok_or_else(disagreement)
}

fn disagreement() -> Error {
    Error::corrupt("its stored columns disagree about the lengths of its lists")
}

/// What a leaf's levels say of the lists down to `depth`, and of none below.
fn shape(levels: &Levels, depth: Depth, lease: &mut Lease) -> Result<Vec<Bits>> {
    let starts = (0..depth.repetition).map(|repetition| levels.opens(repetition));
    let masks = starts.chain([levels.reaching(depth.slot_level)]).flatten();
    masks
        .map(|mask| among(mask, levels.opens(depth.repetition), lease))
        .collect()
}

/// The entries that are a slot of a field at this depth.
fn slots_at(levels: &Levels, depth: Depth, lease: &mut Lease) -> Result<Bits> {
    let mut slots = lease.bits(levels.entries())?;
    slots.push_run(true, levels.entries());
    for mask in [
        levels.opens(depth.repetition),
        levels.reaching(depth.slot_level),
    ] {
        mask.inspect(|mask| slots.intersect(mask));
    }
    Ok(slots)
}

/// An entry that goes on with a list must be inside it, and so must the entry before. Otherwise its
/// element would land in another row's list.
fn check_continuations(levels: &Levels, above: Depth, inside: Depth) -> Result<()> {
    let starts = levels
        .opens(above.repetition)
        .expect("a list adds a level")
        .words();
    let within = levels
        .reaching(inside.slot_level)
        .expect("a list adds a level")
        .words();
    let elements = levels.opens(inside.repetition).map(Bits::words);
    let (mut strays, mut carry) = (0, 0);
    for (index, (&starts, &within)) in starts.iter().zip(within).enumerate() {
        let all = u64::MAX >> ((index + 1) * 64).saturating_sub(levels.entries());
        let goes_on = elements.map_or(all, |elements| elements[index]) & !starts;
        strays |= goes_on & !(within & (within << 1 | carry));
        carry = within >> 63;
    }
    if strays != 0 {
        return Err(Error::corrupt(
            "its levels go on with a list that is null or empty",
        ));
    }
    Ok(())
}
