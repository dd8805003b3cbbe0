//! The metadata of one column in one row group.

use std::ops::Range;

use super::header::Encoding;
use super::thrift::{BINARY, I32, I64, LIST, Parsed, STRUCT, ThriftReader, required};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    None,
    Snappy,
    Gzip,
    Brotli,
    /// Hadoop's framing, which some writers got wrong in two ways.
    Lz4Legacy,
    Zstd,
    Lz4,
}

impl Codec {
    fn from_code(code: i32) -> Result<Self> {
        Ok(match code {
            0 => Self::None,
            1 => Self::Snappy,
            2 => Self::Gzip,
            3 => return Err(Error::unsupported("the LZO codec is not supported")),
            4 => Self::Brotli,
            5 => Self::Lz4Legacy,
            6 => Self::Zstd,
            7 => Self::Lz4,
            _ => return Err(Error::unsupported(format_args!("codec {code} is unknown"))),
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// The code of its physical type.
    pub(crate) physical: i32,
    pub(crate) codec: Codec,
    /// Nulls included.
    pub(crate) values: u64,
    pub(crate) bytes: Range<u64>,
    /// How far its last page may reach, since some writers state too few bytes.
    pub(crate) farthest_end: u64,
    /// Whether it names a file. Only a summary of other files means that, and other readers ignore it.
    pub(crate) names_file: bool,
    pub(crate) uncompressed_bytes: u64,
    pub(crate) offset_index: Option<Range<u64>>,
    pub(crate) pages: Option<PageCounts>,
    pub(crate) column_index: Option<Range<u64>>,
    /// Where its Bloom filter starts, and its length if that is stated.
    pub(crate) bloom: Option<(u64, Option<u32>)>,
    /// Where its statistics start in the footer.
    pub(super) statistics: Option<u32>,
    data_offset: u64,
    /// A bit for the code of each encoding that the writer lists. Only ever a hint.
    encodings: u32,
}

const PLAIN: u32 = 1;
const PLAIN_DICTIONARY: u32 = 1 << 2;
const RLE_DICTIONARY: u32 = 1 << 8;
/// RLE and BIT_PACKED.
const LEVEL_ENCODINGS: u32 = 1 << 3 | 1 << 4;

/// What the writer says of a chunk's data pages. Only ever a hint.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageCounts {
    pub(crate) all: u64,
    /// Writers put these first.
    pub(crate) with_dictionary: u64,
}

/// A ColumnChunk and its ColumnMetaData, as stored.
#[derive(Default)]
struct RawChunk {
    names_file: bool,
    /// Where `path_in_schema` starts in the footer.
    path: Option<usize>,
    is_encrypted: bool,
    physical: Option<i32>,
    codec: Option<i32>,
    values: Option<u64>,
    uncompressed_bytes: u64,
    compressed_bytes: Option<u64>,
    data_offset: Option<u64>,
    dictionary_offset: i64,
    /// Each is an offset and a length, or zeros.
    offset_index: (i64, i32),
    column_index: (i64, i32),
    bloom: (i64, i32),
    statistics: Option<u32>,
    encodings: u32,
    pages: Option<PageCounts>,
}

impl Chunk {
    /// The chunk, and where its path starts in the footer.
    pub(super) fn parse(reader: &mut ThriftReader<'_>) -> Parsed<(Result<Self>, Option<usize>)> {
        let stored = RawChunk::parse(reader)?;
        Ok((stored.check().map_err(Error::from), stored.path))
    }

    /// The bytes of a chunk that may be one that cannot be read. Empty if they are not stated.
    pub(super) fn extent(reader: &mut ThriftReader<'_>) -> Range<u64> {
        let stored = RawChunk::parse(reader).ok();
        stored
            .and_then(|stored| stored.extent())
            .unwrap_or_default()
    }

    /// Whether all its pages are said to be PLAIN.
    pub(crate) fn is_plain(&self) -> bool {
        self.encodings & !LEVEL_ENCODINGS == PLAIN
    }

    pub(crate) fn lists_dictionary(&self) -> bool {
        self.encodings & (PLAIN_DICTIONARY | RLE_DICTIONARY) != 0
    }

    /// Its dictionary page, if that is said to hold all its values. A list of encodings says so only
    /// in the older spelling, since in the newer the dictionary page itself is PLAIN.
    pub(crate) fn whole_dictionary(&self) -> Option<Range<u64>> {
        let is_whole = match self.pages {
            Some(pages) => pages.with_dictionary == pages.all,
            None => self.encodings & !LEVEL_ENCODINGS == PLAIN_DICTIONARY,
        };
        let page = self.bytes.start..self.data_offset;
        (is_whole && !page.is_empty() && page.end < self.bytes.end).then_some(page)
    }

    /// Whether the data page with this number is likely to refer to a dictionary.
    pub(crate) fn expects_dictionary(&self, page: usize) -> bool {
        self.pages
            .is_none_or(|pages| (page as u64) < pages.with_dictionary)
    }
}

impl RawChunk {
    fn parse(reader: &mut ThriftReader<'_>) -> Parsed<Self> {
        let mut chunk = Self::default();
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1, BINARY) => chunk.names_file = !reader.binary()?.is_empty(),
                (3, STRUCT) => reader.fields(|reader, id, kind| chunk.field(reader, id, kind))?,
                (4, I64) => chunk.offset_index.0 = reader.i64()?,
                (5, I32) => chunk.offset_index.1 = reader.i32()?,
                (6, I64) => chunk.column_index.0 = reader.i64()?,
                (7, I32) => chunk.column_index.1 = reader.i64()?.try_into().unwrap_or(0),
                _ => {
                    chunk.is_encrypted |= matches!((id, kind), (8, STRUCT) | (9, BINARY));
                    reader.skip(kind)?;
                }
            }
            Ok(())
        })?;
        Ok(chunk)
    }

    fn check(&self) -> Parsed<Chunk> {
        if self.is_encrypted {
            return Err(Error::unsupported("encryption is not supported").into());
        }
        let range = |(offset, len): (i64, i32)| {
            (offset > 0 && len > 0).then(|| offset as u64..offset as u64 + len as u64)
        };
        let (bloom_offset, bloom_len) = self.bloom;
        let bytes = required(self.extent(), "data_page_offset` or `total_compressed_size")?;
        Ok(Chunk {
            physical: required(self.physical, "type")?,
            codec: Codec::from_code(required(self.codec, "codec")?)?,
            values: required(self.values, "num_values")?,
            farthest_end: bytes.end,
            bytes,
            names_file: self.names_file,
            uncompressed_bytes: self.uncompressed_bytes,
            offset_index: range(self.offset_index),
            column_index: range(self.column_index),
            bloom: (bloom_offset > 0).then(|| {
                (
                    bloom_offset as u64,
                    (bloom_len > 0).then_some(bloom_len as u32),
                )
            }),
            statistics: self.statistics,
            data_offset: self.data_offset.unwrap_or(0),
            pages: self.pages,
            encodings: self.encodings,
        })
    }

    fn field(&mut self, reader: &mut ThriftReader<'_>, id: i16, kind: u8) -> Parsed<()> {
        match (id, kind) {
            (1, I32) => self.physical = Some(reader.i32()?),
            (2, LIST) => self.encodings = encodings(reader)?,
            (3, LIST) => {
                self.path = Some(reader.position());
                reader.skip(kind)?;
            }
            (4, I32) => self.codec = Some(reader.i32()?),
            (5, I64) => self.values = Some(reader.size("num_values")?),
            (6, I64) => self.uncompressed_bytes = reader.i64()?.max(0) as u64,
            (7, I64) => self.compressed_bytes = Some(reader.size("total_compressed_size")?),
            (9, I64) => self.data_offset = Some(reader.size("data_page_offset")?),
            (11, I64) => self.dictionary_offset = reader.i64()?,
            (12, STRUCT) => {
                self.statistics = Some(reader.position() as u32);
                reader.skip(kind)?;
            }
            (13, LIST) => self.pages = page_counts(reader)?,
            (14, I64) => self.bloom.0 = reader.i64()?,
            (15, I32) => self.bloom.1 = reader.i64()?.try_into().unwrap_or(0),
            _ => reader.skip(kind)?,
        }
        Ok(())
    }

    /// Some writers give a dictionary offset of 0 for none, and some a data offset of 0 for none.
    fn extent(&self) -> Option<Range<u64>> {
        let data = self.data_offset?;
        let start = match u64::try_from(self.dictionary_offset) {
            Ok(dictionary) if dictionary > 0 && (dictionary < data || data == 0) => dictionary,
            _ => data,
        };
        Some(start..start + self.compressed_bytes?)
    }
}

fn encodings(reader: &mut ThriftReader<'_>) -> Parsed<u32> {
    let mut listed = reader.clone();
    reader.skip(LIST)?;
    let (count, I32) = listed.list()? else {
        return Ok(!0);
    };
    (0..count).try_fold(0, |all, _| Ok(all | 1 << (listed.i64()? as u64).min(31)))
}

fn page_counts(reader: &mut ThriftReader<'_>) -> Parsed<Option<PageCounts>> {
    let mut counts = PageCounts::default();
    for _ in 0..reader.structs()? {
        let mut numbers = [0; 3];
        reader.fields(|reader, id, kind| match (id, kind) {
            (1..=3, I32) => reader.i32().map(|number| numbers[id as usize - 1] = number),
            _ => reader.skip(kind),
        })?;
        if let [0 | 3, encoding, count @ 0..=i32::MAX] = numbers {
            counts.all += count as u64;
            if Encoding::from_code(encoding) == Encoding::Dictionary {
                counts.with_dictionary += count as u64;
            }
        }
    }
    Ok((counts.all > 0).then_some(counts))
}
