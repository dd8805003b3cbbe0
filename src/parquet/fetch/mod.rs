//! The plan and fetch stages: which pages are wanted, and their bytes. All of it runs on the
//! caller's thread, in rounds that each make one call to the source.

mod chunks;
mod dictionary;
mod feed;
mod indexed;
mod requests;
mod round;
mod walk;

use std::ops::Range;

pub(super) use self::chunks::{IndexCache, open_feeds};
pub(super) use self::feed::Feed;
pub(super) use self::round::{Fetcher, Policy};
use super::page::StoredPage;
use crate::error::Result;

/// A wanted data page. One that is damaged fails the read only if the read gets to it.
pub(super) struct Fetched {
    pub(super) rows: Option<Range<u64>>,
    /// Its share of the read-ahead: its bytes, and any that were read to reach them.
    pub(super) cost: usize,
    pub(super) page: Result<StoredPage>,
}

/// The next bytes that a column could have fetched ahead.
#[derive(Clone, Copy)]
struct Offer {
    /// About where the read will need them.
    row: u64,
    len: usize,
    /// The unwanted bytes that would join them to what the column has claimed in this round.
    gap: usize,
}
