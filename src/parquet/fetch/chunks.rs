//! Entering a row group: its projected column chunks, checked, and their offset indexes.

use std::ops::Range;
use std::sync::Arc;

use super::delivery::Fetched;
use super::feed::Feed;
use super::requests::Request;
use super::round::Fetcher;
use crate::error::{Error, Result};
use crate::memory::{Lease, Overhead};
use crate::parquet::file::{IndexCache, ParquetFile};
use crate::parquet::format::{Chunk, OffsetIndex};
use crate::parquet::leaf::Leaf;
use crate::parquet::limits;
use crate::parquet::page::Opener;
use crate::parquet::plan::{Belief, ChunkPlan};
use crate::selection::Selection;

/// What a column takes beside its buffers, from its metadata to its part of a batch, and what each
/// of its levels adds.
const COLUMN_BYTES: usize = 2560;
const LEVEL_BYTES: usize = 256;
/// The most pages that wait to be decoded, if the memory limit allows.
const MOST_PAGES: usize = 1 << 16;

/// A row group that has been entered.
pub(crate) struct Feeds {
    pub(crate) each: Vec<Feed>,
    pub(crate) rows: Range<u64>,
    /// The most pages of one column that may wait to be decoded.
    pub(crate) most_waiting: usize,
    _overhead: Overhead,
    /// The offset indexes that the file did not keep.
    _indexes: Lease,
}

impl Feeds {
    /// The pages that have been passed over, and with `is_over` those that never will be reached.
    pub(crate) fn pages_skipped(&self, is_over: bool) -> u64 {
        self.each
            .iter()
            .map(|feed| feed.pages_skipped(is_over))
            .sum()
    }
}

/// A feed for each leaf, which stands at the first wanted row from `row` on. There is a belief
/// for each leaf, or for none.
pub(crate) fn open_feeds(
    fetcher: &mut Fetcher,
    selection: &Selection,
    leaves: &[Arc<Leaf>],
    row: u64,
    beliefs: Vec<Belief>,
) -> Result<Feeds> {
    let levels: usize = leaves
        .iter()
        .flat_map(|leaf| leaf.highest)
        .map(usize::from)
        .sum();
    let overhead = fetcher
        .budget()
        .overhead(leaves.len() * COLUMN_BYTES + levels * LEVEL_BYTES)?;
    let file = fetcher.file.clone();
    let group = file.row_group_of(row);
    let (rows, habits) = (
        file.row_groups()[group].positions(),
        file.known.footer.habits(),
    );
    let chunks = checked_chunks(&file, group, leaves)?;
    let mut lease = fetcher.budget().lease();
    let indexes = indexes(fetcher, group, leaves, &chunks, &mut lease)?;
    let most_pages = MOST_PAGES.min(fetcher.budget().limit() / 16 / Fetched::BYTES);
    let most_waiting = (most_pages / leaves.len().max(1)).max(1);

    let (mut feeds, mut beliefs) = (Vec::with_capacity(leaves.len()), beliefs.into_iter());
    for ((leaf, stored), index) in leaves.iter().zip(chunks).zip(indexes) {
        let has_lists = leaf.highest[0] > 0 && stored.values != rows.end - rows.start;
        let plan = ChunkPlan {
            opener: Opener {
                workspace: Arc::clone(&fetcher.workspace),
                leaf: Arc::clone(leaf),
                codec: stored.codec,
                hides_compression: habits.hides_compression,
            },
            selection: selection.clone(),
            rows: rows.clone(),
            index_may_count_values: index.is_some() && has_lists && !habits.indexes_whole_rows,
            chains_prefixes: fetcher.chains_pages,
            belief: beliefs.next(),
            indexes_whole_rows: habits.indexes_whole_rows,
        };
        let mut feed = Feed::new(plan, stored, index);
        feed.most_ready = most_waiting;
        feed.seek(row);
        feeds.push(feed);
    }
    Ok(Feeds {
        each: feeds,
        rows,
        most_waiting,
        _overhead: overhead,
        _indexes: lease,
    })
}

/// The chunks of the leaves, which do not overlap. That bounds the work of a row group by the size
/// of the file.
fn checked_chunks(file: &ParquetFile, group: usize, leaves: &[Arc<Leaf>]) -> Result<Vec<Chunk>> {
    let mut all = file.known.footer.chunks(group);
    let chunks = leaves.iter().map(|leaf| {
        let chunk = all
            .get(leaf.column)
            .and_then(|chunk| checked(chunk, file, leaf));
        chunk.map_err(|error| leaf.in_column(error))
    });
    let mut chunks = chunks.collect::<Result<Vec<_>>>()?;
    let mut order = Vec::from_iter(chunks.iter_mut().filter(|chunk| !chunk.bytes.is_empty()));
    order.sort_unstable_by_key(|chunk| chunk.bytes.start);
    // Other readers stop at a chunk's last value, so a size that is too large does no harm there.
    let mut next = file.size();
    for chunk in order.into_iter().rev() {
        if chunk.bytes.start == next {
            return Err(Error::corrupt(format_args!(
                "two column chunks overlap at byte {next}"
            )));
        }
        (chunk.bytes.end, chunk.farthest_end) = (chunk.bytes.end.min(next), next);
        next = chunk.bytes.start;
    }
    Ok(chunks)
}

fn checked(chunk: Chunk, file: &ParquetFile, leaf: &Leaf) -> Result<Chunk> {
    if chunk.names_file && chunk.bytes.end > file.known.tail.footer_offset {
        Err(Error::unsupported("the column is stored in another file"))
    } else if !leaf.physical.has_code(chunk.physical) {
        Err(Error::corrupt(
            "the column chunk's type is not the schema's",
        ))
    } else if chunk.bytes.end > file.size() {
        Err(Error::corrupt(format_args!(
            "the column chunk ends at byte {}, past the end of the file",
            chunk.bytes.end
        )))
    } else {
        Ok(chunk)
    }
}

/// The offset index of each chunk that has a usable one. Those that the file does not hold yet are
/// fetched in one call, as far as they fit in a share of the memory limit.
fn indexes(
    fetcher: &mut Fetcher,
    group: usize,
    leaves: &[Arc<Leaf>],
    chunks: &[Chunk],
    lease: &mut Lease,
) -> Result<Vec<Option<Arc<OffsetIndex>>>> {
    if !fetcher.uses_indexes {
        return Ok(vec![None; leaves.len()]);
    }
    let (file, limit) = (fetcher.file.clone(), fetcher.budget().limit());
    let (cache, tail) = (&file.known.indexes, &file.known.tail);
    // Where chunks overlap, how far one goes depends on the projection.
    let mut indexes = Vec::from_iter(leaves.iter().zip(chunks).map(|(leaf, chunk)| {
        let index = cache.get((group, leaf.column));
        index.filter(|index| index.bytes(index.len() - 1).end == chunk.bytes.end)
    }));
    // Indexes that do not overlap fit in their file together.
    let mut room = file.size().min(limit as u64 / 16);
    let missing = Vec::from_iter(chunks.iter().enumerate().filter_map(|(place, chunk)| {
        let range = chunk
            .offset_index
            .clone()
            .filter(|_| indexes[place].is_none())?;
        let len = range.end - range.start;
        (range.end <= file.size() && len <= limits::OFFSET_INDEX_BYTES as u64).then_some(())?;
        room = room.checked_sub(len)?;
        Some((place, range))
    }));
    let ranges = missing.iter().map(|(_, range)| range.clone());
    let requests = ranges
        .filter(|range| tail.get(range).is_none())
        .map(Request::from);
    let fetched = fetcher.indexes(&Vec::from_iter(requests))?;
    let mut fetched = fetched.iter().map(|bytes| &bytes[..]);
    let rows = file.row_groups()[group].positions();
    for (place, range) in missing {
        let bytes = tail
            .get(&range)
            .or_else(|| fetched.next())
            .expect("it was requested");
        let mut own = fetcher
            .budget()
            .lease_of(OffsetIndex::most_heap_bytes(bytes.len()))?;
        let Some(index) = OffsetIndex::parse(bytes, &chunks[place].bytes, &rows) else {
            continue;
        };
        let index = indexes[place].insert(Arc::new(index));
        let kept = fetcher.kept_index_bytes + IndexCache::bytes_of(index);
        if kept <= limit / 16 && cache.keep((group, leaves[place].column), index) {
            fetcher.kept_index_bytes = kept;
        } else {
            lease.absorb(&mut own);
        }
    }
    Ok(indexes)
}
