//! What a file has learned about its pages, which all its readers share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::panic::lock;
use crate::parquet::format::OffsetIndex;

/// Past this, a file keeps no more indexes, and each reader parses its own.
const MOST_CACHED_BYTES: usize = 256 << 20;
/// What an index takes in a file's table, beside its pages.
const ENTRY_BYTES: usize = 160;

/// The offset indexes that a file's readers have parsed, by row group and column.
#[derive(Default)]
pub(crate) struct IndexCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    indexes: HashMap<(usize, usize), Arc<OffsetIndex>>,
    bytes: usize,
}

impl IndexCache {
    /// What keeping `index` takes.
    pub(crate) fn bytes_of(index: &OffsetIndex) -> usize {
        index.heap_bytes() + ENTRY_BYTES
    }

    pub(crate) fn get(&self, key: (usize, usize)) -> Option<Arc<OffsetIndex>> {
        lock(&self.0).indexes.get(&key).cloned()
    }

    /// Returns whether there was room.
    pub(crate) fn keep(&self, key: (usize, usize), index: &Arc<OffsetIndex>) -> bool {
        let mut cached = lock(&self.0);
        let has_room = cached.bytes < MOST_CACHED_BYTES && cached.indexes.try_reserve(1).is_ok();
        if has_room && cached.indexes.insert(key, Arc::clone(index)).is_none() {
            cached.bytes += Self::bytes_of(index);
        }
        has_room
    }
}
