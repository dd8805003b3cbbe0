//! What a reader is asked to return, and the bounds it works within.

use crate::error::{Error, Result};
use crate::memory::{Budget, MemoryBudget};
use crate::parquet::cache::Cache;
use crate::parquet::fetch::{Fetcher, Policy};
use crate::parquet::file::ParquetFile;
use crate::parquet::limits;
use crate::parquet::page::Workspace;

/// How INT96 timestamps are returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Int96 {
    /// Nanoseconds since 1970, which reach from the year 1677 to 2262. Any other is an error.
    #[default]
    Nanos,
    /// Microseconds since 1970, rounded down.
    Micros,
    /// Milliseconds since 1970, rounded down.
    Millis,
    /// The 12 stored bytes: nanoseconds of the day, then the Julian day, both little-endian.
    Raw,
}

impl Int96 {
    pub(crate) fn from_code(code: u32) -> Result<Self> {
        let units = [Self::Nanos, Self::Micros, Self::Millis, Self::Raw];
        let unit = units.get(code as usize).copied();
        unit.ok_or_else(|| Error::invalid_argument(format_args!("{code} is not an INT96 unit")))
    }
}

/// One entry of a projection.
#[derive(Clone, Debug)]
pub(super) enum Projected {
    Path(Vec<String>),
    Id(i32),
}

/// The options of a [`ParquetReader`](crate::ParquetReader), which checks them when it opens.
#[derive(Clone, Debug)]
pub struct ParquetOptions {
    /// `None` is every column.
    pub(super) projection: Option<Vec<Projected>>,
    pub(super) batch_size: usize,
    pub(super) position_column: Option<String>,
    pub(super) limit: Option<u64>,
    pub(super) split: Option<(u64, u64)>,
    pub(super) int96: Int96,
    pub(super) strings_as_binary: bool,
    pub(super) dictionaries: bool,
    pub(super) string_views: bool,
    pub(super) restore_types: bool,
    pub(super) verify_checksums: bool,
    pub(super) ignore_offset_index: bool,
    pub(super) read_ahead: Option<usize>,
    pub(super) merge_gap: Option<usize>,
    pub(super) memory_limit: usize,
    pub(super) memory_budget: Option<MemoryBudget>,
    pub(super) threads: usize,
    pub(crate) cache: Option<Cache>,
}

impl Default for ParquetOptions {
    fn default() -> Self {
        Self {
            projection: None,
            batch_size: 8192,
            position_column: None,
            limit: None,
            split: None,
            int96: Int96::default(),
            strings_as_binary: false,
            dictionaries: false,
            string_views: false,
            restore_types: false,
            verify_checksums: false,
            ignore_offset_index: false,
            read_ahead: None,
            merge_gap: None,
            memory_limit: 2 << 30,
            memory_budget: None,
            threads: 1,
            cache: None,
        }
    }
}

impl ParquetOptions {
    /// Every column, and every default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field to the projection, by the names that lead to it.
    ///
    /// Fields come back in the order in which they were first added, at every level. The step
    /// under a list is `element`, and those under a map are `key` and `value`. A map keeps both.
    pub fn column(&mut self, path: &[&str]) -> &mut Self {
        let path = path.iter().map(|&name| name.to_owned()).collect();
        self.projection
            .get_or_insert_default()
            .push(Projected::Path(path));
        self
    }

    /// Adds the field with this id, at any depth, to the projection.
    pub fn field_id(&mut self, id: i32) -> &mut Self {
        self.projection
            .get_or_insert_default()
            .push(Projected::Id(id));
        self
    }

    /// Empties the projection, for a caller that wants only counts or positions.
    pub fn no_columns(&mut self) -> &mut Self {
        self.projection = Some(Vec::new());
        self
    }

    /// The most rows in a batch. The default is 8,192.
    pub fn batch_size(&mut self, rows: usize) -> &mut Self {
        self.batch_size = rows;
        self
    }

    /// Adds a last column of this name, which holds each row's position in the file.
    pub fn position_column(&mut self, name: &str) -> &mut Self {
        self.position_column = Some(name.to_owned());
        self
    }

    /// Stops after this many rows, counted after exclusion. Skipped rows count.
    pub fn limit(&mut self, rows: u64) -> &mut Self {
        self.limit = Some(rows);
        self
    }

    /// Reads only the row groups whose midpoint lies in this range of the file's bytes.
    pub fn split(&mut self, offset: u64, length: u64) -> &mut Self {
        self.split = Some((offset, length));
        self
    }

    /// How INT96 timestamps are returned.
    pub fn int96(&mut self, unit: Int96) -> &mut Self {
        self.int96 = unit;
        self
    }

    /// Returns strings as binaries, without checking that they are UTF-8.
    pub fn strings_as_binary(&mut self, enabled: bool) -> &mut Self {
        self.strings_as_binary = enabled;
        self
    }

    /// Returns every string and binary, at any depth, as an Arrow dictionary with 32-bit codes.
    ///
    /// The batches of a column chunk share its stored dictionary, if the read wants at least as
    /// many values as that has entries, and has room for it. Any other batch gets a dictionary of
    /// its own values.
    pub fn dictionaries(&mut self, enabled: bool) -> &mut Self {
        self.dictionaries = enabled;
        self
    }

    /// Returns every string and binary, at any depth, as Arrow's views. [`Self::dictionaries`] comes
    /// before this.
    pub fn string_views(&mut self, enabled: bool) -> &mut Self {
        self.string_views = enabled;
        self
    }

    /// Returns the types that the file's writer had, where the file says more than its Parquet schema.
    ///
    /// `ARROW:schema` gives durations, zones, fixed-size lists, large types, views, dictionaries and
    /// field metadata. UUID and JSON get their extension types, and ENUM is text. A decimal of over
    /// 76 digits is then [`Unsupported`](crate::ErrorKind::Unsupported).
    pub fn restore_types(&mut self, enabled: bool) -> &mut Self {
        self.restore_types = enabled;
        self
    }

    /// Takes open pages from this cache, and leaves there those that it opens.
    pub fn cache(&mut self, cache: &Cache) -> &mut Self {
        self.cache = Some(cache.clone());
        self
    }

    /// Checks the CRC of each page that is decoded and has one.
    pub fn verify_checksums(&mut self, enabled: bool) -> &mut Self {
        self.verify_checksums = enabled;
        self
    }

    /// Finds pages by their headers alone, as if the file had no offset index.
    ///
    /// An index that disagrees with the pages that are read is dropped anyway. This is for one
    /// that is wrong only about pages that a read passes over.
    pub fn ignore_offset_index(&mut self, enabled: bool) -> &mut Self {
        self.ignore_offset_index = enabled;
        self
    }

    /// The most bytes that are fetched before they are needed, merged gaps included.
    ///
    /// The default is 64 MiB for a remote [`Source`](crate::Source). For a local one, a path or
    /// memory it is 256 KiB, or 8 MiB with threads. It never exceeds an eighth of the memory limit.
    pub fn read_ahead(&mut self, bytes: usize) -> &mut Self {
        self.read_ahead = Some(bytes);
        self
    }

    /// The most unwanted bytes that are read to join two requests into one.
    ///
    /// The default is 1 MiB for a remote [`Source`](crate::Source), and otherwise 0.
    pub fn merge_gap(&mut self, bytes: usize) -> &mut Self {
        self.merge_gap = Some(bytes);
        self
    }

    /// The most bytes that the reader holds in pages and unfinished batches. The default is 2 GiB.
    ///
    /// Batches end early to stay inside it. A read that cannot fit fails.
    pub fn memory_limit(&mut self, bytes: usize) -> &mut Self {
        self.memory_limit = bytes;
        self
    }

    /// Also counts what the memory limit counts against a budget that other readers share.
    pub fn memory_budget(&mut self, budget: &MemoryBudget) -> &mut Self {
        self.memory_budget = Some(budget.clone());
        self
    }

    /// The threads that decode, the caller's included. The default of 1 starts none.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.threads = threads;
        self
    }

    /// What fetches and opens pages for a read on this many threads.
    pub(crate) fn fetcher(&self, file: &ParquetFile, threads: usize) -> Fetcher {
        let policy = Policy::new(
            file.storage.is_local(),
            threads,
            self.most_memory(),
            self.read_ahead,
            self.merge_gap,
        );
        let budget = Budget::new(self.memory_limit, self.memory_budget.clone());
        let workspace = Workspace::new(budget, self.verify_checksums);
        let mut fetcher = Fetcher::new(file.clone(), policy, workspace, self.cache.clone());
        fetcher.uses_indexes = !self.ignore_offset_index;
        fetcher
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_batch_size(self.batch_size)?;
        check_count("the number of threads", self.threads, limits::THREADS)?;
        check_count("the memory limit", self.memory_limit, usize::MAX)?;
        check_count("the memory budget", self.most_memory(), usize::MAX)
    }

    /// What a reader may hold if it is alone.
    pub(super) fn most_memory(&self) -> usize {
        let shared = self.memory_budget.as_ref();
        self.memory_limit
            .min(shared.map_or(usize::MAX, MemoryBudget::limit))
    }
}

pub(super) fn check_batch_size(rows: usize) -> Result<()> {
    check_count("the batch size", rows, usize::MAX)
}

fn check_count(what: &str, count: usize, most: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::invalid_argument(format_args!(
            "{what} must be at least 1"
        )));
    }
    if count > most {
        return Err(Error::invalid_argument(format_args!(
            "{what} is {count}, and may be at most {most}"
        )));
    }
    Ok(())
}
