//! Page headers, with every size held to its limit.

use super::thrift::{FALSE, Fault, I32, Parsed, STRUCT, ThriftReader, invalid, required};
use crate::error::Result;
use crate::parquet::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Plain,
    Dictionary,
    Rle,
    BitPacked,
    DeltaBinaryPacked,
    DeltaLengthByteArray,
    DeltaByteArray,
    ByteStreamSplit,
    Alp,
    Unknown(i32),
}

impl Encoding {
    pub(super) fn from_code(code: i32) -> Self {
        match code {
            0 => Self::Plain,
            2 | 8 => Self::Dictionary,
            3 => Self::Rle,
            4 => Self::BitPacked,
            5 => Self::DeltaBinaryPacked,
            6 => Self::DeltaLengthByteArray,
            7 => Self::DeltaByteArray,
            9 => Self::ByteStreamSplit,
            10 => Self::Alp,
            _ => Self::Unknown(code),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PageHeader {
    /// The length of the header itself.
    pub(crate) len: usize,
    pub(crate) compressed_len: usize,
    pub(crate) uncompressed_len: usize,
    pub(crate) crc: Option<u32>,
    /// Nulls included.
    pub(crate) values: usize,
    pub(crate) encoding: Encoding,
    pub(crate) kind: PageKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PageKind {
    Data(LevelLayout),
    Dictionary,
    /// An index page, or one of a type newer than rowsift. The format says to pass over it.
    Other,
}

/// How a data page stores its repetition levels, then its definition levels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LevelLayout {
    /// Version 1: compressed with the values, in these encodings.
    Inside([Encoding; 2]),
    /// Version 2: ahead of the values and never compressed, in these many bytes.
    Ahead {
        lens: [usize; 2],
        values_are_compressed: bool,
    },
}

/// The first fields of a Thrift struct that holds numbers and flags, by id.
#[derive(Default)]
struct Numbers([Option<i32>; 8]);

impl PageHeader {
    /// The header at the start of `bytes`, or `None` if it goes on past them.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        let (header, len) = match Self::read(&mut ThriftReader::new(bytes, 0)) {
            Ok(header) => (Some(header), header.len),
            Err(Fault::Truncated) => (None, bytes.len()),
            Err(Fault::Refused(error)) => return Err(error.within("page header")),
        };
        limits::within(
            len as u64,
            limits::PAGE_HEADER_BYTES,
            "bytes in a page header",
        )?;
        Ok(header)
    }

    /// The length of the whole stored page.
    pub(crate) fn page_len(&self) -> usize {
        self.len + self.compressed_len
    }

    fn read(reader: &mut ThriftReader<'_>) -> Parsed<Self> {
        let mut outer = Numbers::default();
        let mut inners: [Numbers; 4] = Default::default();
        reader.fields(|reader, id, kind| match (id, kind) {
            (5..=8, STRUCT) => {
                let inner = &mut inners[id as usize - 5];
                reader.fields(|reader, id, kind| inner.field(reader, id, kind))
            }
            // A writer with no signed type for it stores a checksum of 33 bits.
            (4, I32) => reader.i64().map(|crc| outer.0[4] = Some(crc as i32)),
            _ => outer.field(reader, id, kind),
        })?;
        let compressed_len = outer.size(3, "compressed_page_size", usize::MAX)?;
        let uncompressed_len = outer.size(2, "uncompressed_page_size", usize::MAX)?;
        let [v1, _, dictionary, v2] = &inners;
        let values = |inner: &Numbers| inner.size(1, "num_values", limits::PAGE_VALUES);
        let (kind, values, encoding) = match required(outer.0[1], "type")? {
            0 => {
                let levels = LevelLayout::Inside([v1.encoding(4)?, v1.encoding(3)?]);
                (PageKind::Data(levels), values(v1)?, v1.encoding(2)?)
            }
            2 => {
                let encoding = dictionary.encoding(2)?;
                (PageKind::Dictionary, values(dictionary)?, encoding)
            }
            3 => {
                let lens = [
                    v2.size(6, "repetition_levels_byte_length", usize::MAX)?,
                    v2.size(5, "definition_levels_byte_length", usize::MAX)?,
                ];
                if lens[0] + lens[1] > compressed_len {
                    return invalid("the levels are longer than the page");
                }
                let levels = LevelLayout::Ahead {
                    lens,
                    values_are_compressed: v2.0[7] != Some(0),
                };
                (PageKind::Data(levels), values(v2)?, v2.encoding(4)?)
            }
            _ => (PageKind::Other, 0, Encoding::Plain),
        };
        Ok(Self {
            len: reader.position(),
            crc: outer.0[4].map(i32::cast_unsigned),
            compressed_len,
            uncompressed_len,
            values,
            encoding,
            kind,
        })
    }
}

impl Numbers {
    fn field(&mut self, reader: &mut ThriftReader<'_>, id: i16, kind: u8) -> Parsed<()> {
        match (self.0.get_mut(id as usize), kind) {
            (Some(number), I32) => *number = Some(reader.i32()?),
            (Some(flag), FALSE) if id == 7 => *flag = Some(0),
            _ => reader.skip(kind)?,
        }
        Ok(())
    }

    fn size(&self, id: usize, name: &str, limit: usize) -> Parsed<usize> {
        let size = required(self.0[id], name)?;
        if size < 0 {
            return invalid(format_args!("`{name}` is negative: {size}"));
        }
        let what = format_args!("in `{name}`");
        Ok(limits::within(size as u64, limit, what)?)
    }

    fn encoding(&self, id: usize) -> Parsed<Encoding> {
        required(self.0[id], "encoding").map(Encoding::from_code)
    }
}
