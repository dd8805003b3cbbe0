//! Gathers one stored column's selected rows from its pages, a batch at a time.
//!
//! What it holds starts with the batch's first row. It may hold rows past the batch's end, when
//! another column ended the batch early, and the last of them may go on in the next page.

use std::ops::Range;
use std::sync::Arc;

use super::dense::Origin;
use super::finish::Finished;
use super::held::Held;
use super::select::{SelectedPage, Step};
use super::sharing::Sharing;
use crate::error::Result;
use crate::memory::Lease;
use crate::parquet::format::Chunk;
use crate::parquet::plan::ChunkPlan;
use crate::selection::Selection;

/// The rows of a batch. The first and the last are selected.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) first: u64,
    pub(crate) last: u64,
    /// How many are selected.
    pub(crate) rows: usize,
}

impl Window {
    /// The selected rows that have these ordinals, of which there is at least one.
    pub(crate) fn new(selection: &Selection, ordinals: Range<u64>) -> Self {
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

pub(crate) struct ColumnDecoder {
    chunk: Arc<ChunkPlan>,
    page: Option<Box<SelectedPage>>,
    /// Every selected row before this one has been gathered whole, or skipped.
    row: u64,
    /// The first row that no page so far has begun.
    unbegun_row: u64,
    held: Held,
    sharing: Sharing,
    /// The last value of the latest page that is chained to the next.
    before: (Vec<u8>, Lease),
    /// How many bytes it may hold before it ends a batch.
    pub(crate) allowance: usize,
    is_full: bool,
    /// The bytes that it has given to batches.
    pub(crate) given_bytes: usize,
    /// The mean length of an entry of the last batch, if lengths vary.
    last_mean_len: Option<usize>,
    /// The entries of the whole chunk, and its bytes when decompressed.
    whole: (usize, usize),
}

impl ColumnDecoder {
    pub(crate) fn new(chunk: &Arc<ChunkPlan>, stored: &Chunk, allowance: usize) -> Self {
        Self {
            chunk: Arc::clone(chunk),
            page: None,
            row: chunk.rows.start,
            unbegun_row: chunk.rows.start,
            held: Held::new(&chunk.opener, Origin::Pages),
            sharing: Sharing::default(),
            allowance,
            is_full: false,
            before: (Vec::new(), chunk.budget().lease()),
            given_bytes: 0,
            last_mean_len: None,
            whole: (stored.values as usize, stored.uncompressed_bytes as usize),
        }
    }

    pub(crate) fn has(&self, window: Window) -> bool {
        self.row > window.last
    }

    pub(crate) fn needs_page(&self, window: Window) -> bool {
        !self.has(window) && !self.is_full && self.page.is_none()
    }

    /// The row before which the batch has to end, if this column can take no more.
    pub(crate) fn full_at(&self) -> Option<u64> {
        self.is_full.then_some(self.row)
    }

    /// Gathers until it has the window, is full, or has run out of pages.
    ///
    /// `next_page` gets the last two arguments of [`SelectedPage::open`].
    pub(crate) fn advance(
        &mut self,
        window: Window,
        mut next_page: impl FnMut(Range<u64>, &[u8]) -> Result<Option<Box<SelectedPage>>>,
    ) -> Result<()> {
        self.row = self.row.max(window.first);
        while !self.has(window) && !self.is_full {
            let Some(mut page) = self.page.take() else {
                let Some(page) = next_page(self.row..self.unbegun_row, &self.before.0)? else {
                    break;
                };
                self.unbegun_row = page.rows.end;
                self.page = Some(page);
                continue;
            };
            let mut row = page.next_row(self.row, &self.chunk);
            if row < page.wanted_end && row <= window.last {
                let gathered = self.gather(&mut page, row, window);
                row = gathered.map_err(|error| self.chunk.in_page(page.offset, error))?;
            }
            if row < page.wanted_end {
                (self.row, self.page) = (row, Some(page));
            } else {
                self.row = self.row.max(page.complete_end());
                if let (Some(last), (before, lease)) = (page.last_value(), &mut self.before) {
                    before.clear();
                    lease.reserve(before, last.len())?;
                    before.extend_from_slice(last);
                }
            }
        }
        Ok(())
    }

    /// Lets go of its page, and returns whether it had one. It can gather no more afterwards.
    pub(crate) fn close_page(&mut self) -> bool {
        self.page.take().is_some()
    }

    /// Gives up the first `rows` rows that it holds, which are whole.
    pub(crate) fn finish(&mut self, rows: usize) -> Result<Finished> {
        let leaf = Arc::clone(self.chunk.leaf());
        let finished = self.take(rows);
        let finished = finished.and_then(|held| {
            self.given_bytes += held.bytes(&self.chunk.opener);
            self.last_mean_len = held
                .values
                .varying_bytes()
                .checked_div(held.levels.entries())
                .filter(|_| !held.values.holds_codes());
            Finished::new(&leaf, held.levels, held.values)
        });
        finished.map_err(|error| leaf.in_column(error))
    }

    /// Passes over `rows` selected rows, after which `next` is the first.
    pub(crate) fn skip(&mut self, rows: u64, next: u64) -> Result<()> {
        self.take(usize::try_from(rows).unwrap_or(usize::MAX))?;
        self.row = self.row.max(next);
        Ok(())
    }

    /// Gathers from `row` as far as the window, the page and the allowance go. Returns how far.
    fn gather(&mut self, page: &mut SelectedPage, row: u64, window: Window) -> Result<u64> {
        let is_first = row <= window.first;
        let room = self
            .allowance
            .checked_sub(self.held.bytes(&self.chunk.opener));
        if room.is_none() && !is_first || !self.admit(page, is_first)? {
            self.is_full = true;
            return Ok(row);
        }
        let mut end = page.seek(row, &self.chunk)?.min(window.last + 1);
        let mut step = page.step(end);
        // The last row goes in whether it fits or not.
        while end - row > 1 && !self.fits(page, &mut step, room.unwrap_or(0))? {
            end = row + (end - row) / 2;
            step = page.step(end);
        }
        if self.held.levels.entries() == 0 {
            self.make_room_for_batch(page, window.rows)?;
        } else if room.is_none() {
            self.make_room_for_vast_row();
        }
        page.gather(&step, &mut self.held.levels, &mut self.held.values)?;
        Ok(end)
    }

    /// A batch ends where a coded column turns from codes to values or back, unless that is inside
    /// its first row.
    fn admit(&mut self, page: &SelectedPage, is_first: bool) -> Result<bool> {
        if self.chunk.leaf().is_coded
            && let Some(origin) = self.sharing.origin(page, &self.chunk, self.allowance)
        {
            return self.held.values.admit(origin, is_first, &self.chunk.opener);
        }
        Ok(true)
    }

    /// Values are measured only where their bound leaves it in doubt.
    fn fits(&self, page: &SelectedPage, step: &mut Step, room: usize) -> Result<bool> {
        let fixed = step.entries.saturating_mul(self.chunk.leaf().entry_bytes());
        let Some(room) = room.checked_sub(fixed) else {
            return Ok(false);
        };
        if self.held.values.holds_codes() {
            return Ok(true);
        }
        if step.varying_bytes > room {
            page.measure(step, room)?;
        }
        Ok(step.varying_bytes <= room)
    }

    /// Room for the whole batch, so that no value is moved again as the buffers grow.
    fn make_room_for_batch(&mut self, page: &SelectedPage, rows: usize) -> Result<()> {
        // A dictionary's mean says little about which of its values are common.
        let mean_len = match self.last_mean_len {
            _ if self.held.values.holds_codes() => 0,
            Some(len) => page.mean_len().min(len + len / 2 + 1),
            None => page.mean_len(),
        };
        let fitting = self.allowance / (self.chunk.leaf().entry_bytes() + mean_len) + 1;
        let entries = page.typical_entries(rows).min(fitting);
        let bytes = (entries * mean_len).min(self.allowance);
        self.held.levels.reserve(entries)?;
        self.held.values.reserve(entries, bytes + bytes / 16)
    }

    /// A buffer is held twice while it grows. So a row that goes on and on gets room for the whole
    /// chunk while that still fits beside it, and may then take most of the memory limit.
    fn make_room_for_vast_row(&mut self) {
        let (budget, values) = (self.chunk.budget(), &mut self.held.values);
        let (entries, bytes) = self.whole;
        let width = self.chunk.leaf().physical.width();
        let (each, bytes) = width.map_or((4, bytes), |width| (width, 0));
        let (whole, share) = (
            entries.saturating_mul(each).saturating_add(bytes),
            budget.limit() / 16,
        );
        if (share..whole / 2).contains(&values.lease.bytes())
            && whole
                <= budget
                    .available()
                    .saturating_sub(share)
                    .min(i32::MAX as usize)
        {
            // It is only a guess, and the row may well fit without it.
            drop(values.reserve(
                entries.saturating_sub(values.len),
                bytes.saturating_sub(values.varying_bytes()),
            ));
        }
    }

    /// Takes out the first `rows` rows, or all if it holds no more.
    fn take(&mut self, rows: usize) -> Result<Held> {
        let taken = self.held.take(rows, &self.chunk.opener)?;
        self.is_full = self.held.is_draining();
        Ok(taken)
    }
}
