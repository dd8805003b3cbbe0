//! A decoded page, and a cursor that gathers its selected rows a stretch at a time.
//!
//! The selection becomes a mask of rows, that a mask of level entries, and that a mask of values.

use std::ops::Range;

use super::body::{Body, verify};
use super::levels::{DEFINITION, REPETITION};
use super::plain::Counts;
use super::values::Values;
use super::{Dense, Levels, StoredPage};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice, Bits};
use crate::parquet::budget::Lease;
use crate::parquet::context::ChunkContext;
use crate::parquet::format::LevelLayout;

pub(in crate::parquet) struct Page {
    pub(in crate::parquet) offset: u64,
    /// Every row that has an entry here. The first may have begun in the page before.
    pub(in crate::parquet) rows: Range<u64>,
    ends_row: bool,
    levels: Levels,
    /// The first entry of each row. `None` if every entry is a row.
    starts: Option<Bits>,
    /// It ends with the last wanted row.
    wanted_rows: Bits,
    /// `None` if it is the mask of rows.
    wanted_entries: Option<Bits>,
    /// `None` if it is the mask of entries.
    wanted_values: Option<Bits>,
    /// `None` if no value is wanted.
    values: Option<Values>,
    at: Cursor,
    lease: Lease,
}

/// The start of a row, counted from the start of the page.
#[derive(Clone, Copy, Default)]
struct Cursor {
    row: usize,
    entry: usize,
    value: usize,
}

/// A stretch of rows from the cursor on, and what gathering its selected ones takes.
pub(in crate::parquet) struct Step {
    to: Cursor,
    pub(in crate::parquet) entries: usize,
    values: usize,
    /// An upper bound on the bytes of values of varying length.
    pub(in crate::parquet) varying_bytes: usize,
}

impl Page {
    /// `unread` starts with the first row that is still wanted, and ends with the first that no
    /// earlier page has begun. Only a page that does not know its rows needs it.
    pub(in crate::parquet) fn decode(
        stored: &StoredPage,
        chunk: &ChunkContext,
        unread: Range<u64>,
    ) -> Result<Self> {
        verify(&stored.header, &stored.body, chunk)?;
        let (entries, len) = (stored.header.values, stored.header.uncompressed_len);
        let may_stop_early = stored.rows.as_ref().is_none_or(|rows| {
            let last_tenth = rows.end - (rows.end - rows.start) / 10;
            chunk.reader.next_wanted(last_tenth) >= rows.end
        });
        let compressed;
        let mut body = match stored.layout {
            LevelLayout::Inside(_) => Body::new(&stored.body, len, may_stop_early, chunk)?,
            LevelLayout::Ahead {
                lens: [repetition, definition],
                values_are_compressed,
            } => {
                let ahead = repetition + definition;
                compressed = stored.body.slice(ahead..);
                match values_are_compressed {
                    true => Body::new(&compressed, len - ahead, may_stop_early, chunk)?,
                    false => Body::uncompressed(compressed.clone()),
                }
            }
        };
        let mut levels = Levels::unread(entries, chunk)?;
        levels.read(REPETITION, stored, &mut body)?;
        let mut page = Self::place(stored, levels, chunk, unread.end)?;
        // A page that is only counted needs nothing more.
        if stored.rows.is_some() || chunk.reader.next_wanted(unread.start) < page.rows.end {
            page.levels.read(DEFINITION, stored, &mut body)?;
            let counts = page.select(chunk)?;
            if counts.needed > 0 {
                page.values = Some(Values::decode(
                    body,
                    stored,
                    counts,
                    chunk,
                    &mut page.lease,
                )?);
            }
        }
        Ok(page)
    }

    /// The row after the last wanted one.
    pub(in crate::parquet) fn wanted_end(&self) -> u64 {
        self.rows.start + self.wanted_rows.len() as u64
    }

    /// The first row that the page is not known to complete.
    pub(in crate::parquet) fn complete_end(&self) -> u64 {
        self.rows.end - u64::from(!self.ends_row)
    }

    /// The entries and the bytes of varying length that `rows` rows like this page's take.
    pub(in crate::parquet) fn typical(&self, rows: usize) -> (usize, usize) {
        let entries = match self.starts {
            Some(_) => {
                let each = self.levels.entries() as f64 / (self.rows.end - self.rows.start) as f64;
                (rows as f64 * each * 1.125) as usize
            }
            None => rows,
        };
        let bytes = entries.saturating_mul(self.values.as_ref().map_or(0, Values::mean_len));
        (entries, bytes.saturating_add(bytes / 16))
    }

    /// Moves forward to a row that is before [`Self::wanted_end`].
    pub(in crate::parquet) fn seek(&mut self, row: u64) {
        self.at = self.locate(row);
    }

    /// The stretch that ends before `row`, which is at most [`Self::wanted_end`].
    pub(in crate::parquet) fn step(&self, row: u64) -> Step {
        let to = self.locate(row);
        let entries = gather::count(self.entry_mask().slice(self.at.entry..to.entry));
        let (range, mask) = clipped(self.value_mask(), self.at.value..to.value);
        let values = match self.wanted_values {
            Some(_) => gather::count(mask),
            None => entries,
        };
        let stored = self.values.as_ref();
        Step {
            varying_bytes: stored.map_or(0, |stored| stored.most_bytes(range, values)),
            to,
            entries,
            values,
        }
    }

    /// Appends the selected rows of a stretch, and moves past it.
    pub(in crate::parquet) fn gather(
        &mut self,
        step: &Step,
        levels: &mut Levels,
        out: &mut Dense,
    ) -> Result<()> {
        let from = std::mem::replace(&mut self.at, step.to);
        let entry_mask = self.wanted_entries.as_ref().unwrap_or(&self.wanted_rows);
        let entries = entry_mask.slice(from.entry..step.to.entry);
        levels.push(&self.levels, from.entry, entries, step.entries)?;
        let value_mask = self.wanted_values.as_ref().unwrap_or(entry_mask);
        let (range, mask) = clipped(value_mask, from.value..step.to.value);
        match &mut self.values {
            Some(values) if step.values > 0 => values.gather(range.start, mask, step.values, out),
            _ => Ok(()),
        }
    }

    /// Finds the page's rows. None of them is wanted yet.
    fn place(
        stored: &StoredPage,
        levels: Levels,
        chunk: &ChunkContext,
        next_row: u64,
    ) -> Result<Self> {
        let mut lease = chunk.reader.budget.lease();
        let mut starts = levels.opens(0).map(|opens| lease.copy(opens)).transpose()?;
        let mut first = stored.rows.as_ref().map_or(next_row, |rows| rows.start);
        if let Some(starts) = starts.as_mut().filter(|s| s.len() > 0 && !s.get(0)) {
            if stored.rows.is_some() || first == chunk.rows.start {
                return Err(Error::corrupt("the page starts in the middle of a row"));
            }
            starts.set(0);
            first -= 1;
        }
        let count =
            (starts.as_ref()).map_or(levels.entries(), |starts| gather::count(starts.all()));
        let rows = first..first + count as u64;
        if let Some(stated) = stored.rows.as_ref().filter(|&stated| *stated != rows) {
            return Err(Error::corrupt(format_args!(
                "the page holds {count} rows, and the offset index says {}",
                stated.end - stated.start
            )));
        }
        chunk.check_rows(&rows)?;
        Ok(Self {
            offset: stored.offset,
            ends_row: stored.ends_row,
            wanted_rows: Bits::default(),
            wanted_entries: None,
            wanted_values: None,
            values: None,
            at: Cursor::default(),
            lease,
            rows,
            levels,
            starts,
        })
    }

    /// Builds the three masks.
    fn select(&mut self, chunk: &ChunkContext) -> Result<Counts> {
        let len = (self.rows.end - self.rows.start) as usize;
        let mut words = self.lease.vec(len.div_ceil(64))?;
        words.resize(len.div_ceil(64), 0);
        (chunk.reader.selection).fill_mask(self.rows.start, len, &mut words);
        self.wanted_rows = Bits::from_words(words, len);
        self.wanted_rows.trim();
        if let Some(starts) = &self.starts {
            let mut entries = self.lease.bits(starts.len())?;
            gather::stretch(self.wanted_rows.all(), starts.all(), &mut entries);
            entries.trim();
            self.wanted_entries = Some(entries);
        }
        let entries = self.levels.entries();
        let present = self.levels.present();
        let all = present.map_or(entries, |present| gather::count(present.all()));
        if let Some(present) = present.filter(|_| all < entries) {
            let mut values = self.lease.bits(all)?;
            gather::extract(self.entry_mask().all(), present.all(), &mut values);
            values.trim();
            self.wanted_values = Some(values);
        }
        let needed = self.value_mask().len();
        Ok(Counts { all, needed })
    }

    fn entry_mask(&self) -> &Bits {
        self.wanted_entries.as_ref().unwrap_or(&self.wanted_rows)
    }

    fn value_mask(&self) -> &Bits {
        self.wanted_values.as_ref().unwrap_or(self.entry_mask())
    }

    fn locate(&self, row: u64) -> Cursor {
        let (from, row) = (self.at, (row - self.rows.start) as usize);
        let entry = self.starts.as_ref().map_or(row, |starts| {
            from.entry + gather::nth(starts.slice(from.entry..starts.len()), row - from.row)
        });
        let present = self.wanted_values.as_ref().and(self.levels.present());
        let value = present.map_or(entry, |present| {
            from.value + gather::count(present.slice(from.entry..entry))
        });
        Cursor { row, entry, value }
    }
}

/// The part of `range` that is inside `mask`, and its bits.
fn clipped(mask: &Bits, range: Range<usize>) -> (Range<usize>, BitSlice<'_>) {
    let range = range.start.min(mask.len())..range.end.min(mask.len());
    (range.clone(), mask.slice(range))
}
