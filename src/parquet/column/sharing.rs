//! Whether a column's values stay codes, and the one dictionary that its batches then share.

use std::sync::Arc;

use super::convert::convert;
use super::dense::{BLOCK, Dense, DenseValues, Origin};
use super::select::SelectedPage;
use crate::columnar::Dictionary;
use crate::error::Result;
use crate::kernel::gather;
use crate::memory::{Charge, Lease};
use crate::parquet::page::{Opener, OwnedSpans, Plain, ValuesView};
use crate::parquet::plan::ChunkPlan;

/// Settled at the first page of a column chunk that refers to its dictionary, of which it has one.
#[derive(Default)]
pub(super) enum Sharing {
    #[default]
    Unsettled,
    Shared(Arc<Dictionary>, Lease),
    /// Each batch gets copies of the entries that it names.
    Copied,
}

impl Sharing {
    /// What the values of a page become, or `None` if it has none that are wanted. A shared
    /// dictionary takes the place of a batch's values, so it must fit their `allowance`.
    pub(super) fn origin(
        &mut self,
        page: &SelectedPage,
        chunk: &ChunkPlan,
        allowance: usize,
    ) -> Option<Origin> {
        let ValuesView::Indices(_, stored) = page.values()? else {
            return Some(Origin::Pages);
        };
        if let (Self::Unsettled, Plain::Spans(entries)) = (&*self, &stored.values) {
            let rank = |row| chunk.selection.rank(row);
            let rows = rank(chunk.rows.end).saturating_sub(rank(page.rows.start));
            let wanted = page.typical_entries(usize::try_from(rows).unwrap_or(usize::MAX));
            // A lookup must not pay for a whole dictionary. Nor may a read fail for one that finds
            // no room, or that holds a bad string which no selected row names.
            let pays = (1..=wanted).contains(&(entries.starts.len() - 1))
                && entries.data.len() <= allowance;
            let shared = pays.then(|| Self::share(entries, &chunk.opener).ok());
            *self = shared.flatten().unwrap_or(Self::Copied);
        }
        Some(match self {
            Self::Shared(dictionary, _) => Origin::Codes(Arc::clone(dictionary)),
            _ => Origin::Entries,
        })
    }

    /// Lays the entries out side by side, as a batch's values are.
    fn share(entries: &OwnedSpans, opener: &Opener) -> Result<Self> {
        let count = entries.starts.len() - 1;
        let blocks = || {
            let firsts = (0..count).step_by(BLOCK);
            firsts.map(|first| Vec::from_iter(first as u32..count.min(first + BLOCK) as u32))
        };
        let bytes = blocks().map(|block| gather::span_bytes(entries.view(), &block));
        let mut all = Dense::new(opener, Origin::Entries);
        all.reserve(count, bytes.sum())?;
        blocks().try_for_each(|block| all.push_spans(entries, &block))?;
        convert(&opener.leaf, &mut all, count)?;
        let DenseValues::Bytes { offsets, data } = all.values else {
            unreachable!("only byte arrays are coded");
        };
        let dictionary = Arc::new(Dictionary::new(offsets, data));
        Ok(Self::Shared(dictionary, all.lease))
    }
}

impl Drop for Sharing {
    /// Batches may keep the dictionary for longer than their reader answers for it.
    fn drop(&mut self) {
        if let Self::Shared(dictionary, lease) = self {
            dictionary.charge.get_or_init(|| Charge::new(lease.bytes()));
        }
    }
}
