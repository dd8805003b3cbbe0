//! The page stage: from a stored page to its selected levels and values. It does no I/O, and one
//! page does not depend on another, so any thread can do it.

mod body;
mod codec;
mod decoded;
mod delta;
mod dense;
mod dictionary;
mod hybrid;
mod levels;
mod plain;
mod prefixed;
mod slot;
mod values;
mod zstd;

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

pub(super) use self::decoded::Page;
pub(super) use self::dense::{Dense, DenseValues};
pub(super) use self::dictionary::Dictionary;
pub(super) use self::levels::Levels;
pub(super) use self::slot::Slot;
pub(super) use self::zstd::ZstdContexts;
use super::format::{Header, LevelLayout};
use crate::error::Result;

/// A data page as it was fetched.
pub(super) struct StoredPage {
    pub(super) offset: u64,
    pub(super) header: Header,
    pub(super) layout: LevelLayout,
    /// What follows the header.
    pub(super) body: Bytes,
    /// Its rows. In a repeated column with no offset index only decoding the pages before it tells,
    /// and a row may go on in the next page.
    pub(super) rows: Option<Range<u64>>,
    /// Whether it is known to end on the end of a row.
    pub(super) ends_row: bool,
    /// `None` if its encoding refers to none.
    pub(super) dictionary: Option<Result<Arc<Dictionary>>>,
}
