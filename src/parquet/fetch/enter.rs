//! Entering a row group, and with it those that its trips to the source may serve as well.

use std::collections::VecDeque;
use std::sync::Arc;

use super::chunks::checked_chunks;
use super::delivery::Fetched;
use super::feed::Feed;
use super::group::Feeds;
use super::indexes::{Located, fetch_indexes, index_room};
use super::later::Later;
use super::round::Fetcher;
use crate::error::Result;
use crate::kernel::snappy;
use crate::memory::Overhead;
use crate::parquet::format::Codec;
use crate::parquet::leaf::Leaf;
use crate::parquet::page::Opener;
use crate::parquet::plan::{Belief, ChunkPlan, Purpose, Trail};
use crate::selection::Selection;

/// What a column takes beside its buffers, from its metadata to its part of a batch, and what each
/// of its levels adds.
const COLUMN_BYTES: usize = 2816;
const LEVEL_BYTES: usize = 256;
/// The most pages that wait to be decoded, and the most chunks that are looked ahead to, if the
/// memory limit allows.
const MOST_PAGES: usize = 1 << 16;
const MOST_CHUNKS: usize = 1 << 14;

/// What is read, in whichever row group.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) selection: &'a Selection,
    pub(crate) leaves: &'a [Arc<Leaf>],
    pub(crate) purpose: Purpose,
}

/// A row group whose chunks have been found.
struct Surveyed {
    group: usize,
    /// The first row that is wanted of it.
    row: u64,
    chunks: Vec<Located>,
    overhead: Overhead,
}

impl Wanted<'_> {
    /// A feed for each leaf, which stands at the wanted `row`.
    pub(crate) fn enter(self, fetcher: &mut Fetcher, row: u64) -> Result<Feeds> {
        if let Some(feeds) = fetcher.later.take(row) {
            return Ok(feeds);
        }
        let mut groups = vec![self.survey(fetcher, row)?];
        if fetcher.policy.spans_groups && !self.leaves.is_empty() {
            self.look_ahead(fetcher, &mut groups);
        }
        fetch_indexes(
            fetcher,
            groups.iter_mut().flat_map(|group| &mut group.chunks),
        )?;
        let open = |group| self.feeds(fetcher, group, Vec::new());
        let mut groups = VecDeque::from_iter(groups.into_iter().map(open));
        let first = groups.pop_front().expect("it was surveyed first");
        fetcher.later = Later::new(groups);
        Ok(first)
    }

    /// The same for one row group alone, with no index, and with a belief to check for each leaf.
    pub(crate) fn audit(self, fetcher: &Fetcher, row: u64, beliefs: Vec<Belief>) -> Result<Feeds> {
        Ok(self.feeds(fetcher, self.survey(fetcher, row)?, beliefs))
    }

    fn overhead_bytes(self) -> usize {
        let levels = self.leaves.iter().flat_map(|leaf| leaf.highest);
        self.leaves.len() * COLUMN_BYTES + levels.map(usize::from).sum::<usize>() * LEVEL_BYTES
    }

    fn survey(self, fetcher: &Fetcher, row: u64) -> Result<Surveyed> {
        let overhead = fetcher.budget().overhead(self.overhead_bytes())?;
        let group = fetcher.file().row_group_of(row);
        let chunks = checked_chunks(fetcher.file(), group, self.leaves)?;
        let chunks = (self.leaves.iter().zip(chunks))
            .map(|(leaf, chunk)| Located::new(fetcher, group, leaf.column, chunk));
        Ok(Surveyed {
            chunks: chunks.collect(),
            group,
            row,
            overhead,
        })
    }

    /// Adds the next groups that have a wanted row, while their pages might all fit in the read-ahead.
    /// One that is damaged fails the read only if the read gets to it.
    fn look_ahead(self, fetcher: &Fetcher, groups: &mut Vec<Surveyed>) {
        let most = (MOST_CHUNKS / self.leaves.len())
            .min(fetcher.budget().limit() / 16 / self.overhead_bytes());
        let (mut index_room, mut page_room) =
            (index_room(fetcher), fetcher.policy.read_ahead as f64);
        while let Some(last) = groups.last() {
            let rows = fetcher.file().row_groups()[last.group].positions();
            let end = self.selection.rank(rows.end);
            let share =
                (end - self.selection.rank(last.row)) as f64 / (rows.end - rows.start) as f64;
            let chunks = || last.chunks.iter();
            let bytes = chunks().map(|it| (it.chunk.bytes.end - it.chunk.bytes.start) as f64);
            page_room -= share * bytes.sum::<f64>();
            let indexes = chunks().filter_map(|chunk| chunk.missing(fetcher));
            match index_room.checked_sub(indexes.map(|range| range.end - range.start).sum()) {
                Some(rest) => index_room = rest,
                None => return groups.truncate((groups.len() - 1).max(1)),
            }
            let next = self.selection.select(end);
            let next = next.filter(|_| groups.len() < most && page_room > 0.0);
            match next.and_then(|row| self.survey(fetcher, row).ok()) {
                Some(group) => groups.push(group),
                None => return,
            }
        }
    }

    fn feeds(self, fetcher: &Fetcher, surveyed: Surveyed, beliefs: Vec<Belief>) -> Feeds {
        let (footer, budget) = (&fetcher.file().known.footer, fetcher.budget());
        let (rows, habits) = (
            footer.row_groups()[surveyed.group].positions(),
            footer.habits(),
        );
        let columns = self.leaves.len().max(1);
        let most_waiting = (MOST_PAGES.min(budget.limit() / 16 / Fetched::BYTES) / columns).max(1);
        let (mut beliefs, mut indexes) = (beliefs.into_iter(), budget.lease());
        let feed = |(leaf, mut located): (&Arc<Leaf>, Located)| {
            located.lease.iter_mut().for_each(|own| indexes.absorb(own));
            let (stored, is_stored) = (located.chunk, located.index.is_some());
            let is_remembered = !is_stored && !fetcher.chains_pages;
            let walked = is_remembered.then(|| fetcher.memo.get(located.group, leaf.column, true));
            let walked = walked.flatten().filter(|map| map.end() <= stored.bytes.end);
            let has_lists = leaf.highest[0] > 0 && stored.values != rows.end - rows.start;
            let can_stop_early = match stored.codec {
                Codec::Snappy => snappy::can_stop_early(),
                codec => matches!(codec, Codec::None | Codec::Zstd),
            };
            let room = budget.limit() / 16 / columns;
            let plan = ChunkPlan {
                opener: fetcher.opener(leaf, stored.codec),
                selection: self.selection.clone(),
                purpose: self.purpose,
                rows: rows.clone(),
                index_may_count_values: is_stored && has_lists && !habits.indexes_whole_rows,
                chains_prefixes: fetcher.chains_pages,
                belief: beliefs.next(),
                indexes_whole_rows: habits.indexes_whole_rows,
                cuts_pages: fetcher.cuts_pages && can_stop_early && stored.is_plain(),
                trail: is_remembered
                    .then(|| Trail::new(walked.clone(), &stored, &rows, room, budget)),
            };
            let mut feed = Feed::new(plan, stored, located.index.or(walked));
            if let Some(entries) = fetcher.dictionaries.get(&(located.group, leaf.column)) {
                feed.give_dictionary(entries.clone());
            }
            feed.most_ready = most_waiting;
            feed.seek(surveyed.row);
            feed
        };
        Feeds {
            each: self.leaves.iter().zip(surveyed.chunks).map(feed).collect(),
            group: surveyed.group,
            memo: Arc::clone(&fetcher.memo),
            _overhead: surveyed.overhead,
            _indexes: indexes,
            rows,
            most_waiting,
        }
    }
}

impl Fetcher {
    pub(crate) fn opener(&self, leaf: &Arc<Leaf>, codec: Codec) -> Opener {
        Opener {
            workspace: Arc::clone(&self.workspace),
            own_budget: None,
            // A chained page cannot be opened without the one before it.
            shelf: self.memo.shelf(leaf.column).filter(|_| !self.chains_pages),
            leaf: Arc::clone(leaf),
            hides_compression: self.file().known.footer.habits().hides_compression,
            codec,
        }
    }
}
