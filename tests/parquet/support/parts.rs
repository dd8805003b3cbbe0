//! Takes a file apart into footer, pages and offset indexes, and puts it together again with
//! every offset mended, so that a test can damage one thing and nothing else.

use bytes::Bytes;

use super::thrift::{Thrift, int32};
use super::write;

/// Field ids from parquet.thrift.
pub mod id {
    // FileMetaData
    pub const SCHEMA: i16 = 2;
    pub const ROW_GROUPS: i16 = 4;
    pub const KEY_VALUES: i16 = 5;
    pub const CREATED_BY: i16 = 6;
    pub const COLUMN_ORDERS: i16 = 7;
    // RowGroup
    pub const COLUMNS: i16 = 1;
    pub const GROUP_ROWS: i16 = 3;
    pub const GROUP_OFFSET: i16 = 5;
    pub const GROUP_BYTES: i16 = 6;
    // ColumnChunk
    pub const METADATA: i16 = 3;
    pub const INDEX_OFFSET: i16 = 4;
    pub const INDEX_LENGTH: i16 = 5;
    // ColumnMetaData
    pub const PATH: i16 = 3;
    pub const CODEC: i16 = 4;
    pub const CHUNK_BYTES: i16 = 7;
    pub const DATA_OFFSET: i16 = 9;
    pub const DICTIONARY_OFFSET: i16 = 11;
    pub const STATISTICS: i16 = 12;
    pub const ENCODING_STATISTICS: i16 = 13;
    // PageHeader
    pub const UNCOMPRESSED_SIZE: i16 = 2;
    pub const COMPRESSED_SIZE: i16 = 3;
    pub const CHECKSUM: i16 = 4;
    pub const DATA_V1: i16 = 5;
    pub const DICTIONARY: i16 = 7;
    pub const DATA_V2: i16 = 8;
    // The header of each kind of page
    pub const VALUES: i16 = 1;
    pub const V1_ENCODING: i16 = 2;
    pub const V2_ENCODING: i16 = 4;
    // OffsetIndex and PageLocation
    pub const LOCATIONS: i16 = 1;
    pub const PAGE_OFFSET: i16 = 1;
    pub const PAGE_BYTES: i16 = 2;
    pub const FIRST_ROW: i16 = 3;

    /// The path to a field of the metadata of a column in the first row group.
    pub fn of_column(column: i16, field: i16) -> [i16; 6] {
        [ROW_GROUPS, 0, COLUMNS, column, METADATA, field]
    }
}

#[derive(Clone)]
pub struct Page {
    pub header: Thrift,
    pub body: Vec<u8>,
}

impl Page {
    pub fn is_dictionary(&self) -> bool {
        self.header.get(&[id::DICTIONARY]).is_some()
    }

    pub fn needs_dictionary(&self) -> bool {
        let v1 = self.header.int(&[id::DATA_V1, id::V1_ENCODING]);
        let v2 = self.header.int(&[id::DATA_V2, id::V2_ENCODING]);
        matches!(v1.or(v2), Some(2 | 8))
    }

    /// Replaces the body with a compressed form of it.
    pub fn set_stored(&mut self, stored: Vec<u8>) {
        self.header.set(&[id::COMPRESSED_SIZE], stored.len() as i64);
        self.body = stored;
    }

    /// Replaces the body of an uncompressed page, and its sizes.
    pub fn set_body(&mut self, body: Vec<u8>) {
        self.header.set(&[id::UNCOMPRESSED_SIZE], body.len() as i64);
        self.header.set(&[id::COMPRESSED_SIZE], body.len() as i64);
        self.body = body;
    }
}

#[derive(Clone)]
pub struct Parts {
    pub footer: Thrift,
    /// The pages of each column chunk, in file order.
    pub chunks: Vec<Vec<Page>>,
    /// The offset index of each chunk.
    indexes: Vec<Option<Thrift>>,
}

/// The Thrift FileMetaData of a file.
pub fn footer(file: &[u8]) -> &[u8] {
    let (rest, tail) = file.split_at(file.len() - 8);
    let length = u32::from_le_bytes(tail[..4].try_into().unwrap());
    &rest[rest.len() - length as usize..]
}

impl Parts {
    pub fn of(file: &[u8]) -> Self {
        let mut footer = Thrift::parse(&mut footer(file));
        let (mut chunks, mut indexes) = (Vec::new(), Vec::new());
        for group in footer.items(&[id::ROW_GROUPS]) {
            for column in group.items(&[id::COLUMNS]) {
                let number = |field| column.int(&[id::METADATA, field]).map(|n| n as usize);
                let start = number(id::DICTIONARY_OFFSET).or(number(id::DATA_OFFSET));
                let mut bytes = &file[start.unwrap()..][..number(id::CHUNK_BYTES).unwrap()];
                let mut pages = Vec::new();
                while !bytes.is_empty() {
                    let header = Thrift::parse(&mut bytes);
                    let size = header.int(&[id::COMPRESSED_SIZE]).unwrap() as usize;
                    let body = bytes.split_off(..size).unwrap().to_vec();
                    pages.push(Page { header, body });
                }
                chunks.push(pages);
                let index = column.int(&[id::INDEX_OFFSET]);
                indexes.push(index.map(|offset| Thrift::parse(&mut &file[offset as usize..])));
            }
        }
        Self {
            footer,
            chunks,
            indexes,
        }
    }

    pub fn index(&self, chunk: usize) -> &Thrift {
        self.indexes[chunk].as_ref().unwrap()
    }

    pub fn written_by(mut self, writer: &str) -> Self {
        *self.footer.at(&[id::CREATED_BY]) = Thrift::Binary(writer.into());
        self
    }

    /// Gives every page its right checksum.
    pub fn with_checksums(mut self) -> Self {
        for page in self.chunks.iter_mut().flatten() {
            let checksum = crc32fast::hash(&page.body).cast_signed();
            *page.header.at(&[id::CHECKSUM]) = int32(checksum.into());
        }
        self
    }

    pub fn assemble(&self) -> Bytes {
        self.assemble_with(|_, _| (), |_| ())
    }

    /// Assembles the file, after `change` has had its way with the finished footer.
    pub fn with_footer(&self, change: impl FnOnce(&mut Thrift)) -> Bytes {
        self.assemble_with(|_, _| (), change)
    }

    /// Assembles the file, after `change` has had its way with one finished offset index.
    pub fn with_index(&self, chunk: usize, change: impl FnOnce(&mut Thrift)) -> Bytes {
        let mut change = Some(change);
        let change_one = |number, index: &mut Thrift| {
            if let Some(change) = change.take_if(|_| number == chunk) {
                change(index);
            }
        };
        self.assemble_with(change_one, |_| ())
    }

    fn assemble_with(
        &self,
        mut change_index: impl FnMut(usize, &mut Thrift),
        change_footer: impl FnOnce(&mut Thrift),
    ) -> Bytes {
        let (mut footer, mut indexes) = (self.footer.clone(), self.indexes.clone());
        let mut file = b"PAR1".to_vec();
        let mut chunks = self.chunks.iter().zip(&mut indexes);
        for group in footer.items(&[id::ROW_GROUPS]) {
            let start = file.len() as i64;
            for (column, (pages, index)) in group.items(&[id::COLUMNS]).iter_mut().zip(&mut chunks)
            {
                write_chunk(&mut file, pages, column.at(&[id::METADATA]), index);
            }
            group.set(&[id::GROUP_OFFSET], start);
            group.set(&[id::GROUP_BYTES], file.len() as i64 - start);
        }
        let groups = footer.items(&[id::ROW_GROUPS]).iter_mut();
        let columns = groups.flat_map(|group| group.items(&[id::COLUMNS]));
        for (number, (column, index)) in columns.zip(indexes).enumerate() {
            let Some(mut index) = index else { continue };
            let start = file.len() as i64;
            change_index(number, &mut index);
            index.write(&mut file);
            column.set(&[id::INDEX_OFFSET], start);
            column.set(&[id::INDEX_LENGTH], file.len() as i64 - start);
        }
        change_footer(&mut footer);
        let start = file.len();
        footer.write(&mut file);
        file.extend(((file.len() - start) as u32).to_le_bytes());
        file.extend(b"PAR1");
        file.into()
    }
}

fn write_chunk(file: &mut Vec<u8>, pages: &[Page], chunk: &mut Thrift, index: &mut Option<Thrift>) {
    let chunk_start = file.len() as i64;
    let mut data_pages = 0;
    chunk.remove(&[id::DICTIONARY_OFFSET]);
    for (number, page) in pages.iter().enumerate() {
        let start = file.len() as i64;
        page.header.write(file);
        file.extend(&page.body);
        if number == 0 && page.is_dictionary() {
            *chunk.at(&[id::DICTIONARY_OFFSET]) = Thrift::Int(6, start);
            continue;
        }
        if data_pages == 0 {
            chunk.set(&[id::DATA_OFFSET], start);
        }
        let locations = index.as_mut().map(|index| index.items(&[id::LOCATIONS]));
        if let Some(location) = locations.and_then(|locations| locations.get_mut(data_pages)) {
            location.set(&[id::PAGE_OFFSET], start);
            location.set(&[id::PAGE_BYTES], file.len() as i64 - start);
        }
        data_pages += 1;
    }
    chunk.set(&[id::CHUNK_BYTES], file.len() as i64 - chunk_start);
}

/// The file of ten row numbers, with its one column repeated `count` times and under these schema
/// elements. The root has `fields` children.
pub fn with_schema(fields: usize, elements: Vec<Thrift>, count: usize) -> Bytes {
    let mut parts = Parts::of(&write::file(&write::ids(10), write::pages_of(10)));
    parts.chunks = vec![parts.chunks[0].clone(); count];
    parts.indexes = vec![parts.indexes[0].clone(); count];
    let columns = parts.footer.items(&[id::ROW_GROUPS, 0, id::COLUMNS]);
    *columns = vec![columns[0].clone(); count];
    parts.footer.set(&[id::SCHEMA, 0, 5], fields as i64);
    parts.footer.items(&[id::SCHEMA]).splice(1.., elements);
    parts.assemble()
}

/// A required int64 column, or with children a required group.
pub fn element(name: &str, field_id: usize, children: usize) -> Thrift {
    let mut element = Thrift::Struct(vec![(3, int32(0)), (4, Thrift::Binary(name.into()))]);
    element.set(&[9], field_id as i64);
    match children {
        0 => element.set(&[1], 2),
        _ => element.set(&[5], children as i64),
    }
    element
}

/// Ten rows of `count` columns, named `c0` and so on.
pub fn wide(count: usize) -> Bytes {
    let columns = (0..count).map(|n| element(&format!("c{n}"), n, 0));
    with_schema(count, columns.collect(), count)
}
