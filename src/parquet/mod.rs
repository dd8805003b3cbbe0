//! Selected rows of a Parquet file.
