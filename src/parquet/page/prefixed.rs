//! DELTA_BYTE_ARRAY, where a value is a prefix of the one before it and then a suffix.
//!
//! Only the latest value is kept, since together they can be far larger than their page.

use bytes::Bytes;
use parquet::data_type::Int32Type;

use super::delta;
use super::dense::Dense;
use super::plain::{Counts, OwnedSpans};
use crate::error::{Error, Result};
use crate::kernel::gather::BitSlice;
use crate::parquet::budget::Lease;

/// A suffix up to this long is copied in one move.
const MOVE: usize = 32;

pub(super) struct Prefixed {
    prefix_lens: Vec<i32>,
    suffixes: OwnedSpans,
    /// Starts with the value before `next`, and has room for a move after the longest.
    latest: Vec<u8>,
    next: usize,
    pub(super) longest: usize,
    pub(super) mean_len: usize,
}

impl Prefixed {
    pub(super) fn decode(bytes: Bytes, counts: Counts, lease: &mut Lease) -> Result<Self> {
        let (prefix_lens, rest) = delta::integers::<Int32Type>(bytes, counts, lease)?;
        let suffixes = delta::spans(rest, counts, lease)?;
        let (mut len, mut longest, mut total) = (0, 0, 0);
        for (&prefix, suffix) in prefix_lens.iter().zip(suffixes.starts.windows(2)) {
            if prefix as usize > len {
                return Err(Error::corrupt(
                    "a prefix is longer than the value before it",
                ));
            }
            len = prefix as usize + (suffix[1] - suffix[0]) as usize;
            longest = longest.max(len);
            total += len;
        }
        let mut latest = lease.vec(longest + MOVE)?;
        latest.resize(longest + MOVE, 0);
        Ok(Self {
            mean_len: total.div_ceil(counts.needed),
            next: 0,
            latest,
            prefix_lens,
            suffixes,
            longest,
        })
    }

    /// Appends the values that `mask` names among those from `first` on.
    pub(super) fn gather(
        &mut self,
        first: usize,
        mask: BitSlice<'_>,
        out: &mut Dense,
    ) -> Result<()> {
        mask.ones()
            .try_for_each(|at| out.push(self.advance_to(first + at)))
    }

    /// Builds a value from its end, out of only those earlier suffixes that show in it.
    #[inline(always)]
    fn advance_to(&mut self, value: usize) -> &[u8] {
        let OwnedSpans { data, starts, .. } = &self.suffixes;
        let (mut missing, start) = (self.prefix_lens[value] as usize, starts[value] as usize);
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
            let prefix = self.prefix_lens[earlier] as usize;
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
