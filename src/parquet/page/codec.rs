//! Decompression into a buffer of the declared size, which the result must fill exactly.

use std::fmt::Display;
use std::io::Read;

use super::zstd::{ZstdContexts, ZstdStream};
use crate::error::{Error, Result};
use crate::kernel::snappy::{self, Progress};
use crate::parquet::format::{Codec, read_varint};

/// The least that a Snappy page is decompressed by, for a caller that asks a value at a time.
const SNAPPY_STEP: usize = 20 << 10;

pub(super) fn decompress(
    codec: Codec,
    input: &[u8],
    out: &mut [u8],
    contexts: &ZstdContexts,
) -> Result<()> {
    let written = match codec {
        Codec::None => read_all(input, out),
        Codec::Snappy => Ok(SnappyStream::new(input, out.len())?.fill(out, out.len())?),
        Codec::Gzip => read_all(flate2::bufread::MultiGzDecoder::new(input), out),
        Codec::Brotli => read_all(brotli_decompressor::Decompressor::new(input, 4096), out),
        Codec::Lz4 => lz4_block(input, out),
        Codec::Lz4Legacy => lz4_hadoop(input, out)
            .ok_or(())
            .or_else(|()| read_all(lz4_flex::frame::FrameDecoder::new(input), out))
            .or_else(|_| lz4_block(input, out)),
        Codec::Zstd => Ok(contexts.decompress(input, out)?),
    };
    check_size(written.map_err(|why| failure(codec, why))?, out.len())
}

pub(super) fn check_size(written: usize, declared: usize) -> Result<()> {
    if written != declared {
        return Err(Error::corrupt(format_args!(
            "the page decompresses to {written} bytes, and its header says {declared}"
        )));
    }
    Ok(())
}

pub(super) fn failure(codec: Codec, why: impl Display) -> Error {
    Error::corrupt(format_args!("cannot decompress as {codec:?}: {why}"))
}

fn text(result: std::result::Result<usize, impl Display>) -> std::result::Result<usize, String> {
    result.map_err(|why| why.to_string())
}

fn read_all(mut stream: impl Read, out: &mut [u8]) -> std::result::Result<usize, String> {
    text(stream.read_exact(out).map(|()| 0))?;
    match text(stream.read(&mut [0]))? {
        0 => Ok(out.len()),
        _ => Err("it is longer than its header says".to_owned()),
    }
}

fn lz4_block(input: &[u8], out: &mut [u8]) -> std::result::Result<usize, String> {
    text(lz4_flex::block::decompress_into(input, out))
}

/// Blocks that each follow their two big-endian sizes, decompressed and then compressed.
fn lz4_hadoop(mut input: &[u8], out: &mut [u8]) -> Option<usize> {
    let mut written = 0;
    while !input.is_empty() {
        let mut size = || Some(u32::from_be_bytes(input.split_off(..4)?.try_into().ok()?) as usize);
        let (len, stored_len) = (size()?, size()?);
        let block = input.split_off(..stored_len)?;
        let room = out[written..].get_mut(..len)?;
        written += lz4_block(block, room).ok().filter(|&got| got == len)?;
    }
    (written == out.len()).then_some(written)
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
        contexts: &'a ZstdContexts,
    ) -> Result<Option<Self>> {
        Ok(match codec {
            Codec::Snappy => Some(Self::Snappy(SnappyStream::new(input, len)?)),
            Codec::Zstd => Some(Self::Zstd(ZstdStream::new(input, contexts)?)),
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

pub(super) struct SnappyStream<'a> {
    elements: &'a [u8],
    at: Progress,
}

impl<'a> SnappyStream<'a> {
    fn new(input: &'a [u8], len: usize) -> Result<Self> {
        let mut start = 0;
        let stated = read_varint(input, &mut start);
        let stated = stated.ok_or_else(|| failure(Codec::Snappy, "it has no length"))?;
        check_size(stated as usize, len)?;
        Ok(Self {
            elements: &input[start..],
            at: Progress::default(),
        })
    }

    fn fill(&mut self, out: &mut [u8], wanted: usize) -> Result<usize> {
        // Going to the end of the input finds any element too many.
        let wanted = if wanted < out.len() {
            wanted
        } else {
            usize::MAX
        };
        let done = snappy::decompress(self.elements, out, self.at, wanted);
        self.at = done.map_err(|why| failure(Codec::Snappy, why))?;
        if self.at.read == self.elements.len() {
            check_size(self.at.written, out.len())?;
        }
        Ok(self.at.written)
    }
}
