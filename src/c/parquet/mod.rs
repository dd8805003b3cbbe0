//! Exports for Parquet files, options and readers.
