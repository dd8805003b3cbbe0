//! What a read will cost, found by planning its rounds without fetching them.

use super::projection::Projection;
use crate::error::Result;
use crate::parquet::counters::{Counter, Counters};
use crate::parquet::fetch::{Feed, Fetcher, Wanted};
use crate::parquet::plan::Purpose;
use crate::selection::Selection;

/// It leaves a read that is under way as it was.
pub(super) fn estimate(
    fetcher: &mut Fetcher,
    selection: &Selection,
    projection: &Projection,
    batch_size: usize,
) -> Result<Counters> {
    let later = std::mem::take(&mut fetcher.later);
    let total = rehearse_all(fetcher, selection, projection, batch_size);
    fetcher.later = later;
    total
}

fn rehearse_all(
    fetcher: &mut Fetcher,
    selection: &Selection,
    projection: &Projection,
    batch_size: usize,
) -> Result<Counters> {
    let mut total = Counters::default();
    let most_rows = projection.most_rows(batch_size, fetcher.budget().limit()) as u64;
    let mut ordinal = 0;
    let wanted = Wanted {
        leaves: &projection.leaves,
        purpose: Purpose::Batches,
        selection,
    };
    while let Some(row) = selection.select(ordinal) {
        let mut feeds = wanted.enter(fetcher, row)?;
        let bytes_before = total[Counter::BytesRead];
        rehearse(fetcher, &mut feeds.each, &mut total)?;
        total[Counter::PagesSkipped] += feeds.pages_skipped(true);

        let end = selection.rank(feeds.rows.end);
        let rows = most_rows.min(end - ordinal);
        let ahead =
            (total[Counter::BytesRead] - bytes_before).min(fetcher.policy.read_ahead as u64);
        let positions = if projection.has_positions {
            rows * 8
        } else {
            0
        };
        let columns: f64 = feeds
            .each
            .iter()
            .map(|feed| column_memory(feed, rows))
            .sum();
        let memory = (columns as u64).saturating_add(ahead + positions);
        let peak = &mut total[Counter::PeakMemory];
        *peak = memory.clamp(*peak, fetcher.budget().limit() as u64);
        ordinal = end;
    }
    total[Counter::Rows] = selection.cardinality();
    total[Counter::IndexBytes] = fetcher.counters[Counter::IndexBytes];
    Ok(total)
}

fn rehearse(fetcher: &mut Fetcher, feeds: &mut [Feed], counters: &mut Counters) -> Result<()> {
    let (policy, columns) = (fetcher.policy, feeds.len().max(1));
    let (together, room) = match policy.column_by_column {
        true => (1, policy.read_ahead / columns),
        false => (columns, policy.read_ahead),
    };
    for feeds in feeds.chunks_mut(together) {
        while let Some(row) = feeds.iter().filter_map(Feed::next_row).min() {
            let mut starved = feeds.iter_mut().filter(|feed| feed.next_row() == Some(row));
            starved.try_for_each(Feed::claim_needed)?;
            fetcher.rehearse(feeds, room, counters)?;
        }
    }
    Ok(())
}

/// A page as stored and decompressed, and the column's part of a batch of `rows` rows.
fn column_memory(feed: &Feed, rows: u64) -> f64 {
    let (stored, chunk) = (&feed.stored, &feed.chunk);
    let uncompressed = stored.uncompressed_bytes as f64;
    let page = (uncompressed + (stored.bytes.end - stored.bytes.start) as f64)
        / feed.likely_pages() as f64;
    let decoded = uncompressed.max(stored.values as f64 * chunk.leaf().entry_bytes() as f64);
    page + decoded * rows as f64 / (chunk.rows.end - chunk.rows.start) as f64
}
