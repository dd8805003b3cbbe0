//! The wanted pages of a column chunk, among those whose places are known.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::delivery::{Delivery, Offer};
use super::requests::Request;
use crate::error::{Error, Remedy, Result};
use crate::parquet::cache::Pinned;
use crate::parquet::format::{OffsetIndex, PageHeader, PageKind};
use crate::parquet::page::{OpenPage, StoredPage};
use crate::parquet::plan::{ChunkPlan, Content, FoundPage};

pub(super) struct Indexed {
    pub(super) index: Arc<OffsetIndex>,
    /// The first wanted page that is not yet claimed, or the number of pages.
    pub(super) next: usize,
    /// Its first wanted row.
    next_row: u64,
    /// The pages of this round.
    claimed: Vec<Claim>,
    /// The first wanted row of the first of them.
    claimed_row: u64,
    /// Empty, or what the cache has for each.
    cached: Vec<Option<Pinned<OpenPage>>>,
}

/// It is small, since a round's claims are counted only once they are all made.
struct Claim {
    page: u32,
    /// How many of its bytes are fetched.
    len: u32,
    cost: usize,
}

impl Indexed {
    pub(super) fn new(index: Arc<OffsetIndex>) -> Self {
        Self {
            index,
            next: 0,
            next_row: 0,
            claimed: Vec::new(),
            claimed_row: 0,
            cached: Vec::new(),
        }
    }

    pub(super) fn pages(&self) -> usize {
        self.index.len()
    }

    /// Whether a wanted page is still to be claimed.
    pub(super) fn has_more(&self) -> bool {
        self.next < self.index.len()
    }

    /// Moves to the first wanted page from `row` on, unless it is past that already.
    pub(super) fn seek(&mut self, row: u64, chunk: &ChunkPlan) {
        if row >= self.next_row {
            self.next_row = chunk.next_wanted(row);
            self.next = match self.next_row < chunk.rows.end {
                true => self.index.page_of(self.next_row).max(self.next),
                false => self.index.len(),
            };
        }
    }

    pub(super) fn claims(&self) -> usize {
        self.claimed.len()
    }

    /// There is a wanted page left.
    pub(super) fn offer(&self, merge_gap: usize, chunk: &ChunkPlan) -> Offer {
        let bytes = self.bytes_to_fetch(self.next, chunk);
        let gap = self
            .claimed
            .last()
            .map(|last| bytes.start - self.bytes_of(last).end);
        Offer {
            row: self.next_row,
            len: (bytes.end - bytes.start) as usize,
            gap: gap.filter(|&gap| gap <= merge_gap as u64).unwrap_or(0) as usize,
        }
    }

    pub(super) fn claim(&mut self, offer: Offer, chunk: &ChunkPlan) {
        if self.claimed.is_empty() {
            self.claimed_row = self.next_row;
        }
        let bytes = self.bytes_to_fetch(self.next, chunk);
        self.claimed.push(Claim {
            page: self.next as u32,
            len: (bytes.end - bytes.start) as u32,
            cost: offer.len + offer.gap,
        });
        let last_row = self.index.rows(self.next).end - 1;
        if !self.ends_row(self.next, chunk) && chunk.next_wanted(last_row) == last_row {
            // Only the next page can show that the row is whole.
            (self.next, self.next_row) = (self.next + 1, last_row);
        } else {
            self.seek(last_row + 1, chunk);
        }
    }

    pub(super) fn withdraw_claims(&mut self) {
        if let Some(first) = self.claimed.drain(..).next() {
            (self.next, self.next_row) = (first.page as usize, self.claimed_row);
        }
    }

    /// Settles the claims that the cache can, without a request.
    pub(super) fn consult_cache(&mut self, chunk: &ChunkPlan) {
        let find = |claim| OpenPage::find(self.bytes_of(claim).start, &chunk.opener);
        self.cached = self.claimed.iter().map(find).collect();
    }

    pub(super) fn requests(&self, out: &mut Vec<Request>) {
        // The rows of every page but the last end before those of the next round begin.
        let claims = self.claimed.iter().enumerate();
        let claims = claims.filter(|&(turn, _)| self.cached.get(turn).is_none_or(Option::is_none));
        out.extend(claims.map(|(turn, claim)| Request {
            is_lasting: turn + 1 == self.claimed.len(),
            ..self.bytes_of(claim).into()
        }));
    }

    /// Returns how many pages were claimed.
    pub(super) fn forget_claims(&mut self) -> u64 {
        self.claimed.drain(..).count() as u64
    }

    pub(super) fn receive(
        &mut self,
        parts: &mut impl Iterator<Item = Bytes>,
        out: &mut Delivery<'_>,
    ) -> Result<()> {
        let mut cached = std::mem::take(&mut self.cached).into_iter();
        for claim in &self.claimed {
            let page = claim.page as usize;
            let (bytes, rows) = (self.index.bytes(page), self.rows(page));
            let content = match cached.next().flatten() {
                Some(page) => Ok(Content::Cached(page)),
                None => stored_page(&parts.next().expect("it was requested"), &bytes)
                    .map_err(|error| out.chunk.in_page(bytes.start, error)),
            };
            let found = content.map(|content| FoundPage {
                rows: Some(rows.clone()),
                first_begun: Some(self.index.rows(page).start),
                ends_row: self.ends_row(page, out.chunk),
                dictionary: Arc::clone(out.dictionary),
                bytes,
                content,
            });
            out.push(found.map(Box::new), Some(rows), claim.cost)?;
        }
        self.claimed.clear();
        Ok(())
    }

    /// Every row that has an entry in a page.
    fn rows(&self, page: usize) -> Range<u64> {
        let continues = self.index.marks(page).is_some_and(|marks| marks.continues);
        let begun = self.index.rows(page);
        begun.start - u64::from(continues)..begun.end
    }

    fn bytes_of(&self, claim: &Claim) -> Range<u64> {
        let start = self.index.bytes(claim.page as usize).start;
        start..start + u64::from(claim.len)
    }

    fn bytes_to_fetch(&self, page: usize, chunk: &ChunkPlan) -> Range<u64> {
        let Range { start, end } = self.index.bytes(page);
        start..start + chunk.worth_fetching((end - start) as usize, &self.rows(page)) as u64
    }

    /// Whether a page is known to end on the end of a row.
    fn ends_row(&self, page: usize, chunk: &ChunkPlan) -> bool {
        match self.index.marks(page) {
            Some(marks) => marks.ends_row,
            None => {
                chunk.leaf().highest[0] == 0
                    || chunk.indexes_whole_rows
                    || page + 1 == self.index.len()
            }
        }
    }
}

/// `fetched` is the page at `bytes`, or its start.
fn stored_page(fetched: &Bytes, bytes: &Range<u64>) -> Result<Content> {
    let header = PageHeader::parse(fetched).ok().flatten();
    match header.filter(|header| header.page_len() as u64 == bytes.end - bytes.start) {
        Some(
            header @ PageHeader {
                kind: PageKind::Data(layout),
                ..
            },
        ) => Ok(Content::Stored(StoredPage {
            body: fetched.slice(header.len..),
            header,
            layout,
        })),
        _ => {
            let why = "it is not a data page of the length that the offset index says";
            Err(Error::corrupt(why).with_remedy(Remedy::PagesInTurn))
        }
    }
}
