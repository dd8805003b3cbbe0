//! The feeds of one row group.

use std::ops::Range;
use std::sync::Arc;

use super::feed::Feed;
use super::memo::Memo;
use crate::memory::{Lease, Overhead};

pub(crate) struct Feeds {
    pub(crate) each: Vec<Feed>,
    /// Its number in the file.
    pub(crate) group: usize,
    pub(crate) rows: Range<u64>,
    /// The most pages of one column that may wait to be decoded.
    pub(crate) most_waiting: usize,
    pub(super) memo: Arc<Memo>,
    pub(super) _overhead: Overhead,
    /// The offset indexes that the file did not keep.
    pub(super) _indexes: Lease,
}

impl Feeds {
    /// The pages that have been passed over, and with `is_over` those that never will be reached.
    pub(crate) fn pages_skipped(&self, is_over: bool) -> u64 {
        self.each
            .iter()
            .map(|feed| feed.pages_skipped(is_over))
            .sum()
    }
}

impl Drop for Feeds {
    /// Leaves the pages that were walked for later readers.
    fn drop(&mut self) {
        for chunk in self.each.iter().map(|feed| &feed.chunk) {
            if let Some(map) = chunk.trail.as_ref().and_then(|trail| trail.map()) {
                (self.memo).keep(self.group, chunk.leaf().column, &Arc::new(map));
            }
        }
    }
}
