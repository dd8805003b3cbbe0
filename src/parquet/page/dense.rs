//! Gathered values, side by side and without nulls, in the buffers that will leave in a batch.

use arrow_buffer::MutableBuffer;

use super::plain::{OwnedSpans, Plain};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice, Bits, SLACK};
use crate::parquet::Physical;
use crate::parquet::budget::Lease;
use crate::parquet::context::ChunkContext;

/// How many values go from a mask to indices, and from indices to copies, at a time.
pub(super) const BLOCK: usize = 1024;

pub(in crate::parquet) struct Dense {
    pub(in crate::parquet) len: usize,
    pub(in crate::parquet) values: DenseValues,
    pub(in crate::parquet) lease: Lease,
}

pub(in crate::parquet) enum DenseValues {
    Bits(Bits),
    Fixed {
        width: usize,
        data: MutableBuffer,
    },
    /// `offsets` starts with a 0.
    Bytes {
        offsets: Vec<i32>,
        data: MutableBuffer,
    },
}

impl Dense {
    pub(in crate::parquet) fn new(chunk: &ChunkContext) -> Self {
        let (physical, data) = (chunk.leaf.physical, MutableBuffer::new(0));
        let values = match physical.width() {
            Some(width) => DenseValues::Fixed { width, data },
            None if physical == Physical::Boolean => DenseValues::Bits(Bits::default()),
            None => DenseValues::Bytes {
                offsets: vec![0],
                data,
            },
        };
        let lease = chunk.reader.budget.lease();
        Self {
            len: 0,
            values,
            lease,
        }
    }

    /// The bytes that values of varying length take.
    pub(in crate::parquet) fn varying_bytes(&self) -> usize {
        match &self.values {
            DenseValues::Bytes { data, .. } => data.len(),
            _ => 0,
        }
    }

    /// Makes room for `count` more values, which take `bytes` if their lengths vary.
    #[inline]
    pub(in crate::parquet) fn reserve(&mut self, count: usize, bytes: usize) -> Result<()> {
        match &mut self.values {
            DenseValues::Bits(bits) => self.lease.reserve_bits(bits, count),
            DenseValues::Fixed { width, data } => {
                self.lease.reserve_bytes(data, count * *width + SLACK)
            }
            DenseValues::Bytes { data, .. } if data.len() + bytes > i32::MAX as usize => Err(
                Error::limit_exceeded("the values of one row are past the limit of 2 GiB"),
            ),
            DenseValues::Bytes { offsets, data } => {
                self.lease.reserve(offsets, count)?;
                self.lease.reserve_bytes(data, bytes + SLACK)
            }
        }
    }

    /// Appends the `count` values that `mask` names among those from `first` on.
    pub(super) fn push_masked(
        &mut self,
        from: &Plain,
        first: usize,
        mask: BitSlice<'_>,
        count: usize,
    ) -> Result<()> {
        match (from, &mut self.values) {
            (Plain::Bits(bits), DenseValues::Bits(out)) => {
                gather::extract(bits.slice(first..first + mask.len()), mask, out);
            }
            (Plain::Fixed(values), DenseValues::Fixed { width, data }) => {
                gather::copy_masked(&values[first * *width..], *width, mask, data);
            }
            _ => {
                let (mut block, mut at) = ([0; BLOCK + 64], mask.next_one(0));
                while at < mask.len() {
                    let end = mask.len().min(at + BLOCK);
                    let count =
                        gather::positions(mask.slice(at..end), (first + at) as u32, &mut block);
                    self.push_indexed(from, &block[..count])?;
                    at = mask.next_one(end);
                }
                return Ok(());
            }
        }
        self.len += count;
        Ok(())
    }

    /// Appends the values at `indices`, for which there is room but for their varying bytes.
    pub(super) fn push_indexed(&mut self, from: &Plain, indices: &[u32]) -> Result<()> {
        let out_of_range = || Error::corrupt("an index is past the end of the dictionary");
        match (from, &mut self.values) {
            (Plain::Spans(spans), _) => {
                let are_in_range = gather::are_below(indices, spans.starts.len() - 1);
                are_in_range.then_some(()).ok_or_else(out_of_range)?;
                return self.push_spans(spans, indices);
            }
            (Plain::Fixed(_), DenseValues::Fixed { width: 0, .. }) => {}
            (Plain::Fixed(values), DenseValues::Fixed { width, data }) => {
                let copied = gather::copy_indexed(values, *width, indices, data);
                copied.then_some(()).ok_or_else(out_of_range)?;
            }
            (Plain::Bits(bits), DenseValues::Bits(out)) => {
                for index in indices.iter().map(|&index| index as usize) {
                    let bit = (index < bits.len()).then(|| bits.get(index));
                    out.push_run(bit.ok_or_else(out_of_range)?, 1);
                }
            }
            _ => unreachable!("both follow from one physical type"),
        }
        self.len += indices.len();
        Ok(())
    }

    /// Whether `bytes` more of varying length fit in the buffer as it is.
    #[inline]
    fn has_room(&self, bytes: usize) -> bool {
        let DenseValues::Bytes { data, .. } = &self.values else {
            return true;
        };
        data.len() + bytes + SLACK <= data.capacity().min(i32::MAX as usize)
    }

    /// Appends one byte array, for which there is room but for its varying bytes.
    #[inline(always)]
    pub(super) fn push(&mut self, value: &[u8]) -> Result<()> {
        if !self.has_room(value.len()) {
            self.reserve(1, value.len())?;
        }
        match &mut self.values {
            DenseValues::Bytes { offsets, data } => {
                data.extend_from_slice(value);
                offsets.push(data.len() as i32);
            }
            DenseValues::Fixed { width, data } if *width == value.len() => {
                data.extend_from_slice(value);
            }
            _ => return Err(Error::corrupt("a fixed-length value has the wrong length")),
        }
        self.len += 1;
        Ok(())
    }

    /// Moves the values from `at` on to `rest`, which is empty.
    pub(in crate::parquet) fn split_off(&mut self, at: usize, rest: &mut Self) -> Result<()> {
        let moved = self.len - at;
        let kept_bytes = match &self.values {
            DenseValues::Bytes { offsets, .. } => offsets[at] as usize,
            _ => 0,
        };
        rest.reserve(moved, self.varying_bytes() - kept_bytes)?;
        let split = |data: &mut MutableBuffer, at: usize, out: &mut MutableBuffer| {
            out.extend_from_slice(&data[at..]);
            data.truncate(at);
        };
        match (&mut self.values, &mut rest.values) {
            (DenseValues::Bits(bits), DenseValues::Bits(out)) => {
                out.extend(bits.slice(at..self.len));
                bits.truncate(at);
            }
            (DenseValues::Fixed { width, data }, DenseValues::Fixed { data: out, .. }) => {
                split(data, at * *width, out);
            }
            (
                DenseValues::Bytes { offsets, data },
                DenseValues::Bytes {
                    offsets: ends,
                    data: out,
                },
            ) => {
                ends.extend(offsets.drain(at + 1..).map(|end| end - kept_bytes as i32));
                split(data, kept_bytes, out);
            }
            _ => unreachable!("both follow from one physical type"),
        }
        (self.len, rest.len) = (at, moved);
        Ok(())
    }

    fn push_spans(&mut self, spans: &OwnedSpans, indices: &[u32]) -> Result<()> {
        // The lengths are added up only where their bound might not fit.
        if !self.has_room(indices.len() * spans.longest) {
            self.reserve(indices.len(), gather::span_bytes(spans.view(), indices))?;
        }
        if let DenseValues::Bytes { offsets, data } = &mut self.values {
            gather::copy_spans(spans.view(), indices, offsets, data);
            self.len += indices.len();
            return Ok(());
        }
        // A fixed-length column in DELTA_LENGTH_BYTE_ARRAY, whose spans have no gap.
        let start = |index: u32| spans.starts[index as usize] as usize;
        let mut values = indices
            .iter()
            .map(|&at| &spans.data[start(at)..start(at + 1)]);
        values.try_for_each(|value| self.push(value))
    }
}
