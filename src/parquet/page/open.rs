//! Opens a data page in steps, since each may show its caller that it needs less of the next: the
//! page's rows, then its nulls, then its values as far as the last that is needed.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::body::Body;
use super::dictionary::Dictionary;
use super::levels::{DEFINITION, Levels, REPETITION};
use super::opener::Opener;
use super::plain::Counts;
use super::values::PageValues;
use crate::error::Result;
use crate::kernel::gather::{self, Bits};
use crate::memory::Lease;
use crate::parquet::format::{LevelLayout, PageHeader};

/// A data page as it was fetched.
pub(crate) struct StoredPage {
    pub(crate) offset: u64,
    pub(crate) header: PageHeader,
    pub(crate) layout: LevelLayout,
    /// What follows the header.
    pub(crate) body: Bytes,
    /// Its rows. In a repeated column with no offset index only opening the pages before it tells,
    /// and a row may go on in the next page.
    pub(crate) rows: Option<Range<u64>>,
    /// Whether it is known to end on the end of a row.
    pub(crate) ends_row: bool,
    pub(crate) dictionary: Arc<Dictionary>,
}

pub(crate) struct OpenPage {
    pub(crate) levels: Levels,
    /// The first entry of each row, and so the page's first. `None` if every entry is a row.
    pub(crate) starts: Option<Bits>,
    /// How many rows have an entry here.
    pub(crate) rows: usize,
    /// Whether its first row began in the page before.
    pub(crate) continues: bool,
    /// How many values it stores, once its nulls have been read.
    pub(crate) stored_values: usize,
    /// Those that were asked for. `None` if none were.
    pub(crate) values: Option<PageValues>,
    lease: Lease,
}

/// A page whose rows are known.
pub(crate) struct Opening<'a> {
    page: OpenPage,
    stored: &'a StoredPage,
    opener: &'a Opener,
    body: Body<'a>,
}

impl<'a> Opening<'a> {
    /// `may_stop_early` says that the page's end is unlikely to be needed.
    pub(crate) fn new(
        stored: &'a StoredPage,
        opener: &'a Opener,
        may_stop_early: bool,
    ) -> Result<Self> {
        #[cfg(test)]
        opener.workspace.before_page.as_ref().inspect(|hook| hook());
        opener.verify(&stored.header, &stored.body)?;
        let (ahead, is_marked) = match stored.layout {
            LevelLayout::Inside(_) => (0, true),
            LevelLayout::Ahead {
                lens: [repetition, definition],
                values_are_compressed,
            } => (repetition + definition, values_are_compressed),
        };
        let len = stored.header.uncompressed_len.saturating_sub(ahead);
        let mut body = match is_marked {
            true => Body::new(&stored.body, ahead, len, may_stop_early, opener)?,
            false => Body::unmarked(&stored.body, ahead, len, opener)?,
        };
        let mut levels = Levels::unread(stored.header.values, opener)?;
        levels.read(REPETITION, stored.layout, &stored.body, &mut body)?;

        let mut lease = opener.budget().lease();
        let mut starts = levels.opens(0).map(|opens| lease.copy(opens)).transpose()?;
        let continued = starts
            .as_mut()
            .filter(|starts| starts.len() > 0 && !starts.get(0));
        let continues = continued.map(|starts| starts.set(0)).is_some();
        let page = OpenPage {
            rows: ones(starts.as_ref(), levels.entries()),
            stored_values: 0,
            values: None,
            levels,
            starts,
            continues,
            lease,
        };
        Ok(Self {
            page,
            stored,
            opener,
            body,
        })
    }

    /// As much of the page as has been read.
    pub(crate) fn page(&self) -> &OpenPage {
        &self.page
    }

    pub(crate) fn read_nulls(&mut self) -> Result<()> {
        let (levels, stored) = (&mut self.page.levels, self.stored);
        levels.read(DEFINITION, stored.layout, &stored.body, &mut self.body)?;
        self.page.stored_values = ones(levels.present(), levels.entries());
        Ok(())
    }

    /// Opens the first `needed` values, which are none unless the nulls have been read. `before` is
    /// the last value of the page before, if this one may borrow from it.
    pub(crate) fn finish(self, needed: usize, before: &[u8]) -> Result<OpenPage> {
        let Self {
            mut page,
            stored,
            opener,
            body,
        } = self;
        if needed > 0 {
            let all = page.stored_values;
            let (counts, lease) = (Counts { all, needed }, &mut page.lease);
            let (header, dictionary) = (&stored.header, &stored.dictionary);
            let values = PageValues::open(body, header, dictionary, counts, before, opener, lease);
            page.values = Some(values?);
        }
        Ok(page)
    }
}

/// How many of `entries` a mask marks. `None` marks all.
fn ones(mask: Option<&Bits>, entries: usize) -> usize {
    mask.map_or(entries, |mask| gather::count(mask.all()))
}
