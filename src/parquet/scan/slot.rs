//! A fetched page on its way to its column's decoder. A worker may open it before it gets there.

use std::ops::Range;
use std::sync::{Arc, Mutex, TryLockError};

use super::workers::{Ahead, Helping, Ticket};
use crate::error::Result;
use crate::memory::Lease;
use crate::panic::lock;
use crate::parquet::column::SelectedPage;
use crate::parquet::fetch::Fetched;
use crate::parquet::plan::{ChunkPlan, FoundPage};

pub(super) struct Slot {
    /// As in [`Fetched`].
    pub(super) rows: Option<Range<u64>>,
    pub(super) cost: usize,
    /// About the memory that it takes once open.
    pub(super) open_bytes: usize,
    chunk: Arc<ChunkPlan>,
    stage: Mutex<Stage>,
    _lease: Lease,
}

enum Stage {
    Waiting(Result<Box<FoundPage>>),
    Open(Box<SelectedPage>, Ticket),
    Taken,
}

impl Slot {
    pub(super) fn new(fetched: Fetched, chunk: &Arc<ChunkPlan>) -> Arc<Self> {
        let stored = (fetched.page.as_ref().ok()).and_then(|page| page.content.stored());
        let open_bytes = size_of::<SelectedPage>()
            + stored.map_or(0, |page| page.header.uncompressed_len + page.header.values);
        Arc::new(Self {
            rows: fetched.rows,
            cost: fetched.cost,
            chunk: Arc::clone(chunk),
            stage: Mutex::new(Stage::Waiting(fetched.page)),
            _lease: fetched.lease,
            open_bytes,
        })
    }

    /// The open page. While a worker is at it, this thread does other work if there is any.
    pub(super) fn take(
        &self,
        unread: Range<u64>,
        before: &[u8],
        helping: Helping<'_>,
    ) -> Result<Box<SelectedPage>> {
        helping.help_while(|| matches!(self.stage.try_lock(), Err(TryLockError::WouldBlock)));
        let stage = std::mem::replace(&mut *lock(&self.stage), Stage::Taken);
        match stage {
            Stage::Waiting(stored) => self.open(&*stored?, unread, before),
            Stage::Open(page, _ticket) => Ok(page),
            Stage::Taken => unreachable!("a decoder takes each page once"),
        }
    }

    fn open(
        &self,
        stored: &FoundPage,
        unread: Range<u64>,
        before: &[u8],
    ) -> Result<Box<SelectedPage>> {
        SelectedPage::open(stored, &self.chunk, unread, before).map(Box::new)
    }
}

impl Ahead for Slot {
    /// A page that fails stays as it was, so that it fails again if the read gets to it.
    fn prepare(&self, ticket: Ticket) {
        let mut stage = lock(&self.stage);
        if let (Stage::Waiting(Ok(stored)), Some(rows)) = (&*stage, &self.rows)
            && let Ok(page) = self.open(stored, rows.start..rows.start, &[])
        {
            *stage = Stage::Open(page, ticket);
        }
    }
}
