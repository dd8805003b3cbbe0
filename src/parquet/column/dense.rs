//! Gathered values, side by side and without nulls, in the buffers that will leave in a batch.

use std::ops::Range;
use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use crate::columnar::{Dictionary, Physical};
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice, Bits, SLACK};
use crate::memory::Lease;
use crate::parquet::page::{Opener, OwnedSpans, Plain};

/// How many values go from a mask to indices, and from indices to copies, at a time.
pub(super) const BLOCK: usize = 1024;

pub(super) struct Dense {
    pub(super) len: usize,
    pub(super) values: DenseValues,
    pub(super) origin: Origin,
    pub(super) lease: Lease,
}

/// Where the values of a coded column are from. Those of any other count as from its pages.
#[derive(Clone)]
pub(super) enum Origin {
    Pages,
    /// Some or all are copies of a dictionary's entries.
    Entries,
    /// They are 4-byte codes for this dictionary.
    Codes(Arc<Dictionary>),
}

pub(super) enum DenseValues {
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
    pub(super) fn new(opener: &Opener, origin: Origin) -> Self {
        let (physical, data) = (opener.leaf.physical, MutableBuffer::new(0));
        let values = match physical.width() {
            _ if opener.leaf.is_null() => DenseValues::Fixed { width: 0, data },
            _ if matches!(origin, Origin::Codes(_)) => DenseValues::Fixed { width: 4, data },
            Some(width) => DenseValues::Fixed { width, data },
            None if physical == Physical::Boolean => DenseValues::Bits(Bits::default()),
            None => DenseValues::Bytes {
                offsets: vec![0],
                data,
            },
        };
        let lease = opener.budget().lease();
        Self {
            len: 0,
            values,
            origin,
            lease,
        }
    }

    pub(super) fn holds_codes(&self) -> bool {
        matches!(self.origin, Origin::Codes(_))
    }

    /// Gets ready for values of this origin. Codes and values do not go together, so it then
    /// refuses, unless it `must`: its codes, and any to come, are replaced by their entries.
    pub(super) fn admit(&mut self, origin: Origin, must: bool, opener: &Opener) -> Result<bool> {
        let are_codes = matches!(origin, Origin::Codes(_));
        match (&self.origin, origin) {
            (_, origin) if self.len == 0 && are_codes == self.holds_codes() => self.origin = origin,
            (_, origin) if self.len == 0 => *self = Self::new(opener, origin),
            (Origin::Codes(_), Origin::Codes(_)) | (Origin::Pages, Origin::Pages) => {}
            _ if are_codes != self.holds_codes() && !must => return Ok(false),
            (Origin::Codes(dictionary), _) => *self = self.decoded(dictionary, opener)?,
            _ => self.origin = Origin::Entries,
        }
        Ok(true)
    }

    fn decoded(&self, dictionary: &Dictionary, opener: &Opener) -> Result<Self> {
        let DenseValues::Fixed { data, .. } = &self.values else {
            unreachable!("codes have a width");
        };
        let codes = data.as_chunks().0.iter();
        let mut entries = codes.map(|&code| dictionary.get(u32::from_ne_bytes(code) as usize));
        let mut decoded = Self::new(opener, Origin::Entries);
        decoded.reserve(self.len, entries.clone().map(<[u8]>::len).sum())?;
        entries.try_for_each(|entry| decoded.push(entry))?;
        Ok(decoded)
    }

    /// The bytes that values of varying length take.
    pub(super) fn varying_bytes(&self) -> usize {
        match &self.values {
            DenseValues::Bytes { data, .. } => data.len(),
            _ => 0,
        }
    }

    /// Makes room for `count` more values, which take `bytes` if their lengths vary.
    #[inline]
    pub(super) fn reserve(&mut self, count: usize, bytes: usize) -> Result<()> {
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
            (Plain::Spans(spans), values) => {
                let are_in_range = gather::are_below(indices, spans.starts.len() - 1);
                are_in_range.then_some(()).ok_or_else(out_of_range)?;
                match (&self.origin, values) {
                    (Origin::Codes(_), DenseValues::Fixed { data, .. }) => {
                        data.extend_from_slice(indices);
                    }
                    _ => return self.push_spans(spans, indices),
                }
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

    /// The bytes that the values in `range` take, if their lengths vary.
    pub(super) fn varying_bytes_of(&self, range: Range<usize>) -> usize {
        match &self.values {
            DenseValues::Bytes { offsets, .. } => {
                (offsets[range.end] - offsets[range.start]) as usize
            }
            _ => 0,
        }
    }

    /// Appends the values of `from` that are in `range`, for which there is room.
    pub(super) fn extend(&mut self, from: &Self, range: Range<usize>) {
        self.len += range.len();
        match (&from.values, &mut self.values) {
            (DenseValues::Bits(bits), DenseValues::Bits(out)) => out.extend(bits.slice(range)),
            (DenseValues::Fixed { width, data }, DenseValues::Fixed { data: out, .. }) => {
                out.extend_from_slice(&data[range.start * width..range.end * width]);
            }
            (
                DenseValues::Bytes { offsets, data },
                DenseValues::Bytes {
                    offsets: ends,
                    data: out,
                },
            ) => {
                let (start, end) = (offsets[range.start], offsets[range.end]);
                let shift = out.len() as i32 - start;
                ends.extend(
                    offsets[range.start + 1..=range.end]
                        .iter()
                        .map(|end| end + shift),
                );
                out.extend_from_slice(&data[start as usize..end as usize]);
            }
            _ => unreachable!("both follow from one physical type"),
        }
    }

    pub(super) fn truncate(&mut self, len: usize) {
        match &mut self.values {
            DenseValues::Bits(bits) => bits.truncate(len),
            DenseValues::Fixed { width, data } => data.truncate(len * *width),
            DenseValues::Bytes { offsets, data } => {
                offsets.truncate(len + 1);
                data.truncate(offsets[len] as usize);
            }
        }
        self.len = len;
    }

    /// Appends the values at `indices`, which are in range.
    pub(super) fn push_spans(&mut self, spans: &OwnedSpans, indices: &[u32]) -> Result<()> {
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
