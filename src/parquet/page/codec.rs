//! Decompression into a buffer of the declared size, which the result must fill exactly.

use std::fmt::Display;
use std::io::Read;
use std::sync::Mutex;

use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer, ResetDirective};

use crate::error::{Error, Result};
use crate::parquet::budget::{lock, out_of_memory};
use crate::parquet::format::Codec;

pub(super) fn decompress(
    codec: Codec,
    input: &[u8],
    out: &mut [u8],
    contexts: &ZstdContexts,
) -> Result<()> {
    let written = match codec {
        Codec::None => read_all(input, out),
        Codec::Snappy => text(snap::raw::Decoder::new().decompress(input, out)),
        Codec::Gzip => read_all(flate2::bufread::MultiGzDecoder::new(input), out),
        Codec::Brotli => read_all(brotli_decompressor::Decompressor::new(input, 4096), out),
        Codec::Lz4 => lz4_block(input, out),
        Codec::Lz4Legacy => lz4_hadoop(input, out)
            .ok_or(())
            .or_else(|()| read_all(lz4_flex::frame::FrameDecoder::new(input), out))
            .or_else(|_| lz4_block(input, out)),
        Codec::Zstd => {
            let mut context = contexts.take()?;
            let written = context.decompress(out, input);
            let written = written.map_err(zstd_failure)?;
            contexts.put_back(context);
            Ok(written)
        }
    };
    check_size(written.map_err(|why| failure(codec, why))?, out.len())
}

fn check_size(written: usize, declared: usize) -> Result<()> {
    if written != declared {
        return Err(Error::corrupt(format_args!(
            "the page decompresses to {written} bytes, and its header says {declared}"
        )));
    }
    Ok(())
}

fn failure(codec: Codec, why: impl Display) -> Error {
    Error::corrupt(format_args!("cannot decompress as {codec:?}: {why}"))
}

fn zstd_failure(code: usize) -> Error {
    failure(Codec::Zstd, zstd_safe::get_error_name(code))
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

/// A reader's idle zstd contexts: at most one for each of its threads.
#[derive(Default)]
pub(in crate::parquet) struct ZstdContexts(Mutex<Vec<DCtx<'static>>>);

impl ZstdContexts {
    fn take(&self) -> Result<DCtx<'static>> {
        if let Some(context) = lock(&self.0).pop() {
            return Ok(context);
        }
        let mut context = DCtx::try_create().ok_or_else(|| out_of_memory("a zstd context's"))?;
        // A stream then writes straight into the page and allocates no window, whatever its size.
        for parameter in [
            DParameter::StableOutBuffer(true),
            DParameter::WindowLogMax(31),
        ] {
            context.set_parameter(parameter).map_err(zstd_failure)?;
        }
        Ok(context)
    }

    fn put_back(&self, mut context: DCtx<'static>) {
        if context.reset(ResetDirective::SessionOnly).is_ok() {
            lock(&self.0).push(context);
        }
    }
}

/// Decompresses a block at a time, so that a page can be left after its last wanted value.
pub(super) struct ZstdStream<'a> {
    contexts: &'a ZstdContexts,
    context: Option<DCtx<'static>>,
    input: &'a [u8],
    /// How much input zstd asks for next. It is 0 at the end of a frame.
    hint: usize,
}

impl<'a> ZstdStream<'a> {
    pub(super) fn new(input: &'a [u8], contexts: &'a ZstdContexts) -> Result<Self> {
        Ok(Self {
            context: Some(contexts.take()?),
            contexts,
            input,
            hint: 0,
        })
    }

    /// Goes on from `filled` to at least `wanted`, and returns how far it got. `out` is the same
    /// buffer on every call.
    pub(super) fn fill(&mut self, out: &mut [u8], filled: usize, wanted: usize) -> Result<usize> {
        let context = self.context.as_mut().expect("only dropping takes it");
        let len = out.len();
        let mut out = OutBuffer::around_pos(out, filled);
        while !self.input.is_empty() && (out.pos() < wanted || out.pos() == len) {
            let mut input = InBuffer::around(&self.input[..self.hint.clamp(1, self.input.len())]);
            let before = out.pos();
            let hint = context.decompress_stream(&mut out, &mut input);
            self.hint = hint.map_err(zstd_failure)?;
            if input.pos() == 0 && out.pos() == before {
                return Err(failure(Codec::Zstd, "it is longer than its header says"));
            }
            self.input = &self.input[input.pos()..];
        }
        if self.input.is_empty() {
            check_size(out.pos(), len)?;
        }
        Ok(out.pos())
    }
}

impl Drop for ZstdStream<'_> {
    fn drop(&mut self) {
        if let Some(context) = self.context.take() {
            self.contexts.put_back(context);
        }
    }
}
