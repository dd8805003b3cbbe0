//! What the benchmarks share.

pub mod timing;
