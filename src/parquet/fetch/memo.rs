//! Where a reader looks for the places of a chunk's pages, and leaves those that it has found: with
//! the file, and with the cache for when the file is opened again.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::parquet::cache::{Cache, Shelf};
use crate::parquet::file::{IndexCache, ParquetFile};
use crate::parquet::format::OffsetIndex;

pub(crate) struct Memo {
    pub(crate) file: ParquetFile,
    pub(super) cache: Option<Cache>,
    is_verified: bool,
    /// How many more bytes this reader may add to what its file keeps.
    room: AtomicUsize,
}

impl Memo {
    pub(super) fn new(
        file: ParquetFile,
        cache: Option<Cache>,
        is_verified: bool,
        room: usize,
    ) -> Self {
        Self {
            file,
            cache,
            is_verified,
            room: room.into(),
        }
    }

    pub(super) fn shelf(&self, column: usize) -> Option<Shelf> {
        Some(Shelf {
            cache: self.cache.clone()?,
            file: self.file.identity.clone(),
            is_verified: self.is_verified,
            column,
        })
    }

    /// The stored index, or the longest walk.
    pub(super) fn get(
        &self,
        group: usize,
        column: usize,
        is_walked: bool,
    ) -> Option<Arc<OffsetIndex>> {
        let own = self.file.known.indexes.get(group, column, is_walked);
        let cached = || self.shelf(column)?.index(group, is_walked);
        match is_walked {
            true => own
                .into_iter()
                .chain(cached())
                .max_by_key(|index| index.end()),
            false => own.or_else(cached),
        }
    }

    /// Returns whether the file has kept it.
    pub(super) fn keep(&self, group: usize, column: usize, index: &Arc<OffsetIndex>) -> bool {
        if let Some(shelf) = self.shelf(column) {
            shelf.keep_index(group, index);
        }
        // Only the caller's thread gets here.
        let room = self
            .room
            .load(Relaxed)
            .checked_sub(IndexCache::bytes_of(index));
        let room = room.filter(|_| self.file.known.indexes.keep(group, column, index));
        room.map(|room| self.room.store(room, Relaxed)).is_some()
    }
}
