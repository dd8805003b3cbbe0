//! The wanted pages of a column chunk, where their places are not known: found by going from one
//! page header to the next. No byte is fetched twice.

use std::ops::Range;
use std::sync::Arc;

use bytes::{Buf, Bytes};

use super::delivery::{Delivery, Offer};
use super::dictionary::DictionaryPage;
use super::requests::Request;
use crate::error::{Error, Result};
use crate::parquet::format::{Chunk, Encoding, Frontier, Marks, PageHeader, PageKind};
use crate::parquet::page::{OpenPage, StoredPage};
use crate::parquet::plan::{ChunkPlan, Content, FoundPage};

/// Enough for a page header, unless it has long statistics.
const PROBE: usize = 512;
/// How much is offered at a time when it is not known where pages lie.
const BLOCK: usize = 32 << 10;
/// Reading a page up to this size costs less than a request that passes over it.
const SMALL_PAGE: usize = 8 << 10;

pub(super) struct Walk {
    /// As far as the chunk is known to go.
    bytes: Range<u64>,
    /// How far a page may start, and how far it may reach, while values are missing. parquet-mr up
    /// to 1.2.8 left the dictionary's header out of a chunk's size.
    farthest_start: u64,
    farthest_end: u64,
    /// Where the next page starts.
    offset: u64,
    /// The bytes in hand from `offset` on: less than a page, unless the walk is paused.
    held: Bytes,
    /// Whether it stopped because it had handed on as many pages as it may.
    is_paused: bool,
    /// How many bytes from `offset` on it takes to get further.
    needed: usize,
    /// How many bytes after `held` this round fetches.
    claimed: usize,
    /// The first row that no earlier page has begun. In a repeated column it is known only where the
    /// walk starts.
    row: Option<u64>,
    /// The first row that is still wanted.
    wanted_row: u64,
    values: u64,
    values_left: i64,
    /// The bytes that were fetched and passed over since the last wanted page.
    wasted: usize,
    /// How many pages in a row were wanted or small. After two, the next ones are likely to be.
    streak: usize,
    pub(super) pages_seen: u64,
}

enum Encountered {
    /// The page, and its share of the read-ahead.
    Wanted(Box<FoundPage>, usize),
    Passed,
    LacksBytes,
}

impl Walk {
    pub(super) fn new(stored: &Chunk, chunk: &ChunkPlan) -> Self {
        let is_small = stored.bytes.end - stored.bytes.start <= SMALL_PAGE as u64;
        Self {
            bytes: stored.bytes.clone(),
            offset: stored.bytes.start,
            held: Bytes::new(),
            is_paused: false,
            farthest_start: stored.bytes.end,
            farthest_end: stored.farthest_end,
            needed: PROBE,
            claimed: 0,
            row: Some(chunk.rows.start),
            wanted_row: chunk.rows.start,
            values: stored.values,
            values_left: stored.values as i64,
            wasted: 0,
            streak: if is_small { 2 } else { 0 },
            pages_seen: 0,
        }
    }

    /// Starts where an earlier walk ended.
    pub(super) fn resume(&mut self, frontier: Frontier) {
        (self.offset, self.row) = (frontier.offset, Some(frontier.row));
        self.values_left = self.values_left.saturating_sub_unsigned(frontier.values);
        self.allow_for_header(frontier.dictionary_header);
        self.pass(0);
    }

    pub(super) fn seek(&mut self, row: u64, chunk: &ChunkPlan) {
        if row >= self.wanted_row {
            self.wanted_row = chunk.next_wanted(row);
        }
        if self.wanted_row >= chunk.rows.end {
            self.survey(chunk);
            self.stop();
        }
    }

    pub(super) fn backlog(&self) -> usize {
        if self.is_paused { self.held.len() } else { 0 }
    }

    pub(super) fn offer(&self, merge_gap: usize, chunk: &ChunkPlan) -> Option<Offer> {
        if self.backlog() > 0 {
            return None;
        }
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

    pub(super) fn withdraw_claims(&mut self) {
        self.claimed = 0;
    }

    pub(super) fn request(&self) -> Option<Request> {
        (self.claimed > 0).then(|| self.rest(self.held.len() + self.claimed))
    }

    /// Passes over what was claimed, as if it held whole pages that were all wanted.
    pub(super) fn forget_claims(&mut self) {
        self.offset += std::mem::take(&mut self.claimed) as u64;
        (self.needed, self.streak) = (BLOCK, 2);
    }

    /// Goes on through the bytes in hand, until `out` has `most` pages.
    pub(super) fn receive(
        &mut self,
        parts: &mut impl Iterator<Item = Bytes>,
        dictionary: &mut DictionaryPage,
        most: usize,
        out: &mut Delivery<'_>,
    ) -> Result<()> {
        if std::mem::take(&mut self.claimed) > 0 {
            self.held = parts.next().expect("it was requested");
        } else if !self.is_paused {
            return Ok(());
        }
        self.is_paused = false;
        while !self.held.is_empty() {
            if out.pages.len() >= most {
                self.is_paused = true;
                break;
            }
            match self.step(dictionary, out) {
                Ok(Encountered::Wanted(page, cost)) => {
                    let rows = page.rows.clone();
                    out.push(Ok(page), rows, cost)?;
                }
                Ok(Encountered::Passed) => {}
                Ok(Encountered::LacksBytes) => break,
                Err(error) => {
                    let error = out.chunk.in_page(self.offset, error);
                    self.stop();
                    out.push(Err(error), None, 0)?;
                }
            }
        }
        Ok(())
    }

    /// Takes or passes over the page at `offset`.
    fn step(&mut self, dictionary: &mut DictionaryPage, out: &Delivery<'_>) -> Result<Encountered> {
        let chunk = out.chunk;
        let Some(header) = self.header()? else {
            self.needed = self.held.len() * 4 + PROBE;
            return Ok(Encountered::LacksBytes);
        };
        let (len, is_whole) = (header.page_len(), header.page_len() <= self.held.len());
        let layout = match header.kind {
            PageKind::Data(layout) if header.values > 0 => layout,
            PageKind::Dictionary => {
                *dictionary = match dictionary {
                    DictionaryPage::Given => DictionaryPage::Fetched,
                    DictionaryPage::Absent if is_whole => {
                        if !out.dictionary.find(self.offset, &chunk.opener) {
                            out.dictionary.fill(self.offset, &self.held.slice(..len));
                        }
                        DictionaryPage::Fetched
                    }
                    DictionaryPage::Absent => DictionaryPage::Located(self.rest(len)),
                    _ => return Err(Error::corrupt("the column chunk has a second dictionary")),
                };
                if let Some(trail) = &chunk.trail {
                    trail.pass_dictionary(self.offset..self.offset + len as u64, header.len);
                }
                self.allow_for_header(header.len);
                self.pass(len);
                return Ok(Encountered::Passed);
            }
            _ => {
                self.pass(len);
                return Ok(Encountered::Passed);
            }
        };
        let rows = self.flat_rows(&header, chunk);
        if let Some(rows) = &rows {
            chunk.check_rows(self.offset, rows, false)?;
        }
        let is_wanted = chunk.is_chained(&header)
            || rows.as_ref().is_none_or(|rows| self.wanted_row < rows.end);
        let cached = is_wanted
            .then(|| OpenPage::find(self.offset, &chunk.opener))
            .flatten();
        if is_wanted && !is_whole && cached.is_none() {
            let likely_rows = rows
                .clone()
                .unwrap_or_else(|| self.likely_rows(&header, chunk));
            let needed = chunk.worth_fetching(len, &likely_rows);
            if needed > self.held.len() {
                self.needed = needed + PROBE;
                return Ok(Encountered::LacksBytes);
            }
        }
        self.streak = match (is_wanted && cached.is_none() && is_whole) || len <= SMALL_PAGE {
            true => self.streak + 1,
            false => 0,
        };
        self.pages_seen += 1;
        let (first_begun, stored) = (self.row, self.held.slice(..len.min(self.held.len())));
        let bytes = self.offset..self.offset + len as u64;
        self.pass_data(&header, chunk);
        let ends_row = rows.is_some() || self.values_left == 0 || self.offset >= self.bytes.end;
        if let Some(rows) = &rows {
            self.seek(rows.end, chunk);
        }
        if !is_wanted {
            self.wasted += stored.len();
            return Ok(Encountered::Passed);
        }
        let fetched = || StoredPage {
            body: stored.slice(header.len..),
            header,
            layout,
        };
        let page = FoundPage {
            content: cached.map_or_else(|| Content::Stored(fetched()), Content::Cached),
            dictionary: Arc::clone(out.dictionary),
            bytes,
            first_begun,
            ends_row,
            rows,
        };
        let cost = stored.len() + std::mem::take(&mut self.wasted);
        Ok(Encountered::Wanted(Box::new(page), cost))
    }

    /// The rows of the page at `offset`, if the column does not repeat.
    fn flat_rows(&self, header: &PageHeader, chunk: &ChunkPlan) -> Option<Range<u64>> {
        let first = self.row.filter(|_| chunk.leaf().highest[0] == 0)?;
        Some(first..first + header.values as u64)
    }

    /// The rows of the page at `offset`, if all lists were of one length.
    fn likely_rows(&self, header: &PageHeader, chunk: &ChunkPlan) -> Range<u64> {
        let Range { start, end } = chunk.rows;
        let row = |values: f64| {
            let share = (values / self.values as f64).clamp(0.0, 1.0);
            start + (share * (end - start) as f64) as u64
        };
        let before = self.values as f64 - self.values_left as f64;
        row(before)..row(before + header.values as f64) + 1
    }

    /// Moves past a data page, and returns whether the trail has noted it.
    fn pass_data(&mut self, header: &PageHeader, chunk: &ChunkPlan) -> bool {
        let (rows, len) = (self.flat_rows(header, chunk), header.page_len());
        let is_noted = (chunk.trail.as_ref().zip(rows.as_ref())).is_some_and(|(trail, rows)| {
            let marks = Marks {
                continues: false,
                ends_row: true,
                needs_dictionary: header.encoding == Encoding::Dictionary,
            };
            trail.note(
                &(self.offset..self.offset + len as u64),
                rows,
                header.values,
                marks,
            )
        });
        self.values_left = self.values_left.saturating_sub(header.values as i64);
        self.row = rows.map(|rows| rows.end);
        self.pass(len);
        is_noted
    }

    /// Notes the pages after the last wanted one whose headers are in hand anyway.
    fn survey(&mut self, chunk: &ChunkPlan) {
        while !self.held.is_empty()
            && let Ok(Some(header)) = PageHeader::parse(&self.held)
            && matches!(header.kind, PageKind::Data(_))
            && header.values > 0
            && self.pass_data(&header, chunk)
        {}
    }

    fn allow_for_header(&mut self, len: usize) {
        self.farthest_start = self.farthest_end.min(self.farthest_start + len as u64);
    }

    /// The header at `offset`, or `None` for lack of bytes.
    fn header(&mut self) -> Result<Option<PageHeader>> {
        let header = PageHeader::parse(&self.held)?;
        let (end, farthest) = match header {
            Some(header) => (self.offset + header.page_len() as u64, self.farthest_end),
            None => (
                self.offset + self.held.len() as u64 + 1,
                self.farthest_start,
            ),
        };
        if end > self.bytes.end {
            if end > farthest || self.values_left <= 0 {
                return Err(Error::corrupt(
                    "the page goes past the end of its column chunk",
                ));
            }
            self.bytes.end = end.max(self.farthest_start);
        }
        Ok(header)
    }

    /// Moves past a page, of which only the start may be in hand.
    fn pass(&mut self, len: usize) {
        match len < self.held.len() {
            true => self.held.advance(len),
            false => self.held = Bytes::new(),
        }
        self.offset += len as u64;
        self.needed = PROBE;
        if self.offset >= self.bytes.end && self.values_left > 0 {
            self.bytes.end = self.bytes.end.max(self.farthest_start);
        }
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
