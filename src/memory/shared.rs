//! A bound on the memory of many readers together.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::error::{Error, Remedy, Result};

/// Bounds the bytes that the readers which [share](crate::ParquetOptions::memory_budget) it hold
/// between them. A clone is the same budget.
///
/// Nothing is reserved, and no reader waits for another: the one that would pass it fails with
/// [`LimitExceeded`](crate::ErrorKind::LimitExceeded), and gives back what it held.
#[derive(Clone, Debug)]
pub struct MemoryBudget(Arc<Counts>);

#[derive(Debug)]
struct Counts {
    limit: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
}

impl MemoryBudget {
    /// A budget of this many bytes.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(Counts {
            limit: bytes,
            used: AtomicUsize::new(0),
            peak: AtomicUsize::new(0),
        }))
    }

    /// The bytes that it was made with.
    pub fn limit(&self) -> usize {
        self.0.limit
    }

    /// The bytes that its readers hold now. It is 0 once they have all been dropped.
    pub fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }

    /// The most bytes that its readers have held at once.
    pub fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    pub(super) fn take(&self, bytes: usize) -> Result<()> {
        let Counts { limit, used, peak } = &*self.0;
        let mut seen = used.load(Relaxed);
        while bytes <= limit - seen {
            match used.compare_exchange_weak(seen, seen + bytes, Relaxed, Relaxed) {
                Ok(_) => {
                    peak.fetch_max(seen + bytes, Relaxed);
                    return Ok(());
                }
                Err(now) => seen = now,
            }
        }
        Err(Error::limit_exceeded(format_args!(
            "{bytes} bytes on top of the {seen} that all readers use are past their memory budget \
             of {limit}"
        ))
        .with_remedy(Remedy::MoreMemory))
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.0.used.fetch_sub(bytes, Relaxed);
    }
}
