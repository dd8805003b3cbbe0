//! ALP, which the `parquet` crate decodes, into room that has been counted. A panic in it means that
//! the page is damaged.

use std::sync::Arc;

use bytemuck::NoUninit;
use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::schema::types::{ColumnDescriptor, ColumnPath, Type};

use super::body::truncated;
use super::plain::{Counts, as_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Lease;
use crate::panic;

pub(super) fn decode<T: DataType<T: NoUninit + Send>>(
    buf: Bytes,
    counts: Counts,
    lease: &mut Lease,
) -> Result<Bytes> {
    let encoding = Encoding::ALP;
    let page = Page::DataPage {
        buf,
        encoding,
        num_values: counts.all as u32,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    let mut numbers = lease.vec(counts.needed)?;
    panic::catch(ErrorKind::Corrupt, "cannot decode the values", || {
        let damaged = |error: ParquetError| Error::corrupt(error).within(encoding);
        let column = Type::primitive_type_builder("", T::get_physical_type()).build();
        let column = Arc::new(column.map_err(damaged)?);
        let column = ColumnDescriptor::new(column, 0, 0, ColumnPath::new(Vec::new()));
        let mut reader = ColumnReaderImpl::<T>::new(column.into(), Box::new(OnePage(Some(page))));
        let read = reader.read_records(counts.needed, None, None, &mut numbers);
        read.map_err(damaged)
    })?;
    if numbers.len() != counts.needed {
        return Err(truncated("values"));
    }
    Ok(as_bytes(numbers))
}

struct OnePage(Option<Page>);

impl Iterator for OnePage {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(Ok)
    }
}

impl PageReader for OnePage {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        Ok(self.0.take())
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        Ok(self.0.as_ref().map(|page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: false,
        }))
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0 = None;
        Ok(())
    }
}
