//! The process-wide count of bytes that live handles hold.
//!
//! A library may not install a global allocator, so whatever owns memory also owns a [`Charge`].

use std::sync::atomic::{AtomicUsize, Ordering};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The bytes held by every live selection, file, reader and batch in this process.
///
/// It returns to zero when all of them have been dropped.
pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Ordering::Relaxed)
}

/// Counts towards [`live_bytes`] until it is dropped.
#[derive(Debug, Default)]
pub(crate) struct Charge(usize);

impl Charge {
    pub(crate) fn new(bytes: usize) -> Self {
        LIVE_BYTES.fetch_add(bytes, Ordering::Relaxed);
        Self(bytes)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0
    }

    pub(crate) fn set(&mut self, bytes: usize) {
        LIVE_BYTES.fetch_add(bytes.wrapping_sub(self.0), Ordering::Relaxed);
        self.0 = bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        LIVE_BYTES.fetch_sub(self.0, Ordering::Relaxed);
    }
}
