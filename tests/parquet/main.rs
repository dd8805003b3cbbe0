//! The Parquet reader through its public Rust API, a module per topic.
//!
//! Expected rows come from the `parquet` crate's Arrow reader or from the values written. Every
//! batch crosses the Arrow C Data Interface and is validated in full. `ROWSIFT_KERNEL` picks the
//! kernels under test.

// Importing Arrow structs and counting allocations both need it.
#![allow(unsafe_code)]

mod support;

mod absurd;
mod budgets;
mod caches;
mod caps;
mod codecs;
mod corpus;
mod counters;
mod damage;
mod dictionaries;
mod encodings;
mod fetching;
mod filters;
mod growth;
mod huge_pages;
mod indexes;
mod lifetimes;
mod memory;
mod nesting;
mod pages;
mod positions;
mod projection;
mod properties;
mod pruning;
mod record_batches;
mod restored;
mod schemas;
mod sources;
mod takes;
mod threads;
mod trips;
mod types;
mod writers;
