//! From a stored page to an open one, whose levels and values can be reached by their place.
//!
//! Nothing here does I/O, or knows a selection or a reader: a caller says only how much of a page it
//! needs. An open page never changes, so any number of cursors can go through it.

mod alp;
mod body;
mod codec;
mod delta;
mod dictionary;
mod hybrid;
mod indices;
mod levels;
mod open;
mod opener;
mod plain;
mod prefixed;
mod values;
mod whole;

#[cfg(feature = "jni")]
pub(super) use self::codec::free_zstd_contexts;
pub(super) use self::dictionary::{Dictionary, Entries};
pub(super) use self::hybrid::HybridRun;
pub(super) use self::indices::Indices;
pub(super) use self::levels::Levels;
pub(super) use self::open::{OpenPage, Opening, RowStart, StoredPage};
pub(super) use self::opener::{Opener, Workspace};
pub(super) use self::plain::{OwnedSpans, Plain};
pub(super) use self::prefixed::Prefixed;
pub(super) use self::values::{PageValues, ValuesView};
