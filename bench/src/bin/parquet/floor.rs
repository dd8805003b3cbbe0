//! The floor: only reading and decompressing the touched pages, whole, into reused buffers.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use parquet::basic::Compression;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaDataReader};
use zstd_safe::DCtx;

use crate::inputs::Rows;
use crate::race::{Lap, timed};

// The crate keeps its page headers private.
#[allow(dead_code)]
#[path = "../../../../tests/parquet/support/thrift.rs"]
mod thrift;

struct Page {
    /// Where the bytes after its header are.
    body: Range<u64>,
    /// How many of the first of them are not compressed.
    levels: usize,
    size: usize,
    codec: Compression,
    needs_dictionary: bool,
}

impl Page {
    fn at(file: &File, bytes: Range<u64>, codec: Compression) -> Self {
        let mut page = vec![0; (bytes.end - bytes.start) as usize];
        file.read_exact_at(&mut page, bytes.start).unwrap();
        let mut body = &page[..];
        let header = thrift::Thrift::parse(&mut body);
        // Field ids from parquet.thrift. A version 2 page leaves its levels uncompressed, and may
        // leave its values so too.
        let (uncompressed_size, v1_encoding, v2_encoding) = (&[2], &[5, 2], &[8, 4]);
        let levels = [[8, 5], [8, 6]].map(|length| header.int(&length).unwrap_or(0) as usize);
        let is_raw = matches!(header.get(&[8, 7]), Some(thrift::Thrift::Bool(false)));
        let encoding = header.int(v1_encoding).or(header.int(v2_encoding));
        Self {
            body: bytes.end - body.len() as u64..bytes.end,
            levels: levels[0] + levels[1],
            size: header.int(uncompressed_size).unwrap() as usize,
            codec: if is_raw {
                Compression::UNCOMPRESSED
            } else {
                codec
            },
            needs_dictionary: matches!(encoding, Some(2 | 8)),
        }
    }
}

pub struct Floor {
    file: File,
    pages: Vec<Page>,
    rows: usize,
}

impl Floor {
    /// `None` if the file has no offset index.
    pub fn new(path: &Path, rows: &Rows) -> Option<Self> {
        let file = File::open(path).unwrap();
        let reader = ParquetMetaDataReader::new();
        let reader = reader.with_offset_index_policy(PageIndexPolicy::Optional);
        let metadata = reader.parse_and_finish(&file).unwrap();
        let (mut pages, mut first) = (Vec::new(), 0);
        for (number, group) in metadata.row_groups().iter().enumerate() {
            let index = metadata.page_index_for_row_group(number);
            let rank = |row: i64| {
                rows.positions
                    .partition_point(|&p| p < first + row as usize)
            };
            for (leaf, column) in group.columns().iter().enumerate() {
                let locations = index.page_locations(leaf)?;
                let page = |bytes| Page::at(&file, bytes, column.compression());
                let ends = locations[1..].iter().map(|next| next.first_row_index);
                let mut dictionary = Some(column.byte_range().0..locations[0].offset as u64);
                for (location, end) in locations.iter().zip(ends.chain([group.num_rows()])) {
                    if rank(location.first_row_index) < rank(end) {
                        let start = location.offset as u64;
                        let data = page(start..start + location.compressed_page_size as u64);
                        pages.extend(dictionary.take_if(|_| data.needs_dictionary).map(page));
                        pages.push(data);
                    }
                }
            }
            first += group.num_rows() as usize;
        }
        let rows = rows.positions.len();
        Some(Self { file, pages, rows })
    }

    /// A closure that does the work once, and keeps its buffers for the next time.
    pub fn runner(&self) -> impl FnMut() -> Lap {
        let largest = self.pages.iter().map(|page| page.size).max().unwrap();
        let (mut input, mut output) = (vec![0; 2 * largest + 1024], vec![0; largest]);
        let (mut zstd, mut snappy) = (DCtx::create(), snap::raw::Decoder::new());
        move || {
            timed(|| {
                for page in &self.pages {
                    let input = &mut input[..(page.body.end - page.body.start) as usize];
                    self.file.read_exact_at(input, page.body.start).unwrap();
                    let input = &input[page.levels..];
                    let size = match page.codec {
                        Compression::UNCOMPRESSED => input.len(),
                        Compression::SNAPPY => snappy.decompress(input, &mut output).unwrap(),
                        Compression::ZSTD(_) => zstd.decompress(&mut output[..], input).unwrap(),
                        other => unreachable!("no input is compressed with {other}"),
                    };
                    assert_eq!(page.levels + size, page.size);
                }
                self.rows
            })
        }
    }
}
