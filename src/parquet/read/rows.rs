//! The rows that a read returns: what is included, in the split, not excluded, and within the limit.

use super::options::ParquetOptions;
use crate::error::{Error, Result};
use crate::kernel::Range;
use crate::memory::try_reserve;
use crate::parquet::file::ParquetFile;
use crate::parquet::format::RowGroup;
use crate::selection::Selection;

/// A full container takes up to 64 bytes.
const ROWS_PER_BYTE: u64 = 1024;

pub(super) fn choose(
    file: &ParquetFile,
    include: Option<&Selection>,
    exclude: Option<&Selection>,
    options: &ParquetOptions,
) -> Result<Selection> {
    limited(candidates(file, include, exclude, options)?, options)
}

/// The positions of a take that are in the split and within the limit.
pub(super) fn choose_taken(
    file: &ParquetFile,
    positions: &[u64],
    options: &ParquetOptions,
) -> Result<Vec<u64>> {
    if let Some(index) = positions
        .iter()
        .position(|&position| position >= file.rows())
    {
        return Err(Error::invalid_argument(format_args!(
            "the position {}, at index {index}, is past the end of a file of {} rows",
            positions[index],
            file.rows()
        )));
    }
    let most = options.limit.map_or(positions.len(), |limit| {
        limit.min(positions.len() as u64) as usize
    });
    let is_ours = |position: &u64| {
        let group = || &file.row_groups()[file.row_group_of(*position)];
        options
            .split
            .is_none_or(|split| holds_midpoint(split, group()))
    };
    let mut ours = Vec::new();
    try_reserve(&mut ours, most)?;
    ours.extend(positions.iter().copied().filter(is_ours).take(most));
    Ok(ours)
}

/// The rows before the limit is applied.
pub(crate) fn candidates(
    file: &ParquetFile,
    include: Option<&Selection>,
    exclude: Option<&Selection>,
    options: &ParquetOptions,
) -> Result<Selection> {
    for (name, selection) in [("included", include), ("excluded", exclude)] {
        if let Some(last) = selection
            .and_then(Selection::last)
            .filter(|&last| last >= file.rows())
        {
            return Err(Error::invalid_argument(format_args!(
                "the {name} position {last} is past the end of a file of {} rows",
                file.rows()
            )));
        }
    }
    let groups = file.row_groups();
    let is_ours = |group: &RowGroup| {
        options
            .split
            .is_none_or(|split| holds_midpoint(split, group))
    };
    let mut rows = match include {
        Some(include) if groups.iter().all(is_ours) => include.clone(),
        Some(include) => include.and(&rows_of(groups, is_ours, options.memory_limit)?)?,
        None => rows_of(groups, is_ours, options.memory_limit)?,
    };
    if let Some(exclude) = exclude {
        rows = rows.and_not(exclude)?;
    }
    Ok(rows)
}

fn limited(rows: Selection, options: &ParquetOptions) -> Result<Selection> {
    match options.limit.and_then(|limit| rows.select(limit)) {
        Some(first_unwanted) => rows.slice(0, first_unwanted),
        None => Ok(rows),
    }
}

fn holds_midpoint((offset, length): (u64, u64), group: &RowGroup) -> bool {
    let midpoint = group.offset.saturating_add(group.bytes / 2);
    midpoint
        .checked_sub(offset)
        .is_some_and(|into| into < length)
}

/// Only the footer says how many rows there are, so the room for them is held to the memory limit.
fn rows_of(
    groups: &[RowGroup],
    is_ours: impl Fn(&RowGroup) -> bool,
    memory_limit: usize,
) -> Result<Selection> {
    let ours = groups
        .iter()
        .filter(|group| group.rows > 0 && is_ours(group));
    let rows: u64 = ours.clone().map(|group| group.rows).sum();
    if rows / ROWS_PER_BYTE > memory_limit as u64 {
        return Err(Error::limit_exceeded(format_args!(
            "selecting all of {rows} rows is past the memory limit of {memory_limit}"
        )));
    }
    let mut ranges = Vec::new();
    try_reserve(&mut ranges, ours.clone().count())?;
    ranges.extend(ours.map(|group| Range {
        first: group.first_row,
        last: group.first_row + group.rows - 1,
    }));
    Selection::from_ranges(&ranges).map_err(|error| error.within("the file's rows"))
}
