//! One column's part of a cache, as a reader uses it.
//!
//! The cache may evict what a reader still holds, so the reader counts that too. One that has no room
//! to spare goes without the cache, so a cache never makes a read fail.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::Arc;

use super::identity::Identity;
use super::store::{Cache, Key};
use crate::error::Result;
use crate::memory::{Budget, Lease};
use crate::parquet::format::OffsetIndex;

#[derive(Clone)]
pub(crate) struct Shelf {
    pub(crate) cache: Cache,
    pub(crate) file: Identity,
    pub(crate) column: usize,
    /// A reader that checks checksums takes only pages that were checked.
    pub(crate) is_verified: bool,
}

/// Something open, which counts against its reader's memory for as long as this lives.
pub(crate) struct Pinned<T> {
    value: Arc<T>,
    /// `None` if the value's own buffers are the reader's.
    lease: Option<Arc<Lease>>,
}

impl Shelf {
    /// The page or dictionary that starts at this byte.
    pub(crate) fn get<T: Any + Send + Sync>(
        &self,
        offset: u64,
        reader: &Arc<Budget>,
    ) -> Option<Pinned<T>> {
        let (value, bytes) = self.cache.get(&self.key::<T>(offset, self.is_verified))?;
        let lease = Some(Arc::new(reader.lease_if_idle(bytes)?));
        self.cache.count(true);
        Some(Pinned { value, lease })
    }

    /// Opens and keeps something that takes from `least` to `most` bytes. `None` if it does not fit
    /// or cannot be opened whole, in which case the reader opens the part that it needs.
    pub(crate) fn keep<T: Any + Send + Sync>(
        &self,
        offset: u64,
        (least, most): (usize, usize),
        reader: &Arc<Budget>,
        open: impl FnOnce(Arc<Budget>) -> Result<T>,
    ) -> Option<Pinned<T>> {
        self.cache.count(false);
        let fits = least < self.cache.capacity();
        let mut lease = fits.then(|| reader.lease_if_idle(most))??;
        let own = Budget::exact(most);
        let value = Arc::new(open(Arc::clone(&own)).ok()?);
        lease.shrink_to(own.used());
        let key = self.key::<T>(offset, self.is_verified);
        self.cache.insert(key, value.clone(), lease.bytes());
        let lease = Some(Arc::new(lease));
        Some(Pinned { value, lease })
    }

    /// The map of a row group's pages: the stored one, or the one that was walked.
    pub(crate) fn index(&self, group: usize, is_walked: bool) -> Option<Arc<OffsetIndex>> {
        let key = self.key::<OffsetIndex>(group as u64, is_walked);
        self.cache.get(&key).map(|(index, _)| index)
    }

    pub(crate) fn keep_index(&self, group: usize, index: &Arc<OffsetIndex>) {
        let key = self.key::<OffsetIndex>(group as u64, index.frontier().is_some());
        self.cache.insert(key, index.clone(), index.heap_bytes());
    }

    fn key<T: Any>(&self, offset: u64, variant: bool) -> Key {
        Key {
            file: self.file.clone(),
            column: self.column,
            kind: TypeId::of::<T>(),
            offset,
            variant,
        }
    }
}

impl<T> Pinned<T> {
    /// Something that the reader opened for itself.
    pub(crate) fn own(value: T) -> Self {
        let (value, lease) = (Arc::new(value), None);
        Self { value, lease }
    }
}

impl<T> Clone for Pinned<T> {
    fn clone(&self) -> Self {
        let (value, lease) = (Arc::clone(&self.value), self.lease.clone());
        Self { value, lease }
    }
}

impl<T> Deref for Pinned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
