//! An open page under a selection, and a cursor that gathers its selected rows a stretch at a time.

use std::ops::Range;

use super::dense::Dense;
use super::gather::ValueCursor;
use super::masks::Masks;
use super::place::place;
use crate::error::{ErrorKind, Remedy, Result};
use crate::kernel::gather;
use crate::memory::Lease;
use crate::parquet::cache::Pinned;
use crate::parquet::page::{Entries, Levels, OpenPage, Opening, RowStart, StoredPage, ValuesView};
use crate::parquet::plan::{ChunkPlan, Content, FoundPage, Purpose};

/// With this many entries between wanted rows, finding each from the marks of a cached page costs
/// less than masks over all that lies between.
const FAR_APART: u64 = 16 << 10;

pub(crate) struct SelectedPage {
    pub(crate) page: Pinned<OpenPage>,
    dictionary: Option<Pinned<Entries>>,
    pub(super) offset: u64,
    /// Every row that has an entry here. The first may have begun in the page before.
    pub(crate) rows: Range<u64>,
    ends_row: bool,
    is_chained: bool,
    /// For a batch, they may cover only the next wanted row.
    pub(crate) wanted: Masks,
    /// The row after the last wanted one.
    pub(super) wanted_end: u64,
    at: RowStart,
    cursor: ValueCursor,
    _lease: Lease,
}

/// A page that is open as far as it is wanted.
struct Opened {
    page: Pinned<OpenPage>,
    rows: Range<u64>,
    /// `None` if nothing is wanted, and otherwise the first wanted row, the masks and `wanted_end`.
    wanted: Option<(RowStart, Masks, u64)>,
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
    /// Opens as much of a page as the selection needs, or all of it for a cache.
    ///
    /// `unread` starts with the first row that is still wanted, and ends with the first that no
    /// earlier page has begun. Only a page that does not know its rows needs it. `before` is the last
    /// value of the page before, if that is chained to this.
    pub(crate) fn open(
        found: &FoundPage,
        chunk: &ChunkPlan,
        unread: Range<u64>,
        before: &[u8],
    ) -> Result<Self> {
        let opened = match &found.content {
            Content::Cached(page) => Opened::whole(page.clone(), found, chunk, &unread),
            Content::Stored(stored) => Opened::stored(stored, found, chunk, &unread, before),
        };
        let stored = found.content.stored();
        let is_cut = stored.is_some_and(|stored| stored.missing() > 0);
        let selected = opened.and_then(|opened| Self::new(opened, found, chunk));
        selected.map_err(|error| {
            let error = chunk.in_page(found.bytes.start, error);
            match is_cut && error.kind() == ErrorKind::Corrupt && error.remedy().is_none() {
                true => error.with_remedy(Remedy::WholePages),
                false => error,
            }
        })
    }

    fn new(opened: Opened, found: &FoundPage, chunk: &ChunkPlan) -> Result<Self> {
        let Opened { page, rows, wanted } = opened;
        let nothing = || (RowStart::default(), Masks::none(), rows.start);
        let (at, wanted, wanted_end) = wanted.unwrap_or_else(nothing);
        let needs_dictionary = page.needs_dictionary()
            && wanted_end > rows.start
            && chunk.purpose != Purpose::TestOfNulls;
        let dictionary = needs_dictionary.then(|| found.dictionary.entries(&chunk.opener));
        let mut lease = chunk.budget().lease();
        Ok(Self {
            dictionary: (dictionary.transpose()).map_err(|error| error.within("its dictionary"))?,
            cursor: ValueCursor::new(page.values.as_ref(), &mut lease)?,
            is_chained: (found.content.stored()).is_some_and(|page| chunk.is_chained(&page.header)),
            offset: found.bytes.start,
            ends_row: found.ends_row,
            _lease: lease,
            page,
            rows,
            wanted,
            wanted_end,
            at,
        })
    }

    /// The first row that the page is not known to complete.
    pub(crate) fn complete_end(&self) -> u64 {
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

    pub(crate) fn values(&self) -> Option<ValuesView<'_>> {
        self.page.values.as_ref()?.view(self.dictionary.as_deref())
    }

    /// The usual length of a value, if they vary.
    pub(super) fn mean_len(&self) -> usize {
        self.values().map_or(0, ValuesView::mean_len)
    }

    /// The first row from `row` on that the cursor can move to.
    pub(super) fn next_row(&self, row: u64, chunk: &ChunkPlan) -> u64 {
        match row < self.masked_end() || row >= self.wanted_end {
            true => row.max(self.rows.start + self.at.row as u64),
            false => chunk.next_wanted(row),
        }
    }

    /// Moves forward to a [`Self::next_row`] that is before `wanted_end`. Returns the row that a step
    /// can go as far as.
    pub(super) fn seek(&mut self, row: u64, chunk: &ChunkPlan) -> Result<u64> {
        self.at = self.locate(row);
        if row >= self.masked_end() {
            self.wanted = Masks::new(&self.page, self.rows.start, self.at, self.at.row + 1, chunk)?;
        }
        Ok(self.masked_end())
    }

    /// The stretch that ends before `row`.
    pub(super) fn step(&self, row: u64) -> Step {
        let to = self.locate(row);
        let entries = gather::count(self.wanted.of_entries(self.at.entry..to.entry));
        let (range, mask) = self.wanted.of_values(self.at.value..to.value);
        let values = match self.wanted.has_nulls() {
            true => gather::count(mask),
            false => entries,
        };
        Step {
            varying_bytes: (self.values()).map_or(0, |stored| stored.most_bytes(range, values)),
            to,
            entries,
            values,
        }
    }

    /// Replaces a stretch's bound on its bytes with their number, or with one above `enough`.
    pub(super) fn measure(&self, step: &mut Step, enough: usize) -> Result<()> {
        if let Some(values) = self.values() {
            let (range, mask) = self.wanted.of_values(self.at.value..step.to.value);
            step.varying_bytes = self.cursor.bytes(values, range.start, mask, enough)?;
        }
        Ok(())
    }

    /// What the next page needs of this one, once this has been gathered.
    pub(crate) fn last_value(&mut self) -> Option<&[u8]> {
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
        let entries = self.wanted.of_entries(from.entry..step.to.entry);
        levels.push(&self.page.levels, from.entry, entries, step.entries)?;
        if step.values == 0 {
            return Ok(());
        }
        let (range, mask) = self.wanted.of_values(from.value..step.to.value);
        let values = self.page.values.as_ref();
        let values = values.and_then(|values| values.view(self.dictionary.as_deref()));
        let values = values.expect("the wanted values were opened");
        (self.cursor).gather(values, range.start, mask, step.values, out)
    }

    fn masked_end(&self) -> u64 {
        self.rows.start + self.wanted.end() as u64
    }

    fn locate(&self, row: u64) -> RowStart {
        self.page.locate(self.at, (row - self.rows.start) as usize)
    }
}

impl Opened {
    fn stored(
        stored: &StoredPage,
        found: &FoundPage,
        chunk: &ChunkPlan,
        unread: &Range<u64>,
        before: &[u8],
    ) -> Result<Self> {
        let is_chained = chunk.is_chained(&stored.header);
        let keep = || OpenPage::keep(found.bytes.start, stored, &chunk.opener);
        if found.rows.is_some()
            && let Some(page) = keep()
        {
            return Self::whole(page, found, chunk, unread);
        }
        let may_stop_early = found.rows.as_ref().is_none_or(|rows| {
            let last_tenth = rows.end - (rows.end - rows.start) / 10;
            chunk.next_wanted(last_tenth) >= rows.end
        });
        let mut opening = Opening::new(stored, &chunk.opener, may_stop_early)?;
        let rows = place(found, opening.page(), chunk, unread.end)?;
        let first = chunk.next_wanted(unread.start.max(rows.start));
        // A page that is only counted needs nothing more, and is not kept.
        if first < rows.end
            && found.rows.is_none()
            && let Some(page) = keep()
        {
            return Self::whole(page, found, chunk, unread);
        }
        if first < rows.end || is_chained {
            opening.read_nulls()?;
        }
        let wanted = (first < rows.end).then(|| want(opening.page(), &rows, first, false, chunk));
        let wanted = wanted.transpose()?;
        let needed = match &wanted {
            _ if is_chained => opening.page().stored_values,
            Some((_, masks, _)) if chunk.purpose != Purpose::TestOfNulls => masks.values_needed(),
            _ => 0,
        };
        let page = Pinned::own(opening.finish(needed, before)?);
        Ok(Self { page, rows, wanted })
    }

    fn whole(
        page: Pinned<OpenPage>,
        found: &FoundPage,
        chunk: &ChunkPlan,
        unread: &Range<u64>,
    ) -> Result<Self> {
        let rows = place(found, &page, chunk, unread.end)?;
        let first = chunk.next_wanted(unread.start.max(rows.start));
        let (entries, rank) = (page.levels.entries() as u64, |row| {
            chunk.selection.rank(row)
        });
        let wanted = (first < rows.end).then(|| {
            let is_sparse = chunk.purpose == Purpose::Batches
                && entries >= FAR_APART
                && (rank(rows.end) - rank(first)) * FAR_APART <= entries;
            want(&page, &rows, first, is_sparse, chunk)
        });
        let wanted = wanted.transpose()?;
        Ok(Self { page, rows, wanted })
    }
}

/// Masks from the wanted row `first` on, or if `is_sparse` of that row alone.
fn want(
    page: &OpenPage,
    rows: &Range<u64>,
    first: u64,
    is_sparse: bool,
    chunk: &ChunkPlan,
) -> Result<(RowStart, Masks, u64)> {
    let at = page.locate(RowStart::default(), (first - rows.start) as usize);
    let end = if is_sparse { at.row + 1 } else { page.rows };
    let masks = Masks::new(page, rows.start, at, end, chunk)?;
    let wanted_end = match is_sparse {
        true => chunk.last_wanted(rows).unwrap_or(first) + 1,
        false => rows.start + masks.end() as u64,
    };
    Ok((at, masks, wanted_end))
}
