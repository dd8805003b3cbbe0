//! The supply of one column chunk's wanted pages, in order, each with the dictionary it refers to.

use std::sync::Arc;

use bytes::Bytes;

use super::delivery::{Delivery, Fetched, Offer};
use super::dictionary::DictionaryPage;
use super::indexed::Indexed;
use super::requests::Request;
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::parquet::format::{Chunk, OffsetIndex};
use crate::parquet::page::Dictionary;
use crate::parquet::plan::ChunkPlan;

/// No page with its header is shorter.
const SHORTEST_PAGE: u64 = 16;
const USUAL_PAGE: u64 = 1 << 20;

pub(crate) struct Feed {
    pub(crate) chunk: Arc<ChunkPlan>,
    pub(crate) stored: Chunk,
    pages: Pages,
    dictionary_page: DictionaryPage,
    dictionary: Arc<Dictionary>,
    ready: Vec<Fetched>,
    /// The most pages that the next round may add, which bounds what they take beside their bytes.
    pub(crate) most_ready: usize,
    pages_read: u64,
}

enum Pages {
    Indexed(Indexed),
    Walked(Walk),
}

impl Feed {
    pub(super) fn new(chunk: ChunkPlan, stored: Chunk, index: Option<Arc<OffsetIndex>>) -> Self {
        let (pages, ahead) = match index {
            Some(index) => {
                let ahead = stored.bytes.start..index.bytes(0).start;
                (Pages::Indexed(Indexed::new(index)), ahead)
            }
            None => (Pages::Walked(Walk::new(&stored, &chunk)), 0..0),
        };
        let dictionary_page = match ahead.is_empty() {
            true => DictionaryPage::Absent,
            false => DictionaryPage::Located(Request {
                is_lasting: true,
                ..ahead.into()
            }),
        };
        Self {
            chunk: Arc::new(chunk),
            ready: Vec::new(),
            pages_read: 0,
            stored,
            pages,
            dictionary_page,
            dictionary: Arc::default(),
            most_ready: 1,
        }
    }

    pub(crate) fn index(&self) -> Option<&Arc<OffsetIndex>> {
        match &self.pages {
            Pages::Indexed(pages) => Some(&pages.index),
            Pages::Walked(_) => None,
        }
    }

    /// The bytes of whole pages that it has fetched and not yet handed on.
    pub(crate) fn backlog(&self) -> usize {
        match &self.pages {
            Pages::Indexed(_) => 0,
            Pages::Walked(walk) => walk.backlog(),
        }
    }

    /// Gives up the rows before `row`.
    pub(crate) fn seek(&mut self, row: u64) {
        match &mut self.pages {
            Pages::Indexed(pages) => pages.seek(row, &self.chunk),
            Pages::Walked(walk) => walk.seek(row, &self.chunk),
        }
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

    /// The pages that have been fetched since this was last called.
    pub(crate) fn take_ready(&mut self) -> Vec<Fetched> {
        std::mem::take(&mut self.ready)
    }

    /// The pages that have been passed over, and with `is_over` those that never will be reached.
    pub(crate) fn pages_skipped(&self, is_over: bool) -> u64 {
        let stated = self
            .stored
            .pages
            .filter(|_| is_over)
            .map_or(0, |pages| pages.all);
        let passed = match &self.pages {
            Pages::Indexed(pages) if is_over => pages.pages() as u64,
            Pages::Indexed(pages) => pages.next as u64,
            Pages::Walked(walk) => walk.pages_seen.max(stated.min(self.most_pages())),
        };
        passed.saturating_sub(self.pages_read)
    }

    /// The number of pages, which if nothing states it follows from the usual size of one.
    pub(crate) fn likely_pages(&self) -> u64 {
        match (&self.pages, self.stored.pages) {
            (Pages::Walked(_), None) => self.stored.uncompressed_bytes / USUAL_PAGE + 1,
            _ => self.most_pages().max(1),
        }
    }

    /// The number of pages, or without an offset index a bound on it.
    fn most_pages(&self) -> u64 {
        if let Pages::Indexed(pages) = &self.pages {
            return pages.pages() as u64;
        }
        let fitting = (self.stored.bytes.end - self.stored.bytes.start) / SHORTEST_PAGE;
        fitting.min(
            self.stored
                .pages
                .map_or(self.stored.values, |pages| pages.all),
        )
    }

    pub(super) fn offer(&self, merge_gap: usize) -> Option<Offer> {
        match &self.pages {
            Pages::Indexed(pages) if pages.claims() >= self.most_ready => None,
            Pages::Indexed(pages) => pages.offer(merge_gap).map(|mut offer| {
                if self.stored.expects_dictionary(pages.next) {
                    offer.len += self.dictionary_page.unclaimed_len();
                }
                offer
            }),
            Pages::Walked(walk) => walk.offer(merge_gap, &self.chunk),
        }
    }

    pub(super) fn claim(&mut self, offer: Offer) {
        match &mut self.pages {
            Pages::Indexed(pages) => {
                if self.stored.expects_dictionary(pages.next) {
                    self.dictionary_page.claim();
                }
                pages.claim(offer, &self.chunk);
            }
            Pages::Walked(walk) => walk.claim(offer),
        }
    }

    /// Returns whether it claimed anything.
    pub(super) fn claim_missing_dictionary(&mut self) -> bool {
        if self.ready.iter().any(Fetched::needs_dictionary) {
            self.dictionary_page.claim();
        }
        self.dictionary_page.request().is_some()
    }

    /// At least as many as [`Self::requests`] gives.
    pub(super) fn most_requests(&self) -> usize {
        usize::from(self.dictionary_page.request().is_some())
            + match &self.pages {
                Pages::Indexed(pages) => pages.claims(),
                Pages::Walked(_) => 1,
            }
    }

    pub(super) fn requests(&self, out: &mut Vec<Request>) {
        out.extend(self.dictionary_page.request());
        match &self.pages {
            Pages::Indexed(pages) => pages.requests(out),
            Pages::Walked(walk) => out.extend(walk.request()),
        }
    }

    /// Takes the bytes of its own requests, and returns how many data pages they held.
    pub(super) fn receive(&mut self, parts: &mut impl Iterator<Item = Bytes>) -> Result<u64> {
        let before = self.ready.len();
        self.dictionary_page.receive(parts, &self.dictionary);
        let out = Delivery {
            chunk: &self.chunk,
            dictionary: &self.dictionary,
            pages: &mut self.ready,
        };
        match &mut self.pages {
            Pages::Indexed(pages) => pages.receive(parts, out)?,
            Pages::Walked(walk) => {
                walk.receive(parts, &mut self.dictionary_page, self.most_ready, out)?
            }
        }
        let pages = (self.ready.len() - before) as u64;
        self.pages_read += pages;
        Ok(pages)
    }

    /// Drops its claims in place of receiving them, and returns how many pages they may have held.
    pub(super) fn forget_claims(&mut self) -> u64 {
        if self.dictionary_page.request().is_some() {
            self.dictionary_page = DictionaryPage::Absent;
        }
        let uncounted = self.most_pages() - self.pages_read;
        let pages = match &mut self.pages {
            Pages::Indexed(pages) => pages.forget_claims(),
            Pages::Walked(walk) => {
                walk.forget_claims();
                uncounted
            }
        };
        self.pages_read += pages;
        pages
    }
}
