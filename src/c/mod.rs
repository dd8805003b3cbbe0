//! The C boundary. An export turns raw arguments into references and calls the safe API.

mod arguments;
mod bitmaps;
mod parquet;
mod status;
#[cfg(test)]
mod tests;
