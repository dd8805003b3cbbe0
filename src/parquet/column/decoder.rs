//! Gathers one stored column's selected rows from its pages, a batch at a time.
//!
//! What it holds starts with the batch's first row. It may hold rows past the batch's end, when
//! another column ended the batch early, and the last of them may go on in the next page.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::leaf::Finished;
use crate::error::Result;
use crate::kernel::gather;
use crate::parquet::context::ChunkContext;
use crate::parquet::page::{Dense, Levels, Page, Slot};
use crate::parquet::workers::Helping;
use crate::selection::Selection;

/// The rows of a batch. The first and the last are selected.
#[derive(Clone, Copy)]
pub(in crate::parquet) struct Window {
    pub(in crate::parquet) first: u64,
    pub(in crate::parquet) last: u64,
    /// How many are selected.
    pub(in crate::parquet) rows: usize,
}

impl Window {
    /// The selected rows that have these ordinals, of which there is at least one.
    pub(in crate::parquet) fn new(selection: &Selection, ordinals: Range<u64>) -> Self {
        let row = |ordinal| {
            selection
                .select(ordinal)
                .expect("it is inside the selection")
        };
        Self {
            first: row(ordinals.start),
            last: row(ordinals.end - 1),
            rows: (ordinals.end - ordinals.start) as usize,
        }
    }
}

pub(in crate::parquet) struct Decoder {
    chunk: Arc<ChunkContext>,
    queue: VecDeque<Arc<Slot>>,
    /// The read-ahead that the queue takes up.
    pub(in crate::parquet) queued_bytes: usize,
    page: Option<Box<Page>>,
    /// Every selected row before this one has been gathered whole, or skipped.
    row: u64,
    /// The first row that no page so far has begun.
    unbegun_row: u64,
    held: Held,
    /// How many bytes it may hold before it ends a batch.
    allowance: usize,
    is_full: bool,
}

struct Held {
    levels: Levels,
    values: Dense,
}

impl Decoder {
    pub(in crate::parquet) fn new(chunk: &Arc<ChunkContext>, allowance: usize) -> Self {
        Self {
            chunk: Arc::clone(chunk),
            queue: VecDeque::new(),
            queued_bytes: 0,
            page: None,
            row: chunk.rows.start,
            unbegun_row: chunk.rows.start,
            held: Held::new(chunk),
            allowance,
            is_full: false,
        }
    }

    pub(in crate::parquet) fn push(&mut self, slot: Arc<Slot>) {
        self.queued_bytes += slot.cost;
        self.queue.push_back(slot);
    }

    pub(in crate::parquet) fn has(&self, window: Window) -> bool {
        self.row > window.last
    }

    pub(in crate::parquet) fn is_starved(&self, window: Window) -> bool {
        !self.has(window) && self.page.is_none() && self.queue.is_empty()
    }

    /// The row before which the batch has to end, if this column can take no more.
    pub(in crate::parquet) fn full_at(&self) -> Option<u64> {
        self.is_full.then_some(self.row)
    }

    /// Gathers until it has the window, is full, or has run out of pages.
    pub(in crate::parquet) fn advance(
        &mut self,
        window: Window,
        helping: Helping<'_>,
    ) -> Result<()> {
        self.row = self.row.max(window.first);
        while !self.has(window) && !self.is_full {
            let Some(mut page) = self.page.take() else {
                let Some(slot) = self.pop() else { break };
                let page = slot.take(self.row..self.unbegun_row, helping)?;
                self.unbegun_row = page.rows.end;
                self.page = Some(page);
                continue;
            };
            let mut row = self.row.max(page.rows.start);
            if row < page.wanted_end() && row <= window.last {
                let gathered = self.gather(&mut page, row, window);
                row = gathered.map_err(|error| self.chunk.in_page(page.offset, error))?;
            }
            if row < page.wanted_end() {
                (self.row, self.page) = (row, Some(page));
            } else {
                self.row = self.row.max(page.complete_end());
            }
        }
        Ok(())
    }

    /// Gives up the first `rows` rows that it holds, which are whole.
    pub(in crate::parquet) fn finish(&mut self, rows: usize) -> Result<Finished> {
        let leaf = Arc::clone(&self.chunk.leaf);
        let finished = self.take(rows);
        let finished = finished.and_then(|held| Finished::new(&leaf, held.levels, held.values));
        finished.map_err(|error| leaf.in_column(error))
    }

    /// Passes over `rows` selected rows, after which `next` is the first.
    pub(in crate::parquet) fn skip(&mut self, rows: u64, next: u64) -> Result<()> {
        self.take(usize::try_from(rows).unwrap_or(usize::MAX))?;
        self.row = self.row.max(next);
        let is_passed = |slot: &Arc<Slot>| slot.rows.as_ref().is_some_and(|rows| rows.end <= next);
        while self.queue.front().is_some_and(is_passed) {
            self.pop();
        }
        Ok(())
    }

    fn pop(&mut self) -> Option<Arc<Slot>> {
        let slot = self.queue.pop_front()?;
        self.queued_bytes -= slot.cost;
        Some(slot)
    }

    /// Gathers from `row` as far as the window, the page and the allowance go. Returns how far.
    fn gather(&mut self, page: &mut Page, row: u64, window: Window) -> Result<u64> {
        if !self.fits(0, 0) && row > window.first {
            self.is_full = true;
            return Ok(row);
        }
        page.seek(row);
        let mut end = page.wanted_end().min(window.last + 1);
        let mut step = page.step(end);
        // A step's bytes are only a bound, so the last rows go in one by one, fitting or not.
        while !self.fits(step.entries, step.varying_bytes) && end - row > 1 {
            end = row + (end - row) / 2;
            step = page.step(end);
        }
        let Held { levels, values } = &mut self.held;
        if levels.entries() == 0 {
            // Room for the whole batch, so that no value is moved again as the buffers grow.
            let (entries, bytes) = page.typical(window.rows);
            let most_entries = self.allowance / self.chunk.leaf.entry_bytes() + 1;
            levels.reserve(entries.min(most_entries))?;
            values.reserve(entries.min(most_entries), bytes.min(self.allowance))?;
        }
        page.gather(&step, levels, values)?;
        Ok(end)
    }

    fn fits(&self, more_entries: usize, more_varying_bytes: usize) -> bool {
        let entries = self.held.levels.entries() + more_entries;
        let varying = self.held.values.varying_bytes() + more_varying_bytes;
        let fixed = entries.saturating_mul(self.chunk.leaf.entry_bytes());
        fixed.saturating_add(varying) <= self.allowance
    }

    /// Takes out the first `rows` rows, or all if it holds no more.
    fn take(&mut self, rows: usize) -> Result<Held> {
        self.is_full = false;
        let mut taken = std::mem::replace(&mut self.held, Held::new(&self.chunk));
        let Held { levels, values } = &mut taken;
        let entry = levels
            .opens(0)
            .map_or(rows, |starts| gather::nth(starts.all(), rows));
        if entry < levels.entries() {
            let value = levels
                .present()
                .map_or(entry, |present| gather::count(present.slice(0..entry)));
            levels.split_off(entry, &mut self.held.levels)?;
            values.split_off(value, &mut self.held.values)?;
        }
        Ok(taken)
    }
}

impl Held {
    fn new(chunk: &ChunkContext) -> Self {
        Self {
            levels: Levels::new(chunk),
            values: Dense::new(chunk),
        }
    }
}
