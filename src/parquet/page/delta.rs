//! The encodings that the `parquet` crate decodes: the three DELTA ones, and ALP.
//!
//! It is only ever asked for numbers, into room that has been counted, and only after the sizes in
//! a DELTA header have been checked. A panic in it means that the page is damaged.

use std::sync::Arc;

use bytemuck::NoUninit;
use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{DataType, Int32Type};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::schema::types::{ColumnDescriptor, ColumnPath, Type};

use super::body::truncated;
use super::plain::{Counts, OwnedSpans};
use crate::error::{Error, ErrorKind, Result};
use crate::panic;
use crate::parquet::budget::Lease;
use crate::parquet::format::read_varint;
use crate::parquet::limits;

/// Decodes DELTA_BINARY_PACKED, and returns the numbers and the bytes that follow them.
pub(super) fn integers<T: DataType>(
    mut bytes: Bytes,
    counts: Counts,
    lease: &mut Lease,
) -> Result<(Vec<T::T>, Bytes)> {
    let rest = bytes.split_off(packed_len(&bytes, counts.all)?);
    let numbers = numbers::<T>(bytes, Encoding::DELTA_BINARY_PACKED, counts, lease)?;
    Ok((numbers, rest))
}

pub(super) fn alp<T: DataType<T: NoUninit + Send>>(
    bytes: Bytes,
    counts: Counts,
    lease: &mut Lease,
) -> Result<Bytes> {
    numbers::<T>(bytes, Encoding::ALP, counts, lease).map(as_bytes)
}

pub(super) fn as_bytes<T: NoUninit + Send>(numbers: Vec<T>) -> Bytes {
    struct Owner<T>(Vec<T>);
    impl<T: NoUninit> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            bytemuck::cast_slice(&self.0)
        }
    }
    Bytes::from_owner(Owner(numbers))
}

/// Decodes DELTA_LENGTH_BYTE_ARRAY.
pub(super) fn spans(bytes: Bytes, counts: Counts, lease: &mut Lease) -> Result<OwnedSpans> {
    let (lens, data) = integers::<Int32Type>(bytes, counts, lease)?;
    let mut starts: Vec<u32> = bytemuck::cast_vec(lens);
    let mut end = 0;
    for start in &mut starts {
        end += std::mem::replace(start, end as u32) as usize;
    }
    if end > data.len() {
        return Err(truncated("values"));
    }
    starts.push(end as u32);
    Ok(OwnedSpans::new(data, starts, 0))
}

/// Walks the blocks of DELTA_BINARY_PACKED to their end.
fn packed_len(bytes: &[u8], expected: usize) -> Result<usize> {
    let cut_short = || truncated("DELTA blocks");
    let mut at = 0;
    let mut number = || read_varint(bytes, &mut at).ok_or_else(cut_short);
    let (block, miniblocks, count, _first) = (number()?, number()?, number()?, number()?);
    let block = limits::within(block, limits::DELTA_BLOCK_VALUES, "values in a DELTA block")?;
    let miniblock = block.checked_div(miniblocks as usize).unwrap_or(0);
    if miniblock == 0 || miniblock % 32 != 0 || miniblock * miniblocks as usize != block {
        return Err(Error::corrupt(format_args!(
            "a DELTA block of {block} values cannot have {miniblocks} miniblocks"
        )));
    }
    if count != expected as u64 {
        return Err(Error::corrupt(format_args!(
            "a DELTA header counts {count} values, and the page has {expected}"
        )));
    }
    let mut left = expected.saturating_sub(1);
    while left > 0 {
        read_varint(bytes, &mut at).ok_or_else(cut_short)?;
        let widths = bytes[at..].get(..miniblocks as usize);
        let used = widths.ok_or_else(cut_short)?.iter();
        let bits: usize = used
            .take(left.div_ceil(miniblock))
            .map(|&w| w as usize)
            .sum();
        at += miniblocks as usize + bits * (miniblock / 8);
        left = left.saturating_sub(block);
    }
    // The padding of the last miniblock may be missing. If values are too, decoding them fails.
    Ok(at.min(bytes.len()))
}

/// Decodes the needed numbers, with room for one more.
fn numbers<T: DataType>(
    buf: Bytes,
    encoding: Encoding,
    counts: Counts,
    lease: &mut Lease,
) -> Result<Vec<T::T>> {
    let page = Page::DataPage {
        buf,
        encoding,
        num_values: counts.all as u32,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    let mut numbers = lease.vec(counts.needed + 1)?;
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
    Ok(numbers)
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
