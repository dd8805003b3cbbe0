//! A column chunk's offset index: where each data page lies, and which rows it holds.

use std::ops::Range;

use super::thrift::{I32, I64, LIST, Parsed, Reader, invalid, required};
use crate::error::Result;
use crate::memory::Charge;
use crate::parquet::budget::try_reserve;

/// The pages are in order, inside their chunk, and between them hold every row of the row group.
#[derive(Debug)]
pub(in crate::parquet) struct OffsetIndex {
    pages: Vec<Location>,
    end_row: u64,
    charge: Charge,
}

#[derive(Debug)]
struct Location {
    bytes: Range<u64>,
    first_row: u64,
}

impl OffsetIndex {
    /// `chunk` and `rows` are the bytes of the column chunk and the positions of its row group.
    pub(in crate::parquet) fn parse(
        bytes: &[u8],
        chunk: &Range<u64>,
        rows: &Range<u64>,
    ) -> Result<Self> {
        let mut pages = Vec::<Location>::new();
        Reader::new(bytes, 0).fields(|reader, id, kind| {
            if (id, kind) != (1, LIST) {
                return reader.skip(kind);
            }
            for _ in 0..reader.structs()? {
                let page = location(reader, rows.start)?;
                let (free, first_rows) = match pages.last() {
                    Some(last) => (last.bytes.end, last.first_row..=rows.end),
                    None => (chunk.start, rows.start..=rows.start),
                };
                if page.bytes.is_empty() || page.bytes.start < free || page.bytes.end > chunk.end {
                    return invalid("a page is out of order, or outside its column chunk");
                }
                if !first_rows.contains(&page.first_row) {
                    return invalid("a page's first row is out of order, or outside its row group");
                }
                try_reserve(&mut pages, 1)?;
                pages.push(page);
            }
            Ok(())
        })?;
        Ok(Self {
            charge: Charge::new(pages.capacity() * size_of::<Location>()),
            end_row: rows.end,
            pages,
        })
    }

    pub(in crate::parquet) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(in crate::parquet) fn heap_bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// A page's bytes, its header included.
    pub(in crate::parquet) fn bytes(&self, page: usize) -> Range<u64> {
        self.pages[page].bytes.clone()
    }

    pub(in crate::parquet) fn rows(&self, page: usize) -> Range<u64> {
        let next = self.pages.get(page + 1);
        self.pages[page].first_row..next.map_or(self.end_row, |next| next.first_row)
    }

    /// The page that holds a row of the row group.
    pub(in crate::parquet) fn page_of(&self, row: u64) -> usize {
        self.pages.partition_point(|page| page.first_row <= row) - 1
    }
}

fn location(reader: &mut Reader<'_>, group_start: u64) -> Parsed<Location> {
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
    let offset = required(offset, "offset")?;
    Ok(Location {
        bytes: offset..offset + required(len, "compressed_page_size")?,
        first_row: group_start + required(row, "first_row_index")?,
    })
}
