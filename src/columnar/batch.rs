//! Decoded rows, laid out as Arrow lays them out. Every offset list starts at 0.

use std::sync::Arc;

use arrow_buffer::MutableBuffer;

use super::dictionary::Dictionary;
use super::tree::Tree;
use crate::kernel::gather::{self, Bits};
use crate::memory::Charge;

/// The values of one field in a batch.
#[derive(Debug)]
pub(crate) struct Column {
    pub(crate) len: usize,
    pub(crate) null_count: usize,
    /// A set bit for each value that is not null, in `len.div_ceil(64)` words. `None` if no value
    /// is null, and for `Values::Null`.
    pub(crate) validity: Option<Vec<u64>>,
    pub(crate) values: Values,
}

/// A null takes its place among the values, as zeros or as an empty span.
#[derive(Debug)]
pub(crate) enum Values {
    /// Nothing but nulls.
    Null,
    /// Booleans, in `len.div_ceil(64)` words.
    Bits(Vec<u64>),
    /// `len` values of `DataType::width` bytes each, aligned for any type.
    Fixed(MutableBuffer),
    /// Strings and binaries: `len + 1` offsets into `data`.
    Bytes {
        offsets: Vec<i32>,
        data: MutableBuffer,
    },
    /// Of a coded field: `len` codes of 32 bits. Its plain pages give `Bytes` all the same.
    Codes {
        codes: MutableBuffer,
        dictionary: Arc<Dictionary>,
    },
    /// Of a coded field: `len` values that were copied from a stored dictionary.
    Entries(Arc<Dictionary>),
    /// Lists and maps: `len + 1` offsets into the element, or into the key and the value.
    Repeated {
        offsets: Vec<i32>,
        children: Vec<Column>,
    },
    Struct(Vec<Column>),
}

/// Some of a reader's rows: at least one. It owns its memory, so it may outlive the reader.
#[derive(Debug)]
pub struct Batch {
    pub(crate) rows: usize,
    pub(crate) fields: Arc<Tree>,
    pub(crate) columns: Vec<Column>,
    pub(crate) charge: Charge,
}

impl Batch {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }
}

impl Column {
    pub(crate) fn children(&self) -> &[Column] {
        match &self.values {
            Values::Repeated { children, .. } | Values::Struct(children) => children,
            _ => &[],
        }
    }

    pub(crate) fn is_null(&self, at: usize) -> bool {
        (self.validity.as_ref()).is_some_and(|words| words[at / 64] >> (at % 64) & 1 == 0)
    }

    pub(crate) fn new(len: usize, validity: Option<Bits>, values: Values) -> Self {
        let null_count = validity
            .as_ref()
            .map_or(0, |bits| len - gather::count(bits.all()));
        Self {
            validity: validity.filter(|_| null_count > 0).map(Bits::into_words),
            len,
            null_count,
            values,
        }
    }
}
