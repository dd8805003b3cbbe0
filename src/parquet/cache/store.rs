//! The cache that a host holds. `quick_cache` decides what stays in it.

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};

use super::identity::Identity;

/// What an entry takes beside its buffers: its structs, and its place in the tables.
const ENTRY_BYTES: usize = 1024;
/// Sizes the memory of what was evicted, by which a page that comes back soon is known.
const USUAL_ENTRY_BYTES: usize = 64 << 10;
const MOST_REMEMBERED: usize = 1 << 20;

/// Open pages, dictionaries and page maps, for the readers whose
/// [options name it](crate::ParquetOptions::cache). A clone is the same cache, and any number of
/// files, readers and threads may share it.
///
/// It never holds more than its capacity. Once it is full, a page that is read only once does not
/// push out those that are read again and again.
#[derive(Clone)]
pub struct Cache(Arc<Store>);

struct Store {
    entries: quick_cache::sync::Cache<Key, Entry, ByBytes>,
    hits: AtomicU64,
    misses: AtomicU64,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) file: Identity,
    pub(super) column: usize,
    pub(super) offset: u64,
    pub(super) kind: TypeId,
    /// Tells apart two forms of one thing.
    pub(super) variant: bool,
}

#[derive(Clone)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<Key, Entry> for ByBytes {
    fn weight(&self, key: &Key, entry: &Entry) -> u64 {
        (ENTRY_BYTES + key.file.heap_bytes() + entry.bytes) as u64
    }
}

impl Cache {
    /// An empty cache that holds up to this many bytes. Nothing is reserved.
    pub fn new(bytes: usize) -> Self {
        // With one shard, a single page may take nearly all of the capacity.
        let options = OptionsBuilder::new()
            .shards(1)
            .weight_capacity(bytes.min(isize::MAX as usize) as u64)
            .estimated_items_capacity((bytes / USUAL_ENTRY_BYTES).clamp(16, MOST_REMEMBERED))
            .build()
            .expect("both capacities are set");
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        Self(Arc::new(Store {
            entries: quick_cache::sync::Cache::with_options(options, ByBytes, hasher, lifecycle),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        }))
    }

    /// The most bytes that it holds.
    pub fn capacity(&self) -> usize {
        self.0.entries.capacity() as usize
    }

    /// The bytes that it holds now.
    pub fn bytes(&self) -> usize {
        self.0.entries.weight() as usize
    }

    /// How many pages and dictionaries readers have taken from it.
    pub fn hits(&self) -> u64 {
        self.0.hits.load(Relaxed)
    }

    /// How many pages and dictionaries its readers have had to open.
    pub fn misses(&self) -> u64 {
        self.0.misses.load(Relaxed)
    }

    pub(super) fn count(&self, is_hit: bool) {
        let Store { hits, misses, .. } = &*self.0;
        if is_hit { hits } else { misses }.fetch_add(1, Relaxed);
    }

    /// A value, and the bytes that it takes.
    pub(super) fn get<T: Any + Send + Sync>(&self, key: &Key) -> Option<(Arc<T>, usize)> {
        let entry = self.0.entries.get(key)?;
        Some((entry.value.downcast().ok()?, entry.bytes))
    }

    pub(super) fn insert(&self, key: Key, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        self.0.entries.insert(key, Entry { value, bytes });
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache")
            .field("capacity", &self.capacity())
            .field("bytes", &self.bytes())
            .finish_non_exhaustive()
    }
}
