//! The JNI boundary: the natives of the class `Native` in java/core.
//!
//! One mapping of the library can serve one class loader after another: [`handles`] has all its
//! state. It trusts `Native`'s callers, who are all in that package, for three things: a handle is
//! live and of the right kind, a reader's handle is used by one call at a time, and an address is one
//! that [`source`] has lent. Array bounds are checked here, or else the native says that it trusts them.
//!
//! No reference points to memory that Java can change meanwhile. The `jni` crate's types that look up
//! a class, its casts among them, are not used: they ask the thread's class loader, and keep the
//! answer for good.

mod arrays;
mod batch;
mod bitmaps;
mod budget;
mod cache;
mod call;
mod convert;
mod encoded;
mod exception;
mod failure;
mod filter;
mod handles;
mod library;
mod native;
mod options;
mod parquet;
mod raw;
mod schema;
mod source;
mod tree;
mod walk;
