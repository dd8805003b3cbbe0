//! Selected rows of a Parquet file, in four stages: plan and fetch on the caller's thread, then
//! page and column on any. docs/architecture.md follows a read through them.

mod batch;
mod budget;
mod column;
mod context;
mod counters;
mod estimate;
mod fetch;
mod field;
mod file;
mod format;
mod limits;
mod options;
mod page;
mod projection;
mod reader;
mod rows;
mod scan;
mod source;
mod spares;
mod tail;
mod workers;

pub use self::batch::Batch;
pub(crate) use self::batch::{Column, Values};
pub(crate) use self::budget::out_of_memory;
pub use self::counters::Counter;
pub(crate) use self::field::{DataType, Field, Physical, TimeUnit};
pub use self::file::ParquetFile;
pub use self::format::RowGroup;
pub use self::options::{Int96, ParquetOptions};
pub use self::reader::ParquetReader;
pub use self::source::{ReadRequest, Source};
