//! The wanted pages of a column chunk that has an offset index.

use std::sync::Arc;

use bytes::Bytes;

use super::requests::Request;
use super::{Fetched, Offer};
use crate::error::{Error, Result};
use crate::parquet::context::ChunkContext;
use crate::parquet::format::{Header, OffsetIndex, PageKind};
use crate::parquet::page::StoredPage;

pub(super) struct Indexed {
    index: Arc<OffsetIndex>,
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
    pub(super) fn seek(&mut self, row: u64, chunk: &ChunkContext) {
        if row >= self.next_row {
            self.next_row = chunk.reader.next_wanted(row);
            self.next = match self.next_row < chunk.rows.end {
                true => self.index.page_of(self.next_row),
                false => self.index.len(),
            };
        }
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

    pub(super) fn claim(&mut self, offer: Offer, chunk: &ChunkContext) {
        self.claimed.push((self.next, offer.len + offer.gap));
        self.seek(self.index.rows(self.next).end, chunk);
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
        chunk: &ChunkContext,
        out: &mut Vec<Fetched>,
    ) {
        for ((page, cost), bytes) in self.claimed.drain(..).zip(parts) {
            let offset = self.index.bytes(page).start;
            let stored = stored_page(&self.index, page, &bytes);
            out.push(Fetched {
                rows: Some(self.index.rows(page)),
                page: stored.map_err(|error| chunk.in_page(offset, error)),
                cost,
            });
        }
    }
}

fn stored_page(index: &OffsetIndex, page: usize, bytes: &Bytes) -> Result<StoredPage> {
    let header = Header::parse(bytes)?.filter(|header| header.page_len() <= bytes.len());
    let header =
        header.ok_or_else(|| Error::corrupt("the page is longer than the offset index says"))?;
    let PageKind::Data(layout) = header.kind else {
        return Err(Error::corrupt(
            "the offset index names a page that is not a data page",
        ));
    };
    Ok(StoredPage {
        offset: index.bytes(page).start,
        body: bytes.slice(header.len..header.page_len()),
        rows: Some(index.rows(page)),
        ends_row: true,
        dictionary: None,
        header,
        layout,
    })
}
