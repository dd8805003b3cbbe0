//! Fields and batches: what a reader returns, and what the Arrow export and the Java binding take.

mod batch;
mod dictionary;
mod field;
mod tree;

pub use self::batch::Batch;
pub(crate) use self::batch::{Column, Values};
pub(crate) use self::dictionary::Dictionary;
pub(crate) use self::field::{DataType, Field, Physical, StoredColumn, TimeUnit};
pub(crate) use self::tree::Tree;
