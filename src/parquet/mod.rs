//! Selected rows of a Parquet file.

mod column;
mod counters;
mod field;
mod limits;
mod options;
mod source;

pub use column::Batch;
pub(crate) use column::{Column, Values};
pub use counters::Counter;
pub(crate) use field::{DataType, Field, Physical, TimeUnit};
pub use options::{Int96, ParquetOptions};
pub use source::{ReadRequest, Source};
