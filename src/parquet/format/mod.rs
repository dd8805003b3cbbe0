//! Parquet's Thrift structures. Only the parts that a read needs are parsed, and no count in them
//! drives an allocation before it is checked against the bytes that are there.

mod chunk;
mod footer;
mod header;
mod index;
mod logical;
mod schema;
mod skip;
mod thrift;

pub(super) use chunk::{Chunk, Codec};
pub(super) use footer::Footer;
pub use footer::RowGroup;
pub(super) use header::{Encoding, Header, LevelLayout, PageKind};
pub(super) use index::OffsetIndex;
pub(super) use thrift::read_varint;
