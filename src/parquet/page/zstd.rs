//! Zstandard: its contexts, which are costly to make, and decompressing a block at a time.

use std::sync::Mutex;

use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer, ResetDirective};

use super::codec::{check_size, failure};
use crate::error::{Error, Result};
use crate::parquet::budget::{lock, out_of_memory};
use crate::parquet::format::Codec;

/// Contexts of about 100 KB each that past readers left for later ones. Making one asks the
/// processor for its features, which in a virtual machine takes as long as a small read does.
static SPARES: Mutex<[Option<DCtx<'static>>; 8]> = Mutex::new([const { None }; 8]);

fn zstd_failure(code: usize) -> Error {
    failure(Codec::Zstd, zstd_safe::get_error_name(code))
}

/// A reader's idle zstd contexts: at most one for each of its threads.
#[derive(Default)]
pub(in crate::parquet) struct ZstdContexts(Mutex<Vec<DCtx<'static>>>);

impl ZstdContexts {
    pub(super) fn decompress(&self, input: &[u8], out: &mut [u8]) -> Result<usize> {
        let mut context = self.take()?;
        let written = context.decompress(out, input).map_err(zstd_failure)?;
        self.put_back(context);
        Ok(written)
    }

    fn take(&self) -> Result<DCtx<'static>> {
        let spare = || SPARES.try_lock().ok()?.iter_mut().find_map(Option::take);
        if let Some(context) = lock(&self.0).pop().or_else(spare) {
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

impl Drop for ZstdContexts {
    fn drop(&mut self) {
        if let Ok(mut spares) = SPARES.try_lock() {
            let free = spares.iter_mut().filter(|spare| spare.is_none());
            free.zip(lock(&self.0).drain(..))
                .for_each(|(spare, context)| *spare = Some(context));
        }
    }
}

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
