//! Schemas, batches and readers as the structs of the Arrow C Data and C Stream Interfaces.
//!
//! `arrow-schema` and `arrow-data` fill the first two. The stream is our own, since that of the
//! `arrow` crate catches no panic. Every array has offset 0, since Arrow Java ignores offsets.

mod array;
mod dictionary;
mod layouts;
#[cfg(feature = "arrow-60")]
mod record_batch;
mod schema;
mod stream;

pub use self::array::ArrowArray;
pub use self::schema::ArrowSchema;
pub use self::stream::ArrowArrayStream;
