//! The reader: its calls, and the failure that they repeat.

use std::fmt;
use std::sync::Arc;

use super::estimate::estimate;
use super::in_order::{InOrder, Rows};
use super::options::{ParquetOptions, check_batch_size};
use super::projection::Projection;
use super::rows;
use super::take::Take;
use crate::columnar::{Batch, Column, Tree, pad_fixed_lists};
use crate::error::{Error, Result};
use crate::memory::Charge;
use crate::parquet::counters::{Counter, Counters};
use crate::parquet::file::ParquetFile;
use crate::selection::Selection;

/// Reads rows of a file: those of a selection in ascending order, or those at some positions in the
/// caller's. It keeps the file alive.
///
/// After any failure but [`InvalidArgument`](crate::ErrorKind::InvalidArgument), its later calls
/// fail in the same way.
pub struct ParquetReader {
    source: InOrder,
    /// `None` if the rows are wanted in ascending order.
    take: Option<Take>,
    batch_size: usize,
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
        let open = || {
            let projection = Projection::new(file, options)?;
            let selection = rows::choose(file, include, exclude, options)?;
            Ok(Self::new(
                InOrder::new(file, selection, projection, options),
                None,
                options,
            ))
        };
        open().map_err(|error| file.in_file(error))
    }

    /// Prepares to read the rows at `positions`, in that order, and reads nothing yet. They may
    /// repeat, and are copied.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn open_take(
        file: &ParquetFile,
        positions: &[u64],
        options: &ParquetOptions,
    ) -> Result<Self> {
        options.check()?;
        let open = || {
            let projection = Projection::new(file, options)?;
            let positions = rows::choose_taken(file, positions, options)?;
            let (selection, projection, take) = match positions.is_sorted_by(|one, next| one < next)
            {
                true => (Selection::from_positions(&positions)?, projection, None),
                false => (
                    Selection::from_positions(&[])?,
                    projection.without_codes(),
                    Some(Take::new(positions)),
                ),
            };
            Ok(Self::new(
                InOrder::new(file, selection, projection, options),
                take,
                options,
            ))
        };
        open().map_err(|error| file.in_file(error))
    }

    fn new(source: InOrder, take: Option<Take>, options: &ParquetOptions) -> Self {
        Self {
            _charge: Charge::new(size_of::<Self>() + source.projection.heap_bytes()),
            source,
            take,
            batch_size: options.batch_size,
            estimate: None,
            status: Status::Ready,
        }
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
            match &mut reader.take {
                Some(take) => take.skip(rows),
                None => reader.source.skip(rows)?,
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
        self.source.counter(counter)
    }

    /// What the whole read costs, with nothing skipped. It fetches offset indexes, and no page.
    ///
    /// With offset indexes, rows and pages are exact, and so are bytes if the merge gap is 0.
    /// Without them, pages and bytes are upper bounds. The rest is approximate. It takes no
    /// account of a cache, nor of a take that needs several passes.
    pub fn estimate(&mut self, counter: Counter) -> Result<u64> {
        self.attempt(|reader| {
            let counters = match reader.estimate.take() {
                Some(counters) => counters,
                None => reader.rehearse()?,
            };
            Ok(reader.estimate.insert(counters)[counter])
        })
    }

    pub(crate) fn fields(&self) -> &Tree {
        &self.source.projection.fields
    }

    /// Runs `work` unless an earlier call failed. If it fails or panics, so do all later calls.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = match std::mem::replace(&mut self.status, Status::Busy) {
            Status::Ready => work(self).map_err(|error| self.source.fetcher.file().in_file(error)),
            Status::Busy => Err(Error::internal("an earlier call on this reader panicked")),
            Status::Failed(error) => Err(error),
        };
        self.status = match &result {
            Ok(_) => Status::Ready,
            Err(error) => Status::Failed(error.clone()),
        };
        if result.is_err() || self.rows_left() == 0 {
            self.take.iter_mut().for_each(Take::close);
            self.source.close();
        }
        result
    }

    fn rows_left(&self) -> u64 {
        (self.take.as_ref()).map_or_else(|| self.source.rows_left(), Take::rows_left)
    }

    fn rehearse(&mut self) -> Result<Counters> {
        let source = &mut self.source;
        let selection = match &self.take {
            Some(take) => Selection::from_positions(&take.positions)?,
            None => source.selection.clone(),
        };
        let mut counters = estimate(
            &mut source.fetcher,
            &selection,
            &source.projection,
            self.batch_size,
        )?;
        if let Some(take) = &self.take {
            counters[Counter::Rows] = take.positions.len() as u64;
        }
        Ok(counters)
    }

    fn read(&mut self) -> Result<Batch> {
        let Rows {
            len,
            mut columns,
            mut lease,
        } = match &mut self.take {
            Some(take) => take.read(self.batch_size, &mut self.source)?,
            None => self.source.read(self.batch_size)?,
        };
        let fields = Arc::clone(&self.source.projection.fields);
        if self.source.projection.padded_bytes.is_some() {
            let mut pairs = fields.iter().zip(&mut columns);
            fields.walk(|| {
                pairs.try_for_each(|(field, column)| pad_fixed_lists(field, column, &mut lease))
            })?;
        }
        self.source.fetcher.counters[Counter::Rows] += len as u64;
        let own = size_of::<Batch>() + fields.count() * size_of::<Column>();
        Ok(Batch {
            rows: len,
            charge: Charge::new(own + lease.bytes()),
            fields,
            columns,
        })
    }
}

impl fmt::Debug for ParquetReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetReader")
            .field("file", self.source.fetcher.file())
            .field("rows_left", &self.rows_left())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
