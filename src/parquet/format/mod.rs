//! Parquet's Thrift structures. Only the parts that a read needs are parsed, and no count in them
//! drives an allocation before it is checked against the bytes that are there.

mod bloom;
mod chunk;
mod flatbuffer;
mod footer;
mod group;
mod header;
mod index;
mod logical;
mod paths;
mod restore;
mod schema;
mod skip;
mod statistics;
mod thrift;
mod wire;
mod writer;

pub(super) use bloom::{BLOOM_HEADER_BYTES, bloom_bits};
pub(super) use chunk::{Chunk, Codec};
pub(super) use footer::Footer;
pub use footer::RowGroup;
pub(super) use header::{Encoding, LevelLayout, PageHeader, PageKind};
pub(super) use index::{Frontier, Marks, OffsetIndex, WalkedPage};
pub(super) use restore::restore;
pub(super) use statistics::Statistics;
pub(super) use wire::read_varint;
pub(super) use writer::Habits;
