//! The exports for Parquet files, options and readers.
#![allow(non_camel_case_types)]

pub(super) mod file;
pub(super) mod footer;
pub(super) mod options;
pub(super) mod reader;
pub(super) mod source;
