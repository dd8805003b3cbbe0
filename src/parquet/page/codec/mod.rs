//! Decompression into a buffer of the declared size, which the result must fill exactly. Bytes after
//! a whole stream that fills it are ignored, as parquet-java ignores them.

mod brotli;
mod gzip;
mod lz4;
mod output;
mod snappy;
mod zstd;

use std::sync::Arc;

use self::output::check_size;
use self::snappy::SnappyStream;
pub(super) use self::zstd::ZstdContexts;
use self::zstd::ZstdStream;
#[cfg(feature = "jni")]
pub(crate) use self::zstd::free_left as free_zstd_contexts;
use crate::error::Result;
use crate::memory::Budget;
use crate::parquet::format::Codec;

/// The least that a Snappy page is decompressed by, for a caller that asks a value at a time.
const SNAPPY_STEP: usize = 20 << 10;

pub(super) fn decompress(
    codec: Codec,
    input: &[u8],
    out: &mut [u8],
    zstd: &ZstdContexts,
    budget: &Arc<Budget>,
) -> Result<()> {
    let written = match codec {
        Codec::None => unreachable!("such a page is used as it is"),
        Codec::Snappy => SnappyStream::new(input, out.len())?.fill(out, out.len())?,
        Codec::Gzip => gzip::decompress(input, out, budget)?,
        Codec::Brotli => brotli::decompress(input, out, budget)?,
        Codec::Lz4 => lz4::raw(input, out)?,
        Codec::Lz4Legacy => lz4::legacy(input, out, budget)?,
        Codec::Zstd => zstd.decompress(input, out, budget)?,
    };
    check_size(written, out.len())
}

/// A page that is decompressed a part at a time, so that it can be left after its last wanted value.
pub(super) enum Stream<'a> {
    Snappy(SnappyStream<'a>),
    Zstd(ZstdStream<'a>),
}

impl<'a> Stream<'a> {
    /// `None` if the codec cannot stop early.
    pub(super) fn new(
        codec: Codec,
        input: &'a [u8],
        len: usize,
        zstd: &'a ZstdContexts,
        budget: &Arc<Budget>,
    ) -> Result<Option<Self>> {
        Ok(match codec {
            Codec::Snappy => Some(Self::Snappy(SnappyStream::new(input, len)?)),
            Codec::Zstd => Some(Self::Zstd(ZstdStream::new(input, zstd, budget)?)),
            _ => None,
        })
    }

    /// Goes on from `filled` to at least `wanted`, and returns how far it got. `out` is the same
    /// buffer on every call.
    pub(super) fn fill(&mut self, out: &mut [u8], filled: usize, wanted: usize) -> Result<usize> {
        match self {
            Self::Snappy(stream) => stream.fill(out, wanted.max(filled + SNAPPY_STEP)),
            Self::Zstd(stream) => stream.fill(out, filled, wanted),
        }
    }
}
