//! A fetched page on its way to its column's decoder. A worker may decode it before it gets there.

use std::ops::Range;
use std::sync::{Arc, Mutex, TryLockError};

use super::{Page, StoredPage};
use crate::error::Result;
use crate::parquet::budget::lock;
use crate::parquet::context::ChunkContext;
use crate::parquet::fetch::Fetched;
use crate::parquet::workers::{Ahead, Helping, Ticket};

pub(in crate::parquet) struct Slot {
    pub(in crate::parquet) rows: Option<Range<u64>>,
    pub(in crate::parquet) cost: usize,
    /// About the memory that it takes once decoded.
    pub(in crate::parquet) decoded_bytes: usize,
    chunk: Arc<ChunkContext>,
    state: Mutex<State>,
}

enum State {
    Stored(Result<StoredPage>),
    Decoded(Box<Page>, Ticket),
    Taken,
}

impl Slot {
    pub(in crate::parquet) fn new(fetched: Fetched, chunk: &Arc<ChunkContext>) -> Arc<Self> {
        let header = fetched.page.as_ref().map(|page| page.header);
        Arc::new(Self {
            rows: fetched.rows,
            cost: fetched.cost,
            decoded_bytes: header.map_or(0, |header| header.uncompressed_len + header.values),
            chunk: Arc::clone(chunk),
            state: Mutex::new(State::Stored(fetched.page)),
        })
    }

    /// The decoded page. While a worker is at it, this thread does other work if there is any.
    pub(in crate::parquet) fn take(
        &self,
        unread: Range<u64>,
        helping: Helping<'_>,
    ) -> Result<Box<Page>> {
        helping.help_while(|| matches!(self.state.try_lock(), Err(TryLockError::WouldBlock)));
        let state = std::mem::replace(&mut *lock(&self.state), State::Taken);
        match state {
            State::Stored(stored) => self.decode(&stored?, unread),
            State::Decoded(page, _ticket) => Ok(page),
            State::Taken => unreachable!("a decoder takes each page once"),
        }
    }

    fn decode(&self, stored: &StoredPage, unread: Range<u64>) -> Result<Box<Page>> {
        let page = Page::decode(stored, &self.chunk, unread).map(Box::new);
        page.map_err(|error| self.chunk.in_page(stored.offset, error))
    }
}

impl Ahead for Slot {
    /// A page that fails stays as it was, so that it fails again if the read gets to it.
    fn prepare(&self, ticket: Ticket) {
        let mut state = lock(&self.state);
        if let (State::Stored(Ok(stored)), Some(rows)) = (&*state, &self.rows)
            && let Ok(page) = self.decode(stored, rows.start..rows.start)
        {
            *state = State::Decoded(page, ticket);
        }
    }
}
