//! What the stages of a read share, and never change.

use std::ops::Range;
use std::sync::Arc;

use super::budget::Budget;
use super::format::Codec;
use super::page::ZstdContexts;
use super::projection::Leaf;
use crate::error::{Error, Result};
use crate::selection::Selection;

/// The same for a whole read.
pub(super) struct ReadContext {
    /// The rows to return, after exclusion, the split and the limit.
    pub(super) selection: Selection,
    pub(super) budget: Arc<Budget>,
    pub(super) zstd: ZstdContexts,
    pub(super) verify_checksums: bool,
}

impl ReadContext {
    /// The first selected row from `row` on, or a number past the end of any file.
    pub(super) fn next_wanted(&self, row: u64) -> u64 {
        let next = self.selection.select(self.selection.rank(row));
        next.unwrap_or(u64::MAX)
    }
}

/// The same for one column in one row group.
pub(super) struct ChunkContext {
    pub(super) reader: Arc<ReadContext>,
    pub(super) leaf: Arc<Leaf>,
    pub(super) codec: Codec,
    /// The positions of the row group.
    pub(super) rows: Range<u64>,
}

impl ChunkContext {
    /// Checks the rows of a page.
    pub(super) fn check_rows(&self, rows: &Range<u64>) -> Result<()> {
        if rows.end > self.rows.end {
            return Err(Error::corrupt(
                "the column has more rows than its row group",
            ));
        }
        Ok(())
    }

    /// Says which page a failure came from.
    pub(super) fn in_page(&self, offset: u64, error: Error) -> Error {
        let error = error.within(format_args!("page at byte {offset}"));
        self.leaf.in_column(error)
    }
}
