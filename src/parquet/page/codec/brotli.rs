//! Brotli, whose window and tables are sized by the stream, and so come out of the reader's budget.

use std::cell::Cell;
use std::sync::Arc;

use brotli_decompressor::{
    Allocator, BrotliDecompressStream, BrotliResult, BrotliState, SliceWrapper, SliceWrapperMut,
};

use super::output::{TOO_LONG, failure};
use crate::error::{Error, Result};
use crate::memory::{Budget, Lease};
use crate::parquet::format::Codec;

/// More entries than any table has, and more bytes than the window that encoders choose by default.
const USUAL: usize = 8 << 20;

pub(super) fn decompress(input: &[u8], out: &mut [u8], budget: &Arc<Budget>) -> Result<usize> {
    let refusal = Cell::new(None);
    let memory = Memory {
        // The window grows only to the power of two that holds what the stream says it has.
        longest: 4 * out.len() + USUAL,
        refusal: &refusal,
        budget,
    };
    let (mut unread, mut room, mut written) = (input.len(), out.len(), 0);
    let mut state = BrotliState::new(memory, memory, memory);
    state.set_initial_ring_buffer_size(out.len() as u32);
    let result = BrotliDecompressStream(
        &mut unread,
        &mut 0,
        input,
        &mut room,
        &mut written,
        out,
        &mut 0,
        &mut state,
    );
    let why = match result {
        BrotliResult::ResultSuccess => return Ok(written),
        BrotliResult::NeedsMoreOutput => TOO_LONG,
        BrotliResult::NeedsMoreInput => "it is cut short",
        BrotliResult::ResultFailure => "it is damaged",
    };
    Err(refusal
        .take()
        .unwrap_or_else(|| failure(Codec::Brotli, why)))
}

#[derive(Clone, Copy)]
struct Memory<'a> {
    budget: &'a Arc<Budget>,
    longest: usize,
    /// Why an allocation failed, which the decoder sees only as an empty one.
    refusal: &'a Cell<Option<Error>>,
}

#[derive(Default)]
struct Allocation<T> {
    values: Vec<T>,
    _lease: Option<Lease>,
}

impl<T: Clone + Default> Allocator<T> for Memory<'_> {
    type AllocatedMemory = Allocation<T>;

    fn alloc_cell(&mut self, len: usize) -> Allocation<T> {
        let mut lease = self.budget.lease();
        let room = match len <= self.longest {
            true => lease.vec(len),
            false => Err(failure(Codec::Brotli, TOO_LONG)),
        };
        match room {
            Ok(mut values) => {
                values.resize(len, T::default());
                let _lease = Some(lease);
                Allocation { values, _lease }
            }
            Err(error) => {
                self.refusal.set(Some(error));
                Allocation::default()
            }
        }
    }

    fn free_cell(&mut self, _: Allocation<T>) {}
}

impl<T> SliceWrapper<T> for Allocation<T> {
    fn slice(&self) -> &[T] {
        &self.values
    }
}

impl<T> SliceWrapperMut<T> for Allocation<T> {
    fn slice_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}
