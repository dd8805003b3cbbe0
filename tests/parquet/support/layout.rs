//! Where a file's pages are, by the `parquet` crate's reading of its offset index.

use std::ops::Range;

use bytes::Bytes;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaData, ParquetMetaDataReader};

use super::parts::Parts;

/// A data page.
#[derive(Clone, Debug)]
pub struct Page {
    pub rows: Range<u64>,
    pub bytes: Range<u64>,
    /// The dictionary page that it needs.
    pub dictionary: Option<Range<u64>>,
}

pub struct Layout {
    pub metadata: ParquetMetaData,
    pub pages: Vec<Page>,
    /// Where the last page ends and the indexes begin.
    pub data_end: u64,
}

impl Layout {
    pub fn of(file: &Bytes) -> Self {
        let reader = ParquetMetaDataReader::new();
        let reader = reader.with_offset_index_policy(PageIndexPolicy::Optional);
        let metadata = reader.parse_and_finish(file).unwrap();
        let mut chunks = Parts::of(file).chunks.into_iter();
        let (mut pages, mut first_row, mut data_end) = (Vec::new(), 0, 0);
        for (number, group) in metadata.row_groups().iter().enumerate() {
            let index = metadata.page_index_for_row_group(number);
            for (leaf, column) in group.columns().iter().enumerate() {
                let (start, length) = column.byte_range();
                data_end = start + length;
                let mut headers = chunks.next().unwrap();
                headers.retain(|page| !page.is_dictionary());
                let locations = index.page_locations(leaf).map_or(&[][..], Vec::as_slice);
                let ends = locations.iter().skip(1).map(|page| page.first_row_index);
                let ends = ends.chain([group.num_rows()]);
                for ((page, end), header) in locations.iter().zip(ends).zip(headers) {
                    let offset = page.offset as u64;
                    let dictionary = start..locations[0].offset as u64;
                    pages.push(Page {
                        rows: first_row + page.first_row_index as u64..first_row + end as u64,
                        bytes: offset..offset + page.compressed_page_size as u64,
                        dictionary: header.needs_dictionary().then_some(dictionary),
                    });
                }
            }
            first_row += group.num_rows() as u64;
        }
        Self {
            metadata,
            pages,
            data_end,
        }
    }

    /// The pages that hold any of these ascending positions.
    pub fn touched(&self, positions: &[u64]) -> Vec<&Page> {
        let rank = |row: u64| positions.partition_point(|&position| position < row);
        let holds_one = |page: &&Page| rank(page.rows.start) < rank(page.rows.end);
        self.pages.iter().filter(holds_one).collect()
    }

    /// The calls that read pages, and not indexes.
    pub fn page_calls(&self, mut calls: Vec<Vec<Range<u64>>>) -> Vec<Vec<Range<u64>>> {
        calls.retain(|call| call[0].start < self.data_end);
        calls
    }
}

/// The bytes of these pages and of the dictionaries that they need.
pub fn needed(pages: &[&Page]) -> Vec<Range<u64>> {
    let dictionaries = pages.iter().filter_map(|page| page.dictionary.clone());
    union(dictionaries.chain(pages.iter().map(|page| page.bytes.clone())))
}

/// The fewest ascending ranges that cover the same bytes.
pub fn union(ranges: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut ranges: Vec<_> = ranges.into_iter().collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let joins = next.start <= last.end;
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    ranges
}

pub fn total(ranges: &[Range<u64>]) -> u64 {
    ranges.iter().map(|range| range.end - range.start).sum()
}
