//! Parquet's Thrift structures. Only the parts that a read needs are parsed, and no count in them
//! drives an allocation before it is checked against the bytes that are there.

mod chunk;
mod footer;
mod group;
mod header;
mod index;
mod logical;
mod paths;
mod schema;
mod skip;
mod thrift;
mod wire;
mod writer;

pub(super) use chunk::{Chunk, Codec};
pub(super) use footer::Footer;
pub use footer::RowGroup;
pub(super) use header::{Encoding, LevelLayout, PageHeader, PageKind};
pub(super) use index::OffsetIndex;
pub(super) use wire::read_varint;
