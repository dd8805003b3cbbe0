//! How the memory for gathered rows is shared out among the columns.

use crate::parquet::fetch::Feed;

/// No column of a batch takes much more, since Arrow's offsets have 31 bits.
const LARGEST: usize = 1 << 30;

/// Shares out `bytes`: `part` of them by size, the rest evenly.
pub(super) fn allowances(
    bytes: usize,
    sizes: impl ExactSizeIterator<Item = f64> + Clone,
    part: f64,
) -> impl Iterator<Item = usize> {
    let columns = sizes.len() as f64;
    let total = sizes.clone().sum::<f64>() + columns;
    sizes.map(move |size| {
        let share = (1.0 - part) / columns + part * (size + 1.0) / total;
        ((bytes as f64 * share) as usize).min(LARGEST)
    })
}

/// The shares before any row has been gathered.
pub(super) fn first_allowances(bytes: usize, feeds: &[Feed]) -> impl Iterator<Item = usize> {
    let sizes = feeds
        .iter()
        .map(|feed| feed.stored.uncompressed_bytes as f64);
    allowances(bytes, sizes, 0.5)
}
