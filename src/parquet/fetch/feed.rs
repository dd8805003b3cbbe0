//! The supply of one column chunk's wanted pages, in order, each with the dictionary it refers to.

use std::sync::Arc;

use bytes::Bytes;

use super::dictionary::DictionaryPage;
use super::indexed::Indexed;
use super::requests::Request;
use super::walk::Walk;
use super::{Fetched, Offer};
use crate::error::{Error, Result};
use crate::parquet::context::ChunkContext;
use crate::parquet::format::{Chunk, Encoding, OffsetIndex};

/// No page with its header is shorter.
const SHORTEST_PAGE: u64 = 16;
const USUAL_PAGE: u64 = 1 << 20;

pub(in crate::parquet) struct Feed {
    pub(in crate::parquet) chunk: Arc<ChunkContext>,
    pub(in crate::parquet) stored: Chunk,
    pages: Pages,
    dictionary: DictionaryPage,
    ready: Vec<Fetched>,
    pages_read: u64,
}

enum Pages {
    Indexed(Indexed),
    Walked(Walk),
}

impl Feed {
    pub(super) fn new(chunk: ChunkContext, stored: Chunk, index: Option<Arc<OffsetIndex>>) -> Self {
        let (pages, ahead) = match index.filter(|index| index.len() > 0) {
            Some(index) => {
                let ahead = stored.bytes.start..index.bytes(0).start;
                (Pages::Indexed(Indexed::new(index)), ahead)
            }
            None => (Pages::Walked(Walk::new(&stored, &chunk)), 0..0),
        };
        let dictionary = match ahead.is_empty() {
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
            dictionary,
        }
    }

    /// Gives up the rows before `row`.
    pub(in crate::parquet) fn seek(&mut self, row: u64) {
        match &mut self.pages {
            Pages::Indexed(pages) => pages.seek(row, &self.chunk),
            Pages::Walked(walk) => walk.seek(row, &self.chunk),
        }
    }

    /// The row that the next bytes are for, unless all that is wanted has been fetched.
    pub(in crate::parquet) fn next_row(&self) -> Option<u64> {
        self.offer(0).map(|offer| offer.row)
    }

    /// Claims for the next round what a decoder that has run out of pages needs.
    pub(in crate::parquet) fn claim_needed(&mut self) -> Result<()> {
        let offer = self.offer(0).ok_or_else(|| {
            let error = Error::corrupt("the column has fewer rows than its row group");
            self.chunk.leaf.in_column(error)
        })?;
        self.claim(offer);
        Ok(())
    }

    /// The pages that have been fetched since this was last called.
    pub(in crate::parquet) fn take_ready(&mut self) -> impl Iterator<Item = Fetched> {
        self.ready.drain(..).map(|mut fetched| {
            if let Ok(page) = &mut fetched.page
                && page.header.encoding == Encoding::Dictionary
            {
                page.dictionary = Some(self.dictionary.get());
            }
            fetched
        })
    }

    /// The pages that have been passed over, and with `is_over` those that never will be reached.
    pub(in crate::parquet) fn pages_skipped(&self, is_over: bool) -> u64 {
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
    pub(in crate::parquet) fn likely_pages(&self) -> u64 {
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
            Pages::Indexed(pages) => pages.offer(merge_gap).map(|mut offer| {
                if self.stored.expects_dictionary(pages.next) {
                    offer.len += self.dictionary.unclaimed_len();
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
                    self.dictionary.claim();
                }
                pages.claim(offer, &self.chunk);
            }
            Pages::Walked(walk) => walk.claim(offer),
        }
    }

    pub(super) fn claim_missing_dictionary(&mut self) {
        let mut pages = self
            .ready
            .iter()
            .filter_map(|fetched| fetched.page.as_ref().ok());
        if pages.any(|page| page.header.encoding == Encoding::Dictionary) {
            self.dictionary.claim();
        }
    }

    pub(super) fn requests(&self, out: &mut Vec<Request>) {
        out.extend(self.dictionary.request());
        match &self.pages {
            Pages::Indexed(pages) => pages.requests(out),
            Pages::Walked(walk) => out.extend(walk.request()),
        }
    }

    /// Takes the bytes of its own requests, and returns how many data pages they held.
    pub(super) fn receive(&mut self, parts: &mut impl Iterator<Item = Bytes>) -> u64 {
        let before = self.ready.len();
        self.dictionary.receive(parts);
        match &mut self.pages {
            Pages::Indexed(pages) => pages.receive(parts, &self.chunk, &mut self.ready),
            Pages::Walked(walk) => {
                walk.receive(parts, &self.chunk, &mut self.dictionary, &mut self.ready)
            }
        }
        let pages = (self.ready.len() - before) as u64;
        self.pages_read += pages;
        pages
    }

    /// Drops its claims in place of receiving them, and returns how many pages they may have held.
    pub(super) fn forget_claims(&mut self) -> u64 {
        if self.dictionary.request().is_some() {
            self.dictionary = DictionaryPage::Absent;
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
