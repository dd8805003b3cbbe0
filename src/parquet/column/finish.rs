//! From one stored column's gathered levels and values to its column in a batch.

use std::sync::Arc;

use super::convert::convert;
use super::dense::{Dense, DenseValues, Origin};
use crate::columnar::{Column, Dictionary, Values};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, Bits};
use crate::memory::Lease;
use crate::parquet::leaf::Leaf;
use crate::parquet::page::Levels;

pub(crate) struct Finished {
    /// What the lists and structs above the column are built from.
    pub(super) levels: Levels,
    pub(super) column: Option<Column>,
    pub(super) lease: Lease,
}

impl Finished {
    pub(super) fn new(leaf: &Leaf, levels: Levels, mut dense: Dense) -> Result<Self> {
        if levels.entries() > i32::MAX as usize {
            return Err(Error::limit_exceeded(
                "one row is past the limit of 2^31 values",
            ));
        }
        let slots = levels.reaching(leaf.slot_level);
        let len = slots.map_or(levels.entries(), |slots| gather::count(slots.all()));
        let column = if leaf.is_null() {
            Column {
                null_count: len,
                ..Column::new(len, None, Values::Null)
            }
        } else {
            convert(leaf, &mut dense, len)?;
            let present = levels.present().filter(|_| dense.len < len);
            let present = present
                .map(|present| among(present, slots, &mut dense.lease))
                .transpose()?;
            let values = with_nulls(dense.values, present.as_ref(), &mut dense.lease)?;
            let values = match (values, dense.origin) {
                (Values::Fixed(codes), Origin::Codes(dictionary)) => {
                    Values::Codes { codes, dictionary }
                }
                (Values::Bytes { offsets, data }, Origin::Entries) => {
                    Values::Entries(Arc::new(Dictionary::new(offsets, data)))
                }
                (values, _) => values,
            };
            // Under a null struct, a field that cannot be null has a blank.
            Column::new(len, present.filter(|_| leaf.nullable), values)
        };
        Ok(Self {
            levels,
            column: Some(column),
            lease: dense.lease,
        })
    }
}

/// The bits of the entries that `slots` marks. `None` marks all.
pub(super) fn among(bits: &Bits, slots: Option<&Bits>, lease: &mut Lease) -> Result<Bits> {
    let Some(slots) = slots else {
        return lease.copy(bits);
    };
    let mut kept = lease.bits(bits.len())?;
    gather::extract(bits.all(), slots.all(), &mut kept);
    Ok(kept)
}

/// Moves each value to the slot of its set bit.
fn with_nulls(values: DenseValues, present: Option<&Bits>, lease: &mut Lease) -> Result<Values> {
    Ok(match (values, present) {
        (DenseValues::Bits(bits), None) => Values::Bits(bits.into_words()),
        (DenseValues::Bits(bits), Some(present)) => {
            let mut spread = lease.bits(present.len())?;
            gather::deposit(bits.all(), present.all(), &mut spread);
            Values::Bits(spread.into_words())
        }
        (DenseValues::Fixed { width, mut data }, present) => {
            if let Some(present) = present {
                let blanks = present.len() * width - data.len();
                lease.reserve_bytes(&mut data, blanks)?;
                data.extend_zeros(blanks);
                gather::spread(&mut data, width, present.all());
            }
            Values::Fixed(data)
        }
        (DenseValues::Bytes { mut offsets, data }, present) => {
            if let Some(present) = present {
                let blanks = present.len() + 1 - offsets.len();
                lease.reserve(&mut offsets, blanks)?;
                offsets.resize(present.len() + 1, 0);
                gather::spread_ends(&mut offsets, present.all());
            }
            Values::Bytes { offsets, data }
        }
    })
}
