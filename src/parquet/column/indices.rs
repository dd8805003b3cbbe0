//! Goes forwards through a page's dictionary indices. Runs with no wanted index are never unpacked.

use super::dense::{BLOCK, Dense};
use crate::error::Result;
use crate::kernel::gather::{self, BitSlice};
use crate::parquet::page::{HybridRun, Indices, Plain};

const SHORT_RUN: usize = 24;

#[derive(Clone, Copy, Default)]
pub(crate) struct IndexCursor {
    /// Where the run after `run` starts.
    at: usize,
    run: HybridRun,
    /// The number of the first value of `run`.
    run_start: usize,
}

impl IndexCursor {
    pub(crate) fn new(indices: &Indices) -> Self {
        let (run, at) = indices.start();
        Self {
            at,
            run,
            run_start: 0,
        }
    }

    /// Appends the values that `mask` names among those from `first` on.
    pub(super) fn gather(
        &mut self,
        indices: &Indices,
        entries: &Plain,
        first: usize,
        mask: BitSlice<'_>,
        out: &mut Dense,
    ) -> Result<()> {
        *self = self.each_block(indices, first, mask, |block| {
            out.push_indexed(entries, block).map(|()| true)
        })?;
        Ok(())
    }

    /// The bytes that the values named by `mask` take, or some number above `enough`.
    pub(super) fn bytes(
        &self,
        indices: &Indices,
        entries: &Plain,
        first: usize,
        mask: BitSlice<'_>,
        enough: usize,
    ) -> Result<usize> {
        let (Plain::Spans(spans), mut bytes) = (entries, 0) else {
            return Ok(0);
        };
        self.each_block(indices, first, mask, |block| {
            // One that is out of range fails when it is gathered.
            if gather::are_below(block, spans.starts.len() - 1) {
                bytes += gather::span_bytes(spans.view(), block);
            }
            Ok(bytes <= enough)
        })?;
        Ok(bytes)
    }

    /// Unpacks the indices that `mask` names, for as long as `take` wants more. Returns where it ends.
    #[inline]
    pub(crate) fn each_block(
        &self,
        indices: &Indices,
        first: usize,
        mask: BitSlice<'_>,
        mut take: impl FnMut(&[u32]) -> Result<bool>,
    ) -> Result<Self> {
        let mut block = [0; 2 * BLOCK + 64];
        let Self {
            mut at,
            mut run,
            mut run_start,
        } = *self;
        let (mut done, mut count) = (mask.next_one(0), 0);
        while done < mask.len() {
            let value = first + done;
            if let Some((first, start)) = indices.run_near(value)
                && first > run_start + run.len
            {
                (run_start, run, at) = (first, HybridRun::default(), start);
            }
            while value - run_start >= run.len {
                run_start += run.len;
                run = indices.next_run(&mut at)?;
            }
            let within = value - run_start;
            let len = (run.len - within).min(mask.len() - done).min(BLOCK);
            let (part, room) = (mask.slice(done..done + len), &mut block[count..]);
            let packed = &indices.bytes[run.offset..];
            count += match run.repeated {
                // Calling a kernel would cost a short run more than its values do.
                repeated if len <= SHORT_RUN => {
                    let mut count = 0;
                    for bit in part.first_ones() {
                        room[count] = repeated.unwrap_or_else(|| {
                            gather::packed_at(packed, indices.width, within + bit)
                        });
                        count += 1;
                    }
                    count
                }
                Some(index) => {
                    let repeats = gather::count(part);
                    room[..repeats].fill(index);
                    repeats
                }
                None => gather::unpack(packed, indices.width, within, part, room),
            };
            done = mask.next_one(done + len);
            if count >= BLOCK || done == mask.len() {
                if !take(&block[..count])? {
                    break;
                }
                count = 0;
            }
        }
        Ok(Self { at, run, run_start })
    }
}
