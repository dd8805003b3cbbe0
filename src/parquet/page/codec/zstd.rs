//! Zstandard: its contexts, which are costly to make, and decompressing a block at a time.

use std::sync::{Arc, Mutex};

use zstd_safe::zstd_sys::ZSTD_ErrorCode;
use zstd_safe::{DCtx, DParameter, InBuffer, OutBuffer, ResetDirective};

use super::output::{TOO_LONG, check_size, failure};
use crate::error::{Error, Result};
use crate::memory::{Budget, Lease};
use crate::panic::lock;
use crate::parquet::format::Codec;

/// A context's tables, and the block that it may hold back from a stream.
const CONTEXT_BYTES: usize = 224 << 10;

/// Contexts that past readers left for later ones. Making one asks the
/// processor for its features, which in a virtual machine takes as long as a small read does.
static SPARES: Mutex<[Option<DCtx<'static>>; 8]> = Mutex::new([const { None }; 8]);

/// Frees the contexts that readers left.
#[cfg(feature = "jni")]
pub(crate) fn free_left() {
    lock(&SPARES).fill_with(|| None);
}

fn zstd_failure(code: usize) -> Error {
    // Failures are their codes, negated.
    match code.wrapping_neg() == ZSTD_ErrorCode::ZSTD_error_memory_allocation as usize {
        true => Error::out_of_memory(CONTEXT_BYTES),
        false => failure(Codec::Zstd, zstd_safe::get_error_name(code)),
    }
}

/// A reader's idle zstd contexts: at most one for each of its threads.
#[derive(Default)]
pub(crate) struct ZstdContexts(Mutex<Vec<LeasedContext>>);

type LeasedContext = (DCtx<'static>, Lease);

impl ZstdContexts {
    pub(super) fn decompress(
        &self,
        mut input: &[u8],
        out: &mut [u8],
        budget: &Arc<Budget>,
    ) -> Result<usize> {
        let (mut context, mut written) = (self.take(budget)?, 0);
        while written < out.len() && !input.is_empty() {
            let len = zstd_safe::find_frame_compressed_size(input).map_err(zstd_failure)?;
            written += context
                .0
                .decompress(&mut out[written..], &input[..len])
                .map_err(zstd_failure)?;
            input = &input[len..];
        }
        self.put_back(context);
        Ok(written)
    }

    /// Offers its contexts to later readers.
    pub(crate) fn leave(&self) {
        let idle = std::mem::take(&mut *lock(&self.0));
        if let Ok(mut spares) = SPARES.try_lock() {
            let free = spares.iter_mut().filter(|spare| spare.is_none());
            free.zip(idle)
                .for_each(|(spare, (context, _))| *spare = Some(context));
        }
    }

    fn take(&self, budget: &Arc<Budget>) -> Result<LeasedContext> {
        if let Some(context) = lock(&self.0).pop() {
            return Ok(context);
        }
        let lease = budget.lease_of(CONTEXT_BYTES)?;
        let spare = || SPARES.try_lock().ok()?.iter_mut().find_map(Option::take);
        if let Some(context) = spare() {
            return Ok((context, lease));
        }
        let mut context = DCtx::try_create().ok_or_else(|| Error::out_of_memory(CONTEXT_BYTES))?;
        // A stream then writes straight into the page and allocates no window, whatever its size.
        for parameter in [
            DParameter::StableOutBuffer(true),
            DParameter::WindowLogMax(31),
        ] {
            context.set_parameter(parameter).map_err(zstd_failure)?;
        }
        Ok((context, lease))
    }

    fn put_back(&self, mut context: LeasedContext) {
        if context.0.reset(ResetDirective::SessionOnly).is_ok() {
            lock(&self.0).push(context);
        }
    }
}

impl Drop for ZstdContexts {
    fn drop(&mut self) {
        self.leave();
    }
}

pub(crate) struct ZstdStream<'a> {
    contexts: &'a ZstdContexts,
    context: Option<LeasedContext>,
    input: &'a [u8],
    /// How much input zstd asks for next. It is 0 at the end of a frame.
    hint: usize,
}

impl<'a> ZstdStream<'a> {
    pub(super) fn new(
        input: &'a [u8],
        contexts: &'a ZstdContexts,
        budget: &Arc<Budget>,
    ) -> Result<Self> {
        Ok(Self {
            context: Some(contexts.take(budget)?),
            contexts,
            input,
            hint: 0,
        })
    }

    pub(super) fn fill(&mut self, out: &mut [u8], filled: usize, wanted: usize) -> Result<usize> {
        let (context, _) = self.context.as_mut().expect("only dropping takes it");
        let len = out.len();
        let mut out = OutBuffer::around_pos(out, filled);
        while !self.input.is_empty() && (out.pos() < wanted || out.pos() == len && self.hint > 0) {
            let mut input = InBuffer::around(&self.input[..self.hint.clamp(1, self.input.len())]);
            let before = out.pos();
            let hint = context.decompress_stream(&mut out, &mut input);
            self.hint = hint.map_err(zstd_failure)?;
            if input.pos() == 0 && out.pos() == before {
                return Err(failure(Codec::Zstd, TOO_LONG));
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
