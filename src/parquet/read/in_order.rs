//! The rows of a selection in ascending order: one scan after another, and another way of reading
//! where the usual one fails.

use std::ops::Range;

use arrow_buffer::MutableBuffer;

use super::audit::audit;
use super::options::ParquetOptions;
use super::projection::Projection;
use crate::columnar::{Column, Values};
use crate::error::{Remedy, Result};
use crate::memory::Lease;
use crate::parquet::column::{Window, assemble};
use crate::parquet::counters::Counter;
use crate::parquet::fetch::{Fetcher, Later, Wanted};
use crate::parquet::file::ParquetFile;
use crate::parquet::plan::Purpose;
use crate::parquet::scan::{Scan, Workers};
use crate::selection::Selection;

/// A reader starts no more threads than its memory limit has room for their stacks and codecs.
const THREAD_BYTES: usize = 2 << 20;

pub(super) struct InOrder {
    /// `None` unless threads were asked for, and until there is work for them.
    workers: Option<Workers>,
    /// The row group that the next row is in, once it has been entered.
    scan: Option<Scan>,
    pub(super) fetcher: Fetcher,
    pub(super) selection: Selection,
    pub(super) projection: Projection,
    /// How many selected rows have been returned or skipped.
    ordinal: u64,
    /// From the first row that the latest scan's row group returned to the last.
    returned: Range<u64>,
    threads: usize,
    /// Whether its columns take turns to have their pages open.
    is_striped: bool,
}

/// The columns of a batch, and the memory that they take.
pub(super) struct Rows {
    pub(super) len: usize,
    pub(super) columns: Vec<Column>,
    pub(super) lease: Lease,
}

impl InOrder {
    pub(super) fn new(
        file: &ParquetFile,
        selection: Selection,
        projection: Projection,
        options: &ParquetOptions,
    ) -> Self {
        Self {
            workers: None,
            scan: None,
            fetcher: options.fetcher(file, options.threads),
            selection,
            projection,
            ordinal: 0,
            returned: 0..0,
            threads: (options.threads).min(1 + options.most_memory() / THREAD_BYTES),
            is_striped: false,
        }
    }

    pub(super) fn rows_left(&self) -> u64 {
        self.selection.cardinality() - self.ordinal
    }

    /// Starts over with other rows.
    pub(super) fn restart(&mut self, selection: Selection) {
        self.leave_scan();
        self.fetcher.later = Later::default();
        (self.selection, self.ordinal) = (selection, 0);
    }

    /// Passes over no more rows than are left.
    pub(super) fn skip(&mut self, rows: u64) -> Result<()> {
        self.ordinal += rows;
        match &mut self.scan {
            Some(scan) if rows >= scan.rows_left() => {
                scan.end();
                self.leave_scan();
            }
            Some(scan) if rows > 0 => scan.skip(rows)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn counter(&self, counter: Counter) -> u64 {
        let so_far = self.fetcher.counters[counter];
        match (counter, &self.scan) {
            (Counter::PeakMemory, _) => self.fetcher.budget().peak() as u64,
            (Counter::PagesSkipped, Some(scan)) => so_far + scan.pages_skipped(),
            _ => so_far,
        }
    }

    /// Lets go of its threads and its memory, since a caller may keep a finished reader for long.
    pub(super) fn close(&mut self) {
        self.workers = None;
        self.leave_scan();
        self.fetcher.later = Later::default();
        self.fetcher.workspace.leave_spares();
    }

    /// Up to `most` of the rows that are left, of which there is at least one. Each remedy is tried
    /// once, and then holds for the rest of the read.
    pub(super) fn read(&mut self, most: usize) -> Result<Rows> {
        loop {
            let error = match self.read_batch(most) {
                Ok(rows) => return Ok(rows),
                Err(error) => error,
            };
            let fetcher = &mut self.fetcher;
            fetcher.later = Later::default();
            match error.remedy() {
                Some(Remedy::PagesInTurn) if !fetcher.chains_pages => {
                    fetcher.read_pages_in_turn();
                    let scan = self.scan.take().expect("only a scan opens pages");
                    audit(scan, fetcher).map_err(|second| {
                        second.within(format_args!("{error}; without the index"))
                    })?;
                }
                Some(Remedy::WholePages) if fetcher.cuts_pages => fetcher.cuts_pages = false,
                Some(Remedy::MoreMemory)
                    if !self.is_striped && self.projection.leaves.len() > 1 =>
                {
                    (fetcher.policy.column_by_column, fetcher.policy.spans_groups) = (true, false);
                    (self.is_striped, self.threads, self.workers) = (true, 1, None);
                }
                _ => return Err(error),
            }
            self.scan = None;
        }
    }

    fn leave_scan(&mut self) {
        if let Some(scan) = self.scan.take() {
            self.fetcher.counters[Counter::PagesSkipped] += scan.pages_skipped();
        }
    }

    fn enter_row_group(&mut self) -> Result<()> {
        let row = self.selection.select(self.ordinal).expect("rows are left");
        let wanted = Wanted {
            selection: &self.selection,
            leaves: &self.projection.leaves,
            purpose: Purpose::Batches,
        };
        if self.workers.is_none() && self.threads > 1 && !wanted.leaves.is_empty() {
            self.workers = Some(Workers::start(self.threads, self.fetcher.budget().limit()));
        }
        let feeds = wanted.enter(&mut self.fetcher, row)?;
        let scan = (self.scan).insert(Scan::new(feeds, self.selection.clone(), self.ordinal));
        if scan.rows().contains(&self.returned.start) && self.returned.end <= row {
            scan.returned = self.returned.clone();
        }
        match self.is_striped {
            true => scan.gather_stripe(&mut self.fetcher),
            false => Ok(()),
        }
    }

    fn read_batch(&mut self, most: usize) -> Result<Rows> {
        if self.scan.is_none() {
            self.enter_row_group()?;
        }
        let most = (self.projection).most_rows(most, self.fetcher.budget().limit());
        let scan = self.scan.as_mut().expect("it was just entered");
        let (window, mut leaves) = scan.read(most, &mut self.fetcher, self.workers.as_ref())?;

        let (mut leaves, mut lease) = (&mut leaves[..], self.fetcher.budget().lease());
        let mut columns: Vec<_> = self.projection.fields.walk(|| {
            let fields = self.projection.stored_fields().iter();
            fields
                .map(|field| assemble(field, window.rows, &mut leaves, &mut lease))
                .collect()
        })?;
        if self.projection.has_positions {
            columns.push(positions(&self.selection, window, &mut lease)?);
        }
        self.ordinal += window.rows as u64;
        self.returned = scan.returned.clone();
        if scan.rows_left() == 0 {
            self.leave_scan();
        }
        Ok(Rows {
            len: window.rows,
            columns,
            lease,
        })
    }
}

fn positions(selection: &Selection, window: Window, lease: &mut Lease) -> Result<Column> {
    let mut positions: MutableBuffer = lease.zeroed(window.rows * size_of::<u64>())?;
    let mut reader = selection.reader();
    reader.seek(window.first);
    reader.next_positions(positions.typed_data_mut());
    Ok(Column::new(window.rows, None, Values::Fixed(positions)))
}
