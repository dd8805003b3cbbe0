//! Opens all of a page for a cache, with marks from which any of its rows is quickly reached.

use super::indices::STRIDE;
use super::open::{OpenPage, Opening, RowStart, StoredPage};
use super::opener::Opener;
use super::values::PageValues;
use crate::columnar::Physical;
use crate::error::Result;
use crate::parquet::cache::Pinned;
use crate::parquet::format::Encoding;

/// About how many level entries lie between two marks.
const ENTRIES_PER_MARK: usize = 4096;

impl OpenPage {
    /// The page that starts at `offset`, if the cache has it.
    pub(crate) fn find(offset: u64, opener: &Opener) -> Option<Pinned<Self>> {
        opener.shelf.as_ref()?.get(offset, opener.budget())
    }

    /// Opens a page and puts it in the cache, if there is one and the page suits it.
    pub(crate) fn keep(offset: u64, stored: &StoredPage, opener: &Opener) -> Option<Pinned<Self>> {
        let open = |budget| Self::whole(stored, &opener.lasting(budget));
        (opener.shelf.as_ref()?).keep(offset, sizes(stored, opener), opener.budget(), open)
    }

    fn whole(stored: &StoredPage, opener: &Opener) -> Result<Self> {
        let mut opening = Opening::new(stored, opener, false)?;
        opening.read_nulls()?;
        let count = opening.page().stored_values;
        let mut page = opening.finish(count, &[])?;
        if let Some(PageValues::Indices(indices)) = &mut page.values {
            indices.mark(count, &mut page.lease)?;
        }
        let entries = page.levels.entries();
        if entries > ENTRIES_PER_MARK && (page.starts.is_some() || page.present().is_some()) {
            let stride = (page.rows * ENTRIES_PER_MARK).div_ceil(entries);
            let mut marks = page.lease.vec(page.rows.div_ceil(stride))?;
            let mut at = RowStart::default();
            for row in (0..page.rows).step_by(stride) {
                at = page.locate(at, row);
                marks.push(at);
            }
            page.marks = marks;
        }
        Ok(page)
    }
}

/// The least and the most bytes that opening a whole page takes.
fn sizes(stored: &StoredPage, opener: &Opener) -> (usize, usize) {
    let (header, leaf) = (&stored.header, &opener.leaf);
    let (body, entries) = (
        header.uncompressed_len.max(stored.body.len()),
        header.values,
    );
    let values = match (header.encoding, leaf.physical) {
        (Encoding::Plain, Physical::ByteArray) => 4 * entries,
        (Encoding::Plain, Physical::Boolean | Physical::FixedBytes(_)) => body,
        (Encoding::Plain, _) => 0,
        (Encoding::Dictionary, _) => 8 * entries / STRIDE,
        _ => body + 8 * entries,
    };
    let masks = usize::from(leaf.highest[0]) + usize::from(leaf.highest[1]) + 2;
    let levels = entries + masks * (entries / 8 + 16);
    (body, body + values + levels + 512)
}
