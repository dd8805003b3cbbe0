//! DELTA_BYTE_ARRAY, where a value is a prefix of the one before it and then a suffix.
//!
//! The values stay in that form, since together they can be far larger than their page.

use bytes::Bytes;

use super::delta;
use super::plain::{Counts, OwnedSpans};
use crate::error::{Error, Remedy, Result};
use crate::memory::Lease;

pub(crate) struct Prefixed {
    pub(crate) prefix_lens: Vec<u32>,
    pub(crate) suffixes: OwnedSpans,
    /// The first value's prefix.
    pub(crate) inherited: Vec<u8>,
    pub(crate) longest: usize,
    pub(crate) mean_len: usize,
}

impl Prefixed {
    /// `before` is the last value of the page before, if pages are read in turn. parquet-mr before
    /// 1.8 took the first prefix from it.
    pub(super) fn decode(
        bytes: &Bytes,
        counts: Counts,
        before: &[u8],
        lease: &mut Lease,
    ) -> Result<Self> {
        let (prefix_lens, rest) = delta::integers::<u32>(bytes, counts, lease)?;
        let suffixes = delta::spans(&rest, counts, lease)?;
        let too_long = || Error::corrupt("a prefix is longer than the value before it");
        let inherited = before.get(..prefix_lens[0] as usize);
        let inherited = inherited.ok_or_else(|| too_long().with_remedy(Remedy::PagesInTurn))?;
        let (mut len, mut longest, mut total) = (inherited.len(), 0, 0);
        for (&prefix, suffix) in prefix_lens.iter().zip(suffixes.starts.windows(2)) {
            if prefix as usize > len {
                return Err(too_long());
            }
            len = prefix as usize + (suffix[1] - suffix[0]) as usize;
            longest = longest.max(len);
            total += len;
        }
        let mut kept = lease.vec(inherited.len())?;
        kept.extend_from_slice(inherited);
        Ok(Self {
            mean_len: total.div_ceil(counts.needed),
            inherited: kept,
            prefix_lens,
            suffixes,
            longest,
        })
    }

    pub(crate) fn len_of(&self, value: usize) -> usize {
        let starts = &self.suffixes.starts;
        self.prefix_lens[value] as usize + (starts[value + 1] - starts[value]) as usize
    }
}
