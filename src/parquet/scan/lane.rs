//! One stored column of a scan: its decoder, and the pages that wait for it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::slot::Slot;
use super::workers::Helping;
use crate::error::Result;
use crate::parquet::column::{ColumnDecoder, Finished, Window};

pub(super) struct Lane {
    pub(super) decoder: ColumnDecoder,
    pub(super) queue: Queue,
    /// Its part of a batch, until the caller's thread collects it.
    pub(super) finished: Option<Finished>,
}

#[derive(Default)]
pub(super) struct Queue {
    slots: VecDeque<Arc<Slot>>,
    /// The read-ahead that they take up.
    pub(super) bytes: usize,
    /// About what the page that left it last takes once open.
    last_open_bytes: usize,
}

impl Lane {
    pub(super) fn new(decoder: ColumnDecoder) -> Self {
        Self {
            decoder,
            queue: Queue::default(),
            finished: None,
        }
    }

    pub(super) fn is_starved(&self, window: Window) -> bool {
        self.decoder.needs_page(window) && self.queue.slots.is_empty()
    }

    /// Gathers until it has the window, is full, or has run out of pages.
    pub(super) fn advance(&mut self, window: Window, helping: Helping<'_>) -> Result<()> {
        self.decoder.advance(window, |unread: Range<u64>, before| {
            let slot = self.queue.pop();
            slot.map(|slot| slot.take(unread, before, helping))
                .transpose()
        })
    }

    /// Lets go of its pages, and returns about how many bytes the open one had. It can gather no more.
    pub(super) fn close(&mut self) -> usize {
        let bytes = std::mem::take(&mut self.queue).last_open_bytes;
        if self.decoder.close_page() { bytes } else { 0 }
    }

    /// Passes over `rows` selected rows, after which `next` is the first.
    pub(super) fn skip(&mut self, rows: u64, next: u64) -> Result<()> {
        let is_passed = |slot: &Arc<Slot>| slot.rows.as_ref().is_some_and(|rows| rows.end <= next);
        while self.queue.slots.front().is_some_and(is_passed) {
            self.queue.pop();
        }
        self.decoder.skip(rows, next)
    }
}

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn extend(&mut self, slots: impl IntoIterator<Item = Arc<Slot>>) {
        let counted = slots.into_iter().inspect(|slot| self.bytes += slot.cost);
        self.slots.extend(counted);
    }

    fn pop(&mut self) -> Option<Arc<Slot>> {
        self.slots.pop_front().inspect(|slot| {
            self.bytes -= slot.cost;
            self.last_open_bytes = slot.open_bytes;
        })
    }
}
