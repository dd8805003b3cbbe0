//! The pages that a walk has met, from which a later read can jump to them.
//!
//! A flat column's are noted from their headers, and a repeated one's when their levels are read.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::memory::{Budget, Lease};
use crate::panic::lock;
use crate::parquet::format::{Chunk, Frontier, Marks, OffsetIndex, WalkedPage};

pub(crate) struct Trail {
    earlier: Option<Arc<OffsetIndex>>,
    /// The byte and the row that no page may pass.
    ends: (u64, u64),
    most_pages: usize,
    steps: Mutex<Steps>,
}

struct Steps {
    pages: Vec<WalkedPage>,
    frontier: Frontier,
    lease: Lease,
}

impl Trail {
    /// It goes on from the end of `earlier`, and takes up to `room` bytes.
    pub(crate) fn new(
        earlier: Option<Arc<OffsetIndex>>,
        stored: &Chunk,
        rows: &Range<u64>,
        room: usize,
        budget: &Arc<Budget>,
    ) -> Self {
        let frontier = earlier.as_ref().and_then(|earlier| earlier.frontier());
        let steps = Steps {
            pages: Vec::new(),
            frontier: frontier.unwrap_or(Frontier {
                offset: stored.bytes.start,
                row: rows.start,
                values: 0,
                dictionary_header: 0,
            }),
            lease: budget.lease(),
        };
        Self {
            earlier,
            ends: (stored.bytes.end, rows.end),
            most_pages: room / (3 * size_of::<WalkedPage>()),
            steps: Mutex::new(steps),
        }
    }

    /// Notes the dictionary page, if it is the chunk's first.
    pub(crate) fn pass_dictionary(&self, bytes: Range<u64>, header_len: usize) {
        let frontier = &mut lock(&self.steps).frontier;
        if frontier.offset == bytes.start && frontier.values == 0 {
            (frontier.offset, frontier.dictionary_header) = (bytes.end, header_len);
        }
    }

    /// Notes a data page and the rows that begin in it. Returns false if it does not follow the last
    /// one, does not fit its chunk, or finds no room.
    pub(crate) fn note(
        &self,
        bytes: &Range<u64>,
        begun: &Range<u64>,
        values: usize,
        marks: Marks,
    ) -> bool {
        let Steps {
            pages,
            frontier,
            lease,
        } = &mut *lock(&self.steps);
        let is_noted = (bytes.start, begun.start) == (frontier.offset, frontier.row)
            && bytes.end <= self.ends.0
            && begun.end <= self.ends.1
            && pages.len() < self.most_pages
            && lease
                .reserve(pages, if pages.is_empty() { 4 } else { 1 })
                .is_ok();
        if is_noted {
            pages.push(WalkedPage {
                offset: bytes.start,
                first_begun: begun.start,
                marks,
            });
            (frontier.offset, frontier.row) = (bytes.end, begun.end);
            frontier.values += values as u64;
        }
        is_noted
    }

    /// All the pages that are known now, if there are new ones.
    pub(crate) fn map(&self) -> Option<OffsetIndex> {
        let steps = lock(&self.steps);
        let map = || OffsetIndex::walked(self.earlier.as_deref(), &steps.pages, steps.frontier);
        (!steps.pages.is_empty()).then(map)?.ok()
    }
}
