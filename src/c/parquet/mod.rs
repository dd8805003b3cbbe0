//! The exports for Parquet files, options and readers.
#![allow(non_camel_case_types)]

mod file;
mod options;
mod reader;
mod source;
