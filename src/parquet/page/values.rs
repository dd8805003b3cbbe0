//! A page's values, in any encoding, ready to have the selected ones gathered.

use std::ops::Range;

use bytes::Bytes;
use parquet::data_type::{DoubleType, FloatType, Int32Type, Int64Type};

use super::StoredPage;
use super::body::{Body, truncated};
use super::delta::{self, as_bytes};
use super::dense::Dense;
use super::dictionary::{Dictionary, Indices};
use super::hybrid::decode_bits;
use super::plain::{Counts, OwnedSpans, Plain};
use super::prefixed::Prefixed;
use crate::error::{Error, Result};
use crate::kernel::gather::BitSlice;
use crate::parquet::Physical;
use crate::parquet::budget::Lease;
use crate::parquet::context::ChunkContext;
use crate::parquet::format::Encoding;

pub(super) enum Values {
    Plain(Plain),
    Indices(Indices),
    Prefixed(Prefixed),
}

pub(super) fn bad_encoding(encoding: Encoding, chunk: &ChunkContext) -> Error {
    match encoding {
        Encoding::Unknown(code) => Error::unsupported(format_args!("encoding {code} is unknown")),
        _ => Error::corrupt(format_args!(
            "{:?} values cannot have the encoding {encoding:?}",
            chunk.leaf.physical
        )),
    }
}

impl Values {
    pub(super) fn decode(
        mut body: Body<'_>,
        page: &StoredPage,
        counts: Counts,
        chunk: &ChunkContext,
        lease: &mut Lease,
    ) -> Result<Self> {
        use Physical::{Boolean, ByteArray, Double, FixedBytes, Float, Int32, Int64};
        let physical = chunk.leaf.physical;
        Ok(Self::Plain(match (page.header.encoding, physical) {
            (Encoding::Plain, _) => Plain::decode(body, physical, counts, lease)?,
            (Encoding::Dictionary, _) => {
                let dictionary = page.dictionary.clone().ok_or_else(Dictionary::missing)??;
                return Indices::new(body.into_all()?, &dictionary, chunk).map(Self::Indices);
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
                Plain::Fixed(join_streams(&body.into_all()?, width, counts, lease)?)
            }
            (Encoding::DeltaBinaryPacked, Int32) => {
                let (numbers, _) = delta::integers::<Int32Type>(body.into_all()?, counts, lease)?;
                Plain::Fixed(as_bytes(numbers))
            }
            (Encoding::DeltaBinaryPacked, Int64) => {
                let (numbers, _) = delta::integers::<Int64Type>(body.into_all()?, counts, lease)?;
                Plain::Fixed(as_bytes(numbers))
            }
            (Encoding::Alp, Float) => {
                Plain::Fixed(delta::alp::<FloatType>(body.into_all()?, counts, lease)?)
            }
            (Encoding::Alp, Double) => {
                Plain::Fixed(delta::alp::<DoubleType>(body.into_all()?, counts, lease)?)
            }
            (Encoding::DeltaLengthByteArray, ByteArray | FixedBytes(_)) => {
                Plain::Spans(delta::spans(body.into_all()?, counts, lease)?)
            }
            (Encoding::DeltaByteArray, ByteArray | FixedBytes(_)) => {
                return Prefixed::decode(body.into_all()?, counts, lease).map(Self::Prefixed);
            }
            (other, _) => return Err(bad_encoding(other, chunk)),
        }))
    }

    /// The usual length of a value, if they vary.
    pub(super) fn mean_len(&self) -> usize {
        match self {
            Self::Prefixed(prefixed) => prefixed.mean_len,
            _ => self.spans().map_or(0, OwnedSpans::mean_len),
        }
    }

    /// The most bytes that `count` of the values in `range` take, if their lengths vary.
    pub(super) fn most_bytes(&self, range: Range<usize>, count: usize) -> usize {
        match self {
            Self::Plain(Plain::Spans(spans)) => {
                let all = spans.starts[range.end] - spans.starts[range.start];
                (count * spans.longest).min(all as usize)
            }
            Self::Prefixed(prefixed) => count * prefixed.longest,
            _ => self.spans().map_or(0, |spans| count * spans.longest),
        }
    }

    /// Appends the `count` values that `mask` names among those from `first` on, which is past any
    /// that an earlier call looked at.
    pub(super) fn gather(
        &mut self,
        first: usize,
        mask: BitSlice<'_>,
        count: usize,
        out: &mut Dense,
    ) -> Result<()> {
        out.reserve(count, 0)?;
        match self {
            Self::Plain(plain) => out.push_masked(plain, first, mask, count),
            Self::Indices(indices) => indices.gather(first, mask, out),
            Self::Prefixed(prefixed) => prefixed.gather(first, mask, out),
        }
    }

    fn spans(&self) -> Option<&OwnedSpans> {
        let plain = match self {
            Self::Plain(plain) => plain,
            Self::Indices(indices) => &indices.entries.values,
            Self::Prefixed(_) => return None,
        };
        match plain {
            Plain::Spans(spans) => Some(spans),
            _ => None,
        }
    }
}

/// BYTE_STREAM_SPLIT holds the first byte of every value, then every second byte, and so on.
fn join_streams(bytes: &[u8], width: usize, counts: Counts, lease: &Lease) -> Result<Bytes> {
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
    if bytes.len() != counts.all * width {
        return Err(truncated("byte streams"));
    }
    let mut values = lease.budget().buffer(counts.needed * width)?;
    match width {
        4 => join::<4>(bytes, values.as_mut()),
        8 => join::<8>(bytes, values.as_mut()),
        _ => {
            for (byte, stream) in bytes.chunks_exact(counts.all).enumerate() {
                let slots = values.as_mut()[byte..].iter_mut().step_by(width);
                slots.zip(stream).for_each(|(slot, &byte)| *slot = byte);
            }
        }
    }
    Ok(values.freeze())
}
