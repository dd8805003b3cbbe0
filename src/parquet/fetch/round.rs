//! One round of fetching: what starved columns need, then the pages that the read will reach first,
//! whatever their column, until the read-ahead is spent.

use std::sync::Arc;

use bytes::Bytes;

use super::feed::Feed;
use super::policy::Policy;
use super::requests::{Merged, Request};
use crate::error::Result;
use crate::memory::{Budget, Overhead};
use crate::parquet::counters::{Counter, Counters};
use crate::parquet::file::ParquetFile;
use crate::parquet::page::Workspace;

/// What a request takes while it is merged, read and cut up again.
const REQUEST_BYTES: usize = 384;

pub(crate) struct Fetcher {
    pub(crate) file: ParquetFile,
    pub(crate) policy: Policy,
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) counters: Counters,
    pub(crate) uses_indexes: bool,
    /// Whether pages are read in turn where one may depend on the last.
    pub(crate) chains_pages: bool,
    /// The bytes of offset indexes that this reader has added to those its file keeps.
    pub(super) kept_index_bytes: usize,
}

impl Fetcher {
    pub(crate) fn new(file: ParquetFile, policy: Policy, workspace: Workspace) -> Self {
        Self {
            workspace: Arc::new(workspace),
            counters: Counters::default(),
            uses_indexes: true,
            chains_pages: false,
            kept_index_bytes: 0,
            file,
            policy,
        }
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        &self.workspace.budget
    }

    /// Fetches what the feeds have claimed, and up to `room` bytes more.
    pub(crate) fn round(&mut self, feeds: &mut [Feed], room: usize) -> Result<()> {
        let spare = self.policy.plan(feeds, room);
        self.deliver(feeds, spare)?;
        // A page may turn out to need a dictionary that nothing had foretold.
        let mut is_missing = false;
        for feed in feeds.iter_mut() {
            is_missing |= feed.claim_missing_dictionary();
        }
        if is_missing {
            self.deliver(feeds, 0)
        } else {
            Ok(())
        }
    }

    /// Counts a round without reading, as if its pages were then consumed.
    pub(crate) fn rehearse(
        &self,
        feeds: &mut [Feed],
        room: usize,
        counters: &mut Counters,
    ) -> Result<()> {
        let spare = self.policy.plan(feeds, room);
        let (requests, _overhead) = self.requests(feeds)?;
        count(
            &Merged::new(&requests, self.policy.joining(spare)),
            counters,
        );
        for feed in feeds {
            counters[Counter::PagesRead] += feed.forget_claims();
        }
        Ok(())
    }

    pub(super) fn indexes(&mut self, requests: &[Request]) -> Result<Vec<Bytes>> {
        let merged = Merged::new(requests, self.policy.joining(self.policy.read_ahead));
        self.counters[Counter::IndexBytes] += merged.bytes();
        merged.read(&self.file.storage, self.budget())
    }

    fn requests(&self, feeds: &[Feed]) -> Result<(Vec<Request>, Overhead)> {
        let most: usize = feeds.iter().map(Feed::most_requests).sum();
        let overhead = self.budget().overhead(most * REQUEST_BYTES)?;
        let mut requests = Vec::new();
        feeds.iter().for_each(|feed| feed.requests(&mut requests));
        Ok((requests, overhead))
    }

    fn deliver(&mut self, feeds: &mut [Feed], spare: usize) -> Result<()> {
        let (requests, _overhead) = self.requests(feeds)?;
        let merged = Merged::new(&requests, self.policy.joining(spare));
        count(&merged, &mut self.counters);
        let mut parts = merged.read(&self.file.storage, self.budget())?.into_iter();
        for feed in feeds {
            self.counters[Counter::PagesRead] += feed.receive(&mut parts)?;
        }
        Ok(())
    }
}

fn count(merged: &Merged<'_>, counters: &mut Counters) {
    counters[Counter::BytesRead] += merged.bytes();
    counters[Counter::Requests] += merged.reads.len() as u64;
    counters[Counter::RoundTrips] += u64::from(!merged.reads.is_empty());
}
