//! The JNI boundary: the natives of the class `Native` in java/core.
//!
//! It keeps no state, so one mapping of the library can serve one class loader after another. It
//! trusts `Native`'s callers, who are all in that package, for three things: a handle is live and
//! of the right kind, a reader's handle is used by one call at a time, and an address is one that
//! [`source`] has lent. Array bounds are checked here, or else the native says that it trusts them.

mod batch;
mod bitmaps;
mod convert;
mod env;
mod library;
mod native;
mod options;
mod parquet;
mod schema;
mod source;
