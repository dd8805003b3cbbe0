//! The offset indexes of some column chunks, fetched in one call.

use std::ops::Range;
use std::sync::Arc;

use super::round::Fetcher;
use crate::error::Result;
use crate::memory::Lease;
use crate::parquet::format::{Chunk, OffsetIndex};
use crate::parquet::limits;

/// A column chunk, and its offset index once that is known.
pub(crate) struct Located {
    pub(crate) group: usize,
    pub(crate) column: usize,
    pub(crate) chunk: Chunk,
    pub(crate) index: Option<Arc<OffsetIndex>>,
    /// For an index that the file did not keep.
    pub(super) lease: Option<Lease>,
}

impl Located {
    pub(crate) fn new(fetcher: &Fetcher, group: usize, column: usize, chunk: Chunk) -> Self {
        let is_stored = fetcher.uses_indexes && chunk.offset_index.is_some();
        let index = is_stored.then(|| fetcher.memo.get(group, column, false));
        Self {
            // Where chunks overlap, how far one goes depends on the projection.
            index: (index.flatten()).filter(|index| index.end() == chunk.bytes.end),
            lease: None,
            group,
            column,
            chunk,
        }
    }

    /// Where its index is stored, if that is still to be fetched.
    pub(super) fn missing(&self, fetcher: &Fetcher) -> Option<Range<u64>> {
        self.chunk.offset_index.clone().filter(|range| {
            fetcher.uses_indexes
                && self.index.is_none()
                && range.end <= fetcher.file().size()
                && range.end - range.start <= limits::OFFSET_INDEX_BYTES as u64
        })
    }
}

/// The most bytes of indexes that one call fetches. Those that do not overlap fit in their file.
pub(super) fn index_room(fetcher: &Fetcher) -> u64 {
    (fetcher.file().size()).min(fetcher.budget().limit() as u64 / 16)
}

/// Gives each chunk its index, if it has a usable one and there is room.
pub(crate) fn fetch_indexes<'a>(
    fetcher: &mut Fetcher,
    chunks: impl Iterator<Item = &'a mut Located>,
) -> Result<()> {
    let mut room = index_room(fetcher);
    let (missing, ranges): (Vec<_>, Vec<_>) = chunks
        .filter_map(|chunk| {
            let range = chunk.missing(fetcher)?;
            room = room.checked_sub(range.end - range.start)?;
            Some((chunk, range))
        })
        .unzip();
    if missing.is_empty() {
        return Ok(());
    }
    for (located, bytes) in missing.into_iter().zip(fetcher.metadata(&ranges)?) {
        let lease = (fetcher.budget()).lease_of(OffsetIndex::most_heap_bytes(bytes.len()))?;
        let rows = fetcher.file().row_groups()[located.group].positions();
        located.index = OffsetIndex::parse(&bytes, &located.chunk.bytes, &rows).map(Arc::new);
        if let Some(index) = &located.index
            && !fetcher.memo.keep(located.group, located.column, index)
        {
            located.lease = Some(lease);
        }
    }
    Ok(())
}
