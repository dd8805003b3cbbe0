//! The footer, scanned once. A column chunk's metadata is only located here, and parsed on use.

use std::ops::Range;

use bytes::Bytes;

use super::chunk::Chunk;
use super::schema::{self, Schema};
use super::thrift::{BINARY, I64, LIST, Parsed, Reader, STRUCT, invalid, required};
use crate::error::{Error, Result};
use crate::parquet::budget::try_reserve;
use crate::parquet::{Field, limits};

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
}

impl RowGroup {
    pub(in crate::parquet) fn positions(&self) -> Range<u64> {
        self.first_row..self.first_row + self.rows
    }
}

pub(in crate::parquet) struct Footer {
    bytes: Bytes,
    schema: Schema,
    row_groups: Vec<RowGroup>,
    /// Where each ColumnChunk starts in `bytes`, row group by row group.
    chunks: Vec<u32>,
    /// Where the list of keys and values starts in `bytes`.
    metadata: Option<usize>,
}

/// What a scan of the footer finds, in whatever order its fields come.
#[derive(Default)]
struct Scan {
    schema: Option<Schema>,
    row_groups: Option<Vec<RowGroup>>,
    chunks: Vec<u32>,
    chunks_per_group: Option<usize>,
    metadata: Option<usize>,
}

impl Footer {
    pub(in crate::parquet) fn parse(bytes: Bytes) -> Result<Self> {
        let mut scan = Scan::default();
        Reader::new(&bytes, 0).fields(|reader, id, kind| scan.field(reader, id, kind, &bytes))?;
        let schema = required(scan.schema, "schema")?;
        if let Some(chunks) = scan.chunks_per_group.filter(|&n| n != schema.columns) {
            return Err(Error::corrupt(format_args!(
                "a row group has {chunks} columns, and the schema has {}",
                schema.columns
            )));
        }
        Ok(Self {
            row_groups: required(scan.row_groups, "row_groups")?,
            chunks: scan.chunks,
            metadata: scan.metadata,
            schema,
            bytes,
        })
    }

    pub(in crate::parquet) fn fields(&self) -> &[Field] {
        &self.schema.fields
    }

    pub(in crate::parquet) fn row_groups(&self) -> &[RowGroup] {
        &self.row_groups
    }

    pub(in crate::parquet) fn chunk(&self, row_group: usize, column: usize) -> Result<Chunk> {
        let start = self.chunks[row_group * self.schema.columns + column];
        Ok(Chunk::parse(&mut Reader::new(&self.bytes, start as usize))?)
    }

    /// The value of the first entry that has this key and a value.
    pub(in crate::parquet) fn metadata(&self, wanted: &str) -> Option<&[u8]> {
        let mut reader = Reader::new(&self.bytes, self.metadata?);
        (0..reader.structs().ok()?).find_map(|_| {
            let (mut key, mut value) = (None, None);
            let entry = reader.fields(|reader, id, kind| match (id, kind) {
                (1, BINARY) => reader.binary().map(|bytes| key = Some(bytes)),
                (2, BINARY) => reader.binary().map(|bytes| value = Some(bytes)),
                _ => reader.skip(kind),
            });
            value.filter(|_| entry.is_ok() && key == Some(wanted.as_bytes()))
        })
    }

    /// What the parsed form takes, beside the footer's own bytes.
    pub(in crate::parquet) fn heap_bytes(&self) -> usize {
        self.schema.heap_bytes + size_of_val(&self.row_groups[..]) + size_of_val(&self.chunks[..])
    }
}

impl Scan {
    fn field(&mut self, reader: &mut Reader<'_>, id: i16, kind: u8, bytes: &[u8]) -> Parsed<()> {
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
            _ => reader.skip(kind)?,
        }
        Ok(())
    }

    /// The file's own row count is ignored, since some writers leave it at 0.
    fn row_groups(&mut self, reader: &mut Reader<'_>, bytes: &[u8]) -> Parsed<Vec<RowGroup>> {
        let count = limits::within(reader.structs()? as u64, limits::ROW_GROUPS, "row groups")?;
        let mut groups = Vec::new();
        let mut first_row = 0;
        for _ in 0..count {
            let group = self.row_group(reader, bytes, first_row)?;
            first_row += group.rows;
            if first_row > i64::MAX as u64 {
                return invalid("the row groups hold more than 2^63 rows");
            }
            groups.push(group);
        }
        Ok(groups)
    }

    fn row_group(
        &mut self,
        reader: &mut Reader<'_>,
        footer: &[u8],
        first_row: u64,
    ) -> Parsed<RowGroup> {
        let first_chunk = self.chunks.len();
        let (mut rows, mut bytes) = (None, None);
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
                (3, I64) => rows = Some(reader.size("num_rows")?),
                (6, I64) => bytes = Some(reader.size("total_compressed_size")?),
                _ => reader.skip(kind)?,
            }
            Ok(())
        })?;
        let chunks = &self.chunks[first_chunk..];
        if *self.chunks_per_group.get_or_insert(chunks.len()) != chunks.len() {
            return invalid("the row groups differ in their number of columns");
        }
        let mut extents = chunks
            .iter()
            .map(|&start| Chunk::extent(&mut Reader::new(footer, start as usize)));
        let first = extents.next().transpose()?.unwrap_or_default();
        let bytes = match bytes {
            Some(bytes) if bytes > 0 => bytes,
            _ => extents.try_fold(first.end - first.start, |sum, extent| {
                extent.map(|extent| sum.saturating_add(extent.end - extent.start))
            })?,
        };
        Ok(RowGroup {
            first_row,
            rows: required(rows, "num_rows")?,
            offset: first.start,
            bytes,
        })
    }
}
