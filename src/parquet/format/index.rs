//! A column chunk's offset index: where each data page lies, and which rows it holds.

use std::ops::Range;

use super::thrift::{I32, I64, LIST, Parsed, ThriftReader, invalid, required};
use crate::memory::Charge;
use crate::memory::try_reserve;

/// The pages follow each other to the end of their chunk, each starts a row, and between them they
/// hold every row of the row group.
#[derive(Debug)]
pub(crate) struct OffsetIndex {
    /// Where each page starts, and then where the last ends.
    starts: Vec<Start>,
    charge: Charge,
}

#[derive(Debug)]
struct Start {
    offset: u64,
    row: u64,
}

/// No stored location is shorter.
const LOCATION_BYTES: usize = 7;

impl OffsetIndex {
    /// The most that an index of `stored` bytes takes once it is parsed.
    pub(crate) fn most_heap_bytes(stored: usize) -> usize {
        (stored / LOCATION_BYTES + 1) * size_of::<Start>()
    }

    /// `chunk` and `rows` are the bytes of the column chunk and the positions of its row group. An
    /// index is only a hint, so one that is damaged or does not fit them is `None`.
    pub(crate) fn parse(bytes: &[u8], chunk: &Range<u64>, rows: &Range<u64>) -> Option<Self> {
        let (mut starts, mut end) = (Vec::<Start>::new(), chunk.start);
        let parsed = ThriftReader::new(bytes, 0).fields(|reader, id, kind| {
            if (id, kind) != (1, LIST) {
                return reader.skip(kind);
            }
            let count = reader.structs()?;
            try_reserve(&mut starts, count.min(reader.rest() / LOCATION_BYTES) + 1)?;
            for _ in 0..count {
                let (page, len) = location(reader, rows.start)?;
                let follows = match starts.last() {
                    Some(last) => page.offset == end && page.row > last.row,
                    None => page.offset >= end && page.row == rows.start,
                };
                if !follows || len == 0 || page.row >= rows.end {
                    return invalid("a page is out of place");
                }
                end = page.offset + len;
                starts.push(page);
            }
            Ok(())
        });
        (parsed.is_ok() && !starts.is_empty() && end == chunk.end).then(|| {
            starts.push(Start {
                offset: end,
                row: rows.end,
            });
            let charge = Charge::new(starts.capacity() * size_of::<Start>());
            Self { starts, charge }
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// A page's bytes, its header included.
    pub(crate) fn bytes(&self, page: usize) -> Range<u64> {
        self.starts[page].offset..self.starts[page + 1].offset
    }

    pub(crate) fn rows(&self, page: usize) -> Range<u64> {
        self.starts[page].row..self.starts[page + 1].row
    }

    /// The page that holds a row of the row group.
    pub(crate) fn page_of(&self, row: u64) -> usize {
        self.starts.partition_point(|start| start.row <= row) - 1
    }

    /// The page that starts at this byte.
    pub(crate) fn page_at(&self, offset: u64) -> Option<usize> {
        self.starts[..self.len()]
            .binary_search_by_key(&offset, |start| start.offset)
            .ok()
    }
}

/// Where a page starts, and its length.
fn location(reader: &mut ThriftReader<'_>, group_start: u64) -> Parsed<(Start, u64)> {
    let (mut offset, mut len, mut row) = (None, None, None);
    reader.fields(|reader, id, kind| {
        match (id, kind) {
            (1, I64) => offset = Some(reader.size("offset")?),
            (2, I32) => len = Some(reader.size("compressed_page_size")?),
            (3, I64) => row = Some(reader.size("first_row_index")?),
            _ => reader.skip(kind)?,
        }
        Ok(())
    })?;
    let start = Start {
        offset: required(offset, "offset")?,
        row: group_start + required(row, "first_row_index")?,
    };
    Ok((start, required(len, "compressed_page_size")?))
}
