//! A reader's memory, and the limit on it.
//!
//! Whatever a file can make large is counted before it is allocated, and is allocated fallibly.

use std::sync::{Arc, Mutex};

use arrow_buffer::MutableBuffer;
use bytes::Bytes;

use super::charge::Charge;
use super::fallible::zeroed;
use super::headroom;
use super::shared::MemoryBudget;
use super::spares::{self, Spares};
use crate::error::{Error, Remedy, Result};
use crate::kernel::gather::Bits;
use crate::panic::lock;

pub(crate) struct Budget {
    own_limit: usize,
    /// The lower of its own limit and the shared one.
    limit: usize,
    /// Whether it serves one lasting thing, and so neither rounds buffers up nor keeps spare ones.
    is_exact: bool,
    state: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// The spare buffers included.
    used: Charge,
    /// Counts all that `used` does.
    shared: Option<MemoryBudget>,
    peak: usize,
    spares: Spares,
    /// The part of `used` that may still be waiting to be allocated, infallibly.
    overhead: usize,
    headroom: headroom::Meter,
}

impl Ledger {
    fn give_back(&mut self, bytes: usize) {
        self.used.set(self.used.bytes() - bytes);
        if let Some(shared) = &self.shared {
            shared.give_back(bytes);
        }
    }

    fn take(&mut self, bytes: usize, limit: usize) -> Result<()> {
        let used = self.used.bytes();
        if bytes > limit - used {
            return Err(Error::limit_exceeded(format_args!(
                "{bytes} bytes on top of the {used} in use are past the memory limit of {limit}"
            ))
            .with_remedy(Remedy::MoreMemory));
        }
        if let Some(shared) = &self.shared {
            shared.take(bytes)?;
        }
        self.used.set(used + bytes);
        Ok(())
    }

    fn leave_spares(&mut self) {
        let bytes = self.spares.leave();
        self.give_back(bytes);
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.leave_spares();
    }
}

impl Budget {
    pub(crate) fn new(own_limit: usize, shared: Option<MemoryBudget>) -> Arc<Self> {
        Self::make(own_limit, shared, false)
    }

    /// The budget of something that outlives its reader, and shares no buffer with it.
    pub(crate) fn exact(limit: usize) -> Arc<Self> {
        Self::make(limit, None, true)
    }

    fn make(own_limit: usize, shared: Option<MemoryBudget>, is_exact: bool) -> Arc<Self> {
        let limit = own_limit.min(shared.as_ref().map_or(usize::MAX, MemoryBudget::limit));
        let mut ledger = Ledger::default();
        ledger.shared = shared;
        let state = Mutex::new(ledger);
        Arc::new(Self {
            own_limit,
            limit,
            is_exact,
            state,
        })
    }

    /// The most that it can ever hold.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn used(&self) -> usize {
        lock(&self.state).used.bytes()
    }

    pub(crate) fn peak(&self) -> usize {
        lock(&self.state).peak
    }

    /// The most that could be taken now.
    pub(crate) fn available(&self) -> usize {
        let state = lock(&self.state);
        let shared = state.shared.as_ref();
        let shared = shared.map_or(usize::MAX, |shared| shared.limit() - shared.used());
        shared.min(self.own_limit - state.used.bytes()) + state.spares.bytes()
    }

    /// Counts bookkeeping that is allocated in small pieces, at any time while the result lives.
    pub(crate) fn overhead(self: &Arc<Self>, bytes: usize) -> Result<Overhead> {
        let lease = self.lease_of(bytes)?;
        lock(&self.state).overhead += bytes;
        Ok(Overhead(lease))
    }

    pub(crate) fn lease_of(self: &Arc<Self>, bytes: usize) -> Result<Lease> {
        let mut lease = self.lease();
        lease.grow(bytes).map(|()| lease)
    }

    /// Room for something that a read can do without. It leaves half of the limit free.
    pub(crate) fn lease_if_idle(self: &Arc<Self>, bytes: usize) -> Option<Lease> {
        let is_idle = bytes <= self.available().saturating_sub(self.limit / 2);
        is_idle.then(|| self.lease_of(bytes).ok())?
    }

    pub(crate) fn lease(self: &Arc<Self>) -> Lease {
        let budget = Arc::clone(self);
        Lease { budget, bytes: 0 }
    }

    /// A buffer of `len` bytes, which may hold what it last held.
    pub(crate) fn buffer(self: &Arc<Self>, len: usize) -> Result<Buffer> {
        let mut lease = self.lease();
        let is_kept = len >= spares::SMALLEST && !self.is_exact;
        let bytes = if is_kept && let Some(spare) = { lock(&self.state).spares.take(len) } {
            lease.bytes = spare.len();
            spare
        } else if is_kept && len <= self.limit / 32 {
            let left = spares::take_left(len);
            // Pages of one column differ a little in size, and should fit each other's buffers.
            lease.grow(left.as_ref().map_or(len + len / 8, Vec::len))?;
            left.map_or_else(|| zeroed(lease.bytes), Ok)?
        } else {
            lease.grow(len)?;
            zeroed(len)?
        };
        Ok(Buffer { bytes, len, lease })
    }

    pub(crate) fn copy_of(self: &Arc<Self>, bytes: &[u8]) -> Result<Bytes> {
        let mut copy = self.buffer(bytes.len())?;
        copy.as_mut().copy_from_slice(bytes);
        Ok(copy.freeze())
    }

    pub(crate) fn leave_spares(&self) {
        lock(&self.state).leave_spares();
    }

    fn take(&self, bytes: usize) -> Result<()> {
        let mut state = lock(&self.state);
        while let Err(error) = state.take(bytes, self.own_limit) {
            let oldest = state.spares.take_oldest().ok_or(error)?;
            state.give_back(oldest.len());
        }
        let overhead = state.overhead;
        let announced = state.headroom.announce(bytes, overhead);
        announced.inspect_err(|_| state.give_back(bytes))?;
        state.peak = state.peak.max(state.used.bytes());
        Ok(())
    }
}

pub(crate) struct Overhead(Lease);

impl Drop for Overhead {
    fn drop(&mut self) {
        lock(&self.0.budget.state).overhead -= self.0.bytes;
    }
}

/// A part of a budget, which goes back when it is dropped.
pub(crate) struct Lease {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Lease {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    pub(crate) fn grow(&mut self, bytes: usize) -> Result<()> {
        self.budget.take(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Gives back all but `bytes`.
    pub(crate) fn shrink_to(&mut self, bytes: usize) {
        let excess = self.bytes.saturating_sub(bytes);
        self.bytes -= excess;
        lock(&self.budget.state).give_back(excess);
    }

    /// Takes over what `other` holds.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    /// Makes room for `more` values, at this lease's cost.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, values: &mut Vec<T>, more: usize) -> Result<()> {
        if more > values.capacity() - values.len() {
            let (len, size) = (values.len(), size_of::<T>());
            let (capacity, _old) = self.enlarge(len, values.capacity(), more, size)?;
            let reserved = values.try_reserve_exact(capacity - len);
            reserved.map_err(|_| Error::out_of_memory(capacity * size))?;
        }
        Ok(())
    }

    /// Makes room for `more` bytes, at this lease's cost.
    #[inline]
    pub(crate) fn reserve_bytes(&mut self, bytes: &mut MutableBuffer, more: usize) -> Result<()> {
        if more > bytes.capacity() - bytes.len() {
            let (capacity, _old) = self.enlarge(bytes.len(), bytes.capacity(), more, 1)?;
            let larger = MutableBuffer::try_with_capacity(capacity);
            let mut larger = larger.map_err(|_| Error::out_of_memory(capacity))?;
            larger.extend_from_slice(bytes);
            *bytes = larger;
        }
        Ok(())
    }

    /// Counts a larger buffer of `size`-byte values. Returns its capacity, and the lease of the old
    /// one, since both exist while the values move.
    fn enlarge(
        &mut self,
        len: usize,
        old: usize,
        more: usize,
        size: usize,
    ) -> Result<(usize, Option<Self>)> {
        let mut capacity = len.saturating_add(more);
        if old > 0 {
            capacity = capacity.max((old + old / 2).min(self.budget.available() / size));
        }
        self.grow(capacity.saturating_mul(size))?;
        // An Arrow buffer rounds its capacity up, and a few start with bytes that nothing counted.
        let bytes = (old * size).min(self.bytes - capacity * size);
        self.bytes -= bytes;
        let old = (bytes > 0).then(|| Self {
            budget: Arc::clone(&self.budget),
            bytes,
        });
        Ok((capacity, old))
    }

    /// Makes room for `more` bits, at this lease's cost.
    pub(crate) fn reserve_bits(&mut self, bits: &mut Bits, more: usize) -> Result<()> {
        bits.reserve_with(more, |words, more| self.reserve(words, more))
    }

    pub(crate) fn bits(&mut self, capacity: usize) -> Result<Bits> {
        let mut bits = Bits::default();
        self.reserve_bits(&mut bits, capacity)?;
        Ok(bits)
    }

    pub(crate) fn copy(&mut self, bits: &Bits) -> Result<Bits> {
        let mut copy = self.bits(bits.len())?;
        copy.extend(bits.all());
        Ok(copy)
    }

    pub(crate) fn vec<T>(&mut self, capacity: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.reserve(&mut values, capacity)?;
        Ok(values)
    }

    pub(crate) fn zeroed(&mut self, len: usize) -> Result<MutableBuffer> {
        let mut bytes = MutableBuffer::new(0);
        self.reserve_bytes(&mut bytes, len)?;
        bytes.resize(len, 0);
        Ok(bytes)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.bytes > 0 {
            lock(&self.budget.state).give_back(self.bytes);
        }
    }
}

/// Room for a page, which goes back to its budget for the next one.
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    len: usize,
    lease: Lease,
}

impl Buffer {
    pub(crate) fn freeze(self) -> Bytes {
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
        if self.bytes.len() >= spares::SMALLEST && !self.lease.budget.is_exact {
            self.lease.bytes = 0;
            let mut state = lock(&self.lease.budget.state);
            if let Some(oldest) = state.spares.put(std::mem::take(&mut self.bytes)) {
                state.give_back(oldest.len());
            }
        }
    }
}
