//! What is wanted of a stretch of a page.
//!
//! The selection becomes a mask of rows, that a mask of level entries, and that a mask of values.

use std::ops::Range;

use crate::error::Result;
use crate::kernel::gather::{self, BitSlice, Bits};
use crate::memory::Lease;
use crate::parquet::page::{OpenPage, RowStart};
use crate::parquet::plan::ChunkPlan;

/// Each mask ends with its last set bit.
pub(crate) struct Masks {
    /// Where each mask starts. That of entries starts on a word of the page's levels.
    pub(crate) origin: RowStart,
    pub(crate) rows: Bits,
    /// `None` if it is the mask of rows.
    entries: Option<Bits>,
    /// `None` if it is the mask of entries.
    values: Option<Bits>,
    _lease: Option<Lease>,
}

impl Masks {
    pub(super) fn none() -> Self {
        Self {
            origin: RowStart::default(),
            rows: Bits::default(),
            entries: None,
            values: None,
            _lease: None,
        }
    }

    /// The wanted rows from `from` up to the page's row `end`. In a flat page they may start with a
    /// few before it. `first` is the position of the page's first row.
    pub(super) fn new(
        page: &OpenPage,
        first: u64,
        from: RowStart,
        end: usize,
        chunk: &ChunkPlan,
    ) -> Result<Self> {
        let (entry, mut lease) = (from.entry / 64 * 64, chunk.budget().lease());
        let origin = RowStart {
            row: page.starts.as_ref().map_or(entry, |_| from.row),
            value: page.present().map_or(entry, |present| {
                from.value - gather::count(present.slice(entry..from.entry))
            }),
            entry,
        };
        let len = end - origin.row;
        let mut words = lease.vec(len.div_ceil(64))?;
        words.resize(len.div_ceil(64), 0);
        (chunk.selection).fill_mask(first + origin.row as u64, len, &mut words);
        let mut masks = Self {
            rows: Bits::from_words(words, len),
            origin,
            ..Self::none()
        };
        masks.rows.trim();
        if let Some(starts) = &page.starts {
            let end = page.locate(from, masks.end()).entry;
            let mut entries = lease.bits(end - entry)?;
            entries.push_run(false, from.entry - entry);
            gather::stretch(
                masks.rows.all(),
                starts.slice(from.entry..end),
                &mut entries,
            );
            masks.entries = Some(entries);
        }
        if let Some(present) = page.present() {
            let entries = masks.entries().all();
            let mut values = lease.bits(entries.len())?;
            gather::extract(
                entries,
                present.slice(entry..entry + entries.len()),
                &mut values,
            );
            values.trim();
            masks.values = Some(values);
        }
        masks._lease = Some(lease);
        Ok(masks)
    }

    /// The page's row after the last that they name.
    pub(super) fn end(&self) -> usize {
        self.origin.row + self.rows.len()
    }

    /// How many of the page's first values hold all that they name.
    pub(super) fn values_needed(&self) -> usize {
        match self.values().len() {
            0 => 0,
            len => self.origin.value + len,
        }
    }

    pub(crate) fn values(&self) -> &Bits {
        self.values.as_ref().unwrap_or(self.entries())
    }

    pub(super) fn has_nulls(&self) -> bool {
        self.values.is_some()
    }

    /// The bits for these entries of the page.
    pub(super) fn of_entries(&self, range: Range<usize>) -> BitSlice<'_> {
        let origin = self.origin.entry;
        (self.entries()).slice(range.start - origin..range.end - origin)
    }

    /// The part of these values of the page that the mask covers, and its bits.
    pub(super) fn of_values(&self, range: Range<usize>) -> (Range<usize>, BitSlice<'_>) {
        let (origin, mask) = (self.origin.value, self.values());
        let [start, end] = [range.start, range.end].map(|value| (value - origin).min(mask.len()));
        (origin + start..origin + end, mask.slice(start..end))
    }

    fn entries(&self) -> &Bits {
        self.entries.as_ref().unwrap_or(&self.rows)
    }
}
