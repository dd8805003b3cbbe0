//! What tells one file's pages from another's.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use twox_hash::XxHash64;

/// Files with equal identities are taken to have the same bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Identity {
    /// One opening of a file.
    Opening(u64),
    /// The hash of the bytes, and the bytes.
    Named(u64, Arc<[u8]>),
}

impl Identity {
    /// Equal to no other.
    pub(crate) fn unique() -> Self {
        static OPENINGS: AtomicU64 = AtomicU64::new(0);
        Self::Opening(OPENINGS.fetch_add(1, Relaxed))
    }

    /// A host's name for a file, with what can be seen of the file's state. So a host that gives a
    /// rewritten file its old name is still safe, unless nothing visible has changed.
    pub(crate) fn named(name: &[u8], size: u64, modified: u128, footer: &[u8]) -> Self {
        let state = [size, XxHash64::oneshot(0, footer)].map(u64::to_le_bytes);
        let bytes = [name, state.as_flattened(), &modified.to_le_bytes()].concat();
        Self::Named(XxHash64::oneshot(0, &bytes), bytes.into())
    }

    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Opening(_) => 0,
            Self::Named(_, bytes) => bytes.len(),
        }
    }
}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (Self::Opening(number) | Self::Named(number, _)) = self;
        state.write_u64(*number);
    }
}
