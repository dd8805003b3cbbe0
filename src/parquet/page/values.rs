//! A page's values, in any encoding, in a form that a cursor can gather from.

use std::ops::Range;

use bytes::Bytes;
use parquet::data_type::{DoubleType, FloatType};

use super::body::{Body, truncated};
use super::dictionary::Entries;
use super::hybrid::decode_bits;
use super::indices::Indices;
use super::opener::Opener;
use super::plain::{Counts, OwnedSpans, Plain, as_bytes};
use super::prefixed::Prefixed;
use super::{alp, delta};
use crate::columnar::Physical;
use crate::error::Result;
use crate::memory::Lease;
use crate::parquet::format::{Encoding, PageHeader};

pub(crate) enum PageValues {
    Plain(Plain),
    Indices(Indices),
    Prefixed(Prefixed),
}

/// A page's values, with the dictionary that they refer to if they do.
#[derive(Clone, Copy)]
pub(crate) enum ValuesView<'a> {
    Plain(&'a Plain),
    Indices(&'a Indices, &'a Entries),
    Prefixed(&'a Prefixed),
}

impl PageValues {
    pub(super) fn open(
        mut body: Body<'_>,
        header: &PageHeader,
        counts: Counts,
        before: &[u8],
        opener: &Opener,
        lease: &mut Lease,
    ) -> Result<Self> {
        use Physical::{Boolean, ByteArray, Double, FixedBytes, Float, Int32, Int64};
        let physical = opener.leaf.physical;
        Ok(Self::Plain(match (header.encoding, physical) {
            // Polars has written levels that claim values in such a column, and no values.
            _ if opener.leaf.is_null() => Plain::Fixed(Bytes::new()),
            (Encoding::Plain, _) => Plain::decode(body, physical, counts, lease)?,
            (Encoding::Dictionary, _) => {
                return Indices::new(body.into_all()?).map(Self::Indices);
            }
            (Encoding::Rle, Boolean) => {
                let mut bits = lease.bits(counts.needed)?;
                decode_bits(
                    body.take_prefixed("values")?,
                    counts.needed,
                    &mut bits,
                    "values",
                )?;
                Plain::Bits(bits)
            }
            (Encoding::ByteStreamSplit, Int32 | Int64 | Float | Double | FixedBytes(1..)) => {
                let width = physical.width().expect("they all have one");
                Plain::Fixed(join_streams(
                    &body.into_all()?,
                    width,
                    header.values,
                    counts,
                    lease,
                )?)
            }
            (Encoding::DeltaBinaryPacked, Int32) => {
                let (numbers, _) = delta::integers::<u32>(&body.into_all()?, counts, lease)?;
                Plain::Fixed(as_bytes(numbers))
            }
            (Encoding::DeltaBinaryPacked, Int64) => {
                let (numbers, _) = delta::integers::<u64>(&body.into_all()?, counts, lease)?;
                Plain::Fixed(as_bytes(numbers))
            }
            (Encoding::Alp, Float) => {
                Plain::Fixed(alp::decode::<FloatType>(body.into_all()?, counts, lease)?)
            }
            (Encoding::Alp, Double) => {
                Plain::Fixed(alp::decode::<DoubleType>(body.into_all()?, counts, lease)?)
            }
            (Encoding::DeltaLengthByteArray, ByteArray | FixedBytes(_)) => {
                Plain::Spans(delta::spans(&body.into_all()?, counts, lease)?)
            }
            (Encoding::DeltaByteArray, ByteArray | FixedBytes(_)) => {
                return Prefixed::decode(&body.into_all()?, counts, before, lease)
                    .map(Self::Prefixed);
            }
            (other, _) => return Err(opener.bad_encoding(other)),
        }))
    }

    /// `None` if it needs a dictionary, and has none.
    pub(crate) fn view<'a>(&'a self, dictionary: Option<&'a Entries>) -> Option<ValuesView<'a>> {
        Some(match self {
            Self::Plain(plain) => ValuesView::Plain(plain),
            Self::Indices(indices) => ValuesView::Indices(indices, dictionary?),
            Self::Prefixed(prefixed) => ValuesView::Prefixed(prefixed),
        })
    }
}

impl<'a> ValuesView<'a> {
    /// The usual length of a value, if they vary.
    pub(crate) fn mean_len(self) -> usize {
        match self {
            Self::Prefixed(prefixed) => prefixed.mean_len,
            _ => self.spans().map_or(0, OwnedSpans::mean_len),
        }
    }

    /// The most bytes that `count` of the values in `range` take, if their lengths vary.
    pub(crate) fn most_bytes(self, range: Range<usize>, count: usize) -> usize {
        match self {
            Self::Plain(Plain::Spans(spans)) => {
                let all = spans.starts[range.end] - spans.starts[range.start];
                (count * spans.longest).min(all as usize)
            }
            Self::Prefixed(prefixed) => count * prefixed.longest,
            _ => self.spans().map_or(0, |spans| count * spans.longest),
        }
    }

    fn spans(self) -> Option<&'a OwnedSpans> {
        let plain = match self {
            Self::Plain(plain) => plain,
            Self::Indices(_, entries) => &entries.values,
            Self::Prefixed(_) => return None,
        };
        match plain {
            Plain::Spans(spans) => Some(spans),
            _ => None,
        }
    }
}

/// BYTE_STREAM_SPLIT holds the first byte of every value, then every second byte, and so on.
fn join_streams(
    bytes: &[u8],
    width: usize,
    entries: usize,
    counts: Counts,
    lease: &Lease,
) -> Result<Bytes> {
    fn join<const W: usize>(bytes: &[u8], out: &mut [u8]) {
        let out = out.as_chunks_mut::<W>().0;
        let stream = |byte: usize| &bytes[bytes.len() / W * byte..][..out.len()];
        let streams: [&[u8]; W] = std::array::from_fn(stream);
        for (index, value) in out.iter_mut().enumerate() {
            for byte in 0..W {
                value[byte] = streams[byte][index];
            }
        }
    }
    // Streams may have room for the nulls too.
    let stream_len = bytes.len() / width;
    if !bytes.len().is_multiple_of(width) || !(counts.all..=entries).contains(&stream_len) {
        return Err(truncated("byte streams"));
    }
    let mut values = lease.budget().buffer(counts.needed * width)?;
    match width {
        4 => join::<4>(bytes, values.as_mut()),
        8 => join::<8>(bytes, values.as_mut()),
        _ => {
            for (byte, stream) in bytes.chunks_exact(stream_len).enumerate() {
                let slots = values.as_mut()[byte..].iter_mut().step_by(width);
                slots.zip(stream).for_each(|(slot, &byte)| *slot = byte);
            }
        }
    }
    Ok(values.freeze())
}
