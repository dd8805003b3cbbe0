//! An open file: its parsed footer and where its pages lie, which all its readers share.

mod indexes;
mod source;
mod tail;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;

pub(crate) use self::indexes::IndexCache;
use self::source::LocalFile;
pub(crate) use self::source::Storage;
pub use self::source::{ReadRequest, Source};
use self::tail::FileTail;
use super::cache::Identity;
use super::format::{Footer, RowGroup, restore};
use super::limits;
use crate::columnar::Tree;
use crate::error::{Error, Result};
use crate::memory::Charge;

/// A Parquet file whose footer has been read. Cloning is cheap, and threads may share it.
///
/// Every way of opening fails with [`Corrupt`](crate::ErrorKind::Corrupt) for a damaged footer,
/// [`Unsupported`](crate::ErrorKind::Unsupported) for an encrypted one,
/// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) for one past a limit, and
/// [`Io`](crate::ErrorKind::Io) if it cannot be read.
#[derive(Clone)]
pub struct ParquetFile {
    pub(crate) storage: Storage,
    pub(crate) known: Arc<Known>,
    pub(crate) identity: Identity,
}

/// What is known of a file, whichever source reads it.
pub(crate) struct Known {
    pub(crate) footer: Footer,
    pub(crate) tail: FileTail,
    pub(crate) indexes: IndexCache,
    /// Its fields with their writer's types, once a reader has asked for those.
    restored: OnceLock<(Arc<Tree>, Charge)>,
    /// Its path, and when it was last modified in nanoseconds since 1970.
    path: Option<(String, u128)>,
    _charge: Charge,
}

impl ParquetFile {
    /// Opens a local file, which stays open until the last clone and reader are dropped.
    pub fn open_path(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let open = || {
            let file = LocalFile::open(path.as_ref()).map_err(Error::io)?;
            let path = (name.clone(), file.modified);
            let storage = Storage::new(Arc::new(file));
            Self::new(FileTail::read(&storage)?, storage, Some(path))
        };
        open().map_err(|error| error.within(&name))
    }

    /// Opens a file that is in memory, without copying it.
    pub fn open_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self> {
        let storage = Storage::Memory(Bytes::from_owner(bytes));
        Self::new(FileTail::read(&storage)?, storage, None)
    }

    /// Opens a file in the host's own file system.
    pub fn open_source(source: Arc<dyn Source>) -> Result<Self> {
        let storage = Storage::new(source);
        Self::new(FileTail::read(&storage)?, storage, None)
    }

    /// Opens a file whose footer the host holds already, and reads nothing.
    ///
    /// `footer` is the Thrift `FileMetaData`, or any run of the file's last bytes that holds it.
    pub fn open_with_footer(source: Arc<dyn Source>, footer: &[u8]) -> Result<Self> {
        let storage = Storage::new(source);
        Self::new(FileTail::from_held(footer, storage.size())?, storage, None)
    }

    /// The same file through another source, such as one with a query's own credentials.
    pub fn with_source(&self, source: Arc<dyn Source>) -> Result<Self> {
        let storage = Storage::new(source);
        if storage.size() != self.storage.size() {
            return Err(Error::invalid_argument(format_args!(
                "the source has {} bytes, and the file has {}",
                storage.size(),
                self.storage.size()
            )));
        }
        Ok(Self {
            storage,
            ..self.clone()
        })
    }

    /// The same file under a name by which a [`Cache`](crate::Cache) finds its pages again after it
    /// has been reopened. Without one, they are found only through this opening of the file.
    ///
    /// The name must change whenever the file's bytes do, as a path with an ETag or a version does.
    /// The file's size and footer, and for a path its modification time, are checked as well.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) for more than 16 KiB.
    pub fn with_identity(&self, identity: &[u8]) -> Result<Self> {
        let len = identity.len() as u64;
        limits::within(len, limits::IDENTITY_BYTES, "bytes in a file's identity")?;
        let modified = self.known.path.as_ref().map_or(0, |(_, time)| *time);
        Ok(Self {
            identity: Identity::named(identity, self.size(), modified, &self.known.tail.footer),
            ..self.clone()
        })
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.row_groups()
            .last()
            .map_or(0, |last| last.positions().end)
    }

    /// The row groups, in the order of their rows.
    pub fn row_groups(&self) -> &[RowGroup] {
        self.known.footer.row_groups()
    }

    /// The value of a key in the footer's key-value metadata.
    pub fn metadata(&self, key: &str) -> Option<&[u8]> {
        let mut entries = self.key_values();
        entries.find_map(|(stored, value)| value.filter(|_| stored == key.as_bytes()))
    }

    /// The footer's key-value metadata, in its stored order. A key may have no value, or repeat.
    pub fn key_values(&self) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
        self.known.footer.key_values()
    }

    /// The writer's name, such as `parquet-mr version 1.16.0 (build 402c381)`, if it left one.
    pub fn created_by(&self) -> Option<&[u8]> {
        self.known.footer.created_by()
    }

    pub(crate) fn fields(&self) -> &Arc<Tree> {
        self.known.footer.fields()
    }

    /// The fields with the types that their writer had.
    pub(crate) fn restored_fields(&self) -> Result<&Arc<Tree>> {
        if let Some((fields, _)) = self.known.restored.get() {
            return Ok(fields);
        }
        let fields = restore(self.fields(), self.metadata("ARROW:schema"))?;
        let charge = Charge::new(fields.heap_bytes());
        Ok(&self
            .known
            .restored
            .get_or_init(|| (fields.into(), charge))
            .0)
    }

    pub(crate) fn size(&self) -> u64 {
        self.storage.size()
    }

    /// The index of the row group that holds a row of the file.
    pub(crate) fn row_group_of(&self, row: u64) -> usize {
        self.row_groups()
            .partition_point(|group| group.positions().end <= row)
    }

    /// Says which file a failure came from, if it has a name.
    pub(crate) fn in_file(&self, error: Error) -> Error {
        match &self.known.path {
            Some((path, _)) => error.within(path),
            None => error,
        }
    }

    fn new(tail: FileTail, storage: Storage, path: Option<(String, u128)>) -> Result<Self> {
        if cfg!(target_endian = "big") {
            return Err(Error::unsupported(
                "Parquet is read on little-endian processors only",
            ));
        }
        let footer = Footer::parse(tail.footer.clone()).map_err(|error| error.within("footer"))?;
        let copied = if matches!(storage, Storage::Memory(_)) {
            0
        } else {
            tail.len()
        };
        let known = Arc::new(Known {
            _charge: Charge::new(size_of::<Known>() + footer.heap_bytes() + copied),
            indexes: IndexCache::default(),
            restored: OnceLock::new(),
            footer,
            tail,
            path,
        });
        Ok(Self {
            identity: Identity::unique(),
            storage,
            known,
        })
    }
}

impl fmt::Debug for ParquetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParquetFile")
            .field("path", &self.known.path.as_ref().map(|(path, _)| path))
            .field("rows", &self.rows())
            .field("row_groups", &self.row_groups().len())
            .finish_non_exhaustive()
    }
}
