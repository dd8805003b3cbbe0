//! The reader: where it stands in its selection, and the row group that it is in.

use std::fmt;
use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use super::budget::{Budget, Lease};
use super::column::{Window, assemble};
use super::context::ReadContext;
use super::counters::Counters;
use super::estimate::estimate;
use super::fetch::{Fetcher, Policy, open_feeds};
use super::options::check_batch_size;
use super::projection::Projection;
use super::scan::Scan;
use super::workers::Workers;
use super::{Batch, Column, Counter, Field, ParquetFile, ParquetOptions, Values, rows};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::selection::Selection;

/// Reads the selected rows of a file, in order. It keeps the file alive.
///
/// After any failure but [`InvalidArgument`](crate::ErrorKind::InvalidArgument), its later calls
/// fail in the same way.
pub struct ParquetReader {
    /// `None` unless threads were asked for, and until there is work for them.
    workers: Option<Workers>,
    /// The row group that the next row is in, once it has been entered, and the ordinal after it.
    scan: Option<(Scan, u64)>,
    fetcher: Fetcher,
    context: Arc<ReadContext>,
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
        let budget = Budget::new(options.memory_limit);
        Ok(Self {
            workers: None,
            scan: None,
            fetcher: Fetcher {
                file: file.clone(),
                policy: Policy::new(file, options),
                budget: Arc::clone(&budget),
                counters: Counters::default(),
            },
            context: Arc::new(ReadContext {
                selection,
                budget,
                zstd: Default::default(),
                verify_checksums: options.verify_checksums,
            }),
            _charge: Charge::new(size_of::<Self>() + projection.heap_bytes()),
            projection,
            ordinal: 0,
            batch_size: options.batch_size,
            threads: options.threads,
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
            reader.pass(rows);
            if let Some((scan, _)) = &mut reader.scan
                && rows > 0
            {
                let next = reader.context.selection.select(reader.ordinal);
                scan.skip(rows, next.expect("the row group has more"))?;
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
            (Counter::PeakMemory, _) => self.context.budget.peak() as u64,
            (Counter::PagesSkipped, Some((scan, _))) => so_far + scan.pages_skipped(false),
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
                    &reader.context,
                    &reader.projection,
                    reader.batch_size,
                )?,
            };
            Ok(reader.estimate.insert(counters)[counter])
        })
    }

    pub(crate) fn fields(&self) -> &[Field] {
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
        if result.is_err() || self.rows_left() == 0 {
            self.stop();
        }
        result
    }

    /// Lets go of threads and memory, which the caller may keep the reader long without needing.
    fn stop(&mut self) {
        self.workers = None;
        self.leave_row_group(false);
        self.context.budget.leave_spares();
    }

    fn rows_left(&self) -> u64 {
        self.context.selection.cardinality() - self.ordinal
    }

    fn pass(&mut self, rows: u64) {
        self.ordinal += rows;
        if self
            .scan
            .as_ref()
            .is_some_and(|&(_, end)| self.ordinal >= end)
        {
            self.leave_row_group(true);
        }
    }

    fn leave_row_group(&mut self, is_over: bool) {
        if let Some((scan, _)) = self.scan.take() {
            self.fetcher.counters[Counter::PagesSkipped] += scan.pages_skipped(is_over);
        }
    }

    fn enter_row_group(&mut self) -> Result<(Scan, u64)> {
        let (file, selection) = (&self.fetcher.file, &self.context.selection);
        let row = selection.select(self.ordinal).expect("rows are left");
        let end = selection.rank(file.row_groups()[file.row_group_of(row)].positions().end);
        let leaves = &self.projection.leaves;
        if self.workers.is_none() && self.threads > 1 && !leaves.is_empty() {
            self.workers = Some(Workers::start(self.threads, self.context.budget.limit()));
        }
        let feeds = open_feeds(&mut self.fetcher, &self.context, leaves, row)?;
        Ok((Scan::new(&self.context, feeds)?, end))
    }

    fn read(&mut self) -> Result<Batch> {
        if self.scan.is_none() {
            self.scan = Some(self.enter_row_group()?);
        }
        let most = self
            .projection
            .most_rows(self.batch_size, self.context.budget.limit());
        let (scan, end) = self.scan.as_mut().expect("it was just entered");
        let ordinals = self.ordinal..(*end).min(self.ordinal + most as u64);
        let mut window = Window::new(&self.context.selection, ordinals);
        let mut leaves = scan.read(&mut window, &mut self.fetcher, self.workers.as_ref())?;

        let (mut leaves, mut lease) = (&mut leaves[..], self.context.budget.lease());
        let fields = self.projection.stored_fields().iter();
        let columns = fields.map(|field| assemble(field, window.rows, &mut leaves, &mut lease));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        if self.projection.has_positions {
            columns.push(positions(&self.context.selection, window, &mut lease)?);
        }
        self.fetcher.counters[Counter::Rows] += window.rows as u64;
        self.pass(window.rows as u64);
        Ok(Batch {
            rows: window.rows,
            fields: Arc::clone(&self.projection.fields),
            charge: Charge::new(size_of::<Batch>() + lease.bytes()),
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
