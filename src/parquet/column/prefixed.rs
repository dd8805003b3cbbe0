//! Goes forwards through a DELTA_BYTE_ARRAY page, and keeps only the latest value.

use super::dense::Dense;
use crate::error::Result;
use crate::kernel::gather::BitSlice;
use crate::memory::Lease;
use crate::parquet::page::{OwnedSpans, Prefixed};

/// A suffix up to this long is copied in one move.
const MOVE: usize = 32;

#[derive(Default)]
pub(crate) struct PrefixCursor {
    /// Starts with the value before `next`, and has room for a move after the longest.
    latest: Vec<u8>,
    next: usize,
}

impl PrefixCursor {
    pub(crate) fn new(page: &Prefixed, lease: &mut Lease) -> Result<Self> {
        let mut latest = lease.vec(page.longest + MOVE)?;
        latest.extend_from_slice(&page.inherited);
        latest.resize(page.longest + MOVE, 0);
        Ok(Self { latest, next: 0 })
    }

    /// The last value that was opened. No more can be gathered afterwards.
    pub(super) fn last(&mut self, page: &Prefixed) -> &[u8] {
        self.advance_to(page, page.prefix_lens.len() - 1)
    }

    /// Appends the values that `mask` names among those from `first` on.
    pub(super) fn gather(
        &mut self,
        page: &Prefixed,
        first: usize,
        mask: BitSlice<'_>,
        out: &mut Dense,
    ) -> Result<()> {
        mask.ones()
            .try_for_each(|at| out.push(self.advance_to(page, first + at)))
    }

    /// Builds a value from its end, out of only those earlier suffixes that show in it.
    #[inline(always)]
    pub(crate) fn advance_to(&mut self, page: &Prefixed, value: usize) -> &[u8] {
        let OwnedSpans { data, starts, .. } = &page.suffixes;
        let (mut missing, start) = (page.prefix_lens[value] as usize, starts[value] as usize);
        let suffix_len = starts[value + 1] as usize - start;
        let len = missing + suffix_len;
        match data[start..].first_chunk::<MOVE>() {
            Some(suffix) if suffix_len <= MOVE => {
                self.latest[missing..][..MOVE].copy_from_slice(suffix)
            }
            _ => self.latest[missing..len].copy_from_slice(&data[start..][..suffix_len]),
        }
        let mut earlier = value;
        while missing > 0 && earlier > self.next {
            earlier -= 1;
            let prefix = page.prefix_lens[earlier] as usize;
            if prefix < missing {
                let shown = &data[starts[earlier] as usize..][..missing - prefix];
                self.latest[prefix..missing].copy_from_slice(shown);
                missing = prefix;
            }
        }
        self.next = value + 1;
        &self.latest[..len]
    }
}
