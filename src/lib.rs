//! Reads only the rows that a bitmap names.
//!
//! - [`bitmap_to_ranges`] turns a stored Roaring bitmap or deletion vector into ranges.
//! - A [`Selection`] is a set of row positions, and its [`SelectionReader`] walks it against the
//!   batches of any file format.
//! - A [`ParquetReader`] returns the selected rows of a [`ParquetFile`], through the Arrow C
//!   interfaces, so this crate ties you to no version of `arrow`.
//!   It also [takes](ParquetReader::open_take) rows in the caller's order, and a [`Cache`] keeps
//!   their pages open.
//! - [`ParquetFile::select`] turns a [`Filter`] into a selection.
//! - The feature `arrow-60` converts a [`Batch`] to a `RecordBatch` and a reader to a
//!   `RecordBatchReader`. The feature `roaring-0_12` converts selections to and from that crate's
//!   bitmaps. All of these are `TryFrom`.
//!
//! ```no_run
//! use rowsift::{Format, ParquetFile, ParquetOptions, ParquetReader, Selection};
//!
//! let hits = Selection::from_bitmap(&std::fs::read("hits.roaring")?, Format::Roaring32)?;
//! let file = ParquetFile::open_path("orders.parquet")?;
//! let mut options = ParquetOptions::new();
//! options.column(&["buyer", "city"]).position_column("position");
//! let mut reader = ParquetReader::open(&file, Some(&hits), None, &options)?;
//! while let Some(batch) = reader.next_batch()? {
//!     println!("{} rows", batch.rows());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[allow(unsafe_code)]
mod arrow;
mod bitmap;
#[allow(unsafe_code)]
mod c;
mod columnar;
mod error;
mod filter;
#[cfg(feature = "jni")]
#[allow(unsafe_code)]
mod jni;
#[allow(unsafe_code)]
mod kernel;
mod memory;
mod panic;
mod parquet;
mod selection;

pub use self::arrow::{ArrowArray, ArrowArrayStream, ArrowSchema};
pub use self::bitmap::{Format, bitmap_to_ranges};
pub use self::columnar::Batch;
pub use self::error::{Error, ErrorKind, Result};
pub use self::filter::{Filter, Literal, Op};
#[cfg(fuzzing)]
pub use self::kernel::for_each_kernel;
pub use self::kernel::{Range, kernel_name};
pub use self::memory::{MemoryBudget, live_bytes};
pub use self::parquet::{
    Cache, Counter, Int96, ParquetFile, ParquetOptions, ParquetReader, Precision, ReadRequest,
    RowGroup, Source,
};
pub use self::selection::{Selection, SelectionReader};
