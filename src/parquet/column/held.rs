//! The rows of a column that have been gathered, and have not yet left in a batch.
//!
//! Taking rows out costs no more than a few times their size, however many stay behind, and what is
//! taken has little unused room.

use std::ops::Range;

use super::dense::{Dense, Origin};
use crate::error::Result;
use crate::kernel::gather;
use crate::parquet::page::{Levels, Opener};

/// Copying this much, or leaving it unused, is not worth avoiding.
const SMALL: usize = 2 << 10;

pub(super) struct Held {
    pub(super) levels: Levels,
    pub(super) values: Dense,
    /// What lies before this has been copied out.
    first: Mark,
}

/// The start of a row.
#[derive(Clone, Copy, Default)]
struct Mark {
    entry: usize,
    value: usize,
}

impl Held {
    pub(super) fn new(opener: &Opener, origin: Origin) -> Self {
        Self {
            levels: Levels::new(opener),
            values: Dense::new(opener, origin),
            first: Mark::default(),
        }
    }

    /// Whether rows have been copied from its front. It then takes no more until the rest is short.
    pub(super) fn is_draining(&self) -> bool {
        self.first.entry > 0
    }

    /// The bytes that it would take in a batch.
    pub(super) fn bytes(&self, opener: &Opener) -> usize {
        let fixed = self
            .levels
            .entries()
            .saturating_mul(opener.leaf.entry_bytes());
        fixed.saturating_add(self.values.varying_bytes())
    }

    /// Takes out the first `rows` rows, or all if it holds no more.
    pub(super) fn take(&mut self, rows: usize, opener: &Opener) -> Result<Self> {
        let end = Mark {
            entry: self.levels.entries(),
            value: self.values.len,
        };
        let (first, split) = (self.first, self.after(self.first, rows));
        let bytes = |part: Range<Mark>| {
            (part.end.entry - part.start.entry) * opener.leaf.entry_bytes()
                + self
                    .values
                    .varying_bytes_of(part.start.value..part.end.value)
        };
        let ample = 2 * bytes(first..split) + SMALL;
        // The last row may be waiting for its next page, so it cannot be all that is left.
        if bytes(split..end) > ample && self.after(split, 1).entry < end.entry {
            self.first = split;
            return self.copy(first..split, opener);
        }
        let rest = self.copy(split..end, opener)?;
        let mut taken = std::mem::replace(self, rest);
        if taken.is_draining() || taken.values.lease.bytes() > ample {
            return taken.copy(first..split, opener);
        }
        taken.levels.truncate(split.entry);
        taken.values.truncate(split.value);
        Ok(taken)
    }

    /// The start of the row that is `rows` on, or the end.
    fn after(&self, from: Mark, rows: usize) -> Mark {
        let left = from.entry..self.levels.entries();
        let entries = match self.levels.opens(0) {
            Some(starts) => gather::nth(starts.slice(left.clone()), rows),
            None => rows.min(left.len()),
        };
        let entry = from.entry + entries;
        let value = match self.levels.present() {
            Some(_) if entry == left.end => self.values.len,
            Some(present) => from.value + gather::count(present.slice(from.entry..entry)),
            None => entry,
        };
        Mark { entry, value }
    }

    fn copy(&self, part: Range<Mark>, opener: &Opener) -> Result<Self> {
        let mut copy = Self::new(opener, self.values.origin.clone());
        let (entries, values) = (
            part.start.entry..part.end.entry,
            part.start.value..part.end.value,
        );
        if !entries.is_empty() {
            // Its nulls will need room too.
            copy.values
                .reserve(entries.len(), self.values.varying_bytes_of(values.clone()))?;
            copy.values.extend(&self.values, values);
            copy.levels.extend(&self.levels, entries)?;
        }
        Ok(copy)
    }
}
