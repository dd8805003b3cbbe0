//! Values that can be reached by their index: a PLAIN page, a dictionary, or what another encoding
//! was decoded to.

use bytemuck::NoUninit;
use bytes::Bytes;

use super::body::{Body, truncated};
use crate::columnar::Physical;
use crate::error::Result;
use crate::kernel::gather::{self, Bits, LONGEST_MOVE, PREFIX, Spans};
use crate::memory::Lease;

pub(crate) enum Plain {
    Bits(Bits),
    Fixed(Bytes),
    Spans(OwnedSpans),
}

/// How many values a page holds, and how many of the first of them have to be decoded.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) all: usize,
    pub(super) needed: usize,
}

/// The owner of a [`Spans`].
pub(crate) struct OwnedSpans {
    pub(crate) data: Bytes,
    pub(crate) starts: Vec<u32>,
    gap: u32,
    pub(crate) longest: usize,
    /// The longest but for any that no move would hold.
    longest_short: usize,
}

impl OwnedSpans {
    pub(super) fn new(data: Bytes, starts: Vec<u32>, gap: u32) -> Self {
        let longest = gather::longest_span(&starts, gap);
        let longest_short = match longest <= LONGEST_MOVE {
            true => longest,
            false => {
                let lens = starts
                    .windows(2)
                    .map(|pair| (pair[1] - pair[0] - gap) as usize);
                lens.fold(0, |most, len| {
                    most.max(if len <= LONGEST_MOVE { len } else { 0 })
                })
            }
        };
        Self {
            longest_short,
            data,
            starts,
            gap,
            longest,
        }
    }

    pub(crate) fn view(&self) -> Spans<'_> {
        Spans {
            data: &self.data,
            starts: &self.starts,
            gap: self.gap,
            longest: self.longest_short,
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, value: usize) -> &[u8] {
        &self.data[self.starts[value] as usize..(self.starts[value + 1] - self.gap) as usize]
    }

    pub(crate) fn len_of(&self, value: usize) -> usize {
        (self.starts[value + 1] - self.starts[value] - self.gap) as usize
    }

    pub(crate) fn mean_len(&self) -> usize {
        let count = self.starts.len() - 1;
        let bytes = (self.starts[count] - self.starts[0]) as usize;
        bytes
            .div_ceil(count.max(1))
            .saturating_sub(self.gap as usize)
    }
}

impl Plain {
    pub(super) fn decode(
        mut body: Body<'_>,
        physical: Physical,
        counts: Counts,
        lease: &mut Lease,
    ) -> Result<Self> {
        match (physical, physical.width()) {
            (Physical::FixedBytes(width), _) if body.len() == counts.all * (PREFIX + width) => {
                without_prefixes(body.into_all()?, width, counts.all, lease).map(Self::Fixed)
            }
            (_, Some(width)) if body.len() < counts.all * width => Err(truncated("values")),
            (_, Some(width)) => body.into_prefix(counts.needed * width).map(Self::Fixed),
            (Physical::Boolean, _) => {
                let bytes = body.take(counts.all.div_ceil(8), "values")?;
                let mut bits = lease.bits(counts.needed)?;
                bits.push_bytes(bytes, counts.needed);
                Ok(Self::Bits(bits))
            }
            _ if body.len() < counts.all * PREFIX => Err(truncated("values")),
            _ => find_spans(body, counts, lease).map(Self::Spans),
        }
    }
}

/// Follows the lengths of the byte arrays that are needed.
fn find_spans(mut body: Body<'_>, counts: Counts, lease: &mut Lease) -> Result<OwnedSpans> {
    let mut starts = lease.vec(counts.needed + 1)?;
    let (mut at, mean) = (0, body.len() / counts.all.max(1));
    while starts.len() < counts.needed {
        let bytes = body.peek(at + PREFIX, "values")?;
        at = gather::follow_lengths(bytes, at, mean, counts.needed, &mut starts);
    }
    let data = body.into_prefix(at)?;
    starts.push((at + PREFIX) as u32);
    Ok(OwnedSpans::new(data, starts, PREFIX as u32))
}

/// Some writers stored fixed-length values as byte arrays, each after its length. Others pad a
/// page, which may make it just as long.
fn without_prefixes(bytes: Bytes, width: usize, count: usize, lease: &Lease) -> Result<Bytes> {
    let prefix = (width as u32).to_le_bytes();
    let stored = bytes.chunks_exact(PREFIX + width);
    if !stored.clone().all(|value| value.starts_with(&prefix)) {
        return Ok(bytes);
    }
    let mut values = lease.budget().buffer(count * width)?;
    for (index, value) in stored.enumerate() {
        values.as_mut()[index * width..][..width].copy_from_slice(&value[PREFIX..]);
    }
    Ok(values.freeze())
}

pub(super) fn as_bytes<T: NoUninit + Send>(numbers: Vec<T>) -> Bytes {
    struct Owner<T>(Vec<T>);
    impl<T: NoUninit> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            bytemuck::cast_slice(&self.0)
        }
    }
    Bytes::from_owner(Owner(numbers))
}
