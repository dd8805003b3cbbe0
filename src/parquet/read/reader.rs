//! The reader: where it stands in its selection, and the row group that it is in.

use std::fmt;
use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use super::audit::audit;
use super::estimate::estimate;
use super::options::{ParquetOptions, check_batch_size};
use super::projection::Projection;
use super::rows;
use crate::columnar::{Batch, Column, Tree, Values};
use crate::error::{Error, Remedy, Result};
use crate::memory::{Budget, Charge, Lease};
use crate::parquet::column::{Window, assemble};
use crate::parquet::counters::{Counter, Counters};
use crate::parquet::fetch::{Fetcher, Policy, open_feeds};
use crate::parquet::file::ParquetFile;
use crate::parquet::page::Workspace;
use crate::parquet::scan::{Scan, Workers};
use crate::selection::Selection;

/// A reader starts no more threads than its memory limit has room for their stacks and codecs.
const THREAD_BYTES: usize = 2 << 20;

/// Reads the selected rows of a file, in order. It keeps the file alive.
///
/// After any failure but [`InvalidArgument`](crate::ErrorKind::InvalidArgument), its later calls
/// fail in the same way.
pub struct ParquetReader {
    /// `None` unless threads were asked for, and until there is work for them.
    workers: Option<Workers>,
    /// The row group that the next row is in, once it has been entered.
    scan: Option<Scan>,
    fetcher: Fetcher,
    /// The rows to return, after exclusion, the split and the limit.
    selection: Selection,
    projection: Projection,
    /// How many selected rows have been returned or skipped.
    ordinal: u64,
    batch_size: usize,
    threads: usize,
    estimate: Option<Counters>,
    status: Status,
    _charge: Charge,
}

enum Status {
    Ready,
    /// Seen by a later call only if this one panicked.
    Busy,
    Failed(Error),
}

impl ParquetReader {
    /// Prepares to read the rows that are in `include` and not in `exclude`, and reads nothing yet.
    /// With no `include`, every row is included.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a position past the end of the
    /// file, an unknown column or an option out of range.
    pub fn open(
        file: &ParquetFile,
        include: Option<&Selection>,
        exclude: Option<&Selection>,
        options: &ParquetOptions,
    ) -> Result<Self> {
        options.check()?;
        let projection = Projection::new(file.fields(), options).map_err(|e| file.in_file(e))?;
        let selection =
            rows::choose(file, include, exclude, options).map_err(|e| file.in_file(e))?;
        let policy = Policy::new(
            file.storage.is_local(),
            options.threads,
            options.most_memory(),
            options.read_ahead,
            options.merge_gap,
        );
        let budget = Budget::new(options.memory_limit, options.memory_budget.clone());
        let workspace = Workspace::new(budget, options.verify_checksums);
        let mut fetcher = Fetcher::new(file.clone(), policy, workspace);
        fetcher.uses_indexes = !options.ignore_offset_index;
        Ok(Self {
            workers: None,
            scan: None,
            fetcher,
            selection,
            _charge: Charge::new(size_of::<Self>() + projection.heap_bytes()),
            projection,
            ordinal: 0,
            batch_size: options.batch_size,
            threads: options
                .threads
                .min(1 + options.most_memory() / THREAD_BYTES),
            estimate: None,
            status: Status::Ready,
        })
    }

    /// The next rows, or `None` at the end. A batch ends early at the end of a row group, and to
    /// stay inside the memory limit.
    pub fn next_batch(&mut self) -> Result<Option<Batch>> {
        self.attempt(|reader| (reader.rows_left() > 0).then(|| reader.read()).transpose())
    }

    /// Passes over `rows` selected rows without reading them. Returns fewer only at the end.
    pub fn skip(&mut self, rows: u64) -> Result<u64> {
        self.attempt(|reader| {
            let rows = rows.min(reader.rows_left());
            reader.ordinal += rows;
            match &mut reader.scan {
                Some(scan) if rows >= scan.rows_left() => scan.end(),
                Some(scan) if rows > 0 => scan.skip(rows)?,
                _ => {}
            }
            Ok(rows)
        })
    }

    /// Changes the most rows in a batch, from the next one on.
    pub fn set_batch_size(&mut self, rows: usize) -> Result<()> {
        check_batch_size(rows)?;
        self.attempt(|reader| {
            reader.batch_size = rows;
            Ok(())
        })
    }

    /// What the read has cost so far.
    pub fn counter(&self, counter: Counter) -> u64 {
        let so_far = self.fetcher.counters[counter];
        match (counter, &self.scan) {
            (Counter::PeakMemory, _) => self.fetcher.budget().peak() as u64,
            (Counter::PagesSkipped, Some(scan)) => so_far + scan.pages_skipped(),
            _ => so_far,
        }
    }

    /// What the whole read costs, with nothing skipped. It fetches offset indexes, and no page.
    ///
    /// With offset indexes, rows and pages are exact, and so are bytes if the merge gap is 0.
    /// Without them, pages and bytes are upper bounds. The rest is approximate.
    pub fn estimate(&mut self, counter: Counter) -> Result<u64> {
        self.attempt(|reader| {
            let counters = match reader.estimate.take() {
                Some(counters) => counters,
                None => estimate(
                    &mut reader.fetcher,
                    &reader.selection,
                    &reader.projection,
                    reader.batch_size,
                )?,
            };
            Ok(reader.estimate.insert(counters)[counter])
        })
    }

    pub(crate) fn fields(&self) -> &Tree {
        &self.projection.fields
    }

    /// Runs `work` unless an earlier call failed. If it fails or panics, so do all later calls.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = match std::mem::replace(&mut self.status, Status::Busy) {
            Status::Ready => work(self).map_err(|error| self.fetcher.file.in_file(error)),
            Status::Busy => Err(Error::internal("an earlier call on this reader panicked")),
            Status::Failed(error) => Err(error),
        };
        self.status = match &result {
            Ok(_) => Status::Ready,
            Err(error) => Status::Failed(error.clone()),
        };
        let is_over = result.is_err() || self.rows_left() == 0;
        if is_over {
            // The caller may keep the reader long without needing its threads and its memory.
            self.workers = None;
        }
        if let Some(scan) = self.scan.take_if(|scan| is_over || scan.rows_left() == 0) {
            self.fetcher.counters[Counter::PagesSkipped] += scan.pages_skipped();
        }
        if is_over {
            self.fetcher.workspace.leave_spares();
        }
        result
    }

    fn rows_left(&self) -> u64 {
        self.selection.cardinality() - self.ordinal
    }

    fn enter_row_group(&mut self) -> Result<Scan> {
        let row = self.selection.select(self.ordinal).expect("rows are left");
        let leaves = &self.projection.leaves;
        if self.workers.is_none() && self.threads > 1 && !leaves.is_empty() {
            self.workers = Some(Workers::start(self.threads, self.fetcher.budget().limit()));
        }
        let feeds = open_feeds(&mut self.fetcher, &self.selection, leaves, row, Vec::new())?;
        Ok(Scan::new(feeds, self.selection.clone(), self.ordinal))
    }

    /// Once a jump to a page has failed, the rest of the read goes through the pages in turn.
    fn read(&mut self) -> Result<Batch> {
        match self.read_batch() {
            Err(error)
                if error.remedy() == Some(Remedy::PagesInTurn) && !self.fetcher.chains_pages =>
            {
                (self.fetcher.uses_indexes, self.fetcher.chains_pages) = (false, true);
                let scan = self.scan.take().expect("only a scan opens pages");
                let audited = audit(scan, &mut self.fetcher);
                audited
                    .map_err(|second| second.within(format_args!("{error}; without the index")))?;
                self.read_batch()
            }
            result => result,
        }
    }

    fn read_batch(&mut self) -> Result<Batch> {
        if self.scan.is_none() {
            self.scan = Some(self.enter_row_group()?);
        }
        let most = self
            .projection
            .most_rows(self.batch_size, self.fetcher.budget().limit());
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
        self.fetcher.counters[Counter::Rows] += window.rows as u64;
        self.ordinal += window.rows as u64;
        Ok(Batch {
            rows: window.rows,
            fields: Arc::clone(&self.projection.fields),
            charge: Charge::new(
                size_of::<Batch>()
                    + self.projection.fields.count() * size_of::<Column>()
                    + lease.bytes(),
            ),
            columns,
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

impl fmt::Debug for ParquetReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetReader")
            .field("file", &self.fetcher.file)
            .field("rows_left", &self.rows_left())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
