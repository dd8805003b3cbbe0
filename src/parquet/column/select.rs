//! An open page under a selection, and a cursor that gathers its selected rows a stretch at a time.
//!
//! The selection becomes a mask of rows, that a mask of level entries, and that a mask of values.

use std::ops::Range;

use super::dense::Dense;
use super::gather::ValueCursor;
use crate::error::{Error, Remedy, Result};
use crate::kernel::gather::{self, BitSlice, Bits};
use crate::memory::Lease;
use crate::parquet::page::{Levels, OpenPage, Opening, PageValues, StoredPage};
use crate::parquet::plan::ChunkPlan;
use crate::selection::Selection;

pub(crate) struct SelectedPage {
    page: OpenPage,
    pub(super) offset: u64,
    /// Every row that has an entry here. The first may have begun in the page before.
    pub(super) rows: Range<u64>,
    ends_row: bool,
    is_chained: bool,
    wanted: Masks,
    at: RowStart,
    cursor: ValueCursor,
    _lease: Lease,
}

/// What is wanted of a page. Each mask ends with its last set bit.
#[derive(Default)]
struct Masks {
    rows: Bits,
    /// `None` if it is the mask of rows.
    entries: Option<Bits>,
    /// `None` if it is the mask of entries.
    values: Option<Bits>,
}

/// The start of a row, counted from the start of the page.
#[derive(Clone, Copy, Default)]
struct RowStart {
    row: usize,
    entry: usize,
    value: usize,
}

/// A stretch of rows from the cursor on, and what gathering its selected ones takes.
pub(super) struct Step {
    to: RowStart,
    pub(super) entries: usize,
    values: usize,
    /// An upper bound on the bytes of values of varying length.
    pub(super) varying_bytes: usize,
}

impl SelectedPage {
    /// Opens as much of a page as the selection needs.
    ///
    /// `unread` starts with the first row that is still wanted, and ends with the first that no
    /// earlier page has begun. Only a page that does not know its rows needs it. `before` is the last
    /// value of the page before, if that is chained to this.
    pub(crate) fn open(
        stored: &StoredPage,
        chunk: &ChunkPlan,
        unread: Range<u64>,
        before: &[u8],
    ) -> Result<Self> {
        let may_stop_early = stored.rows.as_ref().is_none_or(|rows| {
            let last_tenth = rows.end - (rows.end - rows.start) / 10;
            chunk.next_wanted(last_tenth) >= rows.end
        });
        let mut opening = Opening::new(stored, &chunk.opener, may_stop_early)?;
        let rows = place(stored, opening.page(), chunk, unread.end)?;
        let (is_chained, mut lease) = (chunk.is_chained(&stored.header), chunk.budget().lease());
        let mut wanted = Masks::default();
        // A page that is only counted needs nothing more.
        if is_chained || chunk.next_wanted(unread.start.max(rows.start)) < rows.end {
            opening.read_nulls()?;
            wanted = Masks::new(opening.page(), rows.start, &chunk.selection, &mut lease)?;
        }
        let needed = match is_chained {
            true => opening.page().stored_values,
            false => wanted.values().len(),
        };
        let page = opening.finish(needed, before)?;
        Ok(Self {
            cursor: ValueCursor::new(page.values.as_ref(), &mut lease)?,
            offset: stored.offset,
            ends_row: stored.ends_row,
            at: RowStart::default(),
            _lease: lease,
            page,
            rows,
            is_chained,
            wanted,
        })
    }

    /// The row after the last wanted one.
    pub(super) fn wanted_end(&self) -> u64 {
        self.rows.start + self.wanted.rows.len() as u64
    }

    /// The first row that the page is not known to complete.
    pub(super) fn complete_end(&self) -> u64 {
        self.rows.end - u64::from(!self.ends_row)
    }

    /// The entries that `rows` rows like this page's take.
    pub(super) fn typical_entries(&self, rows: usize) -> usize {
        match self.page.starts {
            Some(_) => {
                let each =
                    self.page.levels.entries() as f64 / (self.rows.end - self.rows.start) as f64;
                (rows as f64 * each * 1.125) as usize
            }
            None => rows,
        }
    }

    pub(super) fn values(&self) -> Option<&PageValues> {
        self.page.values.as_ref()
    }

    /// The usual length of a value, if they vary.
    pub(super) fn mean_len(&self) -> usize {
        self.page.values.as_ref().map_or(0, PageValues::mean_len)
    }

    /// Moves forward to a row that is before [`Self::wanted_end`].
    pub(super) fn seek(&mut self, row: u64) {
        self.at = self.locate(row);
    }

    /// The stretch that ends before `row`, which is at most [`Self::wanted_end`].
    pub(super) fn step(&self, row: u64) -> Step {
        let to = self.locate(row);
        let entries = gather::count(self.wanted.entries().slice(self.at.entry..to.entry));
        let (range, mask) = clipped(self.wanted.values(), self.at.value..to.value);
        let values = match self.wanted.values {
            Some(_) => gather::count(mask),
            None => entries,
        };
        let stored = self.page.values.as_ref();
        Step {
            varying_bytes: stored.map_or(0, |stored| stored.most_bytes(range, values)),
            to,
            entries,
            values,
        }
    }

    /// Replaces a stretch's bound on its bytes with their number, or with one above `enough`.
    pub(super) fn measure(&self, step: &mut Step, enough: usize) -> Result<()> {
        if let Some(values) = &self.page.values {
            let (range, mask) = clipped(self.wanted.values(), self.at.value..step.to.value);
            step.varying_bytes = self.cursor.bytes(values, range.start, mask, enough)?;
        }
        Ok(())
    }

    /// What the next page needs of this one, once this has been gathered.
    pub(super) fn last_value(&mut self) -> Option<&[u8]> {
        let values = self.page.values.as_ref().filter(|_| self.is_chained)?;
        self.cursor.last(values)
    }

    /// Appends the selected rows of a stretch, and moves past it.
    pub(super) fn gather(
        &mut self,
        step: &Step,
        levels: &mut Levels,
        out: &mut Dense,
    ) -> Result<()> {
        let from = std::mem::replace(&mut self.at, step.to);
        let entries = self.wanted.entries().slice(from.entry..step.to.entry);
        levels.push(&self.page.levels, from.entry, entries, step.entries)?;
        let (range, mask) = clipped(self.wanted.values(), from.value..step.to.value);
        match &self.page.values {
            Some(values) if step.values > 0 => {
                self.cursor
                    .gather(values, range.start, mask, step.values, out)
            }
            _ => Ok(()),
        }
    }

    fn locate(&self, row: u64) -> RowStart {
        let (from, row) = (self.at, (row - self.rows.start) as usize);
        let entry = self.page.starts.as_ref().map_or(row, |starts| {
            from.entry + gather::nth(starts.slice(from.entry..starts.len()), row - from.row)
        });
        let present = self.wanted.values.as_ref().and(self.page.levels.present());
        let value = present.map_or(entry, |present| {
            from.value + gather::count(present.slice(from.entry..entry))
        });
        RowStart { row, entry, value }
    }
}

impl Masks {
    /// `first` is the position of the page's first row.
    fn new(page: &OpenPage, first: u64, selection: &Selection, lease: &mut Lease) -> Result<Self> {
        let mut words = lease.vec(page.rows.div_ceil(64))?;
        words.resize(page.rows.div_ceil(64), 0);
        selection.fill_mask(first, page.rows, &mut words);
        let mut masks = Self {
            rows: Bits::from_words(words, page.rows),
            ..Self::default()
        };
        masks.rows.trim();
        if let Some(starts) = &page.starts {
            let mut entries = lease.bits(starts.len())?;
            gather::stretch(masks.rows.all(), starts.all(), &mut entries);
            entries.trim();
            masks.entries = Some(entries);
        }
        let has_nulls = page.stored_values < page.levels.entries();
        if let Some(present) = page.levels.present().filter(|_| has_nulls) {
            let mut values = lease.bits(page.stored_values)?;
            gather::extract(masks.entries().all(), present.all(), &mut values);
            values.trim();
            masks.values = Some(values);
        }
        Ok(masks)
    }

    fn entries(&self) -> &Bits {
        self.entries.as_ref().unwrap_or(&self.rows)
    }

    fn values(&self) -> &Bits {
        self.values.as_ref().unwrap_or(self.entries())
    }
}

/// The positions of a page's rows, checked against what the offset index said. `next_row` is the
/// first that no earlier page has begun.
fn place(
    stored: &StoredPage,
    page: &OpenPage,
    chunk: &ChunkPlan,
    next_row: u64,
) -> Result<Range<u64>> {
    let begun = stored.rows.as_ref().map_or(next_row, |rows| rows.start);
    if page.continues && (stored.rows.is_some() || begun == chunk.rows.start) {
        return Err(misplaced("the page starts in the middle of a row"));
    }
    let first = begun - u64::from(page.continues);
    let rows = first..first + page.rows as u64;
    if let Some(stated) = stored.rows.as_ref().filter(|&stated| *stated != rows) {
        return Err(misplaced(format_args!(
            "the page holds {} rows, and the offset index says {}",
            page.rows,
            stated.end - stated.start
        )));
    }
    if chunk.index_may_count_values
        && page.rows == page.levels.entries()
        && first > chunk.rows.start
    {
        return Err(misplaced(
            "the page cannot show whether the offset index counts rows or values",
        ));
    }
    chunk.check_rows(stored.offset, &(begun..rows.end), page.continues)?;
    Ok(rows)
}

fn misplaced(why: impl std::fmt::Display) -> Error {
    Error::corrupt(why).with_remedy(Remedy::PagesInTurn)
}

/// The part of `range` that is inside `mask`, and its bits.
fn clipped(mask: &Bits, range: Range<usize>) -> (Range<usize>, BitSlice<'_>) {
    let range = range.start.min(mask.len())..range.end.min(mask.len());
    (range.clone(), mask.slice(range))
}
