//! One round of fetching: what starved columns need, then the pages that the read will reach first,
//! whatever their column or row group, until the read-ahead is spent.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::feed::Feed;
use super::later::Later;
use super::memo::Memo;
use super::policy::Policy;
use super::requests::{Merged, Request};
use crate::error::Result;
use crate::memory::{Budget, Overhead};
use crate::parquet::cache::{Cache, Pinned};
use crate::parquet::counters::{Counter, Counters};
use crate::parquet::file::ParquetFile;
use crate::parquet::page::{Entries, Workspace};

/// What a request takes while it is merged, read and cut up again.
const REQUEST_BYTES: usize = 384;

pub(crate) struct Fetcher {
    pub(crate) later: Later,
    pub(super) memo: Arc<Memo>,
    pub(crate) policy: Policy,
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) counters: Counters,
    pub(crate) uses_indexes: bool,
    /// Whether pages are read in turn where one may depend on the last.
    pub(crate) chains_pages: bool,
    /// Whether only the start of a huge page may be fetched.
    pub(crate) cuts_pages: bool,
    /// Those that were opened ahead of their pages, by row group and column.
    pub(crate) dictionaries: HashMap<(usize, usize), Pinned<Entries>>,
}

impl Fetcher {
    pub(crate) fn new(
        file: ParquetFile,
        policy: Policy,
        workspace: Workspace,
        cache: Option<Cache>,
    ) -> Self {
        let (is_verified, room) = (workspace.verifies_checksums, workspace.budget.limit() / 16);
        Self {
            cuts_pages: !is_verified && cache.is_none(),
            later: Later::default(),
            dictionaries: HashMap::new(),
            memo: Arc::new(Memo::new(file, cache, is_verified, room)),
            workspace: Arc::new(workspace),
            counters: Counters::default(),
            uses_indexes: true,
            chains_pages: false,
            policy,
        }
    }

    /// Goes on with this cache, if it has none.
    pub(crate) fn or_cache(&mut self, cache: Cache) {
        let memo = Arc::get_mut(&mut self.memo).expect("no row group has been entered");
        memo.cache.get_or_insert(cache);
    }

    /// Gives up every way of jumping to a page.
    pub(crate) fn read_pages_in_turn(&mut self) {
        (self.uses_indexes, self.chains_pages, self.cuts_pages) = (false, true, false);
    }

    pub(crate) fn file(&self) -> &ParquetFile {
        &self.memo.file
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        &self.workspace.budget
    }

    /// Fetches what the feeds have claimed, and up to `room` bytes more.
    pub(crate) fn round(&mut self, feeds: &mut [Feed], room: usize) -> Result<()> {
        self.with_plan(feeds, room, |fetcher, feeds, spare| {
            fetcher.deliver(feeds, spare)?;
            // A page may turn out to need a dictionary that nothing had foretold.
            let mut is_missing = false;
            for feed in feeds.iter_mut() {
                is_missing |= feed.claim_missing_dictionary();
            }
            match is_missing {
                true => fetcher.deliver(feeds, 0),
                false => Ok(()),
            }
        })
    }

    /// Counts a round without reading, as if its pages were then consumed.
    pub(crate) fn rehearse(
        &mut self,
        feeds: &mut [Feed],
        room: usize,
        counters: &mut Counters,
    ) -> Result<()> {
        self.with_plan(feeds, room, |fetcher, feeds, spare| {
            let (_overhead, requests) = (fetcher.overhead(feeds)?, requests(feeds));
            count(
                &Merged::new(&requests, fetcher.policy.joining(spare)),
                counters,
            );
            for feed in feeds {
                counters[Counter::PagesRead] += feed.forget_claims();
            }
            Ok(())
        })
    }

    /// Ranges of the file that hold no data page, in at most one call.
    pub(crate) fn metadata(&mut self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let _overhead = self.budget().overhead(ranges.len() * REQUEST_BYTES)?;
        let file = &self.memo.file;
        let absent = ranges
            .iter()
            .filter(|range| file.known.tail.get(range).is_none());
        let requests = Vec::from_iter(absent.cloned().map(Request::from));
        let merged = Merged::new(&requests, self.policy.joining(self.policy.read_ahead));
        self.counters[Counter::IndexBytes] += merged.bytes();
        let mut fetched = merged.read(&file.storage, self.budget())?.into_iter();
        let part = |range| file.known.tail.get(range).or_else(|| fetched.next());
        Ok(ranges.iter().filter_map(part).collect())
    }

    /// Runs `work` on the feeds that have claimed something, and the room for gaps.
    fn with_plan(
        &mut self,
        feeds: &mut [Feed],
        room: usize,
        work: impl FnOnce(&mut Self, &mut [&mut Feed], usize) -> Result<()>,
    ) -> Result<()> {
        let mut later = std::mem::take(&mut self.later);
        let mut plan = self.policy.plan(feeds, room.saturating_sub(later.bytes));
        let (admitted, gaps) = match plan.is_complete {
            true => later.admit(&self.policy, &mut plan.room),
            false => (0..0, 0),
        };
        let mut all = Vec::from_iter(feeds.iter_mut().chain(later.feeds(admitted)));
        work(self, &mut all, plan.room + plan.gaps + gaps)?;
        self.later = later;
        Ok(())
    }

    fn overhead(&self, feeds: &[&mut Feed]) -> Result<Overhead> {
        let most: usize = feeds.iter().map(|feed| feed.most_requests()).sum();
        self.budget().overhead(most * REQUEST_BYTES)
    }

    fn deliver(&mut self, feeds: &mut [&mut Feed], spare: usize) -> Result<()> {
        let _overhead = self.overhead(feeds)?;
        feeds.iter_mut().for_each(|feed| feed.consult_cache());
        let requests = requests(feeds);
        let merged = Merged::new(&requests, self.policy.joining(spare));
        let mut parts = merged
            .read(&self.memo.file.storage, self.budget())?
            .into_iter();
        count(&merged, &mut self.counters);
        for feed in feeds {
            self.counters[Counter::PagesRead] += feed.receive(&mut parts)?;
        }
        Ok(())
    }
}

fn requests(feeds: &[&mut Feed]) -> Vec<Request> {
    let mut requests = Vec::new();
    feeds.iter().for_each(|feed| feed.requests(&mut requests));
    requests
}

fn count(merged: &Merged<'_>, counters: &mut Counters) {
    counters[Counter::BytesRead] += merged.bytes();
    counters[Counter::Requests] += merged.reads.len() as u64;
    counters[Counter::RoundTrips] += u64::from(!merged.reads.is_empty());
}
