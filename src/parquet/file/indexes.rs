//! What a file has learned about its pages, which all its readers share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::panic::lock;
use crate::parquet::format::OffsetIndex;

/// Past this, a file keeps no more indexes, and each reader finds its own.
const MOST_CACHED_BYTES: usize = 256 << 20;
/// What an index takes in a file's table, beside its pages.
const ENTRY_BYTES: usize = 224;

/// The offset indexes that a file's readers have parsed, and the pages that they have walked.
#[derive(Default)]
pub(crate) struct IndexCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    /// By row group, column, and whether it was walked.
    indexes: HashMap<(usize, usize, bool), Arc<OffsetIndex>>,
    bytes: usize,
}

impl IndexCache {
    /// What keeping `index` takes.
    pub(crate) fn bytes_of(index: &OffsetIndex) -> usize {
        index.heap_bytes() + ENTRY_BYTES
    }

    pub(crate) fn get(
        &self,
        group: usize,
        column: usize,
        is_walked: bool,
    ) -> Option<Arc<OffsetIndex>> {
        lock(&self.0)
            .indexes
            .get(&(group, column, is_walked))
            .cloned()
    }

    /// Returns whether there was room. Of two walks, the one that went further stays.
    pub(crate) fn keep(&self, group: usize, column: usize, index: &Arc<OffsetIndex>) -> bool {
        let Cached { indexes, bytes } = &mut *lock(&self.0);
        let key = (group, column, index.frontier().is_some());
        let has_room = *bytes < MOST_CACHED_BYTES && indexes.try_reserve(1).is_ok();
        if has_room
            && indexes
                .get(&key)
                .is_none_or(|kept| kept.end() < index.end())
        {
            *bytes += Self::bytes_of(index);
            let replaced = indexes.insert(key, Arc::clone(index));
            *bytes -= replaced.map_or(0, |replaced| Self::bytes_of(&replaced));
        }
        has_room
    }
}
