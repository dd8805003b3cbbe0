//! Selected rows of a Parquet file. Each module here imports only those listed before it, and
//! docs/architecture.md follows a read through them.

mod counters;
mod leaf;
mod limits;

mod format;

mod cache;

mod file;
mod page;

mod plan;

mod column;
mod fetch;

mod scan;

mod read;

mod sift;

pub use self::cache::Cache;
pub use self::counters::Counter;
pub use self::file::{ParquetFile, ReadRequest, Source};
pub use self::format::RowGroup;
pub use self::read::{Int96, ParquetOptions, ParquetReader};
pub use self::sift::Precision;

/// Frees what the process keeps from one reader to the next, before the library is unloaded.
#[cfg(feature = "jni")]
pub(crate) fn free_spares() {
    crate::memory::spares::free_left();
    page::free_zstd_contexts();
}
