//! The footer, gone through once. A column chunk's metadata is only located here, and parsed on use.

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;

use super::chunk::Chunk;
use super::group::Chunks;
use super::schema::{self, Schema};
use super::statistics::{Statistics, known_orders};
use super::thrift::{BINARY, I64, LIST, Parsed, STRUCT, ThriftReader, invalid, required};
use super::writer::Habits;
use crate::columnar::Tree;
use crate::error::Result;
use crate::memory::try_reserve;
use crate::parquet::limits;

/// Where a row group lies, among the rows and among the bytes of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowGroup {
    /// The position of its first row.
    pub first_row: u64,
    /// The number of its rows.
    pub rows: u64,
    /// The offset of its first page.
    pub offset: u64,
    /// Its stored length. The split that holds `offset + bytes / 2` reads it.
    pub bytes: u64,
    /// The length of its pages before compression, as its writer states it, or else 0.
    pub uncompressed_bytes: u64,
}

impl RowGroup {
    pub(crate) fn positions(&self) -> Range<u64> {
        self.first_row..self.first_row + self.rows
    }
}

pub(crate) struct Footer {
    bytes: Bytes,
    schema: Schema,
    row_groups: Vec<RowGroup>,
    /// Where each ColumnChunk starts in `bytes`, row group by row group.
    chunks: Vec<u32>,
    /// Where each row group's end in `chunks`.
    chunk_ends: Vec<u32>,
    habits: Habits,
    /// Where the name of the writer starts in `bytes`.
    created_by: Option<usize>,
    /// Where the list of keys and values starts in `bytes`.
    metadata: Option<usize>,
    /// Where the list of column orders does.
    orders: Option<usize>,
}

/// What one pass over the footer finds, in whatever order its fields come.
#[derive(Default)]
struct Findings {
    schema: Option<Schema>,
    row_groups: Option<Vec<RowGroup>>,
    chunks: Vec<u32>,
    chunk_ends: Vec<u32>,
    habits: Habits,
    created_by: Option<usize>,
    metadata: Option<usize>,
    orders: Option<usize>,
}

impl Footer {
    pub(crate) fn parse(bytes: Bytes) -> Result<Self> {
        let mut found = Findings::default();
        ThriftReader::new(&bytes, 0)
            .fields(|reader, id, kind| found.field(reader, id, kind, &bytes))?;
        Ok(Self {
            schema: required(found.schema, "schema")?,
            row_groups: required(found.row_groups, "row_groups")?,
            chunks: found.chunks,
            chunk_ends: found.chunk_ends,
            habits: found.habits,
            created_by: found.created_by,
            metadata: found.metadata,
            orders: found.orders,
            bytes,
        })
    }

    pub(crate) fn fields(&self) -> &Arc<Tree> {
        &self.schema.fields
    }

    pub(crate) fn habits(&self) -> Habits {
        self.habits
    }

    pub(crate) fn row_groups(&self) -> &[RowGroup] {
        &self.row_groups
    }

    pub(crate) fn chunks(&self, row_group: usize) -> Chunks<'_> {
        let first = row_group
            .checked_sub(1)
            .map_or(0, |before| self.chunk_ends[before]);
        let starts = &self.chunks[first as usize..self.chunk_ends[row_group] as usize];
        Chunks::new(&self.bytes, &self.schema.paths, starts)
    }

    pub(crate) fn statistics(&self, chunk: &Chunk) -> Statistics<'_> {
        let parse =
            |at: u32| Statistics::parse(&mut ThriftReader::new(&self.bytes, at as usize)).ok();
        chunk.statistics.and_then(parse).unwrap_or_default()
    }

    /// For each column, whether its bounds are in a known order. Empty if the writer does not say.
    pub(crate) fn known_orders(&self) -> Vec<bool> {
        let columns = self.schema.paths.columns();
        let parse = |at| known_orders(&mut ThriftReader::new(&self.bytes, at), columns).ok();
        self.orders.and_then(parse).unwrap_or_default()
    }

    pub(crate) fn created_by(&self) -> Option<&[u8]> {
        ThriftReader::new(&self.bytes, self.created_by?)
            .binary()
            .ok()
    }

    /// Each entry that has a key, and its value if it has one.
    pub(crate) fn key_values(&self) -> impl Iterator<Item = (&[u8], Option<&[u8]>)> {
        self.metadata.into_iter().flat_map(|start| {
            let mut reader = ThriftReader::new(&self.bytes, start);
            (0..reader.structs().unwrap_or(0)).filter_map(move |_| {
                let (mut key, mut value) = (None, None);
                let entry = reader.fields(|reader, id, kind| match (id, kind) {
                    (1, BINARY) => reader.binary().map(|bytes| key = Some(bytes)),
                    (2, BINARY) => reader.binary().map(|bytes| value = Some(bytes)),
                    _ => reader.skip(kind),
                });
                Some((entry.ok().and(key)?, value))
            })
        })
    }

    /// What the parsed form takes, beside the footer's own bytes.
    pub(crate) fn heap_bytes(&self) -> usize {
        self.schema.fields.heap_bytes()
            + self.schema.paths.heap_bytes()
            + size_of_val(&self.row_groups[..])
            + size_of_val(&self.chunks[..])
    }
}

impl Findings {
    fn field(
        &mut self,
        reader: &mut ThriftReader<'_>,
        id: i16,
        kind: u8,
        bytes: &[u8],
    ) -> Parsed<()> {
        match (id, kind) {
            (2, LIST) if self.schema.is_none() => self.schema = Some(schema::parse(reader)?),
            (4, LIST) if self.row_groups.is_none() => {
                self.row_groups = Some(self.row_groups(reader, bytes)?);
            }
            (2 | 4, _) => return invalid(format_args!("field {id} is repeated or mistyped")),
            (5, LIST) => {
                self.metadata = Some(reader.position());
                reader.skip(kind)?;
            }
            (7, LIST) => {
                self.orders = Some(reader.position());
                reader.skip(kind)?;
            }
            (6, BINARY) => {
                self.created_by = Some(reader.position());
                self.habits = Habits::of(reader.binary()?);
            }
            _ => reader.skip(kind)?,
        }
        Ok(())
    }

    /// The file's own row count is ignored, since some writers leave it at 0.
    fn row_groups(&mut self, reader: &mut ThriftReader<'_>, bytes: &[u8]) -> Parsed<Vec<RowGroup>> {
        let count = limits::within(reader.structs()? as u64, limits::ROW_GROUPS, "row groups")?;
        let mut groups = Vec::new();
        let mut first_row = 0;
        for _ in 0..count {
            let group = self.row_group(reader, bytes, first_row)?;
            first_row += group.rows;
            if first_row > i64::MAX as u64 {
                return invalid("the row groups hold more than 2^63 rows");
            }
            try_reserve(&mut groups, 1)?;
            groups.push(group);
            try_reserve(&mut self.chunk_ends, 1)?;
            self.chunk_ends.push(self.chunks.len() as u32);
        }
        Ok(groups)
    }

    fn row_group(
        &mut self,
        reader: &mut ThriftReader<'_>,
        footer: &[u8],
        first_row: u64,
    ) -> Parsed<RowGroup> {
        let first_chunk = self.chunks.len();
        let (mut rows, mut bytes, mut uncompressed_bytes) = (None, None, 0);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, LIST) => {
                    let count = reader.structs()? as u64;
                    let count = limits::within(count, limits::SCHEMA_ELEMENTS, "columns")?;
                    try_reserve(&mut self.chunks, count)?;
                    for _ in 0..count {
                        self.chunks.push(reader.position() as u32);
                        reader.skip(STRUCT)?;
                    }
                }
                (2, I64) => uncompressed_bytes = reader.i64()?.max(0) as u64,
                (3, I64) => rows = Some(reader.size("num_rows")?),
                (6, I64) => bytes = u64::try_from(reader.i64()?).ok(),
                _ => reader.skip(kind)?,
            }
            Ok(())
        })?;
        let chunks = &self.chunks[first_chunk..];
        let mut extents = chunks
            .iter()
            .map(|&start| Chunk::extent(&mut ThriftReader::new(footer, start as usize)));
        let first = extents.next().unwrap_or_default();
        let bytes = match bytes {
            Some(bytes) if bytes > 0 => bytes,
            _ => extents.fold(first.end - first.start, |sum, extent| {
                sum.saturating_add(extent.end - extent.start)
            }),
        };
        Ok(RowGroup {
            first_row,
            rows: required(rows, "num_rows")?,
            offset: first.start,
            bytes,
            uncompressed_bytes,
        })
    }
}
