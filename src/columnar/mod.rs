//! Fields and batches: what a reader returns, and what the Arrow export and the Java binding take.

mod batch;
mod dictionary;
mod field;
mod form;
mod pad;
mod pick;
mod tree;

pub use self::batch::Batch;
pub(crate) use self::batch::{Column, Values};
pub(crate) use self::dictionary::Dictionary;
pub(crate) use self::field::{DataType, Field, Meaning, Physical, StoredColumn, TimeUnit};
pub(crate) use self::form::{EXTENSION_METADATA, EXTENSION_NAME, Layout};
pub(crate) use self::pad::{has_fixed_lists, pad_fixed_lists};
pub(crate) use self::pick::{Picker, Span};
pub(crate) use self::tree::Tree;
