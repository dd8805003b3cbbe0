//! Page buffers that wait to be used again: a reader's own, and a few that outlive their readers.
//!
//! An allocator tends to give buffers of this size back to the system, and faulting them in again
//! takes as long as the rest of a point lookup.

use std::sync::Mutex;

/// The allocator serves smaller buffers from memory that it has kept.
pub(crate) const SMALLEST: usize = 16 << 10;
const MOST: usize = 32;
/// The most bytes that the process keeps for later readers, in all and in one buffer.
const MOST_LEFT: usize = 8 << 20;
const LARGEST_LEFT: usize = 2 << 20;

static LEFT: Mutex<Spares> = Mutex::new(Spares(Vec::new()));

/// The most recently used is last.
#[derive(Default)]
pub(crate) struct Spares(Vec<Vec<u8>>);

impl Spares {
    /// A buffer of at least `len` bytes, and at most twice that.
    pub(crate) fn take(&mut self, len: usize) -> Option<Vec<u8>> {
        let fits = |spare: &Vec<u8>| (len..=len.saturating_mul(2)).contains(&spare.len());
        Some(self.0.remove(self.0.iter().rposition(fits)?))
    }

    /// Returns the oldest if there are now too many.
    pub(crate) fn put(&mut self, buffer: Vec<u8>) -> Option<Vec<u8>> {
        self.0.push(buffer);
        (self.0.len() > MOST).then(|| self.0.remove(0))
    }

    pub(crate) fn take_oldest(&mut self) -> Option<Vec<u8>> {
        (!self.0.is_empty()).then(|| self.0.remove(0))
    }

    /// Offers them all to later readers, and returns how many bytes they had.
    pub(crate) fn leave(&mut self) -> usize {
        let bytes = self.bytes();
        let small = self.0.drain(..).filter(|spare| spare.len() <= LARGEST_LEFT);
        if let Ok(mut left) = LEFT.try_lock() {
            small.for_each(|spare| drop(left.put(spare)));
            while left.bytes() > MOST_LEFT {
                left.take_oldest();
            }
        }
        bytes
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

/// A buffer that an earlier reader left. No reader ever waits for another here.
pub(crate) fn take_left(len: usize) -> Option<Vec<u8>> {
    LEFT.try_lock().ok()?.take(len)
}

/// Frees the buffers that readers left.
#[cfg(feature = "jni")]
pub(crate) fn free_left() {
    *crate::panic::lock(&LEFT) = Spares::default();
}
