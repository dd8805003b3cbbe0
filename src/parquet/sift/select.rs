//! Runs a filter over a file, a slab of row groups at a time.

use std::ops::Range;

use super::bounds::Verdict;
use super::evaluate::evaluate;
use super::evidence::{CHUNK_BYTES, Evidence, Sources, Stretch};
use super::program::Program;
use super::test::Test;
use crate::error::{Error, Remedy, Result};
use crate::filter::Filter;
use crate::kernel;
use crate::memory::Lease;
use crate::parquet::cache::Cache;
use crate::parquet::fetch::{Fetcher, Later};
use crate::parquet::file::ParquetFile;
use crate::parquet::read::{ParquetOptions, candidates};
use crate::selection::{Selection, SelectionWriter};

/// About how many rows go through all the steps together. From a remote source each step of a slab
/// takes its own trips, so slabs are larger there.
const LOCAL_SLAB: u64 = 1 << 20;
const REMOTE_SLAB: u64 = 1 << 24;
/// About what a row takes in an open page.
const OPEN_ROW_BYTES: u64 = 32;

/// How far [`ParquetFile::select`] goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Exactly the rows that pass.
    #[default]
    Exact,
    /// Those rows, and all others that the file's metadata cannot rule out. No data page is read.
    Pages,
}

impl Precision {
    pub(crate) fn from_code(code: u32) -> Result<Self> {
        let precision = [Self::Exact, Self::Pages].get(code as usize).copied();
        precision.ok_or_else(|| Error::invalid_argument(format_args!("{code} is not a precision")))
    }
}

impl ParquetFile {
    /// The rows that are in `include` and not in `exclude`, and for which `filter` is true. With no
    /// `include`, every row is included.
    ///
    /// It works on the caller's thread, under the options that say how a file is read: the split, the
    /// cache, memory, fetching, checksums and the offset index. With a [`Cache`], a reader that follows
    /// finds the pages that this has opened.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an unknown column, one under a list
    /// or a map, or a literal of the wrong kind for its column. Otherwise it fails as a reader does.
    pub fn select(
        &self,
        filter: &Filter,
        include: Option<&Selection>,
        exclude: Option<&Selection>,
        options: &ParquetOptions,
        precision: Precision,
    ) -> Result<Selection> {
        options.check()?;
        let select = || {
            let program = Program::compile(filter, self)?;
            let rows = candidates(self, include, exclude, options)?;
            let mut sifter = Sifter::new(&program, self, options, precision);
            match sifter.file(&rows) {
                Err(error) if error.remedy() == Some(Remedy::PagesInTurn) => {
                    sifter.fetcher.later = Later::default();
                    sifter.fetcher.read_pages_in_turn();
                    (sifter.file(&rows))
                        .map_err(|second| second.within(format_args!("{error}; without the index")))
                }
                result => result,
            }
        };
        select().map_err(|error| self.in_file(error))
    }
}

struct Sifter<'a> {
    program: &'a Program,
    precision: Precision,
    fetcher: Fetcher,
    evidence: Evidence,
    slab_rows: u64,
    /// For a cache of its own.
    _lease: Option<Lease>,
}

impl<'a> Sifter<'a> {
    fn new(
        program: &'a Program,
        file: &ParquetFile,
        options: &ParquetOptions,
        precision: Precision,
    ) -> Self {
        let mut fetcher = options.fetcher(file, 1);
        fetcher.cuts_pages = false;
        let slab_rows = if file.storage.is_local() {
            LOCAL_SLAB
        } else {
            REMOTE_SLAB
        };
        // A column that many steps test is opened once.
        let (steps, columns) = (program.steps.len(), program.columns.len());
        let is_repeated =
            precision == Precision::Exact && options.cache.is_none() && steps > 2 * columns;
        let bytes = slab_rows.min(file.rows()) * OPEN_ROW_BYTES * columns as u64;
        let bytes = bytes.min(fetcher.budget().limit() as u64 / 8) as usize;
        let lease = is_repeated
            .then(|| fetcher.budget().lease_if_idle(bytes))
            .flatten();
        if lease.is_some() {
            fetcher.or_cache(Cache::new(bytes));
        }
        Self {
            evidence: Evidence::default(),
            _lease: lease,
            program,
            precision,
            fetcher,
            slab_rows,
        }
    }

    fn file(&mut self, rows: &Selection) -> Result<Selection> {
        let file = self.fetcher.file().clone();
        let room = self.fetcher.budget().limit() / 16 / CHUNK_BYTES;
        let most_groups = (room / self.program.columns.len()).max(1);
        let (mut passed, mut next) = (SelectionWriter::default(), rows.first());
        while let Some(first) = next {
            let last_group = file.row_group_of(first + self.slab_rows - 1);
            let last_group = (last_group.min(file.row_group_of(first) + most_groups - 1))
                .min(file.row_groups().len() - 1);
            let end = file.row_groups()[last_group].positions().end;
            passed
                .push_selection(&self.slab(rows.and(&covering(std::iter::once(first..end))?)?)?)?;
            next = rows.select(rows.rank(end));
        }
        passed.finish()
    }

    /// All that metadata can rule out is ruled out before any page is read.
    fn slab(&mut self, mut rows: Selection) -> Result<Selection> {
        self.evidence = Evidence::default();
        self.fetcher.dictionaries.clear();
        let program = self.program;
        let passes: &[_] = match (program.steps.len(), self.precision) {
            (1, Precision::Exact) => &[],
            (1, Precision::Pages) => &[Sources::All],
            _ => &[Sources::Footer, Sources::All],
        };
        for &sources in passes {
            rows = program.run(rows, |test, rows| {
                let stretches = self.judge(test, rows, sources)?;
                within(rows, stretches.iter())
            })?;
        }
        match self.precision {
            Precision::Exact => program.run(rows, |test, rows| self.passing(test, rows)),
            Precision::Pages => Ok(rows),
        }
    }

    fn judge(&mut self, test: &Test, rows: &Selection, sources: Sources) -> Result<Vec<Stretch>> {
        let column = &self.program.columns[test.column];
        (self.evidence).judge((test, column), rows, sources, &mut self.fetcher)
    }

    fn passing(&mut self, test: &Test, rows: &Selection) -> Result<Selection> {
        let stretches = self.judge(test, rows, Sources::All)?;
        let those = |verdict| within(rows, stretches.iter().filter(|it| it.verdict == verdict));
        let (proved, doubtful) = (those(Verdict::All)?, those(Verdict::Some)?);
        if doubtful.cardinality() == 0 {
            return Ok(proved);
        }
        self.evidence.make_room(&mut self.fetcher);
        let column = &self.program.columns[test.column];
        if !self.fetcher.chains_pages {
            return evaluate(test, column, &doubtful, &mut self.fetcher)?.or(&proved);
        }
        // An index and a page have disagreed, so pages are believed only if they add up to their row group.
        let ends = stretches.iter().map(|it| it.rows.end - 1..it.rows.end);
        let through_ends = doubtful.or(&covering(ends)?)?;
        evaluate(test, column, &through_ends, &mut self.fetcher)?
            .and(&doubtful)?
            .or(&proved)
    }
}

/// The rows of `rows` that are in any of the stretches.
fn within<'a>(
    rows: &Selection,
    stretches: impl Iterator<Item = &'a Stretch> + Clone,
) -> Result<Selection> {
    let counts = stretches
        .clone()
        .map(|it| rows.rank(it.rows.end) - rows.rank(it.rows.start));
    match counts.sum::<u64>() == rows.cardinality() {
        true => Ok(rows.clone()),
        false => rows.and(&covering(stretches.map(|it| it.rows.clone()))?),
    }
}

/// None of the ranges is empty.
fn covering(ranges: impl Iterator<Item = Range<u64>>) -> Result<Selection> {
    Selection::from_ranges(&Vec::from_iter(ranges.map(|rows| kernel::Range {
        first: rows.start,
        last: rows.end - 1,
    })))
}
