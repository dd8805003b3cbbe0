//! What passes between a column chunk's supply of pages and its rounds: offers, then pages.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::memory::Lease;
use crate::parquet::page::Dictionary;
use crate::parquet::plan::{ChunkPlan, FoundPage};

/// The next bytes that a column could have fetched ahead.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// About where the read will need them.
    pub(super) row: u64,
    pub(super) len: usize,
    /// The unwanted bytes that would join them to what the column has claimed in this round.
    pub(super) gap: usize,
}

/// A wanted page.
pub(crate) struct Fetched {
    /// One that is damaged fails the read only if the read gets to it.
    pub(crate) page: Result<Box<FoundPage>>,
    /// Its rows, if it can be opened or dropped without regard to its neighbours.
    pub(crate) rows: Option<Range<u64>>,
    /// Its share of the read-ahead: its bytes, and any that were read to reach them.
    pub(crate) cost: usize,
    /// For [`Self::BYTES`].
    pub(crate) lease: Lease,
}

impl Fetched {
    /// What a waiting page takes beside its bytes: their owner, and its place in queues.
    pub(super) const BYTES: usize = size_of::<FoundPage>() + 384;

    pub(super) fn needs_dictionary(&self) -> bool {
        matches!(&self.page, Ok(page) if page.content.needs_dictionary())
    }

    pub(super) fn is_cached(&self) -> bool {
        matches!(&self.page, Ok(page) if page.content.stored().is_none())
    }
}

/// Where a chunk's wanted pages go as they are fetched.
pub(super) struct Delivery<'a> {
    pub(super) chunk: &'a ChunkPlan,
    pub(super) dictionary: &'a Arc<Dictionary>,
    pub(super) pages: &'a mut Vec<Fetched>,
}

impl Delivery<'_> {
    pub(super) fn push(
        &mut self,
        page: Result<Box<FoundPage>>,
        rows: Option<Range<u64>>,
        cost: usize,
    ) -> Result<()> {
        let stored = page.as_ref().ok().and_then(|page| page.content.stored());
        let is_chained = stored.is_some_and(|stored| self.chunk.is_chained(&stored.header));
        self.pages.push(Fetched {
            lease: self.chunk.budget().lease_of(Fetched::BYTES)?,
            page,
            rows: rows.filter(|_| !is_chained),
            cost,
        });
        Ok(())
    }
}
