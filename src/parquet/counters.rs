//! What a read costs, counted as it goes or estimated beforehand.

use std::ops::{Index, IndexMut};

use crate::error::{Error, Result};

/// One measure of a reader's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counter {
    /// Bytes fetched for pages, merged gaps included.
    BytesRead,
    /// Byte ranges fetched for pages.
    Requests,
    /// Calls to the source for pages. Each carries one or more requests.
    RoundTrips,
    /// Bytes fetched for offset indexes, which the file then keeps for all its readers.
    IndexBytes,
    /// Data pages fetched.
    PagesRead,
    /// Data pages passed over, in the projected columns of the row groups that were entered.
    PagesSkipped,
    /// Rows returned.
    Rows,
    /// The most bytes held at once.
    PeakMemory,
}

const ALL: [Counter; 8] = [
    Counter::BytesRead,
    Counter::Requests,
    Counter::RoundTrips,
    Counter::IndexBytes,
    Counter::PagesRead,
    Counter::PagesSkipped,
    Counter::Rows,
    Counter::PeakMemory,
];

impl Counter {
    pub(crate) fn from_code(code: u32) -> Result<Self> {
        let counter = ALL.get(code as usize).copied();
        counter.ok_or_else(|| Error::invalid_argument(format_args!("{code} is not a counter")))
    }
}

/// A value for every counter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Counters([u64; ALL.len()]);

impl Index<Counter> for Counters {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}
