//! Which rows an open page holds, checked against what its index or its header said.

use std::ops::Range;

use crate::error::{Error, Remedy, Result};
use crate::parquet::format::Marks;
use crate::parquet::page::OpenPage;
use crate::parquet::plan::{ChunkPlan, FoundPage};

/// The positions of a page's rows. `next_row` is the first that no earlier page has begun.
pub(super) fn place(
    found: &FoundPage,
    page: &OpenPage,
    chunk: &ChunkPlan,
    next_row: u64,
) -> Result<Range<u64>> {
    let begun = found.first_begun.unwrap_or(next_row);
    let begins_row = found.rows.as_ref().is_some_and(|rows| rows.start == begun);
    if page.continues && (begins_row || begun == chunk.rows.start) {
        return Err(misplaced("the page starts in the middle of a row"));
    }
    let first = begun - u64::from(page.continues);
    let rows = first..first + page.rows as u64;
    if let Some(stated) = found.rows.as_ref().filter(|&stated| *stated != rows) {
        return Err(misplaced(format_args!(
            "the page holds {} rows, and the offset index says {}",
            page.rows,
            stated.end - stated.start
        )));
    }
    if chunk.index_may_count_values
        && page.rows == page.levels.entries()
        && first > chunk.rows.start
    {
        return Err(misplaced(
            "the page cannot show whether the offset index counts rows or values",
        ));
    }
    let begun = begun..rows.end;
    chunk.check_rows(found.bytes.start, &begun, page.continues)?;
    if let (Some(trail), None) = (&chunk.trail, &found.rows) {
        let marks = Marks {
            continues: page.continues,
            ends_row: found.ends_row,
            needs_dictionary: found.content.needs_dictionary(),
        };
        trail.note(&found.bytes, &begun, page.levels.entries(), marks);
    }
    Ok(rows)
}

fn misplaced(why: impl std::fmt::Display) -> Error {
    Error::corrupt(why).with_remedy(Remedy::PagesInTurn)
}
