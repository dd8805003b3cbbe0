//! A reader's memory, and the limit on it.
//!
//! Whatever a file can make large is counted before it is allocated, and is allocated fallibly.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_buffer::MutableBuffer;
use bytes::Bytes;

use super::spares::{self, Spares};
use crate::error::{Error, Result};
use crate::kernel::gather::Bits;
use crate::memory::Charge;

/// Locks a mutex whose value stays usable after a panic, which has failed its reader already.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn out_of_memory(bytes: impl Display) -> Error {
    Error::limit_exceeded(format_args!("out of memory: no room for {bytes} bytes"))
}

/// Makes room in memory that belongs to a file, which has limits but no budget.
pub(super) fn try_reserve<T>(values: &mut Vec<T>, more: usize) -> Result<()> {
    let reserved = values.try_reserve(more);
    reserved.map_err(|_| out_of_memory((values.len() + more) * size_of::<T>()))
}

pub(super) fn try_zeroed(len: usize) -> Result<Vec<u8>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| out_of_memory(len))
}

pub(super) struct Budget {
    limit: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The spare buffers included.
    used: Charge,
    peak: usize,
    spares: Spares,
}

impl State {
    fn give_back(&mut self, bytes: usize) {
        self.used.set(self.used.bytes() - bytes);
    }

    fn leave_spares(&mut self) {
        let bytes = self.spares.leave();
        self.give_back(bytes);
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.leave_spares();
    }
}

impl Budget {
    pub(super) fn new(limit: usize) -> Arc<Self> {
        let state = Mutex::default();
        Arc::new(Self { limit, state })
    }

    pub(super) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn peak(&self) -> usize {
        lock(&self.state).peak
    }

    pub(super) fn lease(self: &Arc<Self>) -> Lease {
        let budget = Arc::clone(self);
        Lease { budget, bytes: 0 }
    }

    /// A buffer of `len` bytes, which may hold what it last held.
    pub(super) fn buffer(self: &Arc<Self>, len: usize) -> Result<Buffer> {
        let mut lease = self.lease();
        let is_kept = len >= spares::SMALLEST;
        let bytes = if is_kept && let Some(spare) = { lock(&self.state).spares.take(len) } {
            lease.bytes = spare.len();
            spare
        } else if is_kept && len <= self.limit / 32 {
            let left = spares::take_left(len);
            // Pages of one column differ a little in size, and should fit each other's buffers.
            lease.grow(left.as_ref().map_or(len + len / 8, Vec::len))?;
            left.map_or_else(|| try_zeroed(lease.bytes), Ok)?
        } else {
            lease.grow(len)?;
            try_zeroed(len)?
        };
        Ok(Buffer { bytes, len, lease })
    }

    pub(super) fn leave_spares(&self) {
        lock(&self.state).leave_spares();
    }

    fn take(&self, bytes: usize) -> Result<()> {
        let mut state = lock(&self.state);
        while bytes > self.limit - state.used.bytes() {
            let Some(oldest) = state.spares.take_oldest() else {
                return Err(Error::limit_exceeded(format_args!(
                    "{bytes} bytes on top of the {} in use are past the memory limit of {}",
                    state.used.bytes(),
                    self.limit
                )));
            };
            state.give_back(oldest.len());
        }
        let used = state.used.bytes() + bytes;
        state.used.set(used);
        state.peak = state.peak.max(used);
        Ok(())
    }
}

/// A part of a budget, which goes back when it is dropped.
pub(super) struct Lease {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Lease {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    pub(super) fn grow(&mut self, bytes: usize) -> Result<()> {
        self.budget.take(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Takes over what `other` holds.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    /// Makes room for `more` values, at this lease's cost.
    #[inline]
    pub(super) fn reserve<T>(&mut self, values: &mut Vec<T>, more: usize) -> Result<()> {
        if more > values.capacity() - values.len() {
            let capacity = grown(values.len(), values.capacity(), more);
            self.grow((capacity - values.capacity()).saturating_mul(size_of::<T>()))?;
            let reserved = values.try_reserve_exact(capacity - values.len());
            reserved.map_err(|_| out_of_memory(capacity.saturating_mul(size_of::<T>())))?;
        }
        Ok(())
    }

    /// Makes room for `more` bytes, at this lease's cost.
    #[inline]
    pub(super) fn reserve_bytes(&mut self, bytes: &mut MutableBuffer, more: usize) -> Result<()> {
        if more > bytes.capacity() - bytes.len() {
            let capacity = grown(bytes.len(), bytes.capacity(), more);
            self.grow(capacity - bytes.capacity())?;
            let larger = MutableBuffer::try_with_capacity(capacity);
            let mut larger = larger.map_err(|_| out_of_memory(capacity))?;
            larger.extend_from_slice(bytes);
            *bytes = larger;
        }
        Ok(())
    }

    /// Makes room for `more` bits, at this lease's cost.
    pub(super) fn reserve_bits(&mut self, bits: &mut Bits, more: usize) -> Result<()> {
        bits.reserve_with(more, |words, more| self.reserve(words, more))
    }

    pub(super) fn bits(&mut self, capacity: usize) -> Result<Bits> {
        let mut bits = Bits::default();
        self.reserve_bits(&mut bits, capacity)?;
        Ok(bits)
    }

    pub(super) fn copy(&mut self, bits: &Bits) -> Result<Bits> {
        let mut copy = self.bits(bits.len())?;
        copy.extend(bits.all());
        Ok(copy)
    }

    pub(super) fn vec<T>(&mut self, capacity: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.reserve(&mut values, capacity)?;
        Ok(values)
    }

    pub(super) fn zeroed(&mut self, len: usize) -> Result<MutableBuffer> {
        let mut bytes = MutableBuffer::new(0);
        self.reserve_bytes(&mut bytes, len)?;
        bytes.resize(len, 0);
        Ok(bytes)
    }
}

fn grown(len: usize, capacity: usize, more: usize) -> usize {
    len.saturating_add(more).max(capacity + capacity / 2)
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes > 0 {
            lock(&self.budget.state).give_back(self.bytes);
        }
    }
}

/// Room for a page, which goes back to its budget for the next one.
pub(super) struct Buffer {
    bytes: Vec<u8>,
    len: usize,
    lease: Lease,
}

impl Buffer {
    pub(super) fn freeze(self) -> Bytes {
        Bytes::from_owner(self)
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsMut<[u8]> for Buffer {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.bytes.len() >= spares::SMALLEST {
            self.lease.bytes = 0;
            let mut state = lock(&self.lease.budget.state);
            if let Some(oldest) = state.spares.put(std::mem::take(&mut self.bytes)) {
                state.give_back(oldest.len());
            }
        }
    }
}
