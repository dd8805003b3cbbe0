//! The exports for Parquet files, options, readers, caches and filters.
#![allow(non_camel_case_types)]

pub(super) mod cache;
pub(super) mod file;
pub(super) mod filter;
pub(super) mod footer;
pub(super) mod options;
pub(super) mod reader;
pub(super) mod source;
