//! One round of fetching: what starved columns need, then the pages that the read will reach first,
//! whatever their column, until the read-ahead is spent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use bytes::Bytes;

use super::feed::Feed;
use super::requests::{Joining, Merged, Request};
use crate::error::Result;
use crate::parquet::budget::Budget;
use crate::parquet::counters::Counters;
use crate::parquet::{Counter, ParquetFile, ParquetOptions};

/// How a read trades bytes against requests.
#[derive(Clone, Copy)]
pub(in crate::parquet) struct Policy {
    pub(in crate::parquet) read_ahead: usize,
    /// Whether each column fetches alone, so that it decodes its page while that is still in cache.
    pub(in crate::parquet) column_by_column: bool,
    merge_gap: usize,
    longest_request: usize,
}

impl Policy {
    pub(in crate::parquet) fn new(file: &ParquetFile, options: &ParquetOptions) -> Self {
        let is_host = file.storage.is_host();
        let (read_ahead, merge_gap) = match (is_host, options.threads) {
            (true, _) => (64 << 20, 1 << 20),
            (false, 1) => (256 << 10, 0),
            (false, _) => (8 << 20, 0),
        };
        let read_ahead = options.read_ahead.unwrap_or(read_ahead);
        let read_ahead = read_ahead.min(options.memory_limit / 8);
        let longest = if is_host {
            read_ahead.max(8 << 20)
        } else {
            256 << 10
        };
        Self {
            read_ahead,
            column_by_column: !is_host && options.threads == 1,
            merge_gap: options.merge_gap.unwrap_or(merge_gap),
            longest_request: longest.min(options.memory_limit / 8),
        }
    }

    fn joining(&self, spare: usize) -> Joining {
        Joining {
            widest_gap: self.merge_gap,
            longest: self.longest_request,
            spare,
        }
    }

    /// Has the feeds claim `room` bytes ahead. Returns all their requests, and the room for gaps.
    fn plan(&self, feeds: &mut [Feed], mut room: usize) -> (Vec<Request>, usize) {
        let offer = |feed: &Feed| feed.offer(self.merge_gap);
        let turn = |index, feed: &Feed| offer(feed).map(|offer| Reverse((offer.row, index)));
        let turns = feeds
            .iter()
            .enumerate()
            .filter_map(|(index, feed)| turn(index, feed));
        let (mut turns, mut gaps) = (BinaryHeap::from_iter(turns), 0);
        while let Some(Reverse((_, index))) = turns.pop() {
            let feed = &mut feeds[index];
            let offer = offer(feed).expect("it has not changed");
            let Some(rest) = room.checked_sub(offer.len.saturating_add(offer.gap)) else {
                break;
            };
            (room, gaps) = (rest, gaps + offer.gap);
            feed.claim(offer);
            turns.extend(turn(index, feed));
        }
        let mut requests = Vec::new();
        feeds.iter().for_each(|feed| feed.requests(&mut requests));
        (requests, room + gaps)
    }

    /// Counts a round without reading, as if its pages were then consumed.
    pub(in crate::parquet) fn rehearse(
        &self,
        feeds: &mut [Feed],
        room: usize,
        counters: &mut Counters,
    ) {
        let (requests, spare) = self.plan(feeds, room);
        count(&Merged::new(&requests, self.joining(spare)), counters);
        for feed in feeds {
            counters[Counter::PagesRead] += feed.forget_claims();
        }
    }
}

pub(in crate::parquet) struct Fetcher {
    pub(in crate::parquet) file: ParquetFile,
    pub(in crate::parquet) policy: Policy,
    pub(in crate::parquet) budget: Arc<Budget>,
    pub(in crate::parquet) counters: Counters,
}

impl Fetcher {
    /// Fetches what the feeds have claimed, and up to `room` bytes more.
    pub(in crate::parquet) fn round(&mut self, feeds: &mut [Feed], room: usize) -> Result<()> {
        let (requests, spare) = self.policy.plan(feeds, room);
        self.deliver(feeds, &requests, spare)?;
        // A page may turn out to need a dictionary that nothing had foretold.
        let mut requests = Vec::new();
        for feed in feeds.iter_mut() {
            feed.claim_missing_dictionary();
            feed.requests(&mut requests);
        }
        self.deliver(feeds, &requests, 0)
    }

    pub(super) fn indexes(&mut self, requests: &[Request]) -> Result<Vec<Bytes>> {
        let merged = Merged::new(requests, self.policy.joining(self.policy.read_ahead));
        self.counters[Counter::IndexBytes] += merged.bytes();
        merged.read(&self.file.storage, &self.budget)
    }

    fn deliver(&mut self, feeds: &mut [Feed], requests: &[Request], spare: usize) -> Result<()> {
        if requests.is_empty() {
            return Ok(());
        }
        let merged = Merged::new(requests, self.policy.joining(spare));
        count(&merged, &mut self.counters);
        let mut parts = merged.read(&self.file.storage, &self.budget)?.into_iter();
        for feed in feeds {
            self.counters[Counter::PagesRead] += feed.receive(&mut parts);
        }
        Ok(())
    }
}

fn count(merged: &Merged<'_>, counters: &mut Counters) {
    counters[Counter::BytesRead] += merged.bytes();
    counters[Counter::Requests] += merged.reads.len() as u64;
    counters[Counter::RoundTrips] += u64::from(!merged.reads.is_empty());
}
