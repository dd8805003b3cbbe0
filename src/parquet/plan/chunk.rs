//! What is wanted of a column chunk, and how far its pages and its index are trusted.

use std::ops::Range;
use std::sync::Arc;

use super::trail::Trail;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::parquet::format::{Encoding, OffsetIndex, PageHeader};
use crate::parquet::leaf::Leaf;
use crate::parquet::page::Opener;
use crate::selection::Selection;

/// A page longer than this may be fetched only as far as its wanted rows are likely to go.
const HUGE_PAGE: usize = 4 << 20;
/// More than a codec reads past what it is asked for.
const OVERSHOOT: usize = 256 << 10;

/// What a chunk's pages are opened for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Batches,
    TestOfValues,
    TestOfNulls,
}

pub(crate) struct ChunkPlan {
    pub(crate) opener: Opener,
    pub(crate) selection: Selection,
    pub(crate) purpose: Purpose,
    /// The positions of the row group.
    pub(crate) rows: Range<u64>,
    /// Whether its offset index is known to end every page on the end of a row.
    pub(crate) indexes_whole_rows: bool,
    /// Whether its offset index may count values in place of rows.
    pub(crate) index_may_count_values: bool,
    /// Whether a page's first string may borrow a prefix from the page before it.
    pub(crate) chains_prefixes: bool,
    /// What the read had taken from an offset index, if that is being checked.
    pub(crate) belief: Option<Belief>,
    /// Whether the start of one of its pages can be opened without the rest.
    pub(crate) cuts_pages: bool,
    /// `None` unless it is walked, and the walk is worth remembering.
    pub(crate) trail: Option<Trail>,
}

impl ChunkPlan {
    pub(crate) fn leaf(&self) -> &Arc<Leaf> {
        &self.opener.leaf
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        self.opener.budget()
    }

    /// The first selected row from `row` on, or a number past the end of any file.
    pub(crate) fn next_wanted(&self, row: u64) -> u64 {
        let next = self.selection.select(self.selection.rank(row));
        next.unwrap_or(u64::MAX)
    }

    /// The last selected row of `rows`.
    pub(crate) fn last_wanted(&self, rows: &Range<u64>) -> Option<u64> {
        let ordinal = self.selection.rank(rows.end).checked_sub(1)?;
        self.selection
            .select(ordinal)
            .filter(|row| *row >= rows.start)
    }

    /// How many bytes to fetch of a page of `len` that holds about these rows. If the guess is short,
    /// the read starts over with whole pages.
    pub(crate) fn worth_fetching(&self, len: usize, rows: &Range<u64>) -> usize {
        if !self.cuts_pages || len <= HUGE_PAGE || rows.is_empty() {
            return len;
        }
        let wanted = self
            .last_wanted(rows)
            .map_or(0, |last| last + 1 - rows.start);
        let share = wanted as f64 / (rows.end - rows.start) as f64;
        len.min((len as f64 * share) as usize + len / 32 + OVERSHOOT)
    }

    /// Checks the rows that begin in the page at `offset`. `continues` says that it starts with the
    /// rest of the row before them.
    pub(crate) fn check_rows(&self, offset: u64, rows: &Range<u64>, continues: bool) -> Result<()> {
        if let Some(belief) = &self.belief {
            belief.check(offset, rows.start, continues)?;
        }
        if rows.end > self.rows.end {
            return Err(Error::corrupt(
                "the column has more rows than its row group",
            ));
        }
        Ok(())
    }

    /// Whether the page after this one needs its last value.
    pub(crate) fn is_chained(&self, header: &PageHeader) -> bool {
        self.chains_prefixes && header.encoding == Encoding::DeltaByteArray
    }

    /// Says which page a failure came from.
    pub(crate) fn in_page(&self, offset: u64, error: Error) -> Error {
        let error = error.within(format_args!("page at byte {offset}"));
        self.leaf().in_column(error)
    }
}

/// An index, and the rows that were returned on its word.
pub(crate) struct Belief {
    pub(crate) index: Arc<OffsetIndex>,
    pub(crate) selection: Selection,
    pub(crate) returned: Range<u64>,
}

impl Belief {
    /// The page at `offset` truly begins `first_row`, after the rest of the one before if `continues`.
    fn check(&self, offset: u64, first_row: u64, continues: bool) -> Result<()> {
        let stated = self.index.page_at(offset).map(|page| self.index.rows(page));
        let was_shifted =
            stated.is_some_and(|rows| rows.start != first_row && self.returned_any(rows));
        if was_shifted || continues && self.returned_any(first_row - 1..first_row) {
            return Err(Error::corrupt(
                "rows were returned by an offset index that is wrong; the file can be read by ignoring it",
            ));
        }
        Ok(())
    }

    fn returned_any(&self, rows: Range<u64>) -> bool {
        let rank = |row: u64| {
            self.selection
                .rank(row.clamp(self.returned.start, self.returned.end))
        };
        rank(rows.start) < rank(rows.end)
    }
}
