//! A wanted page, and what is known of its place among the rows.

use std::ops::Range;
use std::sync::Arc;

use crate::parquet::cache::Pinned;
use crate::parquet::format::Encoding;
use crate::parquet::page::{Dictionary, OpenPage, StoredPage};

pub(crate) struct FoundPage {
    /// Where it lies in the file, its header included.
    pub(crate) bytes: Range<u64>,
    /// Every row that has an entry in it. In a repeated column that has not been walked and has no
    /// offset index, only opening it tells.
    pub(crate) rows: Option<Range<u64>>,
    /// The first row that no earlier page has begun, unless only opening those tells.
    pub(crate) first_begun: Option<u64>,
    /// Whether it is known to end on the end of a row.
    pub(crate) ends_row: bool,
    pub(crate) dictionary: Arc<Dictionary>,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    Stored(StoredPage),
    Cached(Pinned<OpenPage>),
}

impl Content {
    pub(crate) fn needs_dictionary(&self) -> bool {
        match self {
            Self::Stored(page) => page.header.encoding == Encoding::Dictionary,
            Self::Cached(page) => page.needs_dictionary(),
        }
    }

    pub(crate) fn stored(&self) -> Option<&StoredPage> {
        match self {
            Self::Stored(page) => Some(page),
            Self::Cached(_) => None,
        }
    }
}
