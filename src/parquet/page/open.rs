//! Opens a data page in steps, since each may show its caller that it needs less of the next: the
//! page's rows, then its nulls, then its values as far as the last that is needed.

use bytes::Bytes;

use super::body::{Body, truncated};
use super::levels::{DEFINITION, Levels, REPETITION};
use super::opener::Opener;
use super::plain::Counts;
use super::values::PageValues;
use crate::error::Result;
use crate::kernel::gather::{self, Bits};
use crate::memory::Lease;
use crate::parquet::format::{Codec, LevelLayout, PageHeader};

/// A data page as it was fetched.
pub(crate) struct StoredPage {
    pub(crate) header: PageHeader,
    pub(crate) layout: LevelLayout,
    /// What follows the header, or of a huge page perhaps only the start.
    pub(crate) body: Bytes,
}

impl StoredPage {
    /// How many bytes at its end were not fetched.
    pub(crate) fn missing(&self) -> usize {
        self.header.compressed_len - self.body.len()
    }
}

pub(crate) struct OpenPage {
    pub(crate) levels: Levels,
    /// The first entry of each row, and so the page's first. `None` if every entry is a row.
    pub(crate) starts: Option<Bits>,
    /// How many rows have an entry here.
    pub(crate) rows: usize,
    /// Whether its first row began in the page before.
    pub(crate) continues: bool,
    /// How many values it stores, once its nulls have been read.
    pub(crate) stored_values: usize,
    /// Those that were asked for. `None` if none were.
    pub(crate) values: Option<PageValues>,
    /// Evenly spaced rows, from the first. Only a page that is kept has any.
    pub(super) marks: Vec<RowStart>,
    pub(super) lease: Lease,
}

/// The start of a row, counted from the start of its page.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowStart {
    pub(crate) row: usize,
    pub(crate) entry: usize,
    pub(crate) value: usize,
}

impl OpenPage {
    /// The entries that have a value, unless all do. Its nulls have been read.
    pub(crate) fn present(&self) -> Option<&Bits> {
        let has_nulls = self.stored_values < self.levels.entries();
        self.levels.present().filter(|_| has_nulls)
    }

    pub(crate) fn needs_dictionary(&self) -> bool {
        matches!(self.values, Some(PageValues::Indices(_)))
    }

    /// The start of a row that is not before `from`, or the page's end. Its nulls have been read.
    pub(crate) fn locate(&self, mut from: RowStart, row: usize) -> RowStart {
        if row == self.rows {
            let (entry, value) = (self.levels.entries(), self.stored_values);
            return RowStart { row, entry, value };
        }
        if let Some(second) = self.marks.get(1) {
            let mark = self.marks[(row / second.row).min(self.marks.len() - 1)];
            from = if mark.row > from.row { mark } else { from };
        }
        let entry = self.starts.as_ref().map_or(row, |starts| {
            from.entry + gather::nth(starts.slice(from.entry..starts.len()), row - from.row)
        });
        let value = self.present().map_or(entry, |present| {
            from.value + gather::count(present.slice(from.entry..entry))
        });
        RowStart { row, entry, value }
    }
}

/// A page whose rows are known.
pub(crate) struct Opening<'a> {
    page: OpenPage,
    stored: &'a StoredPage,
    opener: &'a Opener,
    body: Body<'a>,
}

impl<'a> Opening<'a> {
    /// `may_stop_early` says that the page's end is unlikely to be needed.
    pub(crate) fn new(
        stored: &'a StoredPage,
        opener: &'a Opener,
        may_stop_early: bool,
    ) -> Result<Self> {
        #[cfg(test)]
        opener.workspace.before_page.as_ref().inspect(|hook| hook());
        opener.verify(&stored.header, &stored.body)?;
        let (ahead, is_marked) = match stored.layout {
            LevelLayout::Inside(_) => (0, true),
            LevelLayout::Ahead {
                lens: [repetition, definition],
                values_are_compressed,
            } => (repetition + definition, values_are_compressed),
        };
        let len = stored.header.uncompressed_len.saturating_sub(ahead);
        let mut body = match (stored.missing(), is_marked || opener.codec == Codec::None) {
            (0, true) => Body::new(&stored.body, ahead, len, may_stop_early, opener)?,
            (0, false) => Body::unmarked(&stored.body, ahead, len, opener)?,
            (missing, true) => Body::cut(&stored.body, missing, ahead, len, opener)?,
            (_, false) => return Err(truncated("values")),
        };
        let mut levels = Levels::unread(stored.header.values, opener)?;
        levels.read(REPETITION, stored.layout, &stored.body, &mut body)?;

        let mut lease = opener.budget().lease();
        let mut starts = levels.opens(0).map(|opens| lease.copy(opens)).transpose()?;
        let continued = starts
            .as_mut()
            .filter(|starts| starts.len() > 0 && !starts.get(0));
        let continues = continued.map(|starts| starts.set(0)).is_some();
        let page = OpenPage {
            rows: ones(starts.as_ref(), levels.entries()),
            stored_values: 0,
            values: None,
            marks: Vec::new(),
            levels,
            starts,
            continues,
            lease,
        };
        Ok(Self {
            page,
            stored,
            opener,
            body,
        })
    }

    /// As much of the page as has been read.
    pub(crate) fn page(&self) -> &OpenPage {
        &self.page
    }

    pub(crate) fn read_nulls(&mut self) -> Result<()> {
        let (levels, stored) = (&mut self.page.levels, self.stored);
        levels.read(DEFINITION, stored.layout, &stored.body, &mut self.body)?;
        self.page.stored_values = ones(levels.present(), levels.entries());
        Ok(())
    }

    /// Opens the first `needed` values, which are none unless the nulls have been read. `before` is
    /// the last value of the page before, if this one may borrow from it.
    pub(crate) fn finish(self, needed: usize, before: &[u8]) -> Result<OpenPage> {
        let Self {
            mut page,
            stored,
            opener,
            body,
        } = self;
        if needed > 0 {
            let all = page.stored_values;
            let (counts, lease) = (Counts { all, needed }, &mut page.lease);
            let values = PageValues::open(body, &stored.header, counts, before, opener, lease);
            page.values = Some(values?);
        }
        Ok(page)
    }
}

/// How many of `entries` a mask marks. `None` marks all.
fn ones(mask: Option<&Bits>, entries: usize) -> usize {
    mask.map_or(entries, |mask| gather::count(mask.all()))
}
