//! The wanted pages of a column chunk that has an offset index.

use std::sync::Arc;

use bytes::Bytes;

use super::delivery::{Delivery, Offer};
use super::requests::Request;
use crate::error::{Error, Remedy, Result};
use crate::parquet::format::{OffsetIndex, PageHeader, PageKind};
use crate::parquet::page::StoredPage;
use crate::parquet::plan::ChunkPlan;

pub(super) struct Indexed {
    pub(super) index: Arc<OffsetIndex>,
    /// The first wanted page that is not yet claimed, or the number of pages.
    pub(super) next: usize,
    /// Its first wanted row.
    next_row: u64,
    /// The pages of this round, and the cost of each.
    claimed: Vec<(usize, usize)>,
}

impl Indexed {
    pub(super) fn new(index: Arc<OffsetIndex>) -> Self {
        Self {
            index,
            next: 0,
            next_row: 0,
            claimed: Vec::new(),
        }
    }

    pub(super) fn pages(&self) -> usize {
        self.index.len()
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

    pub(super) fn offer(&self, merge_gap: usize) -> Option<Offer> {
        let bytes = (self.next < self.index.len()).then(|| self.index.bytes(self.next))?;
        let gap = self
            .claimed
            .last()
            .map(|&(last, _)| bytes.start - self.index.bytes(last).end);
        Some(Offer {
            row: self.next_row,
            len: (bytes.end - bytes.start) as usize,
            gap: gap.filter(|&gap| gap <= merge_gap as u64).unwrap_or(0) as usize,
        })
    }

    pub(super) fn claim(&mut self, offer: Offer, chunk: &ChunkPlan) {
        self.claimed.push((self.next, offer.len + offer.gap));
        let last_row = self.index.rows(self.next).end - 1;
        if !self.ends_row(self.next, chunk) && chunk.next_wanted(last_row) == last_row {
            // Only the next page can show that the row is whole.
            (self.next, self.next_row) = (self.next + 1, last_row);
        } else {
            self.seek(last_row + 1, chunk);
        }
    }

    /// Whether a page is known to end on the end of a row.
    fn ends_row(&self, page: usize, chunk: &ChunkPlan) -> bool {
        chunk.leaf().highest[0] == 0 || chunk.indexes_whole_rows || page + 1 == self.index.len()
    }

    pub(super) fn requests(&self, out: &mut Vec<Request>) {
        // The rows of every page but the last end before those of the next round begin.
        let pages = self.claimed.iter().enumerate();
        out.extend(pages.map(|(turn, &(page, _))| Request {
            is_lasting: turn + 1 == self.claimed.len(),
            ..self.index.bytes(page).into()
        }));
    }

    /// Returns how many pages were claimed.
    pub(super) fn forget_claims(&mut self) -> u64 {
        self.claimed.drain(..).count() as u64
    }

    pub(super) fn receive(
        &mut self,
        parts: &mut impl Iterator<Item = Bytes>,
        mut out: Delivery<'_>,
    ) -> Result<()> {
        for (&(page, cost), bytes) in self.claimed.iter().zip(parts) {
            let stored = self.stored_page(page, &bytes, &out).ok_or_else(|| {
                let error = Error::corrupt(
                    "it is not a data page of the length that the offset index says",
                );
                out.chunk.in_page(
                    self.index.bytes(page).start,
                    error.with_remedy(Remedy::PagesInTurn),
                )
            });
            out.push(stored, Some(self.index.rows(page)), cost)?;
        }
        self.claimed.clear();
        Ok(())
    }

    fn stored_page(&self, page: usize, bytes: &Bytes, out: &Delivery<'_>) -> Option<StoredPage> {
        let header = PageHeader::parse(bytes)
            .ok()?
            .filter(|header| header.page_len() == bytes.len())?;
        let PageKind::Data(layout) = header.kind else {
            return None;
        };
        Some(StoredPage {
            offset: self.index.bytes(page).start,
            body: bytes.slice(header.len..),
            rows: Some(self.index.rows(page)),
            ends_row: self.ends_row(page, out.chunk),
            dictionary: Arc::clone(out.dictionary),
            header,
            layout,
        })
    }
}
