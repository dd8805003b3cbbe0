//! The supply of one column chunk's wanted pages, in order, each with the dictionary it refers to.
//!
//! First come the pages whose places are known, from an offset index or an earlier walk. A walk finds
//! the rest.

use std::sync::Arc;

use bytes::Bytes;

use super::delivery::{Delivery, Fetched, Offer};
use super::dictionary::DictionaryPage;
use super::indexed::Indexed;
use super::requests::Request;
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::parquet::cache::Pinned;
use crate::parquet::format::{Chunk, OffsetIndex};
use crate::parquet::page::{Dictionary, Entries};
use crate::parquet::plan::{ChunkPlan, Purpose};

/// No page with its header is shorter.
const SHORTEST_PAGE: u64 = 16;
const USUAL_PAGE: u64 = 1 << 20;

pub(crate) struct Feed {
    pub(crate) chunk: Arc<ChunkPlan>,
    pub(crate) stored: Chunk,
    known: Option<Indexed>,
    /// `None` if every page is known.
    walk: Option<Walk>,
    dictionary_page: DictionaryPage,
    dictionary: Arc<Dictionary>,
    ready: Vec<Fetched>,
    /// The most pages that the next round may add, which bounds what they take beside their bytes.
    pub(crate) most_ready: usize,
    /// Those from a cache included.
    pages_taken: u64,
}

impl Feed {
    pub(super) fn new(chunk: ChunkPlan, stored: Chunk, index: Option<Arc<OffsetIndex>>) -> Self {
        let ahead = stored.bytes.start..index.as_ref().map_or(0, |index| index.bytes(0).start);
        let dictionary_page = match ahead.is_empty() {
            true => DictionaryPage::Absent,
            false => DictionaryPage::Located(Request {
                is_lasting: true,
                ..ahead.into()
            }),
        };
        Self {
            walk: rest_after(index.as_deref(), &stored, &chunk),
            known: index.map(Indexed::new),
            chunk: Arc::new(chunk),
            ready: Vec::new(),
            pages_taken: 0,
            stored,
            dictionary_page,
            dictionary: Arc::default(),
            most_ready: 1,
        }
    }

    /// Takes the chunk's dictionary, in place of fetching it.
    pub(super) fn give_dictionary(&mut self, entries: Pinned<Entries>) {
        self.dictionary.set(entries);
        self.dictionary_page = DictionaryPage::Given;
    }

    /// The stored offset index that it goes by.
    pub(crate) fn index(&self) -> Option<&Arc<OffsetIndex>> {
        let index = &self.known.as_ref()?.index;
        index.frontier().is_none().then_some(index)
    }

    /// The bytes of whole pages that it has fetched and not yet handed on.
    pub(crate) fn backlog(&self) -> usize {
        self.walk.as_ref().map_or(0, Walk::backlog)
    }

    /// Gives up the rows before `row`.
    pub(crate) fn seek(&mut self, row: u64) {
        if let Some(known) = &mut self.known {
            known.seek(row, &self.chunk);
        }
        if let Some(walk) = &mut self.walk {
            walk.seek(row, &self.chunk);
        }
        (self.ready).retain(|page| page.rows.as_ref().is_none_or(|rows| rows.end > row));
    }

    /// Lets go of all that it holds. It has no pages afterwards.
    pub(crate) fn close(&mut self) {
        self.seek(self.chunk.rows.end);
        (self.dictionary_page, self.dictionary) = Default::default();
        self.ready.clear();
    }

    /// The row that the next bytes are for, unless all that is wanted has been fetched.
    pub(crate) fn next_row(&self) -> Option<u64> {
        self.offer(0).map(|offer| offer.row)
    }

    /// Claims for the next round what a decoder that has run out of pages needs.
    pub(crate) fn claim_needed(&mut self) -> Result<()> {
        if self.backlog() > 0 {
            return Ok(());
        }
        let offer = self.offer(0).ok_or_else(|| {
            let error = Error::corrupt("the column has fewer rows than its row group");
            self.chunk.leaf().in_column(error)
        })?;
        self.claim(offer);
        Ok(())
    }

    pub(crate) fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    /// The pages that have been fetched since this was last called.
    pub(crate) fn take_ready(&mut self) -> Vec<Fetched> {
        std::mem::take(&mut self.ready)
    }

    /// The pages that have been passed over, and with `is_over` those that never will be reached.
    pub(crate) fn pages_skipped(&self, is_over: bool) -> u64 {
        let known = self.known.as_ref();
        let known = known.map_or(0, |known| if is_over { known.pages() } else { known.next });
        let passed = known as u64 + self.walk.as_ref().map_or(0, |walk| walk.pages_seen);
        let stated = self.stored.pages.filter(|_| is_over);
        let stated = stated.map_or(0, |pages| pages.all.min(self.most_pages()));
        passed.max(stated).saturating_sub(self.pages_taken)
    }

    /// The number of pages, which if nothing states it follows from the usual size of one.
    pub(crate) fn likely_pages(&self) -> u64 {
        match (&self.walk, self.stored.pages) {
            (Some(_), None) => self.stored.uncompressed_bytes / USUAL_PAGE + 1,
            _ => self.most_pages().max(1),
        }
    }

    /// The number of pages, or unless they are all known a bound on it.
    fn most_pages(&self) -> u64 {
        if let (Some(known), None) = (&self.known, &self.walk) {
            return known.pages() as u64;
        }
        let fitting = (self.stored.bytes.end - self.stored.bytes.start) / SHORTEST_PAGE;
        fitting.min((self.stored.pages).map_or(self.stored.values, |pages| pages.all))
    }

    fn expects_dictionary(&self, known: &Indexed) -> bool {
        let marks = known.index.marks(known.next);
        self.chunk.purpose != Purpose::TestOfNulls
            && marks.map_or_else(
                || self.stored.expects_dictionary(known.next),
                |marks| marks.needs_dictionary,
            )
    }

    pub(super) fn offer(&self, merge_gap: usize) -> Option<Offer> {
        let Some(known) = self.known.as_ref().filter(|known| known.has_more()) else {
            return self.walk.as_ref()?.offer(merge_gap, &self.chunk);
        };
        (known.claims() < self.most_ready).then(|| {
            let mut offer = known.offer(merge_gap, &self.chunk);
            if self.expects_dictionary(known) {
                offer.len += self.dictionary_page.unclaimed_len();
            }
            offer
        })
    }

    pub(super) fn claim(&mut self, offer: Offer) {
        let next = self.known.as_ref().filter(|known| known.has_more());
        if next.is_some_and(|known| self.expects_dictionary(known)) {
            self.dictionary_page.claim();
        }
        match (&mut self.known, &mut self.walk) {
            (Some(known), _) if known.has_more() => known.claim(offer, &self.chunk),
            (_, Some(walk)) => walk.claim(offer),
            _ => unreachable!("it made the offer"),
        }
    }

    /// Goes back to where it stood before it claimed anything for this round.
    pub(super) fn withdraw_claims(&mut self) {
        self.dictionary_page.withdraw_claim();
        self.known.iter_mut().for_each(Indexed::withdraw_claims);
        self.walk.iter_mut().for_each(Walk::withdraw_claims);
    }

    /// Returns whether it claimed anything.
    pub(super) fn claim_missing_dictionary(&mut self) -> bool {
        if self.chunk.purpose != Purpose::TestOfNulls
            && self.ready.iter().any(Fetched::needs_dictionary)
        {
            self.dictionary_page.claim();
        }
        self.dictionary_page.request().is_some()
    }

    /// Settles the claims that the cache can, without a request.
    pub(super) fn consult_cache(&mut self) {
        if self.chunk.opener.shelf.is_some() {
            (self.dictionary_page).consult_cache(&self.dictionary, &self.chunk.opener);
            if let Some(known) = &mut self.known {
                known.consult_cache(&self.chunk);
            }
        }
    }

    /// At least as many as [`Self::requests`] gives.
    pub(super) fn most_requests(&self) -> usize {
        usize::from(self.dictionary_page.request().is_some())
            + self.known.as_ref().map_or(0, Indexed::claims)
            + usize::from(self.walk.is_some())
    }

    pub(super) fn requests(&self, out: &mut Vec<Request>) {
        out.extend(self.dictionary_page.request());
        self.known.iter().for_each(|known| known.requests(out));
        out.extend(self.walk.as_ref().and_then(Walk::request));
    }

    /// Takes the bytes of its own requests, and returns how many data pages they held.
    pub(super) fn receive(&mut self, parts: &mut impl Iterator<Item = Bytes>) -> Result<u64> {
        let before = self.ready.len();
        self.dictionary_page.receive(parts, &self.dictionary);
        let mut out = Delivery {
            chunk: &self.chunk,
            dictionary: &self.dictionary,
            pages: &mut self.ready,
        };
        if let Some(known) = &mut self.known {
            known.receive(parts, &mut out)?;
        }
        if let Some(walk) = &mut self.walk {
            walk.receive(parts, &mut self.dictionary_page, self.most_ready, &mut out)?;
        }
        let new = &self.ready[before..];
        self.pages_taken += new.len() as u64;
        Ok(new.iter().filter(|page| !page.is_cached()).count() as u64)
    }

    /// Drops its claims in place of receiving them, and returns how many pages they may have held.
    pub(super) fn forget_claims(&mut self) -> u64 {
        if self.dictionary_page.request().is_some() {
            self.dictionary_page = DictionaryPage::Absent;
        }
        let uncounted = self.most_pages().saturating_sub(self.pages_taken);
        let mut pages = self.known.as_mut().map_or(0, Indexed::forget_claims);
        if let Some(walk) = self.walk.as_mut().filter(|walk| walk.request().is_some()) {
            walk.forget_claims();
            pages = pages.max(uncounted);
        }
        self.pages_taken += pages;
        pages
    }
}

/// The walk through the pages that `index` does not know, if there are any.
fn rest_after(index: Option<&OffsetIndex>, stored: &Chunk, chunk: &ChunkPlan) -> Option<Walk> {
    let mut walk = Walk::new(stored, chunk);
    if let Some(index) = index {
        let (frontier, last) = (index.frontier()?, index.marks(index.len() - 1)?);
        let first_row = frontier.row - u64::from(!last.ends_row);
        if first_row >= chunk.rows.end {
            return None;
        }
        walk.resume(frontier);
        walk.seek(first_row, chunk);
    }
    Some(walk)
}
