//! What is done when an offset index turns out to disagree with a page.
//!
//! Either may be the one that is wrong. The pages are believed if they add up to their row group.
//! The read then goes on without the index, unless that has already led it to return a wrong row.

use crate::error::Result;
use crate::parquet::fetch::{Fetcher, Wanted};
use crate::parquet::plan::Purpose;
use crate::parquet::scan::Scan;
use crate::selection::Selection;

/// Goes through every page of the columns that `scan` read by an index, to the last row of its row
/// group. `fetcher` no longer uses indexes.
pub(super) fn audit(scan: Scan, fetcher: &mut Fetcher) -> Result<()> {
    let last_row = scan.rows().end - 1;
    let (leaves, beliefs): (Vec<_>, Vec<_>) = scan.into_beliefs();
    let last = Selection::from_positions(&[last_row])?;
    let wanted = Wanted {
        selection: &last,
        leaves: &leaves,
        purpose: Purpose::Batches,
    };
    let feeds = wanted.audit(fetcher, last_row, beliefs)?;
    Scan::new(feeds, last, 0).gather(1, fetcher, None).map(drop)
}
