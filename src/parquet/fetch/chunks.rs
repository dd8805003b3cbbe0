//! Entering a row group: its projected column chunks, checked, and their offset indexes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::feed::Feed;
use super::requests::Request;
use super::round::Fetcher;
use crate::error::{Error, Result};
use crate::parquet::budget::lock;
use crate::parquet::context::{ChunkContext, ReadContext};
use crate::parquet::format::{Chunk, OffsetIndex};
use crate::parquet::projection::Leaf;
use crate::parquet::{ParquetFile, limits};

/// Past this, a file keeps no more indexes, and each reader parses its own.
const MOST_CACHED_BYTES: usize = 256 << 20;

/// The offset indexes that a file's readers have parsed, by row group and column.
#[derive(Default)]
pub(in crate::parquet) struct IndexCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    indexes: HashMap<(usize, usize), Arc<OffsetIndex>>,
    bytes: usize,
}

impl IndexCache {
    fn get(&self, key: (usize, usize)) -> Option<Arc<OffsetIndex>> {
        lock(&self.0).indexes.get(&key).cloned()
    }

    fn keep(&self, key: (usize, usize), index: &Arc<OffsetIndex>) {
        let mut cached = lock(&self.0);
        if cached.bytes < MOST_CACHED_BYTES
            && cached.indexes.insert(key, Arc::clone(index)).is_none()
        {
            cached.bytes += index.heap_bytes() + size_of::<OffsetIndex>();
        }
    }
}

/// A feed for each leaf, which stands at the first wanted row from `row` on. The offset indexes
/// that the file does not hold yet are fetched in one call.
pub(in crate::parquet) fn open_feeds(
    fetcher: &mut Fetcher,
    reader: &Arc<ReadContext>,
    leaves: &[Arc<Leaf>],
    row: u64,
) -> Result<Vec<Feed>> {
    let file = fetcher.file.clone();
    let group = file.row_group_of(row);
    let rows = file.row_groups()[group].positions();
    let chunk = |leaf: &Arc<Leaf>| checked_chunk(&file, group, leaf).map_err(|e| leaf.in_column(e));
    let chunks = leaves.iter().map(chunk).collect::<Result<Vec<_>>>()?;
    check_disjoint(chunks.iter().map(|chunk| &chunk.bytes), "column chunks")?;
    let index_ranges = chunks
        .iter()
        .filter_map(|chunk| chunk.offset_index.as_ref());
    check_disjoint(index_ranges, "offset indexes")?;

    let (cache, tail) = (&file.shared.indexes, &file.shared.tail);
    let cached = Vec::from_iter(leaves.iter().map(|leaf| cache.get((group, leaf.column))));
    let missing = chunks
        .iter()
        .zip(&cached)
        .filter(|(_, cached)| cached.is_none());
    let missing = missing.filter_map(|(chunk, _)| chunk.offset_index.clone());
    let missing = missing.filter(|range| tail.get(range).is_none());
    let fetched = fetcher.indexes(&Vec::from_iter(missing.map(Request::from)))?;
    let mut fetched = fetched.iter().map(|bytes| &bytes[..]);

    let mut feeds = Vec::with_capacity(leaves.len());
    for ((leaf, stored), mut index) in leaves.iter().zip(chunks).zip(cached) {
        if let (None, Some(range)) = (&index, &stored.offset_index) {
            let bytes = tail
                .get(range)
                .or_else(|| fetched.next())
                .expect("it was requested");
            let parsed = OffsetIndex::parse(bytes, &stored.bytes, &rows);
            let parsed = parsed.map_err(|error| leaf.in_column(error.within("offset index")))?;
            cache.keep((group, leaf.column), index.insert(Arc::new(parsed)));
        }
        let context = ChunkContext {
            reader: Arc::clone(reader),
            leaf: Arc::clone(leaf),
            codec: stored.codec,
            rows: rows.clone(),
        };
        let mut feed = Feed::new(context, stored, index);
        feed.seek(row);
        feeds.push(feed);
    }
    Ok(feeds)
}

fn checked_chunk(file: &ParquetFile, group: usize, leaf: &Leaf) -> Result<Chunk> {
    let chunk = file.shared.footer.chunk(group, leaf.column)?;
    if !leaf.physical.has_code(chunk.physical) {
        return Err(Error::corrupt(
            "the column chunk's type is not the schema's",
        ));
    }
    let check_inside = |range: &Range<u64>, what| match range.end <= file.size() {
        true => Ok(()),
        false => Err(Error::corrupt(format_args!(
            "the {what} ends at byte {}, past the end of the file",
            range.end
        ))),
    };
    check_inside(&chunk.bytes, "column chunk")?;
    if let Some(index) = &chunk.offset_index {
        check_inside(index, "offset index")?;
        limits::within(
            index.end - index.start,
            limits::OFFSET_INDEX_BYTES,
            "bytes in the offset index",
        )?;
    }
    Ok(chunk)
}

/// It also bounds the work of a row group by the size of the file.
fn check_disjoint<'a>(ranges: impl Iterator<Item = &'a Range<u64>>, what: &str) -> Result<()> {
    let mut ranges = Vec::from_iter(ranges.filter(|range| !range.is_empty()));
    ranges.sort_unstable_by_key(|range| range.start);
    match ranges.windows(2).find(|pair| pair[0].end > pair[1].start) {
        Some(pair) => Err(Error::corrupt(format_args!(
            "two {what} overlap at byte {}",
            pair[1].start
        ))),
        None => Ok(()),
    }
}
