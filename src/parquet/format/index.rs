//! Where each data page of a column chunk lies, and which rows it holds: from the chunk's offset
//! index, or from a walk through its pages.

use std::ops::Range;

use super::thrift::{I32, I64, LIST, Parsed, ThriftReader, invalid, required};
use crate::error::Result;
use crate::memory::{Charge, try_reserve};

/// The pages follow each other. Those of a stored index reach the end of their chunk, each starts a
/// row, and between them they hold every row of the row group. A walk may have ended anywhere.
#[derive(Debug)]
pub(crate) struct OffsetIndex {
    /// Where each page starts, and then where the last ends.
    starts: Vec<Start>,
    /// What a walk saw of each page, and where it ended.
    walked: Option<(Vec<Marks>, Frontier)>,
    charge: Charge,
}

#[derive(Clone, Copy, Debug)]
struct Start {
    offset: u64,
    /// The first row that no earlier page has begun.
    row: u64,
}

/// What a page's header and levels showed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks {
    /// It starts with the rest of a row.
    pub(crate) continues: bool,
    /// It is known to end on the end of a row.
    pub(crate) ends_row: bool,
    pub(crate) needs_dictionary: bool,
}

/// Where a walk goes on from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frontier {
    pub(crate) offset: u64,
    /// The first row that no page so far has begun.
    pub(crate) row: u64,
    /// Those of the pages so far, nulls included.
    pub(crate) values: u64,
    /// The length of the dictionary page's header, or 0.
    pub(crate) dictionary_header: usize,
}

/// A data page that a walk has met.
pub(crate) struct WalkedPage {
    pub(crate) offset: u64,
    pub(crate) first_begun: u64,
    pub(crate) marks: Marks,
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
                if !follows || !(1..=u32::MAX.into()).contains(&len) || page.row >= rows.end {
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
            Self {
                starts,
                walked: None,
                charge,
            }
        })
    }

    /// The pages of an earlier walk, if there was one, and then `more`, which end at `frontier`.
    pub(crate) fn walked(
        earlier: Option<&Self>,
        more: &[WalkedPage],
        frontier: Frontier,
    ) -> Result<Self> {
        let (mut starts, mut marks) = (Vec::new(), Vec::new());
        let pages = earlier.map_or(0, Self::len) + more.len();
        try_reserve(&mut starts, pages + 1)?;
        try_reserve(&mut marks, pages)?;
        if let Some((earlier, (seen, _))) = earlier.and_then(|it| Some((it, it.walked.as_ref()?))) {
            starts.extend(&earlier.starts[..earlier.len()]);
            marks.extend(seen);
        }
        let places = more.iter().map(|page| (page.offset, page.first_begun));
        let places = places.chain([(frontier.offset, frontier.row)]);
        starts.extend(places.map(|(offset, row)| Start { offset, row }));
        marks.extend(more.iter().map(|page| page.marks));
        Ok(Self {
            charge: Charge::new(size_of_val(&starts[..]) + size_of_val(&marks[..])),
            walked: Some((marks, frontier)),
            starts,
        })
    }

    /// `None` for a stored index.
    pub(crate) fn frontier(&self) -> Option<Frontier> {
        self.walked.as_ref().map(|(_, frontier)| *frontier)
    }

    /// `None` for a stored index.
    pub(crate) fn marks(&self, page: usize) -> Option<Marks> {
        let (all, _) = self.walked.as_ref()?;
        let next_begins_row = all.get(page + 1).is_some_and(|next| !next.continues);
        Some(Marks {
            ends_row: all[page].ends_row || next_begins_row,
            ..all[page]
        })
    }

    /// Where the last page ends.
    pub(crate) fn end(&self) -> u64 {
        self.starts[self.len()].offset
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

    /// The rows that begin in a page.
    pub(crate) fn rows(&self, page: usize) -> Range<u64> {
        self.starts[page].row..self.starts[page + 1].row
    }

    /// The page that a row begins in, or the number of pages if it is past them.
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
