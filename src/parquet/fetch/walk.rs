//! The wanted pages of a column chunk that has no offset index, found by going from one page header
//! to the next. No byte is fetched twice.

use std::ops::Range;

use bytes::{Buf, Bytes};

use super::dictionary::DictionaryPage;
use super::requests::Request;
use super::{Fetched, Offer};
use crate::error::{Error, Result};
use crate::parquet::context::ChunkContext;
use crate::parquet::format::{Chunk, Header, PageKind};
use crate::parquet::page::{Dictionary, StoredPage};

/// Enough for a page header, unless it has long statistics.
const PROBE: usize = 512;
/// How much is offered at a time when it is not known where pages lie.
const BLOCK: usize = 32 << 10;
/// Reading a page up to this size costs less than a request that passes over it.
const SMALL_PAGE: usize = 8 << 10;

pub(super) struct Walk {
    bytes: Range<u64>,
    /// Where the next page starts.
    offset: u64,
    /// The bytes in hand from `offset` on: less than a page.
    held: Bytes,
    /// How many bytes from `offset` on it takes to get further.
    needed: usize,
    /// How many bytes after `held` this round fetches.
    claimed: usize,
    /// The first row of the next page, in a column that does not repeat.
    row: u64,
    /// The first row that is still wanted.
    wanted_row: u64,
    values_left: u64,
    /// The bytes that were fetched and passed over since the last wanted page.
    wasted: usize,
    /// How many pages in a row were wanted or small. After two, the next ones are likely to be.
    streak: usize,
    pub(super) pages_seen: u64,
}

impl Walk {
    pub(super) fn new(stored: &Chunk, chunk: &ChunkContext) -> Self {
        let is_small = stored.bytes.end - stored.bytes.start <= SMALL_PAGE as u64;
        Self {
            bytes: stored.bytes.clone(),
            offset: stored.bytes.start,
            held: Bytes::new(),
            needed: PROBE,
            claimed: 0,
            row: chunk.rows.start,
            wanted_row: chunk.rows.start,
            values_left: stored.values,
            wasted: 0,
            streak: if is_small { 2 } else { 0 },
            pages_seen: 0,
        }
    }

    pub(super) fn seek(&mut self, row: u64, chunk: &ChunkContext) {
        if row >= self.wanted_row {
            self.wanted_row = chunk.reader.next_wanted(row);
        }
        if self.wanted_row >= chunk.rows.end {
            self.stop();
        }
    }

    pub(super) fn offer(&self, merge_gap: usize, chunk: &ChunkContext) -> Option<Offer> {
        let have = self.held.len() + self.claimed;
        let start = self.offset + have as u64;
        let len = match self.needed.saturating_sub(have) {
            0 if merge_gap > 0 || self.streak >= 2 => BLOCK,
            missing => missing,
        };
        let len = self.bytes.end.saturating_sub(start).min(len as u64) as usize;
        let share = (start - self.bytes.start) as f64 / (self.bytes.end - self.bytes.start) as f64;
        let row = chunk.rows.start + (share * (chunk.rows.end - chunk.rows.start) as f64) as u64;
        (len > 0).then_some(Offer { row, len, gap: 0 })
    }

    pub(super) fn claim(&mut self, offer: Offer) {
        self.claimed += offer.len;
    }

    pub(super) fn request(&self) -> Option<Request> {
        (self.claimed > 0).then(|| self.rest(self.held.len() + self.claimed))
    }

    /// Passes over what was claimed, as if it held whole pages that were all wanted.
    pub(super) fn forget_claims(&mut self) {
        self.offset += std::mem::take(&mut self.claimed) as u64;
        (self.needed, self.streak) = (BLOCK, 2);
    }

    pub(super) fn receive(
        &mut self,
        parts: &mut impl Iterator<Item = Bytes>,
        chunk: &ChunkContext,
        dictionary: &mut DictionaryPage,
        out: &mut Vec<Fetched>,
    ) {
        if std::mem::take(&mut self.claimed) == 0 {
            return;
        }
        self.held = parts.next().expect("it was requested");
        while !self.held.is_empty() {
            match self.step(chunk, dictionary, out) {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => {
                    out.push(Fetched {
                        rows: None,
                        cost: 0,
                        page: Err(chunk.in_page(self.offset, error)),
                    });
                    self.stop();
                }
            }
        }
    }

    /// Takes or passes over the page at `offset`, or returns false for lack of bytes.
    fn step(
        &mut self,
        chunk: &ChunkContext,
        dictionary: &mut DictionaryPage,
        out: &mut Vec<Fetched>,
    ) -> Result<bool> {
        let left = self.bytes.end - self.offset;
        let header = match Header::parse(&self.held)? {
            Some(header) if header.page_len() as u64 <= left => header,
            None if (self.held.len() as u64) < left => {
                self.needed = self.held.len() * 4 + PROBE;
                return Ok(false);
            }
            _ => {
                return Err(Error::corrupt(
                    "the page goes past the end of its column chunk",
                ));
            }
        };
        let (len, is_whole) = (header.page_len(), header.page_len() <= self.held.len());
        let layout = match header.kind {
            PageKind::Data(layout) if header.values > 0 => layout,
            PageKind::Dictionary => {
                *dictionary = match dictionary {
                    DictionaryPage::Absent if is_whole => {
                        DictionaryPage::Fetched(Dictionary::new(&self.held))
                    }
                    DictionaryPage::Absent => DictionaryPage::Located(self.rest(len)),
                    _ => return Err(Error::corrupt("the column chunk has a second dictionary")),
                };
                return Ok(self.pass(len));
            }
            _ => return Ok(self.pass(len)),
        };
        let is_flat = chunk.leaf.highest[0] == 0;
        let rows = is_flat.then(|| self.row..self.row + header.values as u64);
        rows.as_ref()
            .map(|rows| chunk.check_rows(rows))
            .transpose()?;
        let is_wanted = rows.as_ref().is_none_or(|rows| self.wanted_row < rows.end);
        if is_wanted && !is_whole {
            self.needed = len + PROBE;
            return Ok(false);
        }
        self.values_left = self.values_left.wrapping_sub(header.values as u64);
        if is_wanted {
            let page = StoredPage {
                offset: self.offset,
                body: self.held.slice(header.len..len),
                ends_row: is_flat || self.values_left == 0 || len as u64 == left,
                rows: rows.clone(),
                dictionary: None,
                header,
                layout,
            };
            out.push(Fetched {
                rows: rows.clone(),
                cost: len + std::mem::take(&mut self.wasted),
                page: Ok(page),
            });
        } else {
            self.wasted += len.min(self.held.len());
        }
        self.streak = if is_wanted || len <= SMALL_PAGE {
            self.streak + 1
        } else {
            0
        };
        self.pages_seen += 1;
        self.pass(len);
        if let Some(rows) = rows {
            self.row = rows.end;
            self.seek(rows.end, chunk);
        }
        Ok(true)
    }

    /// Moves past a page, of which only the start may be in hand.
    fn pass(&mut self, len: usize) -> bool {
        match len < self.held.len() {
            true => self.held.advance(len),
            false => self.held = Bytes::new(),
        }
        self.offset += len as u64;
        self.needed = PROBE;
        true
    }

    /// The request that extends what is held to `len` bytes.
    fn rest(&self, len: usize) -> Request {
        Request {
            range: self.offset + self.held.len() as u64..self.offset + len as u64,
            prefix: self.held.clone(),
            is_lasting: true,
        }
    }

    fn stop(&mut self) {
        (self.offset, self.held) = (self.bytes.end, Bytes::new());
    }
}
